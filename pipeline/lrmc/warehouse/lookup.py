"""From what a user typed to a stored season, week, team or conference."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import duckdb

from lrmc.errors import LrmcError
from lrmc.warehouse.reading import query
from lrmc.wording import spans

RATINGS_TABLE = {"fbs": "weekly_ratings", "fcs": "fcs_ratings"}


def rated_week(connection: duckdb.DuckDBPyConnection, season: int | None, week: int | None) -> dict[str, Any]:
    """A row of `rated_weeks`: by default the latest season's latest."""
    rows = query(connection, "FROM rated_weeks ORDER BY season, week")
    seasons = sorted({row["season"] for row in rows})
    if not seasons:
        raise LrmcError("No season is rated yet. Run `lrmc refresh`.")
    season = seasons[-1] if season is None else season
    weeks = [row for row in rows if row["season"] == season]
    if not weeks:
        raise LrmcError(
            f"Season {season} is not rated; the warehouse has {spans(seasons)}. Try `lrmc backfill {season}`."
        )
    if week is not None and not 0 <= week < len(weeks):
        raise LrmcError(f"Season {season} has no week {week}: it is rated from week 0 to {len(weeks) - 1}.")
    return weeks[-1 if week is None else week]


def require_division(connection: duckdb.DuckDBPyConnection, season: int, division: str) -> None:
    if division == "fcs" and not query(connection, "FROM fcs_ratings WHERE season = $season LIMIT 1", season=season):
        raise LrmcError(
            f"The FCS is not rated in {season}, because none of its own games is stored. "
            f"If the source has them, run `lrmc backfill {season} --reload`."
        )


def find_team(connection: duckdb.DuckDBPyConnection, typed: str) -> tuple[int, str]:
    """The id and latest name of the one team that the macro `teams_named` gives."""
    found = connection.sql(
        "SELECT team_id, arg_max(team, season) FROM priors WHERE team_id IN (SELECT unnest(teams_named(?))) GROUP BY 1",
        params=[typed],
    ).fetchall()
    if len(found) == 1:
        return found[0][0], found[0][1]
    names = dict(connection.sql("SELECT name_as_key, team FROM team_names WHERE is_fbs AND tier < 2").fetchall())
    raise _not_found("team", typed, _search_key(connection, typed), names, [name for _, name in found])


def teams_named(connection: duckdb.DuckDBPyConnection, names: Iterable[str]) -> dict[str, set[int]]:
    """The ids of the teams that each name could mean, in one query."""
    found = connection.execute("SELECT typed, teams_named(typed) FROM unnest(?::VARCHAR[]) AS t (typed)", [list(names)])
    return {name: set(ids or ()) for name, ids in found.fetchall()}


def find_conference(connection: duckdb.DuckDBPyConnection, season: int, typed: str, division: str = "fbs") -> str:
    """The one conference that the macro `conferences_named` gives."""
    ((found,),) = connection.execute(
        "SELECT conferences_named(?, ?, of_division := ?)", [typed, season, division]
    ).fetchall()
    if len(found) == 1:
        return str(found[0])
    held = f"SELECT conference FROM {RATINGS_TABLE[division]} WHERE season = ?"
    names = connection.execute(
        f"SELECT name_as_key, conference FROM conference_names WHERE conference IN ({held})", [season]
    ).fetchall()
    raise _not_found(f"conference of {season}", typed, _search_key(connection, typed), dict(names), found)


def _search_key(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    return str(connection.sql("SELECT search_key(?)", params=[name]).fetchall()[0][0])


def _not_found(kind: str, typed: str, wanted: str, names: dict[str, str], candidates: list[str]) -> LrmcError:
    """A near miss is only suggested."""
    within = sorted({name for key, name in names.items() if wanted and wanted in key})
    if len(candidates := sorted(candidates) or within) > 1:
        return LrmcError(f"{typed!r} could be {', '.join(candidates[:12])}{', ...' * (len(candidates) > 12)}.")
    close = within or dict.fromkeys(names[key] for key in get_close_matches(wanted, names, n=4, cutoff=0.55))
    return LrmcError(f"No {kind} is named {typed!r}." + (f" Did you mean {', '.join(close)}?" if close else ""))
