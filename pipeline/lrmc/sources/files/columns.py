"""Stage 3: a table's columns, named for the fields that they hold. Their cells are still as they were written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import ONE_SIDE, SIDES, Layout, Named, fold, locate
from lrmc.sources.files.quoting import listed
from lrmc.sources.files.tables.table import Table

REQUIRED = ("home_team", "away_team", "home_points", "away_points")


@dataclass(frozen=True)
class Columns:
    table: Table
    layout: Layout
    named: Named
    by_field: dict[str, pl.Series]

    def __getitem__(self, field: str) -> pl.Series:
        return self.by_field[field]

    def has(self, *fields: str) -> bool:
        return all(field in self.by_field for field in fields)

    def or_blank(self, field: str) -> pl.Series:
        return self[field] if self.has(field) else pl.Series(dtype=pl.String).extend_constant(None, self.table.height)


def name_columns(table: Table, named: Named = ()) -> Columns:
    layout = locate(table.headers, named)
    if layout.repeated:
        header = table.headers[layout.positions[layout.repeated[0]]]
        raise LrmcError(f"{table.name} has more than one column named {header!r}. Rename or remove one.")
    return Columns(table, layout, named, {field: table.columns[at] for field, at in layout.positions.items()})


def game_columns(tables: Sequence[Table], named: Named = ()) -> list[Columns]:
    """The columns of each table that has rows, with both teams on every row."""
    require_named_columns(tables, named)
    found = [name_columns(table, named) for table in tables]
    for columns in found:
        _require_teams_and_scores(columns.table, columns.layout)
    return [_with_both_teams(_without_repeated_headers(columns)) for columns in found if columns.table.height]


def is_games_header(layout: Layout) -> bool:
    has_teams = layout.has("home_team", "away_team") or layout.has("home_team_id", "away_team_id")
    return (has_teams and (layout.has("home_points", "away_points") or layout.has("score"))) or _is_one_sided(layout)


def require_named_columns(tables: Sequence[Table], named: Named) -> None:
    """Each header that the user gave must be in at least one of the tables."""
    for _, wanted in named:
        if wanted and tables and not any(fold(wanted) in map(fold, table.headers) for table in tables):
            first = tables[0]
            raise LrmcError(f"{first.name} has no column {wanted!r}. Its columns include {listed(first.headers)}.")


def _require_teams_and_scores(table: Table, layout: Layout) -> None:
    if (table.columns or table.height) and not is_games_header(layout):
        missing = [field for field in REQUIRED if not layout.has(field)]
        options = " ".join(f"--column {field}=HEADER" for field in missing)
        raise LrmcError(
            f"{table.name} needs columns for two teams and two scores, and has none for {', '.join(missing)}. "
            f"Its columns include {listed(table.headers)}. Name them with {options} (columns= in Python). "
            "If those are not headers, save the games with a header row and one value to a cell."
        )


def _is_one_sided(layout: Layout) -> bool:
    has_opponent = layout.has("away_team") or layout.has("away_team_id")
    return layout.pairing == "team and opponent" and layout.has(*ONE_SIDE) and not has_opponent


def _without_repeated_headers(columns: Columns) -> Columns:
    team = columns["home_team" if columns.has("home_team") else "home_team_id"]
    points = columns["home_points" if columns.has("home_points") else "score"]
    if team.dtype != pl.String or points.dtype != pl.String:
        return columns
    is_header = (team == team.name) & points.str.contains(r"^\pL")
    return name_columns(columns.table.without(is_header), columns.named)


def _with_both_teams(columns: Columns) -> Columns:
    """A table with one team a row takes the other from the game's other row. One with no names uses the ids."""
    if _is_one_sided(columns.layout):
        added = _other_side(columns)
    else:
        added = {f"{side}_team": columns[f"{side}_team_id"] for side in SIDES if not columns.has(f"{side}_team")}
    return replace(columns, by_field=columns.by_field | added)


def _other_side(columns: Columns) -> dict[str, pl.Series]:
    rows = columns["game_id"].alias("game").to_frame().with_row_index()
    is_unpaired, other_row = rows.select(
        is_unpaired=pl.len().over("game") != 2, other_row=pl.col("index").reverse().over("game")
    )
    columns.table.refuse(is_unpaired, "with one team a row, game {} needs exactly two rows.", columns["game_id"])
    return {
        field.replace("home_", "away_"): column.gather(other_row)
        for field, column in columns.by_field.items()
        if field.startswith("home_")
    }
