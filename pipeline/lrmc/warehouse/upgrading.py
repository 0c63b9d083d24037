"""Opening a warehouse for this release: an older file is migrated, and all that was computed is left to redo."""

import shutil
from collections.abc import Mapping

from lrmc.declarations import names_of
from lrmc.model.version import MODEL_VERSION
from lrmc.warehouse import contents
from lrmc.warehouse.files import copy_to, explaining_disk_errors, holding
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.reading import among
from lrmc.warehouse.rebuilding import rebuild
from lrmc.warehouse.working import Warehouse


def bring_up_to_date(warehouse: Warehouse, computed: Mapping[str, str]) -> None:
    """`computed` has each table that is not fetched, with the step that makes it."""
    if warehouse.is_copy_of_published and read_info(warehouse.connection).format_version > 1:
        _distrust_edits(warehouse, computed)
    if not read_info(warehouse.connection).is_of_this_release:
        with explaining_disk_errors(warehouse.db):
            _upgrade(warehouse, computed)


def _distrust_edits(warehouse: Warehouse, computed: Mapping[str, str]) -> None:
    """With no working file to go back to, whatever differs from what a run wrote is fetched or computed again."""
    with warehouse.transaction():
        for table, seasons in contents.seasons_by_table(warehouse.connection).items():
            warehouse.connection.execute(f"DELETE FROM {table} WHERE NOT {among(seasons)}")
            if edited := contents.edited(warehouse.connection, table, is_fetched=table not in computed):
                contents.mark_pending(warehouse.connection, [(computed.get(table, table), edited)])


def _upgrade(warehouse: Warehouse, computed: Mapping[str, str]) -> None:
    """The computed tables start empty, so no row of another model can outlast it."""
    fetched = [table for table in names_of("table") if table not in computed]
    warehouse.connection.execute("CHECKPOINT")
    warehouse.close()
    upgraded = Warehouse(warehouse.db, 0, path=warehouse.scratch_file())
    # An analyst mends their objects in the published file, so they are taken from there.
    with holding(warehouse.db, warehouse.writer_wait_seconds) as published:
        if published:
            copy_to(published[1], upgraded.path)
        else:
            shutil.copyfile(warehouse.path, upgraded.path)
    rebuild(upgraded.path, warehouse.path, fetched)
    with upgraded.transaction():
        upgraded.connection.execute("DELETE FROM lrmc_contents WHERE table_name NOT IN ?", [fetched])
        upgraded.connection.execute("UPDATE seasons SET model_version = ? WHERE is_rated", [MODEL_VERSION])
        contents.measure_again(upgraded.connection)
    upgraded.connection.execute("CHECKPOINT")
    upgraded.close()
    warehouse.adopt(upgraded.path)
