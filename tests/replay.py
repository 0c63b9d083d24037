"""A season as its source would have shown it on each morning, and what must hold after each refresh."""

import random
from datetime import datetime, timedelta
from itertools import cycle

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lrmc.api.odds import simulation_of
from lrmc.errors import TransientError
from lrmc.model.games.cleaning import HAS_FBS_SIDE, clean_games
from lrmc.warehouse.frames import stored_seasons
from lrmc_assets.runtime.running import open_warehouse
from support import COMPUTED_TABLES, InMemory, changed, refresh, set_clock, unplayed

GAME = timedelta(hours=4)
KICKOFF, ID = pl.col("kickoff"), pl.col("game_id")


class Story:
    """`games` is the finished season. The seed picks the games that go wrong."""

    def __init__(self, games, seed):
        self.year = games["season"][0]
        timed = clean_games(games, datetime(self.year + 2, 1, 1)).games.filter("completed")
        games = games.join(timed, on="game_id", how="semi")
        ordinary = timed.filter(
            pl.col("week").is_between(4, 9), pl.col("game_date").dt.weekday() == 6, "home_is_fbs", "away_is_fbs"
        )
        picks = iter(random.Random(seed).sample(ordinary["game_id"].to_list(), 12))
        self.unmarked, self.marked, self.vanishing, self.postponed, self.forfeited, sunday = (
            [next(picks), next(picks)] for _ in range(6)
        )

        self.first_kickoff = dict(games.select("game_id", "kickoff").rows())
        # 13:00 UTC on Sunday, so that the morning's refresh finds them in progress.
        games = changed(
            games, ID.is_in(sunday), kickoff=(KICKOFF - timedelta(hours=8)).dt.truncate("1d") + timedelta(hours=37)
        )
        self.games = changed(games, ID.is_in(self.postponed), kickoff=KICKOFF + timedelta(days=25))
        self.cancelled = [*self.unmarked, *self.marked, *self.vanishing]

        # A pairing is listed once the games that decide it are over.
        self.listed_from = {}
        regular = timed.filter(pl.col("week") < pl.col("title_week"))["kickoff"].max() + GAME
        selection = timed.filter(pl.col("week") <= pl.col("title_week"))["kickoff"].max() + GAME
        free_from = {}
        for game in timed.filter(
            "home_is_fbs", pl.col("is_title_game") | (pl.col("season_type") == "postseason")
        ).to_dicts():
            teams = game["home_team_id"], game["away_team_id"]
            self.listed_from[game["game_id"]] = (
                regular if game["is_title_game"] else max(free_from.get(team, selection) for team in teams)
            )
            free_from |= {} if game["is_title_game"] else dict.fromkeys(teams, game["kickoff"] + GAME)
        self.selection = selection

    def _announced(self, ids, now, days_before):
        return [each for each in ids if now > self.first_kickoff[each] - timedelta(days=days_before)]

    def shown(self, now):
        games = self.games.filter(~ID.is_in(self._announced(self.vanishing, now, 2)))
        still_on = list(set(self.postponed) - set(self._announced(self.postponed, now, 1)))
        games = changed(games, ID.is_in(still_on), kickoff=KICKOFF - timedelta(days=25))
        games = unplayed(games, (now < KICKOFF + GAME) | ID.is_in(self.cancelled))
        games = changed(games, KICKOFF.is_between(now - GAME, now), home_points=7, away_points=0)
        games = changed(games, ID.is_in(self._announced(self.marked, now, 2)), cancelled=True)
        games = changed(
            games, ID.is_in(self._announced(self.forfeited, now, 20)), completed=True, home_points=1, away_points=0
        )

        is_unknown = ID.is_in([each for each, moment in self.listed_from.items() if moment > now])
        games = games.filter(~is_unknown | (pl.col("season_type") == "postseason"))
        return changed(
            games,
            is_unknown,
            away_team="TBD",
            away_team_id=-1,
            home_team=pl.col("home_team") + " Mascots",
            home_classification=None,
        )

    def to_be_played(self, now):
        """Those that surely are, and those that may be taken to be: the source never marks two cancellations."""
        listed = self.shown(now).filter(~pl.col("completed"), ~pl.col("cancelled"), pl.col("away_team") != "TBD")
        return set(listed.filter(now < KICKOFF + GAME)["game_id"]), set(
            listed.filter(now < KICKOFF + 2 * GAME)["game_id"]
        )


def bad_replies(story):
    def last_results(games):
        return games.filter("completed").sort("kickoff")["game_id"].tail(10).to_list()

    return cycle(
        [
            lambda games, now: games.filter("completed"),
            lambda games, now: changed(games, True, home_conference=None, away_conference=None, neutral_site=None),
            lambda games, now: games.filter(~ID.is_in(last_results(games))),
            lambda games, now: unplayed(games, ID.is_in(last_results(games))),
            lambda games, now: games.clear(),
            lambda games, now: changed(games, True, home_pregame_elo=None, season_type=None),
        ]
    )


def stored(warehouse, table, year):
    return pl.DataFrame(warehouse.connection.sql(f"FROM {table} WHERE season = {year} ORDER BY ALL"))


