"""What the UI shows about a table and about each materialization."""

from functools import cache
from typing import Any

import dagster as dg
import duckdb
import polars as pl

from lrmc.warehouse.lookup import spans
from lrmc.warehouse.reading import DUCKDB_CONFIG
from lrmc.warehouse.schema import TABLES, columns, create_tables


@cache
def column_schemas() -> dict[str, dg.TableSchema]:
    with duckdb.connect(config=DUCKDB_CONFIG) as connection:
        create_tables(connection)
        return {
            table: dg.TableSchema([dg.TableColumn(**vars(column)) for column in columns(connection, table)])
            for table in TABLES
        }


def materialized(table: str, seasons: list[int], rows: pl.DataFrame) -> dg.MaterializeResult[None]:
    """Dagster repeats this for each season of the run, so the details say which season they are of."""
    metadata: dict[str, Any] = {"seasons": spans(seasons), "rows": rows.height}
    if rows.height and table in ("logit_params", "ratings"):
        latest = rows.filter(pl.col("season") == seasons[-1])
        metadata |= latest.row(0, named=True) if table == "logit_params" else _top_ten(latest)
    return dg.MaterializeResult(metadata=metadata)


def _top_ten(ratings: pl.DataFrame) -> dict[str, object]:
    best = ratings.select("rank", "team", "wins", "losses", pl.col("rating", "lrmc_rating").round(2)).head(10)
    return {
        "season": ratings["season"][0],
        "week": ratings["week"][0],
        "top_ten": dg.MetadataValue.table([dg.TableRecord(row) for row in best.to_dicts()]),
    }
