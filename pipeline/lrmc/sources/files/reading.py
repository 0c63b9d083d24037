"""The way from files to games: bytes, tables, named columns, typed values, games."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lrmc.sources.files.aliases import Named
from lrmc.sources.files.columns import game_columns, is_games_header
from lrmc.sources.files.contents import read_contents
from lrmc.sources.files.games import raw_games
from lrmc.sources.files.summary import log_reading
from lrmc.sources.files.tables import tables_in
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import typed_values


def games_of_files(name: str, paths: Sequence[Path], named: Named = (), *, is_quiet: bool = False) -> pl.DataFrame:
    contents = (read_contents(path) for path in paths)
    tables = [table for each in contents for table in tables_in(each, is_games_header, named)]
    columns = game_columns(tables, named)
    values = [typed_values(each) for each in columns]
    games = raw_games(name, values)
    if not is_quiet:
        log_reading(tables, named, games)
    return games


def games_of_table(table: Table, named: Named = (), *, is_feed: bool = False) -> pl.DataFrame:
    """A frame or a feed's reply is a table already, so it takes only the last three stages."""
    values = [typed_values(each, is_feed=is_feed) for each in game_columns([table], named)]
    return raw_games(table.name, values, is_feed=is_feed)
