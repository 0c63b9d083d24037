"""One season's rows, from the same functions as the commands', as the pages want them."""

import re
from collections import defaultdict

import duckdb

from lrmc import wording
from lrmc.api.inputs import remembered_model
from lrmc.api.outlook import stored_outlook
from lrmc.api.picks import Slates
from lrmc.api.rankings import early_results, ranking
from lrmc.api.standings import standings
from lrmc.api.teams import team_sheets
from lrmc.declarations import read_sql
from lrmc.warehouse.lookup import rated_week
from lrmc.warehouse.reading import Rows, grouped, query

_GAMES_THAT_MATTER = 8
_LEAST_STAKES = 0.005


class SiteSeason:
    def __init__(self, connection: duckdb.DuckDBPyConnection, year: int | None) -> None:
        self.connection, self.latest = connection, rated_week(connection, year, None)
        self.year, self.stage = self.latest["season"], self.latest["season_stage"]
        self.weeks = self.rows("FROM rated_weeks WHERE season = $season ORDER BY week")
        named_weeks = self.rows(read_sql("site_weeks"))
        self.game_weeks = {row["week"]: row["name"] for row in named_weeks}
        self._postseason_weeks = {row["week"] for row in named_weeks if row["is_postseason"]}
        self.has_history = bool(self.rows("FROM all_games WHERE season < $season LIMIT 1"))
        self.uses_lines = remembered_model(connection).lines

        fbs, fcs = (ranking(connection, self.year, None, division) for division in ("fbs", "fcs"))
        self.by_week, self.by_team = grouped(fbs, "week"), grouped(fbs + fcs, "team_id")
        self.teams, self.fcs = self.by_week[self.latest["week"]], grouped(fcs, "week")[self.latest["week"]]
        self.sheets = team_sheets(connection, self.latest)
        self.early_results = {division: early_results(connection, self.latest, division) for division in ("fbs", "fcs")}
        self.polls = grouped(
            self.rows("FROM poll_differences WHERE season = $season ORDER BY abs(difference) DESC, rank"), "week"
        )
        colours = self.rows("SELECT team_id, color FROM teams WHERE season = $season AND color IS NOT NULL")
        self.colour = {row["team_id"]: row["color"] for row in colours}

        self.standings = grouped(standings(connection, self.year), "conference")
        champions = self.rows("FROM team_seasons WHERE season = $season AND is_national_champion ORDER BY team")
        self.champions = [row["team"] for row in champions]
        self.conference_pages = _page_names(sorted({row["conference"] for row in self.teams} - {None}))

        slates = Slates(connection, self.latest)
        self.picks, self.coming, self.to_come = slates.season, slates.coming, slates.left
        self.picks_by_week = defaultdict(list, {week: slates.of_week(week) for week in self.game_weeks})

        self.outlook = stored_outlook(connection, self.year)
        self.odds = self.outlook["season_odds"]
        self.odds_of = {row["team_id"]: row for row in self.odds}
        self.paths = {team_id: path for team_id in self.odds_of if (path := self.outlook.path(team_id))}
        self.has_playoff_odds = bool(self.odds) and self.odds[0]["playoff"] is not None
        self.is_before_selection = self.stage in ("preseason", "regular")
        self.has_picker = self.has_playoff_odds and (self.is_before_selection or self.outlook.next_playoff_games())
        self.games_that_matter = self.at_stake(self.outlook.games_at_stake(), "stakes")

    def rows(self, sql: str, **params: object) -> Rows:
        return query(self.connection, sql, season=self.year, **params)

    def at_stake(self, game_odds: Rows, stakes: str) -> Rows:
        """The first of these rows that have `stakes` worth telling, each with its pick."""
        coming = {game["game_id"]: game for game in self.coming}
        games = (game for game in game_odds if (game[stakes] or 0) >= _LEAST_STAKES and game["game_id"] in coming)
        return [game | coming[game["game_id"]] for game in games][:_GAMES_THAT_MATTER]

    def is_final(self, week: int) -> bool:
        return bool(week == self.latest["week"] and self.stage == "over")

    def week_name(self, week: int) -> str:
        """Of a rated week. One of the postseason is dated by its results, since it may have games to come."""
        if self.is_final(week):
            return "Final"
        if week in self._postseason_weeks:
            return f"Through {wording.short_day(self.weeks[week]['date_through'])}"
        return self.game_weeks.get(week, f"Week {week}") if week else "Preseason"

    def when(self, week: int) -> str:
        """As 'after week 5'."""
        if self.is_final(week):
            return "at the end of the season"
        if week in self._postseason_weeks:
            return f"through {wording.short_day(self.weeks[week]['date_through'])}"
        return f"after {self.week_name(week).lower()}" if week else "before the season"

    def rankings_title(self, week: int) -> str:
        is_dated = week in self._postseason_weeks and not self.is_final(week)
        return f"Rankings {self.when(week)}" if is_dated else f"{self.week_name(week)} rankings"

    def picks_title(self, week: int) -> str:
        name = self.game_weeks[week]
        return f"Picks for {name}" if week in self._postseason_weeks else f"{name} picks"

    def coming_week(self) -> int | None:
        """The week whose games are the coming ones, no more and no fewer."""
        coming = {game["game_id"] for game in self.coming}
        week = self.coming[0]["week"] if coming else None
        return week if coming == {game["game_id"] for game in self.picks if game["week"] == week} else None


def _page_names(conferences: list[str]) -> dict[str, str]:
    pages: dict[str, str] = {}
    for name in conferences:
        page = "conference-" + re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
        pages[name] = f"{page}-{len(pages)}.html" if f"{page}.html" in pages.values() else f"{page}.html"
    return pages
