"""`lrmc odds`: the season's odds, a conference's race, the bracket, the games that matter, and scenarios."""

from collections.abc import Callable, Sequence
from typing import Annotated

import duckdb
from typer import Option

from lrmc import wording
from lrmc.api.outlook import Outlook, published_in, stored_outlook
from lrmc.api.standings import standings
from lrmc.cli.options import Count, Db, Format, FormatOption, SeasonOption, WeekOption
from lrmc.cli.output import Headings, Row, first, opened, say, show
from lrmc.cli.path import show_path
from lrmc.errors import LrmcError
from lrmc.warehouse.lookup import find_conference, find_team, rated_week
from lrmc.warehouse.reading import DEFAULT_DB, Rows
from lrmc.warehouse.schema import columns

_COMPARED = "expected_wins", "title_game", "conference_title", "playoff", "bye", "national_title"


def _chance(column: str) -> Callable[[Row], str]:
    return lambda row: wording.odds(row, column)


def _before(column: str) -> Callable[[Row], str]:
    return lambda row: wording.odds({**row, column: row[f"{column}_before"]}, column)


_ODDS: Headings = {
    "Team": "team",
    "Projected": wording.projected_record,
    "80%": wording.win_range,
    "Bowl": _chance("bowl_eligible"),
    "Conference": _chance("conference_title"),
    "Playoff": _chance("playoff"),
    "Change": lambda row: wording.points_of_chance(row["playoff_change"]),
    "Bye": _chance("bye"),
    "Title": _chance("national_title"),
}
_ROUNDS: Headings = {
    **{column.capitalize(): _chance(column) for column in ("quarterfinal", "semifinal", "final")},
    "Title": _chance("national_title"),
}
_IN_THE_PLAYOFF: Headings = {"Team": "team", "Seed": "likely_seed", "Record": wording.projected_record, **_ROUNDS}
_STANDING = {"Division": "division", "Place": "place"}
_RACE: Headings = {
    "Team": "team",
    "Conference": lambda row: f"{row['conference_wins']}-{row['conference_losses']}",
    "Projected": lambda row: wording.projected_record(row, "conference_"),
    "Wins out": lambda row: wording.percent(row["win_out"], is_settled=False),
    "Title game": _chance("title_game"),
    "Champion": _chance("conference_title"),
    "Playoff": _chance("playoff"),
}
_FIELD: Headings = {
    "Seed": "likely_seed",
    "Team": "team",
    "Conference": "conference",
    "Path": "path",
    "Playoff": _chance("playoff"),
    **_ROUNDS,
}
_BRACKET: Headings = {
    "Round": lambda row: wording.round_name(row["round"]),
    "Game": lambda row: f" {'hosts' if row['is_hosted'] and row['winner_id'] is None else 'v'} ".join(
        wording.playoff_side(row, side) for side in ("home", "away")
    ),
    "Result or favorite": wording.playoff_outcome,
}


def _at_stake(prize: str) -> Headings:
    return {
        "Game": wording.matchup,
        **{
            f"{side.title()} {when}": lambda row, column=f"{side}_{prize}{ending}": wording.percent(row[column], False)
            for side in ("away", "home")
            for when, ending in (("now", ""), ("if win", "_if_win"), ("if loss", "_if_loss"))
        },
    }


def _beside_now(headings: Headings) -> Headings:
    """For a scenario: the main chances, each followed by what it is without it."""
    compared = {
        "Title game": "title_game",
        "Champion": "conference_title",
        "Playoff": "playoff",
        "Title": "national_title",
    }
    compared |= {} if "Champion" in headings else {"Conference": "conference_title"}
    return {
        name: how
        for heading in headings
        if heading not in ("80%", "Bowl", "Change", "Bye", "Wins out")
        for name, how in [
            (heading, headings[heading]),
            *([(f"{heading} now", _before(compared[heading]))] if heading in compared else []),
        ]
    }


