"""What keeps an unattended deployment in order: a message on failure, the health check, and a bounded history."""

from pathlib import Path

import dagster as dg

from lrmc.api.connection import connect
from lrmc.errors import LrmcError
from lrmc.notifying import notify_of_failure
from lrmc.settings import Settings
from lrmc.warehouse.failures import KILLED, record_killed_run
from lrmc.warehouse.health import health
from lrmc_assets.assets import publish
from lrmc_assets.resources import WarehouseResource

JOB_NAME = "rate_seasons"
RUNS_KEPT = 100


def notifying_hook(settings: Settings) -> dg.HookDefinition:
    @dg.failure_hook
    def notify(context: dg.HookContext) -> None:
        """For a run's first step that fails with no retry left."""
        if len(context.instance.all_logs(context.run_id, of_type=dg.DagsterEventType.STEP_FAILURE)) <= 1:
            notify_of_failure(settings, str(context.op_exception))

    return notify


def _alarms(warehouse: WarehouseResource) -> str:
    try:
        with connect(warehouse.db) as connection:
            return " ".join(health(connection, Path(warehouse.db)).alarms)
    except LrmcError as error:
        return str(error)


@dg.asset_check(asset=publish)
def healthy(warehouse: WarehouseResource) -> dg.AssetCheckResult:
    """As `lrmc status --check`: the last run did not fail, and in season the ratings are not stale."""
    alarms = _alarms(warehouse)
    return dg.AssetCheckResult(passed=not alarms, description=alarms or None)


def upkeep_sensor(settings: Settings) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=1800, default_status=dg.DefaultSensorStatus.RUNNING)
    def upkeep(context: dg.SensorEvaluationContext, warehouse: WarehouseResource) -> dg.SensorResult:
        """Reports a killed run, prunes old ones, and renews the check `healthy`, as ratings go stale between runs."""
        report_killed_run(context.instance, settings)
        prune_runs(context.instance)
        alarms = _alarms(warehouse)
        answer = alarms or "Healthy."
        # The UI shows only an answer that is newer than the latest publish, so each publish needs its own.
        published = context.instance.get_latest_materialization_event(publish.key)
        cursor = f"{published and published.timestamp} {answer}"
        if cursor == context.cursor:
            return dg.SensorResult(skip_reason=answer)
        event = dg.AssetCheckEvaluation(publish.key, healthy.check_key.name, passed=not alarms, description=answer)
        return dg.SensorResult(asset_events=[event], cursor=cursor)

    return upkeep


def report_killed_run(instance: dg.DagsterInstance, settings: Settings) -> None:
    """It could tell no one, and Dagster would show it as started for ever."""
    if run_id := record_killed_run(settings.db):
        run = instance.get_run_by_id(run_id)
        if run and not run.is_finished:
            instance.report_run_failed(run, KILLED)
        notify_of_failure(settings, KILLED)


def prune_runs(instance: dg.DagsterInstance) -> None:
    """Delete our job's old runs, but for any that a partition still shows as its latest materialization."""
    old = [run.run_id for run in instance.get_runs(dg.RunsFilter(job_name=JOB_NAME))[RUNS_KEPT:] if run.is_finished]
    if not old:
        return
    in_use = set()
    for key in instance.all_asset_keys():
        latest = instance.get_latest_storage_id_by_partition(key, dg.DagsterEventType.ASSET_MATERIALIZATION)
        if ids := list(latest.values()):
            found = instance.fetch_materializations(dg.AssetRecordsFilter(key, storage_ids=ids), limit=len(ids))
            in_use |= {record.run_id for record in found.records}
    for run_id in set(old) - in_use:
        instance.delete_run(run_id)
