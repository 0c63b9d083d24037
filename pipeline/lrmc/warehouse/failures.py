"""The last failed run, kept beside the working file because a failed run publishes nothing."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from lrmc.clock import utc_now
from lrmc.warehouse.reading import work_folder


def record_failure(db: Path, message: str) -> None:
    # The failure may be that nothing can be written here.
    with suppress(OSError):
        _path(db).write_text(f"{utc_now().isoformat()} {message}", encoding="utf-8")


def last_failure(db: Path) -> tuple[datetime, str] | None:
    with suppress(OSError, ValueError):
        moment, message = _path(db).read_text(encoding="utf-8").split(" ", 1)
        return datetime.fromisoformat(moment), message
    return None


def _path(db: Path) -> Path:
    return work_folder(db) / "last_failure.txt"
