import numpy as np
import polars as pl
import pytest

from lrmc.model.games.league import Window
from lrmc.model.odds.formats import FORMATS, format_season, seed_field
from lrmc.model.odds.simulation import Simulation
from lrmc.model.odds.table import count_odds
from lrmc.model.odds.world import Supposition
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.predictions import predictions
from support import NO_POLLS, changed, cut_off, game, league, raw, seasons_of

GAMES = league(2022, 2024)
NO_SEEDS = {"home_seed": None, "away_seed": None}


def simulation(games, week, polls=NO_POLLS):
    model = InSeason.of(Window(seasons_of(games), 2024))
    weekly = [model.strengths(each, with_totals=False) for each in range(week + 1)]
    return Simulation(model.season, model.situations, week, weekly, polls, pl.DataFrame())


def odds(games, week, seed=0, polls=NO_POLLS):
    return count_odds(simulation(games, week, polls), seed, count=1000).season_odds


def ranking(week, team_ids):
    return pl.DataFrame({"week": week, "poll": "CFP", "poll_rank": range(1, len(team_ids) + 1), "team_id": team_ids})


@pytest.mark.parametrize("week", range(20))
def test_the_odds_add_up(week):
    table = odds(GAMES, week)
    assert table.select("national_title", "playoff", "bye", "title_game").sum().row(0) == pytest.approx((1, 12, 4, 18))
    titles = dict(table.group_by("conference").agg(pl.col("conference_title").sum()).rows())
    assert titles.pop("Independents") == 0
    assert list(titles.values()) == pytest.approx([1] * 9)
    for rarer, commoner in ("national_title", "playoff"), ("bye", "playoff"), ("conference_title", "title_game"):
        assert (table[rarer] <= table[commoner] + 1e-9).all()
    assert table["expected_conference_wins"].sum() == pytest.approx(table["expected_conference_losses"].sum())
    assert sorted(table["likely_seed"].drop_nulls()) == list(range(1, 13))


@pytest.mark.parametrize("week", [9, 11, 12, 13, 14, 16])
def test_whatever_is_called_settled_comes_true(week):
    then, outcome = (odds(GAMES, each).sort("team_id") for each in (week, 19))
    flags = {"bowl": "bowl_eligible", "title_game": "title_game", "conference": "conference_title"}
    for flag, column in (flags | {name: name for name in ("playoff", "bye", "national_title")}).items():
        is_settled = then[f"is_{flag}_settled"]
        assert then[column].filter(is_settled).to_list() == pytest.approx(outcome[column].filter(is_settled).to_list())
        assert outcome[f"is_{flag}_settled"].all()
    assert week < 11 or then["is_conference_settled"].sum() > 60


def test_nothing_is_settled_in_the_preseason_for_a_conferences_member():
    table = odds(GAMES, 0).filter(pl.col("conference") != "Independents")
    assert (table["national_title"] == 0).any()
    assert not table.select(pl.any_horizontal("^is_.*_settled$")).to_series().any()


def test_the_seed_decides_the_table():
    assert odds(GAMES, 6).equals(odds(GAMES, 6))
    assert not odds(GAMES, 6).equals(odds(GAMES, 6, seed=1))


def test_a_past_week_knows_no_later_result_pairing_or_ranking():
    then = GAMES.filter((pl.col("season") < 2024) | (pl.col("season_type") == "regular") & (pl.col("week") < 14))
    assert odds(GAMES, 8, polls=ranking(9, range(1, 26))).equals(odds(cut_off(then, 2024, 8), 8))


def test_simulations_win_as_often_as_predictions_say():
    model = InSeason.of(Window(seasons_of(cut_off(GAMES, 2024, 3)), 2024))
    predicted = predictions(model.season, model.situations, [model.strengths(week) for week in range(4)])[
        "home_win_probability"
    ]
    world = next(simulation(cut_off(GAMES, 2024, 3), 3).batches(3000, 0, Supposition())).world
    gaps = (world.home_wins.mean(axis=1) - predicted.to_numpy())[world.moment.is_to_come]
    assert np.abs(gaps).max() < 0.04
    assert abs(np.mean(gaps * np.sign(predicted.to_numpy() - 0.5)[world.moment.is_to_come])) < 0.002


@pytest.mark.parametrize("known", [{}, NO_SEEDS], ids=["seeds", "rounds only"])
def test_a_half_played_bracket_leaves_only_its_winners(known):
    games = changed(GAMES, True, **known)
    semifinals = games.filter(season=2024, playoff_round="semifinal")
    assert set(odds(games, 17).filter(pl.col("national_title") > 0)["team_id"]) == {
        *semifinals["home_team_id"],
        *semifinals["away_team_id"],
    }
    assert odds(games, 16).filter(pl.col("national_title") > 0).height == 8
    assert odds(games, 19)["national_title"].max() == 1


def test_with_only_the_first_round_listed_the_seeds_are_the_stated_ones_and_the_rest_the_rankings():
    playoff = GAMES.filter(pl.col("home_seed").is_not_null(), season=2024)
    seeds = dict(
        pl.concat(playoff.select(seed=f"{side}_seed", team=f"{side}_team_id") for side in ("home", "away")).rows()
    )
    games = cut_off(GAMES, 2024, 14).filter(
        pl.col("playoff_round").is_null() | (pl.col("playoff_round") == "first_round")
    )
    # A ranking that has the first round's teams in another order.
    polls = ranking(14, [seeds[seed] for seed in (1, 2, 3, 4, *range(12, 4, -1))])
    assert dict(odds(games, 14, polls=polls).drop_nulls("likely_seed").select("likely_seed", "team_id").rows()) == seeds


