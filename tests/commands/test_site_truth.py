"""Each heading and sentence of the site is true of the rows beneath it, at that moment and under that filter."""

import re
from datetime import timedelta

import polars as pl
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from browsing import box, find, follow, open_page, page_text, shown, texts, until
from lrmc import wording
from support import Cli, cut_off, league, rows, set_clock, write_source

pytestmark = pytest.mark.xdist_group("site")


def card(browser, heading):
    return browser.find_elements(By.XPATH, f"//section[h2='{heading}']//li")


@pytest.mark.parametrize("week", [1, 4, 9])
@pytest.mark.parametrize(("heading", "order"), [("Risers", "descending"), ("Fallers", "ascending")])
def test_the_movers_are_the_tables_and_give_that_weeks_game(site, site_cli, browser, week, heading, order):
    open_page(browser, site, f"week-{week}#sort=Move&order={order}")
    movers = {item.find_element(By.TAG_NAME, "a").text: item.text for item in card(browser, heading)}
    assert list(movers) == shown(browser, "Team")[:4]
    games = rows(site_cli.db, f"FROM team_games WHERE season = 2025 AND week = {week}")
    for team, text in movers.items():
        assert [*map(wording.result, games.filter(team=team).to_dicts()), "Did not play"][0] in text


def test_a_shared_week_is_named_where_the_page_opens(site, browser):
    open_page(browser, site, "week-5#sort=Rating", width=360)
    assert find(browser, "#rankings").text == "Every team after week 5"
    assert 0 <= box(browser, "#rankings")["top"] < 100


def test_filtered_picks_have_their_own_record_and_say_which_covered(real_db, browser, tmp_path):
    Cli(real_db)("site", "--season", 2023, "--out", tmp_path).succeeds()
    for view, options in ("", []), ("conference=SEC", ["--conference", "SEC"]), ("conference=top25", ["--top25"]):
        open_page(browser, tmp_path, f"picks-9#{view}")
        sheet = Cli(real_db)("predict", "--season", 2023, "--week", 9, *options).succeeds()
        assert find(browser, "#went").text == sheet.err.strip()
        marks = [sum(edge.endswith(mark) for edge in shown(browser, "Our edge")) for mark in "✓✗"]
        assert "and {}-{} (".format(*marks) in sheet.err


def test_a_result_that_is_not_yet_rated_is_listed_and_dated(site, site_cli):
    (game,) = rows(site_cli.db, "FROM team_games WHERE season = 2025 AND week = 10 AND margin > 0").to_dicts()
    through = f"records through {wording.game_day(game['game_date'])}"
    for text in page_text(site, f"team-{game['team_id']}"), site_cli("team", game["team"]).succeeds().out:
        assert re.search(r"W 31-9\s+not yet rated", text)
        assert through in text
    assert through in page_text(site, "index")
    assert through in site_cli("top").out
    assert through not in site_cli("top", "--week", 8).out + page_text(site, "week-8")
    assert "not yet rated" not in site_cli("team", game["team"], "--week", 8).out


def test_a_conference_has_its_standings_every_game_left_and_its_own_stakes(site, site_cli, browser):
    open_page(browser, site, "conference-great-plains")
    race = site_cli.json("odds", "--conference", "Great Plains")
    assert texts(browser, ".standings tbody th") == [row["team"] for row in race]
    left = rows(
        site_cli.db, "FROM games WHERE state = 'to_come' AND 'Great Plains' IN (home_conference, away_conference)"
    )
    listed = texts(browser, "#left + .cards li > span")
    assert len(listed) == left.height
    assert all(
        any(away in text and home in text for text in listed) for home, away in left["home_team", "away_team"].rows()
    )
    biggest = site_cli.json("odds", "--games", "--conference", "Great Plains")[0]
    assert biggest["home_team"] in texts(browser, ".card li")[0]
    assert "playoff chance" not in find(browser, "main").text


def test_the_playoff_page_has_the_commands_games_that_matter(site, site_cli, browser):
    open_page(browser, site, "odds")
    listed = texts(browser, "#matter + .card li > span")
    assert len(listed) == 8
    assert all(game["home_team"] in text for game, text in zip(site_cli.json("odds", "--games"), listed, strict=False))


