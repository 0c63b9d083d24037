"""Tables that arrive with named columns: JSON, and polars and pandas frames."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.aliases import Named, fold, locate
from lrmc.sources.files.limits import MAX_COLUMNS, check_cells, check_json, check_lines, check_rows
from lrmc.sources.files.quoting import quoted
from lrmc.sources.files.tables.table import Table, numbered

if TYPE_CHECKING:
    import pandas as pd

_DTYPES = {str: pl.String, bool: pl.Boolean, int: pl.Int64, float: pl.Float64}


def parse_json(name: str, data: bytes) -> Any:
    from pydantic_core import from_json  # slow to import, and only JSON needs it

    if data.lstrip()[:1] == b"<":
        raise LrmcError(f"{name} is an HTML page, not JSON.")
    check_json(name, data)
    with suppress(ValueError):
        return from_json(data)
    # Half as fast, but it also reads a byte order mark and UTF-16.
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise LrmcError(f"{name} is cut short or is not valid JSON: {error}") from None


def json_table(name: str, data: bytes, named: Named = ()) -> Table:
    """A list of objects, alone or as the only such list in an object."""
    document = parse_json(name, data)
    if isinstance(document, dict):
        lists = [part for part in document.values() if isinstance(part, list) and dict in map(type, part)]
        if len(lists) == 1:
            document = lists[0]
    if not isinstance(document, list):
        raise LrmcError(f"{name} should be a list with one object for each game, but is {quoted(document)}.")
    check_rows(name, len(document))
    return _objects_table(numbered(name, [], len(document)), document, named)


def json_lines_table(name: str, data: bytes, named: Named) -> Table:
    check_lines(name, data)
    check_json(name, data)
    lines = {number: line for number, line in enumerate(data.splitlines(), start=1) if line.strip()}
    objects = [parse_json(f"{name}, row {number}", line) for number, line in lines.items()]
    return _objects_table(Table(name, [], pl.Series(list(lines))), objects, named)


def _objects_table(rows: Table, objects: list[Any], named: Named) -> Table:
    """`rows`, which has only its name and row numbers so far, with the objects' keys as columns."""
    for index, item in enumerate(objects):
        if not isinstance(item, dict):
            raise rows.error(index, f"expected an object, but found {quoted(item)}.")
        if isinstance(playoff := item.get("playoff"), dict):
            objects[index] = item | {f"playoff_{key}": value for key, value in playoff.items()}
    keys = list(dict.fromkeys(chain.from_iterable(objects)))[:MAX_COLUMNS]
    layout = locate(keys, named)
    used = {fold(keys[at]) for at in [*layout.positions.values(), *layout.unnamed_between_teams]}
    check_cells(rows.name, len(objects) * sum(fold(key) in used for key in keys))
    # Unused keys only matter to messages, so their values are not read.
    unread = pl.Series(dtype=pl.Null).extend_constant(None, len(objects))
    columns = [
        _column(rows.name, key, [item.get(key) for item in objects])
        if fold(key) in used
        else unread.alias(key.encode(errors="replace").decode())
        for key in keys
    ]
    return replace(rows, columns=columns)


def _column(name: str, header: str, values: list[Any]) -> pl.Series:
    """Values of one plain type keep it. Any others become text, so that none is silently coerced."""
    types = set(map(type, values)) - {type(None)}
    dtype = _DTYPES.get(types.pop()) if len(types) == 1 else None
    if dtype is pl.Int64 and max(map(abs, filter(None, values)), default=0) >= 2**63:
        dtype = None
    if dtype is None:
        values = [None if value is None else str(value) for value in values]
    try:
        return pl.Series(header, values, dtype=dtype or pl.String)
    except UnicodeError:
        raise LrmcError(f"{name}: the column {quoted(header)} holds text that is not valid Unicode.") from None


def polars_table(name: str, frame: pl.DataFrame) -> Table:
    check_rows(name, frame.height)
    if isinstance(frame.schema.get("playoff"), pl.Struct):
        frame = frame.unnest("playoff", separator="_")
    table = numbered(name, frame.get_columns(), frame.height)
    if table.columns and all(column.has_nulls() for column in table.columns):
        return table.without(frame.select(pl.all_horizontal(pl.all().is_null())).to_series())
    return table


def pandas_table(name: str, frame: pd.DataFrame) -> Table:
    check_rows(name, len(frame))
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    # Not `pl.from_pandas`, which refuses repeated headers and columns of mixed types.
    columns = [
        _column(name, str(header), values.astype(object).where(values.notna(), None).tolist())
        for header, values in frame.items()
    ]
    return numbered(name, columns, len(frame)).without(pl.Series(frame.isna().all(axis=1).to_numpy(bool)))
