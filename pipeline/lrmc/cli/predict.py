"""`lrmc predict`: the pick sheet, the record, and any matchup."""

from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import Annotated

import duckdb
from typer import Argument, Option

from lrmc import wording
from lrmc.api.picks import Filter, Slates, pick_record, with_confidence
from lrmc.cli.options import Db, Division, DivisionOption, Format, FormatOption, SeasonOption
from lrmc.cli.output import Headings, Row, opened, say, show
from lrmc.errors import LrmcError
from lrmc.warehouse.lookup import find_conference, find_team, rated_week, require_division
from lrmc.warehouse.reading import DEFAULT_DB, Rows
from lrmc.warehouse.schema import columns


class Order(StrEnum):
    KICKOFF = "kickoff"
    CONFIDENCE = "confidence"
    EDGE = "edge"


_MATCHUP: Headings = {
    "Game": wording.matchup,
    "Prediction": wording.pick,
    "Score": wording.projected_score,
    "Total": lambda row: wording.fixed(row["total_points"], 0),
}
_SHEET: Headings = {
    "Kickoff (ET)": wording.kickoff,
    **_MATCHUP,
    "Points": "confidence",
    "Line": wording.line,
    "Our edge": wording.edge,
    "Result": wording.outcome,
    "Note": "notes",
}
_RECORD: Headings = {
    "Week": lambda row: row["week"] or "Season",
    "Straight up": lambda row: wording.won_lost(row["right"], row["wrong"]),
    "Against the spread": lambda row: wording.won_lost(row["spread_wins"], row["spread_losses"]),
    "Mean miss": lambda row: wording.fixed(row["mae"]),
}


def predict(
    teams: Annotated[list[str] | None, Argument(metavar="[HOME AWAY]", help="Any two teams.")] = None,
    neutral: Annotated[bool, Option("--neutral", help="The two teams meet at a neutral site.")] = False,
    season: SeasonOption = None,
    week: Annotated[int | None, Option(min=1, max=999, help="By default, the coming games.")] = None,
    conference: Annotated[str | None, Option(help="Only games with a team of this conference.")] = None,
    top25: Annotated[bool, Option("--top25", help="Only games with a team in our top 25.")] = False,
    team: Annotated[str | None, Option(help="Only this team's games: by default, all that are left.")] = None,
    division: DivisionOption = Division.FBS,
    sort: Annotated[Order, Option(help="Confidence puts the surest pick first.")] = Order.KICKOFF,
    lines: Annotated[Path | None, Option(help="A pool's games, with any lines. Only they are shown.")] = None,
    record: Annotated[bool, Option("--record", help="Show how the picks have done, week by week.")] = False,
    pickem: Annotated[Path | None, Option(help="Also write the pick'em contest's CSV to this file.")] = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Predict the coming games, or any matchup."""
    if teams and (len(teams) != 2 or any((pickem, lines, record, conference, top25, team))):
        raise LrmcError('Name two teams, home first, and no filter or file, as in: lrmc predict Oregon "Ohio State".')
    if neutral and not teams:
        raise LrmcError("--neutral goes with two teams.")
    if record and (week or lines or pickem):
        raise LrmcError("--record covers the whole season, so it takes no --week, --lines or --pickem.")
    with opened(db, form) as connection:
        latest = rated_week(connection, season, None)
        if teams:
            return _show_matchup(connection, latest, week, teams, neutral, form)
        year = latest["season"]
        require_division(connection, year, division)
        only = Filter(
            conference=conference and find_conference(connection, year, conference, division),
            team_id=find_team(connection, team)[0] if team else None,
            top=25 if top25 else None,
        )
        slates = Slates(connection, latest, division)
        if record:
            played = [game for game in slates.season if game["state"] == "final" and only.keeps(game)]
            return _show_record(played, year, form)
        if week:
            slate, name = slates.of_week(week), f"week {week}"
        elif team:
            slate, name = slates.left, "still to play"
        else:
            slate, name = slates.coming, ""
        games = [game for game in slate if only.keeps(game)]
        if lines:
            from lrmc.api.pools import with_pool_lines  # polars is slow to import

            games = with_pool_lines(connection, games, slate, lines)
        if not games:
            return _show_none(connection, year, week, only != Filter() or bool(lines), form)

    games = with_confidence(games)
    if sort != Order.KICKOFF:
        games.sort(key=lambda game: -abs(game[sort.value] or 0))
    name = name or wording.slate(games, latest).lower()
    headings = {
        heading: how
        for heading, how in _SHEET.items()
        if any(g[how] if isinstance(how, str) else how(g) for g in games)
    }
    show(games, form, headings, f"{year}, {name}")
    if summary := wording.pick_summary(pick_record(games)):
        say(summary)
    if pickem:
        with pickem.open("w", encoding="utf-8", newline="") as stream:
            rows = [(game["game_id"], game["home_team"], game["away_team"], -game["home_margin"]) for game in games]
            wording.write_csv(stream, ["id", "home", "away", "predicted"], rows)
        say(f"Wrote {len(rows)} picks to {pickem}.")


def _show_matchup(
    connection: duckdb.DuckDBPyConnection, latest: Row, week: int | None, teams: list[str], neutral: bool, form: Format
) -> None:
    from lrmc.api.questions import predict_matchup

    rated = latest if week is None else rated_week(connection, latest["season"], min(week - 1, latest["week"]))
    game = predict_matchup(connection, rated["season"], rated["week"], teams[0], teams[1], neutral)
    show([game], form, _MATCHUP, f"From the ratings of {wording.week_title(rated)}")


def _show_record(games: Rows, year: int, form: Format) -> None:
    by_week = groupby(sorted(games, key=lambda game: game["week"]), key=lambda game: game["week"])
    weeks = [{"week": week} | pick_record(list(its_games)) for week, its_games in by_week]
    show([*weeks, {"week": None} | pick_record(games)], form, _RECORD, f"The picks' record, {year}")


def _show_none(
    connection: duckdb.DuckDBPyConnection, year: int, week: int | None, is_filtered: bool, form: Format
) -> None:
    if week and not is_filtered:
        raise LrmcError(f"Week {week} of {year} has no games.")
    say("No game matches." if is_filtered else f"No game of {year} is listed as still to play. Try --record or --week.")
    if not form.is_for_people:
        names = [column.name for column in columns(connection, "pick_sheet") if not column.name.startswith("has_")]
        show([], form, {}, columns=[*names, "confidence"])
