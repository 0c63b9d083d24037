"""Forecasts made before each week's games, by `rating` and its peers, on the same FBS games."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from scipy.special import ndtr

from lrmc.errors import LrmcError
from lrmc.model.constants import FIT_WINDOW, TUNED
from lrmc.model.games.league import Window, seasons_before
from lrmc.model.games.regression import least_squares
from lrmc.model.games.season import Season
from lrmc.model.lrmc.methods import METHODS, CannotFitError, fit_method
from lrmc.model.lrmc.posts import log_strengths, posts_chain
from lrmc.model.numerics import Floats
from lrmc.model.rating.in_season import InSeason
from lrmc.model.rating.model import DEFAULT_MODEL, Model
from lrmc.model.rating.parts import Feeds
from lrmc.model.rating.predictions import predictions

# A peer's rating gaps become points by a regression on this many seasons before the one it forecasts.
REGRESSION_WINDOW = 2
_PART_NAMES = ["weeks 1-4", "weeks 5-9", "weeks 10+", "postseason"]
PARTS = pl.Series(_PART_NAMES, dtype=pl.Enum(_PART_NAMES))
RATING, MODEL, SRS, ELO, LINE, OWN = "rating", "model", "srs", "elo", "line", "yours"


@dataclass(frozen=True)
class Peers:
    elo: pl.DataFrame  # game_id and gap, the home side's lead in pregame Elo
    lines: pl.DataFrame  # that table's rows
    own: pl.DataFrame | None = None  # an analyst's game_id and home_margin


@dataclass(frozen=True)
class Backtest:
    forecasts: pl.DataFrame  # a row for each system and game: the result, the forecast and the line
    left_out: list[str]  # a sentence for each comparison that these games cannot supply


class _LeftOutError(Exception):
    pass


def backtest(
    seasons: dict[int, Season],
    years: Iterable[int],
    feeds: Feeds,
    peers: Peers,
    methods: Iterable[str] = METHODS,
    model: Model = DEFAULT_MODEL,
) -> Backtest:
    """`rating` is always the default model, and another is scored beside it."""
    years = list(years)
    if missing := [year for year in years if year not in seasons or not len(seasons[year].ranked_results)]:
        raise LrmcError(f"There are no finished games of {', '.join(map(str, missing))} to test on.")
    games = pl.concat(_rating_forecasts(InSeason.of(Window(seasons, year), feeds)) for year in years)

    gaps: dict[str, Callable[[Season], Floats]] = {
        **{method: partial(_method_gaps, method, seasons) for method in methods},
        SRS: lambda season: _weekly_gaps(season, partial(_srs, season)),
        ELO: lambda season: _looked_up(season, peers.elo, "gap"),
    }
    systems, left_out = {RATING: games.select("home_margin", "home_win_probability").to_numpy().T}, []
    total_of = {RATING: pl.col("total_points"), LINE: pl.col("market_total")}
    if model != DEFAULT_MODEL:
        theirs = pl.concat(_rating_forecasts(InSeason.of(Window(seasons, year), feeds, model)) for year in years)
        systems[MODEL] = theirs.select("home_margin", "home_win_probability").to_numpy().T
        total_of[MODEL] = pl.lit(theirs["total_points"])
    for name in (*gaps, LINE):
        try:
            systems[name] = (
                _line(seasons, years, peers.lines) if name == LINE else _regressed(seasons, years, gaps[name])
            )
        except (_LeftOutError, CannotFitError) as error:
            left_out.append(f"{name} is left out: {getattr(error, 'reason', error)}.")

    if peers.own is not None:
        given = games.select("game_id").join(peers.own, on="game_id", how="left", maintain_order="left")["home_margin"]
        if not given.count():
            raise LrmcError("None of the forecasts is of a finished game between FBS teams in these seasons.")
        if unused := peers.own.height - given.count():
            left_out.append(
                f"{unused} of your forecasts are not of a finished game between FBS teams in these seasons."
            )
        systems[OWN] = _with_chance(given.to_numpy(), TUNED.line_sd)

    games = games.join(peers.lines.drop("season", "providers"), on="game_id", how="left", maintain_order="left")
    is_shared = ~np.isnan(np.array([margin for margin, _ in systems.values()])).any(axis=0)
    forecasts = pl.concat(
        games.with_columns(
            system=pl.lit(name),
            home_margin=margin,
            home_win_probability=chance,
            total_points=total_of.get(name, pl.lit(None, pl.Float64)),
        ).filter(is_shared)
        for name, (margin, chance) in systems.items()
    )
    return Backtest(forecasts, left_out)


def _rating_forecasts(model: InSeason) -> pl.DataFrame:
    season, rows = model.season, model.season.is_played & model.season.is_between_ranked
    weekly = [model.strengths(week) for week in range(season.last_week + 1)]
    part = np.where(season.is_regular, np.digitize(season.schedule.week, [5, 10]), 3)
    return (
        predictions(season, model.situations, weekly)
        .filter(pl.col("game_id").is_in(season.games["game_id"].filter(rows).implode()))
        .select(
            "game_id",
            "season",
            "home_margin",
            "home_win_probability",
            "total_points",
            total=season.total_points[rows[season.is_played]],
            part=PARTS.gather(part[rows]),
            margin=season.ranked_results.margin,
        )
    )


def _weekly_gaps(season: Season, strengths_through: Callable[[int], Floats]) -> Floats:
    games = season.ranked_results
    gaps = np.zeros(len(games))
    for week in np.unique(games.week).tolist():
        strengths, rows = strengths_through(week - 1), games.week == week
        gaps[rows] = strengths[games.home[rows]] - strengths[games.away[rows]]
    return gaps


def _method_gaps(method: str, seasons: dict[int, Season], season: Season) -> Floats:
    # Only a season that serves the regression, and is not reported, can lack earlier ones.
    rule = fit_method(method, seasons_before(seasons, season.year, FIT_WINDOW) or [season])
    non_fbs = METHODS[method].non_fbs
    return _weekly_gaps(season, lambda week: log_strengths(season, posts_chain(season, week, rule, non_fbs)))


def _srs(season: Season, week: int) -> Floats:
    return least_squares(season.ranked_results[season.ranked_results.week <= week], season.size)[0]


def _looked_up(season: Season, table: pl.DataFrame, column: str) -> Floats:
    games = season.games.select("game_id").filter(season.is_played & season.is_between_ranked)
    known = table.drop_nulls(column).unique("game_id")
    values = games.join(known, on="game_id", how="left", maintain_order="left")[column]
    if values.null_count() > len(values) / 2:
        raise _LeftOutError(f"the source has it for too few games of {season.year}")
    return values.cast(pl.Float64).to_numpy()


def _regressed(seasons: dict[int, Season], years: list[int], gaps_of: Callable[[Season], Floats]) -> Floats:
    """Margins and win probabilities, as two rows."""
    terms: dict[int, Floats] = {}
    forecasts = []
    for year in years:
        earlier = [each for each in seasons_before(seasons, year, REGRESSION_WINDOW) if len(each.ranked_results)]
        if not earlier:
            raise _LeftOutError(f"turning it into points takes a season before {year}")
        for season in (seasons[year], *earlier):
            if season.year not in terms:
                terms[season.year] = np.column_stack([gaps_of(season), season.ranked_results.at_home])
        known = np.vstack([terms[season.year] for season in earlier])
        margins = np.concatenate([season.ranked_results.margin for season in earlier])
        known, margins = known[~np.isnan(known[:, 0])], margins[~np.isnan(known[:, 0])]
        coefficients = np.linalg.lstsq(known, margins)[0]
        forecasts.append(_with_chance(terms[year] @ coefficients, float(np.std(margins - known @ coefficients))))
    return np.hstack(forecasts)


def _line(seasons: dict[int, Season], years: list[int], lines: pl.DataFrame) -> Floats:
    margins = np.concatenate([_looked_up(seasons[year], lines, "market_home_margin") for year in years])
    return _with_chance(margins, TUNED.line_sd)


def _with_chance(margin: Floats, error_sd: float) -> Floats:
    return np.vstack([margin, ndtr(TUNED.sharpness * margin / error_sd)])
