"""Both sides' points, from a column that holds them in one cell."""

import re

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import SIDES
from lrmc.sources.files.columns import Columns
from lrmc.sources.files.values import cells

# 2-1, "L 24-31", "3:2 (OT)", and "(4) 1-1 (3)" with a shoot-out beside it.
_SCORE = re.compile(r"(?:\(\d+\) |([WLTD]),? ?)?(\d{1,3}) ?[-:\N{EN DASH}] ?(\d{1,3})(?: ?[(\[A-Za-z*].*| \d?OT)?")
_TOO_MANY_FOR_CHANCE = 12  # wins by the first side, with no loss


def split_scores(columns: Columns) -> dict[str, pl.Series]:
    table, layout, column = columns.table, columns.layout, columns["score"]
    first, second = (
        cells.convert(table, column, _both_points, pl.String()).str.split_exact(" ", 1).struct.unnest().cast(pl.Int32)
    )
    is_winner_first = (first > second).sum() >= _TOO_MANY_FOR_CHANCE and not (first < second).any()
    is_one_teams_schedule = layout.has("home_team") and columns["home_team"].n_unique() == 1
    if is_winner_first and layout.pairing != "winner and loser" and not is_one_teams_schedule:
        raise LrmcError(
            f"{table.name}: every score in {column.name!r} has the larger number first, so it does not say who won. "
            "Give each side's points a column."
        )
    # "Away, Home, Score" is how Americans list games. Any other pairing names its first side.
    home_at, away_at = (layout.positions.get(f"{side}_team", 0) for side in SIDES)
    sides = SIDES[::-1] if layout.pairing == "home and away" and away_at < home_at else SIDES
    return {f"{side}_points": points.alias(column.name) for side, points in zip(sides, (first, second), strict=True)}


def _both_points(cell: str) -> str | None:
    """As "24 31". After a W or an L, the first team's points may be written either first or second."""
    if cell.lower() in cells.MISSING | {"v", "vs", "vs."}:
        return None
    if not (match := _SCORE.fullmatch(cell)):
        raise ValueError("is not a score such as 24-17. Name the points' columns with --column home_points=HEADER")
    points = [int(match[2]), int(match[3])]
    first, second = sorted(points, reverse=match[1] == "W") if match[1] else points
    return f"{first} {second}"
