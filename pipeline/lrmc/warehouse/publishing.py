"""Publishing: build the new file beside the old, and rename it into place."""

import shutil
import uuid
import zlib
from contextlib import suppress
from pathlib import Path

import duckdb

from lrmc.clock import utc_now
from lrmc.declarations import declarations, names_of, read_sql
from lrmc.errors import TransientError
from lrmc.warehouse.files import copy_access, copy_to, explaining_disk_errors, holding, waiting_for_writer
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.indexes import Index, create_indexes
from lrmc.warehouse.reading import DUCKDB_CONFIG, SEAL, HeldError
from lrmc.warehouse.rebuilding import rebuild
from lrmc.warehouse.runs import clear_failures
from lrmc.warehouse.working import Warehouse

# Replaced rows leave spare room, and the tables are rebuilt when there is more than both of these.
_MOST_SPARE_SHARE = 0.5
_MOST_SPARE_BYTES = 25_000_000  # one refresh leaves about half of this, which the next one uses again


def publish(warehouse: Warehouse) -> None:
    """Usually the new file is a copy of the working file, which began as a copy of the old one.

    If anyone has changed the old file since, or it has indexes on our tables, the new one starts as its bytes
    instead and gets our tables afresh. Either way, whatever an analyst made there stays exactly as it was.
    """
    db, based_on = warehouse.db, read_info(warehouse.connection).publish_id
    with explaining_disk_errors(db):
        warehouse.connection.execute("CHECKPOINT")
        warehouse.close()
        new, next_working = warehouse.scratch_file(), warehouse.scratch_file()
        try:
            with holding(db, warehouse.writer_wait_seconds) as published:
                if published and published[0].publish_id != based_on:
                    raise TransientError(f"{db} was replaced while the run worked. Run again.")
                compact_size = _size_if_untouched(warehouse)
                needs_rebuilding = based_on is not None and (
                    compact_size is None or _is_bloated(warehouse, compact_size)
                )
                if published and needs_rebuilding:
                    copy_to(published[1], new)
                else:
                    shutil.copyfile(warehouse.path, new)
                indexes = []
                if needs_rebuilding:
                    indexes = rebuild(new, warehouse.path, names_of("table"))
                _record_publication(new, indexes)
                if published:
                    copy_access(db, new)
                with new.open("rb") as content:
                    copy_to(content, next_working)
                if needs_rebuilding or compact_size is None:
                    compact_size = new.stat().st_size
                seal = f"{compact_size} {_fingerprint(new)}"
                waiting_for_writer(warehouse.writer_wait_seconds)(_rename, new, db)
            clear_failures(db)
            # The publish has happened. If this part fails, the next run copies the file itself.
            with suppress(OSError):
                warehouse.adopt(next_working)
                _seal_path(warehouse).write_text(seal, encoding="utf-8")
        finally:
            shutil.rmtree(new.parent)
            shutil.rmtree(next_working.parent)


def unpublished_seasons(warehouse: Warehouse) -> set[int]:
    """Those of which any table has been written since the last publish."""
    rows = warehouse.connection.sql(
        "SELECT season FROM lrmc_contents, warehouse_info "
        "WHERE (written_at <= published_at) IS NOT TRUE AND table_name <> 'corrections'"
    )
    return {season for (season,) in rows.fetchall()}


def _is_bloated(warehouse: Warehouse, compact_size: int) -> bool:
    spare = warehouse.path.stat().st_size - compact_size
    return spare > max(_MOST_SPARE_SHARE * compact_size, _MOST_SPARE_BYTES)


def _seal_path(warehouse: Warehouse) -> Path:
    return warehouse.folder / SEAL


def _fingerprint(path: Path) -> str:
    """Changes when the file is written to, and when this lrmc words any table, view or macro otherwise."""
    wording = zlib.crc32("".join(declared.sql for declared in declarations().values()).encode())
    return f"{path.stat().st_size}-{path.stat().st_mtime_ns}-{wording}"


def _size_if_untouched(warehouse: Warehouse) -> int | None:
    """The published file's size when last compact, if it is as we left it."""
    with suppress(OSError, ValueError):
        size, fingerprint = _seal_path(warehouse).read_text(encoding="utf-8").split()
        if fingerprint == _fingerprint(warehouse.db):
            return int(size)
    return None


def _record_publication(path: Path, indexes: list[Index]) -> None:
    with duckdb.connect(path, config=DUCKDB_CONFIG) as connection:
        connection.begin()
        connection.execute(
            "UPDATE warehouse_info SET publish_id = ?, published_at = ?",
            [uuid.uuid4().hex, utc_now()],
        )
        connection.execute(read_sql("append_publication"))
        connection.commit()
        create_indexes(connection, indexes)
        # Closing would checkpoint too, but silently: a full disk would go unnoticed.
        connection.execute("CHECKPOINT")


def _rename(new: Path, db: Path) -> None:
    try:
        new.replace(db)
    except PermissionError as error:
        raise HeldError(
            f"Cannot replace {db}: {error.strerror}. The folder must be writable, and on Windows "
            "every program must close the file."
        ) from None
