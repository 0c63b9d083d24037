"""All that goes beyond Dagster's public interface. No result or alarm depends on it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self
from weakref import WeakSet

import dagster as dg
import sqlalchemy
from dagster._core.storage.event_log import SqlEventLogStorageTable, SqliteEventLogStorage

CODE_LOCATION = "lrmc_assets.definitions"
# The job's Runs tab lists only the runs that have this tag.
RUNS_TAB_TAG = {".dagster/repository": f"__repository__@{CODE_LOCATION}"}
RUNS_KEPT = 100
# With this variable, Dagster hands the storage all of an asset's seasons at once.
EVENT_BATCHES = {"DAGSTER_EVENT_BATCH_SIZE": "1000"}
_BUSY_SECONDS = 60


class PooledEventLog(SqliteEventLogStorage):
    """The stock storage's files, without its leftovers, or its cost of connecting and committing for each event."""

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        # The web server reads many runs, and each has its own database.
        self._engine = lru_cache(maxsize=8)(self._new_engine)
        self._engines: WeakSet[sqlalchemy.Engine] = WeakSet()
        # The stock storage reads its schema again for each event.
        self._table_names = cache(lambda: sqlalchemy.inspect(self._engine("index")).get_table_names())
        self._has_index_columns = cache(self.has_asset_key_index_cols)
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._engine(run_id).begin()

    def index_connection(self) -> AbstractContextManager[sqlalchemy.Connection]:
        return self._engine("index").begin()

    def has_table(self, table_name: str) -> bool:
        return table_name in self._table_names()

    def _has_asset_key_index_cols_on_connection(self, conn: sqlalchemy.Connection) -> bool:
        return self._has_index_columns()

    def store_event_batch(self, events: Sequence[dg.EventLogEntry]) -> None:
        """As the Postgres storage does: each asset's events together, with only the last as its latest."""
        for key, its_events in groupby(events, lambda event: event.get_dagster_event().asset_key):
            if key:
                self._store_events_of_asset(list(its_events))
            else:
                super().store_event_batch(list(its_events))

    def _store_events_of_asset(self, events: list[dg.EventLogEntry]) -> None:
        rows, insert = [self._event_to_row(event) for event in events], SqlEventLogStorageTable.insert()
        with self.run_connection(events[0].run_id) as run:
            run.execute(insert, rows)
        with self.index_connection() as index:
            ids = [index.execute(insert, row).lastrowid for row in rows]
            self._store_asset_event_tags(index, events, ids)
            self._store_asset_event(index, events[-1], ids[-1])

    def delete_events(self, run_id: str) -> None:
        """The stock storage keeps a deleted run's file and its checks' results, which is most of its size."""
        super().delete_events(run_id)
        with self.index_connection() as index:
            index.execute(sqlalchemy.text("DELETE FROM asset_check_executions WHERE run_id = :id"), {"id": run_id})
        self._engine(run_id).dispose()
        for ending in "", "-wal", "-shm":
            Path(self.path_for_shard(run_id) + ending).unlink(missing_ok=True)

    def dispose(self) -> None:
        """Closing a database folds in its write-ahead log, which is megabytes for each run."""
        for engine in self._engines:
            engine.dispose()
        super().dispose()

    def _new_engine(self, shard: str) -> sqlalchemy.Engine:
        with super().run_connection(shard):
            pass  # which creates the database and its tables
        engine = sqlalchemy.create_engine(self.conn_string_for_shard(shard), connect_args={"timeout": _BUSY_SECONDS})
        # With a write-ahead log this is still safe from damage: a power cut can only lose the last events.
        sqlalchemy.event.listen(
            engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=NORMAL")
        )
        self._engines.add(engine)
        return engine


def close_run(instance: dg.DagsterInstance, run_id: str, cause: str) -> None:
    """Dagster would show a killed run as started for ever."""
    if (run := instance.get_run_by_id(run_id)) and not run.is_finished:
        instance.report_run_failed(run, cause)


def prune_runs(instance: dg.DagsterInstance, job_name: str) -> None:
    """In the instance that lrmc keeps, and no other, delete old runs that are no partition's latest."""
    if not isinstance(instance.event_log_storage, PooledEventLog):
        return
    old = {run.run_id for run in instance.get_runs(dg.RunsFilter(job_name=job_name))[RUNS_KEPT:] if run.is_finished}
    for key in instance.get_asset_keys() if old else ():
        latest = instance.get_latest_storage_id_by_partition(key, dg.DagsterEventType.ASSET_MATERIALIZATION)
        if ids := list(latest.values()):
            found = instance.fetch_materializations(dg.AssetRecordsFilter(key, storage_ids=ids), limit=len(ids))
            old -= {record.run_id for record in found.records}
    for run_id in old:
        instance.delete_run(run_id)
