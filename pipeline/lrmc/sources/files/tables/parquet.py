"""Parquet files, measured before they are read: a few kilobytes can stand for gigabytes."""

import io
from collections.abc import Iterator

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lrmc.errors import LrmcError
from lrmc.sources.files import limits
from lrmc.sources.files.limits import check_bytes, check_cells, check_rows
from lrmc.sources.files.quoting import quoted

_DAMAGE = (pa.ArrowException, pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError)


def parquet_frame(name: str, data: bytes) -> pl.DataFrame:
    try:
        _check_size(name, data)
        return pl.read_parquet(io.BytesIO(data))
    except _DAMAGE as error:
        raise LrmcError(f"{name} is cut short or is not a Parquet file: {quoted(error)}") from None


def _check_size(name: str, data: bytes) -> None:
    index = pq.read_metadata(pa.BufferReader(data))
    check_rows(name, index.num_rows)
    parts = [part for group in range(index.num_row_groups) for part in _parts(index, group)]
    check_cells(name, sum(part.num_values for part in parts))
    check_bytes(f"{name}, unpacked,", sum(part.total_uncompressed_size for part in parts))
    size = 0
    for piece in _sizes_of_texts(data, index):
        size += piece
        check_bytes(f"{name}, unpacked,", size)


def _parts(index: pq.FileMetaData, group: int) -> list[pq.ColumnChunkMetaData]:
    return list(map(index.row_group(group).column, range(index.num_columns)))


def _sizes_of_texts(data: bytes, index: pq.FileMetaData) -> Iterator[int]:
    """A text is stored once however many cells have it, so the index does not say what the cells hold."""
    for group in range(index.num_row_groups):
        whole = []
        for at, part in enumerate(_parts(index, group)):
            if part.physical_type == "FIXED_LEN_BYTE_ARRAY":
                yield part.num_values * index.schema.column(at).length
            elif "DELTA_BYTE_ARRAY" in part.encodings:
                # This encoding cannot be read packed. No text is longer than its part, which bounds a batch.
                rows = limits.MAX_BYTES // max(part.total_uncompressed_size, 1)
                batches = _open(data, index).iter_batches(rows, [group], [part.path_in_schema], use_threads=False)
                yield from (batch.nbytes for batch in batches)
            elif part.physical_type == "BYTE_ARRAY" and part.has_dictionary_page:
                whole.append(part.path_in_schema)
        for column in _open(data, index, packed=whole).read_row_group(group, whole, use_threads=False).columns:
            yield from map(_unpacked_bytes, column.chunks)


def _open(data: bytes, index: pq.FileMetaData, packed: list[str] | None = None) -> pq.ParquetFile:
    """Read it without threads: one of Arrow's that still holds `data` when Python exits hangs the process."""
    return pq.ParquetFile(pa.BufferReader(data), metadata=index, read_dictionary=packed, pre_buffer=False)


def _unpacked_bytes(values: pa.Array) -> int:
    if isinstance(values, pa.DictionaryArray):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if isinstance(values, pa.StructArray):
        return sum(map(_unpacked_bytes, values.flatten()))
    return _unpacked_bytes(values.values) if pa.types.is_nested(values.type) else int(values.nbytes)
