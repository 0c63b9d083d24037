import os
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from filelock import FileLock

import lrmc
from loopback import Loopback
from lrmc.sources.feeds import network
from lrmc.sources.feeds.cfbd_api import CfbdSource
from lrmc.sources.feeds.sportsdataverse import SportsdataverseSource
from lrmc.warehouse.reading import DUCKDB_CONFIG, work_folder
from lrmc_assets.runtime.instance import instance_folder, open_instance
from support import ALL_SIMULATIONS, Cli, league, listening, simulating, write_source

FEW_SIMULATIONS = 200


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("integration")
    # The longest start first, so that no worker is left with one of them at the end.
    items.sort(key=lambda item: -max((mark.kwargs.get("minutes", 0) for mark in item.iter_markers("slow")), default=0))


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment():
    """A developer's own key and warehouse must not reach a test."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in list(os.environ):
            if (
                name.startswith(("LRMC_", "CFBD_", "DAGSTER_")) and not name.startswith("LRMC_TEST_")
            ) or name.lower().endswith("_proxy"):
                monkeypatch.delenv(name)
        # Nothing listens on the discard port, so a test that forgets its source still stays on this machine.
        monkeypatch.setenv("LRMC_CFBD_URL", "http://127.0.0.1:9")
        monkeypatch.setenv("LRMC_SPORTSDATAVERSE_URL", "http://127.0.0.1:9")
        monkeypatch.setattr(network, "BACKOFF_SECONDS", 0.001)
        yield


@pytest.fixture(scope="session", autouse=True)
def _few_simulations():
    """The odds are most of a refresh's work, and few tests judge them."""
    with simulating(FEW_SIMULATIONS):
        yield


@pytest.fixture(scope="session", autouse=True)
def _one_duckdb_thread():
    """Each worker has one core. A command in a process of its own still has the threads that users get."""
    with patch.dict(DUCKDB_CONFIG, threads=1):
        yield


@pytest.fixture
def all_simulations():
    with simulating(ALL_SIMULATIONS):
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder of real games, which may not be redistributed."""
    if not os.environ.get("LRMC_TEST_DATA"):
        pytest.skip("LRMC_TEST_DATA is not set")
    return Path(os.environ["LRMC_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def real_db(real_data, tmp_path_factory, worker_id):
    """The workers share one, so it is only for reading."""
    own = tmp_path_factory.getbasetemp()
    db = (own if worker_id == "master" else own.parent) / "real" / "lrmc.duckdb"
    with FileLock(db.with_name("building.lock")), simulating(ALL_SIMULATIONS):
        if not db.exists():
            Cli(db).spawn("backfill", "1982-2024", "--source", real_data / "cfbd").succeeds()
    return db


@pytest.fixture
def real(real_db):
    with lrmc.connect(real_db) as connection:
        yield connection


@pytest.fixture(scope="session")
def league_source(tmp_path_factory):
    """The simulated league's last four seasons as a user's file; 2025 is played through week 9."""
    return write_source(tmp_path_factory.mktemp("source"), league(2022, 2025))


@pytest.fixture(scope="session")
def league_db(league_source, tmp_path_factory):
    """Seasons 2023 to 2025, published. Shared, so only for reading."""
    db = tmp_path_factory.mktemp("league") / "lrmc.duckdb"
    with simulating(FEW_SIMULATIONS):
        Cli(db)("backfill", "2023-2025", "--source", league_source).succeeds()
    shutil.rmtree(instance_folder(db))
    with open_instance(db):
        return db


@pytest.fixture(scope="session")
def odds_db(league_source, tmp_path_factory):
    """As `league_db`, with the odds that users get."""
    db = tmp_path_factory.mktemp("odds") / "lrmc.duckdb"
    with simulating(ALL_SIMULATIONS):
        Cli(db)("backfill", "2023-2025", "--source", league_source).succeeds()
    return db


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """The command, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Cli(tmp_path / "lrmc.duckdb")


@pytest.fixture
def file_alone(cli, league_db):
    """The command, with its own copy of `league_db` and no working folder."""
    shutil.copy2(league_db, cli.db)
    return cli


@pytest.fixture
def published(file_alone, league_db):
    """The command, with its own copy of `league_db` as its run left it, but for Dagster's record of that run."""
    shutil.copytree(work_folder(league_db), work_folder(file_alone.db))
    return file_alone


@pytest.fixture
def server(monkeypatch):
    with Loopback(league(2022, 2025)) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        for source in CfbdSource, SportsdataverseSource:
            monkeypatch.setattr(source, "first_season", 2022)
        yield server


@pytest.fixture
def inbox(monkeypatch):
    with listening() as server:
        monkeypatch.setenv("LRMC_NOTIFY", server.url)
        yield server
