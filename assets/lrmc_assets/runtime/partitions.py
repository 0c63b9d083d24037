"""One partition for each season. A new one appears on 1 August."""

import dagster as dg

from lrmc.clock import FIRST_SEASON, SEASON_START_MONTH

SEASONS = dg.TimeWindowPartitionsDefinition(
    start=str(FIRST_SEASON), cron_schedule=f"0 0 1 {SEASON_START_MONTH} *", fmt="%Y", end_offset=1
)


def requested_seasons(context: dg.AssetExecutionContext) -> list[int]:
    keys = context.partition_key_range
    return list(range(int(keys.start), int(keys.end) + 1))
