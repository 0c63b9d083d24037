"""What stands between the assets and Dagster: the decorators, the checks, and the running and reporting of a step."""

from lrmc_assets.runtime.checks import Check, sql_check
from lrmc_assets.runtime.decorators import Asset, Events, fetched_table, table

__all__ = ["Asset", "Check", "Events", "fetched_table", "sql_check", "table"]
