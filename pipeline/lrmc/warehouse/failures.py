"""The last failed run, kept beside the working file because a failed run publishes nothing.

A killed run cannot record its own failure. So each run leaves a mark while it holds the lock: a mark with no
lock on it is a killed run's.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from lrmc.clock import utc_now
from lrmc.warehouse.reading import RUN_LOCK, work_folder

KILLED = "It was killed before it ended, as by a restart or a lack of memory. The next run finishes its work."
_FAILURE, _MARK = "last_failure.txt", "running.txt"


@dataclass(frozen=True)
class Failure:
    moment: datetime
    cause: str


def record_failure(db: Path, cause: str) -> None:
    _write(work_folder(db) / _FAILURE, cause)


def last_failure(db: Path) -> Failure | None:
    with _killed_run(db) as killed:
        if killed:
            return Failure(killed[0], KILLED)
    recorded = _read(work_folder(db) / _FAILURE)
    return Failure(*recorded) if recorded else None


@contextmanager
def marked_as_running(db: Path, run_id: str) -> Iterator[None]:
    """For the holder of the lock."""
    _write(work_folder(db) / _MARK, run_id)
    try:
        yield
    finally:
        with suppress(OSError):
            (work_folder(db) / _MARK).unlink()


def record_killed_run(db: Path) -> str | None:
    """Turn a killed run's mark into the last failure. Only the first caller gets its id."""
    with _killed_run(db) as killed:
        if not killed:
            return None
        started, run_id = killed
        _write(work_folder(db) / _FAILURE, KILLED, started)
        (work_folder(db) / _MARK).unlink()
        return run_id


@contextmanager
def _killed_run(db: Path) -> Iterator[tuple[datetime, str] | None]:
    """Its start and its id, with the lock held."""
    mark = work_folder(db) / _MARK
    if not _read(mark):
        yield None
        return
    from filelock import FileLock  # slow to import, and seldom needed

    try:
        held = FileLock(work_folder(db) / RUN_LOCK, blocking=False).acquire()
    except OSError:  # the run is alive, or this user may not take the lock
        yield None
        return
    with held:
        yield _read(mark)


def _write(path: Path, text: str, moment: datetime | None = None) -> None:
    # The failure may be that nothing can be written here.
    with suppress(OSError):
        path.write_text(f"{(moment or utc_now()).isoformat()} {text}", encoding="utf-8")


def _read(path: Path) -> tuple[datetime, str] | None:
    with suppress(OSError, ValueError):
        moment, text = path.read_text(encoding="utf-8").split(" ", 1)
        return datetime.fromisoformat(moment), text
    return None
