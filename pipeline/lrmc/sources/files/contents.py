"""Stage 1: a file's bytes."""

import gzip
import io
import zlib
from dataclasses import dataclass
from pathlib import Path

from lrmc.errors import LrmcError
from lrmc.sources.files import limits
from lrmc.sources.files.limits import check_bytes
from lrmc.sources.files.quoting import quoted

READABLE = {".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xlsm", ".gz"}
# These probably hold games, so passing over them in a folder would silently lose some.
UNREADABLE = {".xls", ".xlsb", ".ods", ".numbers", ".zip", ".feather"}
# A few accented names are too little to tell one legacy code page from another, so only one is offered.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


@dataclass(frozen=True)
class Contents:
    name: str
    suffix: str  # in lower case, without any .gz
    data: bytes  # unpacked


def read_contents(path: Path) -> Contents:
    name, suffix = str(path), Path(path.name.lower().removesuffix(".gz")).suffix
    is_packed = path.suffix.lower() == ".gz"
    if suffix in UNREADABLE or (is_packed and suffix in (".parquet", ".tar")):
        ending = f"{suffix}.gz" if is_packed else suffix
        raise LrmcError(f"{name}: {ending} files are not read. Save it as CSV, xlsx, JSON or Parquet.")
    data = _unpacked(name, read_bytes(path)) if is_packed else read_bytes(path)
    if not data or data.isspace():
        raise LrmcError(f"{name} is empty.")
    return Contents(name, suffix, data)


def read_bytes(path: Path) -> bytes:
    try:
        check_bytes(str(path), path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise LrmcError(f"Cannot read {path}: {error.strerror}.") from None


def decode(name: str, data: bytes) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    import chardet  # slow to import, and only text needs it

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"] or "utf-8"
    try:
        return data.decode(encoding), encoding
    except UnicodeError:
        raise LrmcError(f"{name} is not text in a known encoding. Save it as CSV in UTF-8.") from None


def _unpacked(name: str, data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            data = stream.read(limits.MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise LrmcError(f"{name} is cut short or is not a gzip file: {quoted(error)}") from None
    check_bytes(f"{name}, unpacked,", len(data))
    return data
