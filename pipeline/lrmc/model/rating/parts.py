"""What an input is, and the points that it gives in one season: as arrays, and as rows of the tables of parts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

import numpy as np
import polars as pl

from lrmc.model.constants import Constants
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats
from lrmc.model.rating.model import Model

Feeds: TypeAlias = Mapping[str, pl.DataFrame]  # each table's rows, of any seasons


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
class Part:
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


def summed(parts: Iterable[Part], shape: int | tuple[int, ...]) -> Floats:
    return sum((np.nan_to_num(part.points) for part in parts), np.zeros(shape))


def prior_rows(season: Season, parts: Iterable[Part]) -> pl.DataFrame:
    return pl.concat(
        pl.DataFrame(
            {
                "season": season.year,
                "team_id": season.team_ids,
                "part": part.name,
                "label": part.label,
                "points": part.points,
            }
        )
        for part in parts
    ).drop_nans("points")


def game_rows(season: Season, parts: Iterable[Part]) -> pl.DataFrame:
    """Evidence is the home side's."""
    sides = season.team_ids[np.array([season.schedule.home, season.schedule.away])]
    frames = [_GAME_PARTS.to_frame()]
    for part in parts:
        side, game = np.nonzero(~np.isnan(np.atleast_2d(part.points)))
        about = season.year, part.name, part.label, part.kind.value, part.why, part.weight, part.decay
        rows = season.games["game_id"].gather(game), sides[side, game], np.atleast_2d(part.points)[side, game]
        if len(game):
            frames.append(pl.DataFrame(dict(zip(_GAME_PARTS, (*about, *rows), strict=True)), _GAME_PARTS))
    return pl.concat(frames)


def stored_game_parts(season: Season, rows: pl.DataFrame) -> list[Part]:
    """Back from `game_rows`."""
    game_ids, parts = season.games["game_id"].to_numpy(), []
    order = np.argsort(game_ids)
    groups = rows.partition_by("part", "label", "kind", "weight", "decay", "why", as_dict=True)
    for (name, label, kind, weight, decay, why), its in groups.items():
        game = order[np.searchsorted(game_ids, its["game_id"].to_numpy(), sorter=order)]
        is_away = its["team_id"].to_numpy() != season.team_ids[season.schedule.home[game]]
        points = np.zeros((2, len(game_ids)))
        np.add.at(points, (1 * is_away, game), its["points"].to_numpy())
        points[:, np.setdiff1d(np.arange(len(game_ids)), game)] = np.nan
        parts.append(Part(name, label, Kind(kind), points if kind == Kind.SITUATION else points[0], weight, decay, why))
    return parts


def weighed(parts: Iterable[Part], kind: Kind, games: Bools, age: Floats, weight: Floats) -> tuple[Floats, Floats]:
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
