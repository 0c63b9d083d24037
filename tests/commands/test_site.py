import os
import re
import shutil

import polars as pl
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from support import Cli, league, write_source

pytestmark = pytest.mark.xdist_group("site")

SCRIPT = "<script>document.title='ran'</script>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    games = league(2023, 2025)
    names = dict(games.select("home_team_id", "home_team").rows())
    games = games.with_columns(
        pl.col("^.*_team$").replace({names[1]: SCRIPT, names[2]: "=1+1", names[3]: "San José"}),
        pl.col("^.*_conference$").replace({"Frontier": '"><img src=x>'}),
    )
    command = "backfill", "2024-2025", "--source", write_source(folder, games)
    Cli(folder / "lrmc.duckdb").spawn(*command, env={"LRMC_SITE": str(folder / "site")}).succeeds()
    return folder / "site"


@pytest.fixture(scope="module")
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


def shown(browser, column):
    return browser.execute_script(
        "return [...document.querySelectorAll('#teams tbody tr')].filter(row => row.offsetHeight)"
        f".map(row => row.cells[{column}].firstChild.textContent)"
    )


def test_every_link_is_to_a_file_of_the_site(site):
    files = {path.name for path in site.iterdir()}
    for page in site.glob("*.html"):
        targets = re.findall(r'(?:href|src)="([^"#]+)"', page.read_text(encoding="utf-8"))
        assert set(targets) - {"data:,"} <= files, page.name
    assert not any(re.search(r"https?:|@import|url\(", path.read_text(encoding="utf-8")) for path in site.iterdir())
    assert len(files) > 134 + 10


def test_only_ratings_are_offered_and_formulas_are_disarmed(site):
    assert {path.name for path in site.glob("*.csv")} == {"ratings.csv", "weekly_ratings.csv"}
    assert {"'=1+1", SCRIPT, "San José"} <= set(pl.read_csv(site / "ratings.csv")["team"])


def test_a_rebuild_removes_its_old_pages_and_no_one_elses(published, tmp_path):
    published("site", "--season", 2024).succeeds()
    (tmp_path / "site" / "week-99.html").write_text("mine")
    published("site").succeeds()
    assert {path.name for path in (tmp_path / "site").glob("week-??.html")} == {"week-99.html"}
    (tmp_path / "index.html").write_text("mine")
    published("site", "--out", tmp_path).fails("index.html", "was kept")
    assert (tmp_path / "index.html").read_text() == "mine"


def test_sorting(site, browser):
    browser.get((site / "index.html").as_uri())
    rating = browser.find_element(By.XPATH, "//button[.='Rating']")
    for descending in True, False:
        rating.click()
        ratings = [float(text) for text in shown(browser, 3)]
        assert ratings == sorted(ratings, reverse=descending)
    browser.find_element(By.XPATH, "//button[.='Résumé']").click()
    assert shown(browser, 7)[:11] == [str(place) for place in range(1, 12)]


@pytest.mark.parametrize("page", ["index.html", "odds.html"])
def test_filtering(site, browser, page):
    browser.get((site / page).as_uri())
    Select(browser.find_element(By.ID, "conference")).select_by_visible_text("Great Plains")
    assert len(shown(browser, 1)) == 16
    browser.find_element(By.ID, "search").send_keys("SAN JOSE")
    assert shown(browser, 1) == ["San José"]
    browser.find_element(By.ID, "search").send_keys("x")
    assert browser.find_element(By.ID, "none").is_displayed()


def test_the_week_menu_and_team_links_lead_on_and_names_stay_text(site, browser):
    browser.get((site / "index.html").as_uri())
    Select(browser.find_element(By.ID, "week")).select_by_visible_text("Week 3")
    WebDriverWait(browser, 10).until(lambda _: browser.title.startswith("Week 3"))
    assert not browser.find_elements(By.CSS_SELECTOR, "main script, main img")
    browser.execute_script("document.querySelector('th a[href=\"team-1.html\"]').click()")
    WebDriverWait(browser, 10).until(lambda _: browser.title.startswith(SCRIPT))
    assert browser.find_element(By.TAG_NAME, "h1").text == SCRIPT
    assert len(browser.find_elements(By.TAG_NAME, "svg")) == 2


@pytest.mark.parametrize("page", ["index", "team-1", "predictions", "odds", "model"])
def test_pages_fit_a_phone_in_light_and_dark(site, browser, page):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    backgrounds = set()
    for scheme in "light", "dark":
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        browser.get((site / f"{page}.html").as_uri())
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        backgrounds.add(browser.find_element(By.TAG_NAME, "body").value_of_css_property("background-color"))
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert len(backgrounds) == 2