@pytest.mark.parametrize("width", [320, 1280])
def test_a_finished_bracket_has_every_score_and_leads_each_winner_on(site_cli, browser, tmp_path, width):
    site_cli("site", "--season", 2024, "--out", tmp_path).succeeds()
    open_page(browser, tmp_path, "odds", width)
    played = rows(site_cli.db, "FROM games WHERE season = 2024 AND playoff_round IS NOT NULL")
    assert sorted(int(text.strip("◂")) for text in texts(browser, ".game b")) == sorted(
        [*played["home_points"], *played["away_points"]]
    )
    feeders = browser.find_elements(By.CSS_SELECTOR, ".feeders > .branch > .game")
    assert len(feeders) == 10
    for game in feeders:
        winner = game.find_element(By.CSS_SELECTOR, "p:has(.won) a").get_attribute("textContent")
        following = game.find_element(By.XPATH, "../../following-sibling::div")
        assert winner in following.get_attribute("textContent")
        assert 0 <= game.rect["x"] < following.rect["x"] <= width - following.rect["width"]


@pytest.mark.slow
def test_a_team_has_its_path_and_its_published_chances(cli, tmp_path):
    for week in 6, 9:
        source = write_source(tmp_path, cut_off(league(2024, 2025), 2025, week))
        cli("refresh", "--season", 2025, "--source", source, "--site", "site").succeeds()
    team = min(cli.json("odds"), key=lambda row: abs(row["playoff"] - 0.5))
    markup = (tmp_path / "site" / f"team-{team['team_id']}.html").read_text(encoding="utf-8")
    heights = re.findall(
        r'<circle class="dot" cx="[\d.]+" cy="([\d.]+)"', markup.split("week by week</h2>")[1].split("</svg>")[0]
    )
    then = {row["team"]: row for row in cli.json("odds", "--week", 6)}[team["team"]]
    assert [(218 - float(y)) / 204 for y in heights] == pytest.approx([then["playoff"], team["playoff"]], abs=0.001)
    for row in cli.json("odds", "--team", team["team"]):
        if row["breakdown"] == "records" and row["chance"] > 0.01:
            record = f"{row['wins']}-{row['losses']} {wording.percent(row['chance'])}"
            assert record in page_text(tmp_path / "site", f"team-{team['team_id']}")


@pytest.mark.parametrize(
    "page", ["index", "odds", "units", "conferences", "conference-great-plains", "team-3", "model", "picks-2"]
)
def test_a_phone_reaches_every_figure_and_never_scrolls_sideways(site, browser, page):
    open_page(browser, site, page)
    cells = sorted(filter(None, texts(browser, "td")))
    open_page(browser, site, page, width=360)
    assert box(browser, "#find")["bottom"] < 60
    for option in browser.find_elements(By.CSS_SELECTOR, "#sort option"):
        option.click()
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360, option.text
    for label in browser.find_elements(By.CLASS_NAME, "every-column"):
        label.click()
    assert sorted(filter(None, texts(browser, "td"))) == cells
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_any_dot_can_be_named_and_the_filter_marks_its_teams(site, browser):
    open_page(browser, site, "units#conference=Great+Plains")
    assert sorted(texts(browser, "circle.dot")) == sorted(shown(browser, "Team"))
    labels = [each.rect for each in browser.find_elements(By.CSS_SELECTOR, "text.name")]
    assert len(labels) >= 12

    def overlap(one, other, start, length):
        return min(each[start] + each[length] for each in (one, other)) - max(one[start], other[start]) > 4

    pairs = [(one, other) for at, one in enumerate(labels) for other in labels[:at]]
    assert not any(overlap(*pair, "x", "width") and overlap(*pair, "y", "height") for pair in pairs)
    point_at_each = """return [...document.querySelectorAll("circle")].filter(dot => {
        const {x, y, width, height} = dot.getBoundingClientRect();
        const at = {bubbles: true, clientX: x + width / 2, clientY: y + height / 2};
        dot.dispatchEvent(new PointerEvent("pointerdown", at));
        return document.querySelector("text.pointed").textContent === dot.textContent}).length"""
    assert browser.execute_script(point_at_each) == 134


