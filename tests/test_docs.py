"""The docs' examples run, and their links and generated page are current."""

import re

import polars as pl
import pytest

import lrmc
from lrmc_assets.runtime.dictionary import data_dictionary
from support import ROOT, Cli, league, rows, write_source

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


RECIPES = blocks(ROOT / "docs" / "cookbook.md", "sql")


def test_the_cookbook_runs_on_the_simulated_league(cli, tmp_path):
    games = league(2024, 2024)
    games = games.with_columns(pl.col("^.*_team$").replace(games["home_team"][0], "Army"))
    cli("backfill", 2024, "--source", write_source(tmp_path, games)).succeeds()
    assert len(RECIPES) == 12
    for query in [*RECIPES, *blocks(PAGES[0], "sql")]:
        # The simulated league has no polls.
        assert bool(cli.json("sql", query)) != ("poll_differences" in query), query


@pytest.mark.xdist_group("real")
def test_the_cookbook_has_answers_on_real_games(real_db):
    assert all(len(Cli(real_db).json("sql", query)) >= 5 for query in RECIPES)


def test_the_python_examples_run(published, capsys):
    for page in PAGES:
        for example in blocks(page, "python"):
            exec(example, {})
    with lrmc.connect() as connection:
        ((best,),) = connection.sql("SELECT team FROM ratings WHERE season = 2025 AND rank = 1").fetchall()
    assert best in capsys.readouterr().out


def test_a_view_describes_a_column_as_its_source_does(league_db):
    described = "SELECT table_name, comment FROM duckdb_columns() WHERE column_name = 'margin'"
    margin = dict(rows(league_db, described).rows())
    assert margin["team_games"] == margin["all_team_games"] != margin["training_games"]


def test_the_data_dictionary_is_current():
    assert (ROOT / "docs" / "tables.md").read_text(encoding="utf-8") == data_dictionary() + "\n", "run `make docs`"


MAIN_TABLES = [
    *("ratings", "weekly_ratings", "team_seasons", "games", "team_games", "predictions", "pick_sheet"),
    *("season_odds", "playoff_bracket", "conference_standings"),
]


@pytest.mark.parametrize("place", range(len(MAIN_TABLES)), ids=MAIN_TABLES)
def test_the_dictionary_opens_with_the_main_tables_each_with_its_grain_and_every_column(league_db, place):
    name = MAIN_TABLES[place]
    section = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8").split("\n### ")[1 + place]
    assert section.startswith(f"`{name}`\n")
    meanings = dict(re.findall(r"^\| `(\w+)` \| [A-Z]+ \| (.*) \|$", section, re.MULTILINE))
    stored = rows(league_db, f"FROM {name}")
    assert list(meanings) == stored.columns
    leans_on_another = r"(?i)^(the same|as in|as above|see |its |that )|`\w+` of `\w+`"
    assert [column for column, text in meanings.items() if len(text) < 10 or re.search(leans_on_another, text)] == []
    (key,) = re.findall(r"Key: `(.*)`", section)
    assert stored.height == stored.n_unique(key.split(", ")) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.is_file(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
