"""Where each game was played: at the first team's, at the second's, or at neither's."""

import polars as pl

from lrmc.sources.files.columns import Columns
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import cells

# From the first team's point of view.
SITE_WORDS = {
    **dict.fromkeys(["h", "home", "vs", "vs."], "home"),
    **dict.fromkeys(["@", "a", "at", "away", "road", "visitor"], "away"),
    **dict.fromkeys(["n", "neutral", "neutral site"], "neutral"),
}
_NEUTRAL_FLAGS = cells.FLAGS | {"neutral": True, "home": False}
# "Fiesta Bowl (State Farm Stadium...)" names a game, where "Rose Bowl - Pasadena" only names a stadium.
_BOWL_NOTE = r"^[^(]*\b(Bowl|National Championship)\b[^(-]*\("


def marked_opponents(columns: Columns) -> dict[str, pl.Series]:
    """A schedule writes "@ Oak" or "at Oak" for a game away, and "vs Oak" or only "Oak" for one at home."""
    names = cells.texts(columns.table, columns["away_team"])
    is_away = names.str.contains("^(@|at )")
    split = {"away_team": names.str.replace(r"^(@ ?|at |vs\.? )", "")}
    if is_away.any() and not columns.has("site"):
        split["site"] = is_away.replace_strict({True: "away", False: "home"}, default=None)
    return split


def neutral_flags(table: Table, column: pl.Series) -> pl.Series:
    flags = cells.flags(table, column, _NEUTRAL_FLAGS)
    if column.dtype == pl.String and flags.has_nulls() and not flags.any():
        table.refuse(
            column.str.strip_chars().str.to_uppercase() == "N",
            "among blank cells, 'N' could mean 'no' or 'neutral'. Write true or false.",
        )
    return flags


def neutral_and_swapped(columns: Columns) -> tuple[pl.Series, pl.Series]:
    """Which games were at a neutral site, null where that is not said, and in which the second team was at home."""
    table, layout = columns.table, columns.layout
    names_the_host = layout.pairing == "home and away"
    swapped = cells.constant(False, table.height, pl.Boolean())
    neutral = cells.constant(not names_the_host, table.height, pl.Boolean())
    flagged = layout.has("neutral_site")
    sites = None if names_the_host and flagged else _sites(columns)
    if sites is not None:
        neutral, swapped = sites.eq_missing("neutral"), sites.eq_missing("away")
        if names_the_host:
            table.refuse(swapped, "the site says that the home team was away. Swap the teams or the site.")
        elif layout.pairing == "winner and loser" and layout.has("notes") and not neutral.any():
            # Some of Sports-Reference's tables have no N, which would put every bowl's winner at home.
            notes = cells.texts(table, columns["notes"])
            neutral = notes.str.contains(_BOWL_NOTE).fill_null(False)
    elif layout.pairing == "first and second" and (flagged or not layout.has("home_points", "away_points")):
        # Team 1 is at home beside a neutral column, and in a scoreline such as "Elm, 2-1, Oak".
        neutral = cells.constant(False, table.height, pl.Boolean())
    if flagged:
        flags = neutral_flags(table, columns["neutral_site"])
        # Where only the neutral games are marked, a blank means home.
        neutral |= flags.fill_null(False) if flags.any() and flags.all() else flags
    elif names_the_host and sites is None:
        neutral = cells.nulls(table.height, pl.Boolean())
    return neutral, swapped


def _sites(columns: Columns) -> pl.Series | None:
    """The column of site marks, in which a blank means home; None when there is no such column."""
    table, layout = columns.table, columns.layout
    named = [columns["site"]] if columns.has("site") else []
    unnamed = [table.columns[at] for at in layout.unnamed_between_teams]
    for column in named + unnamed:
        marks = cells.texts(table, column, str.lower)
        # In a column that has H for home, V means visitor, not versus.
        words = SITE_WORDS | ({"v": "away"} if (marks == "h").any() else {})
        sites = marks.replace_strict(words, default=None, return_dtype=pl.String)
        # With no mark at all, it is a column of stadiums or towns. A "vs" on every row is only decoration.
        if sites.null_count() == table.height or marks.is_in(["vs", "vs."]).fill_null(False).all():
            continue
        if layout.pairing != "home and away":
            table.refuse(marks.is_not_null() & sites.is_null(), "the site {!r} is not H, A, @ or N.", marks)
        elif column is not columns.by_field.get("site"):
            continue  # "Away @ Home" adds nothing to the headers.
        return sites
    # Sports-Reference leaves its unnamed column blank when the winner was at home.
    if layout.pairing == "winner and loser" and any(column.null_count() == table.height for column in unnamed):
        return cells.nulls(table.height, pl.String())
    return None
