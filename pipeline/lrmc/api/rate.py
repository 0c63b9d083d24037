"""`lrmc.rate`: ratings straight from games, with no Dagster and no database."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb
import polars as pl

from lrmc.api.inputs import among_teams, model_from, remembered_model, source_feeds, stored_feeds
from lrmc.clock import utc_now
from lrmc.errors import LrmcError, summarise
from lrmc.model.constants import FIT_WINDOW, WINDOW
from lrmc.model.games.cleaning import clean_games
from lrmc.model.games.faults import faulty_games
from lrmc.model.games.league import Window, seasons_before
from lrmc.model.games.season import Season, split_seasons
from lrmc.model.lrmc.methods import DEFAULT_METHOD, METHODS, POST_FIT, CannotFitError, Rule, fit_method
from lrmc.model.numerics import one_blas_thread
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.model import Model
from lrmc.model.rating.parts import Feeds
from lrmc.model.rating.table import rate_week
from lrmc.sources import read_games
from lrmc.sources.local import LocalSource
from lrmc.warehouse.frames import stored_seasons

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


@one_blas_thread()
def rate(
    # Quoted, or asking for this signature would need pandas.
    games: "str | Path | pl.DataFrame | pd.DataFrame | duckdb.DuckDBPyConnection",  # noqa: UP037
    season: int | None = None,
    method: str = DEFAULT_METHOD,
    slope: float | None = None,
    home_edge: float | None = None,
    columns: Mapping[str, str] | None = None,
    model: str | Path | None = None,
) -> pl.DataFrame:
    """Rate one season, by default the last, and return its rows of the `ratings` table, best first.

    `games` is a file, a folder, a frame, or a connection from `lrmc.connect`, which also gives the warehouse's
    feeds and model. `model` is a model file, and changes `rating` only. The method is fitted on the four
    seasons before, or on the season itself when it is the only one.
    `method`, `slope` and `home_edge` change `lrmc_rating` only.
    `columns` says which header holds a field, as in `{"home_points": "FTHG"}`.
    Raises `LrmcError`, naming the cause, for games that cannot be rated.
    """
    available: list[int] = []

    def years_to_read(years: list[int]) -> range:
        available.extend(years)
        year = _year_to_rate(season, years)
        return range(year - WINDOW, year + 1)

    chosen = model_from(model)
    if isinstance(games, duckdb.DuckDBPyConnection):
        loaded = games.sql("SELECT season FROM seasons WHERE NOT is_absent").fetchall()
        years = years_to_read([year for (year,) in loaded])
        year = years[-1]
        seasons, feeds = stored_seasons(games, years), stored_feeds(games, [year])
        chosen = chosen if model else remembered_model(games)
    else:
        raw = read_games(games, years_to_read, columns)
        year, seasons = _year_to_rate(season, available), sound_seasons(raw)
        feeds = source_feeds(LocalSource(Path(games)), raw, [year], chosen) if isinstance(games, str | Path) else {}
    if year not in seasons:
        raise LrmcError("None of the season's games counts: all are cancelled, exhibitions or not FBS.")

    window = Window(seasons, year)
    try:
        rule = _fit(seasons, year, len(available) > 1 and window.league.is_college_football, method, slope, home_edge)
        fitted = ", ".join(f"{name} {value:.6g}" for name, value in vars(rule).items() if value or name != "games")
        log.info("lrmc_rating by %s: %s.", method, fitted)
    except CannotFitError as error:
        rule = None
        log.warning("lrmc_rating is left empty. %s", error)
    _log_surprises(window, feeds, chosen)
    in_season = InSeason.of(window, feeds, among_teams(chosen, seasons, feeds))
    return rate_week(in_season, window.season.last_week, rule, METHODS[method].non_fbs)


def sound_seasons(raw: pl.DataFrame) -> dict[int, Season]:
    """Clean a source's rows, say which were left out, and refuse any that cannot be rated."""
    cleaned = clean_games(raw, utc_now())
    games = cleaned.games
    if remarks := cleaned.remarks():
        log.warning("%s", summarise(remarks))
    if faults := faulty_games(games):
        raise LrmcError(summarise(faults))
    return split_seasons(games)


def _year_to_rate(asked: int | None, available: list[int]) -> int:
    year = max(available, default=0) if asked is None else asked
    if year not in available:
        held = f"The games are of {min(available)} to {max(available)}." if available else ""
        raise LrmcError(f"There are no games{f' of {asked}' if asked else ''} to rate. {held}".strip())
    return year


def _log_surprises(window: Window, feeds: Feeds, model: Model) -> None:
    season = window.season
    if not window.league.is_college_football:
        log.info("No side is marked as outside FBS, so every team is rated, on the scale of this league's margins.")
    if waiting := (season.has_ranked_side & season.is_final & ~season.is_played).sum():
        log.warning("%s results are in the records but not yet the ratings: most of their week is to come.", waiting)
    if model.lines and not len(feeds.get("lines", ())):
        log.warning("The model learns from lines, but there are none beside these games.")


def _fit(
    seasons: dict[int, Season],
    year: int,
    is_football_among_others: bool,
    method: str,
    slope: float | None,
    home_edge: float | None,
) -> Rule:
    training = seasons_before(seasons, year, FIT_WINDOW)
    starts_history = not training and is_football_among_others
    if method == DEFAULT_METHOD and (starts_history or not (training or len(seasons[year].results))):
        # With nothing earlier to fit on, the posts' coefficients stand in, as they do in the warehouse.
        slope = POST_FIT.slope if slope is None else slope
        home_edge = POST_FIT.home_edge if home_edge is None else home_edge
    return fit_method(method, training or [seasons[year]], slope, home_edge)
