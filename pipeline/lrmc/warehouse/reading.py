"""Opening the published file. Only DuckDB is imported here, so that the reading commands start fast."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb

from lrmc.errors import LrmcError, TransientError
from lrmc.warehouse.formats import FORMAT_VERSION, read_info
from lrmc.warehouse.schema import literal

type Rows = list[dict[str, Any]]

DEFAULT_DB = Path("lrmc.duckdb")
RUN_LOCK = "run.lock"  # in the work folder
SEAL = "published.seal"  # there too: it vouches that the working file has all that the published one has
DUCKDB_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    # Files of the default version do not open in DuckDB 1.1 to 1.4.
    "storage_compatibility_version": "v1.0.0",
}


class HeldError(TransientError):
    """Someone has the published file open for writing."""


def open_published(path: Path) -> duckdb.DuckDBPyConnection:
    """Read-only, whichever release up to this one wrote it."""
    if not path.exists():
        raise LrmcError(f"There is no warehouse at {path}. Make one with `lrmc refresh`, or give --db.")
    # Attached, because duckdb.connect would hand back the old file while any connection to it lives.
    connection = duckdb.connect(config=DUCKDB_CONFIG)
    try:
        connection.execute(f"ATTACH {literal(path)} AS lrmc (READ_ONLY, TYPE duckdb); USE lrmc; DETACH memory")
        version = read_info(connection).format_version
    except duckdb.Error as error:
        connection.close()
        raise _explained(path, error) from None
    if version > FORMAT_VERSION:
        connection.close()
        raise LrmcError(
            f"{path} is in format {version}, newer than the format {FORMAT_VERSION} that this lrmc knows. Upgrade lrmc."
        )
    return connection


def among(seasons: Iterable[int]) -> str:
    return f"season IN ({', '.join(str(int(season)) for season in seasons) or 'NULL'})"


def query(connection: duckdb.DuckDBPyConnection, sql: str, **params: object) -> Rows:
    relation = connection.sql(sql, params=params)
    names = relation.columns
    return [dict(zip(names, row, strict=True)) for row in relation.fetchall()]


def grouped(rows: Iterable[dict[str, Any]], column: str) -> defaultdict[Any, Rows]:
    groups: defaultdict[Any, Rows] = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def work_folder(db: Path) -> Path:
    db = db.expanduser().resolve()
    return db.with_name(f"{db.name}.work")


def _explained(path: Path, error: duckdb.Error) -> LrmcError:
    reason = str(error).splitlines()[0]
    if isinstance(error, duckdb.ResourceInUseException) or "lock on file" in reason:
        return HeldError(
            f"{path} is open for writing in another program. Close it there, or open it read-only. ({reason})"
        )
    return LrmcError(
        f"{path} is damaged or is not an lrmc warehouse, and was left as it is ({reason}). Give another --db, "
        "or move it away: the next run then rebuilds it, from the working file if there is one."
    )
