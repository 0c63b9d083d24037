"""`lrmc team`: why a team stands where it does."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument

from lrmc import wording
from lrmc.api.teams import TeamSheet, rated_seasons, team_sheets
from lrmc.cli.options import Db, Format, FormatOption, SeasonOption, WeekOption
from lrmc.cli.output import Headings, Row, opened, show
from lrmc.cli.path import headline
from lrmc.errors import LrmcError
from lrmc.warehouse.lookup import find_team, rated_week
from lrmc.warehouse.reading import DEFAULT_DB, query
from lrmc.wording import spans

_GAMES: Headings = {
    "Week": lambda row: row["week"] or "",
    "Opponent": lambda row: wording.site_word(row["site"]) + row["opponent"],
    "Its rating": lambda row: wording.signed(row["opponent_rating"]),
    "Result": wording.result,
    "Expected": lambda row: wording.signed(row["expected_margin"]),
    "Box score": lambda row: wording.signed(row["box_credit"]),
    "Level": lambda row: wording.signed(row["level"]),
    "Share": lambda row: wording.percent(row["share"]),
    "Also counted": "other_inputs",
}
_UNRATED_GAMES: Headings = {
    **{heading: _GAMES[heading] for heading in ("Week", "Opponent", "Its rating", "Result")},
    "Why": wording.why_unrated,
}
_GAMES_TO_COME: Headings = {
    "Week": "week",
    "Opponent": _GAMES["Opponent"],
    "Its rating": _GAMES["Its rating"],
    "Expected": _GAMES["Expected"],
    "Win": lambda row: wording.percent(row["win_probability"], is_settled=False),
    "Also counted": "other_inputs",
}


def team(
    name: Annotated[list[str], Argument(help="Case, accents and a cut-off ending do not matter.")],
    season: SeasonOption = None,
    week: WeekOption = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Explain a team's rating, game by game."""
    with opened(db, form) as connection:
        team_id, its_name = find_team(connection, " ".join(name))
        seasons = rated_seasons(connection, team_id)
        rated = rated_week(connection, max(seasons, default=None) if season is None else season, week)
        if rated["season"] not in seasons:
            others = f" It is rated in {spans(seasons)}." if seasons else ""
            raise LrmcError(f"{its_name} was not an FBS team, or a rated FCS one, in {rated['season']}.{others}")
        sheet = team_sheets(connection, rated, team_id)[team_id]
        odds = query(
            connection,
            "FROM season_odds WHERE season = $season AND week = $week AND team_id = $id",
            season=rated["season"],
            week=rated["week"],
            id=team_id,
        )
    if not form.is_for_people:
        return show(sheet.parts, form, {})

    rank = "Rank" if sheet.division == "fbs" else "Rank in the FCS"
    show(_summary(sheet.standing), form, {"Measure": "measure", "Value": "value", rank: "rank"}, _heading(sheet, rated))
    if odds:
        show(odds, form, headline(odds[0]), "Its odds, of which `lrmc odds --team` has more")
    title = "The rating is the mean of these levels, weighted by their shares"
    show(sheet.parts, form, _with_values(_GAMES, sheet.parts), title)
    if sheet.unrated:
        show(sheet.unrated, form, _UNRATED_GAMES, "In the record, and not in the rating")
    if len(sheet.prior) > 1:
        rows = [{"part": part, "points": wording.signed(points)} for part, points in sheet.prior.items()]
        show(rows, form, {"Part": "part", "Points": "points"}, "The preseason prior's level is the sum of these")
    if sheet.to_come:
        show(sheet.to_come, form, _with_values(_GAMES_TO_COME, sheet.to_come), "Still to play")


def _with_values(headings: Headings, rows: Sequence[Row]) -> Headings:
    optional = {"Box score": "box_credit", "Also counted": "other_inputs"}
    blank = {heading for heading, column in optional.items() if all(row.get(column) is None for row in rows)}
    return {heading: how for heading, how in headings.items() if heading not in blank}


def _heading(sheet: TeamSheet, rated: Row) -> str:
    standing, early = sheet.standing, [game for game in sheet.unrated if game["week"] > rated["week"]]
    conference = f", {standing['conference']}" if standing["conference"] else ""
    return f"{standing['team']} ({wording.record(standing)}{conference}): {wording.week_title(rated, early)}"


def _summary(row: Row) -> list[Row]:
    lines = [
        ("Rating", f"{wording.signed(row['rating'])} (sd {row['rating_sd']:.1f})", row["rank"]),
        ("Offense", wording.signed(row["offense"]), row["offense_rank"]),
        ("Defense", wording.signed(row["defense"]), row["defense_rank"]),
        ("Original LRMC", wording.fixed(row["lrmc_rating"], 3), row["lrmc_rank"]),
        ("Schedule played", wording.signed(row["sos_played"]), row["sos_played_rank"]),
        ("Schedule remaining", wording.signed(row["sos_remaining"]), row["sos_remaining_rank"]),
        (
            "Strength of record",
            f"{wording.percent(row['strength_of_record'])} (lower is better)",
            row["strength_of_record_rank"],
        ),
    ]
    return [{"measure": measure, "value": value, "rank": rank} for measure, value, rank in lines if rank]
