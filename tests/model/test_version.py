import pytest

from lrmc.model.version import MODEL_VERSION
from lrmc.warehouse.formats import FORMAT_VERSION
from support import Cli, rows


@pytest.mark.xdist_group("odds")
def test_the_models_output_changes_only_with_its_version(odds_db):
    """After a change to the model, raise REVISION unless a constant changed, and record the new figures here."""
    squares = [
        rows(odds_db, f"SELECT sum(pow({column}, 2)) FROM {table}").item()
        for table, columns in {
            "weekly_ratings": ["rating", "rating_sd", "lrmc_rating", "strength_of_record", "sos_remaining"],
            "predictions": ["home_margin", "home_win_probability"],
        }.items()
        for column in columns
    ]
    odds = rows(odds_db, "SELECT sum(playoff * team_id), sum(conference_title * team_id) FROM season_odds").row(0)
    print(MODEL_VERSION, [float(f"{each:.9g}") for each in squares], [round(each, 2) for each in odds])
    assert MODEL_VERSION == "4-4885fae4"
    assert squares == pytest.approx(
        [875626.216, 214717.686, 30797557.8, 5485.68656, 267107.182, 755731.569, 1089.52412], rel=1e-8
    )
    # Single precision settles a few close games differently on another processor.
    assert odds == pytest.approx([949.58, 1286.1], abs=0.05)


def test_version(cli):
    assert (
        f"(model {MODEL_VERSION}, warehouse format {FORMAT_VERSION})" in Cli(cli.db)("--version", "top").succeeds().out
    )
