"""A reply never silently takes away, and real changes flow through."""

from datetime import datetime, timedelta

import polars as pl
import pytest

from lrmc.sources.feeds.optional import LINES, POLLS
from lrmc.tables.merging import merge_feed, merge_games
from support import changed, league, unplayed

ID = pl.col("game_id")
STORED = changed(league(2025, 2025), True, home_pregame_elo=1500)
RESULT, FIXTURE = (STORED.filter(week=week)["game_id"][0] == ID for week in (2, 11))


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (STORED.filter("completed"), "fixtures: 254"),
        (STORED.filter(pl.col("week") != 12), "fixtures: 67"),
        (STORED.filter(~RESULT), "results: 1"),
        (unplayed(STORED, pl.col("week") == 9), "results"),
        (changed(STORED, RESULT, home_points=0, away_points=0), "results: 1"),
        (changed(STORED, FIXTURE, away_team="TBD", away_team_id=-1), "fixtures: 1"),
        (changed(STORED, True, home_conference=None), "conferences"),
        (changed(STORED, True, neutral_site=None), "sites"),
        (changed(STORED, True, home_pregame_elo=None), "Elo"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_a_reply_lacks_is_kept_and_said(reply, said):
    merged = merge_games(STORED, reply)
    assert merged.rows.sort("game_id").equals(STORED)
    assert said in merged.summary


@pytest.mark.parametrize(
    "reply",
    [
        changed(STORED, RESULT, home_points=99, neutral_site=True, home_conference="New"),
        changed(STORED, RESULT, game_id=7),
        changed(STORED, RESULT, game_id=7, home_team_id=999, home_team="Respelled"),
        changed(STORED, RESULT, game_id=7, kickoff=datetime(2025, 10, 1)),
        changed(unplayed(STORED, RESULT), RESULT, cancelled=True),
        changed(STORED, FIXTURE, game_id=7, away_team_id=200),
        changed(STORED, FIXTURE, kickoff=datetime(2025, 12, 6)),
        STORED.filter(~FIXTURE),
    ],
)
def test_real_changes_flow_through(reply):
    merged = merge_games(STORED, reply)
    assert merged.rows.equals(reply)
    assert not merged.summary


def test_a_removed_duplicate_goes():
    twice = pl.concat(
        [STORED, changed(STORED.filter(RESULT), True, game_id=7, kickoff=pl.col("kickoff") - timedelta(hours=19))]
    )
    assert merge_games(twice, STORED).rows.equals(STORED)


def test_short_lines_and_polls_keep_the_rest_and_a_corrected_poll_replaces_its_week():
    lines = pl.DataFrame([(game, 2025, 3.0, 2, 50.5) for game in range(9)], LINES.empty().schema, orient="row")
    reply = lines.head(2).with_columns(market_home_margin=4.0)
    assert merge_feed(LINES, lines, reply).rows["market_home_margin"].to_list() == [4] * 2 + [3] * 7

    ranks = [(2025, "regular", week, "AP", rank, rank, "T") for week in (1, 2) for rank in range(1, 26)]
    polls = pl.DataFrame(ranks, POLLS.empty().schema, orient="row")
    assert merge_feed(POLLS, polls, polls.head(30)).rows.equals(polls)
    corrected = changed(polls, pl.col("poll_rank") == 25, team_id=99)
    assert merge_feed(POLLS, polls, corrected).rows.equals(corrected)
