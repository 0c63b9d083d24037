"""The Dagster graph: its shape, its schedule, its checks, and runs of only some assets."""

import re
from datetime import datetime, timedelta
from itertools import pairwise, takewhile
from zoneinfo import ZoneInfo

import dagster as dg
import polars as pl
import pytest
import yaml
from dagster._utils.schedules import cron_string_iterator

import loopback
from loopback import Loopback
from lrmc.declarations import names_of
from lrmc.settings import Settings
from lrmc.sources.feeds import network
from lrmc.warehouse.working import Warehouse
from lrmc_assets.definitions import defs
from lrmc_assets.runtime.graph import STEPS
from lrmc_assets.runtime.instance import INSTANCE_SETTINGS
from lrmc_assets.runtime.partitions import SEASONS
from lrmc_assets.schedules import weekly_schedule
from support import ROOT, changed, league, materialize, set_clock, write_source

weekly_refresh = defs.resolve_schedule_def("weekly_refresh")
EASTERN = ZoneInfo("America/New_York")


def test_every_asset_is_described_and_every_table_partitioned():
    dg.Definitions.validate_loadable(defs)
    for spec in defs.resolve_all_asset_specs():
        assert spec.description
        assert spec.partitions_def == SEASONS
        if spec.key.path != ["publish"]:
            assert all(column.description for column in spec.metadata["dagster/column_schema"].columns)


def test_the_six_assets_of_the_method_are_one_group_in_a_line():
    graph = defs.resolve_asset_graph()
    line = ["raw_games", "fbs_games", "training_games", "logit_params", "transition_matrix", "ratings"]
    assert {key.path[0] for key in graph.asset_keys_for_group("lrmc")} == set(line)
    assert all(dg.AssetKey(one) in graph.get(dg.AssetKey(other)).parent_keys for one, other in pairwise(line))


def test_every_table_by_season_is_made_by_one_asset():
    made = [table for step in STEPS.values() for table in step.tables]
    bookkeeping = [
        "seasons",
        "corrections",
        "fetches",
        "kept_rows",
        "lrmc_contents",
        "warehouse_info",
        "published_ratings",
        "published_odds",
    ]
    assert sorted([*made, *bookkeeping]) == sorted(names_of("table"))
    assert {key.path[0] for key in defs.resolve_all_asset_keys()} == {*STEPS, "publish"}


def test_only_one_module_imports_from_inside_dagster():
    inside = [
        file.name for file in (ROOT / "assets").rglob("*.py") if re.search(r"dagster\._\w+.* import", file.read_text())
    ]
    assert inside == ["internals.py"]


def test_in_august_the_schedule_waits_for_the_sources(cli, server, monkeypatch):
    set_clock(monkeypatch, datetime(2025, 8, 3, 14))
    schedule = weekly_schedule(Settings(db=cli.db))
    context = dg.build_schedule_context(scheduled_execution_time=datetime(2025, 8, 3, 10, tzinfo=EASTERN))
    assert schedule(context).partition_key == "2025"
    server.games = league(2022, 2024)
    assert "no schedule yet for 2025" in schedule(context).skip_message


def test_the_checkout_and_the_commands_turn_telemetry_off():
    settings = yaml.safe_load((ROOT / "dagster.yaml").read_text())
    assert settings == INSTANCE_SETTINGS
    assert settings["telemetry"] == {"enabled": False}


def test_a_new_season_appears_on_1_august():
    assert [SEASONS.get_partition_keys(datetime(2031, *day))[-1] for day in ((7, 31), (8, 1, 1))] == ["2030", "2031"]


def test_the_schedule_runs_on_sunday_monday_wednesday_and_thursday_mornings_in_season():
    ticks = cron_string_iterator(
        datetime(2025, 7, 1).timestamp(), weekly_refresh.cron_schedule, weekly_refresh.execution_timezone
    )
    year = [
        tick.astimezone(EASTERN) for tick in takewhile(lambda tick: tick < datetime(2026, 7, 1, tzinfo=EASTERN), ticks)
    ]
    season = (datetime(2025, 8, 1, 10, tzinfo=EASTERN) + timedelta(days=day) for day in range(184))
    assert year == [morning for morning in season if f"{morning:%A}" in ("Sunday", "Monday", "Wednesday", "Thursday")]
    for moment, season in ((2025, 8, 3), "2025"), ((2026, 1, 20), "2025"), ((2026, 8, 2), "2026"):
        context = dg.build_schedule_context(
            scheduled_execution_time=datetime(*moment, 8, tzinfo=EASTERN), repository_def=defs.get_repository_def()
        )
        (request,) = weekly_refresh.evaluate_tick(context).run_requests
        assert request.partition_key == season
        assert request.run_config["ops"]["raw_games"]["config"]["reload"]


@pytest.mark.integration
@pytest.mark.parametrize(("fault", "recovers"), [(loopback.UNAVAILABLE, True), (loopback.QUOTA_SPENT, False)])
def test_a_scheduled_run_retries_only_a_passing_failure(published, monkeypatch, fault, recovers):
    monkeypatch.setattr(network, "BACKOFF_SECONDS", 0.001)
    request = weekly_refresh(dg.build_schedule_context(scheduled_execution_time=datetime(2025, 10, 5, tzinfo=EASTERN)))
    with Loopback(league(2022, 2025)) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.faults.extend([fault] * (network.ATTEMPTS + 1))
        assert materialize(published.db, "cfbd", tags=request.tags, run_config=request.run_config).success == recovers
        assert server.seasons_asked().count(2025) == (network.ATTEMPTS + 2 if recovers else 1)


@pytest.mark.integration
@pytest.mark.parametrize(
    ("table", "spoil", "message"),
    [
        ("raw_games", lambda rows: changed(rows, pl.col("week") == 1, home_points=-1), "negative"),
        ("games", lambda rows: pl.concat([rows, rows.head(1)]), "Duplicate key"),
        ("ratings", lambda rows: pl.concat([rows, rows.head(1)]), "Duplicate key"),
        ("logit_params", lambda rows: rows.with_columns(-pl.col("slope")), "not positive"),
        ("transition_matrix", lambda rows: rows.slice(1), "not 1"),
        ("weekly_ratings", lambda rows: changed(rows, pl.col("rank") == 1, rating=float("nan")), "infinite or NaN"),
        (
            "weekly_ratings",
            lambda rows: changed(rows, pl.col("week") == 9, lrmc_rating=float("inf")),
            "infinite or NaN",
        ),
    ],
)
def test_each_check_blocks_the_publish(published, tmp_path, monkeypatch, table, spoil, message):
    insert, before = Warehouse.insert, published.db.read_bytes()
    monkeypatch.setattr(
        Warehouse, "insert", lambda self, into, rows: insert(self, into, spoil(rows) if into == table else rows)
    )
    source = write_source(tmp_path, changed(league(2022, 2025), pl.col("game_id") == 202500000, home_points=99))
    published("refresh", "--season", 2025, "--source", source).fails(message, "nothing was published")
    assert published.db.read_bytes() == before
