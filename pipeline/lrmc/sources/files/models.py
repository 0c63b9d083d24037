"""A model file, in TOML, and the file of preseason ratings that it may name."""

import tomllib
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from lrmc.clock import FIRST_SEASON
from lrmc.errors import LrmcError
from lrmc.model.constants import RANGES, TUNED
from lrmc.model.games.season import MAX_WEEK
from lrmc.model.rating.model import Adjustment, Model, Preseason
from lrmc.sources.files.aliases import Layout, fold
from lrmc.sources.files.contents import decode, read_bytes, read_contents
from lrmc.sources.files.quoting import listed
from lrmc.sources.files.tables import tables_in
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import cells

_MOST_ADJUSTMENTS = 2_000
_LOWEST_RATING, _HIGHEST_RATING = -100, 60
_PRESEASON_HEADERS = ("team", "school"), ("season", "year"), ("rating", "preseasonrating", "prior")
_Week = Annotated[int, Field(ge=0, le=MAX_WEEK)]


class _Adjustment(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    team: str
    season: int = Field(ge=FIRST_SEASON, le=9999)
    points: float = Field(ge=-50, le=50)
    from_week: _Week = 0
    to_week: _Week = MAX_WEEK
    why: str | None = Field(None, max_length=200)


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    lines: bool = False
    preseason: str | None = None
    constants: dict[str, float] = {}
    adjustments: list[_Adjustment] = Field([], max_length=_MOST_ADJUSTMENTS)


def read_model(path: str | Path) -> Model:
    """Its teams are still to be looked up."""
    path = Path(path).expanduser()
    text, _ = decode(str(path), read_bytes(path))
    try:
        file = _File.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise LrmcError(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise LrmcError(f"{path}: " + " ".join(map(_fault, error.errors()))) from None
    for name, value in file.constants.items():
        if name not in RANGES:
            raise LrmcError(f"{path}: {_unknown('constant', name, list(RANGES))}")
        least, most = RANGES[name]
        if not least <= value <= most:
            raise LrmcError(f"{path}: the constant {name} is {value:g}, and must be from {least:g} to {most:g}.")
    for number, each in enumerate(file.adjustments, start=1):
        if each.to_week < each.from_week:
            raise LrmcError(f"{path}: adjustments, {number}: to_week is before from_week.")
    return Model(
        replace(TUNED, **file.constants),
        file.lines,
        _read_preseason(path.parent / Path(file.preseason).expanduser()) if file.preseason else (),
        tuple(Adjustment(**each.model_dump()) for each in file.adjustments),
        path.name,
    )


def _fault(error: Any) -> str:
    *within, key = (part + 1 if isinstance(part, int) else part for part in error["loc"])
    where = "".join(f"{part}, " for part in within)
    if error["type"] == "extra_forbidden":
        return where + _unknown("key", str(key), list((_Adjustment if within else _File).model_fields))
    return f"{where}{key}: {error['msg']}."


def _unknown(kind: str, name: str, known: list[str]) -> str:
    if kind == "constant" and name in _File.model_fields:
        return f"{name} must come before [constants]."
    return f"there is no {kind} {name!r}. Choose from {', '.join(get_close_matches(name, known) or known)}."


def _read_preseason(path: Path) -> tuple[Preseason, ...]:
    return tuple(rating for table in tables_in(read_contents(path), _is_header) for rating in _preseason(table))


def _is_header(layout: Layout) -> bool:
    return layout.has("season")


def _preseason(table: Table) -> list[Preseason]:
    position = {fold(header): at for at, header in enumerate(table.headers)}
    found = [next((position[name] for name in names if name in position), None) for names in _PRESEASON_HEADERS]
    if None in found:
        raise LrmcError(
            f"{table.name} needs the columns team, season and rating. Its columns include {listed(table.headers)}."
        )
    teams, seasons, ratings = (table.columns[at] for at in found if at is not None)
    teams, seasons = cells.texts(table, teams), cells.integers(table, seasons)
    ratings = cells.convert(table, ratings, cells.number, pl.Float64())
    table.refuse(teams.is_null() | seasons.is_null() | ratings.is_null(), "a team, a season and a rating are needed.")
    table.refuse(
        ~ratings.is_between(_LOWEST_RATING, _HIGHEST_RATING),
        f"the rating {{}} is not from {_LOWEST_RATING} to {_HIGHEST_RATING}. An average FBS team is 0.",
        ratings,
    )
    return [Preseason(*row) for row in zip(teams, seasons, ratings, strict=True)]
