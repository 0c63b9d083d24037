import shutil
import sys

import pytest

from support import ROOT, serving, wait_for

pytestmark = pytest.mark.integration

DAEMONS = "{ instance { daemonHealth { allDaemonStatuses { daemonType healthy } } } }"
SCHEDULES = (
    "{ repositoriesOrError { ... on RepositoryConnection { nodes { schedules { scheduleState { status } } } } } }"
)
PARTITIONS = """{ assetNodeOrError(assetKey: {path: ["ratings"]}) { ... on AssetNode {
    partitionStats { numMaterialized } } } }"""


def schedule_states(ask):
    (repository,) = ask(SCHEDULES)["repositoriesOrError"]["nodes"]
    return [schedule["scheduleState"]["status"] for schedule in repository["schedules"]]


@pytest.mark.slow
def test_with_no_working_folder_the_ui_shows_what_is_stored_and_runs_the_schedule(file_alone, tmp_path, monkeypatch):
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path / "someone else's"))
    with serving([sys.executable, "-m", "lrmc", "ui", "--db", file_alone.db]) as ask:
        assert ask(PARTITIONS)["assetNodeOrError"]["partitionStats"] == {"numMaterialized": 3}
        assert schedule_states(ask) == ["RUNNING"]
        running = {"daemonType": "SCHEDULER", "healthy": True}
        wait_for(lambda: running in ask(DAEMONS)["instance"]["daemonHealth"]["allDaemonStatuses"])
    assert not (tmp_path / "someone else's").exists()


def test_dagster_dev_starts_from_the_checkouts_files(tmp_path):
    for name in "workspace.yaml", "dagster.yaml":
        shutil.copy(ROOT / name, tmp_path)
    with serving([sys.executable, "-m", "dagster", "dev"], cwd=tmp_path) as ask:
        assert schedule_states(ask) == ["RUNNING"]
        (home,) = tmp_path.glob(".tmp_dagster_home*")
        assert "enabled: false" in ask("{ instance { info } }")["instance"]["info"].split("telemetry")[1][:30]
        assert not (home / "logs" / "event.log").exists()
