"""`lrmc.connect`: the published file, as this release reads it."""

import logging
import os
from pathlib import Path

import duckdb

from lrmc.warehouse.formats import read_info
from lrmc.warehouse.reading import DEFAULT_DB, open_published

log = logging.getLogger(__name__)


def connect(db: str | Path | None = None) -> duckdb.DuckDBPyConnection:
    """Open the published file read-only: `db`, or else `LRMC_DB`, or else `lrmc.duckdb`.

    The connection keeps the ratings as they were when it opened; connect again to see a later publish.
    A file of another release is left as it is, and read through a copy that this one has rated afresh.
    """
    path = Path(db or os.environ.get("LRMC_DB") or DEFAULT_DB).expanduser().resolve()
    connection = open_published(path)
    if read_info(connection).is_of_this_release:
        return connection

    from tempfile import TemporaryDirectory

    from lrmc_assets.runtime.running import upgraded_copy

    log.warning(
        "%s is from another release of lrmc, so a temporary copy is being rated afresh. "
        "`lrmc upgrade`, or the next refresh, does that for good.",
        path,
    )
    with connection, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return open_published(upgraded_copy(path, Path(folder)))
