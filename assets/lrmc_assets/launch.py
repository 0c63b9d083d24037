"""Starting Dagster for the command line. Runs and the UI share one instance, beside the working file."""

import json
import logging
import os
import socket
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import dagster as dg
import yaml
from filelock import FileLock
from sqlalchemy.exc import DatabaseError

from lrmc.errors import LrmcError
from lrmc.settings import Settings
from lrmc.tables.upgrading import open_warehouse
from lrmc.warehouse.failures import record_failure
from lrmc.warehouse.files import explaining_disk_errors
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.reading import work_folder
from lrmc_assets.assets import ASSETS, publish
from lrmc_assets.build import build_definitions
from lrmc_assets.resources import DemoSource
from lrmc_assets.schedules import load_config
from lrmc_assets.storage import PooledEventLog
from lrmc_assets.watching import JOB_NAME, prune_runs, report_killed_run

log = logging.getLogger("lrmc.launch")

# Capturing a step's output would take the terminal from the progress display; warnings are events anyway.
INSTANCE_SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},  # the newsletter form that covers the UI
    "retention": {"schedule": {"purge_after_days": 365}, "sensor": {"purge_after_days": 7}},
    "python_logs": {"managed_python_loggers": ["lrmc"], "python_log_level": "INFO"},
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
}
CODE_LOCATION = "lrmc_assets.definitions"


@contextmanager
def open_instance(db: Path) -> Iterator[dg.DagsterInstance]:
    """The user's own DAGSTER_HOME is left alone: its settings, telemetry included, are not ours."""
    home = work_folder(db) / "dagster"
    try:
        with explaining_disk_errors(db), _set_up(home) as instance:
            yield instance
    except (DatabaseError, sqlite3.Error) as error:
        raise LrmcError(
            f"Dagster cannot record the run in {home}: {getattr(error, 'orig', error)}. "
            "Check permissions and free space. That folder holds only run history, and may be deleted."
        ) from None


def _set_up(home: Path) -> dg.DagsterInstance:
    home.mkdir(parents=True, exist_ok=True)
    # Two first runs at once would both create Dagster's tables, which it does on first use.
    with FileLock(home / "setup.lock"):
        file = home / "dagster.yaml"
        storage = {
            "module": PooledEventLog.__module__,
            "class": PooledEventLog.__name__,
            "config": {"base_dir": str(home / "history" / "runs")},
        }
        saved = (yaml.safe_load(file.read_bytes()) if file.exists() else None) or {}
        if (settings := saved | INSTANCE_SETTINGS | {"event_log_storage": storage}) != saved:
            file.write_text(yaml.safe_dump(settings), encoding="utf-8")
        instance = dg.DagsterInstance.from_config(str(home))
        instance.get_runs_count()
        instance.all_asset_keys()
    return instance


def run_job(
    settings: Settings,
    seasons: list[int],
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
        report(step, len(started) / len(ASSETS))
        started.add(step)

    # The command sends the message itself, since it also sees the failures outside the job.
    silent = settings.model_copy(update={"notify": None})
    definitions = build_definitions(silent, source=DemoSource() if is_demo else None, progress=progress)
    job = definitions.resolve_job_def(JOB_NAME)
    if len(seasons) > 1 and not is_demo:
        seasons = _from_the_sources_first(settings, seasons)
    config = load_config(reload, allow_shrink).to_config_dict()
    if only_publish:
        job, config = job.get_subset(asset_selection={publish.key}, asset_check_selection=set()), {}
    with open_instance(settings.db) as instance:
        report_killed_run(instance, settings)
        result = job.execute_in_process(
            run_config={**config, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
            instance=instance,
            raise_on_error=False,
            tags={
                "dagster/asset_partition_range_start": str(seasons[0]),
                "dagster/asset_partition_range_end": str(seasons[-1]),
                # The job's Runs tab lists the runs that have this tag.
                ".dagster/repository": f"__repository__@{CODE_LOCATION}",
            },
        )
        prune_runs(instance)
    if not result.success:
        # A step records its own failure, but not that it was stopped.
        record_failure(settings.db, cause := _cause(result))
        raise LrmcError(cause)
    return [
        int(event.partition)
        for event in result.get_asset_materialization_events()
        if event.asset_key == publish.key and event.partition
    ]


def _from_the_sources_first(settings: Settings, seasons: list[int]) -> list[int]:
    """Dagster counts a run's whole range as done, so the seasons before the source's first are cut off here."""
    with open_warehouse(settings.db, settings.run_wait_seconds, settings.writer_wait_seconds) as warehouse:
        source, stored = settings.open_source(read_info(warehouse.connection)), warehouse.seasons_where("NOT is_absent")
    first = next((season for season in seasons if season in stored or source.has(season)), seasons[0])
    if first > seasons[0]:
        log.warning("The source %s starts in %s, so earlier seasons were passed over.", source.name, first)
    return seasons[seasons.index(first) :]


def serve(settings: Settings, port: int) -> NoReturn:
    """Become Dagster's web server and daemon, on loopback. They read our settings from the environment."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise LrmcError(
            f"Cannot serve on port {port}: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None
    with open_instance(settings.db) as instance:
        home = instance.root_directory
    given = settings.model_dump(include={"db", "source", "corrections", "site"}, exclude_none=True)
    given |= {"columns": json.dumps(settings.columns)} if settings.columns else {}
    environment = os.environ | {f"LRMC_{name.upper()}": str(value) for name, value in given.items()}
    environment["DAGSTER_HOME"] = home
    command = ["dagster", "dev", "--module-name", CODE_LOCATION, "--host", "127.0.0.1", "--port", str(port)]
    # It advises `dg dev` instead, which is a separate install and means nothing to someone who ran `lrmc ui`.
    python = [sys.executable, "-W", "ignore:Function `dev_command` is superseded"]
    os.execve(sys.executable, [*python, "-m", *command], environment)


def _cause(result: dg.ExecuteInProcessResult) -> str:
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if failure.user_failure_data:
            return str(failure.user_failure_data.description)
        cause = failure.error and (failure.error.cause or failure.error)
        if cause and cause.cls_name != "DagsterExecutionInterruptedError":
            return f"{event.step_key} failed: {cause.message.strip()} (`lrmc ui` has the details)"
    return "The run was stopped. The next one finishes its work."
