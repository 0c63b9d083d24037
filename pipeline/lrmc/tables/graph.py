"""What follows from the declarations: the order of the steps, and the seasons that each has still to do."""

from collections.abc import Iterable
from functools import cache
from graphlib import TopologicalSorter

from lrmc.model.games.league import with_window
from lrmc.sources.feeds.feed import Feed
from lrmc.sources.feeds.optional import FEEDS
from lrmc.tables import games, model, ratings
from lrmc.tables.checks import Check, key_checks
from lrmc.tables.declare import Step
from lrmc.warehouse import contents
from lrmc.warehouse.working import Warehouse
from lrmc.wording import spans


def behind_their_games(warehouse: Warehouse, feed: Feed, rated: Iterable[int]) -> set[int]:
    """The seasons of a feed that these rated seasons read, and that have not been fetched since their games were."""
    held = contents.read_contents(warehouse.connection)[feed.table]
    loaded_at = dict(warehouse.connection.sql("SELECT season, loaded_at FROM seasons WHERE NOT is_absent").fetchall())
    wanted = with_window(rated, reach(feed.table)) & loaded_at.keys()
    return {season for season in wanted if season not in held or held[season].written_at < loaded_at[season]}


def _fetched(feed: Feed) -> Check:
    def find(warehouse: Warehouse, seasons: list[int]) -> list[str]:
        behind = sorted(behind_their_games(warehouse, feed, set(seasons) & warehouse.seasons_where("is_rated")))
        return (
            [f"The {feed.noun} of {spans(behind)} were not loaded. Run the same again to fetch them."] if behind else []
        )

    return Check("fetched", "The run's seasons have been fetched since their games were.", find, is_blocking=False)


RAW_GAMES = Step(("raw_games",), "sources", checks=[games.SOUND_SOURCE])
# A feed is fetched after the games, whose seasons it follows.
FEED_STEPS = {feed: Step((feed.table,), "sources", {"raw_games": 0}, [_fetched(feed)]) for feed in FEEDS}
PUBLISH = Step(("publish",), "publish")
_DECLARED = [each for module in (games, model, ratings) for each in vars(module).values() if isinstance(each, Step)]

STEP_OF = {name: step for step in (RAW_GAMES, *FEED_STEPS.values(), *_DECLARED) for name in step.tables}


def parents(step: Step) -> list[Step]:
    return [STEP_OF[name] for name in step.inputs if name in STEP_OF]


_ORDER = TopologicalSorter({step.name: [parent.name for parent in parents(step)] for step in STEP_OF.values()})
STEPS = [STEP_OF[name] for name in _ORDER.static_order()]
COMPUTED = [step for step in STEPS if step.compute]
COMPUTED_TABLES = [table for step in COMPUTED for table in step.tables]


def ancestors(step: Step) -> set[str]:
    return {name for parent in parents(step) for name in (parent.name, *ancestors(parent))}


def checks_of(step: Step) -> list[tuple[str, Check]]:
    """Each check, with its table."""
    keys = [(table, check) for table in step.tables for check in key_checks(table)]
    return [*((step.name, check) for check in step.checks), *keys]


@cache
def reach(table: str) -> int:
    """How many seasons before a rated one are read from this table, directly or through others."""
    readers = (step for step in COMPUTED if table in step.inputs)
    return max((step.inputs[table] + max(map(reach, step.tables)) for step in readers), default=0)


def seasons_of(warehouse: Warehouse, step: Step) -> set[int]:
    """The seasons that the step's tables should hold. Only a table that later seasons read holds unrated ones."""
    return warehouse.seasons_where("NOT is_absent" if any(map(reach, step.tables)) else "is_rated")


def pending(warehouse: Warehouse) -> dict[str, list[int]]:
    """The seasons that each computed step lacks or must redo, before counting what those will change."""
    held = contents.read_contents(warehouse.connection)
    loaded, rated = warehouse.seasons_where("NOT is_absent"), warehouse.seasons_where("is_rated")
    work = {}
    for step in COMPUTED:
        done = {season for season, entry in held[step.name].items() if not entry.is_pending}
        if seasons := (loaded if any(map(reach, step.tables)) else rated) - done:
            work[step.name] = sorted(seasons)
    return work


def edited_seasons(warehouse: Warehouse, table: str) -> set[int]:
    """The seasons of a fetched table that someone has edited, which only a fetch can put right."""
    return {season for season, entry in contents.read_contents(warehouse.connection)[table].items() if entry.is_pending}


def mark_readers_pending(warehouse: Warehouse, table: str, written: Iterable[int], changed: Iterable[int]) -> None:
    """The readers redo each season written, as Dagster expects, and the later ones that read a changed season."""
    contents.mark_pending(
        warehouse.connection,
        (
            (step.name, {*written, *(season + ahead for season in changed for ahead in range(step.inputs[table] + 1))})
            for step in COMPUTED
            if table in step.inputs
        ),
    )


def diagram() -> str:
    """The graph, in Mermaid."""
    arrows = [
        f"    {name} -->{f'|{seasons}|' if seasons else ''} {table}"
        for step in STEPS
        for name, seasons in step.inputs.items()
        for table in step.tables
    ]
    return "\n".join(["```mermaid", "flowchart LR", *arrows, "```"])
