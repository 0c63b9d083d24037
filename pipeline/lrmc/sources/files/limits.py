"""The limits on a file's size, since it is read whole into memory."""

from lrmc.errors import LrmcError

MAX_ROWS = 1_000_000
MAX_BYTES = 500_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 50_000_000
MAX_LINE_BYTES = 1_000_000
MAX_JSON_BRACKETS = 5_000_000


def check_rows(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise LrmcError(f"{name} has more than {MAX_ROWS:,} rows, which is the limit.")


def check_lines(name: str, data: bytes, headers: int = 0) -> None:
    """Before the text is split, since its pieces take many times the memory."""
    check_rows(name, max(data.count(b"\n"), data.count(b"\r")) - headers)
    if max(map(len, data.splitlines()), default=0) > MAX_LINE_BYTES:
        raise LrmcError(f"{name} has a line of more than {MAX_LINE_BYTES / 1e6:g} MB, which is the limit.")


def check_json(name: str, data: bytes) -> None:
    """Before it is parsed, since two brackets become a list of 56 bytes."""
    if len(data) <= min(MAX_JSON_BRACKETS, MAX_CELLS):
        return
    if data.count(b"[") + data.count(b"{") > MAX_JSON_BRACKETS:
        raise LrmcError(f"{name} has more than {MAX_JSON_BRACKETS:,} lists and objects, which is the limit.")
    check_cells(name, data.count(b","))


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise LrmcError(f"{name} holds more than {MAX_BYTES / 1e6:g} MB, which is the limit.")


def check_cells(name: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise LrmcError(f"{name} has more than {MAX_CELLS:,} cells, which is the limit.")


def check_columns(name: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise LrmcError(f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit.")
