"""A reply never silently takes away, and real changes flow through."""

from datetime import datetime, timedelta

import polars as pl
import pytest

from lrmc.ingest.merging import gaps_in_feed, gaps_in_games
from lrmc.sources import read_games
from lrmc.sources.feeds.optional import LINES, POLLS
from small_world import SWAP
from support import changed, league, unplayed

ID = pl.col("game_id")
STORED = changed(league(2025, 2025), True, home_pregame_elo=1500)
RESULT, FIXTURE = (STORED.filter(week=week)["game_id"][0] == ID for week in (2, 11))
NOW = datetime(2025, 10, 26, 14)


def merged(stored, reply):
    return gaps_in_games(stored, reply, is_same_source=True).merged({}, NOW)


@pytest.mark.parametrize(
    ("reply", "said", "count", "is_broken"),
    [
        (STORED.filter("completed"), "is not listed", 254, True),
        (STORED.filter(pl.col("week") != 12), "is not listed", 67, True),
        (STORED.filter(~RESULT), "is not listed", 1, False),
        (STORED.filter(~FIXTURE), "is not listed", 1, False),
        (unplayed(STORED, pl.col("week") == 9), "lacks result", STORED.filter(week=9).height, True),
        (changed(STORED, RESULT, home_points=0, away_points=0), "lacks result", 1, False),
        (changed(STORED, FIXTURE, away_team="TBD", away_team_id=-1), "is not listed", 1, False),
        (changed(STORED, True, home_conference=None), "lacks home_conference", STORED.height, True),
        (changed(STORED, RESULT, home_conference=None), "lacks home_conference", 1, False),
        (changed(STORED, True, home_pregame_elo=None), "lacks home_pregame_elo", STORED.height, True),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_a_reply_lacks_is_kept_by_name_and_goes_a_day_later_unless_it_is_much(reply, said, count, is_broken):
    gaps = gaps_in_games(STORED, reply, is_same_source=True)
    rows, kept = gaps.merged({}, NOW)
    assert rows.sort("game_id").equals(STORED)
    assert len(kept) == count
    assert all(item.startswith("Game 2025") and said in item for item in kept)
    assert gaps.merged(kept, NOW + timedelta(hours=6))[1] == kept
    assert gaps.merged(kept, NOW + timedelta(days=1))[0].equals(rows if is_broken else reply)


def test_a_blank_site_is_a_loss_only_where_it_was_neutral():
    stored = changed(STORED, ID % 50 == 0, neutral_site=True)
    gaps = gaps_in_games(stored, changed(stored, True, neutral_site=None), is_same_source=True)
    rows, kept = gaps.merged({}, NOW)
    assert rows.sort("game_id").equals(stored)
    assert (len(kept), gaps.is_broken) == (stored["neutral_site"].sum(), True)


def test_a_kept_result_follows_its_teams_when_the_sides_are_swapped():
    swapped = changed(STORED, RESULT, **SWAP)
    rows, _ = merged(STORED, unplayed(swapped, RESULT))
    assert rows.sort("game_id").equals(swapped)


def test_lacking_one_thing_yesterday_does_not_let_a_result_go_today():
    _, kept = merged(STORED, changed(STORED, RESULT, home_conference=None))
    gaps = gaps_in_games(STORED, STORED.filter(~RESULT), is_same_source=True)
    assert gaps.merged(kept, NOW + timedelta(days=1))[0].sort("game_id").equals(STORED)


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
    ],
)
def test_real_changes_flow_through(reply):
    rows, kept = merged(STORED, reply)
    assert rows.equals(reply)
    assert not kept


@pytest.mark.parametrize("change", [{"kickoff": pl.col("kickoff") - timedelta(hours=19)}, {"home_points": 99}])
def test_a_removed_double_goes_at_once(change):
    twice = pl.concat([STORED, changed(STORED.filter(RESULT), True, game_id=7, **change)])
    assert merged(twice, STORED)[0].equals(STORED)


def test_a_fixture_added_to_a_file_without_dates_or_ids_does_not_double_the_result(tmp_path):
    file = tmp_path / "games.csv"
    file.write_text("season,home,away,home_score,away_score\n2025,Elm,Oak,21,14\n")
    stored = read_games(file)
    file.write_text(file.read_text() + "2025,Elm,Oak,,\n")
    rows, kept = merged(stored, read_games(file))
    assert (rows["home_points"].to_list(), kept) == ([21, None], {})


def test_short_lines_and_polls_keep_the_rest_and_a_corrected_poll_replaces_its_week():
    def merged(feed, stored, reply):
        return gaps_in_feed(feed, stored, reply, STORED).merged({}, NOW)

    lines = pl.DataFrame(
        [(game, 2025, 3.0, 2, 50.5) for game in STORED["game_id"][:9]], LINES.empty().schema, orient="row"
    )
    rows, kept = merged(LINES, lines, lines.head(2).with_columns(market_home_margin=4.0))
    assert rows["market_home_margin"].to_list() == [4] * 2 + [3] * 7
    assert (
        f"In the lines of 2025, game 202500002 ({STORED['away_team'][2]} at {STORED['home_team'][2]}) is not listed."
        in kept
    )

    ranks = [(2025, "regular", week, "AP", rank, rank, "T") for week in (1, 2) for rank in range(1, 26)]
    polls = pl.DataFrame(ranks, POLLS.empty().schema, orient="row")
    assert merged(POLLS, polls, polls.head(30))[0].equals(polls)
    corrected = changed(polls, pl.col("poll_rank") == 25, team_id=99)
    assert merged(POLLS, polls, corrected)[0].equals(corrected)
