"""The ratings table: both ratings, records and résumés, with their ranks."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from lrmc.model.chain import Chain
from lrmc.model.frames import frame_of
from lrmc.model.games.season import Season
from lrmc.model.lrmc.methods import Rule
from lrmc.model.lrmc.posts import lrmc_ratings, posts_chain
from lrmc.model.numerics import Bools, Floats
from lrmc.model.rating.in_season import InSeason, Strengths
from lrmc.model.rating.resume import resumes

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
    """In each row, 1 for the highest. Values that differ only by rounding error share a rank, and NaN has none."""
    order = np.argsort(-values)
    ordered, ranks = np.take_along_axis(-values, order, axis=1), np.empty(values.shape)
    np.put_along_axis(ranks, order, [np.searchsorted(row, row - 1e-9) + 1 for row in ordered], axis=1)
    return np.where(np.isnan(values), np.nan, ranks)


def weekly_ratings(
    season: Season, strengths: Mapping[int, Strengths], posts: Mapping[int, Chain | None], among: Bools
) -> pl.DataFrame:
    """A row for each team `among` these in each week of `posts`. `strengths` also holds each week before."""
    figures = _figures(season, strengths, posts, among)
    order = np.lexsort([figures["rank"].ravel(), figures["week"].ravel()])
    teams = np.tile(np.flatnonzero(among), len(posts))[order]
    columns = {column.name: column[teams] for column in season.teams}
    for name, values in figures.items():
        # A rating is never absent, so its NaN must stay for the checks to find.
        column = pl.Series(name, values.ravel()[order], nan_to_null=name not in ("rating", "rating_sd"))
        columns[name] = column if name in _MEASURES else column.cast(pl.Int32)
    return pl.DataFrame([columns[name] for name in RATING_COLUMNS])


def non_fbs_ratings(season: Season, strengths: Mapping[int, Strengths]) -> pl.DataFrame:
    others = np.flatnonzero(~season.is_ranked)
    teams = np.tile(others, len(strengths))
    return frame_of(
        {
            "season": season.year,
            "week": np.repeat(list(strengths), len(others)),
            "team_id": season.team_ids[teams],
            "team": season.teams["team"][teams],
            "rating": np.concatenate([week.rating[others] for week in strengths.values()]),
            "rating_sd": np.concatenate([week.sd[others] for week in strengths.values()]),
            "offense": np.concatenate([week.offense[others] for week in strengths.values()]),
            "defense": np.concatenate([week.defense[others] for week in strengths.values()]),
        }
    )


def rated_weeks(model: InSeason, strengths: Mapping[int, Strengths]) -> pl.DataFrame:
    season, weeks = model.season, list(strengths)
    counted = np.searchsorted(season.results.week, weeks, side="right")

    def through(column: str) -> pl.Series:
        """The latest among the games counted in each week; null with none."""
        times = season.games[column].to_numpy()[season.is_played]
        return pl.Series(np.fmax.accumulate(np.insert(times, 0, np.array("NaT", times.dtype)))[counted])

    return frame_of(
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
            "mean_total": pl.Series(np.array([week.mean_total for week in strengths.values()]), nan_to_null=True),
        }
    )


def game_credits(model: InSeason) -> pl.DataFrame:
    season = model.season
    counts, credit, weight = zip(*map(model.credits, range(season.last_week + 1)), strict=True)
    week, game = np.nonzero(counts)
    return frame_of(
        {
            "season": season.year,
            "week": week,
            "game_id": season.games["game_id"].to_numpy()[game],
            "credit": np.concatenate(credit),
            "weight": np.concatenate(weight),
        }
    )


def stored_strengths(
    weekly_ratings: pl.DataFrame, non_fbs_ratings: pl.DataFrame, rated_weeks: pl.DataFrame
) -> list[Strengths]:
    """Each week's strengths, back from one season's rows."""

    def both(name: str) -> Floats:
        return np.concatenate([weekly_ratings[name].to_numpy(), non_fbs_ratings[name].to_numpy()])

    # At [week, team].
    order = np.lexsort([both("team_id"), both("week")]).reshape(rated_weeks.height, -1)
    rating, sd, total_share = (
        both("rating")[order],
        both("rating_sd")[order],
        (both("offense") - both("defense"))[order],
    )
    return [
        Strengths(
            rating[week],
            sd[week],
            row["home_edge"],
            row["game_sd"],
            row["average_team_rating"],
            total_share[week],
            np.nan if row["mean_total"] is None else row["mean_total"],
            row["sharpness"],
        )
        for week, row in enumerate(sorted(rated_weeks.to_dicts(), key=lambda row: row["week"]))
    ]


def rate_week(model: InSeason, week: int, rule: Rule | None, non_fbs: str = "ignored") -> pl.DataFrame:
    """One week's table, with nothing stored. With no rule, there is no `lrmc_rating`."""
    season = model.season
    chain = posts_chain(season, week, rule, non_fbs) if rule else None
    strengths = {max(week - 1, 0): model.strengths(max(week - 1, 0), with_totals=False), week: model.strengths(week)}
    return weekly_ratings(season, strengths, {week: chain}, season.is_ranked)


def _figures(
    season: Season, strengths: Mapping[int, Strengths], posts: Mapping[int, Chain | None], among: Bools
) -> dict[str, Floats]:
    """The table's numbers, each at [week, team]."""
    now = {week: strengths[week] for week in posts}
    lrmc_rating, group = np.stack([lrmc_ratings(season, chain) for chain in posts.values()], axis=1)
    everyone = {
        "season": np.full(group.shape, float(season.year)),
        "week": np.array([np.full(season.size, float(week)) for week in now]),
        "rating": np.array([each.rating for each in now.values()]),
        "rating_sd": np.array([each.sd for each in now.values()]),
        "offense": np.array([each.offense for each in now.values()]),
        "defense": np.array([each.defense for each in now.values()]),
        "lrmc_rating": lrmc_rating,
        "schedule_group": group,
        **resumes(season, now, among),
    }
    figures = {name: values[:, among] for name, values in everyone.items()}
    figures["rank"], figures["lrmc_rank"] = rank(figures["rating"]), rank(figures["lrmc_rating"])
    for name in "offense", "defense", "sos_played", "sos_remaining":
        figures[f"{name}_rank"] = rank(figures[name])
    figures["strength_of_record_rank"] = rank(-figures["strength_of_record"])

    before = rank(np.array([strengths[max(week - 1, 0)].rating[among] for week in now]))
    # With no earlier season everyone starts level, and there is no order to move in.
    had_order = (figures["week"] > 0) & (before.max(axis=1, keepdims=True) > 1)
    figures["rank_change"] = np.where(had_order, before - figures["rank"], np.nan)
    return figures