def replay(history, season, folder, monkeypatch, seed=0, feeds=None, skips_quiet_days=False):
    """`feeds(games)` gives the optional feeds' rows as they stood."""
    story, year = Story(season, seed), season["season"][0]
    mornings = [datetime(year, 7, 25, 14) + timedelta(days=day) for day in range(195)]

    def source(games, now):
        return InMemory(pl.concat([history, games]), feeds(pl.concat([history, story.shown(now)])) if feeds else {})

    set_clock(monkeypatch, mornings[-1])
    with open_warehouse(folder / "fresh.duckdb") as fresh:
        refresh(fresh, source(story.shown(mornings[-1]), mornings[-1]), year)
        final = {table: stored(fresh, table, year) for table in COMPUTED_TABLES}

    faults, shown, stages = bad_replies(story), None, []
    with open_warehouse(folder / "live.duckdb") as live:
        for number, now in enumerate(mornings):
            before, shown = shown, story.shown(now)
            if skips_quiet_days and before is not None and shown.equals(before) and now != mornings[-1]:
                continue
            set_clock(monkeypatch, now)
            refresh(live, source(shown, now), year)
            games = stored(live, "all_games", year)
            stages.append(games["season_stage"][0])
            vanished = set() if before is None else set(before["game_id"]) - set(shown["game_id"])
            assert_a_sound_morning(live, story, now, games, final["weekly_ratings"], vanished)
            assert (stages[-1] in ("postseason", "over")) == (now > story.selection), now

            if number % 3 == 0 and shown["completed"].sum() > 30:
                try:
                    refresh(live, source(next(faults)(shown, now), now), year)
                except TransientError as error:
                    assert "nothing was changed" in str(error)  # noqa: PT017
                counted = pl.col("state") != "not_played"
                assert_frame_equal(stored(live, "all_games", year).filter(counted), games.filter(counted))

        assert list(dict.fromkeys(stages)) == ["preseason", "regular", "postseason", "over"]
        for table, rows in final.items():
            assert_frame_equal(stored(live, table, year), rows, rel_tol=1e-9, abs_tol=1e-9)


def assert_a_sound_morning(live, story, now, games, final_ratings, vanished):
    """A fixture that has `vanished` since the last refresh is kept until the next."""
    year, (surely, maybe) = story.year, story.to_be_played(now)
    results = story.shown(now).filter("completed")
    assert set(games.filter("completed")["game_id"]) == set(results["game_id"]), now
    assert not games["home_team"].str.contains("Mascots").any()

    forecasts = stored(live, "all_scorecard", year)
    assert forecasts["game_id"].is_unique().all()
    coming = set(forecasts.filter(pl.col("home_points").is_null())["game_id"])
    assert surely <= coming <= maybe | vanished, (now, surely ^ coming)
    soonest = games.filter(ID.is_in(surely)).sort("kickoff")["game_id"].head(1)
    assert set(soonest) <= set(forecasts.filter("is_next")["game_id"]), now

    season = stored_seasons(live.connection, [year])[year]
    if year >= 2024:  # the first season with odds
        moment = simulation_of(live.connection, year, season.last_week).moment
        simulated = moment.season.games.filter(moment.is_to_come)["game_id"]
        with_fbs_side = games.filter(ID.is_in(coming), HAS_FBS_SIDE)["game_id"]
        assert sorted(simulated) == sorted(with_fbs_side), now
        teams = stored(live, "season_odds", year)
        assert teams.select("playoff", "national_title").sum().row(0) == pytest.approx((12, 1)), now
        assert_a_true_bracket(stored(live, "playoff_bracket", year), teams, games)
        scheduled = games.filter(pl.col("state") != "not_played", ~pl.col("is_title_game"), season_type="regular")
        sides = scheduled["home_is_fbs"].sum() + scheduled["away_is_fbs"].sum()
        assert (teams["expected_wins"] + teams["expected_losses"]).sum() == pytest.approx(sides), now

    weeks = stored(live, "rated_weeks", year).select("games_through", rating_week="week")
    assert forecasts.join(weeks, on="rating_week").filter(pl.col("games_through") >= KICKOFF).is_empty(), now
    settled = stored(live, "weekly_ratings", year).filter(pl.col("week") < max(season.last_week, 1))
    assert settled["rating"].to_list() == pytest.approx(final_ratings["rating"][: settled.height].to_list()), now


def assert_a_true_bracket(bracket, teams, games):
    """Each playoff result is in it with its score, each winner goes on, and no loser has a chance left."""
    assert teams.select("quarterfinal", "semifinal", "final", "national_title").sum().row(0) == pytest.approx(
        (8, 4, 2, 1)
    )
    assert bracket.height == 11

    def scores(rows):
        return {
            (row["game_id"], row[f"{side}_team_id"], row[f"{side}_points"])
            for row in rows.to_dicts()
            for side in ("home", "away")
        }

    decided = bracket.drop_nulls("winner_id")
    assert scores(decided) == scores(games.filter("completed", pl.col("playoff_round").is_not_null()))
    odds = {row["team_id"]: row for row in teams.to_dicts()}
    for game in decided.to_dicts():
        (loser,) = {game["home_team_id"], game["away_team_id"]} - {game["winner_id"]}
        reached = ["quarterfinal", "semifinal", "final", "national_title"][game["round_number"] - 1]
        assert (odds[game["winner_id"]][reached], odds[loser][reached], odds[loser]["national_title"]) == (1, 0, 0)
        following = bracket.filter(round_number=game["round_number"] + 1)
        assert following.is_empty() or game["winner_id"] in {*following["home_team_id"], *following["away_team_id"]}
