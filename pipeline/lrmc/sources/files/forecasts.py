"""An analyst's own forecasts: a game, by id or by names, and an expected margin."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import product
from pathlib import Path

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Layout, Named, fold, named_fields
from lrmc.sources.files.columns import Columns, name_columns, require_named_columns
from lrmc.sources.files.contents import read_contents
from lrmc.sources.files.pools import points
from lrmc.sources.files.quoting import listed, quoted
from lrmc.sources.files.tables import tables_in
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import cells
from lrmc.sources.files.values.fields import READERS, numbered_weeks
from lrmc.sources.files.values.ids import given_ids

# What `--column` may call the forecast. No file of games has a use for these.
MARGIN_FIELDS = {"homemargin": "home_margin", "margin": "home_margin", "spread": "spread"}

_PREDICTED = "predicted pred prediction projected proj expected exp forecast model my est estimated"
_MARGIN = "margin mov diff pointdiff scorediff pointdifferential"
_SPREAD = "spread line pointspread"
_POINTS = "points score pts"
_TEAMS = (("home_team", "away_team"), ("favourite", "underdog"), ("team",), ("home_team",))
_HOW_TO_NAME_IT = (
    "Name yours with --column home_margin=HEADER if it is home minus away, "
    "or --column spread=HEADER if it is away minus home."
)


def _names(*parts: str) -> list[str]:
    """Each header made of one word from each part, in the order of the parts."""
    return ["".join(words) for words in product(*(part.split() for part in parts))]


def _predicted(words: str, side: str) -> list[str]:
    """As predicted_home_margin, home_predicted_margin and home_margin_predicted."""
    return _names(_PREDICTED, side, words) + _names(side, _PREDICTED, words) + _names(side, words, _PREDICTED)


def _of_game(words: str) -> list[str]:
    return _names(_PREDICTED, words) + _names(words, _PREDICTED) + _predicted(words, "home")


# Headers by the field that they fill, most certain first: beside a prediction, a plain spread is the market's.
_HEADERS_BY_PRIORITY: list[dict[str, list[str]]] = [
    {"home_margin": ["homemargin"]},
    {"home_margin": _of_game(_MARGIN), "spread": _of_game(_SPREAD)},
    {"home_points": _predicted(_POINTS, "home"), "away_points": _predicted(_POINTS, "away")},
    {"home_margin": ["predicted", "prediction", "pred", "projection", "forecast"]},
    {"home_margin": ["margin", "mov"], "spread": ["spread", "line", "homespread", "homeline", "pointspread"]},
]
_WINNERS = _names(_PREDICTED, "winner")
# A layout keeps one column a field. To find all of these headers, each is made a field, marked with a ?.
_CANDIDATES: Named = tuple(
    (f"?{name}", name)
    for names in (_WINNERS, *(names for level in _HEADERS_BY_PRIORITY for names in level.values()))
    for name in names
)


@dataclass(frozen=True)
class Forecast:
    where: str
    game_id: int | None
    season: int | None
    week: int | None
    season_type: str | None
    day: date | None
    margin: float
    side: str | None  # the team whose margin it is; with none, the home side
    teams: list[str]

    @property
    def name(self) -> str:
        return " v ".join(map(quoted, self.teams)) or f"game {self.game_id}"


@dataclass(frozen=True)
class Forecasts:
    rows: list[Forecast]
    readings: list[str]  # for each table, a sentence on which columns were read, and how
    other_sign: str  # the options that read the margins the other way round


@dataclass(frozen=True)
class _Margins:
    values: pl.Series
    headers: list[str]
    is_spread: bool = False

    def meaning(self, side: str, other: str) -> str:
        if len(self.headers) == 2:
            return " minus ".join(map(quoted, self.headers))
        first, second, sign = (other, side, "negative") if self.is_spread else (side, other, "positive")
        return f"{quoted(self.headers[0])}, read as {first} minus {second} ({sign} when {side} is favoured)"

    @property
    def other_sign(self) -> str:
        fields = ["away_points", "home_points"] if self.headers[1:] else ["home_margin" if self.is_spread else "spread"]
        return " ".join(f"--column {field}={quoted(name)}" for field, name in zip(fields, self.headers, strict=True))


def read_forecasts(path: Path, columns: Mapping[str, str] | None = None) -> Forecasts:
    """A row with a blank margin is no forecast. `columns` says which header holds a field."""
    named = named_fields({MARGIN_FIELDS.get(fold(field), field): header for field, header in (columns or {}).items()})
    taken = {fold(header) for _, header in named}
    candidates = tuple((field, name) for field, name in _CANDIDATES if name not in taken)
    tables = tables_in(read_contents(path), partial(_is_header, named), named + candidates)
    require_named_columns(tables, named)
    parts = [_forecasts(name_columns(table, named + candidates), named) for table in tables]
    rows = [row for part in parts for row in part.rows]
    return Forecasts(rows, [reading for part in parts for reading in part.readings], parts[0].other_sign)


def _is_header(named: Named, layout: Layout) -> bool:
    return bool((layout.has("game_id") or _team_fields(layout)) and _margin_columns(layout, named))


def _team_fields(layout: Layout) -> tuple[str, ...]:
    # Beside an id, a winner and a loser are the result, and say nothing of whose margin it is.
    if layout.pairing == "winner and loser" and layout.has("game_id"):
        return ()
    return next((fields for fields in _TEAMS if layout.has(*fields)), ())


def _margin_columns(layout: Layout, named: Named) -> list[tuple[str, list[int]]]:
    """The columns that most likely hold the forecast: each a field, with one column or with both sides' columns."""

    def ways(found: dict[str, list[int]]) -> list[tuple[str, list[int]]]:
        single = [(field, [at]) for field in ("home_margin", "spread") for at in found.get(field, [])]
        pairs = product(found.get("home_points", []), found.get("away_points", []))
        return single + [("points", list(pair)) for pair in pairs]

    at = layout.positions
    given = {field: [at[field]] for field, _ in named if field in at}
    known = [
        {field: [at[f"?{name}"] for name in names if f"?{name}" in at] for field, names in level.items()}
        for level in _HEADERS_BY_PRIORITY
    ]
    plain: dict[str, list[int]] = {field: [at[field]] for field in ("home_points", "away_points") if field in at}
    return next((found for level in (given, *known, plain) if (found := ways(level))), [])


