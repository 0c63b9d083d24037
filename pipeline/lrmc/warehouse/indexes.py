"""An analyst's indexes on our tables. They could refuse a run's rows, so only the published file has them."""

from collections.abc import Iterable
from typing import NamedTuple

import duckdb

from lrmc.errors import LrmcError
from lrmc.warehouse.formats import read_info


class Index(NamedTuple):
    name: str
    table: str
    sql: str

    @property
    def drop(self) -> str:
        return 'DROP INDEX "{}"'.format(self.name.replace('"', '""'))


def indexes_on_ours(connection: duckdb.DuckDBPyConnection) -> list[Index]:
    found = connection.execute("SELECT index_name, table_name, sql FROM duckdb_indexes() WHERE schema_name = 'main'")
    return [Index(*row) for row in found.fetchall() if f"table {row[1]}" in read_info(connection).objects]


def create_indexes(connection: duckdb.DuckDBPyConnection, indexes: Iterable[Index]) -> None:
    for index in indexes:
        try:
            connection.execute(index.sql)
        except (duckdb.IntegrityError, duckdb.DataError, duckdb.ProgrammingError) as error:
            raise LrmcError(
                f"Your index {index.name} does not fit the new {index.table} ({str(error).splitlines()[0]}), "
                f"so nothing was published. Remove it with `{index.drop}`, and run again."
            ) from None