def test_a_finished_playoff_that_nothing_describes_gets_no_playoff_odds():
    table = odds(changed(GAMES, True, playoff_round=None, **NO_SEEDS), 19)
    assert table.select("playoff", "national_title").count().row(0) == (0, 0)
    assert table["conference_title"].sum() == 9


def test_the_committee_starts_from_its_ranking_and_grows_surer():
    def chances(week):
        order = odds(GAMES, 13).sort("playoff", descending=True)["team_id"].to_list()
        order.insert(2, outsider := order.pop(19))
        return [
            odds(GAMES, week, polls=polls).filter(team_id=outsider)["playoff"].item()
            for polls in (NO_POLLS, ranking(week, order[:25]))
        ]

    (unranked, ranked), (_, earlier) = chances(13), chances(9)
    assert unranked < 0.3
    assert earlier < ranked > 0.9


def test_a_game_after_selection_day_changes_no_playoff_chance():
    best = odds(GAMES, 13)["team_id"][0]
    late = raw(game(9, best, 134, None, None, season=2024, week=15))
    games = pl.concat(
        [cut_off(GAMES, 2024, 13).filter((pl.col("season") < 2024) | (pl.col("season_type") == "regular")), late]
    )
    seen = simulation(games, 13)
    row = seen.season.games["game_id"].index_of(9)
    won, lost = (
        count_odds(seen, supposed=Supposition({row: wins}), count=2000)
        .season_odds.filter(team_id=best)
        .row(0, named=True)
        for wins in (True, False)
    )
    assert won["expected_wins"] == lost["expected_wins"] + 1
    assert lost["playoff"] == pytest.approx(won["playoff"], abs=0.02)


def test_odds_after_a_win_and_a_loss_average_to_the_odds_now_and_agree_with_a_scenario():
    seen = simulation(GAMES, 10)
    table = count_odds(seen, count=6000).game_odds
    assert table["stakes"].is_sorted(descending=True)
    top = table.row(0, named=True)
    row = seen.season.games["game_id"].index_of(top["game_id"])
    model = InSeason.of(Window(seasons_of(GAMES), 2024))
    chance = (
        predictions(model.season, model.situations, [model.strengths(week) for week in range(20)])
        .filter(game_id=top["game_id"])["home_win_probability"]
        .item()
    )
    assert chance * top["home_playoff_if_win"] + (1 - chance) * top["home_playoff_if_loss"] == pytest.approx(
        top["home_playoff"], abs=0.015
    )
    supposed = count_odds(seen, 1, Supposition({row: False}), count=6000).season_odds.filter(
        team_id=top["away_team_id"]
    )
    assert supposed["playoff"].item() == pytest.approx(top["away_playoff_if_win"], abs=0.035)


def test_supposed_wins_make_a_team_as_strong_as_in_the_simulations_where_it_won_them():
    seen = simulation(GAMES, 4)
    schedule, team = seen.season.schedule, int(np.argsort(seen.moment.strengths.rating)[-30])
    rows = np.flatnonzero(((schedule.home == team) | (schedule.away == team)) & (schedule.week > 4))[:4]
    supposed = {int(row): bool(schedule.home[row] == team) for row in rows}
    free, forced = (next(seen.batches(3000, 0, Supposition(given))).world for given in ({}, supposed))
    did_win = (free.home_wins[rows] == np.array(list(supposed.values()))[:, None]).all(axis=0)
    assert (forced.home_wins[rows] == np.array(list(supposed.values()))[:, None]).all()
    assert 1 < forced.error[team].mean() == pytest.approx(free.error[team, did_win].mean(), abs=0.7)


def test_a_title_game_is_found_when_its_teams_played_fewer_games_than_the_rest():
    games = league(2024, 2024)
    final = games.filter(week=14).row(0, named=True)
    finalists = [final["home_team_id"], final["away_team_id"]]
    is_dropped = (pl.col("week") == 13) & pl.any_horizontal(pl.col("^.*_team_id$").is_in(finalists))
    season = seasons_of(games.filter(~is_dropped))[2024]
    assert season.games.filter(season.is_title_game)["game_id"].equals(games.filter(week=14)["game_id"])


@pytest.mark.parametrize(
    ("year", "seeds"),
    [
        (2024, [1, 3, 14, 16, 2, 4, 5, 6, 7, 8, 9, 18]),
        (2025, [1, 2, 3, 4, 5, 6, 7, 8, 9, 14, 16, 18]),
        (2026, [1, 2, 3, 4, 5, 6, 7, 8, 12, 14, 15, 20]),
    ],
)
def test_each_format_seeds_its_field(year, seeds):
    """Teams are numbered by the committee's rank."""
    champions = {1: "SEC", 3: "Big Ten", 14: "ACC", 16: "Sun Belt", 18: "Mountain West", 20: "Big 12"}
    conferences = champions | {12: "FBS Independents", 15: "Sun Belt"}
    games = [
        game(team, team, 99, 7, 3, home_conference=conferences.get(team, "SEC"), away_classification="fcs")
        for team in range(1, 21)
    ]
    season = seasons_of(changed(raw(*games), pl.col("home_team_id") == 12, home_team="Notre Dame"))[2019]
    score, is_champion = -1.0 * season.team_ids[:, None], np.isin(season.team_ids, list(champions))[:, None]
    assert season.team_ids[seed_field(season, FORMATS[year], score, is_champion, {})[:, 0]].tolist() == seeds


def test_a_later_season_uses_the_newest_format():
    assert format_season(2040) == max(FORMATS)
