"""Dagster's record agrees with the warehouse, and an operator can recover from the UI alone."""

import json
import shutil

import dagster as dg
import polars as pl
import pytest
import sqlalchemy

import loopback
from lrmc.settings import Settings
from lrmc.sources.simulated import SimulatedLeague
from lrmc_assets.build import build_definitions
from lrmc_assets.runtime import internals
from lrmc_assets.runtime.graph import STEPS
from lrmc_assets.runtime.instance import open_instance
from lrmc_assets.runtime.running import open_warehouse
from lrmc_assets.schedules import load_config
from support import cause, changed, fetch, in_stress, league, materialize, rows, write_source

pytestmark = pytest.mark.integration

FIRST_GAME = pl.col("game_id") == 202300000


def shown(db, asset):
    with open_instance(db) as instance:
        return sorted(map(int, instance.get_materialized_partitions(dg.AssetKey(asset))))


def latest(db, asset, season):
    with open_instance(db) as instance:
        wanted = dg.AssetRecordsFilter(dg.AssetKey(asset), asset_partitions=[str(season)])
        return instance.fetch_materializations(wanted, limit=1).records[0].asset_materialization


def reported(result, asset):
    events = result.get_asset_materialization_events()
    return sorted(int(event.partition) for event in events if event.asset_key == dg.AssetKey(asset))


def test_each_stored_season_is_shown_with_its_own_figures(cli, league_source):
    cli("backfill", "2024-2025", "--source", league_source).succeeds()
    for table in STEPS:
        stored = rows(cli.db, f"SELECT season, count(*) FROM {table} GROUP BY ALL").rows()
        assert all(latest(cli.db, table, season).metadata["rows"].value == count for season, count in stored)
    assert shown(cli.db, "raw_games") == [2022, 2023, 2024, 2025]
    assert shown(cli.db, "ratings") == shown(cli.db, "publish") == [2024, 2025]
    for season in 2024, 2025:
        best = latest(cli.db, "ratings", season).metadata["top_ten"].records
        assert [record.data["team"] for record in best] == [
            row["team"] for row in cli.json("top", "--season", season, "-n", 10)
        ]
        slope = rows(cli.db, f"SELECT slope FROM logit_params WHERE season = {season}").item()
        assert latest(cli.db, "logit_params", season).metadata["slope"].value == slope


def test_every_season_that_a_run_rewrites_is_reported_and_no_other(published, tmp_path):
    published("refresh", "--season", 2025, "--source", write_source(tmp_path, league(2022, 2025))).succeeds()
    source = write_source(tmp_path, changed(league(2022, 2025), pl.col("game_id") == 202400000, home_points=99))
    result = materialize(published.db, source, "2024", run_config=load_config(reload=True))
    # The source's 2025 is unfinished, so every run asks for it.
    assert all(reported(result, asset) == [2024, 2025] for asset in ("fbs_games", "ratings", "publish"))
    assert shown(published.db, "ratings") == [2023, 2024, 2025]


@pytest.mark.slow
def test_a_removed_season_is_shown_with_no_rows_and_nothing_is_wiped(published, tmp_path):
    published("backfill", "2023-2025", "--source", write_source(tmp_path, league(2022, 2025))).succeeds()
    source = write_source(tmp_path, league(2022, 2025).filter(pl.col("season") != 2024))
    said = published("refresh", "--season", 2024, "--source", source, "--allow-shrink").succeeds().err
    assert "Removed 2024" in said
    assert "Published 2025 " in said
    for asset in *STEPS, "publish":
        figures = latest(published.db, asset, 2024).metadata
        assert (figures["rows"].value, "Removed" in figures["note"].value) == (0, True)
    with open_instance(published.db) as instance:
        assert len(instance.fetch_materializations(dg.AssetKey("ratings"), limit=9).records) == 5


def test_a_feed_that_failed_has_no_rows_until_it_is_fetched(cli, server):
    server.lines = pl.DataFrame({"game_id": 202400000, "season": 2024, "provider": "A", "spread": [-3.0]})
    server.outages["/lines"] = loopback.SERVER_ERROR
    assert "lines of 2024 were not loaded" in cli("backfill", 2024).succeeds().err
    assert latest(cli.db, "lines", 2024).metadata["rows"].value == 0

    server.outages.clear()
    assert reported(materialize(cli.db, None, "2024", only=["lines", "publish"]), "lines") == [2024]
    assert rows(cli.db, "SELECT market_home_margin FROM lines").item() == 3


