"""Dagster's record agrees with the warehouse, and an operator can recover from the UI alone."""

import json
import shutil

import dagster as dg
import polars as pl
import pytest
import sqlalchemy

import loopback
from lrmc.declarations import declarations, names_of
from lrmc.settings import Settings
from lrmc.tables.graph import STEP_OF
from lrmc_assets.build import build_definitions
from lrmc_assets.definitions import defs
from lrmc_assets.launch import open_instance
from lrmc_assets.schedules import load_config
from support import cause, changed, league, materialize, rows, write_source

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
    return [int(event.partition) for event in events if event.asset_key == dg.AssetKey(asset)]


def test_every_table_is_in_the_graph_with_its_inputs_and_key_check():
    graph = defs.resolve_asset_graph()
    assert {key.path[0] for key in graph.get_all_asset_keys()} == {*names_of("table"), "publish"}
    for table, step in STEP_OF.items():
        node = graph.get(dg.AssetKey(table))
        assert {key.path[0] for key in node.parent_keys} == set(step.inputs)
        assert ("unique_keys" in {key.name for key in node.check_keys}) == bool(declarations()[table].key)


def test_each_stored_season_is_shown_with_its_own_figures(cli, league_source):
    cli("backfill", "2024-2025", "--source", league_source).succeeds()
    for table in STEP_OF:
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
    source = write_source(tmp_path, changed(league(2022, 2025), pl.col("game_id") == 202400000, home_points=99))
    result = materialize(published.db, source, "2024", run_config=load_config(reload=True))
    assert reported(result, "games") == [2024]
    assert reported(result, "ratings") == reported(result, "publish") == [2024, 2025]
    assert shown(published.db, "ratings") == [2023, 2024, 2025]


def test_a_removed_season_is_missing_and_the_message_says_so(published, tmp_path, league_source):
    published("backfill", "2023-2025", "--source", league_source).succeeds()
    source = write_source(tmp_path, league(2022, 2025).filter(pl.col("season") != 2024))
    said = published("refresh", "--season", 2024, "--source", source, "--allow-shrink").succeeds().err
    assert "Removed 2024" in said
    assert "Published 2025 " in said
    assert all(2024 not in shown(published.db, asset) for asset in (*STEP_OF, "publish"))
    assert shown(published.db, "ratings") == [2023, 2025]


def test_a_feed_that_failed_is_missing_until_it_is_fetched(cli, server):
    server.lines = pl.DataFrame({"game_id": 202400000, "season": 2024, "provider": "A", "spread": [-3.0]})
    server.outages["/lines"] = loopback.SERVER_ERROR
    assert "lines of 2024 were not loaded" in cli("backfill", 2024).succeeds().err
    assert shown(cli.db, "lines") == []

    server.outages.clear()
    assert reported(materialize(cli.db, None, "2024", only=["lines", "publish"]), "lines") == [2024]
    assert rows(cli.db, "SELECT market_home_margin FROM lines").item() == 3


@pytest.mark.parametrize("asset", ["raw_games", "lines"])
def test_a_finished_season_that_is_not_fetched_says_so_and_how_to(cli, server, asset):
    cli("backfill", 2024).succeeds()
    server.requests.clear()
    assert materialize(cli.db, None, "2024", only=[asset]).success
    assert server.requests == []
    assert "`reload` in the launchpad" in latest(cli.db, asset, 2024).description
    assert materialize(
        cli.db, None, "2024", only=[asset], run_config={"ops": {asset: {"config": {"reload": True}}}}
    ).success
    assert len(server.requests) == 1
    assert "launchpad" not in str(latest(cli.db, asset, 2024).description)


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


@pytest.mark.parametrize("resource", ["source", "warehouse"])
def test_the_launchpad_cannot_choose_the_simulated_league(published, league_source, resource):
    with pytest.raises(dg.DagsterInvalidConfigError, match="is_simulated"):
        materialize(
            published.db, league_source, run_config={"resources": {resource: {"config": {"is_simulated": True}}}}
        )


def test_a_step_alone_names_all_that_it_waits_for_in_the_uis_terms(cli, league_source):
    assert "Run the job rate_seasons" in cause(materialize(cli.db, league_source, only=["logit_params"]))
    assert materialize(cli.db, league_source, only=["raw_games"]).success
    message = cause(materialize(cli.db, league_source, only=["logit_params"]))
    assert "games, fbs_games and training_games" in message
    assert '+key:"logit_params"' in message


def test_publish_first_redoes_what_a_partial_run_left(published, tmp_path):
    source = write_source(tmp_path, changed(league(2022, 2025), FIRST_GAME, home_points=99))
    assert materialize(published.db, source, "2023", only=["raw_games"], run_config=load_config(reload=True)).success
    assert reported(materialize(published.db, source, only=["publish"]), "ratings") == [2023, 2024, 2025]
    stored = rows(published.db, "SELECT rating FROM ratings WHERE season = 2025")["rating"]
    assert stored.to_list() == pytest.approx([row["rating"] for row in published.json("rate", source)])


def test_checks_can_be_run_alone(published, league_source):
    job = build_definitions(Settings(db=published.db)).resolve_job_def("rate_seasons")
    check = dg.AssetCheckKey(dg.AssetKey("transition_matrix"), "rows_sum_to_one")
    result = job.get_subset(asset_selection=set(), asset_check_selection={check}).execute_in_process()
    assert [each.passed for each in result.get_asset_check_evaluations()] == [True]
    assert result.get_asset_materialization_events() == []


def test_the_commands_runs_are_listed_under_the_job(published, league_source):
    published("refresh", "--season", 2025, "--source", league_source).succeeds()
    tab = dg.RunsFilter(job_name="rate_seasons", tags={".dagster/repository": "__repository__@lrmc_assets.definitions"})
    with open_instance(published.db) as instance:
        assert instance.get_runs_count(tab) == 1


def test_the_event_log_does_not_connect_for_each_event(cli, league_source):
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
    with open_instance(cli.db) as instance:
        assert len(instance.all_logs(instance.get_runs()[0].run_id)) > 200
    assert 0 < len(connections) < 25


def test_run_history_moves_with_its_folder_and_keeps_the_users_settings(published, league_source, tmp_path):
    published("refresh", "--season", 2025, "--source", league_source).succeeds()
    settings = tmp_path / "lrmc.duckdb.work" / "dagster" / "dagster.yaml"
    settings.write_text(settings.read_text() + f"run_retries: {json.dumps({'max_retries': 7})}\n")
    shutil.move(settings.parents[1], tmp_path / "moved.duckdb.work")
    assert shown(tmp_path / "moved.duckdb", "ratings") == [2023, 2024, 2025]
    assert "max_retries: 7" in (tmp_path / "moved.duckdb.work" / "dagster" / "dagster.yaml").read_text()
