"""What follows from the declarations: the order of the steps, and the seasons that each has still to do."""

from dataclasses import replace
from functools import cache
from graphlib import TopologicalSorter

from lrmc.model.games.league import with_window
from lrmc.sources.feeds.optional import FEEDS
from lrmc.tables import games, model, ratings
from lrmc.tables.checks import Check, key_checks, sql_check
from lrmc.tables.declare import Step
from lrmc.warehouse import contents
from lrmc.warehouse.working import Warehouse


def _fetched(table: str) -> Check:
    sql = f"SELECT DISTINCT problem FROM fetches WHERE table_name = '{table}' AND problem IS NOT NULL ORDER BY ALL"
    check = sql_check("fetched", "The source has given all that the rated seasons need.", sql)
    return replace(check, is_blocking=False)


RAW_GAMES = Step(("raw_games",), "sources", checks=[games.SOUND_SOURCE, _fetched("raw_games")])
# A feed is fetched after the games, whose seasons it follows.
FEED_STEPS = {feed: Step((feed.table,), "sources", {"raw_games": 0}, [_fetched(feed.table)]) for feed in FEEDS}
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
    loaded, rated = warehouse.seasons_where("NOT is_absent"), warehouse.seasons_where("is_rated")
    return loaded & with_window(rated, max(map(reach, step.tables)))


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


def diagram() -> str:
    """The graph, in Mermaid."""
    arrows = [
        f"    {name} -->{f'|{seasons}|' if seasons else ''} {table}"
        for step in STEPS
        for name, seasons in step.inputs.items()
        for table in step.tables
    ]
    return "\n".join(["```mermaid", "flowchart LR", *arrows, "```"])