@pytest.mark.parametrize("asset", ["raw_games", in_stress("lines")])
def test_a_finished_season_that_is_not_fetched_says_so_and_how_to(cli, server, asset):
    server.lines = pl.DataFrame({"game_id": 202400000, "season": 2024, "provider": "A", "spread": [-3.0]})
    fetch(cli.db, 2024)
    server.requests.clear()
    assert materialize(cli.db, None, "2024", only=[asset]).success
    assert server.requests == []
    assert "`reload` in the launchpad" in latest(cli.db, asset, 2024).metadata["note"].value
    assert materialize(
        cli.db, None, "2024", only=[asset], run_config={"ops": {asset: {"config": {"reload": True}}}}
    ).success
    assert len(server.requests) == 1
    assert "note" not in latest(cli.db, asset, 2024).metadata


def test_re_executing_from_a_failed_check_recovers_once_the_source_is_mended(cli, tmp_path, monkeypatch):
    source = write_source(tmp_path, changed(league(2022, 2023), FIRST_GAME, home_points=None))
    monkeypatch.setenv("LRMC_DB", str(cli.db))
    monkeypatch.setenv("LRMC_SOURCE", str(source))
    job, tags = dg.reconstructable(job_from_the_environment), {"dagster/partition": "2023"}
    with open_instance(cli.db) as instance:
        with dg.execute_job(job, instance, tags=tags) as failed:
            assert "Game 202300000" in cause(failed)
        write_source(tmp_path, league(2022, 2023))
        options = dg.ReexecutionOptions.from_failure(failed.run_id, instance)
        with dg.execute_job(job, instance, tags=tags, reexecution_options=options) as again:
            assert again.success
    assert cli.json("status")[0]["seasons"] == "2023"


def job_from_the_environment():
    return build_definitions(Settings()).resolve_job_def("rate_seasons")


def test_a_commands_range_starts_where_the_source_does(cli, league_source):
    assert "starts in 2022" in cli("backfill", "1990-2025", "--source", league_source).succeeds().err
    assert shown(cli.db, "raw_games") == shown(cli.db, "publish") == [2022, 2023, 2024, 2025]
    cli("backfill", "2025-2026", "--source", league_source).fails("no games of 2026")


def test_in_the_ui_a_season_that_the_source_lacks_fails_with_the_range_to_choose(cli, league_source):
    assert "Choose seasons within 2022-2025" in cause(materialize(cli.db, league_source, "1978", "2026"))
    assert shown(cli.db, "raw_games") == []


@pytest.mark.slow
def test_a_failed_reload_is_made_good_by_materializing_its_season(cli, server):
    fetch(cli.db, 2023)
    good = server.games
    server.games = changed(good, FIRST_GAME, home_points=None)
    cli("refresh", "--season", 2023).fails("no score", "the job rate_seasons for that season")
    # Until then, it holds up no other season.
    assert "no score" in cli("refresh", "--season", 2024).succeeds().err
    server.games = changed(good, FIRST_GAME, home_points=99)
    assert materialize(cli.db, None, "2023").success
    assert rows(cli.db, "SELECT home_points FROM games WHERE game_id = 202300000").item() == 99


@pytest.mark.slow
def test_in_a_shared_deployment_the_keys_have_a_prefix_and_nothing_is_wiped(
    published, league_source, tmp_path, monkeypatch
):
    monkeypatch.setattr(internals, "RUNS_KEPT", 0)
    ours = build_definitions(Settings(db=published.db, site=tmp_path / "site"), key_prefix="football")
    both = dg.Definitions.merge(ours, dg.Definitions(assets=[dg.AssetSpec("ratings")]))
    dg.Definitions.validate_loadable(both)
    key, job = dg.AssetKey(["football", "ratings"]), both.resolve_job_def("rate_seasons")
    assert {key.path[0] for key in ours.resolve_all_asset_keys()} == {"football"}
    with dg.DagsterInstance.local_temp(str(tmp_path), overrides={"telemetry": {"enabled": False}}) as instance:
        instance.report_runless_asset_event(dg.AssetMaterialization(key, partition="1999"))
        for _ in range(2):
            result = job.execute_in_process(instance=instance, partition_key="2025")
        both.resolve_sensor_def("upkeep")(dg.build_sensor_context(instance=instance))
        assert instance.get_materialized_partitions(key) == {"1999", "2023", "2024", "2025"}
        assert instance.get_runs_count() == 2
    assert {each.asset_key.path[0] for each in result.get_asset_check_evaluations()} == {"football"}


