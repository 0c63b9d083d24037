"""What an input is, and the points that it gives in one season: as arrays, and as rows of the tables of parts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np
import polars as pl

from lrmc.model.constants import Constants
from lrmc.model.frames import frame_of
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats
from lrmc.model.rating.model import Model

type Feeds = Mapping[str, pl.DataFrame]  # each table's rows, of any seasons


class Kind(StrEnum):
    """What an input's array holds. NaN is where it says nothing."""

    OFFSEASON = "offseason"  # for each team, added to its prior
    PRESEASON = "preseason"  # the same, once the priors have been centred on 0
    EVIDENCE = "evidence"  # for each game of the schedule, added to the home side's credit
    TOTAL = "total"  # the same, added to the game's total
    SITUATION = "situation"  # at [side, game], added to that side's forecast and taken from its credit


@dataclass(frozen=True)
class Given:
    """All that an input may look at."""

    season: Season
    feeds: Feeds
    model: Model
    so_far: Floats = field(default_factory=lambda: np.zeros(0))  # the prior, credit or total that it adds to

    @property
    def c(self) -> Constants:
        return self.model.constants


@dataclass(frozen=True)
class Input:
    name: str
    label: str  # in explanations
    kind: Kind
    reads: Mapping[str, int]  # each feed, with how many earlier seasons. With no rows of the first, it is skipped.
    points: Callable[[Given], Floats]
    is_on: Callable[[Model], bool] = lambda model: True
    # For evidence that is a second result, beside the game's own: the games that it weighs, and its weekly fading.
    weight: Callable[[Constants], tuple[float, float]] | None = None
    why: str | None = None


@dataclass(frozen=True)
class RatingPart:
    name: str
    label: str
    kind: Kind
    points: Floats
    weight: float | None = None
    decay: float | None = None
    why: str | None = None


_GAME_PARTS = pl.Schema(
    {"season": pl.Int32, "part": pl.String, "label": pl.String, "kind": pl.String, "why": pl.String}
    | {"weight": pl.Float64, "decay": pl.Float64, "game_id": pl.Int64, "team_id": pl.Int64, "points": pl.Float64}
)


def summed(parts: Iterable[RatingPart], shape: int | tuple[int, ...]) -> Floats:
    return sum((np.nan_to_num(part.points) for part in parts), np.zeros(shape))


def prior_rows(season: Season, parts: Iterable[RatingPart]) -> pl.DataFrame:
    frames = []
    for part in parts:
        has_points = ~np.isnan(part.points)
        rows = {"team_id": season.team_ids[has_points], "points": part.points[has_points]}
        frames.append(frame_of({"season": season.year, "part": part.name, "label": part.label, **rows}))
    return pl.concat(frames)


def game_rows(season: Season, parts: Iterable[RatingPart]) -> pl.DataFrame:
    """Evidence is the home side's."""
    sides = season.team_ids[np.array([season.schedule.home, season.schedule.away])]
    frames = []
    for part in parts:
        points = np.atleast_2d(part.points)
        side, game = np.nonzero(~np.isnan(points))
        columns = {
            "season": season.year,
            "part": part.name,
            "label": part.label,
            "kind": part.kind.value,
            "why": part.why,
            "weight": part.weight,
            "decay": part.decay,
            "game_id": season.games["game_id"].to_numpy()[game],
            "team_id": sides[side, game],
            "points": points[side, game],
        }
        frames.append(frame_of(columns, _GAME_PARTS))
    return pl.concat(frames) if frames else _GAME_PARTS.to_frame()


def stored_game_parts(season: Season, rows: pl.DataFrame) -> list[RatingPart]:
    """Back from `game_rows`."""
    game_ids = season.games["game_id"].to_numpy()
    order = np.argsort(game_ids)
    game = order[np.searchsorted(game_ids, rows["game_id"].to_numpy(), sorter=order)]
    side = np.where(rows["team_id"].to_numpy() == season.team_ids[season.schedule.home[game]], 0, 1)

    rows_of: defaultdict[tuple[Any, ...], list[int]] = defaultdict(list)
    descriptions = (rows[name].to_list() for name in ("part", "label", "kind", "weight", "decay", "why"))
    for row, description in enumerate(zip(*descriptions, strict=True)):
        rows_of[description].append(row)

    parts = []
    for (name, label, kind, weight, decay, why), its in rows_of.items():
        points = np.full((2, len(game_ids)), np.nan)
        points[:, game[its]] = 0
        np.add.at(points, (side[its], game[its]), rows["points"].to_numpy()[its])
        parts.append(
            RatingPart(name, label, Kind(kind), points if kind == Kind.SITUATION else points[0], weight, decay, why)
        )
    return parts


def weighed(
    parts: Iterable[RatingPart], kind: Kind, games: Bools, age: Floats, weight: Floats
) -> tuple[Floats, Floats]:
    """The points that evidence of this kind adds to these games, and their weight with any second results."""
    added, pull, weight = np.zeros(len(age)), np.zeros(len(age)), weight.copy()
    for part in (part for part in parts if part.kind == kind):
        points = part.points[games]
        if part.weight is None or part.decay is None:
            added += np.nan_to_num(points)
        else:
            second = part.weight * part.decay**age * ~np.isnan(points)
            pull += second * np.nan_to_num(points)
            weight += second
    return added + pull / weight, weight
