"""Publishing: build the new file beside the old, and rename it into place."""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import duckdb

from lrmc.clock import utc_now
from lrmc.errors import LrmcError, TransientError
from lrmc.warehouse.files import copy_to, explaining_disk_errors, holding, waiting_for_writer
from lrmc.warehouse.reading import DUCKDB_CONFIG, FORMAT_VERSION, HeldError, read_info
from lrmc.warehouse.schema import TABLES, create_schema, drop_schema, literal, read_sql
from lrmc.warehouse.working import Warehouse


def publish(warehouse: Warehouse) -> None:
    """The new file starts as the old one's bytes, so whatever an analyst made there stays as it was."""
    if pending := warehouse.pending():
        seasons = sorted({season for its_seasons in pending.values() for season in its_seasons})
        raise LrmcError(
            f"Nothing was published: {', '.join(pending)} must still run for "
            f"{', '.join(map(str, seasons))}. `lrmc refresh`, or any run of the whole job, does that."
        )
    based_on = read_info(warehouse.connection).publish_id
    with explaining_disk_errors(warehouse.db):
        warehouse.connection.execute("CHECKPOINT")
        warehouse.connection.close()
        new, next_working = warehouse.scratch_file(), warehouse.scratch_file()
        try:
            with holding(warehouse.db, warehouse.writer_wait_seconds) as published:
                if published is None:
                    shutil.copyfile(warehouse.path, new)
                elif published[0].publish_id == based_on:
                    copy_to(published[1], new)
                    shutil.copymode(warehouse.db, new)
                else:
                    raise TransientError(f"{warehouse.db} was replaced while the run worked. Run again.")
                _refill(new, warehouse.path)
                with new.open("rb") as content:
                    copy_to(content, next_working)
                waiting_for_writer(warehouse.writer_wait_seconds)(_rename, new, warehouse.db)
            # The new file is compact, and has the new history. Without it, the next run makes this copy.
            with suppress(OSError):
                warehouse.adopt(next_working)
        finally:
            shutil.rmtree(new.parent)
            shutil.rmtree(next_working.parent)
            warehouse.open()


def _refill(path: Path, working: Path) -> None:
    with duckdb.connect(path, config=DUCKDB_CONFIG) as connection:
        indexes = connection.sql(
            "SELECT sql FROM duckdb_indexes() WHERE schema_name = 'main' AND list_contains(?, table_name)",
            params=[TABLES],
        ).fetchall()
        connection.begin()
        drop_schema(connection)
        connection.execute("DROP TABLE IF EXISTS lrmc_pending")
        connection.commit()
        # Frees the dropped tables' blocks for the new rows.
        connection.execute("CHECKPOINT")

        connection.execute(f"ATTACH {literal(working)} AS lrmc_working_file (READ_ONLY)")
        connection.begin()
        create_schema(connection)
        for table in TABLES:
            connection.execute(f"INSERT INTO {table} BY NAME FROM lrmc_working_file.{table}")
        connection.execute(
            "UPDATE warehouse_info SET format_version = ?, publish_id = ?, published_at = ?",
            [FORMAT_VERSION, uuid.uuid4().hex, utc_now()],
        )
        connection.execute(read_sql("append_publication"))
        for (index,) in indexes:
            connection.execute(index)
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
