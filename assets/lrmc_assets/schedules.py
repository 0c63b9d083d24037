"""The one job, and the schedule that runs it in season."""

from typing import TYPE_CHECKING

import dagster as dg

from lrmc.clock import running_season
from lrmc.settings import Settings
from lrmc.sources.feeds.optional import FEEDS
from lrmc_assets.assets import ASSETS, LoadConfig
from lrmc_assets.resources import RETRIES_TAG
from lrmc_assets.watching import JOB_NAME, healthy, notifying_hook

if TYPE_CHECKING:
    from dagster._core.definitions.unresolved_asset_job_definition import UnresolvedAssetJobDefinition


def rating_job(settings: Settings) -> "UnresolvedAssetJobDefinition":
    """With its own selection and executor, so that it also fits inside a larger deployment."""
    return dg.define_asset_job(
        JOB_NAME,
        selection=dg.AssetSelection.assets(ASSETS[0]).downstream().materializable() - dg.AssetSelection.checks(healthy),
        description="Load, rate, check and publish a range of seasons.",
        executor_def=dg.in_process_executor,
        hooks={notifying_hook(settings)} if settings.notify else None,
    )


def load_config(reload: bool, allow_shrink: bool = False) -> dg.RunConfig:
    # A feed follows its games' reload by itself.
    feeds = {feed.table: LoadConfig(allow_shrink=True) for feed in FEEDS if allow_shrink}
    return dg.RunConfig(ops={"raw_games": LoadConfig(reload=reload, allow_shrink=allow_shrink)} | feeds)


@dg.schedule(
    job_name=JOB_NAME,
    cron_schedule="0 10 * 1,8-12 0,1,3,4",
    execution_timezone="America/New_York",
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
def weekly_refresh(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
    """Reload the running season on Sunday, Monday, Wednesday and Thursday mornings, from August through January.

    That is after the keyless files' daily build, the polls, selection day and the committee's Tuesday ranking,
    which reaches the keyless files only on Wednesday evening.
    """
    return dg.RunRequest(
        partition_key=str(running_season(context.scheduled_execution_time)),
        run_config=load_config(reload=True),
        tags={RETRIES_TAG: "5"},
    )
