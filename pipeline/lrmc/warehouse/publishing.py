"""Publishing: build the new file beside the old, and rename it into place."""

import hashlib
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import duckdb

from lrmc.clock import utc_now
from lrmc.errors import LrmcError, TransientError
from lrmc.warehouse.files import copy_to, explaining_disk_errors, holding, waiting_for_writer
from lrmc.warehouse.reading import DUCKDB_CONFIG, FORMAT_VERSION, HeldError, read_info
from lrmc.warehouse.schema import TABLES, columns, create_schema, declarations, drop_schema, literal, read_sql
from lrmc.warehouse.working import Warehouse

# Replaced rows keep their space until the tables are rebuilt, which happens at this much growth.
_MOST_GROWTH = 1.5


def publish(warehouse: Warehouse) -> None:
    """Usually the new file is a copy of the working file, which began as a copy of the old one.

    If anyone has changed the old file since, the new one starts as its bytes instead and gets our tables
    afresh. Either way, whatever an analyst made there stays exactly as it was.
    """
    if pending := warehouse.pending():
        seasons = sorted({season for its_seasons in pending.values() for season in its_seasons})
        raise LrmcError(
            f"Nothing was published: {', '.join(pending)} must still run for "
            f"{', '.join(map(str, seasons))}. `lrmc refresh`, or any run of the whole job, does that."
        )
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
                is_current = based_on is None or warehouse.path.stat().st_size <= _MOST_GROWTH * compact_size
                if published and not is_current:
                    copy_to(published[1], new)
                else:
                    shutil.copyfile(warehouse.path, new)
                if not is_current:
                    _refill(new, warehouse.path)
                    compact_size = 0
                _record_publication(new)
                if published:
                    shutil.copymode(db, new)
                with new.open("rb") as content:
                    copy_to(content, next_working)
                seal = f"{compact_size or new.stat().st_size} {_fingerprint(new)}"
                waiting_for_writer(warehouse.writer_wait_seconds)(_rename, new, db)
            # The publish has happened. If this part fails, the next run copies the file itself.
            with suppress(OSError):
                warehouse.adopt(next_working)
                _seal_path(warehouse).write_text(seal, encoding="utf-8")
        finally:
            shutil.rmtree(new.parent)
            shutil.rmtree(next_working.parent)


def _seal_path(warehouse: Warehouse) -> Path:
    return warehouse.folder / "published.seal"


def _fingerprint(path: Path) -> str:
    """Changes when the file is written to, and when this lrmc declares other tables, views or macros."""
    schema = hashlib.sha256("".join(each.sql for each in declarations().values()).encode()).hexdigest()
    return f"{path.stat().st_size}-{path.stat().st_mtime_ns}-{schema}"


def _size_if_untouched(warehouse: Warehouse) -> int:
    """The published file's size when last compact, if it is as we left it; else 0."""
    with suppress(OSError, ValueError):
        size, fingerprint = _seal_path(warehouse).read_text(encoding="utf-8").split()
        if fingerprint == _fingerprint(warehouse.db):
            return int(size)
    return 0


def _refill(path: Path, working: Path) -> None:
    with duckdb.connect(path, config=DUCKDB_CONFIG) as connection:
        indexes = connection.sql(
            "SELECT sql FROM duckdb_indexes() WHERE schema_name = 'main' AND list_contains(?, table_name)",
            params=[TABLES],
        ).fetchall()
        connection.begin()
        drop_schema(connection)
        connection.commit()
        # Frees the dropped tables' blocks for the new rows.
        connection.execute("CHECKPOINT")

        connection.execute(f"ATTACH {literal(working)} AS lrmc_working_file (READ_ONLY)")
        connection.begin()
        create_schema(connection)
        for table in TABLES:
            declared = ", ".join(column.name for column in columns(connection, table))
            connection.execute(f"INSERT INTO {table} SELECT {declared} FROM lrmc_working_file.{table}")
        for (index,) in indexes:
            connection.execute(index)
        connection.commit()


def _record_publication(path: Path) -> None:
    with duckdb.connect(path, config=DUCKDB_CONFIG) as connection:
        connection.begin()
        connection.execute("DROP TABLE IF EXISTS lrmc_pending")
        connection.execute(
            "UPDATE warehouse_info SET format_version = ?, publish_id = ?, published_at = ?",
            [FORMAT_VERSION, uuid.uuid4().hex, utc_now()],
        )
        connection.execute(read_sql("append_publication"))
        connection.commit()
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
