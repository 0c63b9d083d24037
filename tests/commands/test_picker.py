"""Pick the winners: the page counts the same seasons as the model, and agrees with `lrmc odds --if`."""

import json
import math
import random
import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

import lrmc
from browsing import HOSTILE_NAME, box, find, follow, open_page, page_text, texts, until
from lrmc import wording
from lrmc.api.odds import simulation_of
from lrmc.model.odds.outcomes import games_before_selection, simulate_outcomes
from lrmc.site import picker
from support import ALL_SIMULATIONS, Cli, cut_off, league, rows, set_clock, unplayed, write_source

pytestmark = [pytest.mark.usefixtures("all_simulations"), pytest.mark.xdist_group("odds")]

PRIZES = "playoff", "bye", "conference_title", "national_title"


@pytest.fixture(scope="module")
def november(odds_db, tmp_path_factory):
    folder = tmp_path_factory.mktemp("picker")
    Cli(odds_db)("site", "--out", folder).succeeds()
    return folder


def open_picker(browser, site, view, width=1280):
    open_page(browser, site, f"odds#{view}", width)
    until(browser, lambda: find(browser, "#matches").text)


def matches(browser):
    return int(re.search(r"[\d,]+", find(browser, "#matches").text)[0].replace(",", ""))


def figures(browser):
    """Each team's chances as shown, with what is left open as NaN."""
    values = {"<1%": 0, ">99%": 1, "\N{EN DASH}": math.nan}
    cells = [values[text] if text in values else int(text[:-1]) / 100 for text in texts(browser, "#picked td span")]
    return dict(zip(texts(browser, "#picked tbody th"), np.reshape(cells, (-1, 4)).tolist(), strict=True))


def pick(game, side):
    other = "away" if side == "home" else "home"
    return f"w{game['week']}_{game[f'{side}_team_id']}_{game[f'{other}_team_id']}"


def arguments_of(command):
    """As a shell reads them."""
    show = f"lrmc() {{ '{sys.executable}' -c 'import json, sys; print(json.dumps(sys.argv[1:]))' \"$@\"; }}"
    return json.loads(subprocess.check_output(["bash", "-c", f"{show}; {command}"]))


def test_three_picks_give_the_commands_odds_and_the_link_gives_the_same_page(november, odds_db, browser):
    games, events = Cli(odds_db).json("odds", "--games")[:3], []
    open_page(browser, november, "odds")
    assert browser.execute_script("return typeof PACKED_SEASONS") == "undefined"
    find(browser, "#start").click()
    until(browser, lambda: texts(browser, ".choice"))
    before = figures(browser)
    for game in games:
        find(browser, f"#{pick(game, 'away')}").click()
        events += ["--if", f"{game['away_team']} beats {game['home_team']}"]

    supposed = {row["team"]: row for row in Cli(odds_db).json("odds", *events)}
    after, count = figures(browser), matches(browser)
    assert 200 < count < ALL_SIMULATIONS / 3
    assert max(abs(after[team][0] - before[team][0]) for team in after.keys() & before.keys()) > 0.15
    for team, chances in after.items():
        for prize, chance in zip(PRIZES, chances, strict=True):
            wanted = supposed[team][prize]
            error = math.sqrt(wanted * (1 - wanted) * (1 / count + 1 / ALL_SIMULATIONS))
            assert math.isnan(chance) or abs(chance - wanted) <= 4 * error + 0.006, (team, prize)

    page = find(browser, "#picking").text
    open_picker(browser, november, browser.current_url.partition("#")[2])
    assert find(browser, "#picking").text == page


def test_any_picks_match_exactly_the_seasons_in_which_they_came_true(november, odds_db, browser):
    with lrmc.connect(odds_db) as connection:
        simulation = simulation_of(connection, 2025, 9)
    outcomes, season = simulate_outcomes(simulation, ALL_SIMULATIONS), simulation.season
    published = dict(rows(odds_db, "SELECT team_id, playoff FROM season_odds WHERE season = 2025").rows())
    places = np.bincount(outcomes.seeds.ravel(), minlength=season.size)[season.is_ranked] / ALL_SIMULATIONS
    assert places.tolist() == pytest.approx([published[team] for team in season.team_ids[season.is_ranked]])

    games, chance = season.games[games_before_selection(simulation)].to_dicts(), random.Random(0)
    open_picker(browser, november, "picks=")
    held = matches(browser)
    for size in 1, 2, 3, 5, 8:
        picks = {row: chance.choice(["home", "away"]) for row in chance.sample(range(len(games)), size)}
        open_picker(browser, november, "picks=" + ".".join(pick(games[row], side) for row, side in picks.items()))
        came_true = [outcomes.home_wins[row, :held] == (side == "home") for row, side in picks.items()]
        assert matches(browser) == np.all(came_true, axis=0).sum()


def test_too_few_seasons_give_a_command_and_no_figures(site, site_cli, browser):
    (game,) = site_cli.json("predict", "--team", HOSTILE_NAME)[:1]
    open_picker(browser, site, f"picks={pick(game, 'away')}")
    assert "%" not in find(browser, "#answer").text + find(browser, "#status").text
    arguments = arguments_of(find(browser, "#command").text)
    assert arguments[-1] == f"{game['away_team']} beats {game['home_team']}"
    assert arguments[-1] in site_cli(*arguments).succeeds().out


