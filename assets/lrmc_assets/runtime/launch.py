"""Starting Dagster for the command line: one run in this process, or the UI."""

import json
import os
import socket
import sys
from collections.abc import Callable
from functools import cache
from typing import NoReturn

import dagster as dg

from lrmc.errors import LrmcError
from lrmc.ingest.ranges import clipped, may_be_unscheduled
from lrmc.settings import Settings
from lrmc.sources import Source
from lrmc.sources.simulated import SimulatedLeague
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.runs import STOPPED, RunRecord
from lrmc.wording import spans
from lrmc_assets.build import build_definitions
from lrmc_assets.runtime import internals
from lrmc_assets.runtime.graph import STEPS
from lrmc_assets.runtime.instance import instance_folder, open_instance
from lrmc_assets.runtime.running import open_warehouse
from lrmc_assets.runtime.watching import Deployment, Run
from lrmc_assets.schedules import JOB_NAME, load_config

_demo_league = cache(SimulatedLeague)


def run_job(
    settings: Settings,
    seasons: list[int],
    record: RunRecord,
    report: Callable[[str, float], None],
    *,
    reload: bool = False,
    allow_shrink: bool = False,
    is_demo: bool = False,
    only_publish: bool = False,
) -> list[int]:
    """Run the job in this process, and return the seasons published. `report` hears each step, and the share done."""
    started: set[str] = set()

    def progress(step: str) -> None:
        report(step, len(started) / (len(STEPS) + 1))
        started.add(step)

    run = Run(Deployment(settings), record, progress)
    with open_instance(settings.db) as instance:
        try:
            source: Source | None = _demo_league() if is_demo else None
            if not (is_demo or only_publish) and (len(seasons) > 1 or may_be_unscheduled(seasons[-1])):
                source, possible = _within_the_source(settings, seasons)
                seasons, reload = possible, reload and possible[-1] in seasons
            config = None if only_publish else load_config(reload, allow_shrink)
            cause = _execute(run, instance, source, seasons, config)
        except (LrmcError, KeyboardInterrupt) as error:
            cause = str(error) or STOPPED
        run.end(instance, cause)
        internals.prune_runs(instance, JOB_NAME)
    if cause:
        raise LrmcError(cause)
    return run.published


def _within_the_source(settings: Settings, seasons: list[int]) -> tuple[Source, list[int]]:
    with open_warehouse(settings.db, settings.run_wait_seconds, settings.writer_wait_seconds) as warehouse:
        source = settings.open_source(read_info(warehouse.connection))
        if not (possible := clipped(warehouse, source, seasons)):
            raise LrmcError(f"There is nothing to rate yet. Rate last season with --season {seasons[0] - 1}.")
    return source, possible


def _execute(
    run: Run, instance: dg.DagsterInstance, source: Source | None, seasons: list[int], config: dg.RunConfig | None
) -> str | None:
    """The whole job, or with no `config` only what needs no source. Returns the cause of a failure."""
    job = build_definitions(run.deployment.settings, run=run, source=source).resolve_job_def(JOB_NAME)
    job.execute_in_process(
        run_config=(config.to_config_dict() if config else {})
        | {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
        asset_selection=None if config else [run.key(name) for name in ("fbs_games", "models", "publish")],
        instance=instance,
        run_id=run.record.run_id,
        raise_on_error=False,
        tags={
            "dagster/asset_partition_range_start": str(seasons[0]),
            "dagster/asset_partition_range_end": str(seasons[-1]),
            "seasons": spans(seasons),
            **internals.RUNS_TAB_TAG,
        },
    )
    recorded = instance.get_run_by_id(run.record.run_id)
    return None if recorded and recorded.is_success else run.cause or STOPPED


def serve(settings: Settings, port: int) -> NoReturn:
    """Become Dagster's web server and daemon, on loopback. They read our settings from the environment."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise LrmcError(
            f"Cannot serve on port {port}: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None
    with open_instance(settings.db) as instance:
        deployment = Deployment(settings)
        deployment.settle_killed_runs(instance)
        deployment.show_seasons(instance)
    given = settings.model_dump(include={"db", "source", "corrections", "model", "site"}, exclude_none=True)
    given |= {"columns": json.dumps(settings.columns)} if settings.columns else {}
    environment = os.environ | {f"LRMC_{name.upper()}": str(value) for name, value in given.items()}
    environment["DAGSTER_HOME"] = str(instance_folder(settings.db))
    command = ["dagster", "dev", "--module-name", internals.CODE_LOCATION, "--host", "127.0.0.1", "--port", str(port)]
    # It advises `dg dev` instead, which is a separate install and means nothing to someone who ran `lrmc ui`.
    python = [sys.executable, "-W", "ignore:Function `dev_command` is superseded"]
    os.execve(sys.executable, [*python, "-m", *command], environment)
