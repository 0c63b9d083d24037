"""The steps that the assets declare, and the seasons that each has still to do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from lrmc.model.games.league import with_window
from lrmc.warehouse.contents import seasons_by_table
from lrmc.warehouse.working import Tables
from lrmc_assets.runtime.checks import Check

type Compute = Callable[..., pl.DataFrame | tuple[pl.DataFrame, ...]]
type Figures = Callable[[pl.DataFrame], dict[str, Any]]


@dataclass(frozen=True)
class Step:
    """The work of one asset: the table that it is named for, and any others that come with it."""

    tables: tuple[str, ...]
    inputs: Mapping[str, int]
    checks: Sequence[Check]
    compute: Compute | None = None  # None for a table that is fetched
    read_as: Mapping[str, Callable[[pl.DataFrame], Any]] = field(default_factory=dict)
    figures: Figures | None = None

    @property
    def name(self) -> str:
        return self.tables[0]


# Both are in the order of the data, since a step is declared after those that it reads.
STEPS: dict[str, Step] = {}
STEP_OF: dict[str, Step] = {}  # by table
_WITH_THE_GAMES = ("seasons", "corrections")


def declare(step: Step) -> None:
    if unknown := step.inputs.keys() - STEP_OF.keys() - set(_WITH_THE_GAMES):
        raise ValueError(f"{step.name} reads {min(unknown)}, which no asset before it declares.")
    STEPS[step.name] = step
    STEP_OF.update(dict.fromkeys(step.tables, step))


def computed() -> list[Step]:
    return [step for step in STEPS.values() if step.compute]


def parents(step: Step) -> list[str]:
    return list(dict.fromkeys(STEP_OF[name].name for name in step.inputs if name in STEP_OF))


def ancestors(step: Step) -> set[str]:
    return {name for parent in parents(step) for name in (parent, *ancestors(STEPS[parent]))}


def reach(step: Step) -> int:
    """How many seasons before a rated one are read from its tables, directly or through others."""
    reads = ((reader, table) for reader in computed() for table in step.tables if table in reader.inputs)
    return max((reader.inputs[table] + reach(reader) for reader, table in reads), default=0)


def seasons_of(tables: Tables, steps: Sequence[Step]) -> dict[str, set[int]]:
    """The seasons that each step should hold. Only one that later seasons read holds unrated ones."""
    loaded, rated = tables.seasons_where("NOT is_absent"), tables.seasons_where("is_rated")
    # A feed is fetched no further back than it is read.
    return {
        step.name: loaded if step.compute and reach(step) else loaded & with_window(rated, reach(step))
        for step in steps
    }


def pending(tables: Tables) -> dict[str, list[int]]:
    """The seasons that each computed step lacks or must redo, before counting what those will change."""
    done, work = seasons_by_table(tables.connection, "NOT is_pending"), {}
    for name, seasons in seasons_of(tables, computed()).items():
        if left := seasons - done[name]:
            work[name] = sorted(left)
    return work
