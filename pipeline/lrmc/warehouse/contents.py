"""The table `lrmc_contents`: what each table holds of each season, and whether that must be redone.

It is written in the same transaction as the rows that it describes, which Dagster's event log is not.
"""

from collections import defaultdict
from collections.abc import Iterable

import duckdb

from lrmc.clock import utc_now
from lrmc.warehouse.reading import among


def row_counts(connection: duckdb.DuckDBPyConnection, table: str) -> dict[int, int]:
    """Of each stored season."""
    rows = connection.execute(f"SELECT season, row_count FROM lrmc_contents WHERE table_name = '{table}' ORDER BY 1")
    return dict(rows.fetchall())


def seasons_by_table(connection: duckdb.DuckDBPyConnection, where: str = "true") -> defaultdict[str, set[int]]:
    """The stored seasons whose rows of `lrmc_contents` meet a condition."""
    rows = connection.execute(f"SELECT table_name, list(season) FROM lrmc_contents WHERE {where} GROUP BY 1 ORDER BY 1")
    return defaultdict(set, {table: set(seasons) for table, seasons in rows.fetchall()})


def record(connection: duckdb.DuckDBPyConnection, table: str, seasons: list[int], is_fetched: bool) -> set[int]:
    """Note that the table's rows of these seasons are up to date. Returns those whose rows differ from before."""
    where = f"table_name = '{table}' AND {among(seasons)}"
    before = connection.execute(f"DELETE FROM lrmc_contents WHERE {where} RETURNING season, digest").fetchall()
    after = connection.execute(
        f"INSERT INTO lrmc_contents SELECT '{table}', *, ?, false FROM ({_measures(table, seasons, is_fetched)}) "
        "RETURNING season, digest",
        [utc_now()],
    ).fetchall()
    return {season for season, _ in set(after) - set(before)}


def measure_again(connection: duckdb.DuckDBPyConnection) -> None:
    """For a migration, which changes the fetched tables' columns but not when their rows were fetched."""
    for table, seasons in seasons_by_table(connection).items():
        connection.execute(
            f"UPDATE lrmc_contents SET row_count = now.row_count, digest = now.digest "
            f"FROM ({_measures(table, list(seasons), is_fetched=True)}) AS now "
            f"WHERE table_name = '{table}' AND lrmc_contents.season = now.season"
        )


def edited(connection: duckdb.DuckDBPyConnection, table: str, is_fetched: bool) -> set[int]:
    """The seasons whose rows are not those that a run wrote."""
    written = dict(
        connection.execute("SELECT season, digest FROM lrmc_contents WHERE table_name = ?", [table]).fetchall()
    )
    measures = connection.execute(_measures(table, list(written), is_fetched)).fetchall()
    return {season for season, _, digest in measures if digest != written[season]}


def mark_pending(connection: duckdb.DuckDBPyConnection, work: Iterable[tuple[str, set[int]]]) -> None:
    if where := " OR ".join(f"table_name = '{table}' AND {among(seasons)}" for table, seasons in work if seasons):
        connection.execute(f"UPDATE lrmc_contents SET is_pending = true WHERE {where}")


def _measures(table: str, seasons: list[int], is_fetched: bool) -> str:
    # DuckDB's own hash is far faster, but may change between its releases. That only costs a recomputation.
    row_digest = "md5_number(concat_ws('|', *COLUMNS(*))) % 1e18::BIGINT" if is_fetched else "hash(*COLUMNS(*))"
    return f"""
        SELECT season, coalesce(row_count, 0) AS row_count, coalesce(digest, '') AS digest
        FROM (SELECT unnest({seasons}::INTEGER[]) AS season)
        LEFT JOIN (
            SELECT season, count(*) AS row_count, sum({row_digest})::VARCHAR AS digest
            FROM {table} WHERE {among(seasons)} GROUP BY season
        ) USING (season)
    """
