"""The ratings table: both ratings, records and résumés, with their ranks."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from lrmc.model.chain import Chain
from lrmc.model.games.season import Season
from lrmc.model.lrmc.methods import Rule
from lrmc.model.lrmc.posts import lrmc_ratings, posts_chain
from lrmc.model.numerics import Bools, Floats
from lrmc.model.rating.in_season import InSeason, Strengths
from lrmc.model.rating.resume import resume

RATING_COLUMNS = [
    *("season", "week", "team_id", "team", "conference", "wins", "losses", "ties"),
    *("rank", "rating", "rating_sd", "rank_change", "lrmc_rank", "lrmc_rating", "schedule_group"),
    *("sos_played", "sos_played_rank", "sos_remaining", "sos_remaining_rank"),
    *("strength_of_record", "strength_of_record_rank"),
    *("offense", "offense_rank", "defense", "defense_rank"),
]
# The other numbers are whole.
_MEASURES = (
    *("rating", "rating_sd", "lrmc_rating", "offense", "defense"),
    *("sos_played", "sos_remaining", "strength_of_record"),
)


def rank(values: Floats) -> Floats:
    """1 for the highest. Values that differ only by rounding error share a rank, and NaN has none."""
    ordered = np.sort(-values)
    return np.where(np.isnan(values), np.nan, np.searchsorted(ordered, -values - 1e-9) + 1.0)


def weekly_ratings(
    season: Season, strengths: Mapping[int, Strengths], posts: Mapping[int, Chain | None], among: Bools
) -> pl.DataFrame:
    """A row for each team `among` these in each week of `posts`. `strengths` also holds each week before."""
    weeks = [_week(season, week, strengths, chain, among) for week, chain in posts.items()]
    teams = season.teams[np.tile(np.flatnonzero(among), len(weeks))]
    columns = {column.name: column for column in teams}
    for name in weeks[0]:
        values = np.concatenate([week[name] for week in weeks])
        # A rating is never absent, so its NaN must stay for the checks to find.
        column = pl.Series(name, values, nan_to_null=name not in ("rating", "rating_sd"))
        columns[name] = column if name in _MEASURES else column.cast(pl.Int32)
    table = pl.DataFrame([columns[name] for name in RATING_COLUMNS])
    return table[np.lexsort([columns[name].to_numpy() for name in ("rank", "week")])]


def non_fbs_ratings(season: Season, strengths: Mapping[int, Strengths]) -> pl.DataFrame:
    others = np.flatnonzero(~season.is_ranked)
    teams = season.teams[np.tile(others, len(strengths))]
    return pl.DataFrame(
        {
            "season": np.full(teams.height, season.year),
            "week": np.repeat(list(strengths), len(others)),
            "team_id": teams["team_id"],
            "team": teams["team"],
            "rating": np.concatenate([week.rating[others] for week in strengths.values()]),
            "rating_sd": np.concatenate([week.sd[others] for week in strengths.values()]),
            "offense": np.concatenate([week.offense[others] for week in strengths.values()]),
            "defense": np.concatenate([week.defense[others] for week in strengths.values()]),
        }
    )


def rated_weeks(model: InSeason, strengths: Mapping[int, Strengths]) -> pl.DataFrame:
    season, weeks = model.season, list(strengths)
    last_counted = pl.Series(np.searchsorted(season.results.week, weeks, side="right") - 1).replace(-1, None)

    def through(column: str) -> pl.Series:
        return season.games[column].filter(season.is_played).cum_max().forward_fill().gather(last_counted)

    return pl.DataFrame(
        {
            "season": season.year,
            "week": weeks,
            "games_through": through("kickoff"),
            "date_through": through("game_date"),
            "season_stage": [season.stage(week).value for week in weeks],
            "home_edge": model.home_edge[weeks],
            "game_sd": [week.game_sd for week in strengths.values()],
            "average_team_rating": [week.average_team_rating for week in strengths.values()],
            "slope": model.slope[weeks],
            "margin_share": model.c.margin_share,
            "win_bonus": model.c.win_bonus * model.scale[weeks],
            "decay": model.c.decay,
            "sharpness": model.c.sharpness,
            "mean_total": pl.Series([week.mean_total for week in strengths.values()]).fill_nan(None),
        }
    )


def stored_strengths(
    weekly_ratings: pl.DataFrame, non_fbs_ratings: pl.DataFrame, rated_weeks: pl.DataFrame
) -> list[Strengths]:
    """Each week's strengths, back from one season's rows."""
    columns = "week", "team_id", "rating", "rating_sd", "offense", "defense"
    teams = pl.concat([weekly_ratings.select(columns), non_fbs_ratings.select(columns)]).sort("week", "team_id")
    rating, sd, offense, defense = (teams[name].to_numpy().reshape(rated_weeks.height, -1) for name in columns[2:])
    rest = (
        rated_weeks.sort("week")
        .select("home_edge", "game_sd", "average_team_rating", "mean_total", "sharpness")
        .to_numpy()
    )
    return [
        Strengths(
            rating[week], sd[week], home_edge, game_sd, average, offense[week] - defense[week], mean_total, sharpness
        )
        for week, (home_edge, game_sd, average, mean_total, sharpness) in enumerate(rest.tolist())
    ]


def rate_week(model: InSeason, week: int, rule: Rule | None, non_fbs: str = "ignored") -> pl.DataFrame:
    """One week's table, with nothing stored. With no rule, there is no `lrmc_rating`."""
    season = model.season
    chain = posts_chain(season, week, rule, non_fbs) if rule else None
    strengths = {max(week - 1, 0): model.strengths(max(week - 1, 0), with_totals=False), week: model.strengths(week)}
    return weekly_ratings(season, strengths, {week: chain}, season.is_ranked)


def _week(
    season: Season, week: int, strengths: Mapping[int, Strengths], chain: Chain | None, among: Bools
) -> dict[str, Floats]:
    lrmc_rating, group = lrmc_ratings(season, chain)
    now = strengths[week]
    everyone = {
        "season": np.full(season.size, float(season.year)),
        "week": np.full(season.size, float(week)),
        "rating": now.rating,
        "rating_sd": now.sd,
        "lrmc_rating": lrmc_rating,
        "schedule_group": group,
        **resume(season, week, now, among),
        "offense": now.offense,
        "defense": now.defense,
    }
    row = {name: values[among] for name, values in everyone.items()}
    row["rank"] = rank(row["rating"])
    before = rank(strengths[max(week - 1, 0)].rating[among])
    # With no earlier season everyone starts level, and there is no order to move in.
    row["rank_change"] = before - row["rank"] if week and before.max() > 1 else before * np.nan
    row["offense_rank"], row["defense_rank"] = rank(row["offense"]), rank(row["defense"])
    row["lrmc_rank"] = rank(row["lrmc_rating"])
    row["sos_played_rank"] = rank(row["sos_played"])
    row["sos_remaining_rank"] = rank(row["sos_remaining"])
    row["strength_of_record_rank"] = rank(-row["strength_of_record"])
    return row
