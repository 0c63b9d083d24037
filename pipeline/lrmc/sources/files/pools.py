"""A pool's file: its games, by id or by names, and any spreads."""

import logging
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Layout, locate
from lrmc.sources.files.columns import Columns, name_columns
from lrmc.sources.files.contents import read_contents
from lrmc.sources.files.quoting import listed, quoted
from lrmc.sources.files.tables import tables_in
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import cells
from lrmc.sources.files.values.ids import given_ids

log = logging.getLogger(__name__)

_MOST_ROWS = 10_000  # a season of every division has about 4,000 games
_EVEN = ("pk", "pick", "pick'em", "even")
_NO_LINE = ("off", "otb", "nl", "no line")
_SPREADS = ("spread", "away_spread", "home_margin")
_TEAMS = (("favourite", "underdog"), ("home_team", "away_team"), ("team",))
_SITE_MARK = re.compile(r"(?i)^(@ ?|at |vs\.? )")


@dataclass(frozen=True)
class PoolLine:
    where: str
    game_id: int | None
    teams: list[str]
    margin: float | None  # by which the first team named is favoured; with none named, the home side

    @property
    def name(self) -> str:
        return " v ".join(map(quoted, self.teams)) or f"game {self.game_id}"


def read_pool_lines(path: Path) -> list[PoolLine]:
    # A word such as Team may also stand in a title or on another sheet, so a header with a spread comes first.
    contents = read_contents(path)
    tables = tables_in(contents, _has_games_and_spreads)
    if not any(_has_games_and_spreads(locate(table.headers)) for table in tables):
        tables = tables_in(contents, _has_games)
    if sum(table.height for table in tables) > _MOST_ROWS:
        raise LrmcError(f"{path} has more than {_MOST_ROWS:,} rows, which is the limit for a pool.")
    return [line for table in tables for line in _lines(table)]


def _has_games(layout: Layout) -> bool:
    return any(map(layout.has, ("game_id", "home_team", "favourite", "team")))


def _has_games_and_spreads(layout: Layout) -> bool:
    return _has_games(layout) and any(map(layout.has, _SPREADS))


def _lines(table: Table) -> list[PoolLine]:
    columns = name_columns(table)
    layout, column = columns.layout, columns.or_blank
    if not _has_games(layout):
        raise LrmcError(
            f"{table.name} needs columns for its games: home and away, favorite and underdog, team, or game_id. "
            f"Its columns include {listed(table.headers)}."
        )
    if not _has_games_and_spreads(layout):
        log.warning(
            "%s has no spread among its columns (%s), so it is a straight-up pool.", table.name, listed(table.headers)
        )

    margins = _margins(columns)
    fields = next((fields for fields in _TEAMS if layout.has(fields[0])), ())
    names = [cells.texts(table, column(field), partial(_SITE_MARK.sub, "")) for field in fields]
    if layout.has("favourite", "home_team", "away_team"):
        # A game with no line, or an even one, has no favourite.
        is_level = names[0].is_null() & (margins.fill_null(0) == 0)
        sides = (cells.texts(table, column(field)) for field in ("home_team", "away_team"))
        names = [side.zip_with(is_level, name) for side, name in zip(sides, names, strict=True)]
    # Beside names, a column of ids may only be the pool's own numbering.
    game_ids = cells.nulls(table.height, pl.Int64()) if names else given_ids(table, column("game_id"))
    table.refuse(margins.is_not_null() & (names[0] if names else game_ids).is_null(), "the game is missing.")
    return [
        PoolLine(f"{table.name}, row {row}", game_id, list(filter(None, teams)), margin)
        for row, game_id, margin, *teams in zip(table.row_numbers, game_ids, margins, *names, strict=True)
        if game_id is not None or any(teams)
    ]


def _margins(columns: Columns) -> pl.Series:
    table, layout = columns.table, columns.layout
    home_spread, away_spread, home_margin = (
        cells.convert(table, columns.or_blank(field), points, pl.Float64()) for field in _SPREADS
    )
    table.refuse(
        home_spread != -away_spread,
        "the two sides' spreads, {:g} and {:g}, are not opposites.",
        home_spread,
        away_spread,
    )
    # A spread is negative for the favoured side, but beside a favourite either sign means the same.
    margins = (
        (-home_spread).fill_null(away_spread) if layout.has("spread") or layout.has("away_spread") else home_margin
    )
    return margins.abs() if layout.has("favourite") else margins


def points(cell: str) -> float | None:
    if cell.lower() in _NO_LINE:
        return None
    return 0 if cell.lower() in _EVEN else cells.number(re.sub(r"(\d*) ?(½| 1/2)", r"0\1.5", cell))
