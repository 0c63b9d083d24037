"""Giving a file our tables, views and macros afresh, around whatever an analyst has made in it."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from lrmc.declarations import declarations, names_of, read_sql
from lrmc.errors import LrmcError
from lrmc.warehouse.formats import FORMAT_VERSION, Info, read_info, stamp
from lrmc.warehouse.indexes import Index, indexes_on_ours, refuse_foreign_keys
from lrmc.warehouse.reading import DUCKDB_CONFIG
from lrmc.warehouse.schema import create_schema, identifier, literal

log = logging.getLogger(__name__)


def rebuild(path: Path, rows_from: Path, tables: Iterable[str]) -> list[Index]:
    """Fill `tables` from another file, of this format or an earlier one. A column that it lacks is null.

    Returns the indexes and keys that an analyst had on our tables, which are gone with the old rows.
    """
    with duckdb.connect(path, config=DUCKDB_CONFIG) as connection:
        indexes = indexes_on_ours(connection)
        refuse_foreign_keys(connection, indexes)
        _drop_ours(connection)
        connection.execute(f"ATTACH {literal(rows_from)} AS lrmc_earlier (READ_ONLY)")
        with _using_earlier(connection):
            earlier, earlier_objects = read_info(connection), _objects(connection)
        # An upgrade has said what it renamed in the working file. The publish that follows renames the same.
        _move_namesakes_aside(connection, already_moved=earlier_objects if earlier.is_of_this_release else [])
        connection.begin()
        create_schema(connection)
        _copy_rows(connection, earlier, tables)
        stamp(connection)
        connection.commit()
        # Closing would checkpoint too, but silently: a full disk would go unnoticed.
        connection.execute("CHECKPOINT")
    return [index for index in indexes if index.table in names_of("table")]


@contextmanager
def _using_earlier(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    target = connection.sql("SELECT current_database()").fetchall()[0][0]
    connection.execute("USE lrmc_earlier")
    yield
    connection.execute(f"USE {identifier(target)}")


def _objects(connection: duckdb.DuckDBPyConnection) -> list[tuple[str, str]]:
    return connection.sql(read_sql("own_objects")).fetchall()


def _drop_ours(connection: duckdb.DuckDBPyConnection) -> None:
    ours = [each.split() for each in read_info(connection).objects]
    connection.execute(";".join(["BEGIN", *(f"DROP {kind} IF EXISTS {name}" for kind, name in ours), "COMMIT"]))
    # Frees the dropped tables' blocks for the new rows.
    connection.execute("CHECKPOINT")


def _move_namesakes_aside(connection: duckdb.DuckDBPyConnection, already_moved: list[tuple[str, str]]) -> None:
    """A new release may declare a name that an analyst has used."""
    moved = []
    for kind, name in _objects(connection):
        if name not in declarations() or (kind == "macro") != (declarations()[name].kind == "macro"):
            continue
        try:
            connection.execute(f"ALTER {kind} {name} RENAME TO my_{name}")
        except duckdb.Error as error:
            raise LrmcError(
                f"Your {kind} {name} has a name that lrmc now uses, and could not become my_{name} "
                f"({str(error).splitlines()[0]}). Rename it, and run again."
            ) from None
        if (kind, f"my_{name}") not in already_moved:
            moved.append((kind, name))
    for kind, name in moved:
        note = f"lrmc now uses the name {name}, so your {kind} of that name is my_{name}."
        # DuckDB looks a name up at each query, so what read theirs now reads ours.
        if readers := connection.execute(read_sql("objects_naming"), {"word": name}).fetchall():
            listed = ", ".join(reader for (reader,) in readers)
            note += f" These still say {name}, which is now lrmc's. Write my_{name} where they mean yours: {listed}."
        log.warning("%s", note)


def _copy_rows(connection: duckdb.DuckDBPyConnection, earlier: Info, tables: Iterable[str]) -> None:
    for table in tables:
        if f"table {table}" in earlier.objects:
            had = connection.sql(f"FROM lrmc_earlier.{table}").columns
            shared = ", ".join(column for column in connection.sql(f"FROM {table}").columns if column in had)
            connection.execute(f"INSERT INTO {table} BY NAME SELECT {shared} FROM lrmc_earlier.{table}")
    for version in range(earlier.format_version, FORMAT_VERSION):
        connection.execute(read_sql(f"migrations/from_{version}"))
