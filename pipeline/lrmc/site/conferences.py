"""The rows of the conference pages."""

from typing import Any

from lrmc.site.season import SiteSeason
from lrmc.warehouse.reading import Rows, grouped


def conference_page(site: SiteSeason, name: str) -> dict[str, Any]:
    """Independents have a page too, with no standings."""
    members = {row["team_id"]: row for row in site.teams if row["conference"] == name}
    placed = [members[row["team_id"]] | row for row in site.standings[name] if row["team_id"] in members]
    games = [game for game in site.to_come if members.keys() & {game["home_team_id"], game["away_team_id"]}]
    return _race(site, name) | {
        "name": name,
        "has_standings": bool(placed),
        "divisions": grouped(placed, "division") or {None: list(members.values())},
        "biggest": site.at_stake(site.outlook.games_at_stake(name), "conference_stakes"),
        "games_by_week": grouped((game | {"sides": _sides(site, game, name)} for game in games), "week"),
    }


def conferences_page(site: SiteSeason) -> dict[str, Any]:
    rows = site.rows(
        "FROM conference_ratings WHERE season = $season AND week = $week ORDER BY conference_rank",
        week=site.latest["week"],
    )
    return {
        "conferences": [row | _race(site, row["conference"]) for row in rows],
        "unranked": sorted(site.conference_pages.keys() - {row["conference"] for row in rows}),
    }


def _race(site: SiteSeason, name: str) -> dict[str, Any]:
    """The champions once there are any, and until then the favorite, where there are odds."""
    champions = [row for row in site.standings[name] if row["is_champion"]]
    contenders = [row for row in site.outlook.race(name) if row["has_title_race"] and not champions]
    return {"champions": champions, "favorite": contenders[0] if contenders else None}


def _sides(site: SiteSeason, game: dict[str, Any], conference: str) -> Rows:
    """A game between members, as it looks to each one that is still in the race."""
    if not game["home_conference"] == game["away_conference"] == conference:
        return []
    paths = (site.paths.get(game[f"{side}_team_id"]) for side in ("away", "home"))
    return [
        its | {"team": path.odds["team"]}
        for path in paths
        if path and "conference_title" in path.open_prizes()
        for its in path.games
        if its["game_id"] == game["game_id"]
    ]
