"""Loading `raw_games`, which a rating cannot do without."""

import json
import logging

import polars as pl

from lrmc.clock import FIRST_SEASON, season_closes, utc_now
from lrmc.errors import LrmcError, QuotaError, TransientError, summarise
from lrmc.ingest.cleaning import cleaned_seasons
from lrmc.ingest.corrections import store_corrections
from lrmc.ingest.identity import refuse_mixing_simulated, refuse_other_ids
from lrmc.ingest.loading import Loading, remedy
from lrmc.ingest.merging import gaps_in_games
from lrmc.ingest.plan import GAMES, Request
from lrmc.ingest.ranges import may_be_unscheduled, refusal
from lrmc.model.games.cleaning import Cleaned, clean_games
from lrmc.model.games.corrections import correct_games, without_early_results
from lrmc.model.games.faults import faulty_games
from lrmc.model.games.league import with_window
from lrmc.model.games.timeline import Stage
from lrmc.model.version import MODEL_VERSION
from lrmc.sources import Source
from lrmc.sources.feeds.optional import FEEDS
from lrmc.sources.local import LocalSource
from lrmc.sources.simulated import SimulatedLeague
from lrmc.warehouse.fetches import Part
from lrmc.warehouse.frames import is_same, stack
from lrmc.warehouse.working import Warehouse
from lrmc.wording import spans

log = logging.getLogger(__name__)


class _SparedError(LrmcError):
    """A season that the run can do without for now. It is asked for again, and is an alarm if that fails too."""


def load_games(warehouse: Warehouse, source: Source, request: Request) -> set[int]:
    """Fetch what is due, and rate the request's seasons from now on. The caller holds the transaction.

    Returns the seasons stored or corrected. A spent quota is raised last, so that what came before it can be committed.
    """
    refuse_mixing_simulated(warehouse, source)
    requested, edited = set(request.seasons), warehouse.edited_seasons(GAMES)
    rated = warehouse.seasons_where("is_rated")
    loading = Loading(warehouse, source, request, rated | requested | edited, feed=None)
    held = loading.held.sources
    # A stored season that the source lacks is left alone, unless it must be fetched again or is to be removed.
    insisted = edited | (requested if request.reload or request.allow_shrink else requested - held.keys())
    lacking = {season for season in insisted if not source.has(season)}
    if refused := lacking - (requested & held.keys() if request.allow_shrink else set()):
        raise refusal(source, sorted(refused))
    loading.due += [Part(GAMES, season) for season in lacking]
    stored = warehouse.read(GAMES, held.keys() - edited).drop("source")
    replies: dict[int, pl.DataFrame] = {}

    def load(part: Part) -> None:
        is_in_a_gap = part.season not in held and part.season > min({*held, *replies}, default=part.season)
        is_vital = part.season in requested | edited or is_in_a_gap
        replies[part.season] = _games_to_store(loading, part, stored.filter(season=part.season), is_vital)

    quota = None
    for part, error in loading.failures(load):
        if not isinstance(error, _SparedError) and (part.season in requested | edited or part.season not in held):
            if not isinstance(error, QuotaError):
                raise error
            quota = quota or error
    refuse_other_ids(stored.filter(~pl.col("season").is_in(list(replies) if request.allow_shrink else [])), replies)

    written = {
        season: rows
        for season, rows in replies.items()
        if season in requested
        or season not in loading.held.finished
        or held[season] != source.name
        or not is_same(rows, stored.filter(season=season))
    }
    present = sorted(season for season, rows in written.items() if rows.height)
    warehouse.store(
        GAMES, stack(written[season].with_columns(source=pl.lit(source.name)) for season in present), present
    )
    _unsettle_feeds(loading, stored.filter(pl.col("season").is_in(present)), warehouse.read(GAMES, present))
    if removed := (written.keys() & held.keys()) - set(present):
        log.warning("Removed %s, which the source no longer has.", spans(sorted(removed)))
        warehouse.forget(removed)
    loading.save()

    loaded = (held.keys() | present) - removed
    rated = (rated if quota else rated | requested) & loaded
    if gaps := sorted(season for season in with_window(requested & rated) - loaded if season > min(loaded)):
        log.warning("The source has no games of %s, so later seasons are rated without them.", spans(gaps))
    _record_seasons(warehouse, source, present, absent=with_window(rated | requested) - loaded, rated=rated)
    corrected = store_corrections(warehouse, request.corrections)
    warehouse.mark_readers_pending(GAMES, (requested & rated) | corrected)
    _note_finished(warehouse, present)
    if quota:
        raise quota
    return {*present, *corrected}


