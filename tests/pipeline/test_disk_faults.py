"""A disk that refuses writes."""

import os
import resource
import subprocess
import sys

import pytest

from lrmc.warehouse.reading import work_folder
from support import finish, in_stress

pytestmark = pytest.mark.integration


@pytest.mark.parametrize("most_bytes", [in_stress(1_000), 1_000_000, in_stress("the file's size")])
def test_a_write_that_fails_part_way_changes_nothing(file_alone, league_source, most_bytes):
    before = file_alone.db.read_bytes()
    limit = most_bytes if isinstance(most_bytes, int) else len(before)
    command = "backfill", "2022-2025", "--source", league_source
    file_alone.spawn(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))).fails(
        "free space"
    )
    assert file_alone.db.read_bytes() == before
    file_alone(*command).succeeds()
    assert file_alone.json("status")[0]["seasons"] == "2022-2025"


@pytest.mark.parametrize("has_run", [False, in_stress(True)])
def test_a_read_only_folder_can_be_read_and_says_why_it_cannot_be_refreshed(file_alone, league_source, has_run):
    refresh = "refresh", "--season", "2025", "--source", league_source
    if has_run:
        file_alone(*refresh).succeeds()
    assert work_folder(file_alone.db).exists() == has_run
    before = file_alone.db.read_bytes()
    # Root ignores permissions unless it gives that up.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def run(*words):
        command = [*as_user, sys.executable, "-m", "lrmc", *words, "--db", file_alone.db]
        environment = {**os.environ, "LRMC_WRITER_WAIT_SECONDS": "0"}
        return finish(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment)
        )

    file_alone.db.parent.chmod(0o555)
    try:
        run("top").succeeds()
        run(*refresh).fails("Permission denied")
    finally:
        file_alone.db.parent.chmod(0o755)
    assert file_alone.db.read_bytes() == before
    file_alone(*refresh).succeeds()
