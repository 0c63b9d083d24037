"""An analyst's indexes and keys on our tables. They could refuse a run's rows, so only the published file has them."""

from collections.abc import Sequence
from typing import NamedTuple

import duckdb

from lrmc.errors import LrmcError
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.schema import identifier

_INDEXES = "SELECT index_name, table_name, sql FROM duckdb_indexes() WHERE schema_name = 'main'"
_KEYS = """
    SELECT constraint_text, table_name FROM duckdb_constraints()
    WHERE schema_name = 'main' AND constraint_type IN ('PRIMARY KEY', 'UNIQUE')
"""
_REFERRERS = """
    SELECT DISTINCT table_name FROM duckdb_constraints()
    WHERE schema_name = 'main' AND lower(referenced_table) = lower($table) AND lower(table_name) <> lower($table)
"""


class Index(NamedTuple):
    label: str
    table: str
    create: str
    drop: str


def indexes_on_ours(connection: duckdb.DuckDBPyConnection) -> list[Index]:
    """In the order in which they can be dropped: a key takes its table's indexes with it."""
    indexes = [
        Index(f"index {name}", table, sql, f"DROP INDEX {identifier(name)}")
        for name, table, sql in connection.execute(_INDEXES).fetchall()
    ]
    keys = [
        Index(key, table, f"ALTER TABLE {table} ADD {key}", _dropping_keys(connection, table))
        for key, table in connection.execute(_KEYS).fetchall()
    ]
    return [index for index in indexes + keys if f"table {index.table}" in read_info(connection).objects]


def create_indexes(connection: duckdb.DuckDBPyConnection, indexes: Sequence[Index]) -> None:
    """Keys go first, since DuckDB adds none to a table that has an index."""
    for index in reversed(indexes):
        try:
            connection.execute(index.create)
        except (duckdb.IntegrityError, duckdb.DataError, duckdb.ProgrammingError) as error:
            raise LrmcError(
                f"Your {index.label} does not fit the new {index.table} ({str(error).splitlines()[0]}), "
                f"so nothing was published. Remove it with `{index.drop}`, and run again."
            ) from None


def refuse_foreign_keys(connection: duckdb.DuckDBPyConnection, indexes: Sequence[Index]) -> None:
    """DuckDB cannot replace a table that a foreign key refers to."""
    for table in dict.fromkeys(index.table for index in indexes):
        for referrer in _referrers(connection, table):
            raise LrmcError(
                f"Your table {referrer} has a foreign key to {table}, which lrmc must replace, so nothing was "
                f"published. `{_dropping_keys(connection, referrer)}` keeps its rows without its keys and indexes. "
                "Then run again."
            )


def _referrers(connection: duckdb.DuckDBPyConnection, table: str) -> list[str]:
    return [name for (name,) in connection.execute(_REFERRERS, {"table": table}).fetchall()]


def _dropping_keys(connection: duckdb.DuckDBPyConnection, table: str) -> str:
    """DuckDB cannot drop a key, so the table is made again, after any that refer to it."""
    before = [_dropping_keys(connection, referrer) for referrer in _referrers(connection, table)]
    return "; ".join([*before, f"CREATE OR REPLACE TABLE {identifier(table)} AS FROM {identifier(table)}"])
