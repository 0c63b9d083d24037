"""A season's odds, stored or simulated, and each question that the commands and the site ask of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import duckdb

from lrmc import wording
from lrmc.warehouse.reading import Rows, grouped, query

_LIKELY_OPPONENTS = 3  # in each round
_LEAST_CHANCE = 0.005  # that is worth a row or a column


@dataclass(frozen=True)
class TeamPath:
    """What one team needs. A game's row is from its side: `_if_win` is after the result that it wants."""

    odds: dict[str, Any]
    records: Rows
    seeds: Rows
    games: Rows
    opponents: Rows
    other_games: Rows

    def open_prizes(self) -> list[str]:
        """Those that the team may both win and miss."""
        prizes = (prize for prize in wording.PRIZES if prize != "conference_title" or self.odds["has_title_race"])
        return [prize for prize in prizes if _LEAST_CHANCE <= (self.odds[prize] or 0) <= 1 - _LEAST_CHANCE]

    def likely_records(self) -> Rows:
        """None once the record is known."""
        return [row for row in self.records if row["chance"] >= _LEAST_CHANCE and len(self.records) > 1]

    def likely_seeds(self) -> Rows:
        seeds = [row for row in self.seeds if row["chance"] >= _LEAST_CHANCE]
        return seeds if len(seeds) > 1 else []


class Outlook:
    """Each table of odds by its name, read when it is first wanted."""

    def __init__(self, read: Callable[[str], Rows]) -> None:
        self._read = read
        self._tables: dict[str, Rows] = {}
        self._by_team: dict[str, dict[int, Rows]] = {}

    def __getitem__(self, table: str) -> Rows:
        if table not in self._tables:
            self._tables[table] = self._read(table)
        return self._tables[table]

    def race(self, conference: str) -> Rows:
        return wording.in_race_order(row for row in self["season_odds"] if row["conference"] == conference)

    def games_at_stake(self, conference: str | None = None) -> Rows:
        """By the playoff chance at stake, or a conference's own games by what they mean to its race."""
        if conference is None:
            return self["game_odds"]
        members = {row["team_id"] for row in self.race(conference)}
        games = (game for game in self["game_odds"] if members & {game["home_team_id"], game["away_team_id"]})
        return sorted(games, key=lambda game: 1 if game["conference_stakes"] is None else -game["conference_stakes"])

    def has_a_real_bracket(self) -> bool:
        return not all(game["is_projected"] for game in self["playoff_bracket"])

    def next_playoff_games(self) -> Rows:
        """Those that are sure to be played, whether or not the source lists them yet."""
        open_games = (game for game in self["playoff_bracket"] if game["home_win_probability"] is not None)
        return [game for game in open_games if not game["is_projected"]]

    def field(self) -> Rows:
        """By seed, each with its `first_round` and its whole `path` in words."""
        seeded = sorted((row for row in self["season_odds"] if row["likely_seed"]), key=lambda row: row["likely_seed"])
        steps = [self._steps(row["team_id"]) for row in seeded]
        return [row | {"first_round": its[0], "path": "; ".join(its)} for row, its in zip(seeded, steps, strict=True)]

    def _steps(self, team_id: int) -> list[str]:
        games = [game for game in self["playoff_bracket"] if _plays(team_id, game)]
        bye = ["bye"] if not games or games[0]["round_number"] > 1 else []
        return bye + [words for game in games if (words := wording.playoff_step(game, team_id))]

    def path(self, team_id: int) -> TeamPath | None:
        """None for a team outside the FBS."""

        def its(table: str) -> Rows:
            if table not in self._by_team:
                self._by_team[table] = grouped(self[table], "team_id")
            return self._by_team[table][team_id]

        if not its("season_odds"):
            return None
        games = [_from_its_side(game) for game in its("team_game_odds")]
        odds, bracket = its("season_odds")[0], self["playoff_bracket"]
        over = {game["round"] for game in bracket if game["winner_id"] is not None and _plays(team_id, game)}
        over |= {"title_game"} if odds["is_conference_settled"] else set()
        opponents = [row for row in its("opponent_odds") if row["round"] not in over]
        rounds = dict.fromkeys(row["round"] for row in opponents)
        is_in_the_field = odds["likely_seed"] and self.has_a_real_bracket()
        return TeamPath(
            odds | {"path": "; ".join(self._steps(team_id)) if is_in_the_field else None},
            sorted(its("record_odds"), key=lambda row: -row["wins"]),
            its("seed_odds"),
            sorted((game for game in games if game["is_own"]), key=lambda game: game["week"]),
            [row for name in rounds for row in [row for row in opponents if row["round"] == name][:_LIKELY_OPPONENTS]],
            [game for game in games if not game["is_own"]],
        )


def stored_outlook(connection: duckdb.DuckDBPyConnection, season: int) -> Outlook:
    return Outlook(lambda table: query(connection, f"FROM {table} WHERE season = $season", season=season))


def published_in(connection: duckdb.DuckDBPyConnection, season: int, week: int) -> Rows:
    """The last odds that were published as of an earlier week, if any were."""
    return query(
        connection,
        "FROM published_odds WHERE season = $season AND week = $week QUALIFY publication = max(publication) OVER () "
        "ORDER BY national_title DESC, playoff DESC, expected_wins DESC",
        season=season,
        week=week,
    )


def published_by_week(connection: duckdb.DuckDBPyConnection, season: int) -> Rows:
    """Each team's playoff chance as it was last published in each week."""
    return query(
        connection,
        "SELECT team_id, week, playoff FROM published_odds WHERE season = $season AND playoff IS NOT NULL "
        "QUALIFY publication = max(publication) OVER (PARTITION BY week) ORDER BY week",
        season=season,
    )


def _plays(team_id: int, game: dict[str, Any]) -> bool:
    return team_id in (game["home_team_id"], game["away_team_id"])


def _from_its_side(game: dict[str, Any]) -> dict[str, Any]:
    gains = ((game[f"{prize}_if_home_wins"], game[f"{prize}_if_away_wins"]) for prize in wording.PRIZES)
    gain = max((home - away for home, away in gains if None not in (home, away)), key=abs, default=0)
    is_for_home = game["team_id"] == game["home_team_id"] if game["is_own"] else gain > 0
    side, other = ("home", "away") if is_for_home else ("away", "home")
    return game | {
        "root_for": game[f"{side}_team"],
        "opponent": game[f"{other}_team"],
        "site": "neutral" if game["neutral_site"] else side,
        "win_probability": game["home_win_probability"] if is_for_home else 1 - game["home_win_probability"],
        **{f"{prize}_if_win": game[f"{prize}_if_{side}_wins"] for prize in wording.PRIZES},
        **{f"{prize}_if_loss": game[f"{prize}_if_{other}_wins"] for prize in wording.PRIZES},
    }
