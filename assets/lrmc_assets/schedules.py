"""The one job, and the schedule that runs it in season."""

from contextlib import suppress
from typing import Any

import dagster as dg

from lrmc.clock import running_season
from lrmc.errors import LrmcError
from lrmc.ingest.ranges import clipped, may_be_unscheduled
from lrmc.settings import Settings
from lrmc.sources.feeds.optional import FEEDS
from lrmc.warehouse.formats import read_info
from lrmc_assets.resources import RETRIES_TAG
from lrmc_assets.runtime.decorators import LoadConfig
from lrmc_assets.runtime.running import open_warehouse
from lrmc_assets.runtime.watching import Deployment

JOB_NAME = "rate_seasons"


def rating_job(deployment: Deployment) -> Any:
    """With its own selection and executor, so that it also fits inside a larger deployment."""
    return dg.define_asset_job(
        JOB_NAME,
        selection=dg.AssetSelection.assets(deployment.key("raw_games")).downstream(),
        description="Load, rate, check and publish a range of seasons.",
        executor_def=dg.in_process_executor,
    )


def load_config(reload: bool, allow_shrink: bool = False) -> dg.RunConfig:
    # A feed follows its games' reload by itself.
    feeds = {feed.table: LoadConfig(allow_shrink=True) for feed in FEEDS if allow_shrink}
    return dg.RunConfig(ops={"raw_games": LoadConfig(reload=reload, allow_shrink=allow_shrink)} | feeds)


def weekly_schedule(settings: Settings) -> dg.ScheduleDefinition:
    @dg.schedule(
        job_name=JOB_NAME,
        cron_schedule="0 10 * 1,8-12 0,1,3,4",
        execution_timezone="America/New_York",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def weekly_refresh(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Reload the running season on Sunday, Monday, Wednesday and Thursday mornings, from August through January.

        That is after the keyless files' daily build, the polls, selection day and the committee's Tuesday ranking,
        which reaches the keyless files on Wednesday evening.
        """
        season = running_season(context.scheduled_execution_time)
        if may_be_unscheduled(season):
            # If the source cannot be asked, the run will say why.
            with suppress(LrmcError), open_warehouse(settings.db) as warehouse:
                if clipped(warehouse, settings.open_source(read_info(warehouse.connection)), [season]) != [season]:
                    return dg.SkipReason(f"The source has no schedule yet for {season}.")
        return dg.RunRequest(partition_key=str(season), run_config=load_config(reload=True), tags={RETRIES_TAG: "5"})

    return weekly_refresh
