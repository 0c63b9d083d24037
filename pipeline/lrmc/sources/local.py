"""Games that the user holds: a frame, a file or a folder."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.feeds.feed import Feed, Week
from lrmc.sources.feeds.optional import FEEDS
from lrmc.sources.files.aliases import Named, named_fields
from lrmc.sources.files.contents import READABLE, UNREADABLE, read_bytes
from lrmc.sources.files.games.ids import refuse_mixed_team_ids, refuse_shared_game_ids
from lrmc.sources.files.games.seasons import UNKNOWN_SEASON
from lrmc.sources.files.reading import games_of_files, games_of_table
from lrmc.sources.files.summary import log_reading
from lrmc.sources.files.tables.records import pandas_table, polars_table
from lrmc.sources.files.tables.table import Table
from lrmc.sources.schemas import with_defaults

if TYPE_CHECKING:
    import pandas as pd

_FEED_NAMES = "|".join(feed.saved_as for feed in FEEDS)
_NOT_GAMES = re.compile(rf"\.|~\$|readme|licen[cs]e|({_FEED_NAMES})_\d{{4}}\.json$", re.IGNORECASE)
_SAVED_REPLY = re.compile(r"games_(\d{4})\.json")
_FRAME = "The frame"


def read_games(
    games: str | Path | pl.DataFrame | pd.DataFrame,
    seasons: Callable[[list[int]], Iterable[int]] | None = None,
    columns: Mapping[str, str] | None = None,
) -> pl.DataFrame:
    """The games of a file, a folder or a frame, as `RAW_GAMES`.

    `seasons` is given the seasons there are, in order, and returns those wanted. `columns` gives fields their headers.
    """
    named = named_fields(columns)
    if isinstance(games, str | os.PathLike):
        path = Path(os.path.expanduser(games))  # noqa: PTH111 - Path's own raises for an unknown user.
        held = _HeldGames.of_files(str(path), _game_files(path), named)
    else:
        held = _HeldGames.of_frame(games, named)
    if not held.seasons:
        raise LrmcError(f"{held.name} holds no games.")
    wanted = seasons(list(held.seasons)) if seasons else held.seasons
    return with_defaults(held.games(set(wanted)))


class LocalSource:
    """A file or folder of games. A folder may also hold the optional feeds' saved replies."""

    is_local = True
    charges_by_week = False

    def __init__(self, path: Path, columns: Mapping[str, str] | None = None) -> None:
        self.columns, self._named = dict(columns or {}), named_fields(columns)
        self._path = Path(os.path.expanduser(path))  # noqa: PTH111
        if not os.path.exists(self._path):  # noqa: PTH110 - Path's own raises for an unreadable folder.
            raise LrmcError(f"The source {path} is not cfbd, sportsdataverse, or a file or folder that exists.")
        self.name = str(self._path.absolute())

    def has(self, season: int, feed: Feed | None = None) -> bool:
        return self._saved_reply(feed, season).exists() if feed else season in self._held.seasons

    def games(self, season: int) -> pl.DataFrame:
        return self._held.games({season}, is_quiet=True)

    def feed(self, feed: Feed, season: int, weeks: Sequence[Week] = ()) -> pl.DataFrame:
        path = self._saved_reply(feed, season)
        return feed.parse(str(path), read_bytes(path), season) if path.exists() else feed.empty()

    def _saved_reply(self, feed: Feed, season: int) -> Path:
        return self._path / f"{feed.saved_as}_{season}.json"

    @cached_property
    def _held(self) -> _HeldGames:
        """A run opens its source afresh, and reads the files once."""
        held = _HeldGames.of_files(self.name, _game_files(self._path), self._named)
        if UNKNOWN_SEASON in held.seasons:
            raise LrmcError(
                f"{self.name} has games of no known season. "
                "Add a season or date column, or put the year in the file's name."
            )
        return held


class _HeldGames:
    """Games already parsed, and one-season files that are parsed only when their season is wanted."""

    def __init__(self, name: str, parsed: pl.DataFrame, deferred: dict[Path, int]) -> None:
        self.name, self._parsed, self._deferred = name, parsed, deferred
        self._parsed_seasons = set(parsed["season"].unique())
        self.seasons = sorted(self._parsed_seasons | set(deferred.values()))

    @classmethod
    def of_files(cls, name: str, files: list[Path], named: Named) -> _HeldGames:
        deferred = {file: season for file in files if not named and (season := _only_season(file))}
        return cls(name, games_of_files(name, [file for file in files if file not in deferred], named), deferred)

    @classmethod
    def of_frame(cls, frame: object, named: Named) -> _HeldGames:
        table = _frame_table(frame)
        games = games_of_table(table, named)
        log_reading([table], named, games)
        return cls(table.name, games, {})

    def games(self, seasons: set[int], *, is_quiet: bool = False) -> pl.DataFrame:
        parsed = self._parsed
        if not self._parsed_seasons <= seasons:
            parsed = parsed.filter(pl.col("season").is_in(list(seasons)))
        files = [file for file, season in self._deferred.items() if season in seasons]
        if not files:
            return parsed
        saved = games_of_files(self.name, files, is_quiet=is_quiet)
        if self._parsed.is_empty():
            return saved
        refuse_mixed_team_ids([(str(files[0]), saved), (f"another file in {self.name}", self._parsed)])
        games = pl.concat([saved, parsed])
        refuse_shared_game_ids(self.name, games)
        return games


def _only_season(file: Path) -> int | None:
    """The year of a `games_YYYY.json`, if a quick scan of its bytes bears the name out."""
    if not (match := _SAVED_REPLY.fullmatch(file.name)):
        return None
    stated = set(re.findall(rb'"season"\s*:\s*([^\s,}]*)', read_bytes(file)))
    return int(match[1]) if stated == {match[1].encode()} else None


def _game_files(path: Path) -> list[Path]:
    try:
        if not path.is_dir():
            path.stat()
            return [path]
        files = [
            file
            for file in sorted(path.iterdir())
            if file.suffix.lower() in READABLE | UNREADABLE
            and not _NOT_GAMES.match(file.name)
            and not stat.S_ISDIR(file.stat().st_mode)
        ]
    except OSError as error:
        raise LrmcError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not files:
        raise LrmcError(f"{path} holds no files of games (CSV, TSV, text, JSON, Parquet or xlsx).")
    return files


def _frame_table(frame: object) -> Table:
    if isinstance(frame, pl.DataFrame):
        return polars_table(_FRAME, frame)
    # Whoever has a pandas frame has imported pandas already.
    if "pandas" in sys.modules and isinstance(frame, sys.modules["pandas"].DataFrame):
        return pandas_table(_FRAME, frame)
    raise LrmcError(f"Games must be a path, or a polars or pandas DataFrame, not {type(frame).__name__}.")
