import shutil
import sys

import pytest

from support import ROOT, serving, wait_for

pytestmark = pytest.mark.integration

DAEMONS = "{ instance { daemonHealth { allDaemonStatuses { daemonType healthy } } } }"
SCHEDULES = (
    "{ repositoriesOrError { ... on RepositoryConnection { nodes { schedules { scheduleState { status } } } } } }"
)
HEALTH = """{ assetNodeOrError(assetKey: {path: ["publish"]}) { ... on AssetNode { assetChecksOrError {
    ... on AssetChecks { checks { executionForLatestMaterialization { status evaluation { description } } } }
} } } }"""


def health_shown(ask):
    (check,) = ask(HEALTH)["assetNodeOrError"]["assetChecksOrError"]["checks"]
    return check["executionForLatestMaterialization"]


def schedule_states(ask):
    (repository,) = ask(SCHEDULES)["repositoriesOrError"]["nodes"]
    return [schedule["scheduleState"]["status"] for schedule in repository["schedules"]]


def test_the_ui_shows_the_command_lines_runs_and_runs_the_schedule(published, league_source, tmp_path, monkeypatch):
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path / "someone else's"))
    published("refresh", "--season", 2025, "--source", league_source).succeeds()
    published("refresh", "--season", 2021).fails("no games")
    alarm = published("status", "--check").fails("The last run failed").err.strip().removeprefix("Error: ")
    with serving([sys.executable, "-m", "lrmc", "ui", "--db", published.db, "--source", league_source]) as ask:
        runs = ask("{ runsOrError { ... on Runs { results { jobName status } } } }")["runsOrError"]["results"]
        assert {"jobName": "rate_seasons", "status": "SUCCESS"} in runs
        assert schedule_states(ask) == ["RUNNING"]
        running = {"daemonType": "SCHEDULER", "healthy": True}
        wait_for(lambda: running in ask(DAEMONS)["instance"]["daemonHealth"]["allDaemonStatuses"])
        shown = wait_for(lambda: health_shown(ask), seconds=60)
        assert (shown["status"], shown["evaluation"]["description"]) == ("FAILED", alarm)
    assert not (tmp_path / "someone else's").exists()


def test_dagster_dev_starts_from_the_checkouts_files(tmp_path):
    for name in "workspace.yaml", "dagster.yaml":
        shutil.copy(ROOT / name, tmp_path)
    with serving([sys.executable, "-m", "dagster", "dev"], cwd=tmp_path) as ask:
        assert schedule_states(ask) == ["RUNNING"]
        (home,) = tmp_path.glob(".tmp_dagster_home*")
        assert "enabled: false" in ask("{ instance { info } }")["instance"]["info"].split("telemetry")[1][:30]
        assert not (home / "logs" / "event.log").exists()
