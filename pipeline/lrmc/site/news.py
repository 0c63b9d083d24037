"""One week's rankings page: its rows, and what changed."""

from typing import Any

from lrmc.api.teams import is_in_record
from lrmc.site.season import SiteSeason
from lrmc.warehouse.reading import Rows, grouped

_ROWS = 4  # on a card
_UPSET_CHANCE = 0.4
_POLLS = {"CFP": "the committee", "AP": "the AP poll", "Coaches": "the coaches"}


def rankings_page(site: SiteSeason, week: dict[str, Any]) -> dict[str, Any]:
    """The final page looks back over the whole season."""
    number, is_final = week["week"], site.is_final(week["week"])
    teams = [row | _games_around(site, row) for row in site.by_week[number]]
    moved = [row for row in teams if row["rank_change"] and not is_final]
    polls = grouped(site.polls[number], "poll")
    poll = next((name for name in _POLLS if polls[name]), "")
    return {
        "week": week,
        "teams": teams,
        "risers": sorted((row for row in moved if row["rank_change"] > 0), key=lambda row: -row["rank_change"])[:_ROWS],
        "fallers": sorted((row for row in moved if row["rank_change"] < 0), key=lambda row: row["rank_change"])[:_ROWS],
        "upsets": _upsets(site.picks if is_final else site.picks_by_week[number])[:_ROWS],
        "poll": _POLLS.get(poll),
        "disputed": polls[poll][:_ROWS],
        "playoff_games": site.outlook.next_playoff_games() if week == site.latest else [],
        "big_games": (site.games_that_matter or _best_matched(site.coming))[:_ROWS] if week == site.latest else [],
    }


def _games_around(site: SiteSeason, row: dict[str, Any]) -> dict[str, Any]:
    """The week's own games, the last result and the next opponent, as they were known then."""
    week, sheet = row["week"], site.sheets.get(row["team_id"])
    known = [game for game in (sheet.schedule if sheet else []) if game["known_week"] <= week or game["week"] <= week]
    is_latest = week == site.latest["week"]
    played = [game for game in known if is_in_record(game, week, is_latest)]
    ahead = (game for game in known if not is_in_record(game, week, is_latest))
    return {
        "games_that_week": [game for game in played if game["week"] == week],
        "last_game": played[-1] if played else None,
        "next_game": next(ahead, None),
    }


def _upsets(games: Rows) -> Rows:
    """The least likely first, each with the `chance` that its winner had."""
    missed = (game for game in games if game["is_right"] is False)
    rows = [game | {"chance": 0.5 - abs(game["home_win_probability"] - 0.5)} for game in missed]
    return sorted((game for game in rows if game["chance"] <= _UPSET_CHANCE), key=lambda game: game["chance"])


def _best_matched(games: Rows) -> Rows:
    """By the worse side's rank."""
    ranked = (game for game in games if game["home_rank"] and game["away_rank"])
    return sorted(ranked, key=lambda game: max(game["home_rank"], game["away_rank"]))
