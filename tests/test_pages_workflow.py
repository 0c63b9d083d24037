"""The shell steps of the Pages workflow, with real gpg and stand-ins for `gh` and `lrmc`."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml

from lrmc_assets.definitions import defs
from support import ROOT, Outcome

pytestmark = pytest.mark.skipif(not (shutil.which("gpg") and shutil.which("bash")), reason="needs gpg and bash")

WORKFLOW = yaml.safe_load((ROOT / "docs" / "pages.yml").read_text())
STUBS = {
    "gh": 'echo "gh $*"; exit "$GH_EXIT"',
    "pip": "",
    # The warehouse is a line for each run that it has been through.
    "lrmc": 'echo "ran: $*" >> lrmc.duckdb; cat lrmc.duckdb',
}


@pytest.fixture
def run(tmp_path):
    """Runs the job in a new folder, as GitHub does: only the cache outlasts it, and only if all went well."""
    for name, script in STUBS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    cache = tmp_path / "warehouse.gpg"

    def run(gh_exit=0, **given):
        given = {"WAREHOUSE_PASSPHRASE": "first"} | given
        folder, said = Path(tempfile.mkdtemp(dir=tmp_path)), ""
        runner = {
            "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
            "GNUPGHOME": str(folder),
            "GITHUB_WORKFLOW": WORKFLOW["name"],
            "GITHUB_WORKFLOW_REF": "fan/lrmc/.github/workflows/site.yml@refs/heads/try/this",
            "GH_EXIT": str(gh_exit),
        }
        # Without an agent, gpg leaves no process behind. It then needs to be told how much to stretch a key.
        (folder / "gpg.conf").write_text("no-autostart\ns2k-count 65536\n")
        if cache.exists():
            shutil.copy(cache, folder)
        for step in (step for step in WORKFLOW["jobs"]["publish"]["steps"] if "run" in step):
            env = {
                name: re.sub(r"\$\{\{ \w+\.(\w+) }}", lambda used: given.get(used[1], ""), value)
                for name, value in step.get("env", {}).items()
            }
            done = subprocess.run(
                ["bash", "-e", "-c", step["run"]], cwd=folder, env=runner | env, capture_output=True, text=True
            )
            said += done.stdout
            if done.returncode and not step.get("continue-on-error"):
                return Outcome(done.returncode, said, done.stdout + done.stderr)
        assert b"ran:" not in Path(shutil.copy(folder / cache.name, cache)).read_bytes()
        return Outcome(0, said, "")

    return run


def runs_kept(outcome):
    return re.findall("ran: (.*)", outcome.succeeds().out)


def test_it_runs_on_the_schedules_days():
    # YAML reads the key `on` as true.
    assert (
        WORKFLOW[True]["schedule"][0]["cron"].split()[2:]
        == defs.resolve_schedule_def("weekly_refresh").cron_schedule.split()[2:]
    )


def test_it_is_kept_on_by_its_files_name_and_a_failure_there_stops_nothing(run):
    assert "gh workflow enable site.yml\n" in run(gh_exit=1).succeeds().out


def test_the_source_follows_the_key(run):
    run()
    run(CFBD_API_KEY="key")
    assert runs_kept(run()) == [
        f"refresh --source {source} --site site" for source in ("sportsdataverse", "cfbd", "sportsdataverse")
    ]


def test_only_a_run_without_the_history_says_so(run):
    assert "::warning::" in run().out
    assert "::warning::" not in run().out


def test_a_changed_passphrase_keeps_the_history_if_the_old_one_is_given(run):
    run()
    run(WAREHOUSE_PASSPHRASE="").fails("Set the secret WAREHOUSE_PASSPHRASE")
    for old in "", "wrong":
        run(WAREHOUSE_PASSPHRASE="second", OLD_WAREHOUSE_PASSPHRASE=old).fails("OLD_WAREHOUSE_", "Start afresh")
    for count, old in enumerate(["first", "first", ""], start=2):
        assert len(runs_kept(run(WAREHOUSE_PASSPHRASE="second", OLD_WAREHOUSE_PASSPHRASE=old))) == count


def test_a_lost_passphrase_is_got_over_by_starting_afresh(run):
    run()
    afresh = run(WAREHOUSE_PASSPHRASE="second", afresh="true")
    assert len(runs_kept(afresh)) == 1
    assert "publication history" in afresh.out
    assert len(runs_kept(run(WAREHOUSE_PASSPHRASE="second", afresh="false"))) == 2
