"""Seasons for games that state none."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lrmc.errors import LrmcError
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import Fields, cells
from lrmc.sources.schemas import HAS_SIDE_MARKED_FBS

UNKNOWN_SEASON = 0
Days = NDArray[np.int64]

# All in days.
_YEAR = 366
_OFF_SEASON = 120  # a gap this long ends a season
_SHORT_OFF_SEASON = 28  # so does this, if it comes each year
_SOONEST_NEXT_SEASON = 300  # from one season's first game to the next one's
_DRIFT = 60  # how far a season's start may be from its usual day


def season_fields(table: Table, fields: Fields, is_headed_year: bool) -> Fields:
    """One table's `season` where it is known, and what `with_seasons` needs to work out the rest."""
    season, dates = fields["season"], fields["kickoff"]
    if is_headed_year and not dates.has_nulls():
        is_calendar_year = season.eq_missing(dates.dt.year())
    else:
        is_calendar_year = cells.constant(False, table.height, pl.Boolean())
    if season.null_count() < table.height:
        table.refuse(season.is_null(), "the season is missing.")
        table.refuse((season < 0) | (season > 9999), "the season {} is not a year.", season)
    elif dates.null_count() == table.height:
        season = cells.constant(_year_in_name(table.name), table.height, pl.Int32())
    elif dates.has_nulls():
        teams = {field: fields[field] for field in ("home_team_id", "away_team_id")}
        if _seasons_of_dates(table.name, pl.DataFrame({"season_date": dates, **teams})).n_unique() > 1:
            table.refuse(dates.is_null(), "with no date, its season is unknown. Add a date or a season column.")
        dates = cells.filled(dates, dates.min())
    return {"season": season, "season_date": dates, "is_calendar_year": is_calendar_year}


def with_seasons(name: str, games: pl.DataFrame) -> pl.DataFrame:
    """Fill in seasons across all the tables, since a file of January's games belongs with the autumn's."""
    if games["is_calendar_year"].all() and _crosses_new_year(games["season_date"]):
        games = games.with_columns(season=pl.lit(None, pl.Int32))
    if not games["season"].has_nulls():
        return games
    unstated = games.with_columns(pl.when(pl.col("season").is_null()).then("season_date"))
    return games.with_columns(pl.col("season").fill_null(_seasons_of_dates(name, unstated)))


def _year_in_name(name: str) -> int:
    """The first year in the last part of a path, or in its sheet's name."""
    file, _, sheet = re.split(r"[/\\]", name)[-1].partition(", sheet ")
    match = re.search(r"(?<!\d)(18|19|20)\d\d(?!\d)", f"{sheet} {file}")
    return int(match[0]) if match else UNKNOWN_SEASON


def _crosses_new_year(dates: pl.Series) -> bool:
    """Whether play goes on over some New Year, so that a calendar year is not a season."""
    days = dates.drop_nulls().dt.date().unique().sort()
    return bool(((days.dt.year().diff() == 1) & (days.dt.epoch("d").diff() < _DRIFT)).any())


def _seasons_of_dates(name: str, games: pl.DataFrame) -> pl.Series:
    """Each game's season, named for the year that it starts in. `games` has both teams' ids and `season_date`."""
    games = games.select(day=pl.col("season_date").dt.epoch("d"), home="home_team_id", away="away_team_id")
    days = games["day"].drop_nulls().unique().sort().to_numpy().astype(np.int64)
    starts = _starts_after_long_gaps(days, games)
    if _longest_season(days, starts) > _YEAR:
        starts = _starts_after_yearly_gaps(days)
    years = pl.Series(starts, dtype=pl.Int32).cast(pl.Date).dt.year()
    if years.is_duplicated().any() or _longest_season(days, starts) > _YEAR + 2 * _DRIFT:
        first, last = pl.Series(days[[0, -1]], dtype=pl.Int32).cast(pl.Date)
        raise LrmcError(
            f"{name}: the dates from {first} to {last} do not fall into one season a year. "
            "Add a season column, or name one with --column season=HEADER. Naming the dates gives calendar years."
        )
    return years.gather(np.searchsorted(starts, games["day"].fill_null(days[0]).to_numpy(), side="right") - 1)


