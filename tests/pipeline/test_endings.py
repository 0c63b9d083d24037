"""Each way to start a run, crossed with each way for it to end, beside a real `lrmc ui` and its daemon."""

import json
import os
import signal
import sys
import time
from datetime import datetime
from itertools import product
from types import SimpleNamespace

import dagster as dg
import polars as pl
import pytest

import loopback
from loopback import Loopback
from lrmc.settings import Settings
from lrmc.sources.feeds.network import ATTEMPTS
from lrmc.warehouse.reading import work_folder
from lrmc_assets.runtime.graph import STEPS
from lrmc_assets.schedules import load_config, weekly_schedule
from small_world import SEASONS, TABLES, World
from support import Cli, changed, finish, in_stress, listening, serving, wait_for

pytestmark = [pytest.mark.integration, pytest.mark.xdist_group("ui")]

STARTS = ["command", "job", "asset page", "schedule"]
# What the alarm says.
ENDS = {
    "success": None,
    "failed check": "negative points",
    "failed source": "Unauthorized",
    "stop": "stopped",
    "kill": "killed",
    "kill while waiting to retry": "killed",
}
IN_EVERY_TEST_RUN = "asset page", "failed check"
CHECKS = """{ assetNodes { assetKey { path } assetChecksOrError { ... on AssetChecks { checks {
    name executionForLatestMaterialization { status evaluation { description } } } } } } }"""
LAUNCH = """mutation ($run: ExecutionParams!) { launchRun(executionParams: $run) {
    ... on LaunchRunSuccess { run { id } } ... on Error { message } } }"""


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    """The league has no FCS, so that no alarm depends on today's date."""
    folder, world = tmp_path_factory.mktemp("ui"), World(datetime(2020, 1, 1))
    games = world.games.filter(home_classification="fbs", away_classification="fbs")
    feeds = {
        table: pl.concat(world.true_reply(table, season, True, world.now) for season in SEASONS) for table in TABLES
    }
    with Loopback(games, feeds=feeds) as server, listening() as inbox, (folder / "log").open("w") as log:
        cli, environment = Cli(folder / "lrmc.duckdb"), server.environment | {"LRMC_NOTIFY": inbox.url}
        cli.spawn("backfill", "2012-2013", "--allow-shrink", env=environment).succeeds()
        command = [sys.executable, "-m", "lrmc", "ui", "--db", cli.db]
        with serving(command, env=os.environ | environment, stdout=log, stderr=log) as ask:
            yield SimpleNamespace(cli=cli, env=environment, server=server, games=games, inbox=inbox, ask=ask)


def answers(ui):
    """Each check's status and description, as the UI's pages get them."""
    return {
        (node["assetKey"]["path"][0], check["name"]): shown
        and (shown["status"], (shown["evaluation"] or {}).get("description"))
        for node in ui.ask(CHECKS)["assetNodes"]
        for check in node["assetChecksOrError"]["checks"]
        for shown in [check["executionForLatestMaterialization"]]
    }


def is_red(ui):
    state, description = answers(ui)["publish", "healthy"]
    return state == "FAILED" and description


def launch(ui, job="rate_seasons", assets=None, season=2013, config=None, tags=None):
    selector = {"repositoryLocationName": "lrmc_assets.definitions", "repositoryName": "__repository__", "jobName": job}
    tags = {"dagster/partition": str(season), **(tags or {})}
    run = {
        "selector": selector | ({"assetSelection": [{"path": [name]} for name in assets]} if assets else {}),
        "runConfigData": json.dumps(config or {}),
        "executionMetadata": {"tags": [{"key": key, "value": value} for key, value in tags.items()]},
    }
    return ui.ask(LAUNCH, run=run)["launchRun"]["run"]["id"]


def status(ui, run_id):
    return ui.ask("query ($id: ID!) { runOrError(runId: $id) { ... on Run { status } } }", id=run_id)["runOrError"][
        "status"
    ]


def wait_until_ended(ui, run_id):
    return wait_for(lambda: (state := status(ui, run_id)) in ("SUCCESS", "FAILURE", "CANCELED") and state)


