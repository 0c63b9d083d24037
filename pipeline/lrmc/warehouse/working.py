"""The working file: one run at a time writes it, one transaction for each asset."""

import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl
from filelock import FileLock, Timeout

from lrmc.errors import LrmcError, TransientError
from lrmc.warehouse import contents, frames
from lrmc.warehouse.files import copy_access, copy_to, explaining_disk_errors, holding, wal_of
from lrmc.warehouse.formats import FORMAT_VERSION, Info, read_info, stamp
from lrmc.warehouse.indexes import indexes_on_ours
from lrmc.warehouse.reading import DUCKDB_CONFIG, RUN_LOCK, SEAL, HeldError, among, work_folder
from lrmc.warehouse.schema import create_schema


@dataclass(frozen=True)
class _ArrowStream:
    """Handed a polars frame itself, DuckDB imports pyarrow, which is slow to load."""

    frame: pl.DataFrame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.frame.__arrow_c_stream__(requested_schema)


class Tables:
    """Reading by season, from the working or the published file."""

    def __init__(self, connection: duckdb.DuckDBPyConnection | None) -> None:
        self._connection = connection

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        assert self._connection
        return self._connection

    def read(self, table: str, seasons: Iterable[int]) -> pl.DataFrame:
        return frames.read_seasons(self.connection, table, seasons)

    def seasons_where(self, condition: str) -> set[int]:
        return {row[0] for row in self.connection.execute(f"SELECT season FROM seasons WHERE {condition}").fetchall()}


class Warehouse(Tables):
    """The working file, open. Get one from `open_working_file`, which holds the lock."""

    def __init__(self, db: Path, writer_wait_seconds: float, path: Path | None = None) -> None:
        super().__init__(None)
        self.db, self.writer_wait_seconds = db, writer_wait_seconds
        self.folder = work_folder(db)
        # DuckDB writes a file's stem into an analyst's indexes, and version 1.1 needs it to match.
        self.path = path or self.folder / f"{db.stem}.duckdb"
        self.is_copy_of_published = False
        self.readers: Mapping[str, Mapping[str, int]] = {}  # each step, with the tables that it reads and how far back
        self._scratch = self.folder / "scratch"

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        if self._connection is None:
            self._connection = duckdb.connect(self.path, config=DUCKDB_CONFIG)
        return self._connection

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with explaining_disk_errors(self.db):
            self.connection.begin()
            try:
                yield
            except BaseException:
                self.connection.rollback()
                raise
            self.connection.commit()

    def store(self, table: str, rows: pl.DataFrame, seasons: list[int], is_fetched: bool = True) -> None:
        """Replace these seasons, and leave pending all that reads them. The caller holds the transaction."""
        if seasons:
            self.replace(table, rows, seasons)
            self.mark_readers_pending(table, seasons, contents.record(self.connection, table, seasons, is_fetched))

    def mark_readers_pending(self, table: str, written: Iterable[int], changed: Iterable[int] = ()) -> None:
        """The readers redo each season written, as Dagster expects, and the later ones that read a changed season."""
        work = (
            (step, {*written, *(season + ahead for season in changed for ahead in range(inputs[table] + 1))})
            for step, inputs in self.readers.items()
            if table in inputs
        )
        contents.mark_pending(self.connection, work)

    def forget(self, seasons: set[int]) -> None:
        """Delete all that is stored of these seasons, but for what was published."""
        for table in (
            {*contents.seasons_by_table(self.connection), "lrmc_contents"} - {"corrections"} if seasons else ()
        ):
            self.replace(table, pl.DataFrame(), seasons)
            self.mark_readers_pending(table, written=[], changed=seasons)

    def edited_seasons(self, table: str) -> set[int]:
        """The seasons of a fetched table that someone has edited, which only a fetch can put right."""
        return contents.seasons_by_table(self.connection, "is_pending")[table]

    def replace(self, table: str, rows: pl.DataFrame, seasons: Iterable[int]) -> None:
        self.connection.execute(f"DELETE FROM {table} WHERE {among(seasons)}")
        self.insert(table, rows)

    def insert(self, table: str, rows: pl.DataFrame) -> None:
        if rows.height:
            self.connection.register("incoming", _ArrowStream(rows))
            self.connection.execute(f"INSERT INTO {table} BY NAME FROM incoming")
            self.connection.unregister("incoming")

    def scratch_file(self) -> Path:
        """A path never used before, since DuckDB caches by path, that keeps the published file's name."""
        return Path(tempfile.mkdtemp(dir=self._scratch)) / self.db.name

    def adopt(self, copy: Path) -> None:
        """Make `copy`, a published file's bytes, the working file."""
        self.close()
        wal_of(self.path).unlink(missing_ok=True)
        copy.replace(self.path)
        self._guard_like_published()

    def start(self) -> None:
        """Make the working file ready for a run's writes."""
        self._open_or_rebuild()
        for index in indexes_on_ours(self.connection):
            # Without the seal, the next publish starts from the published file, which still has the index.
            (self.folder / SEAL).unlink(missing_ok=True)
            self.connection.execute(index.drop)

    def _open_or_rebuild(self) -> None:
        """Open the working file, first rebuilding it if it is missing, damaged or another file's."""
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir()
        self._guard_like_published()
        working = self._open_if_sound()
        try:
            with holding(self.db, 0 if working else self.writer_wait_seconds) as published:
                if working and (not published or published[0].publish_id == working.publish_id):
                    return
                copy = self.scratch_file()
                if published:
                    copy_to(published[1], copy)
                    self.is_copy_of_published = True
                else:
                    _create_empty(copy)
        except HeldError:
            if not working:
                raise
            return  # `publish` waits for the writer, and compares the ids then
        self.adopt(copy)

    def _guard_like_published(self) -> None:
        for path in self.folder, self.path:
            with suppress(FileNotFoundError, PermissionError):
                copy_access(self.db, path)
                path.chmod(path.stat().st_mode | stat.S_IWUSR)

    def _open_if_sound(self) -> Info | None:
        if not self.path.exists():
            return None
        try:
            info = read_info(self.connection)
        except duckdb.Error:
            if self.db.exists():
                return None
            raise LrmcError(f"{self.path} cannot be opened. Delete it to start afresh.") from None
        if info.format_version > FORMAT_VERSION:
            raise LrmcError(f"{self.path} holds the work of a newer lrmc. Upgrade lrmc, or delete that file.")
        return info


@contextmanager
def open_working_file(db: Path, run_wait_seconds: float, writer_wait_seconds: float) -> Iterator[Warehouse]:
    warehouse = Warehouse(db.expanduser().resolve(), writer_wait_seconds)
    lock = FileLock(warehouse.folder / RUN_LOCK, timeout=run_wait_seconds)
    try:
        with explaining_disk_errors(db):
            warehouse.folder.mkdir(parents=True, exist_ok=True)
            _acquire(lock, db)
            warehouse.start()
        yield warehouse
    finally:
        warehouse.close()
        lock.release()


def _acquire(lock: FileLock, db: Path) -> None:
    try:
        lock.acquire()
    except Timeout:
        raise TransientError(
            f"Another run was still writing {db} after {lock.timeout:g} seconds. Run again when it ends."
        ) from None


def _create_empty(path: Path) -> None:
    with duckdb.connect(path, config=DUCKDB_CONFIG) as connection:
        connection.begin()
        create_schema(connection)
        connection.execute("INSERT INTO warehouse_info (is_simulated) VALUES (false)")
        stamp(connection)
        connection.commit()
        connection.execute("CHECKPOINT")