def _margins(table: Table, layout: Layout, named: Named) -> _Margins:
    options = []
    for field, positions in _margin_columns(layout, named):
        headers = [table.headers[at] for at in positions]
        first, *second = (cells.convert(table, table.columns[at], points, pl.Float64()) for at in positions)
        if second:
            table.refuse(first.is_null() != second[0].is_null(), "only one team has a score. Give both.")
            options.append(_Margins(first - second[0], headers))
        else:
            # The pick'em contest's file, id,home,away,predicted, has the sign of a spread.
            is_spread = field == "spread" or (layout.has("game_id") and layout.positions.get("?predicted") in positions)
            options.append(_Margins(-first if is_spread else first, headers, is_spread))
    if not all(option.values.equals(options[0].values) for option in options):
        headers = list(dict.fromkeys(header for option in options for header in option.headers))
        raise LrmcError(
            f"{table.name} has more than one column that could be the forecast: {listed(headers)}. {_HOW_TO_NAME_IT}"
        )
    return options[0]


def _require_games_and_margins(table: Table, layout: Layout, named: Named) -> None:
    columns = f"Its columns include {listed(table.headers)}."
    if not (layout.has("game_id") or _team_fields(layout)):
        raise LrmcError(
            f"{table.name} needs a game_id column, or two teams. {columns} "
            "Name them with --column game_id=HEADER, or --column home_team=HEADER --column away_team=HEADER."
        )
    if not _margin_columns(layout, named):
        raise LrmcError(f"{table.name} has no column that is known as a forecast. {columns} {_HOW_TO_NAME_IT}")


def _times(table: Table, layout: Layout) -> dict[str, pl.Series]:
    """Those that the table has of the season, the week, the season type and the date."""
    times = {}
    for field in filter(layout.has, ("season", "week", "season_type", "kickoff")):
        try:
            read = numbered_weeks if field == "week" else READERS[field]
            times[field] = read(table, table.columns[layout.positions[field]])
        except LrmcError:
            if not layout.has("game_id"):  # an id needs none of them
                raise
    return times


def _margins_and_their_teams(
    table: Table, layout: Layout, margins: _Margins, teams: list[pl.Series]
) -> tuple[pl.Series, pl.Series, str]:
    """Each margin, the team that it is for, and how the columns were understood."""
    values, header = margins.values, margins.headers[0]
    says_home = "home" in fold(header)
    winner = next(filter(layout.has, ["favourite", *(f"?{name}" for name in _WINNERS)]), None)
    # Margins of both signs are the home side's, whoever is named as the winner.
    is_unsigned = not ((values > 0).any() and (values < 0).any()) or not layout.has("home_team")
    if winner and is_unsigned and not says_home and len(margins.headers) == 1:
        side = table.columns[layout.positions[winner]]
        meaning = f"{quoted(header)}, read as the points by which {quoted(side.name)} wins"
        return values.abs(), READERS["team"](table, side), meaning
    names_the_host = layout.pairing == "home and away" and layout.has("home_team")
    if names_the_host:
        return values, teams[0], margins.meaning("home", "away")
    if teams and not says_home:
        return values, teams[0], margins.meaning(quoted(teams[0].name), "its opponent")
    return values, cells.nulls(table.height, pl.String()), margins.meaning("home", "away")


def _forecasts(columns: Columns, named: Named) -> Forecasts:
    table, layout, column = columns.table, columns.layout, columns.or_blank
    _require_games_and_margins(table, layout, named)
    game_ids, times = given_ids(table, column("game_id")), _times(table, layout)
    teams = [READERS["team"](table, column(field)) for field in _team_fields(layout)]
    margins = _margins(table, layout, named)
    values, sides, meaning = _margins_and_their_teams(table, layout, margins, teams)
    has_no_team = teams[0].is_null() if teams else game_ids.is_null()
    table.refuse(values.is_not_null() & game_ids.is_null() & has_no_team, "the game is missing.")

    blank = cells.nulls(table.height, pl.Null())
    when = [times.get(field, blank) for field in ("season", "week", "season_type")]
    days = times["kickoff"].dt.date() if "kickoff" in times else blank
    rows = [
        Forecast(f"{table.name}, row {row}", game_id, season, week, kind, day, margin, side, list(filter(None, names)))
        for row, game_id, season, week, kind, day, margin, side, *names in zip(
            table.row_numbers, game_ids, *when, days, values, sides, *teams, strict=True
        )
        if margin is not None
    ]
    keys = [column(field).name for field in ("game_id", *_team_fields(layout), *times) if layout.has(field)]
    reading = f"{table.name}: games are found by {listed(keys)}. The forecast is {meaning}."
    return Forecasts(rows, [reading], margins.other_sign)
