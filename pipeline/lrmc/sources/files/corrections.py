"""A user's corrections to the source: a game id, then any of both scores, the site and `conference_game`."""

from pathlib import Path

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Layout
from lrmc.sources.files.columns import name_columns
from lrmc.sources.files.contents import read_contents
from lrmc.sources.files.quoting import listed
from lrmc.sources.files.tables import tables_in
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import cells
from lrmc.sources.files.values.sites import SITE_WORDS, neutral_flags

CORRECTIONS = pl.Schema(
    {
        "game_id": pl.Int64(),
        "home_points": pl.Int32(),
        "away_points": pl.Int32(),
        "neutral_site": pl.Boolean(),
        "home_team": pl.String(),
        "conference_game": pl.Boolean(),
    }
)

_CHANGES = "home_points and away_points, neutral_site or conference_game"
_SITES = {word: site == "neutral" for word, site in SITE_WORDS.items() if site != "away"}


def read_corrections(path: str | Path) -> pl.DataFrame:
    """The file's rows as `CORRECTIONS`, in which a null leaves the source's value alone."""
    tables = [table for table in tables_in(read_contents(Path(path)), _is_header) if table.columns]
    if len(tables) > 1:
        raise LrmcError(f"{path} has corrections on more than one sheet. Put them on one.")
    return _corrections(tables[0]) if tables else CORRECTIONS.to_frame()


def _is_header(layout: Layout) -> bool:
    return layout.has("game_id")


def _game_id(cell: str) -> int:
    digits = cell.removesuffix(".0")
    if not digits.removeprefix("-").isdecimal() or len(digits) > 18:
        raise ValueError("is not a game id")
    return int(digits)


def _site(cell: str) -> bool | None:
    if cell and cell.lower() not in _SITES:
        raise ValueError("is neither 'home' nor 'neutral'")
    return _SITES.get(cell.lower())


def _corrections(table: Table) -> pl.DataFrame:
    columns = name_columns(table)
    layout, column = columns.layout, columns.or_blank
    if not _is_header(layout) or layout.pairing != "home and away":
        raise LrmcError(
            f"{table.name} needs a game_id column, then {_CHANGES}. Its columns include {listed(table.headers)}."
        )

    game_id = cells.convert(table, column("game_id"), _game_id, pl.Int64())
    home, away = (cells.integers(table, column(field)) for field in ("home_points", "away_points"))
    neutral = neutral_flags(table, column("neutral_site"))
    neutral = neutral.fill_null(cells.convert(table, column("site"), _site, pl.Boolean()))
    counts = cells.flags(table, column("conference_game"))

    table.refuse(game_id.is_null(), "the game id is missing.")
    table.refuse(~game_id.is_first_distinct(), "game {} is corrected twice. Keep one row.", game_id)
    table.refuse(home.is_null() != away.is_null(), "game {} has only one score. Give both.", game_id)
    table.refuse((home < 0) | (away < 0), "game {} has a negative score.", game_id)
    table.refuse(
        home.is_null() & neutral.is_null() & counts.is_null(),
        f"it changes nothing in game {{}}. Give {_CHANGES}.",
        game_id,
    )
    home_team = cells.texts(table, column("home_team"))
    return pl.DataFrame(dict(zip(CORRECTIONS, (game_id, home, away, neutral, home_team, counts), strict=True)))
