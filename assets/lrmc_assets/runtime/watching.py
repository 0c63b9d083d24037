"""The end of a run, however it was started: its record, its message, and the answers that the UI shows."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import dagster as dg

from lrmc.api.connection import connect
from lrmc.errors import LrmcError
from lrmc.notifying import notify_of_failure
from lrmc.settings import Settings
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.health import health, last_failure
from lrmc.warehouse.reading import open_published
from lrmc.warehouse.runs import RunRecord, settle_killed_runs
from lrmc.warehouse.working import Tables
from lrmc_assets.runtime import graph, internals
from lrmc_assets.runtime.reporting import evaluation, figures_of, report_answers, report_unknown_seasons
from lrmc_assets.runtime.running import examine


@dataclass(frozen=True)
class Deployment:
    """One warehouse, as a Dagster instance shows it."""

    settings: Settings
    key_prefix: Sequence[str] = ()

    def key(self, name: str) -> dg.AssetKey:
        return dg.AssetKey([*self.key_prefix, name])

    def notify(self, cause: str) -> None:
        notify_of_failure(self.settings, cause)

    def alarms(self) -> str:
        try:
            with connect(self.settings.db) as connection:
                return " ".join(health(connection, self.settings.db).alarms)
        except LrmcError as error:
            failure = last_failure(self.settings.db)
            return f"The last run failed: {failure.cause}" if failure and failure.is_alarm else str(error)

    def show_answers(self, instance: dg.DagsterInstance, answered: Collection[tuple[str, str]] | None = ()) -> None:
        """Of `healthy`, and from the latest published season of each check not `answered`. None means that all were."""
        answers = []
        with self._published() as tables:
            if tables and answered is not None:
                latest = sorted(tables.seasons_where("is_rated"))[-1:]
                verdicts = (verdict for step in graph.STEPS.values() for verdict in examine(tables, step, latest))
                answers = [
                    evaluation(self.key(each.asset), each)
                    for each in verdicts
                    if (each.asset, each.check.name) not in answered
                ]
        alarms = self.alarms()
        answers.append(
            dg.AssetCheckEvaluation(self.key("publish"), "healthy", not alarms, description=alarms or "Healthy.")
        )
        report_answers(instance, answers)

    def settle_killed_runs(self, instance: dg.DagsterInstance) -> bool:
        """Says whether there were any."""
        killed = settle_killed_runs(self.settings.db, self.notify)
        for failure in killed:
            internals.close_run(instance, failure.run_id, failure.cause)
        return bool(killed)

    def show_seasons(self, instance: dg.DagsterInstance) -> None:
        """Report the published seasons that the instance has not heard of."""
        with self._published() as tables:
            if tables is None:
                return
            figures = {name: figures_of(tables, step) for name, step in graph.STEPS.items()}
            figures["publish"] = {season: {} for season in tables.seasons_where("is_rated")}
        if [name for name in figures if report_unknown_seasons(instance, self.key(name), figures[name])]:
            self.show_answers(instance)

    @contextmanager
    def _published(self) -> Iterator[Tables | None]:
        """None until this release has published."""
        connection = None
        with suppress(LrmcError):
            connection = open_published(self.settings.db)
        try:
            yield Tables(connection) if connection and read_info(connection).is_of_this_release else None
        finally:
            if connection:
                connection.close()


@dataclass
class Run:
    """What the steps of a run tell each other, and its end."""

    deployment: Deployment
    record: RunRecord
    progress: Callable[[str], None] = lambda step: None  # hears the name of each step as it starts
    unfinished: set[str] = field(default_factory=set)  # the steps that have started
    cause: str | None = None  # of the first failure
    is_only_refused: bool = True
    removed: set[int] = field(default_factory=set)  # seasons
    published: list[int] = field(default_factory=list)
    answered: set[tuple[str, str]] = field(default_factory=set)  # each asset and check

    def key(self, name: str) -> dg.AssetKey:
        return self.deployment.key(name)

    def end(self, instance: dg.DagsterInstance, cause: str | None, is_harmless: bool = False) -> None:
        """With no cause, as a success."""
        self.record.end(cause, None if is_harmless else self.deployment.notify, is_alarm=not is_harmless)
        if cause or not self.published:
            self.deployment.show_answers(instance, self.answered if cause else None)