def test_the_launchpad_cannot_choose_the_simulated_league(cli):
    def launch(**config):
        return materialize(cli.db, None, only=["raw_games"], run_config={"resources": {"source": {"config": config}}})

    assert SimulatedLeague.name in cause(launch(source=SimulatedLeague.name))
    with pytest.raises(dg.DagsterInvalidConfigError, match="given"):
        launch(given=SimulatedLeague.name)


def test_a_step_alone_names_all_that_it_waits_for_and_its_advice_ends_in_a_publish(cli, league_source):
    assert "Run the job rate_seasons" in cause(materialize(cli.db, league_source, only=["logit_params"]))
    assert materialize(cli.db, league_source, only=["raw_games"]).success
    message = cause(materialize(cli.db, league_source, only=["logit_params"]))
    assert "fbs_games and training_games" in message
    assert "Materialize publish" in message
    cli("status").fails("Nothing is published", "Materialize publish")
    assert materialize(cli.db, league_source, only=["publish"]).success
    assert cli.json("status")[0]["seasons"] == "2025"


def test_publish_first_redoes_what_a_partial_run_left(published, tmp_path):
    source = write_source(tmp_path, changed(league(2022, 2025), FIRST_GAME, home_points=99))
    assert materialize(published.db, source, "2023", only=["raw_games"], run_config=load_config(reload=True)).success
    assert reported(materialize(published.db, source, only=["publish"]), "ratings") == [2023, 2024, 2025]
    stored = rows(published.db, "SELECT rating FROM ratings WHERE season = 2025")["rating"]
    assert stored.to_list() == pytest.approx([row["rating"] for row in published.json("rate", source)])


def test_checks_can_be_run_alone_and_look_at_every_season(published):
    job = build_definitions(Settings(db=published.db)).resolve_job_def("rate_seasons")
    check = dg.AssetCheckKey(dg.AssetKey("transition_matrix"), "rows_sum_to_one")

    def answers():
        result = job.get_subset(asset_selection=set(), asset_check_selection={check}).execute_in_process(
            raise_on_error=False
        )
        assert result.get_asset_materialization_events() == []
        return {each.check_name: each.passed for each in result.get_asset_check_evaluations()}

    assert answers() == {"rows_sum_to_one": True, "unique_keys": True}
    with open_warehouse(published.db) as working:
        working.connection.execute("UPDATE transition_matrix SET probability = probability / 2 WHERE season = 2023")
    assert answers() == {"rows_sum_to_one": False}


def test_the_event_log_does_not_connect_for_each_event_and_closes_its_files(cli, league_source):
    """If this fails, a Dagster release no longer writes through the methods that `PooledEventLog` replaces."""
    connections = []

    def count(connection, _):
        file = connection.execute("PRAGMA database_list").fetchone()[2]
        connections.extend([file] if "/history/runs/" in file else [])

    sqlalchemy.event.listen(sqlalchemy.Engine, "connect", count)
    try:
        cli("backfill", "2022-2025", "--source", league_source).succeeds()
    finally:
        sqlalchemy.event.remove(sqlalchemy.Engine, "connect", count)
    assert list(cli.db.parent.rglob("*.db-wal")) == []
    with open_instance(cli.db) as instance:
        assert len(instance.all_logs(instance.get_runs()[0].run_id)) > 150
    assert 0 < len(connections) < 25


def test_a_commands_run_is_in_the_jobs_tab_and_moves_with_its_folder_and_the_users_settings(published, tmp_path):
    published("refresh", "--season", 2025).succeeds()
    tab = dg.RunsFilter(job_name="rate_seasons", tags={".dagster/repository": "__repository__@lrmc_assets.definitions"})
    with open_instance(published.db) as instance:
        assert [run.tags["seasons"] for run in instance.get_runs(tab)] == ["2025"]
    settings = tmp_path / "lrmc.duckdb.work" / "dagster" / "dagster.yaml"
    settings.write_text(settings.read_text() + f"run_retries: {json.dumps({'max_retries': 7})}\n")
    shutil.move(settings.parents[1], tmp_path / "moved.duckdb.work")
    assert shown(tmp_path / "moved.duckdb", "ratings") == [2025]
    assert "max_retries: 7" in (tmp_path / "moved.duckdb.work" / "dagster" / "dagster.yaml").read_text()
