"""One table's turn in a run: asking for each part that is due, and recording what became of it."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import polars as pl

from lrmc.clock import running_season, utc_now
from lrmc.errors import LrmcError, summarise
from lrmc.ingest.merging import Gaps
from lrmc.ingest.plan import A_DAY, GAMES, Request, due_parts, needed_parts, second_looks
from lrmc.model.games.league import with_window
from lrmc.model.rating.inputs import feeds_read
from lrmc.model.rating.model import Model
from lrmc.sources import Source, ask_each
from lrmc.sources.feeds.feed import Feed
from lrmc.warehouse.fetches import Fetch, Part, read_holdings, write_fetches
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.frames import is_same
from lrmc.warehouse.working import Warehouse

log = logging.getLogger(__name__)


class Loading:
    """The loading of one `feed`, or of the games if that is None. The games are loaded first."""

    def __init__(self, warehouse: Warehouse, source: Source, request: Request, rated: set[int], feed: Feed | None):
        self.warehouse, self.source, self.request, self.now = warehouse, source, request, utc_now()
        self.noun = feed.noun if feed else "games"
        self.is_input = not feed or feed.table in feeds_read(
            model=Model.from_json(read_info(warehouse.connection).model)
        )
        self.held = read_holdings(warehouse, self.now)
        self.needed = needed_parts(rated, self.held, source)
        due = due_parts(self.needed, self.held, source, request)
        if not feed:
            due += [] if request.allow_shrink else second_looks(self.needed, due, self.held, source, self.now)
            self.mark_due(due)  # which tells the feeds of their second looks
        self.due = [part for part in due if part.table_name == (feed.table if feed else GAMES)]

    def last(self, part: Part) -> Fetch:
        return self.held.fetches.get(part, Fetch())

    def mark_due(self, parts: Iterable[Part]) -> None:
        for part in self.held.fetches.keys() & parts:
            self.held.fetches[part] = replace(self.last(part), is_due=True)

    def takes_as_it_is(self, part: Part) -> bool:
        return self.request.allow_shrink and part.season in with_window(self.request.seasons)

    def failures(self, load: Callable[[Part], None]) -> Iterator[tuple[Part, LrmcError]]:
        """Load each part that is due."""
        for part, error in ask_each(self.due, load):
            if isinstance(error, LrmcError):
                last, problem = self.last(part), f"The {self.noun} of {part.season} were not loaded. {error}"
                is_alarm = self.is_input and bool(last.problem)
                self.held.fetches[part] = replace(last, is_due=True, problem=problem, is_alarm=is_alarm)
                yield part, error

    def take(self, part: Part, stored: pl.DataFrame, gaps: Gaps, is_owed: bool = False) -> pl.DataFrame:
        """Record a reply, and return the rows to store. If rows are owed, it is a problem to have none."""
        last, as_it_is = self.last(part), self.takes_as_it_is(part)
        rows, kept = (gaps.reply, {}) if as_it_is else gaps.merged(last.kept, self.now)
        for heading, items in ("Dropped, as", set(gaps.rows["item"]) - kept.keys()), ("Kept, though", kept):
            if items:
                log.warning("%s the source lacks it:\n%s", heading, summarise(sorted(items)))

        problem = None
        if not as_it_is and (gaps.is_broken or (is_owed and rows.is_empty())):
            lacked = "many of the stored" if kept else "the"
            problem = f"The source lacks {lacked} {self.noun} of {part.season}. {remedy(part.season)}"
        if rows.is_empty():
            # The source may yet fill it, while the season lasts.
            is_agreed = as_it_is or (not problem and self._confirms(part, stored, rows))
            is_confirmed = is_agreed and part.season < running_season(self.now)
        else:
            is_confirmed = not (kept or problem) and self._confirms(part, stored, rows)
        # A problem is asked about again at once. If it lasts it waits for spare calls, unless rows are being kept.
        is_new_problem, is_lasting_problem = bool(problem and not last.problem), bool(problem and last.problem)
        self.held.fetches[part] = Fetch(
            source=self.source.name,
            answered_at=self.now,
            is_due=bool(kept) or is_new_problem,
            is_confirmed=is_confirmed,
            problem=problem,
            is_alarm=is_lasting_problem and (bool(kept) or self.is_input),
            kept=kept,
        )
        return rows

    def _confirms(self, part: Part, stored: pl.DataFrame, rows: pl.DataFrame) -> bool:
        """Whether these rows repeat what the same source gave a day or more ago, after the part had closed."""
        last, closes = self.last(part), self.needed.get(part, self.now)
        was_closed = last.answered_at is not None and closes <= last.answered_at <= self.now - A_DAY
        return (last.is_confirmed or was_closed) and last.source == self.source.name and is_same(rows, stored)

    def save(self) -> None:
        left_alone = {season for season in self.held.sources if Part(GAMES, season) not in self.needed}
        parts = [part for part in self.held.fetches if part in self.needed or part.season in left_alone]
        write_fetches(self.warehouse, {part: self.last(part) for part in parts})


def remedy(season: int) -> str:
    return f"Run again later or, if the source is right, `lrmc refresh --season {season} --allow-shrink`."
