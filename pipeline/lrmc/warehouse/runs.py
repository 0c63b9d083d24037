"""The one record of runs. It lies beside the working file, because a failed run publishes nothing.

A run writes itself down as killed when it starts, and holds a lock while it lives. Only its success takes that back.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from lrmc.clock import utc_now
from lrmc.warehouse.reading import work_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

KILLED = "It was killed before it ended, as by a restart or a lack of memory. The next run finishes its work."
STOPPED = "The run was stopped. The next one finishes its work."
_RUNS_KEPT = 100
_GLANCE_SECONDS = 0.2  # another reader may hold a dead run's lock for a moment
_OWN: set[Path] = set()  # of the runs alive in this process, whose locks need no trying


@dataclass(frozen=True)
class Failure:
    run_id: str
    moment: str  # in UTC, as ISO 8601
    cause: str = KILLED
    is_alarm: bool = True  # until the next publish
    is_settled: bool = False  # its process has gone, and its message has been sent

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.moment)


class RunRecord:
    """Of a run that this process is making."""

    def __init__(self, db: Path, run_id: str) -> None:
        self.run_id, self.has_ended = run_id, False
        # An executor may give each step of one run its own process.
        self._file = _folder(db) / f"{run_id}-{os.getpid()}.json"
        self._lock = _lock(self._file)
        _OWN.add(self._file)
        # The run's own failure may be that nothing can be written here.
        with suppress(OSError):
            self._lock.acquire()
            _write(self._file, Failure(run_id, utc_now().isoformat()))

    def end(self, cause: str | None, send: Callable[[str], None] | None, is_alarm: bool = True) -> None:
        """With no cause, as a success."""
        self.has_ended = True
        if cause is None:
            self._file.unlink(missing_ok=True)
        else:
            failure = Failure(self.run_id, utc_now().isoformat(), cause, is_alarm)
            _write(self._file, failure)
            _settle(self._file, failure, send)
        self._lock.release()
        _OWN.discard(self._file)
        _remove_lock(self._file)


def failures(db: Path) -> list[Failure]:
    """The runs that ended without success, oldest first."""
    return sorted((failure for _, failure in _ended(db)), key=lambda failure: failure.moment)


def settle_killed_runs(db: Path, send: Callable[[str], None]) -> list[Failure]:
    """Send the message of each run that could not send its own, and return those."""
    killed = []
    for file, failure in _ended(db):
        if not failure.is_settled:
            _settle(file, failure, send)
            killed.append(failure)
    return killed


def is_any_unsettled(db: Path) -> bool:
    """Whether a run is alive, or has been killed and not yet noticed."""
    return any(map(_is_unsettled, _folder(db).glob("*.json")))


def clear_failures(db: Path) -> None:
    """For a publish, which finishes the work of every run that has ended."""
    for file, failure in _ended(db):
        if failure.is_alarm:
            _write(file, replace(failure, is_alarm=False))
    for file in sorted(_folder(db).glob("*.json"), key=lambda file: getattr(_read(file), "moment", ""))[:-_RUNS_KEPT]:
        file.unlink(missing_ok=True)


def _settle(file: Path, failure: Failure, send: Callable[[str], None] | None) -> None:
    same_run = (_read(other) for other in file.parent.glob(f"{failure.run_id}-*.json") if other != file)
    if send and not any(other and other.is_settled for other in same_run):
        send(failure.cause)
    _write(file, replace(failure, is_settled=True))


def _ended(db: Path) -> Iterator[tuple[Path, Failure]]:
    """The runs that have failed or died. While a killed one is yielded we hold its lock, so it is reported once."""
    for file in set(_folder(db).glob("*.json")) - _OWN:
        if (failure := _read(file)) and failure.is_settled:
            yield file, failure
            continue
        with _unless_alive(file) as is_dead:
            if is_dead and (failure := _read(file)):
                yield file, failure
            if is_dead and not _is_unsettled(file):
                _remove_lock(file)


@contextmanager
def _unless_alive(file: Path) -> Iterator[bool]:
    try:
        held = _lock(file).acquire(_GLANCE_SECONDS)
    except OSError:  # the run is alive, or this user may not take the lock
        yield False
        return
    with held:
        yield True


def _is_unsettled(file: Path) -> bool:
    return bool((failure := _read(file)) and not failure.is_settled)


def _folder(db: Path) -> Path:
    return work_folder(db) / "runs"


def _lock(file: Path) -> BaseFileLock:
    from filelock import FileLock  # slow to import, and a reader seldom needs it

    return FileLock(file.with_suffix(".lock"), thread_local=False)


def _remove_lock(file: Path) -> None:
    with suppress(OSError):
        file.with_suffix(".lock").unlink()


def _write(file: Path, failure: Failure) -> None:
    with suppress(OSError):
        unfinished = file.with_suffix(f".{os.getpid()}")
        unfinished.write_text(json.dumps(asdict(failure)), encoding="utf-8")
        unfinished.replace(file)


def _read(file: Path) -> Failure | None:
    with suppress(OSError, ValueError, TypeError):
        return Failure(**json.loads(file.read_bytes()))
    return None
