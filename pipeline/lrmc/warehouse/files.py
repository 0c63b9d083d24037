"""Handling the published file on disk while others may have it open."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import duckdb
from tenacity import Retrying, retry_if_exception_type, stop_before_delay, wait_fixed

from lrmc.errors import LrmcError
from lrmc.warehouse.formats import Info, read_info
from lrmc.warehouse.reading import HeldError, open_published


def wal_of(db: Path) -> Path:
    return db.with_name(f"{db.name}.wal")


def waiting_for_writer(seconds: float) -> Retrying:
    return Retrying(
        retry=retry_if_exception_type(HeldError),
        stop=stop_before_delay(seconds),
        wait=wait_fixed(0.25),
        reraise=True,
    )


@contextmanager
def holding(db: Path, wait_seconds: float) -> Iterator[tuple[Info, BinaryIO] | None]:
    """Keep writers out of the published file, and give its info and bytes; None if there is no file."""
    connection = waiting_for_writer(wait_seconds)(_connect_without_wal, db)
    if connection is None:
        yield None
        return
    # Closing any descriptor of a file drops the process's locks on it, so this one stays open as long.
    with connection, db.open("rb") as content:
        yield read_info(connection), content


def copy_access(model: Path, target: Path) -> None:
    """Give `target` the owner, group and permissions of `model`, as far as this user may."""
    status = model.stat()
    for owner in status.st_uid, -1:
        with suppress(PermissionError, AttributeError):  # Windows has no chown
            os.chown(target, owner, status.st_gid)
            break
    mode = stat.S_IMODE(status.st_mode)
    # Whoever may read the file may enter the folder.
    target.chmod(mode | stat.S_IRWXU | (mode & 0o444) >> 2 if target.is_dir() else mode)


def copy_to(content: BinaryIO, target: Path) -> None:
    with target.open("wb") as copy:
        shutil.copyfileobj(content, copy, length=2**20)
        copy.flush()
        os.fsync(copy.fileno())


@contextmanager
def explaining_disk_errors(db: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
        raise LrmcError(
            f"Cannot write beside {db}: {str(error).splitlines()[0]}. "
            "Check the folder's permissions and free space, then run again."
        ) from None


def _connect_without_wal(db: Path) -> duckdb.DuckDBPyConnection | None:
    connection = open_published(db) if db.exists() else None
    # DuckDB would replay the log onto whatever file next has this name.
    if wal_of(db).exists():
        remedy = "Open that file for writing and close it, which folds them in"
        if connection is not None:
            connection.close()
        else:
            remedy = "That file is gone: put it back, or delete the log"
        raise HeldError(f"{wal_of(db)} holds a writer's unsaved changes to {db.name}. {remedy}.")
    return connection