def odds(
    team: Annotated[str | None, Option(help="Show what this team needs.")] = None,
    conference: Annotated[str | None, Option(help="Show this conference's race.")] = None,
    bracket: Annotated[bool, Option("--bracket", help="Show the playoff: the likeliest, or as it stands.")] = False,
    games: Annotated[bool, Option("--games", help="Show the coming games by what is at stake.")] = False,
    win_out: Annotated[
        list[str] | None, Option(help="Suppose that this team wins its regular-season games left, and any title game.")
    ] = None,
    events: Annotated[
        list[str] | None,
        Option("--if", help='As "Georgia beats Texas", "Duke wins the ACC" or "Duke makes the playoff".'),
    ] = None,
    season: SeasonOption = None,
    week: WeekOption = None,
    count: Count = None,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same table.")] = 0,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show conference, playoff and title odds, from 20,000 simulations. --win-out and --if may be repeated."""
    if sum(map(bool, (bracket, team, games or conference))) > 1:
        raise LrmcError(
            "--bracket and --team are views of their own: give each without the others, --games and --conference."
        )
    with opened(db, form) as connection:
        rated, is_scenario = rated_week(connection, season, week), bool(win_out or events)
        outlook = _outlook_of(connection, rated, seed, wants_only_teams=not (is_scenario or team or bracket or games))
        title, teams = wording.week_title(rated), outlook["season_odds"]
        if is_scenario:
            outlook, teams, supposed = _supposing(connection, outlook, seed, win_out or [], events or [])
            title = f"{title}: if {wording.listing(supposed)}"
        for note in wording.odds_notes(teams, rated):
            say(note)
        name = conference and find_conference(connection, rated["season"], conference)

        if team:
            team_id, its_name = find_team(connection, team)
            if not (path := outlook.path(team_id)):
                raise LrmcError(f"{its_name} is not an FBS team in {rated['season']}, so it has no odds.")
            show_path(path, title, form)
        elif games:
            header = [column.name for column in columns(connection, "game_odds")]
            _show_games(first(outlook.games_at_stake(name or None), count, form), name, title, form, header)
        elif bracket:
            _show_bracket(outlook, title, form)
        else:
            is_set = teams[0]["likely_seed"] and all(
                row["is_playoff_settled"] and row["quarterfinal"] is not None for row in teams
            )
            headings = _IN_THE_PLAYOFF if is_set else _ODDS
            if name:
                teams, title = _race(connection, outlook, teams, name, rated), f"{name}, {title}"
                known = {label: key for label, key in _STANDING.items() if any(row[key] for row in teams)}
                headings = {**known, **_RACE}
            elif is_set and form.is_for_people and not count:
                teams = [row for row in teams if row["likely_seed"]]
            show(first(teams, count, form), form, _beside_now(headings) if is_scenario else headings, title)


def _race(connection: duckdb.DuckDBPyConnection, outlook: Outlook, teams: Rows, conference: str, rated: Row) -> Rows:
    """The conference's `teams` as they stand. An earlier week has no standings, so it goes by the odds."""
    is_latest = rated["week"] == rated_week(connection, rated["season"], None)["week"]
    placed = [row for row in standings(connection, rated["season"]) if is_latest and row["conference"] == conference]
    by_id = {row["team_id"]: row for row in teams}
    return [
        by_id[row["team_id"]] | {key: row.get(key) for key in _STANDING.values()}
        for row in placed or outlook.race(conference)
        if row["team_id"] in by_id
    ]


def _show_games(games: Sequence[Row], conference: str | None, title: str, form: Format, header: list[str]) -> None:
    if not games:
        say("No coming game is listed that the committee will see. `lrmc odds --bracket` has the playoff's.")
    if (
        form.is_for_people
        and conference
        and (race := [game for game in games if game["conference_stakes"] is not None])
    ):
        show(race, form, _at_stake("conference_title"), f"{conference} title chances at stake: {title}")
        if not (games := games[len(race) :]):
            return
    show(games, form, _at_stake("playoff"), f"Playoff chances at stake: {title}", header)


def _show_bracket(outlook: Outlook, title: str, form: Format) -> None:
    field = outlook.field()
    is_set = field and all(row["is_playoff_settled"] for row in field)
    show(field, form, _FIELD, f"The {'playoff' if is_set else 'likeliest'} field: {title}")
    if form.is_for_people and outlook.has_a_real_bracket():
        show(outlook["playoff_bracket"], form, _BRACKET, "The bracket")


def _outlook_of(connection: duckdb.DuckDBPyConnection, rated: Row, seed: int, wants_only_teams: bool) -> Outlook:
    year, week = rated["season"], rated["week"]
    stored = stored_outlook(connection, year)
    if not seed and stored["season_odds"] and stored["season_odds"][0]["week"] == week:
        return stored
    if not seed and wants_only_teams and (then := published_in(connection, year, week)):
        say(f"These are the odds as published on {then[0]['published_at']:%F}.")
        return Outlook(lambda table: then)
    from lrmc.api.odds import simulate_odds

    return simulate_odds(connection, year, week, seed)


def _supposing(
    connection: duckdb.DuckDBPyConnection, now: Outlook, seed: int, win_out: list[str], events: list[str]
) -> tuple[Outlook, Rows, list[str]]:
    """Each team's row gains its unchanged odds. The teams named come first, then those who gain or lose the most."""
    from lrmc.api.odds import simulate_scenario

    supposed, said, named = simulate_scenario(connection, now, seed, win_out, events)
    before = {row["team_id"]: row for row in now["season_odds"]}
    teams = [
        row | {f"{name}_before": before[row["team_id"]][name] for name in _COMPARED} for row in supposed["season_odds"]
    ]
    if (matched := teams[0]["simulations"]) != before[teams[0]["team_id"]]["simulations"]:
        say(f"These odds are from the {matched:,} simulated seasons in which that happened.")

    def change(row: Row) -> float:
        return sum(abs((row[name] or 0) - (row[f"{name}_before"] or 0)) for name in ("playoff", "national_title"))

    return supposed, sorted(teams, key=lambda row: (row["team_id"] not in named, -change(row))), said
