import itertools

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lrmc
from feeds import feeds_of, with_fcs_games
from lrmc.clock import utc_now
from lrmc.model.games.cleaning import clean_games
from lrmc.model.games.league import Window
from lrmc.model.lrmc.methods import POST_FIT
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.predictions import predictions
from lrmc.model.rating.resume import top_team_loss_chance
from lrmc.model.rating.table import rate_week
from lrmc.wording import INTERVAL_SDS
from support import changed, cut_off, league, seasons_of, simulated, unplayed


def rated_week(seasons, year, week, rule, feeds=None):
    return rate_week(InSeason.of(Window(seasons, year), feeds), week, rule)


def forecasts(seasons, year, feeds):
    model = InSeason.of(Window(seasons, year), feeds)
    return predictions(
        model.season, model.situations, [model.strengths(week) for week in range(model.season.last_week + 1)]
    )


@pytest.mark.parametrize("week", [1, 5, 14, 16, 19])
@pytest.mark.parametrize("kind", ["football", "another sport with no history"])
def test_later_results_change_no_earlier_rating_or_prediction(week, kind):
    games = (
        with_fcs_games(2020, 2023)
        if kind == "football"
        else changed(league(2022, 2022), True, away_classification="fbs")
    )
    is_later = (pl.col("season") > 2022) | (pl.col("season") == 2022) & (pl.col("week") >= week)
    later = clean_games(games, utc_now()).games.filter(is_later)["game_id"].to_list()
    whole, blanked = seasons_of(games), seasons_of(unplayed(games, pl.col("game_id").is_in(later)))
    # What a feed holds of a season once it is over: later box scores and classes, and interim coaches.
    then = feeds_of(unplayed(games, pl.col("game_id").is_in(later)).filter(pl.col("season") <= 2022))
    hindsight = feeds_of(games)
    interim = hindsight["coaches"].filter(season=2022).with_columns(pl.col("games") + 1, coach=pl.lit("Interim"))
    hindsight["coaches"] = pl.concat([hindsight["coaches"], interim])
    for earlier in range(blanked[2022].last_week + 1):
        assert rated_week(blanked, 2022, earlier, POST_FIT, then).equals(
            rated_week(whole, 2022, earlier, POST_FIT, hindsight)
        )
    before, after = (
        forecasts(each, 2022, feeds).filter(pl.col("week") <= week).drop("rating_week")
        for each, feeds in ((whole, hindsight), (blanked, then))
    )
    assert before.height > 50
    assert_frame_equal(before, after, abs_tol=1e-9, rel_tol=1e-9)


def test_history_before_the_window_changes_nothing():
    def rated(first):
        return rated_week(seasons_of(league(first, 2025)), 2025, 9, POST_FIT)

    assert rated(2016).equals(rated(2017))
    assert not rated(2017).equals(rated(2018))


def test_a_week_without_games_moves_nobody():
    model = InSeason.of(Window(seasons_of(league(2020, 2022).filter(pl.col("week") != 7)), 2022))
    assert model.strengths(7).rating == pytest.approx(model.strengths(6).rating, abs=1e-9)


def test_every_fbs_team_is_rated_before_any_game():
    rated = lrmc.rate(cut_off(league(2020, 2022), 2022, 0))
    assert (rated.height, rated["week"].max(), rated["lrmc_rating"].count()) == (134, 0, 0)
    assert rated["rating"].mean() == pytest.approx(0, abs=1e-9)
    assert rated["rating"].std() > 5


def test_a_loss_to_a_non_fbs_team_counts():
    games = cut_off(league(2021, 2022), 2022, 4)
    easy = games.filter(season=2022, away_classification="fcs").row(0, named=True)
    upset = changed(games, pl.col("game_id") == easy["game_id"], home_points=0, away_points=30)
    before, after = (lrmc.rate(each).filter(team_id=easy["home_team_id"]) for each in (games, upset))
    assert after["rating"][0] < before["rating"][0] - 1
    assert after["lrmc_rating"][0] == before["lrmc_rating"][0]


def test_conferences_keep_their_standing_after_a_season_in_which_they_never_met():
    games = league(2019, 2022).filter((pl.col("season") != 2021) | pl.col("conference_game"))
    means = dict(lrmc.rate(cut_off(games, 2022, 0)).group_by("conference").agg(pl.col("rating").mean()).rows())
    assert means["Great Plains"] - means["Frontier"] > 12


@pytest.mark.parametrize(("week", "least_correlation"), [(0, 0.75), (4, 0.85), (9, 0.9), (14, 0.92)])
def test_ratings_recover_the_true_strengths_and_intervals_cover_them(week, least_correlation):
    rating, sd, truth = [], [], []
    for seed in 11, 12, 13:
        seasons = seasons_of(league(2016, 2024, seed))
        for year in range(2020, 2025):
            known, season = InSeason.of(Window(seasons, year)).strengths(week), seasons[year]
            rating.extend(known.rating[season.is_ranked])
            sd.extend(known.sd[season.is_ranked])
            truth.extend(simulated(seed).strengths[year][week, season.team_ids[season.is_ranked] - 1])
    assert np.corrcoef(rating, truth)[0, 1] > least_correlation
    assert 0.85 <= np.mean(np.abs(np.subtract(rating, truth)) < INTERVAL_SDS * np.array(sd)) <= 0.95


def test_uncertainty_narrows_through_the_season():
    model = InSeason.of(Window(seasons_of(league(2020, 2022)), 2022))
    sd = np.array([model.strengths(week).sd[model.season.is_ranked] for week in range(15)])
    assert (np.diff(sd, axis=0) <= 0).all()
    assert (sd[-1] < 0.8 * sd[0]).all()


def test_strength_of_record_is_the_sum_over_all_outcomes():
    seasons = seasons_of(league(2021, 2022))
    season, known = seasons[2022], InSeason.of(Window(seasons, 2022)).strengths(7)
    row = rated_week(seasons, 2022, 7, POST_FIT).filter(losses=2).row(0, named=True)
    games = season.results[season.results.week <= 7]
    its = season.team_ids[games.both_ways().home] == row["team_id"]
    opponents = games.both_ways().away[its]
    loses = top_team_loss_chance(season.is_ranked, known, opponents, games.site[its])
    outcomes = [lost for lost in itertools.product([False, True], repeat=len(loses)) if sum(lost) <= 2]
    assert row["strength_of_record"] == pytest.approx(sum(np.where(lost, loses, 1 - loses).prod() for lost in outcomes))
    assert row["sos_played"] == pytest.approx(known.rating[opponents].mean())
