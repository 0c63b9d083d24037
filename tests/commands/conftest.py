import os
import shutil
from unittest.mock import patch

import polars as pl
import pytest
from selenium import webdriver

from browsing import HOSTILE_NAME, SCRIPT
from support import Cli, changed, cut_off, league, write_source


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Week 9 of 2025 with awkward names, and one result of week 10. Its warehouse is beside it."""
    folder = tmp_path_factory.mktemp("site")
    games = cut_off(league(2023, 2025), 2025, 9)
    early = games.filter(season=2025, week=10, home_classification="fbs", away_classification="fbs")["game_id"][0]
    games = changed(games, pl.col("game_id") == early, completed=True, home_points=31, away_points=9)
    names = dict(games.select("home_team_id", "home_team").rows())
    awkward = {names[1]: SCRIPT, names[2]: "=1+1", names[3]: "San José", names[4]: HOSTILE_NAME}
    games = games.with_columns(
        pl.col("^.*_team$").replace(awkward), pl.col("^.*_conference$").replace({"Frontier": '"><img src=x>'})
    )
    command = "backfill", "2024-2025", "--source", write_source(folder, games)
    with patch.dict(os.environ, LRMC_SITE=str(folder / "site")):
        Cli(folder / "lrmc.duckdb")(*command).succeeds()
    return folder / "site"


@pytest.fixture
def site_cli(site):
    return Cli(site.parent / "lrmc.duckdb")


@pytest.fixture(scope="session")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in "headless", "disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update":
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser
