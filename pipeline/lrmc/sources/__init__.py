"""Bytes in, one table of games out: the API, the public files and a user's files."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol

import polars as pl

from lrmc.errors import LrmcError, QuotaError, TransientError
from lrmc.sources.feeds.feed import Feed, Week
from lrmc.sources.local import LocalSource, read_games

__all__ = ["Source", "ask_each", "open_source", "read_games"]


class Source(Protocol):
    """Where seasons come from. A season that the source lacks is an empty frame."""

    name: str
    is_local: bool
    charges_by_week: bool

    def has(self, season: int, feed: Feed | None = None) -> bool:
        """Whether the source should have the season's games, or its rows of a feed. This asks no network."""

    def games(self, season: int) -> pl.DataFrame:
        """The season's games, as `RAW_GAMES`."""

    def feed(self, feed: Feed, season: int, weeks: Sequence[Week] = ()) -> pl.DataFrame:
        """The season's rows of an optional feed's table. A source that charges by the week gives only `weeks`."""


def open_source(
    source: str | None,
    *,
    api_key: str | None,
    cfbd_url: str | None = None,
    sportsdataverse_url: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Source:
    """Open `cfbd`, `sportsdataverse` or a path. The default is the API when there is a key for it."""
    api_key = (api_key or "").strip()
    source = source or ("cfbd" if api_key else "sportsdataverse")
    if columns and source in ("cfbd", "sportsdataverse"):
        raise LrmcError(f"--column is for a file or folder, and the source is {source}.")
    # The HTTP libraries are slow to import, and files need none of them.
    if source == "cfbd":
        from lrmc.sources.feeds.cfbd_api import CfbdSource

        return CfbdSource(api_key, cfbd_url)
    if source == "sportsdataverse":
        from lrmc.sources.feeds.sportsdataverse import SportsdataverseSource

        return SportsdataverseSource(sportsdataverse_url)
    return LocalSource(Path(source), columns)


def ask_each[Question, Answer](
    questions: Iterable[Question], ask: Callable[[Question], Answer]
) -> Iterator[tuple[Question, Answer | LrmcError]]:
    """Each question's reply or error. After an outage or a spent quota, the rest get that error with no request."""
    outage: LrmcError | None = None
    reply: Answer | LrmcError
    for question in questions:
        try:
            reply = outage or ask(question)
        except LrmcError as error:
            reply = error
            if isinstance(error, TransientError | QuotaError):
                outage = error
        yield question, reply
