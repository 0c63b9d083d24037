"""Storing a user's corrections, each tied to the teams that it was written for."""

import logging
from pathlib import Path

from lrmc.declarations import read_sql
from lrmc.errors import LrmcError
from lrmc.sources.files.corrections import read_corrections
from lrmc.warehouse import contents
from lrmc.warehouse.working import Warehouse

log = logging.getLogger(__name__)


def store_corrections(warehouse: Warehouse, file: Path | None) -> set[int]:
    """Store a new file's, if given, and match them all to the stored games. Returns the seasons that this changes."""
    connection = warehouse.connection
    if file:
        connection.execute(
            "CREATE OR REPLACE TEMP TABLE earlier_corrections AS FROM corrections; DELETE FROM corrections"
        )
        warehouse.insert("corrections", read_corrections(file))
        connection.execute(read_sql("keep_corrected_teams"))
    elif warehouse.edited_seasons("corrections"):
        raise LrmcError(f"The table corrections was edited in {warehouse.db}. Give --corrections with the right file.")
    if connection.execute("FROM corrections LIMIT 1").fetchall():
        connection.execute(read_sql("match_corrections"))
    for (game_id,) in connection.sql("SELECT game_id FROM corrections WHERE season IS NULL").fetchall():
        log.warning("The correction of game %s matches no stored game, so it is not applied.", game_id)
    return contents.record(connection, "corrections", sorted(warehouse.seasons_where("NOT is_absent")), is_fetched=True)