def start_in_the_ui(ui, start, retries):
    config = load_config(reload=True).to_config_dict()
    if start == "schedule":
        sunday = dg.build_schedule_context(scheduled_execution_time=datetime(2013, 10, 6, 14))
        request = weekly_schedule(Settings(db=ui.cli.db))(sunday)
        return launch(ui, season=request.partition_key, config=request.run_config, tags=request.tags)
    page = {"job": "__ASSET_JOB", "assets": [*STEPS, "publish"]} if start == "asset page" else {}
    return launch(ui, config=config, tags={"lrmc/retries": "1"} if retries else {}, **page)


@pytest.mark.parametrize(
    ("start", "end"),
    [case if case == IN_EVERY_TEST_RUN else in_stress(*case) for case in product(STARTS, ENDS)],
)
def test_only_a_success_is_a_success(ui, start, end):
    server, words, is_waiting = ui.server, ENDS[end], end == "kill while waiting to retry"
    ui.inbox.heard.clear()
    server.requests.clear()
    if end == "failed check":
        server.games = changed(ui.games, ui.games["game_id"][-1] == pl.col("game_id"), home_points=-1)
    elif words:
        refusal = loopback.json_reply({"message": "Unauthorized"}, 401)
        server.outage = {"failed source": refusal, "stop": loopback.slow(25), "kill": loopback.slow(25)}.get(
            end, loopback.UNAVAILABLE
        )

    try:
        process = ui.cli.start("refresh", "--season", 2013, env=ui.env) if start == "command" else None
        run_id = process or start_in_the_ui(ui, start, retries=is_waiting)
        if words in ("stopped", "killed"):
            wait_for(lambda: len(server.requests) >= (ATTEMPTS if is_waiting and not process else 1))
            time.sleep(2 if is_waiting else 0)
            ui.cli("status", "--check").succeeds()
            (record,) = work_folder(ui.cli.db).glob("runs/*.lock")
            run_id, _, pid = record.stem.rpartition("-")
            if end == "stop" and not process:
                ui.ask("mutation ($id: String!) { terminateRun(runId: $id) { __typename } }", id=run_id)
            else:
                os.kill(int(pid), signal.SIGTERM if end == "stop" else signal.SIGKILL)
        if process:
            assert bool(finish(process).code) == bool(words)
        elif words != "killed":
            assert (wait_until_ended(ui, run_id) == "SUCCESS") == (not words)
    finally:
        server.games, server.outage = ui.games, None

    if words:
        if words == "killed":
            wait_for(lambda: ui.cli("status", "--check").code, seconds=5)
            wait_for(lambda: is_red(ui))
            assert wait_until_ended(ui, run_id) == "FAILURE"
        ui.cli("status", "--check").fails("The last run failed", words)
        shown = answers(ui)
        state, description = shown.pop(("publish", "healthy"))
        assert (state, words in description) == ("FAILED", True)
        assert shown.pop(("raw_games", "sound_games"))[0] == ("FAILED" if end == "failed check" else "SUCCEEDED")
        assert {state for (_, name), (state, _) in shown.items() if name != "fetched"} == {"SUCCEEDED"}
        assert wait_until_ended(ui, launch(ui)) == "SUCCESS"

    ui.cli("status", "--check").succeeds()
    assert {state for (_, name), (state, _) in answers(ui).items() if name != "fetched"} == {"SUCCEEDED"}
    assert [words in each["message"] for each in ui.inbox.heard] == ([True] if words else [])


def test_a_mistaken_click_is_refused_with_the_range_and_is_no_alarm(ui):
    ui.inbox.heard.clear()
    run_id = launch(ui, "__ASSET_JOB", ["ratings"], season=2005)
    assert wait_until_ended(ui, run_id) == "FAILURE"
    assert "within 2012-2013" in ui.cli("status", "--check").succeeds().out
    assert (answers(ui)["publish", "healthy"][0], ui.inbox.heard) == ("SUCCEEDED", [])


@pytest.mark.slow
def test_a_run_that_is_stopped_before_its_first_step_is_an_alarm_too(ui):
    ui.inbox.heard.clear()
    run_id = launch(ui)
    ui.ask("mutation ($id: String!) { terminateRun(runId: $id) { __typename } }", id=run_id)
    assert wait_until_ended(ui, run_id) == "CANCELED"
    wait_for(lambda: is_red(ui), seconds=60)
    ui.cli("status", "--check").fails("stopped")
    assert wait_until_ended(ui, launch(ui)) == "SUCCESS"
    assert len(ui.inbox.heard) == 1
