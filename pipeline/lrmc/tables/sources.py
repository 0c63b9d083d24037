"""The fetched tables as steps: each is loaded and checked in one transaction."""

import logging

from lrmc.ingest.feeds import load_feed
from lrmc.ingest.games import load_games
from lrmc.ingest.plan import Request
from lrmc.sources import Source
from lrmc.sources.feeds.feed import Feed
from lrmc.tables import graph
from lrmc.tables.declare import Step
from lrmc.tables.running import NOT_FETCHED, Outcome, rated_among, verify
from lrmc.warehouse.contents import read_contents
from lrmc.warehouse.working import Warehouse

log = logging.getLogger(__name__)


def run_games(warehouse: Warehouse, source: Source, request: Request) -> Outcome:
    with warehouse.transaction():
        stored, quota = load_games(warehouse, source, request)
        outcome = _outcome(warehouse, graph.RAW_GAMES, stored, set(request.seasons))
    if quota:
        raise quota
    return outcome


def run_feed(warehouse: Warehouse, feed: Feed, source: Source, request: Request) -> Outcome:
    step = graph.FEED_STEPS[feed]
    requested = rated_among(warehouse, step, request.seasons)
    with warehouse.transaction():
        return _outcome(warehouse, step, load_feed(warehouse, feed, source, request), requested)


def _outcome(warehouse: Warehouse, step: Step, stored: set[int], requested: set[int]) -> Outcome:
    skipped = (requested & read_contents(warehouse.connection)[step.name].keys()) - stored
    verdicts = verify(warehouse, step, sorted(stored))
    return Outcome(step, sorted(stored | skipped), verdicts, dict.fromkeys(skipped, NOT_FETCHED))