def test_the_week_menu_names_no_week_twice_and_escape_closes_it(site_cli, league_db, browser, tmp_path):
    for folder, cli, has_a_result in (tmp_path / "a", site_cli, True), (tmp_path / "b", Cli(league_db), False):
        cli("site", "--out", folder).succeeds()
        open_page(browser, folder, "predictions")
        find(browser, ".weeks summary").send_keys(Keys.ENTER)
        assert ("Still to play" in texts(browser, ".weeks details a")) == has_a_result
        browser.switch_to.active_element.send_keys(Keys.ESCAPE)
        assert find(browser, ".weeks details").get_attribute("open") is None


def test_a_first_preseason_says_what_it_lacks(cli, tmp_path, monkeypatch):
    games = cut_off(league(2025, 2025), 2025, 0)
    set_clock(monkeypatch, games["kickoff"].min() - timedelta(days=20))
    cli("refresh", "--season", 2025, "--source", write_source(tmp_path, games), "--site", "site").succeeds()
    front, model = page_text(tmp_path / "site", "index"), page_text(tmp_path / "site", "model")
    assert "no earlier season" in front
    assert "from earlier seasons" not in front
    assert "no record of accuracy yet" in model


def test_an_old_preseason_is_not_about_to_move(site):
    assert "came from earlier seasons" in page_text(site, "week-0")
    assert "will move" not in page_text(site, "week-0")


@pytest.fixture(scope="module")
def division_one(real_data, tmp_path_factory):
    """A folder with the sites of 2020 and 2021, with the FCS and the teams' names."""
    folder = tmp_path_factory.mktemp("division_one")
    cli = Cli(folder / "lrmc.duckdb")
    cli("backfill", "2020-2021", "--source", real_data / "division_one").succeeds()
    for season in 2020, 2021:
        cli("site", "--season", season, "--out", folder / str(season)).succeeds()
    return folder


def test_the_fcs_has_its_own_download_and_says_when_it_hardly_played(division_one):
    page = (division_one / "2021" / "fcs.html").read_text(encoding="utf-8")
    for name in re.findall(r'href="([^"]+\.csv)"', page):
        teams = set(pl.read_csv(division_one / "2021" / name)["team"])
        assert "Montana" in teams
        assert "Alabama" not in teams
    assert "spring of 2021" in page_text(division_one / "2020", "fcs")
    assert "lean on earlier seasons" not in page_text(division_one / "2021", "fcs")


def test_an_old_season_has_conference_records_and_champions(division_one):
    text = page_text(division_one / "2021", "conference-sec")
    assert "Alabama won the title" in text
    assert "Georgia 8-0 14-1" in text
    assert "Georgia won the national title" in page_text(division_one / "2021", "index")


@pytest.mark.parametrize(
    ("typed", "first", "others"),
    [
        ("Irish", "Notre Dame", []),
        ("Tide", "Alabama", []),
        ("Huskers", "Nebraska", []),
        ("Michgan", "Michigan", []),
        ("Southern", "Southern (FCS)", ["Southern Miss", "Georgia Southern"]),
        ("Miami", "Miami", ["Miami (OH)"]),
        ("Montana", "Montana (FCS)", ["Montana State (FCS)"]),
        ("NDSU", "North Dakota State (FCS)", []),
        ("big 10", "Big Ten", []),
    ],
)
def test_search_leads_to_a_page_from_any_page(division_one, browser, typed, first, others):
    open_page(browser, division_one / "2021", "team-61", width=360)
    find(browser, "#find input").send_keys(typed)
    found = until(browser, lambda: texts(browser, "#find a"))
    assert found[0] == first
    assert set(others) <= set(found)
    follow(browser, find(browser, "#find input"), first.removesuffix(" (FCS)") + " ·")


def test_a_filter_that_matches_no_row_offers_the_teams_page(division_one, browser):
    open_page(browser, division_one / "2021", "index#q=NDSU")
    assert texts(browser, "#none a") == ["North Dakota State (FCS)"]
