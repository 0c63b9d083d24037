"""How the cells of each field are read."""

import re
from collections.abc import Callable
from functools import partial

import polars as pl

from lrmc.sources.files.aliases import fold
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import cells
from lrmc.sources.files.values.dates import kickoffs
from lrmc.sources.files.values.ids import given_ids

SEASON_TYPES = {
    **dict.fromkeys(["regular", "reg", "regularseason"], "regular"),
    **dict.fromkeys(["postseason", "post", "playoff", "playoffs", "bowl"], "postseason"),
    **dict.fromkeys(["preseason", "pre"], "preseason"),
    **{"1": "preseason", "2": "regular", "3": "postseason", "4": "offseason"},  # ESPN's
}
_WEEK_WORD = re.compile(r"(?i)^(week|wk)\.? ?")
_POLL_RANK = re.compile(r"^(\(\d{1,3}\) ?|#\d{1,3} )")


def _week(cell: str) -> int | None:
    return cells.whole_number(_WEEK_WORD.sub("", cell))


def is_round_name(cell: str) -> bool:
    """As Wildcard, Bowls or Round of 16."""
    week = _WEEK_WORD.sub("", cell)
    return week.lower() not in cells.MISSING and any(map(str.isalpha, week))


def numbered_weeks(table: Table, column: pl.Series) -> pl.Series:
    """A round's name is read as null."""
    return cells.integers(table, column, lambda cell: None if is_round_name(cell) else _week(cell))


def _season(cell: str) -> int | None:
    return cells.whole_number(re.sub(r"^(\d{4}) ?[-/\N{EN DASH}] ?(\d\d|\d{4})$", r"\1", cell))


def _rounded(cell: str) -> int | None:
    value = cells.number(cell)
    return None if value is None else round(value)


def _seed(cell: str) -> int | None:
    return int(cell) if cell.isascii() and cell.isdecimal() and len(cell) < 4 else None


def _label(cell: str) -> str:
    return "" if cell.lower() in cells.MISSING else cell


def _season_type(cell: str) -> str:
    return SEASON_TYPES.get(fold(cell.removesuffix(".0")), _label(cell).lower())


def _team(cell: str) -> str:
    return _POLL_RANK.sub("", cell) if cell.startswith(("(", "#")) else cell


# How each field is read. Both sides' columns share an entry.
READERS: dict[str, Callable[[Table, pl.Series], pl.Series]] = {
    "game_id": given_ids,
    "season": partial(cells.integers, parse=_season),
    "week": partial(cells.integers, parse=_week),
    "season_type": partial(cells.texts, clean=_season_type),
    "kickoff": kickoffs,
    "completed": cells.flags,
    **dict.fromkeys(["cancelled", "is_postponed", "is_forfeit", "is_time_tbd"], cells.flags),
    "status": partial(cells.texts, clean=str.lower),
    "conference_game": cells.flags,
    "conference_competition": cells.flags,
    "notes": cells.texts,
    "playoff_round": cells.texts,
    "seed": partial(cells.integers, parse=_seed),
    "team_id": given_ids,
    "team": partial(cells.texts, clean=_team),
    "conference": partial(cells.texts, clean=_label),
    "classification": partial(cells.texts, clean=lambda cell: _label(cell).lower()),
    "is_fbs": cells.flags,
    "points": cells.integers,
    "pregame_elo": partial(cells.integers, parse=_rounded),
}
