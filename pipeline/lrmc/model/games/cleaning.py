"""From a source's rows to the `games` table."""

from collections.abc import Collection
from datetime import datetime, time, timedelta

import numpy as np
import polars as pl

from lrmc.model.games.faults import describe_games
from lrmc.model.games.listing import Listing
from lrmc.model.games.states import with_states
from lrmc.model.games.timeline import State, timeline
from lrmc.model.numerics import Bools, Ints

SIDES = ("home", "away")
_TEAM_COLUMNS = ("team_id", "team", "conference", "points", "is_fbs", "division", "seed")
GAME_COLUMNS = [
    *("game_id", "season", "week", "season_type", "kickoff", "completed", "neutral_site", "conference_game"),
    *(f"{side}_{name}" for side in SIDES for name in _TEAM_COLUMNS),
    *("state", "game_date", "game_time", "is_title_game", "is_next", "known_week", "is_conference_game_corrected"),
    *("season_week", "title_week", "season_stage", "notes", "playoff_round"),
]

_PLAYOFF_NOTE = r"(?i)(?:College Football Playoff|CFP)\b.*?((?:first|second).round|quarterfinal|semifinal|championship)"
_UNDECIDED_TEAM = r"(?i)^(tb[acd]|to be (determined|decided|announced|confirmed))$|^(winner|loser) (of|game)\b"

_kickoff = pl.col("kickoff")

IS_PLACEHOLDER = ~pl.col("completed") & pl.any_horizontal(
    pl.col("home_team", "away_team").str.contains(_UNDECIDED_TEAM)
)
HAS_FBS_SIDE = pl.col("home_is_fbs") | pl.col("away_is_fbs")


class Cleaned:
    def __init__(self, timed: pl.DataFrame, judged: pl.DataFrame) -> None:
        self.games = timed[GAME_COLUMNS] if timed.height else timed
        self._timed, self._judged = timed, judged

    @classmethod
    def together(cls, seasons: Collection[Cleaned]) -> Cleaned:
        timed = pl.concat((season._timed for season in seasons), how="diagonal_relaxed")
        return cls(timed, pl.concat((season._judged for season in seasons), how="diagonal_relaxed"))

    def remarks(self) -> list[str]:
        """A sentence for each FBS game that is forfeited or not played, and one for all repeats, latest first."""
        is_odd = self._timed["state"].is_in([State.NOT_PLAYED.value, State.FORFEIT.value])
        if not (is_odd.any() or self._judged["is_repeat"].any()):
            return []
        repeats = self._judged.filter("is_repeat", HAS_FBS_SIDE).sort("kickoff", "game_id")
        if repeats.height > 1:
            reason = f"and {repeats.height - 1:,} more are listed twice, and each counts once"
            repeats = repeats.tail(1).with_columns(reason=pl.lit(reason))
        odd = pl.concat([repeats, self._timed.filter(is_odd, HAS_FBS_SIDE)], how="diagonal_relaxed")
        no_result = pl.lit("has no result and no later date, so it counts as not played")
        return describe_games(odd.with_columns(pl.col("reason").fill_null(no_result)).sort("kickoff", descending=True))


def clean_games(raw: pl.DataFrame, fetched_at: datetime) -> Cleaned:
    """The regular and postseason games with an FBS or FCS side, each once. A placeholder is not a game."""
    listed = raw.filter(pl.col("season_type").is_in(["regular", "postseason"]))
    if "is_conference_game_corrected" not in listed.columns:
        listed = listed.with_columns(is_conference_game_corrected=False)
    awaited: set[int] = set()  # the seasons with a placeholder still to come
    if not listed["completed"].all():
        awaited = set(listed.filter(IS_PLACEHOLDER, _kickoff > fetched_at)["season"])
        listed = listed.filter(~IS_PLACEHOLDER)
    judged = with_states(
        _with_competitions(_with_dates(_with_divisions(listed).lazy())).collect(engine="in-memory"), fetched_at
    )
    if judged.is_empty():
        return Cleaned(judged, judged)
    games = judged.filter(~judged["is_repeat"]) if judged["is_repeat"].any() else judged
    return Cleaned(_with_timelines(games, fetched_at, awaited), judged)


def fbs_games(games: pl.DataFrame) -> pl.DataFrame:
    return games.filter("home_is_fbs", "away_is_fbs", state=State.FINAL.value)


def _with_divisions(games: pl.DataFrame) -> pl.DataFrame:
    """A team is FBS for the season if any row says so; if no row says so of anyone, every team is ranked."""
    team_id, name, stated = (
        pl.concat([games[f"home_{column}"], games[f"away_{column}"]])
        for column in ("team_id", "team", "classification")
    )
    # For each side of each game, a number for its season, and one for its team in that season.
    years, season = np.unique(np.tile(games["season"].to_numpy(), 2), return_inverse=True)
    team = np.unique(team_id.to_numpy(), return_inverse=True)[1] * len(years) + season

    says_fbs, is_stated = stated.eq_missing("fbs").to_numpy(), stated.is_not_null().to_numpy()
    is_fbs = _any_in_group(says_fbs, team)
    is_ranked = is_fbs | ~_any_in_group(says_fbs, season)
    division = stated.scatter(np.flatnonzero(is_fbs & ~says_fbs), "fbs")
    # A row without a division may come from another publisher, who spells the name with its mascot.
    if (~is_stated & _any_in_group(is_stated, team)).any():
        usual_name = pl.when("is_stated").then("name").max().over("team")
        sides = pl.DataFrame({"team": team, "name": name, "is_stated": is_stated})
        name = sides.select(pl.when("is_stated").then("name").otherwise(pl.coalesce(usual_name, "name"))).to_series()

    home, away = slice(games.height), slice(games.height, None)
    return games.with_columns(
        home_division=division[home],
        away_division=division[away],
        home_is_fbs=is_ranked[home],
        away_is_fbs=is_ranked[away],
        home_team=name[home],
        away_team=name[away],
    ).filter(HAS_FBS_SIDE | (pl.col("home_division") == "fcs") | (pl.col("away_division") == "fcs"))


