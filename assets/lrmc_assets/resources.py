"""The warehouse and the source of games, as resources."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

import dagster as dg
from pydantic import Field, PrivateAttr

from lrmc.errors import LrmcError, RefusedError, TransientError
from lrmc.settings import load_settings
from lrmc.sources import Source
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.publishing import unpublished_seasons
from lrmc.warehouse.runs import STOPPED, RunRecord
from lrmc.warehouse.working import Tables, Warehouse
from lrmc_assets.runtime.graph import pending
from lrmc_assets.runtime.running import open_warehouse
from lrmc_assets.runtime.watching import Deployment, Run

# How often a run's steps try again after a passing failure. The schedule sets it; a person gets the error at once.
RETRIES_TAG = "lrmc/retries"


class WarehouseResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The working DuckDB file. The first step to use it takes the lock, and holds it until the run ends."""

    db: str = Field(description="The published file; the working file is in a folder beside it.")
    run_wait_seconds: float = Field(description="How long to wait for another run.")
    writer_wait_seconds: float = Field(description="How long to wait for a client that is writing to the file.")
    retry_seconds: float = Field(description="The wait before the first retry; each later one doubles it.")

    # A command gives its run, which it has begun and will end itself.
    given: dg.ResourceDependency[Deployment | Run]

    _stack: ExitStack = PrivateAttr(default_factory=ExitStack)
    _warehouse: Warehouse | None = PrivateAttr(default=None)
    _run: Run | None = PrivateAttr(default=None)
    _retries: int = PrivateAttr(default=0)
    _retried: Counter[str] = PrivateAttr(default_factory=Counter)

    @property
    def run(self) -> Run:
        assert self._run
        return self._run

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        assert context.run
        assert context.instance
        self._retries = int(context.run.tags.get(RETRIES_TAG, 0))
        if isinstance(self.given, Run):
            self._run = self.given
        else:
            settings = self.given.settings.model_copy(update={"db": Path(self.db)})
            self._run = Run(replace(self.given, settings=settings), RunRecord(settings.db, context.run.run_id))
        self.run.deployment.settle_killed_runs(context.instance)
        try:
            yield self
        finally:
            with self._stack:
                if self.run is not self.given:
                    self._end(context.instance, context.run.run_id, is_scheduled=RETRIES_TAG in context.run.tags)

    @contextmanager
    def step(self, context: dg.AssetExecutionContext) -> Iterator[Warehouse]:
        """The open warehouse, with our errors turned into Dagster's failures and retries."""
        name = context.op_def.name
        self.run.progress(name)
        self.run.unfinished.add(name)
        try:
            if self._warehouse is None:
                opening = open_warehouse(Path(self.db), self.run_wait_seconds, self.writer_wait_seconds)
                self._warehouse = self._stack.enter_context(opening)
            yield self._warehouse
        except Exception as error:
            if not isinstance(error, RefusedError):
                # Let other runs in during a wait, and leave no broken connection to the next step.
                self._warehouse = None
                self._stack.close()
                self.run.is_only_refused = False
            if isinstance(error, TransientError) and (tries := self._retried[name]) < self._retries:
                self._retried[name] += 1
                raise dg.RetryRequested(self._retries, self.retry_seconds * 2**tries) from error
            if not isinstance(error, LrmcError):
                self.run.cause = self.run.cause or f"{name} failed: {error!r} (`lrmc ui` has the details)"
                raise
            self.run.cause = self.run.cause or str(error)
            raise dg.Failure(str(error), allow_retries=False) from None
        self.run.unfinished.remove(name)

    def _end(self, instance: dg.DagsterInstance, run_id: str, is_scheduled: bool) -> None:
        # Dagster has not judged the run yet. One that was stopped between two steps is being cancelled or unwound.
        state = instance.get_run_by_id(run_id)
        is_stopped = self.run.unfinished or sys.exception() or (state and state.status != dg.DagsterRunStatus.STARTED)
        store = self._warehouse
        is_a_mistaken_click = self.run.cause and self.run.is_only_refused and not is_scheduled
        is_harmless = is_a_mistaken_click and store and not (pending(store) or unpublished_seasons(store))
        self.run.end(instance, self.run.cause or (STOPPED if is_stopped else None), bool(is_harmless))


class SourceResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """Where games come from. The API key is read from CFBD_API_KEY when needed, so no run record holds it."""

    source: str | None = Field(default=None, description="cfbd, sportsdataverse or a path. By default, the last used.")
    columns: dict[str, str] | None = Field(default=None, description="For a path: each field with its header.")
    corrections: str | None = Field(default=None, description="A file that mends scores, sites or conference games.")
    model: str | None = Field(default=None, description="A model file. By default, the last one given.")

    # A command's, which it has opened. It is no setting, so that no run's configuration can choose the demo's league.
    given: dg.ResourceDependency[Source | None]

    _source: Source | None = PrivateAttr(default=None)

    def open(self, tables: Tables) -> Source:
        if self._source is None:
            settings = load_settings(source=self.source, columns=self.columns)
            self._source = self.given or settings.open_source(read_info(tables.connection))
        return self._source
