"""One season's rows, from the warehouse's own views and macros, as the pages want them."""

import re
from collections import defaultdict
from typing import Any

import duckdb

from lrmc.api.inputs import remembered_model
from lrmc.api.outlook import stored_outlook
from lrmc.api.picks import Filter, picks
from lrmc.declarations import read_sql
from lrmc.warehouse.lookup import rated_week
from lrmc.warehouse.reading import Rows, query

_NEWS_ROWS = 4
_NEWSWORTHY_RANK = 40
_UPSET_CHANCE = 0.4


class SiteSeason:
    def __init__(self, connection: duckdb.DuckDBPyConnection, year: int | None) -> None:
        self.connection, self.latest = connection, rated_week(connection, year, None)
        self.year, self.stage = self.latest["season"], self.latest["season_stage"]
        self.weeks = self.rows("FROM rated_weeks WHERE season = $season ORDER BY week")
        self.game_weeks = {row["week"]: row["name"] for row in self.rows(read_sql("site/weeks"))}

        standings = self.rows(read_sql("site/standings"))
        fcs = self.rows("FROM fcs_ratings WHERE season = $season ORDER BY week, rank, team")
        self.by_week, self.by_team = grouped(standings, "week"), grouped(standings + fcs, "team_id")
        self.teams, self.fcs = self.by_week[self.latest["week"]], grouped(fcs, "week")[self.latest["week"]]
        self.conferences = grouped(
            self.rows("FROM conference_ratings WHERE season = $season ORDER BY conference_rank"), "week"
        )
        self.polls = grouped(
            self.rows("FROM poll_differences WHERE season = $season ORDER BY abs(difference) DESC, rank"), "week"
        )

        self.outlook = stored_outlook(connection, self.year)
        self.odds = self.outlook["season_odds"]
        self.has_playoff_odds = bool(self.odds) and self.odds[0]["playoff"] is not None
        self.odds_of = {row["team_id"]: row for row in self.odds}
        self.stakes = {row["game_id"]: row for row in self.outlook["game_odds"]}
        self.picks = picks(connection, self.year, Filter())
        self.picks_by_week = grouped(self.picks, "week")
        self.coming = picks(connection, self.year, Filter(), "is_next", self.latest["week"])

        self.uses_lines = remembered_model(connection).lines
        colours = self.rows("SELECT team_id, color FROM teams WHERE season = $season AND color IS NOT NULL")
        self.colour = {row["team_id"]: row["color"] for row in colours}
        names = sorted({row["conference"] for row in self.teams} - {None})
        self.conference_pages = _page_names(names)

    def rows(self, sql: str, **params: object) -> Rows:
        return query(self.connection, sql, season=self.year, **params)

    def week_name(self, week: int) -> str:
        if week == self.latest["week"] and self.stage == "over":
            return "Final"
        return self.game_weeks.get(week, f"Week {week}") if week else "Preseason"

    def news(self, week: int) -> dict[str, Any]:
        """What changed in a week. The final page looks back over the whole season."""
        is_latest, is_final = week == self.latest["week"], self.week_name(week) == "Final"
        moved = [row for row in self.by_week[week] if row["rank_change"] and not is_final]
        moved = [row for row in moved if min(row["rank"], row["rank"] + row["rank_change"]) <= _NEWSWORTHY_RANK]
        moved.sort(key=lambda row: -row["rank_change"])
        lost = [game for game in (self.picks if is_final else self.picks_by_week[week]) if game["is_right"] is False]
        lost.sort(key=lambda game: -abs(game["home_win_probability"] - 0.5))
        upsets = [game for game in lost if abs(game["home_win_probability"] - 0.5) >= 0.5 - _UPSET_CHANCE]
        polls = grouped(self.polls[week], "poll")
        poll = next((name for name in ("CFP", "AP", "Coaches") if polls[name]), "")
        return {
            "risers": [row for row in moved if row["rank_change"] > 0][:_NEWS_ROWS],
            "fallers": [row for row in moved[::-1] if row["rank_change"] < 0][:_NEWS_ROWS],
            "upsets": upsets[:_NEWS_ROWS],
            "poll": {"CFP": "the committee", "AP": "the AP poll", "Coaches": "the coaches"}.get(poll),
            "disputed": polls[poll][:_NEWS_ROWS],
            "big_games": self.big_games(self.coming) if is_latest else [],
        }

    def big_games(self, games: Rows) -> Rows:
        """By the playoff chance at stake, and without that by the worse side's rank."""

        def importance(game: dict[str, Any]) -> tuple[float, int]:
            stakes = self.stakes[game["game_id"]]["stakes"] if game["game_id"] in self.stakes else 0
            return -round(stakes, 2), max(game["home_rank"] or 9999, game["away_rank"] or 9999)

        return sorted(games, key=importance)[:_NEWS_ROWS]

    def search_names(self) -> dict[str, Any]:
        """The warehouse's names of these teams and conferences, for the site's search."""
        teams = query(
            self.connection,
            "SELECT name_as_key, list(team_id::VARCHAR ORDER BY team_id) AS ids, min(tier) AS tier FROM ("
            "FROM team_names WHERE team_id IN $ids QUALIFY tier = min(tier) OVER (PARTITION BY name_as_key)"
            ") GROUP BY 1 ORDER BY 1",
            ids=sorted({*self.by_team, *(game["away_team_id"] for game in self.picks)}),
        )
        conferences = query(self.connection, "FROM conference_names ORDER BY ALL")
        shown = {row["conference"] for row in self.teams + self.fcs}
        return {
            "teams": {row["name_as_key"]: row["ids"] for row in teams},
            "spellings": [row["name_as_key"] for row in teams if row["tier"] < 2],
            "conferences": {row["name_as_key"]: row["conference"] for row in conferences if row["conference"] in shown},
        }


def grouped(rows: Rows, key: str) -> defaultdict[Any, Rows]:
    groups: defaultdict[Any, Rows] = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def _page_names(conferences: list[str]) -> dict[str, str]:
    pages: dict[str, str] = {}
    for name in conferences:
        page = "conference-" + re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
        pages[name] = f"{page}-{len(pages)}.html" if f"{page}.html" in pages.values() else f"{page}.html"
    return pages
