"""Telling Dagster what the warehouse holds: each season with its own figures, and each check's answer."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import dagster as dg
import polars as pl

from lrmc.errors import summarise
from lrmc.warehouse.contents import row_counts
from lrmc.warehouse.frames import by_season
from lrmc.warehouse.working import Tables
from lrmc_assets.runtime.checks import Verdict
from lrmc_assets.runtime.graph import Step
from lrmc_assets.runtime.partitions import SEASONS, requested_seasons
from lrmc_assets.runtime.running import Outcome

if TYPE_CHECKING:
    from lrmc_assets.runtime.watching import Run

Figures = Mapping[int, Mapping[str, Any]]  # by season

_NOT_FETCHED = "Nothing new was stored. To fetch a finished season again, use --reload, or `reload` in the launchpad."
_REMOVED = "Removed, since the source no longer has it. Dagster cannot forget one partition."


class Reporter:
    """For one step of a run."""

    def __init__(self, context: dg.AssetExecutionContext, run: Run, tables: Tables) -> None:
        self._context, self._run, self._tables = context, run, tables

    def materialization(self, outcome: Outcome) -> dg.MaterializeResult[None]:
        """Of the step's own asset, which Dagster records for every season of the run's range."""
        held = figures_of(self._tables, outcome.step)
        unwritten = set(requested_seasons(self._context)) - set(outcome.seasons)
        notes = {season: {"rows": 0, **held.get(season, {}), "note": _NOT_FETCHED} for season in unwritten}
        return self.of_range(outcome.step.name, {**held, **notes}, outcome.seasons)

    def of_range(self, name: str, figures: Figures, done: Iterable[int]) -> dg.MaterializeResult[None]:
        key, requested = self._run.key(name), requested_seasons(self._context)
        self._beyond_the_range(key, {season: figures[season] for season in figures.keys() - requested}, done)
        for season in requested:
            shown = {"rows": 0, "note": _REMOVED} if season in self._run.removed else figures[season]
            self._context.add_asset_metadata(shown, asset_key=key, partition_key=str(season))
        return dg.MaterializeResult(asset_key=key)

    def of_another_asset(self, outcome: Outcome) -> Iterator[dg.AssetCheckEvaluation]:
        self._beyond_the_range(
            self._run.key(outcome.step.name), figures_of(self._tables, outcome.step), outcome.seasons
        )
        return map(self.evaluation, outcome.verdicts)

    def check_results(self, verdicts: Iterable[Verdict]) -> Iterator[dg.AssetCheckResult | dg.AssetCheckEvaluation]:
        """A check that the run left out has been made all the same, and the UI would call it not evaluated."""
        for verdict in verdicts:
            key, unasked = self._run.key(verdict.asset), self.evaluation(verdict)
            is_selected = dg.AssetCheckKey(key, verdict.check.name) in self._context.selected_asset_check_keys
            yield dg.AssetCheckResult(asset_key=key, **_answer(verdict)) if is_selected else unasked

    def evaluation(self, verdict: Verdict) -> dg.AssetCheckEvaluation:
        self._run.answered.add((verdict.asset, verdict.check.name))
        return evaluation(self._run.key(verdict.asset), verdict)

    def _beyond_the_range(self, key: dg.AssetKey, figures: Figures, done: Iterable[int]) -> None:
        for season in sorted(figures.keys() & done):
            self._context.log_event(dg.AssetMaterialization(key, metadata=figures[season], partition=str(season)))


def figures_of(tables: Tables, step: Step) -> Figures:
    """Of each stored season."""
    held: dict[int, dict[str, Any]] = {
        season: {"dagster/partition_row_count": count, "rows": count}
        for season, count in row_counts(tables.connection, step.name).items()
    }
    if step.figures:
        for season, rows in by_season(tables.read(step.name, held)).items():
            held[season] |= {name: _shown(value) for name, value in step.figures(rows).items()}
    return held


def report_unknown_seasons(instance: dg.DagsterInstance, key: dg.AssetKey, figures: Figures) -> bool:
    """Those that were stored under another instance, or a deleted one. Says whether there were any."""
    seasons = [str(season) for season in sorted(figures)]
    known = (instance.get_status_by_partition(key, seasons, SEASONS) if seasons else None) or {}
    unknown = [season for season in seasons if not known.get(season)]
    for season in unknown:
        instance.report_runless_asset_event(
            dg.AssetMaterialization(key, metadata=figures[int(season)], partition=season)
        )
    return bool(unknown)


def evaluation(key: dg.AssetKey, verdict: Verdict) -> dg.AssetCheckEvaluation:
    """Unlike a result, it is tied to no materialization, so the UI shows it whichever season is the latest."""
    return dg.AssetCheckEvaluation(asset_key=key, **_answer(verdict))


def report_answers(instance: dg.DagsterInstance, answers: Iterable[dg.AssetCheckEvaluation]) -> None:
    """Outside a step. The UI shows one only if it is newer than its asset, by a clock of whole seconds."""
    time.sleep(1.01 - time.time() % 1)
    for answer in answers:
        instance.report_runless_asset_event(answer)


def _answer(verdict: Verdict) -> dict[str, Any]:
    return {
        "check_name": verdict.check.name,
        "passed": not verdict.faults,
        "severity": dg.AssetCheckSeverity.ERROR if verdict.check.is_blocking else dg.AssetCheckSeverity.WARN,
        "description": summarise(verdict.faults) or None,
        "metadata": {"faults": len(verdict.faults)},
    }


def _shown(value: object) -> object:
    if isinstance(value, pl.DataFrame):
        return dg.MetadataValue.table([dg.TableRecord(row) for row in value.to_dicts()])
    return value
