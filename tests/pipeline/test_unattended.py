import signal
import socket
from datetime import datetime
from pathlib import Path

import dagster as dg
import polars as pl
import pytest

import loopback
from feeds import feeds_of, polls_of
from lrmc import live
from lrmc.errors import LrmcError
from lrmc.settings import load_settings
from lrmc.warehouse.reading import work_folder
from lrmc_assets.build import build_definitions
from lrmc_assets.runtime import internals
from lrmc_assets.runtime.instance import open_instance
from support import cut_off, finish, in_stress, league, materialize, set_clock, unplayed, wait_for, write_source

pytestmark = pytest.mark.integration


@pytest.mark.parametrize("status", [200, 500])
def test_a_failed_command_sends_one_message_and_keeps_the_address_secret(cli, server, inbox, tmp_path, status):
    server.outage, inbox.status = loopback.QUOTA_SPENT, status
    outcome = cli("refresh", "--season", 2025).fails("quota")
    assert ["quota" in message["message"] for message in inbox.heard] == [True]
    assert ("could not be sent" in outcome.err) == (status == 500)
    assert inbox.secret not in outcome.err
    assert not any(inbox.secret.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_scheduled_run_sends_one_message_after_its_last_retry(cli, server, inbox):
    server.outage = loopback.UNAVAILABLE
    job = build_definitions(load_settings(db=cli.db, retry_seconds=0)).resolve_job_def("rate_seasons")
    result = job.execute_in_process(partition_key="2025", tags={"lrmc/retries": "2"}, raise_on_error=False)
    assert result.retry_attempts_for_node("raw_games") == 2
    assert ["503" in message["message"] for message in inbox.heard] == [True]


def sensed(cli, cursor=None):
    """The sensor's cursor after a tick."""
    definitions = build_definitions(load_settings(db=cli.db))
    with open_instance(cli.db) as instance, dg.build_sensor_context(instance=instance, cursor=cursor) as context:
        return definitions.resolve_sensor_def("upkeep")(context).cursor


def health_answers(cli):
    """The latest first."""
    with open_instance(cli.db) as instance:
        check = dg.AssetCheckKey(dg.AssetKey("publish"), "healthy")
        history = instance.event_log_storage.get_asset_check_execution_history(check, 99)
        return [each.evaluation for each in history if each.status.value != "PLANNED"]


def test_stale_ratings_and_failed_runs_are_alarms_but_a_cancellation_and_the_off_season_are_not(
    cli, tmp_path, monkeypatch
):
    games = cut_off(league(2024, 2024), 2024, 5)
    last = games.filter("completed").sort("kickoff").row(-1, named=True)
    source = write_source(tmp_path, unplayed(games, pl.col("game_id") == last["game_id"]))
    set_clock(monkeypatch, datetime(2024, 9, 30, 15))
    cli("refresh", "--source", source).succeeds()
    cli("status", "--check").succeeds()
    assert [answer.passed for answer in health_answers(cli)] == [True]
    cursor = sensed(cli)
    sensed(cli, cursor)
    assert [answer.passed for answer in health_answers(cli)] == [True, True]

    set_clock(monkeypatch, datetime(2024, 10, 22))
    cli("status", "--check").fails("results of 2024 are overdue")
    assert cli.json("status")[0]["overdue_results"] > 100
    sensed(cli, cursor)
    assert not health_answers(cli)[0].passed

    set_clock(monkeypatch, datetime(2025, 5, 1))
    cli("status", "--check").succeeds()
    source.write_text("not games")
    cli("refresh").fails()
    cli("status", "--check").fails("The last run failed")


@pytest.mark.parametrize("who_finds_it", ["the sensor", in_stress("the next command")])
def test_a_killed_run_is_an_alarm_and_one_message(published, league_source, inbox, who_finds_it):
    run = published.start("backfill", "2024-2025", "--source", league_source)
    next(line for line in run.stderr if line.strip().endswith("] fbs_games"))
    run.send_signal(signal.SIGSTOP)
    sensed(published)
    assert (published.json("status")[0]["last_failure"], inbox.heard) == (None, [])
    run.kill()
    finish(run)
    published("status", "--check").fails("The last run failed", "killed")

    if who_finds_it == "the sensor":
        sensed(published)
        assert "killed" in health_answers(published)[0].description
        published("status", "--check").fails("killed")
    published("refresh", "--season", 2025).succeeds()
    sensed(published)
    assert ["killed" in message["message"] for message in inbox.heard] == [True]
    assert "killed" not in published("status", "--check").err
    with open_instance(published.db) as instance:
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS", "FAILURE"]


def test_a_run_that_is_stopped_between_two_steps_is_an_alarm_and_one_message(
    published, league_source, inbox, monkeypatch
):
    handle = dg.DagsterInstance.handle_new_event

    def interrupt(instance, event, **options):
        handle(instance, event, **options)
        if event.step_key == "fbs_games" and event.dagster_event_type == dg.DagsterEventType.STEP_SUCCESS:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(dg.DagsterInstance, "handle_new_event", interrupt)
    assert not materialize(published.db, league_source).success
    published("status", "--check").fails("The last run failed", "stopped")
    assert ["stopped" in message["message"] for message in inbox.heard] == [True]


def test_a_command_that_is_killed_before_dagster_has_loaded_is_an_alarm(published, league_source):
    run = published.start("refresh", "--season", 2025, "--source", league_source)
    wait_for(lambda: list(work_folder(published.db).glob("runs/*.json")))
    run.kill()
    finish(run)
    published("status", "--check").fails("The last run failed", "killed")


@pytest.mark.slow
def test_old_runs_go_but_every_partition_keeps_its_latest(cli, league_source, monkeypatch):
    monkeypatch.setattr(internals, "RUNS_KEPT", 1)
    cli("backfill", "2024-2025", "--source", league_source).succeeds()
    for _ in range(2):
        cli("refresh", "--season", 2025).succeeds()
    with open_instance(cli.db) as instance:
        assert instance.get_runs_count() == 2
        assert instance.get_materialized_partitions(dg.AssetKey("ratings")) == {"2024", "2025"}
        kept = {run.run_id for run in instance.get_runs()}
        check = dg.AssetCheckKey(dg.AssetKey("ratings"), "unique_keys")
        assert {each.run_id for each in instance.event_log_storage.get_asset_check_execution_history(check, 9)} == kept
        assert {path.stem for path in Path(instance.root_directory).glob("history/runs/*-*.db*")} == kept


def test_the_ui_names_a_busy_port(cli):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        cli.spawn("ui", "--port", port).fails(f"port {port}", "in use")


@pytest.mark.parametrize("source", ["cfbd", "sportsdataverse"])
def test_https_proxy_is_honoured(server, inbox, monkeypatch, source):
    address = f"127.0.0.1:{inbox.server_port}"
    monkeypatch.setenv(f"LRMC_{source.upper()}_URL", f"https://{address}")
    monkeypatch.setenv("HTTPS_PROXY", f"http://me:p%40ss@{address}")
    with pytest.raises(LrmcError, match="proxy"):
        load_settings(source=source).open_source().games(2024)
    assert set(inbox.heard) == {(address, "Basic bWU6cEBzcw==")}


def test_no_proxy_is_honoured(server, inbox, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{inbox.server_port}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert load_settings(source="cfbd").open_source().games(2024).height > 800


def test_the_live_check_tells_sound_feeds_from_missing_ones(server, capsys):
    server.feeds |= feeds_of(league(2024, 2024))
    assert not live.main(2024)
    lines = capsys.readouterr().out.splitlines()
    assert "ok     cfbd 2024: the box scores use the games' ids" in lines
    assert "ok     sportsdataverse 2024: the postseason is marked, and ends" in lines
    # This stand-in has no lines and no polls.
    assert {"lines" in line or "poll" in line for line in lines if line.startswith("FAILED")} == {True}


@pytest.mark.parametrize(
    ("fault", "failed"),
    [
        (lambda file: file, []),
        (lambda file: file.with_columns(-pl.col("spread")), ["the lines in cfb_matchup_line favour most winners"]),
        (lambda file: file.drop("over_under"), ["the lines in cfb_matchup_line can be read"]),
        (lambda file: file.drop("away_head_coach"), ["the coaches in cfb_matchup_line can be read"]),
        (
            lambda file: file.with_columns(pl.col("^.*_team_id$") + 1000),
            ["the coaches in cfb_matchup_line cover the FBS"],
        ),
    ],
)
def test_the_live_check_finds_a_fault_that_the_betting_file_would_hide(server, fault, failed):
    games = league(2024, 2024)
    server.feeds, server.polls = feeds_of(games), polls_of(games)
    spread = (pl.col("away_points") - pl.col("home_points")) / 2
    server.lines = games.select("game_id", "season", provider=pl.lit("A"), spread=spread)
    path = "/objects/cfb_matchup_line_2024.parquet"
    file = pl.read_parquet(server.true_reply(loopback.Request(path, {}, None)).body)
    server.outages[path] = loopback.Reply(200, loopback.parquet_bytes(fault(file)))
    findings = live.findings(load_settings(source="sportsdataverse").open_source(), 2024)
    assert [assumption.partition(".")[0] for assumption, holds in findings if not holds] == failed


@pytest.mark.parametrize("is_college_football", [True, False])
def test_only_college_football_must_have_its_running_season_loaded(cli, tmp_path, monkeypatch, is_college_football):
    games = league(2024, 2024)
    if not is_college_football:
        games = games.with_columns(home_classification=pl.lit("fbs"), away_classification=pl.lit("fbs"))
    set_clock(monkeypatch, datetime(2025, 10, 1))
    cli("backfill", "2024", "--source", write_source(tmp_path, games)).succeeds()
    check = cli("status", "--check")
    if is_college_football:
        check.fails("2025, has not been loaded")
    else:
        check.succeeds()
