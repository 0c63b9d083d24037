"""Finding the table in a sheet of cells, under its title and among its blank rows."""

import re
from collections.abc import Callable

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Layout, Named, locate
from lrmc.sources.files.tables.table import Table

HEADER_SEARCH_ROWS = 50
IsHeader = Callable[[Layout], bool]

_FOOTER = re.compile(r"(grand )?totals?:?|```", re.IGNORECASE)


def grid_table(name: str, grid: pl.DataFrame, is_header: IsHeader, named: Named) -> Table:
    """The rows under the header of a grid of text.

    With no row that `is_header` accepts, the likeliest stands in, so that the caller can say what it lacks.
    """
    grid = grid.select(pl.all().str.strip_chars().replace("", None))
    if grid.is_empty():
        return Table(name, [], pl.Series(dtype=pl.Int64))
    is_filled = grid.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    grid, row_numbers = grid.filter(is_filled), is_filled.arg_true() + 1
    top = [[cell or "" for cell in row] for row in grid.head(HEADER_SEARCH_ROWS).iter_rows()]
    if not top:
        return Table(name, [], row_numbers)

    layouts = [locate(row, named) for row in top]
    at = next((at for at, layout in enumerate(layouts) if is_header(layout)), None)
    if at is None:
        at = max(range(len(top)), key=lambda at: len(layouts[at].positions))
    else:
        _refuse_data_above(name, top[:at], layouts[at], row_numbers)

    end = grid.height - 1 if _ends_with_footer(grid) else grid.height
    columns = [column[at + 1 : end].alias(header) for column, header in zip(grid, top[at], strict=True)]
    return Table(name, columns, row_numbers[at + 1 : end])


def _refuse_data_above(name: str, rows: list[list[str]], layout: Layout, row_numbers: pl.Series) -> None:
    """Sorting a sheet can carry its header down among the games."""
    if not layout.has("home_points", "away_points"):
        return
    for row, number in zip(rows, row_numbers, strict=False):
        if all(row[layout.positions[field]].isdigit() for field in ("home_points", "away_points")):
            raise LrmcError(f"{name}, row {number}: a game stands above the header. Move the header up.")


def _ends_with_footer(grid: pl.DataFrame) -> bool:
    if grid.height < 2:
        return False
    before, last = ([cell for cell in row if cell] for row in grid.tail(2).iter_rows())
    return len(last) < len(before) and bool(_FOOTER.fullmatch(last[0]))
