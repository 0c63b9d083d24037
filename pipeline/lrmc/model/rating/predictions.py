"""Margins and win probabilities from ratings."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, Ints
from lrmc.model.rating.in_season import Strengths
from lrmc.model.rating.situations import Situations


def forecast(
    strengths: Strengths,
    home: Ints,
    away: Ints,
    at_home: Bools,
    situation: Floats | float = 0.0,
    share: Floats | float = 1.0,
) -> tuple[Floats, Floats]:
    """The home side's expected margin and chance of winning. `situation` and `share` are as in `Situations`."""
    margin = share * (strengths.rating[home] - strengths.rating[away] + strengths.home_edge * at_home + situation)
    return margin, strengths.win_probability(margin, strengths.sd[home] ** 2 + strengths.sd[away] ** 2)


def forecast_games(
    season: Season, situations: Situations, strengths: Strengths, rows: Bools | Ints
) -> tuple[Floats, Floats]:
    """Of these games of the schedule."""
    games = season.schedule[rows]
    return forecast(
        strengths, games.home, games.away, games.at_home, situations.points[rows], situations.margin_share[rows]
    )


def expected_scores(strengths: Strengths, home: Ints, away: Ints, margin: Floats) -> dict[str, Floats]:
    """The total is at least the margin, since nobody scores fewer than none."""
    total = np.maximum(strengths.mean_total + strengths.total_share[home] + strengths.total_share[away], np.abs(margin))
    return {"total_points": total, "home_score": (total + margin) / 2, "away_score": (total - margin) / 2}


def predictions(season: Season, situations: Situations, weekly: Sequence[Strengths]) -> pl.DataFrame:
    """Every game played or still to come, from the latest earlier week. `weekly` starts at week 0."""
    rating_week = np.minimum(season.schedule.week - 1, season.last_week)
    columns: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(len(rating_week)))
    for week in np.unique(rating_week).tolist():
        rows = rating_week == week
        margin, chance = forecast_games(season, situations, weekly[week], rows)
        scores = expected_scores(weekly[week], season.schedule.home[rows], season.schedule.away[rows], margin)
        for name, values in ({"home_margin": margin, "home_win_probability": chance} | scores).items():
            columns[name][rows] = values
    table = season.games[["game_id", "season", "week", "home_team_id", "away_team_id", "neutral_site"]].hstack(
        [
            *(pl.Series(name, values, nan_to_null=True) for name, values in columns.items()),
            season.teams["team"][season.schedule.home].alias("home_team"),
            season.teams["team"][season.schedule.away].alias("away_team"),
            pl.Series("rating_week", rating_week),
        ]
    )
    is_forfeit = season.is_decided & ~season.is_final
    return table.filter(~is_forfeit) if is_forfeit.any() else table