def _games_to_store(loading: Loading, part: Part, stored: pl.DataFrame, is_vital: bool) -> pl.DataFrame:
    source, season, last = loading.source, part.season, loading.last(part)
    is_held = season in loading.held.sources
    # Only a source on the network may do better at a second try.
    vital_failure = LrmcError if source.is_local else TransientError
    failure = vital_failure if is_vital else _SparedError
    # With --allow-shrink, an empty reply removes a stored season of the run, or is accepted as a gap before it.
    is_requested = season in loading.request.seasons
    may_be_empty = loading.takes_as_it_is(part) and (is_held if is_requested else not is_held)
    reply = source.games(season) if source.has(season) else stored.clear()
    if reply.is_empty() and not is_held and may_be_unscheduled(season):
        raise refusal(source, [season])
    if reply.is_empty() and failure is TransientError and not may_be_empty:
        from lrmc.sources.feeds.network import until_there  # slow to import, and files need none of it

        reply = until_there(lambda: source.games(season))
    if reply.is_empty() and not may_be_empty:
        raise failure(f"The source {source.name} has no games of {season}; nothing was changed. Run again later.")

    # A user's own file may list a game that was played early under its first date.
    reply = reply if source.is_local else without_early_results(reply, loading.now)
    stored = without_early_results(stored, last.answered_at or loading.now)
    gaps = gaps_in_games(stored, reply, is_same_source=last.source == source.name)
    if gaps.refusal and not loading.takes_as_it_is(part):
        raise failure(f"The source {gaps.refusal} of {season}; nothing was changed. {remedy(season)}")
    if not is_vital and is_held and not is_same(gaps.reply, stored):
        # The check sound_games would stop the whole run for it.
        corrected = correct_games(gaps.reply, loading.warehouse.read("corrections", [season]))
        if faults := faulty_games(clean_games(corrected, loading.now).games):
            raise failure(summarise(faults))
    return loading.take(part, stored, gaps)


def _unsettle_feeds(loading: Loading, before: pl.DataFrame, after: pl.DataFrame) -> None:
    """A feed's rows hold only for a game as it was listed. Where the games have changed, it is asked again."""
    listing = ["game_id", "home_team_id", "away_team_id", "season", "season_type", "week"]
    changed = pl.concat(games.select(*listing, "completed").unique() for games in (before, after)).unique(keep="none")
    weeks = {week for row in changed.select(listing[3:]).rows() for week in (row, (row[0], None, None))}
    moved = before.join(after, on=listing, how="anti", nulls_equal=True)
    for table in (feed.table for feed in FEEDS if "game_id" in feed.key):
        loading.mark_due(Part(table, *week) for week in weeks)
        if seasons := sorted(set(moved["season"]) - loading.warehouse.edited_seasons(table)):
            rows = loading.warehouse.read(table, seasons).join(moved, on="game_id", how="anti", maintain_order="left")
            loading.warehouse.store(table, rows, seasons)


def _record_seasons(
    warehouse: Warehouse, source: Source, present: list[int], absent: set[int], rated: set[int]
) -> None:
    rows = [
        (season, source.name, utc_now(), season in absent, False)
        for season in [*present, *absent]
        if season >= FIRST_SEASON
    ]
    columns = ["season", "source", "loaded_at", "is_absent", "is_finished"]
    replaced = {*present, *absent} | warehouse.seasons_where("is_absent")
    warehouse.replace("seasons", pl.DataFrame(rows, schema=columns, orient="row"), replaced)
    warehouse.connection.execute(
        "UPDATE seasons SET is_rated = season IN $rated, model_version = if(season IN $rated, $version, NULL)",
        {"rated": sorted(rated), "version": MODEL_VERSION},
    )
    warehouse.connection.execute(
        "UPDATE warehouse_info SET is_simulated = ?, source = ?, source_columns = ?",
        [
            isinstance(source, SimulatedLeague),
            source.name,
            json.dumps(source.columns) if isinstance(source, LocalSource) else None,
        ],
    )


def _note_finished(warehouse: Warehouse, seasons: list[int]) -> None:
    """And say which games do not count."""
    cleaned, finished = cleaned_seasons(warehouse, seasons), []
    if cleaned and (remarks := Cleaned.together(cleaned.values()).remarks()):
        log.warning("%s", summarise(remarks))
    for season, games in ((season, each.games) for season, each in cleaned.items() if each.games.height):
        stage = games["season_stage"][0]
        if stage == Stage.PRESEASON:
            log.warning("No game of %s has been played yet: its ratings are the preseason's.", season)
        # A file with no postseason may yet get one.
        if stage == Stage.OVER and "postseason" in games["season_type"] and utc_now() >= season_closes(season):
            finished.append(season)
    warehouse.connection.execute("UPDATE seasons SET is_finished = true WHERE season IN ?", [finished])
