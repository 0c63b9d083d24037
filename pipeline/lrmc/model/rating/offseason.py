"""What the offseason adds to a team's prior. Each takes away a share of the past seasons, which reflect much of it."""

import numpy as np
import polars as pl

from lrmc.model.constants import RECRUITING_CLASSES
from lrmc.model.games.names import name_key
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, totals
from lrmc.model.rating.parts import Given


def recruiting(given: Given) -> Floats:
    classes = _recruiting(given.season, given.feeds["recruiting"], given.feeds.get("teams", pl.DataFrame()))
    return given.c.per_recruiting_sd * classes - given.c.recruiting_past_share * given.so_far


def new_coach(given: Given) -> Floats:
    points = given.c.new_coach - given.c.new_coach_past_share * given.so_far
    return np.where(_new_coaches(given.season, given.feeds["coaches"]), points, np.nan)


def users_rating(given: Given) -> Floats:
    """Whatever it takes to make the prior the user's."""
    theirs = {each.team_id: each.rating for each in given.model.preseason if each.season == given.season.year}
    return np.array([theirs.get(team_id, np.nan) for team_id in given.season.team_ids.tolist()]) - given.so_far


def _recruiting(season: Season, classes: pl.DataFrame, teams: pl.DataFrame) -> Floats:
    """In standard deviations: the mean of the last four classes, or a source's own figure for them together."""
    unknown = np.full(season.size, np.nan)
    together = classes.filter(pl.col("classes") > 1, season=season.year)
    apart = classes.filter(pl.col("season").is_between(season.year - RECRUITING_CLASSES + 1, season.year), classes=1)
    number = {team_id: at for at, team_id in enumerate(season.team_ids.tolist())}
    by_name = _numbers_by_name(season, teams, number)
    rows = (together if together.height else apart).select("team_id", "team", "points").rows()
    team = np.array([number.get(team_id, by_name.get(name_key(name), -1)) for team_id, name, _ in rows], dtype=np.int64)
    points = np.array([points for _, _, points in rows])

    count = np.bincount(team[team >= 0], minlength=season.size)
    is_known = season.is_ranked & (count > 0)
    # A standard deviation among a few of the teams would mean something else.
    if is_known.sum() < season.is_ranked.sum() / 2:
        return unknown
    mean = totals(team[team >= 0], points[team >= 0], season.size) / count.clip(1)
    return np.where(is_known, (mean - mean[is_known].mean()) / (mean[is_known].std() or 1), np.nan)


def _numbers_by_name(season: Season, teams: pl.DataFrame, number: dict[int, int]) -> dict[str, int]:
    """The API's recruiting classes have names, sometimes old ones, and no ids."""
    others = teams.filter(season=season.year).select("team_id", "other_names").rows() if teams.height else []
    by_name = {
        name_key(name): number[team_id] for team_id, names in others if team_id in number for name in names or []
    }
    return by_name | {name_key(name): at for at, name in enumerate(season.teams["team"]) if season.is_ranked[at]}


def _new_coaches(season: Season, coaches: pl.DataFrame) -> Bools:
    """Last season's main coach is not among this season's. Who else is listed, and their games, is hindsight."""
    now = coaches.filter(season=season.year)
    main = coaches.filter(season=season.year - 1).filter(pl.col("games") == pl.col("games").max().over("team_id"))
    stayed = main.join(now, on=["team_id", "coach"], how="semi")
    changed = main.join(now, on="team_id", how="semi").join(stayed, on="team_id", how="anti")
    return season.is_ranked & np.isin(season.team_ids, changed["team_id"].to_numpy())
