import re

import polars as pl
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from browsing import SCRIPT, box, follow, headings, open_page, shown
from support import Cli, wait_for

pytestmark = pytest.mark.xdist_group("site")


def test_every_link_is_to_a_file_of_the_site(site):
    files = {path.name for path in site.iterdir()}
    for page in site.glob("*.html"):
        targets = re.findall(r'(?:href|src)="([^"#]+)', page.read_text(encoding="utf-8"))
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
    open_page(browser, site, "index")
    rating = browser.find_element(By.XPATH, "//button[.='Rating']")
    for descending in True, False:
        rating.click()
        ratings = [float(text) for text in shown(browser, "Rating")]
        assert ratings == sorted(ratings, reverse=descending)
    browser.find_element(By.XPATH, "//button[.='Résumé']").click()
    assert shown(browser, "Résumé")[:11] == [str(place) for place in range(1, 12)]


@pytest.mark.parametrize("page", ["index", "odds", "units"])
def test_filtering(site, browser, page):
    open_page(browser, site, page)
    Select(browser.find_element(By.ID, "conference")).select_by_visible_text("Great Plains")
    assert len(shown(browser, "Team")) == 16
    browser.find_element(By.ID, "search").send_keys("SAN JOSE")
    assert shown(browser, "Team") == ["San José"]
    browser.find_element(By.ID, "search").send_keys("x")
    assert browser.find_element(By.ID, "none").is_displayed()


def test_a_view_survives_sharing_reloading_going_back_and_another_week(site, browser):
    open_page(browser, site, "week-5")
    Select(browser.find_element(By.ID, "conference")).select_by_visible_text("Great Plains")
    browser.find_element(By.XPATH, "//button[.='Résumé']").click()
    view, address = shown(browser, "Team"), browser.current_url
    browser.get("about:blank")
    browser.get(address)
    assert shown(browser, "Team") == view
    browser.refresh()
    assert shown(browser, "Team") == view
    follow(browser, browser.find_element(By.CSS_SELECTOR, "a[rel=prev]"), "Week 4")
    places = [int(place) for place in shown(browser, "Résumé")]
    assert len(places) == 16
    assert places == sorted(places)
    browser.back()
    assert shown(browser, "Team") == view


def test_the_week_menu_works_by_keyboard_on_the_narrowest_phone(site, browser):
    open_page(browser, site, "index", width=320)
    browser.find_element(By.CSS_SELECTOR, ".weeks summary").send_keys(Keys.ENTER)
    menu = box(browser, ".weeks details div")
    assert 0 <= menu["left"] < menu["right"] <= 320
    ActionChains(browser).send_keys(Keys.TAB * 4).perform()
    follow(browser, browser.switch_to.active_element, "Week 3")


def test_a_team_link_keeps_its_week_and_names_stay_text(site, browser):
    open_page(browser, site, "week-3")
    assert not browser.find_elements(By.CSS_SELECTOR, "main script, main img")
    rating = shown(browser, "Rating")[shown(browser, "Team").index(SCRIPT)]
    follow(browser, browser.find_element(By.CSS_SELECTOR, '#teams a[href^="team-1.html"]'), SCRIPT)
    assert browser.find_element(By.TAG_NAME, "h1").text == SCRIPT
    text = browser.find_element(By.TAG_NAME, "main").text
    assert "Week 3: how the team stood then" in text
    assert rating in text


@pytest.mark.parametrize("width", [360, 390])
def test_a_teams_next_game_and_rank_are_on_a_phones_first_screen(site, browser, width):
    open_page(browser, site, "team-3", width)
    assert 0 < box(browser, "#latest .tiles")["bottom"] <= box(browser, "#next")["bottom"] < 740
    assert box(browser, "#parts tbody td:last-child")["right"] <= width


