"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections import Counter

import fastexcel
import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Named, locate
from lrmc.sources.files.grid import IsHeader, grid_table
from lrmc.sources.files.table import MAX_CELLS, Table, check_bytes, check_rows, quoted

# A cell's address, or the far corner that a sheet states for itself.
_ADDRESS = rb"(?: r=|dimension ref=)[\"'](?:\w+:)?"
_COLUMN, _ROW = re.compile(_ADDRESS + rb"([A-Z]{1,3})\d+[\"']"), re.compile(_ADDRESS + rb"[A-Z]{0,3}(\d{1,9})[\"']")
_USE_OF_TEXT = re.compile(rb' t="s"[^<>]*><v>(\d{1,9})<')
_DAMAGE = (
    fastexcel.FastExcelError,
    pl.exceptions.PolarsError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def workbook_tables(name: str, data: bytes, is_header: IsHeader, named: Named) -> list[Table]:
    """Every visible sheet that has the header; failing that, the fullest sheet."""
    try:
        _check_unpacked_size(name, data)
        book = fastexcel.read_excel(data)
        sheets = [book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string") for sheet in book.sheet_names]
        check_rows(name, sum(sheet.height - 1 for sheet in sheets))
        grids = {sheet.name: sheet.to_polars() for sheet in sheets if sheet.visible == "visible"}
    except _DAMAGE as error:
        raise LrmcError(f"{name} is damaged, locked or not an xlsx workbook: {quoted(error)}") from None
    tables = [grid_table(f"{name}, sheet {sheet}", grid, is_header, named) for sheet, grid in grids.items()]
    wanted = [table for table in tables if is_header(locate(table.headers, named))]
    return wanted or sorted(tables, key=lambda table: table.height)[-1:]


def _check_unpacked_size(name: str, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(f"{name}, unpacked,", sum(member.file_size for member in archive.infolist()))
        text_sizes: list[int] = []
        uses: Counter[int] = Counter()
        for member in archive.infolist():
            # Asked for no more than it claims, a member that is larger fails its checksum.
            with archive.open(member) as stream:
                xml = stream.read(member.file_size + 1)
            _check_extent(name, xml)
            text_sizes += map(len, xml.split(b"<si>")[1:])
            uses.update(map(int, _USE_OF_TEXT.findall(xml)))
    # A text is stored once, and copied to every cell that has it.
    check_bytes(f"{name}, unpacked,", sum(size * uses[number] for number, size in enumerate(text_sizes)))


def _check_extent(name: str, xml: bytes) -> None:
    """The reader allots memory to every cell of the rectangle, filled or not."""
    column = max({match[1] for match in _COLUMN.finditer(xml)}, key=_column_number, default=b"")
    row = max((int(match[1]) for match in _ROW.finditer(xml)), default=0)
    if _column_number(column) * row > MAX_CELLS:
        raise LrmcError(
            f"{name} has a sheet that reaches cell {column.decode()}{row}; "
            f"the limit is {MAX_CELLS:,} cells. Copy the games to a new workbook."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
