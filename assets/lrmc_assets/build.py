"""The one function that assembles the definitions, for the UI, the commands and other people's deployments."""

from collections.abc import Sequence

import dagster as dg

from lrmc.settings import Settings
from lrmc.sources import Source
from lrmc_assets import ASSET_MODULES
from lrmc_assets.publish import site_asset
from lrmc_assets.resources import SourceResource, WarehouseResource
from lrmc_assets.runtime.watching import Deployment, Run
from lrmc_assets.schedules import rating_job, weekly_schedule
from lrmc_assets.sensors import healthy_check, sensors


def build_definitions(
    settings: Settings, *, key_prefix: str | Sequence[str] = (), run: Run | None = None, source: Source | None = None
) -> dg.Definitions:
    """`key_prefix` goes before every asset's key. `run` and `source` are a command's."""
    prefix = [key_prefix] if isinstance(key_prefix, str) else list(key_prefix)
    settings = settings.model_copy(update={"db": settings.db.expanduser().resolve()})
    deployment = Deployment(settings, prefix)
    site = [site_asset(settings.site.expanduser().resolve(), deployment.key("publish"))] if settings.site else []
    return dg.Definitions(
        assets=[*dg.load_assets_from_modules(ASSET_MODULES, key_prefix=prefix or None), *site],
        asset_checks=[healthy_check(deployment)],
        jobs=[rating_job(deployment)],
        schedules=[weekly_schedule(settings)],
        sensors=sensors(deployment),
        resources={
            "warehouse": WarehouseResource(
                db=str(settings.db),
                run_wait_seconds=settings.run_wait_seconds,
                writer_wait_seconds=settings.writer_wait_seconds,
                retry_seconds=settings.retry_seconds,
                given=dg.ResourceDefinition.hardcoded_resource(run or deployment),
            ),
            "source": SourceResource(
                source=settings.source,
                columns=settings.columns,
                corrections=str(settings.corrections.expanduser().resolve()) if settings.corrections else None,
                model=str(settings.model.expanduser().resolve()) if settings.model else None,
                given=dg.ResourceDefinition.hardcoded_resource(source),
            ),
        },
        # A process for each step would spend two seconds on imports for a few milliseconds of work.
        executor=dg.in_process_executor,
    )