def _longest_season(days: Days, starts: Days) -> int:
    return int((days - starts[np.searchsorted(starts, days, side="right") - 1]).max())


def _starts_after_long_gaps(days: Days, games: pl.DataFrame) -> Days:
    """The first day of each season, where an off-season ends one."""
    starts = [int(days[0])]
    for run in np.split(days, np.flatnonzero(np.diff(days) >= _OFF_SEASON) + 1)[1:]:
        could_resume = run[0] - starts[-1] < _SOONEST_NEXT_SEASON and run[-1] - starts[-1] <= _YEAR
        if not (could_resume and _resumes(games.filter(pl.col("day").is_between(starts[-1], run[-1])), run[0])):
            starts.append(int(run[0]))
    return np.array(starts)


def _resumes(games: pl.DataFrame, day: int) -> bool:
    """Whether the games from `day` on go on with a league's unfinished round robin."""
    before, after = games.filter(pl.col("day") < day), games.filter(pl.col("day") >= day)
    teams = pl.concat([games["home"], games["away"]]).n_unique()
    pairs = teams * (teams - 1) // 2
    meetings = before.group_by(low=pl.min_horizontal("home", "away"), high=pl.max_horizontal("home", "away")).len()
    was_even = meetings.height == pairs and meetings["len"].n_unique() == 1
    was_finished = was_even and after.join(before, on=["home", "away"], how="semi").height > 0
    return meetings.height >= pairs / 2 and after.height <= before.height and not was_finished


def _starts_after_yearly_gaps(days: Days) -> Days:
    """The days on which play restarts after a yearly break. A league that takes none has calendar years."""
    gaps = np.diff(days)
    is_break = gaps >= max(_SHORT_OFF_SEASON, 3 * np.median(gaps))
    restarts, lengths = days[1:][is_break], gaps[is_break]
    # How far apart in the calendar each two restarts are, whatever their years.
    apart = np.abs((restarts[:, None] - restarts + _YEAR / 2) % 365.25 - _YEAR / 2)
    restart_by_year: dict[int, int] = {}
    if len(restarts):
        usual = ((apart <= _DRIFT / 3) @ lengths).argmax()
        for at in np.argsort(apart[usual], kind="stable"):
            if apart[usual, at] <= _DRIFT:
                restart_by_year.setdefault(round((restarts[at] - restarts[usual]) / 365.25), restarts[at])
    is_most_of_the_time_off = lengths[np.isin(restarts, list(restart_by_year.values()))].sum() > 0.6 * lengths.sum()
    if is_most_of_the_time_off and len(restart_by_year) > (days[-1] - days[0]) // _YEAR / 2:
        return np.array([days[0], *sorted(restart_by_year.values())])
    years = days.astype("datetime64[D]").astype("datetime64[Y]")
    return days[np.unique(years, return_index=True)[1]]


def with_bowls(games: pl.DataFrame) -> pl.DataFrame:
    """In a college football season that states no season types, the games after the title games are postseason."""
    is_unstated = (HAS_SIDE_MARKED_FBS.any() & pl.col("season_type").is_null().all()).over("season")
    # The title games of 2020 were two weeks late.
    first_day = pl.date(pl.col("season").clip(1), 12, pl.when(season=2020).then(21).otherwise(10))
    is_army_navy = pl.all_horizontal(pl.col("home_team", "away_team").str.contains(r"^(Army|Navy)\b"))
    is_bowl = is_unstated & (pl.col("kickoff").dt.date() >= first_day) & ~is_army_navy
    return games.with_columns(season_type=pl.when(is_bowl).then(pl.lit("postseason")).otherwise("season_type"))
