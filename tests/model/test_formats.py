"""A new playoff format is one entry, and the model, the commands and the site follow it."""

import re

import polars as pl
import pytest

from browsing import page_text
from lrmc.model.odds.formats import FORMATS, PlayoffFormat
from support import cut_off, in_stress, league, rows, write_source

TWELVE, SIXTEEN = PlayoffFormat(top_champions=5), PlayoffFormat(field=16, byes=0, top_champions=5)
TWENTY_FOUR = PlayoffFormat(field=24, byes=8, hosted_rounds=2, top_champions=6)


@pytest.mark.parametrize(
    ("rules", "games_by_round", "hosted", "opener"),
    [
        in_stress(TWELVE, [4, 4, 2, 1], 4, (8, 9)),
        in_stress(SIXTEEN, [8, 4, 2, 1], 8, (1, 16)),
        (TWENTY_FOUR, [8, 8, 4, 2, 1], 16, (16, 17)),
    ],
)
def test_a_format_is_one_entry(cli, tmp_path, monkeypatch, rules, games_by_round, hosted, opener):
    monkeypatch.setitem(FORMATS, 2025, rules)
    source = write_source(tmp_path, cut_off(league(2023, 2025), 2025, 9))
    cli("refresh", "--season", 2025, "--source", source, "--site", "site").succeeds()

    odds = pl.DataFrame(cli.json("odds"), infer_schema_length=None)
    sums = odds.select("playoff", "bye", "quarterfinal", "semifinal", "final", "national_title").sum().row(0)
    assert sums == pytest.approx((rules.field, rules.byes, 8, 4, 2, 1))
    seeds = rows(cli.db, "SELECT sum(chance) FROM seed_odds WHERE season = 2025 GROUP BY seed").to_series()
    assert seeds.to_list() == pytest.approx([1] * rules.field)

    bracket = rows(cli.db, "FROM playoff_bracket WHERE season = 2025 ORDER BY round_number, slot")
    assert bracket.group_by("round", maintain_order=True).len()["len"].to_list() == games_by_round
    assert (bracket["is_hosted"].sum(), bracket.select("home_seed", "away_seed").row(0)) == (hosted, opener)

    field = cli.json("odds", "--bracket")
    assert [row["likely_seed"] for row in field] == list(range(1, rules.field + 1))
    assert [row["first_round"] for row in field].count("bye") == rules.byes
    assert field[rules.byes]["first_round"] == f"hosts {field[-1]['team']}"
    page = page_text(tmp_path / "site", "odds")
    assert re.search(rf"{field[rules.byes]['team']} host \S+% {rules.field} {field[-1]['team']}", page)
    assert len(re.findall(r'class="game"', (tmp_path / "site" / "odds.html").read_text("utf-8"))) == rules.field - 1
    assert f"a place among the {rules.field}" in page
    cli("odds", "--team", field[0]["team"]).succeeds()


def test_a_format_that_fills_no_bracket_is_refused():
    with pytest.raises(ValueError, match="14 teams with 4 byes"):
        PlayoffFormat(field=14)
