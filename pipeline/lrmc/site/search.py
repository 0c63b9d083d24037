"""The names that the site's search knows, which are the warehouse's."""

from typing import Any

from lrmc.site.season import SiteSeason
from lrmc.warehouse.reading import grouped, query

_LONG_FORM = 3  # the tier of `team_names` that adds a mascot or "University" to a name


def search_names(site: SiteSeason) -> dict[str, Any]:
    """A part of one of a team's `names` finds it, but only the start of one of its `longNames`."""
    teams = {game[f"{side}_team_id"]: game[f"{side}_team"] for game in site.picks for side in ("home", "away")}
    teams |= {team_id: sheet.standing["team"] for team_id, sheet in site.sheets.items()}
    known = query(site.connection, "FROM team_names WHERE team_id IN $ids ORDER BY tier, name_as_key", ids=list(teams))
    names = grouped(known, "team_id")
    conferences = grouped(query(site.connection, "FROM conference_names ORDER BY ALL"), "conference")
    shown = {sheet.standing["conference"] for sheet in site.sheets.values()} - {None}

    def team(team_id: int, name: str) -> dict[str, Any]:
        sheet = site.sheets.get(team_id)
        return {
            "id": str(team_id),
            "name": name,
            "page": sheet and f"team-{team_id}.html",
            "isFcs": not sheet or sheet.division == "fcs",
            "names": [row["name_as_key"] for row in names[team_id] if row["tier"] != _LONG_FORM],
            "longNames": [row["name_as_key"] for row in names[team_id] if row["tier"] == _LONG_FORM] + _initials(name),
        }

    def conference(name: str) -> dict[str, Any]:
        keys = [row["name_as_key"] for row in conferences[name]]
        return {"name": name, "page": site.conference_pages.get(name), "names": keys, "longNames": []}

    return {
        "teams": [team(*each) for each in sorted(teams.items(), key=lambda each: each[1])],
        "conferences": [conference(name) for name in sorted(shown)],
    }


def _initials(name: str) -> list[str]:
    """As NDSU, which a source without a list of teams does not give."""
    return ["".join(word[0] for word in name.lower().split()) + "u"] if name.endswith(" State") else []
