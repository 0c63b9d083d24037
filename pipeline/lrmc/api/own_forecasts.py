"""Finding the game of each of an analyst's forecasts, and saying what looks wrong with them."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

import duckdb
import polars as pl

from lrmc.api.inputs import source_feed
from lrmc.clock import utc_now
from lrmc.errors import LrmcError
from lrmc.model.backtest.forecasts import OWN, RATING
from lrmc.model.games.cleaning import clean_games
from lrmc.model.games.timeline import State
from lrmc.sources import Source
from lrmc.sources.feeds.optional import TEAMS
from lrmc.sources.files.forecasts import Forecast, Forecasts
from lrmc.sources.files.quoting import quoted
from lrmc.warehouse.frames import read_seasons
from lrmc.warehouse.lookup import teams_named
from lrmc.warehouse.naming import knowing_teams
from lrmc.wording import spans

log = logging.getLogger(__name__)

_MATCHED = pl.Schema({"game_id": pl.Int64(), "home_margin": pl.Float64()})
_ROWS_NAMED = 5
_FEWEST_TO_JUDGE = 5  # games, before their signs say anything
_NEW_YEAR_TO_SUMMER = timedelta(days=180)  # so January's games are of the season before

TeamIds = dict[str, set[int]]  # the teams that each name could mean


@dataclass(frozen=True)
class _Game:
    game_id: int
    season: int
    week: int
    listed_week: int | None  # the source's, which may start again at 1 for the bowls
    title_week: int
    season_type: str
    game_date: date | None
    home_team_id: int
    away_team_id: int


def match_stored(own: Forecasts | None, connection: duckdb.DuckDBPyConnection, years: list[int]) -> pl.DataFrame | None:
    """The `game_id` and `home_margin` of each forecast of a game in these seasons."""
    if own is None:
        return None
    games, raw = (read_seasons(connection, table, years) for table in ("all_games", "raw_games"))
    return _match(own, _games(games, raw), teams_named(connection, _names(own)), years)


def match_source(own: Forecasts | None, source: Source, raw: pl.DataFrame, years: list[int]) -> pl.DataFrame | None:
    """As `match_stored`, for a source's rows."""
    if own is None:
        return None
    raw = raw.filter(pl.col("season").is_in(years))
    games, team_ids = clean_games(raw, utc_now()).games, {}
    if games.height and (names := _names(own)):
        with knowing_teams(games, source_feed(source, TEAMS, raw, years[-1:])) as connection:
            team_ids = teams_named(connection, names)
    return _match(own, _games(games, raw), team_ids, years)


def doubts(own: Forecasts, forecasts: pl.DataFrame) -> list[str]:
    """A sentence for each sign that the file was misread. `forecasts` are the backtest's."""
    yours, ours = (forecasts.filter(system=system)["home_margin"] for system in (OWN, RATING))
    results = forecasts.filter(system=OWN)["margin"]
    if len(yours) < _FEWEST_TO_JUDGE:
        return []
    if (yours.abs() == results.abs()).all():
        return ["Warning: your forecasts are the final margins. Name the forecast with --column home_margin=HEADER."]
    # Against the results alone, a week of upsets would look the same.
    if (yours * results).sum() < 0 and (yours * ours).sum() < 0:
        return [
            "Warning: the signs look reversed, since your forecasts run against both the results and rating. "
            f"If they are, use {own.other_sign}."
        ]
    return []


def _names(own: Forecasts) -> set[str]:
    return {name for row in own.rows for name in (row.side, *row.teams) if name}


def _games(games: pl.DataFrame, raw: pl.DataFrame) -> list[_Game]:
    if games.is_empty():
        return []
    listed = raw.select("game_id", listed_week="week").unique("game_id")
    rows = games.filter(pl.col("state") != State.NOT_PLAYED.value).join(listed, on="game_id", how="left")
    return [_Game(*row) for row in rows.select(*_Game.__annotations__).iter_rows()]


def _match(own: Forecasts, games: list[_Game], team_ids: TeamIds, years: list[int]) -> pl.DataFrame:
    if not games:  # the backtest says so
        return _MATCHED.to_frame()
    for reading in own.readings:
        log.info("%s", reading)
    schedule = _Schedule(games, own.rows, team_ids, years)
    matched: dict[int, tuple[Forecast, float]] = {}
    missed, turned = [], 0
    for row in own.rows:
        if not (game := schedule.find(row)):
            missed.append(f"{row.where}: {schedule.why_not(row)}.")
            continue
        is_for_away = schedule.is_for_away(row, game)
        margin = -row.margin if is_for_away else row.margin
        earlier, its_margin = matched.setdefault(game.game_id, (row, margin))
        if earlier is row:
            turned += is_for_away
        elif earlier.side == row.side or its_margin != margin:  # a row for each side may say the same
            raise LrmcError(f"{row.where}: {row.name} is forecast twice, first in {earlier.where}. Keep one row.")

    sides = f", {turned:,} of them given from the away side" if turned else ""
    log.info("Games matched in %s: %s%s. Rows not matched: %s.", spans(years), f"{len(matched):,}", sides, len(missed))
    for line in missed[:_ROWS_NAMED] + [f"And {len(missed) - _ROWS_NAMED:,} more."] * (len(missed) > _ROWS_NAMED):
        log.warning("  %s", line)
    return pl.DataFrame([(game_id, margin) for game_id, (_, margin) in matched.items()], _MATCHED, orient="row")


