"""`lrmc team`: why a team stands where it does."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument

from lrmc import wording
from lrmc.cli.options import Db, Format, FormatOption, SeasonOption, Week
from lrmc.cli.output import Headings, Row, opened, show
from lrmc.cli.path import headline
from lrmc.declarations import read_sql
from lrmc.errors import LrmcError
from lrmc.warehouse.lookup import find_team, rated_week
from lrmc.warehouse.reading import DEFAULT_DB, query
from lrmc.wording import spans

_RANKED = "(SELECT *, '' AS among FROM weekly_ratings UNION ALL SELECT *, ' in the FCS' FROM fcs_ratings)"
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
_GAMES_TO_COME: Headings = {
    "Week": "week",
    "Opponent": _GAMES["Opponent"],
    "Its rating": _GAMES["Its rating"],
    "Expected": _GAMES["Expected"],
    "Win": lambda row: wording.percent(row["win_probability"]),
    "Also counted": "other_inputs",
}


def team(
    name: Annotated[list[str], Argument(help="Case, accents and a cut-off ending do not matter.")],
    season: SeasonOption = None,
    week: Week = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Explain a team's rating, game by game."""
    with opened(db, form) as connection:
        team_id, its_name = find_team(connection, " ".join(name))
        seasons = [
            row["season"]
            for row in query(
                connection, f"SELECT DISTINCT season FROM {_RANKED} WHERE team_id = $id ORDER BY 1", id=team_id
            )
        ]
        rated = rated_week(connection, max(seasons, default=None) if season is None else season, week)
        if rated["season"] not in seasons:
            others = f" It is rated in {spans(seasons)}." if seasons else ""
            raise LrmcError(f"{its_name} was not an FBS team, or a rated FCS one, in {rated['season']}.{others}")
        when = {"season": rated["season"], "week": rated["week"]}
        (standing,) = query(
            connection,
            f"FROM {_RANKED} WHERE season = $season AND week = $week AND team_id = $id",
            id=team_id,
            **when,
        )
        parts = query(
            connection,
            "FROM rating_parts($season, $week, with_fcs := true) WHERE team_id = $id ORDER BY week, kickoff",
            id=team_id,
            **when,
        )
        inputs = query(
            connection,
            "FROM input_parts($season, $week) WHERE team_id = $id ORDER BY part <> 'past_seasons', part",
            id=team_id,
            **when,
        )
        ahead = [
            row
            for row in query(connection, read_sql("situations_to_come"), season=rated["season"])
            if row["team_id"] == team_id
        ]
        odds = query(
            connection, "FROM season_odds WHERE season = $season AND week = $week AND team_id = $id", id=team_id, **when
        )
        to_come = (
            query(connection, read_sql("games_to_come"), season=rated["season"])
            if form.is_for_people and week is None
            else []
        )

    if form.is_for_people:
        show(
            _summary(standing),
            form,
            {"Measure": "measure", "Value": "value", f"Rank{standing['among']}": "rank"},
            _heading(standing, rated),
        )
        if odds:
            show(odds, form, headline(odds[0]), "Its odds, of which `lrmc odds --team` has more")
    parts = [part | {"other_inputs": wording.other_inputs(part, inputs) or None} for part in parts]
    show(parts, form, _with_values(_GAMES, parts), "The rating is the mean of these levels, weighted by their shares")
    if form.is_for_people and len(prior := wording.prior_parts(parts[0], inputs)) > 1:
        rows = [{"part": part, "points": wording.signed(points)} for part, points in prior.items()]
        show(rows, form, {"Part": "part", "Points": "points"}, "The preseason prior's level is the sum of these")
    if to_come := [
        game | {"other_inputs": wording.other_inputs(game, ahead) or None}
        for game in to_come
        if game["team_id"] == team_id
    ]:
        show(to_come, form, _with_values(_GAMES_TO_COME, to_come), "Still to play")


def _with_values(headings: Headings, rows: Sequence[Row]) -> Headings:
    optional = {"Box score": "box_credit", "Also counted": "other_inputs"}
    blank = {heading for heading, column in optional.items() if all(row.get(column) is None for row in rows)}
    return {heading: how for heading, how in headings.items() if heading not in blank}


def _heading(standing: Row, rated: Row) -> str:
    conference = f", {standing['conference']}" if standing["conference"] else ""
    return f"{standing['team']} ({wording.record(standing)}{conference}): {wording.week_title(rated)}"


def _summary(row: Row) -> list[Row]:
    lines = [
        ("Rating", f"{wording.signed(row['rating'])} (sd {row['rating_sd']:.1f})", row["rank"]),
        ("Offense", wording.signed(row["offense"]), row["offense_rank"]),
        ("Defense", wording.signed(row["defense"]), row["defense_rank"]),
        ("Original LRMC", wording.fixed(row["lrmc_rating"], 3), row["lrmc_rank"]),
        ("Schedule played", wording.signed(row["sos_played"]), row["sos_played_rank"]),
        ("Schedule remaining", wording.signed(row["sos_remaining"]), row["sos_remaining_rank"]),
        ("Strength of record", wording.percent(row["strength_of_record"]), row["strength_of_record_rank"]),
    ]
    return [{"measure": measure, "value": value, "rank": rank} for measure, value, rank in lines if rank]
