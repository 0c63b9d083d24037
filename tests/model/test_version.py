import ast

import polars as pl
import pytest

from feeds import feeds_of, lines_of, with_fcs_games
from lrmc.model.games.league import Window
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.model import Model
from lrmc.model.rating.predictions import predictions
from lrmc.model.version import MODEL_VERSION
from lrmc.warehouse.formats import FORMAT_VERSION
from support import ROOT, Cli, rows, seasons_of

PINNED = "7-d7d35fa7"


@pytest.mark.xdist_group("odds")
def test_the_models_output_changes_only_with_its_version(odds_db):
    """After a change to the model, raise REVISION unless a constant changed, and record the new figures here."""
    squares = [
        rows(odds_db, f"SELECT sum(pow({column}, 2)) FROM {table}").item()
        for table, columns in {
            "weekly_ratings": ["rating", "rating_sd", "lrmc_rating", "strength_of_record", "sos_remaining", "offense"],
            "predictions": ["home_margin", "home_win_probability", "total_points"],
        }.items()
        for column in columns
    ]
    odds = rows(odds_db, "SELECT sum(playoff * team_id), sum(conference_title * team_id) FROM season_odds").row(0)
    print("PIN", MODEL_VERSION, [float(f"{each:.9g}") for each in squares], [round(each, 2) for each in odds])
    assert MODEL_VERSION == PINNED
    assert squares == pytest.approx(
        [874989.965, 214717.686, 30797557.8, 5484.41489, 267193.752, 260949.309, 754893.835, 1088.69143, 7058615.25],
        rel=1e-8,
    )
    # Single precision settles a few close games differently on another processor.
    assert odds == pytest.approx([949.52, 1286.1], abs=0.05)


def test_so_does_its_output_with_every_feed():
    games = with_fcs_games(2022, 2024)
    feeds, squares = feeds_of(games) | {"lines": lines_of(games)}, []
    for lines in False, True:
        model = InSeason.of(Window(seasons_of(games), 2024), feeds, Model(lines=lines))
        forecasts = predictions(model.season, model.situations, [model.strengths(week) for week in range(20)])
        squares += forecasts.select((pl.col("home_margin", "total_points") ** 2).sum()).row(0)
    print("PIN", [float(f"{each:.9g}") for each in squares])
    assert MODEL_VERSION == PINNED
    assert squares == pytest.approx([351032.185, 3365098.44, 385746.187, 3661251.38], rel=1e-8)


def test_no_fitted_number_stands_outside_the_constants():
    """A constant with a fraction is a measured one, and the version follows only those in constants.py."""
    outside = [
        ast.unparse(statement.targets[0])
        for folder in ("lrmc", "rating", "odds")
        for file in (ROOT / "pipeline/lrmc/model" / folder).glob("*.py")
        for statement in ast.parse(file.read_text()).body
        if isinstance(statement, ast.Assign)
        and any(isinstance(getattr(node, "value", None), float) for node in ast.walk(statement))
    ]
    assert outside == []


def test_version(cli):
    assert (
        f"(model {MODEL_VERSION}, warehouse format {FORMAT_VERSION})" in Cli(cli.db)("--version", "top").succeeds().out
    )