class _Schedule:
    """Games still to come are in it, so that a forecast of a rematch is not taken for the first meeting."""

    def __init__(self, games: list[_Game], rows: list[Forecast], team_ids: TeamIds, years: list[int]) -> None:
        self.team_ids, self.years = team_ids, years
        self.by_id = {game.game_id: game for game in games}
        self.by_team: defaultdict[int, list[_Game]] = defaultdict(list)
        for game in games:
            self.by_team[game.home_team_id].append(game)
            self.by_team[game.away_team_id].append(game)
        # Beside other teams' names, ids are only the file's own numbering.
        agree = [_is_between(self.by_id[row.game_id], self._known(row)) for row in rows if row.game_id in self.by_id]
        self.has_source_ids = sum(agree) > len(agree) / 2

    def find(self, row: Forecast) -> _Game | None:
        if self.has_source_ids and row.game_id in self.by_id:
            return self.by_id[row.game_id]
        known = self._known(row)
        if not known or len(known) < len(row.teams) or self._is_id_of_another_season(row):
            return None
        meetings = {game for team in known[0] for game in self.by_team[team] if _is_between(game, known)}
        found = _on_the_day(row, meetings) or self._in_the_week(row, meetings)
        if len(found) > 1:
            weeks = " or ".join(f"{week}" for week in sorted(game.week for game in found))
            raise LrmcError(
                f"{row.where}: {row.name} could be the game of week {weeks}. Give its week, its date or its game_id."
            )
        return found[0] if found else None

    def is_for_away(self, row: Forecast, game: _Game) -> bool:
        if row.side is None:
            return False
        own = self.team_ids[row.side]
        others = set[int]().union(*(self.team_ids[name] for name in row.teams if name != row.side))
        is_home, is_away = game.home_team_id in own, game.away_team_id in own
        if is_home != is_away:
            return is_away
        if row.side not in row.teams:
            raise LrmcError(f"{row.where}: {quoted(row.side)} is not one side of {row.name}.")
        return game.home_team_id in others

    def why_not(self, row: Forecast) -> str:
        if unknown := [name for name in row.teams if not self.team_ids[name]]:
            return f"no team is named {quoted(unknown[0])}"
        when = f" on {row.day}" if row.day else f" in week {row.week}" if row.week is not None else ""
        if row.season not in (None, *self.years):
            return f"{row.name} is of {row.season}"
        if self._is_id_of_another_season(row):
            return f"game {row.game_id} is cancelled or not listed"
        return f"{row.name} is cancelled or not listed{when}"

    def _known(self, row: Forecast) -> list[set[int]]:
        return [self.team_ids[name] for name in row.teams if self.team_ids[name]]

    def _is_id_of_another_season(self, row: Forecast) -> bool:
        """Where the file's ids are the source's, the same teams under another id met in another year."""
        return self.has_source_ids and row.game_id is not None and not (row.season or row.day)

    def _in_the_week(self, row: Forecast, meetings: set[_Game]) -> list[_Game]:
        season = row.season or (row.day and (row.day - _NEW_YEAR_TO_SUMMER).year)
        if not season and len(self.years) > 1:
            raise LrmcError(
                f"{row.where}: {row.name} could be of any of {spans(self.years)}. "
                "Add a season or a date column, or test one season."
            )
        games = [game for game in meetings if game.season == (season or self.years[0])]
        if row.season_type in ("regular", "postseason"):
            # Publishers differ on which of the two the title games are.
            games = [game for game in games if game.season_type == row.season_type or game.week == game.title_week]
        if row.week is None:
            return [game for game in games if not (row.day and game.game_date)]
        return _nearest({game: _weeks_apart(row.week, game) for game in games})


def _is_between(game: _Game, teams: list[set[int]]) -> bool:
    sides = game.home_team_id, game.away_team_id
    return any(all(side in team for side, team in zip(order, teams, strict=False)) for order in (sides, sides[::-1]))


def _on_the_day(row: Forecast, games: set[_Game]) -> list[_Game]:
    return _nearest({game: abs((game.game_date - row.day).days) for game in games if game.game_date and row.day})


def _weeks_apart(week: int, game: _Game) -> float:
    if week == game.week:
        return 0
    # Publishers number the bowls in many ways: from 1 again, or as any week after the title games.
    if week == game.listed_week or (game.season_type == "postseason" and week > game.title_week):
        return 0.5
    return abs(week - game.week)


def _nearest(distances: dict[_Game, float]) -> list[_Game]:
    """A day out may be a date in UTC, and a week out a count from week 0."""
    least = min([1, *distances.values()])
    return [game for game, distance in distances.items() if distance == least]
