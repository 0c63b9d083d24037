"""The Dagster instance that the commands and `lrmc ui` share, beside the working file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import yaml
from filelock import FileLock
from sqlalchemy.exc import DatabaseError

from lrmc.errors import LrmcError
from lrmc.warehouse.files import explaining_disk_errors
from lrmc.warehouse.reading import work_folder
from lrmc_assets.runtime.internals import EVENT_BATCHES, PooledEventLog

# Capturing a step's output would take the terminal from the progress display; warnings are events anyway.
INSTANCE_SETTINGS = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},  # the newsletter form that covers the UI
    "retention": {"schedule": {"purge_after_days": 365}, "sensor": {"purge_after_days": 7}},
    "python_logs": {"managed_python_loggers": ["lrmc"], "python_log_level": "INFO"},
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
}


@contextmanager
def open_instance(db: Path) -> Iterator[dg.DagsterInstance]:
    """The user's own DAGSTER_HOME is left alone: its settings, telemetry included, are not ours."""
    home = instance_folder(db)
    os.environ.update(EVENT_BATCHES)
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
        instance = dg.DagsterInstance.local_temp(str(home))
        instance.get_run_records(limit=1)
        instance.get_asset_keys()
    return instance


def instance_folder(db: Path) -> Path:
    return work_folder(db) / "dagster"