def _any_in_group(holds: Bools, group: Ints) -> Bools:
    """For each row, whether it holds of any row of the same group."""
    return np.bincount(group, holds)[group] > 0


def _with_dates(games: pl.LazyFrame) -> pl.LazyFrame:
    """Add the day and hour in US Eastern time. A season with mostly midnights in UTC has only dates."""
    is_midnight = _kickoff.dt.time() == time()
    is_bare_date, eastern = pl.col("is_bare_date"), pl.col("eastern")
    # Sources put a kickoff that is not set at midnight Eastern, sometimes with summer's offset in winter.
    is_unset = pl.col("is_time_tbd").fill_null(False)
    kickoff = pl.when(is_unset & (_kickoff.dt.hour() <= 4)).then(_kickoff + timedelta(hours=8)).otherwise(_kickoff)
    return (
        games.with_columns(
            is_bare_date=is_midnight & (is_midnight.mean().over("season") >= 0.5),
            eastern=kickoff.cast(pl.Datetime("us", "America/New_York")).dt.replace_time_zone(None),
            kickoff_day=_kickoff.dt.epoch("s") / 86_400,
        )
        .with_columns(
            game_date=pl.when(is_bare_date).then(_kickoff).otherwise(eastern).dt.date(),
            game_time=pl.when(~is_bare_date & ~is_unset & (eastern.dt.time() != time())).then(eastern.dt.time()),
        )
        .with_columns(day=pl.col("game_date").cast(pl.Float64), has_time=pl.col("game_time").is_not_null())
    )


def _with_competitions(games: pl.LazyFrame) -> pl.LazyFrame:
    conference = pl.col("home_conference")
    is_shared = (conference == pl.col("away_conference")) & ~conference.str.contains("(?i)independent")
    noted = pl.col("notes").str.extract(_PLAYOFF_NOTE).str.to_lowercase().str.replace("[ -]", "_")
    return games.with_columns(
        playoff_round=pl.coalesce("playoff_round", pl.when(season_type="postseason").then(noted)),
        is_within_conference=(is_shared & pl.col("home_is_fbs") & pl.col("away_is_fbs")).fill_null(False),
    )


def _with_timelines(games: pl.DataFrame, fetched_at: datetime, awaited: set[int]) -> pl.DataFrame:
    """The columns of `games` and each row's `reason`, in order of time."""
    listing = _listing(games)
    rows_of = {year: np.flatnonzero(listing.season == year) for year in np.unique(listing.season).tolist()}
    timelines = [timeline(listing[rows], fetched_at, year in awaited) for year, rows in rows_of.items()]

    # The timelines' arrays run season after season.
    rows = np.concatenate(list(rows_of.values()))
    its_season = np.repeat(np.arange(len(rows_of)), [len(each) for each in rows_of.values()])
    week = np.concatenate([each.week for each in timelines])
    order = np.lexsort([listing.game_id[rows], listing.kickoff[rows], week, its_season])
    times = pl.DataFrame(
        {
            "week": week.astype(np.int32),
            "known_week": np.concatenate([each.known_week for each in timelines], dtype=np.int32),
            "is_title_game": np.concatenate([each.is_title_game for each in timelines]),
            "is_next": np.concatenate([each.is_next for each in timelines]),
            "season_week": np.array([each.week_reached for each in timelines], dtype=np.int32)[its_season],
            "title_week": np.array([each.title_week for each in timelines], dtype=np.int32)[its_season],
            "season_stage": pl.Series([each.stage.value for each in timelines])[its_season],
        }
    )
    others = games[[name for name in (*GAME_COLUMNS, "reason") if name not in times]]
    timed = others[rows[order]].hstack(times[order])
    moved_past = np.flatnonzero(np.concatenate([each.is_moved_past for each in timelines])[order])
    return timed.with_columns(timed["state"].scatter(moved_past, State.NOT_PLAYED.value))


def _listing(games: pl.DataFrame) -> Listing:
    return Listing(
        season=games["season"].to_numpy(),
        game_id=games["game_id"].to_numpy(),
        home_id=games["home_team_id"].to_numpy(),
        away_id=games["away_team_id"].to_numpy(),
        home_is_fbs=games["home_is_fbs"].to_numpy(),
        away_is_fbs=games["away_is_fbs"].to_numpy(),
        is_within_conference=games["is_within_conference"].to_numpy(),
        home_conference=games["home_conference"].to_numpy(),
        is_neutral=games["neutral_site"].to_numpy(),
        is_postseason=(games["season_type"] == "postseason").to_numpy(),
        source_week=games["week"].to_numpy().astype(np.float64),
        day=games["day"].to_numpy(),
        kickoff=games["kickoff_day"].to_numpy(),
        has_time=games["has_time"].to_numpy(),
        is_decided=games["completed"].to_numpy(),
        is_called_off=(games["state"] == State.NOT_PLAYED).to_numpy(),
        is_postponed=games["is_postponed"].to_numpy(),
    )
