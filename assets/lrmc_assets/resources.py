"""The warehouse and the source of games, as resources."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Self

import dagster as dg
from pydantic import Field, PrivateAttr

from lrmc.errors import LrmcError, TransientError
from lrmc.settings import load_settings
from lrmc.sources import Source
from lrmc.sources.simulated import SimulatedLeague
from lrmc.tables.upgrading import open_warehouse
from lrmc.warehouse.failures import marked_as_running, record_failure
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.working import Warehouse

# How often a run's steps try again after a passing failure. The schedule sets it; a person gets the error at once.
RETRIES_TAG = "lrmc/retries"


class WarehouseResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The working DuckDB file. The first step to use it takes the lock, and holds it until the run ends."""

    db: str = Field(description="The published file; the working file is in a folder beside it.")
    run_wait_seconds: float = Field(description="How long to wait for another run.")
    writer_wait_seconds: float = Field(description="How long to wait for a client that is writing to the file.")
    retry_seconds: float = Field(description="The wait before the first retry; each later one doubles it.")

    progress: dg.ResourceDependency[Callable[[str], None]]  # hears the name of each step as it starts

    _stack: ExitStack = PrivateAttr(default_factory=ExitStack)
    _warehouse: Warehouse | None = PrivateAttr(default=None)

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        try:
            yield self
        finally:
            self._close()

    @contextmanager
    def step(self, context: dg.AssetExecutionContext) -> Iterator[Warehouse]:
        """The open warehouse, with our errors turned into Dagster's failures and retries."""
        self.progress(context.op_def.name)
        try:
            if self._warehouse is None:
                opening = open_warehouse(Path(self.db), self.run_wait_seconds, self.writer_wait_seconds)
                self._warehouse = self._stack.enter_context(opening)
                self._stack.enter_context(marked_as_running(Path(self.db), context.run.run_id))
            yield self._warehouse
        except Exception as error:
            # Let other runs in during a wait, and leave no broken connection to the next step.
            self._close()
            record_failure(Path(self.db), str(error))
            retries = int(context.run.tags.get(RETRIES_TAG, 0))
            if isinstance(error, TransientError) and context.retry_number < retries:
                raise dg.RetryRequested(retries, self.retry_seconds * 2**context.retry_number) from error
            if isinstance(error, LrmcError):
                raise dg.Failure(str(error), allow_retries=False) from None
            raise

    def _close(self) -> None:
        self._warehouse = None
        self._stack.close()


class SourceResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Where games come from. The API key is read from CFBD_API_KEY when needed, so no run record holds it."""

    source: str | None = Field(default=None, description="cfbd, sportsdataverse or a path. By default, the last used.")
    columns: dict[str, str] | None = Field(default=None, description="For a path: each field with its header.")
    corrections: str | None = Field(default=None, description="A file of games with their right scores or site.")

    _source: Source | None = PrivateAttr(default=None)

    def open(self, warehouse: Warehouse) -> Source:
        if self._source is None:
            settings = load_settings(source=self.source, columns=self.columns)
            self._source = settings.open_source(read_info(warehouse.connection))
        return self._source


class DemoSource(SourceResource):
    """The demo's league. A class of its own, so that no run's configuration can choose it."""

    def open(self, warehouse: Warehouse) -> Source:
        return _demo_league()


_demo_league = cache(SimulatedLeague)
