"""A pool's own lines: a game, by id or by names, and its spread."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files import cells, ids
from lrmc.sources.files.aliases import Layout
from lrmc.sources.files.formats import read_tables
from lrmc.sources.files.table import Table, listed

_EVEN = ("pk", "pick", "pick'em", "even")


@dataclass(frozen=True)
class PoolLine:
    where: str
    game_id: int | None
    teams: list[str]
    margin: float  # by which the first team named is favoured; with none named, the home side

    @property
    def name(self) -> str:
        return " v ".join(self.teams) or f"game {self.game_id}"


def read_pool_lines(path: Path) -> list[PoolLine]:
    return [line for table in read_tables(path, _is_header) for line in _lines(table)]


def _is_header(layout: Layout) -> bool:
    has_game = any(map(layout.has, ("game_id", "home_team", "favourite", "team")))
    return has_game and (layout.has("spread") or layout.has("home_margin"))


def _lines(table: Table) -> list[PoolLine]:
    layout = table.layout()
    if not _is_header(layout):
        raise LrmcError(
            f"{table.name} needs a spread column, with game_id, or home and away, or favorite and underdog, or team. "
            f"Its columns include {listed(table.headers)}."
        )

    column = partial(cells.column_or_blank, table, layout)
    number = cells.convert(table, column("spread" if layout.has("spread") else "home_margin"), points, pl.Float64())
    # A spread is negative for the favoured side, but beside a favourite either sign means the same.
    margins = number.abs() if layout.has("favourite") else -number if layout.has("spread") else number
    named = next(
        (pair for pair in (("favourite", "underdog"), ("home_team", "away_team")) if layout.has(pair[0])), ("team",)
    )
    names = [cells.texts(table, column(field)) for field in named if layout.has(field)]
    # Beside names, a column of ids may only be the pool's own numbering.
    game_ids = cells.nulls(table.height, pl.Int64()) if names else ids.given_ids(table, column("game_id"))
    table.refuse(margins.is_not_null() & (names[0] if names else game_ids).is_null(), "the game is missing.")
    return [
        PoolLine(f"{table.name}, row {row}", game_id, list(filter(None, teams)), margin)
        for row, game_id, margin, *teams in zip(table.row_numbers, game_ids, margins, *names, strict=True)
        if margin is not None
    ]


def points(cell: str) -> float | None:
    return 0 if cell.lower() in _EVEN else cells.number(cell.replace("½", ".5"))
