"""What watches a deployment between runs, where Dagster's daemon is running."""

import dagster as dg

from lrmc.warehouse.runs import KILLED, STOPPED, RunRecord, failures, is_any_unsettled
from lrmc_assets.runtime import internals
from lrmc_assets.runtime.graph import STEPS
from lrmc_assets.runtime.watching import Deployment
from lrmc_assets.schedules import JOB_NAME


def healthy_check(deployment: Deployment) -> dg.AssetChecksDefinition:
    @dg.asset_check(asset=deployment.key("publish"))
    def healthy() -> dg.AssetCheckResult:
        """As `lrmc status --check`: no run has failed since the last publish, and the ratings are whole and fresh."""
        alarms = deployment.alarms()
        return dg.AssetCheckResult(passed=not alarms, description=alarms or "Healthy.")

    return healthy


def failure_sensor(deployment: Deployment, status: dg.DagsterRunStatus, cause: str) -> dg.SensorDefinition:
    @dg.run_status_sensor(
        run_status=status,
        name=f"on_run_{status.value.lower()}",
        description="Raises the alarm for a run that could not: one that was killed, or ended before its first step.",
        minimum_interval_seconds=15,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def on_run(context: dg.RunStatusSensorContext) -> None:
        instance, run, db = context.instance, context.dagster_run, deployment.settings.db
        if run.job_name != JOB_NAME and not set(map(deployment.key, [*STEPS, "publish", "site"])) & (
            run.asset_selection or set()
        ):
            return
        is_new = deployment.settle_killed_runs(instance)
        if not any(failure.run_id == run.run_id for failure in failures(db)):
            ended, published = (
                instance.get_run_record_by_id(run.run_id),
                instance.get_latest_materialization_event(deployment.key("publish")),
            )
            is_mended = bool(ended and ended.end_time and published and published.timestamp > ended.end_time)
            RunRecord(db, run.run_id).end(cause, deployment.notify, is_alarm=not is_mended)
            is_new = True
        if is_new:
            deployment.show_answers(instance)

    return on_run


def upkeep_sensor(deployment: Deployment) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
    def upkeep(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Notices what no run's status shows: a killed command, seasons stored from elsewhere, and stale ratings."""
        instance, db = context.instance, deployment.settings.db
        has_news = deployment.settle_killed_runs(instance)
        if not has_news and is_any_unsettled(db):
            return dg.SensorResult(skip_reason="A run is under way, and its end will give the answers.")
        alarms = deployment.alarms()
        cursor = f"{db.exists() and db.stat().st_mtime_ns} {alarms}"
        if has_news or cursor != context.cursor:
            deployment.show_seasons(instance)
            deployment.show_answers(instance, () if has_news else None)
            internals.prune_runs(instance, JOB_NAME)
        return dg.SensorResult(skip_reason=alarms or "Healthy.", cursor=cursor)

    return upkeep


def sensors(deployment: Deployment) -> list[dg.SensorDefinition]:
    return [
        failure_sensor(deployment, dg.DagsterRunStatus.FAILURE, KILLED),
        failure_sensor(deployment, dg.DagsterRunStatus.CANCELED, STOPPED),
        upkeep_sensor(deployment),
    ]