def test_a_long_tables_header_stays_in_view_and_its_cells_copy_apart(site, browser):
    open_page(browser, site, "index")
    browser.execute_script("document.querySelector('#teams tbody tr:last-child').scrollIntoView()")
    assert box(browser, "#teams thead th")["top"] == 0
    select = "getSelection().selectAllChildren(document.querySelector('#teams tbody')); return String(getSelection())"
    first_row = browser.execute_script(select).splitlines()[0].split("\t")
    assert len(first_row) == len(headings(browser))
    assert first_row[headings(browser).index("Rating")] == shown(browser, "Rating")[0]


def test_picks_are_searched_renumbered_and_one_step_from_any_week(site, browser):
    open_page(browser, site, "predictions#conference=top25&sort=Confidence")
    points = [int(text) for text in shown(browser, "Confidence")]
    assert 10 < len(points) <= 25
    assert points == list(range(len(points), 0, -1))
    follow(browser, browser.find_element(By.CSS_SELECTOR, "table a[href*='picks-2.html']"), "Week 2 picks")
    assert "These picks went" in browser.find_element(By.CLASS_NAME, "lead").text
    assert all(shown(browser, "Result"))


def test_the_preseason_shows_only_what_exists(site, browser):
    open_page(browser, site, "week-0")
    assert browser.title.startswith("Preseason")
    assert all(any(shown(browser, heading)) for heading in headings(browser))
    assert "prior" not in browser.find_element(By.TAG_NAME, "main").text


def test_a_chart_is_saved_as_an_image(site, browser, tmp_path):
    open_page(browser, site, "units")
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    browser.find_element(By.CLASS_NAME, "save").send_keys(Keys.ENTER)
    wait_for(lambda: list(tmp_path.glob("offense-against-defense*.png")), seconds=20)
    image = next(tmp_path.glob("*.png")).read_bytes()
    assert image.startswith(b"\x89PNG")
    assert len(image) > 50_000  # a blank one is far smaller


@pytest.mark.parametrize(
    "page",
    ["index", "team-3", "predictions", "picks-2", "odds", "model", "units", "conferences", "conference-great-plains"],
)
def test_pages_fit_a_phone_in_light_and_dark(site, browser, page):
    backgrounds = set()
    for scheme in "light", "dark":
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        open_page(browser, site, page, width=360)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        backgrounds.add(browser.find_element(By.TAG_NAME, "body").value_of_css_property("background-color"))
    assert len(backgrounds) == 2


def real_site(real_db, folder, season):
    Cli(real_db)("site", "--season", season, "--out", folder).succeeds()
    return lambda page: (folder / f"{page}.html").read_text(encoding="utf-8")


def test_a_finished_season_on_real_games(real_db, browser, tmp_path):
    text = real_site(real_db, tmp_path, 2024)
    assert "<h1>Final rankings</h1>" in text("index")
    assert "hardest to match" in text("index")
    assert "no champion" in text("conference-pac-12")
    assert "straight up" in text("predictions")
    # UAB fielded no team in 2015 and 2016, so its line breaks there.
    assert text("team-5").split("Through the years")[1].count('class="line"') == 2
    mississippis = ["Ole Miss", "Mississippi State", "Southern Miss"]
    for typed, teams in [("Mississippi", mississippis), ("UMass", ["Massachusetts"]), ("Miami FL", ["Miami"])]:
        open_page(browser, tmp_path, f"index#q={typed}")
        assert shown(browser, "Team") == teams
    for typed, members in [("MAC", 12), ("AAC", 14), ("big 10", 18)]:
        open_page(browser, tmp_path, f"index#q={typed}")
        assert len(shown(browser, "Team")) == members


def test_ties_and_separate_groups_are_shown_as_they_were(real_db, tmp_path):
    assert '<span class="tie">T 13-13' in real_site(real_db, tmp_path / "1992", 1992)("team-130")
    late_in_2020 = real_site(real_db, tmp_path / "2020", 2020)("week-12")
    assert "groups that have not met" in late_in_2020
    assert ">LRMC</button>" not in late_in_2020
