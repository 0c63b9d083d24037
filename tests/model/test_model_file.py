"""A user's model, without a warehouse."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lrmc
from feeds import lines_of
from lrmc.model.constants import RANGES, TUNED, Constants
from lrmc.model.games.league import Window
from lrmc.model.odds.simulation import Simulation
from lrmc.model.odds.table import count_odds
from lrmc.model.odds.world import Supposition
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.model import DEFAULT_MODEL, Adjustment, Model
from lrmc.model.rating.predictions import predictions
from lrmc.sources.files.models import read_model
from support import NO_POLLS, changed, cut_off, league, seasons_of

GAMES = league(2023, 2024)
TEAM_ID, TEAM = GAMES.filter(season=2024, week=5).select("home_team_id", "home_team").row(0)
IS_ITS = (pl.col("home_team_id") == TEAM_ID) | (pl.col("away_team_id") == TEAM_ID)
INJURY = Model(adjustments=(Adjustment(TEAM, 2024, -6, 4, 5, team_id=TEAM_ID),))


def rated(games=GAMES, model=DEFAULT_MODEL, feeds=None):
    season = InSeason.of(Window(seasons_of(games), 2024), feeds, model)
    return season, [season.strengths(week) for week in range(season.season.last_week + 1)]


def forecasts(*given):
    season, weekly = rated(*given)
    return predictions(season.season, season.situations, weekly)


@pytest.fixture
def save(tmp_path):
    def save(text, name="model.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def test_an_empty_file_is_the_default_model_and_any_model_survives_storing(save):
    assert read_model(save("")) == DEFAULT_MODEL
    save("Team,Season,Rating\r\nElm,2024,+3.5\r\n", "mine.csv")
    text = '\ufefflines = true\npreseason = "mine.csv"\n[constants]\ndecay = 1\n'
    text += '[[adjustments]]\nteam = "É"\nseason = 2024\npoints = -4'
    model = read_model(save(text))
    assert (model.lines, model.constants.decay, model.preseason[0].rating) == (True, 1, 3.5)
    assert Model.from_json(model.to_json()) == model


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("line = true", "no key 'line'. Choose from lines"),
        ('lines = "yes"', "lines: "),
        ("lines = ", "not valid TOML"),
        ("[constants]\ndecy = 0.9", "no constant 'decy'. Choose from decay"),
        ("[constants]\nlines = 1", "before \\[constants\\]"),
        ("[constants]\ndecay = 1.5", "decay is 1.5"),
        ("[constants]\ndecay = nan", "decay is nan"),
        ('preseason = "gone.csv"', "gone.csv"),
        ('[[adjustments]]\nteam = "Elm"\nseason = 2024\npoint = 3', "adjustments, 1, there is no key 'point'"),
        ('[[adjustments]]\nteam = "Elm"\nseason = 2024\npoints = 300', "points: "),
        ('[[adjustments]]\nteam = "Elm"\nseason = 2024\npoints = 3\nfrom_week = 5\nto_week = 4', "to_week is before"),
        ('[[adjustments]]\nteam = "Nowhere U"\nseason = 2024\npoints = 3', "No team is named 'Nowhere U'"),
    ],
)
def test_a_slip_in_the_file_is_named(save, text, named):
    with pytest.raises(lrmc.LrmcError, match=named):
        lrmc.rate(GAMES, model=save(text))


@pytest.mark.parametrize(
    ("rows", "named"), [("{0},2024,95", "rating 95"), ("{0},2024,1\n{1},2024,2", "two preseason"), ("{0},,3", "row 2")]
)
def test_a_slip_in_the_preseason_ratings_is_named(save, rows, named):
    save("team,season,rating\n" + rows.format(TEAM, TEAM.upper()), "mine.csv")
    with pytest.raises(lrmc.LrmcError, match=named):
        lrmc.rate(GAMES, model=save('preseason = "mine.csv"'))


@pytest.mark.parametrize("end", [0, 1])
def test_every_constant_at_the_end_of_its_range_gives_finite_ratings(save, end):
    assert all(least <= getattr(TUNED, name) <= most for name, (least, most) in RANGES.items())
    model = read_model(
        save("lines = true\n[constants]\n" + "".join(f"{name} = {its[end]}\n" for name, its in RANGES.items()))
    )
    assert forecasts(GAMES, model, {"lines": lines_of(GAMES)})["home_margin"].is_finite().all()


def test_preseason_ratings_replace_the_prior_and_leave_the_posts_rating_alone(save):
    save(f"team,season,rating\n{TEAM},2024,40\n", "mine.csv")
    file = save('preseason = "mine.csv"\n[constants]\ndecay = 0.8')
    preseason = lrmc.rate(cut_off(GAMES, 2024, 0), model=file).row(0, named=True)
    assert (preseason["team"], preseason["rating"]) == (TEAM, pytest.approx(40, abs=0.5))
    ours, theirs = (lrmc.rate(GAMES, model=each).sort("team_id") for each in (None, file))
    assert ours["lrmc_rating"].equals(theirs["lrmc_rating"])
    assert not ours["rating"].equals(theirs["rating"])


def test_an_adjustment_moves_its_games_and_no_earlier_forecast():
    usual, adjusted = forecasts(), forecasts(GAMES, INJURY)
    moved = usual.with_columns(move=adjusted["home_margin"] - pl.col("home_margin"))
    assert moved.filter((pl.col("week") < 4) | (pl.col("week") == 4) & ~IS_ITS)["move"].abs().max() < 1e-9
    assert moved.filter(IS_ITS, week=4)["move"].abs().to_list() == pytest.approx([6])
    assert -6 < moved.filter(IS_ITS, week=5)["move"].item() < -5


def test_a_result_is_credited_net_of_the_adjustment():
    """A team that does exactly as much worse as the adjustment says is rated as if neither had happened."""
    linear = Constants(margin_share=1, win_bonus=0)
    is_hurt = IS_ITS & (pl.col("season") == 2024) & pl.col("week").is_in([4, 5])
    worse = changed(GAMES, is_hurt & (pl.col("home_team_id") == TEAM_ID), away_points=pl.col("away_points") + 6)
    worse = changed(worse, is_hurt & (pl.col("away_team_id") == TEAM_ID), home_points=pl.col("home_points") + 6)
    healthy, hurt = rated(GAMES, Model(linear))[1], rated(worse, Model(linear, adjustments=INJURY.adjustments))[1]
    assert hurt[-1].rating == pytest.approx(healthy[-1].rating, abs=1e-6)


@pytest.mark.parametrize("week", [1, 6, 16])
def test_no_forecast_uses_its_own_games_line_or_a_later_one(week):
    lines, model = lines_of(GAMES), Model(lines=True)
    later = seasons_of(GAMES)[2024].games.filter(pl.col("week") >= week)["game_id"].implode()
    other = changed(lines, pl.col("game_id").is_in(later), market_home_margin=40.0, market_total=90.0)
    one, another = (forecasts(GAMES, model, {"lines": each}) for each in (lines, other))
    assert_frame_equal(one.filter(pl.col("week") <= week), another.filter(pl.col("week") <= week))
    assert not any(one[column].equals(another[column]) for column in ("home_margin", "total_points"))
    assert forecasts(GAMES, DEFAULT_MODEL, {"lines": other}).equals(forecasts())


def test_more_rest_is_worth_points_and_a_bowl_outside_the_playoff_is_an_exhibition():
    first = GAMES.filter(IS_ITS, season=2024, week=5)["game_id"].item()
    games = changed(GAMES, pl.col("game_id") == first, kickoff=pl.col("kickoff") - pl.duration(days=2))
    season, _ = rated(games)
    next_game = season.season.games.with_row_index().filter(IS_ITS, week=6).row(0, named=True)
    side = 1 if next_game["home_team_id"] == TEAM_ID else -1
    gained = season.situations.points - rated()[0].situations.points[_rows_in(rated()[0].season, season.season)]
    assert side * gained[next_game["index"]] == pytest.approx(TUNED.per_week_of_rest * 2 / 7)

    whole = forecasts(GAMES, Model(Constants(bowl_margin_share=1)))
    share = forecasts().with_columns(pl.col("home_margin") / whole["home_margin"]).join(GAMES, on="game_id")
    is_bowl = (pl.col("season_type") == "postseason") & pl.col("playoff_round").is_null()
    assert share.filter(is_bowl)["home_margin"].to_list() == pytest.approx([TUNED.bowl_margin_share] * 35, abs=1e-9)
    assert share.filter(~is_bowl)["home_margin"].unique().to_list() == [1]


def _rows_in(season, order):
    return [season.games["game_id"].index_of(game_id) for game_id in order.games["game_id"]]


def test_simulated_games_follow_the_adjustments_whether_or_not_they_are_listed():
    games = cut_off(GAMES, 2024, 3)
    games = games.filter((pl.col("season") < 2024) | (pl.col("week") < 14) & (pl.col("season_type") == "regular"))

    def simulation(model):
        season, weekly = rated(games, model)
        return Simulation(season.season, season.situations, 3, weekly, NO_POLLS, pl.DataFrame())

    injured = simulation(INJURY)
    world = next(injured.batches(3000, 0, Supposition())).world
    gaps = world.home_wins.mean(axis=1) - forecasts(games, INJURY)["home_win_probability"].to_numpy()
    assert np.abs(gaps[world.moment.is_to_come]).max() < 0.04

    usual = count_odds(simulation(DEFAULT_MODEL), count=1000).season_odds.sort("national_title").row(-1, named=True)
    hurt = Model(adjustments=(Adjustment("", 2024, -40, 15, 99, team_id=usual["team_id"]),))
    odds = count_odds(simulation(hurt), count=1000).season_odds.filter(team_id=usual["team_id"]).row(0, named=True)
    assert odds["playoff"] == usual["playoff"]
    assert odds["national_title"] < 0.005 < 0.1 < usual["national_title"]