def test_a_teams_page_leads_to_its_games_by_keyboard_and_touch(november, odds_db, browser):
    team = Cli(odds_db).json("odds")[8]
    open_page(browser, november, f"team-{team['team_id']}", width=360)
    follow(browser, browser.find_element(By.LINK_TEXT, "Pick the winners"), "Playoff odds")
    until(browser, lambda: texts(browser, ".choice"))
    its_games = [text for text in texts(browser, ".choice") if team["team"] in text]
    assert len(its_games) == len(Cli(odds_db).json("predict", "--team", team["team"]))

    find(browser, "#offered").send_keys(Keys.TAB)
    first = browser.switch_to.active_element.get_attribute("id")
    for is_picked in "true", "false":
        ActionChains(browser).send_keys(Keys.SPACE).perform()
        focused = browser.switch_to.active_element
        assert (focused.get_attribute("id"), focused.get_attribute("aria-pressed")) == (first, is_picked)

    button = box(browser, f"#{first}")
    for kind, points in ("touchStart", [{"x": button["x"] + 9, "y": button["y"] + 9}]), ("touchEnd", []):
        browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    until(browser, lambda: first in browser.current_url)
    assert find(browser, "#followed").text.startswith(f"{team['team']}:")
    assert box(browser, "#status")["bottom"] <= 740
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_a_pick_of_a_game_that_is_over_is_left_out_and_said_to_be(november, odds_db, browser):
    past, coming = Cli(odds_db).json("predict", "--week", 2)[0], Cli(odds_db).json("predict")[0]
    open_picker(browser, november, f"picks={pick(past, 'home')}.{pick(coming, 'home')}.<b>")
    assert "Left out: 2 of the picks" in find(browser, "#dropped").text
    assert len(texts(browser, "[aria-pressed=true]")) == 1


def test_the_bracket_is_picked_round_by_round_though_no_later_game_is_listed(cli, tmp_path, browser, monkeypatch):
    games = league(2023, 2024).filter(
        (pl.col("season") < 2024) | pl.col("playoff_round").fill_null("").is_in(["", "first_round", "quarterfinal"])
    )
    games = unplayed(games, (pl.col("season") == 2024) & pl.col("playoff_round").eq_missing("quarterfinal"))
    set_clock(monkeypatch, games.filter(season=2024, playoff_round="quarterfinal")["kickoff"].min())
    cli("refresh", "--season", 2024, "--source", write_source(tmp_path, games), "--site", "site").succeeds()

    assert page_text(tmp_path / "site", "index").count("Quarterfinal ·") == 4
    last_result = rows(cli.db, "SELECT max(game_date) FROM games WHERE completed").item()
    assert f"defense, 2024: Through {last_result.day} {last_result:%b} " in page_text(tmp_path / "site", "units")

    def choose(game, side=0):
        browser.find_elements(By.CSS_SELECTOR, ".choice button")[2 * game + side].send_keys(Keys.ENTER)

    open_picker(browser, tmp_path / "site", "picks=")
    assert texts(browser, "#choices h3") == ["Quarterfinal"]
    for game in range(7):
        choose(game)
    assert texts(browser, "#choices h3") == ["Quarterfinal", "Semifinal", "Final"]
    champion = texts(browser, "[aria-pressed=true] span")[-1]
    assert texts(browser, "#picked tbody tr")[0].startswith(champion)
    assert texts(browser, "#picked td:last-child span") == ["100%"] + ["0%"] * 11
    supposed = cli.json(*arguments_of(find(browser, "#command").get_attribute("textContent")))
    assert [row["team"] for row in supposed if row["national_title"] == 1] == [champion]

    # Another quarterfinal winner undoes the semifinal that followed from it, and the final.
    choose(0, side=1)
    assert len(texts(browser, "[aria-pressed=true]")) == 5


def test_the_command_for_many_title_game_upsets_answers(cli, tmp_path, browser, monkeypatch):
    games = league(2023, 2024).filter((pl.col("season") < 2024) | (pl.col("season_type") == "regular"))
    title_week = games.filter(season=2024)["week"].max()
    set_clock(monkeypatch, games.filter(season=2024, week=title_week)["kickoff"].min())
    source = write_source(tmp_path, cut_off(games, 2024, title_week - 1))
    cli("refresh", "--season", 2024, "--source", source, "--site", "site").succeeds()
    open_picker(browser, tmp_path / "site", "picks=")
    for game in cli.json("predict"):
        chance = wording.percent(game["home_win_probability"], is_settled=False)
        assert any(game["home_team"] in text and chance in text for text in texts(browser, ".choice button"))
    for game in range(len(texts(browser, ".choice"))):
        browser.find_elements(By.CSS_SELECTOR, ".choice button")[2 * game + 1].send_keys(Keys.ENTER)
    underdogs = texts(browser, "[aria-pressed=true] span")
    assert len(underdogs) >= 6
    supposed = cli.json(*arguments_of(find(browser, "#command").text))
    assert {row["team"] for row in supposed if row["conference_title"] == 1} >= set(underdogs)


def test_the_seasons_that_fit_are_shipped(odds_db, tmp_path, monkeypatch, november):
    assert picker.MAX_BYTES + sum(script.stat().st_size for script in november.glob("picker*.js")) < 1_000_000
    monkeypatch.setattr(picker, "MAX_BYTES", 100_000)
    Cli(odds_db)("site", "--out", tmp_path).succeeds()
    assert 80_000 < (tmp_path / "seasons.js").stat().st_size <= 100_000
    Cli(odds_db)("site", "--out", tmp_path, "--season", 2024).succeeds()
    assert not (tmp_path / "seasons.js").exists()
