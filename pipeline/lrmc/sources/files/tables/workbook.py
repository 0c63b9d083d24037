"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

import fastexcel
import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Named, locate
from lrmc.sources.files.limits import MAX_CELLS, check_bytes, check_cells, check_rows
from lrmc.sources.files.quoting import quoted
from lrmc.sources.files.tables.grid import IsHeader, grid_table
from lrmc.sources.files.tables.table import Table

# A cell's address, or the far corner that a sheet states for itself.
_ADDRESS = rb"(?: r=|dimension ref=)[\"'](?:\w+:)?"
_COLUMN, _ROW = re.compile(_ADDRESS + rb"([A-Z]{1,3})\d+[\"']"), re.compile(_ADDRESS + rb"[A-Z]{0,3}(\d{1,9})[\"']")
# Some programs give each tag a prefix, indent them, or leave the addresses out.
_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_USE_OF_TEXT = re.compile(rb"t=[\"']s[\"'][^<>]*>\s*<(?:\w+:)?v(?:\s[^<>]*)?>(\d{1,9})<")
_ROW_START = re.compile(rb"<(?:\w+:)?row[\s/>]")
_CELL_WITHOUT_ADDRESS = re.compile(rb"<(?:\w+:)?c(?![^<>]* r=)[\s/>]")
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
        cells = 0
        for member in archive.infolist():
            # Asked for no more than it claims, a member that is larger fails its checksum.
            with archive.open(member) as stream:
                xml = stream.read(member.file_size + 1)
            cells += _extent(name, xml)
            check_cells(name, cells)
            text_sizes += (end - start for start, end in _spans(_TEXT, xml))
            uses.update(int(match[1]) for match in _USE_OF_TEXT.finditer(xml))
    # A text is stored once, and copied to every cell that has it.
    check_bytes(f"{name}, unpacked,", sum(size * uses[number] for number, size in enumerate(text_sizes)))


def _spans(tag: re.Pattern[bytes], xml: bytes) -> Iterator[tuple[int, int]]:
    """From each such tag to the next."""
    return pairwise(chain((match.start() for match in tag.finditer(xml)), [len(xml)]))


def _extent(name: str, xml: bytes) -> int:
    """The cells of a sheet's rectangle. The reader allots memory to each, filled or not."""
    column = max({match[1] for match in _COLUMN.finditer(xml)}, key=_column_number, default=b"")
    width, height = _column_number(column), max((int(match[1]) for match in _ROW.finditer(xml)), default=0)
    if width * height > MAX_CELLS:
        raise LrmcError(
            f"{name} has a sheet that reaches cell {column.decode()}{height}; "
            f"the limit is {MAX_CELLS:,} cells. Copy the games to a new workbook."
        )
    if not _CELL_WITHOUT_ADDRESS.search(xml):
        return width * height
    widths = [sum(1 for _ in _CELL_WITHOUT_ADDRESS.finditer(xml, *span)) for span in _spans(_ROW_START, xml)]
    return (width + max(widths, default=0)) * max(height, len(widths))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
