"""`lrmc odds`: the season's odds, a conference's race, the bracket, the games that matter, and scenarios."""

from collections.abc import Callable
from typing import Annotated

import duckdb
from typer import Option

from lrmc import wording
from lrmc.cli.options import Count, Db, Format, FormatOption, SeasonOption, Week
from lrmc.cli.output import Headings, Row, first, opened, say, show
from lrmc.errors import LrmcError
from lrmc.warehouse.lookup import find_conference, rated_week
from lrmc.warehouse.reading import DEFAULT_DB, Rows, query
from lrmc.warehouse.schema import columns

_COMPARED = "expected_wins", "title_game", "conference_title", "playoff", "bye", "national_title"


def _chance(column: str) -> Callable[[Row], str]:
    return lambda row: wording.odds(row, column)


def _before(column: str) -> Callable[[Row], str]:
    return lambda row: wording.odds({**row, column: row[f"{column}_before"]}, column)


_ODDS: Headings = {
    "Team": "team",
    "Projected": wording.projected_record,
    "80%": lambda row: f"{row['wins_low']}-{row['wins_high']}",
    "Bowl": _chance("bowl_eligible"),
    "Conference": _chance("conference_title"),
    "Playoff": _chance("playoff"),
    "Change": lambda row: wording.points_of_chance(row["playoff_change"]),
    "Bye": _chance("bye"),
    "Title": _chance("national_title"),
}
_RACE: Headings = {
    "Team": "team",
    "Conference": lambda row: f"{row['conference_wins']}-{row['conference_losses']}",
    "Projected": lambda row: wording.projected_record(row, "conference_"),
    "Wins out": lambda row: wording.percent(row["win_out"], is_settled=False),
    "Title game": _chance("title_game"),
    "Champion": _chance("conference_title"),
    "Playoff": _chance("playoff"),
}
_BRACKET: Headings = {
    "Seed": "likely_seed",
    "Team": "team",
    "Conference": "conference",
    "First round": "first_round",
    **{heading: _ODDS[heading] for heading in ("Playoff", "Bye", "Title")},
}
_GAMES: Headings = {
    "Game": wording.matchup,
    **{
        f"{side.title()} {when}": lambda row, column=f"{side}_playoff{ending}": wording.percent(row[column], False)
        for side in ("away", "home")
        for when, ending in (("now", ""), ("if win", "_if_win"), ("if loss", "_if_loss"))
    },
}
_SCENARIO: Headings = {
    "Team": "team",
    "Projected": wording.projected_record,
    **{
        name: how
        for heading, column in (("Conference", "conference_title"), ("Playoff", "playoff"), ("Title", "national_title"))
        for name, how in ((heading, _chance(column)), (f"{heading} now", _before(column)))
    },
}


def odds(
    conference: Annotated[str | None, Option(help="Show this conference's race.")] = None,
    bracket: Annotated[bool, Option("--bracket", help="Show the most likely playoff field, seeded.")] = False,
    games: Annotated[bool, Option("--games", help="Show the coming games by the playoff chance at stake.")] = False,
    win_out: Annotated[list[str] | None, Option(help="Suppose that this team wins its remaining games.")] = None,
    results: Annotated[list[str] | None, Option("--if", help='Suppose a result, as in "Georgia beats Texas".')] = None,
    season: SeasonOption = None,
    week: Week = None,
    count: Count = None,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same table.")] = 0,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show conference, playoff and title odds, from 20,000 simulations. --win-out and --if may be repeated."""
    if bracket and (games or conference):
        raise LrmcError("--bracket is a view of its own: give it without --games and --conference.")
    with opened(db, form) as connection:
        rated = rated_week(connection, season, week)
        teams, coming = _odds_of(connection, rated, seed)
        title, headings = wording.week_title(rated), _ODDS
        if win_out or results:
            teams, coming, supposed = _supposing(connection, rated, seed, teams, win_out or [], results or [])
            title, headings = f"{title}: if {wording.listing(supposed)}", _SCENARIO
        for note in wording.odds_notes(teams, rated):
            say(note)
        if conference:
            name = find_conference(connection, rated["season"], conference)
            teams, title = wording.in_race_order(row for row in teams if row["conference"] == name), f"{name}, {title}"
            members = {row["team_id"] for row in teams}
            coming = [game for game in coming if members & {game["home_team_id"], game["away_team_id"]}]
            headings = _RACE if headings is _ODDS else headings
        game_columns = [column.name for column in columns(connection, "game_odds")]

    if games:
        if not coming:
            say("No coming game is listed that the committee will see.")
        show(first(coming, count, form), form, _GAMES, f"Playoff chances at stake: {title}", game_columns)
    elif bracket:
        show(wording.bracket(teams), form, _BRACKET, f"The playoff field: {title}")
    else:
        show(first(teams, count, form), form, headings, title)


def _odds_of(connection: duckdb.DuckDBPyConnection, rated: Row, seed: int) -> tuple[Rows, Rows]:
    when = {"season": rated["season"], "week": rated["week"]}
    if not seed and (teams := query(connection, "FROM season_odds WHERE season = $season AND week = $week", **when)):
        return teams, query(connection, "FROM game_odds WHERE season = $season", season=rated["season"])
    from lrmc.api.odds import simulate_odds

    simulated = simulate_odds(connection, rated["season"], rated["week"], seed)
    return simulated.teams.to_dicts(), simulated.games.to_dicts()


def _supposing(
    connection: duckdb.DuckDBPyConnection, rated: Row, seed: int, now: Rows, win_out: list[str], results: list[str]
) -> tuple[Rows, Rows, list[str]]:
    """Each team's row gains its unchanged odds. The teams named come first, then those who gain or lose the most."""
    from lrmc.api.odds import simulate_scenario

    supposed, said, named = simulate_scenario(connection, rated["season"], rated["week"], seed, win_out, results)
    before = {row["team_id"]: row for row in now}
    teams = [
        row | {f"{name}_before": before[row["team_id"]][name] for name in _COMPARED}
        for row in supposed.teams.to_dicts()
    ]

    def change(row: Row) -> float:
        return sum(abs((row[name] or 0) - (row[f"{name}_before"] or 0)) for name in ("playoff", "national_title"))

    return sorted(teams, key=lambda row: (row["team_id"] not in named, -change(row))), supposed.games.to_dicts(), said
