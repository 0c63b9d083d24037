"""`lrmc.rate`: seeded properties, and each method."""

import inspect
import math

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import norm

import lrmc
from lrmc.model.lrmc.methods import METHODS, Bayes, fit_method
from support import changed, cut_off, game, league, raw, seasons_of

SEEDS = [(1, 2), (2, 9), (3, 20)]  # with the week to stop at; week 2 leaves dozens of groups
FOOTBALL_METHODS = [name for name in METHODS if name != "home-and-home"]


def assert_same(one, other, by="team_id"):
    assert_frame_equal(one.sort(by), other.sort(by), rel_tol=1e-9, abs_tol=1e-9)


@pytest.fixture(params=SEEDS, ids=str)
def games(request):
    seed, week = request.param
    return cut_off(league(2020, 2022, seed), 2022, week)


def test_row_order_and_reruns_change_nothing(games):
    assert lrmc.rate(games.sample(fraction=1, shuffle=True, seed=5)).equals(lrmc.rate(games))


@pytest.mark.parametrize("method", FOOTBALL_METHODS)
def test_renaming_and_renumbering_change_nothing(games, method):
    renamed = games.with_columns(-pl.col("^.*_team_id$") + 1000, pl.col("^.*_team$").str.reverse())
    back = lrmc.rate(renamed, method=method).with_columns(
        pl.col("team").str.reverse(), team_id=1000 - pl.col("team_id")
    )
    # Groups of equal size are numbered in the order of their ids.
    assert_same(back.drop("schedule_group"), lrmc.rate(games, method=method).drop("schedule_group"))


@pytest.mark.parametrize("method", FOOTBALL_METHODS)
def test_swapping_neutral_sides_changes_nothing(games, method):
    games = changed(games, pl.col("game_id") % 5 == 0, neutral_site=True)
    fields = ("team_id", "team", "conference", "classification", "points")
    swap = {f"{a}_{field}": pl.col(f"{b}_{field}") for a, b in (("home", "away"), ("away", "home")) for field in fields}
    assert_same(
        lrmc.rate(changed(games, pl.col("neutral_site"), **swap), method=method), lrmc.rate(games, method=method)
    )


def test_the_posts_rating_is_the_posts_matrix_power():
    games = league(2022, 2022).filter(away_classification="fbs")
    teams, (slope, edge) = 134, (0.024, 4.0)
    matrix = np.zeros((teams, teams))
    for row in games.to_dicts():
        home, away = row["home_team_id"] - 1, row["away_team_id"] - 1
        r = 1 / (1 + math.exp(-slope * (row["home_points"] - row["away_points"] - edge * (not row["neutral_site"]))))
        matrix[[home, away], home] += r
        matrix[[home, away], away] += 1 - r
    expected = np.arange(teams, 0, -1) @ np.linalg.matrix_power(matrix / matrix.sum(axis=1, keepdims=True), 5000)
    rated = lrmc.rate(games, slope=slope, home_edge=edge).sort("team_id")
    assert rated["lrmc_rating"].to_numpy() == pytest.approx(expected, rel=1e-8)


def test_a_pandas_frame_gives_the_same():
    assert_same(lrmc.rate(league(2021, 2022).to_pandas()), lrmc.rate(league(2021, 2022)))


@pytest.mark.parametrize("options", [{"method": "binomial"}, {"method": "bayes"}, {"slope": 0.05}, {"home_edge": 0}])
def test_the_method_and_overrides_change_only_the_posts_rating(options):
    plain, other = (lrmc.rate(league(2021, 2022), **given).sort("team_id") for given in ({}, options))
    assert other.drop("lrmc_rank", "lrmc_rating").equals(plain.drop("lrmc_rank", "lrmc_rating"))
    assert (other["lrmc_rating"] - plain["lrmc_rating"]).abs().max() > 0.5
    assert np.corrcoef(other["lrmc_rating"].log(), plain["lrmc_rating"].log())[0, 1] > 0.9


def test_random_walkers_ignore_margin_and_site():
    rated = lrmc.rate(raw(game(1, 1, 2, 3, 70)), method="random-walker").sort("team_id")
    assert rated["lrmc_rating"].to_list() == pytest.approx([0.25 * 3, 0.75 * 3])


def test_bayes_gives_how_often_simulated_teams_with_these_results_win_a_rematch():
    games = seasons_of(raw(game(1, 1, 2, 30, 10), game(2, 2, 1, 17, 20, week=2)))[2019].results
    strength_sd, game_sd, home_edge = 10, 14, 2
    random = np.random.default_rng(0)
    first, second = random.normal(0, strength_sd, (2, 1_000_000))
    gap = first - second
    likelihood = norm.pdf(20, gap + home_edge, game_sd) * norm.pdf(-3, home_edge - gap, game_sd)
    wins = np.average(random.normal(gap, game_sd) > 0, weights=likelihood)
    assert Bayes(strength_sd, game_sd, home_edge).r(games) == pytest.approx([wins, 1 - wins], abs=0.002)


def test_bayes_recovers_the_simulations_noise_and_home_edge():
    fit = fit_method(
        "bayes", [season for seed in (1, 2, 3) for season in seasons_of(league(2016, 2023, seed)).values()]
    )
    assert (fit.game_sd, fit.home_edge) == pytest.approx((14.5, 2.5), abs=0.5)


@pytest.mark.parametrize("method", ["common-opponents", "binomial", "home-and-home", "bayes"])
def test_too_few_games_names_the_overrides(method, caplog):
    assert lrmc.rate(raw(game(1, 1, 2, 7, 3)), method=method)["lrmc_rating"].is_null().all()
    assert "--slope and --home-edge" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slope": -1}, "positive"),
        ({"home_edge": math.nan}, "number of points"),
        ({"method": "elo"}, "Choose from"),
        ({"method": "bayes", "slope": 0.1}, "takes no --slope"),
        ({"season": 1999}, "no games of 1999"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(lrmc.LrmcError, match=message):
        lrmc.rate(league(2022, 2022), **options)


@pytest.mark.parametrize("first", [2020, 2022], ids=["with history", "alone"])
def test_another_sports_ratings_scale_with_its_margins(first):
    games = league(first, 2022).drop("^.*_classification$")
    small, large = lrmc.rate(games), lrmc.rate(games.with_columns(pl.col("^.*_points$") * 3))
    assert large["team_id"].equals(small["team_id"])
    for column in "rating", "rating_sd":
        assert large[column].to_numpy() == pytest.approx(3 * small[column].to_numpy(), abs=1e-6)


def test_a_league_with_no_home_teams_is_fitted():
    rated = lrmc.rate(league(2022, 2022).with_columns(neutral_site=True))
    assert np.corrcoef(rated["lrmc_rating"].log(), rated["rating"])[0, 1] > 0.9


def test_a_notebook_can_show_its_signature():
    assert next(iter(inspect.signature(lrmc.rate).parameters)) == "games"
