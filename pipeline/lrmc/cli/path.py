"""`lrmc odds --team`: what one team needs."""

from collections.abc import Callable
from functools import partial

from lrmc import wording
from lrmc.api.outlook import TeamPath
from lrmc.cli.options import Format
from lrmc.cli.output import Headings, Row, show


def _chance(column: str, is_settled: bool = False) -> Callable[[Row], str]:
    return lambda row: wording.percent(row[column], is_settled)


def show_path(path: TeamPath, title: str, form: Format) -> None:
    if not form.is_for_people:
        parts = {name: rows if isinstance(rows, list) else [rows] for name, rows in vars(path).items()}
        blank = dict.fromkeys(["breakdown", *(column for rows in parts.values() for row in rows[:1] for column in row)])
        return show([blank | row | {"breakdown": name} for name, rows in parts.items() for row in rows], form, {})

    odds = path.odds
    show([odds], form, headline(odds), f"{odds['team']}, {title}")
    if odds["path"]:
        show([odds], form, {"Seed": "likely_seed", "Path": "path"}, "In the playoff")
    prizes = {wording.PRIZES[prize]: prize for prize in path.open_prizes()}

    def either_way(good: str, bad: str) -> Headings:
        return {
            f"{name} {words}": _chance(f"{prize}_if_{result}", is_settled=bool(odds["path"]))
            for name, prize in list(prizes.items())[:2]
            for words, result in ((good, "win"), (bad, "loss"))
        }

    if records := path.likely_records():
        headings: Headings = {"Record": lambda row: f"{row['wins']}-{row['losses']}", "Chance": _chance("chance")}
        show(
            records,
            form,
            {**headings, **{name: _chance(prize) for name, prize in prizes.items()}},
            "By regular-season record",
        )
    if path.games:
        headings = {
            "Week": "week",
            "Opponent": lambda row: wording.site_word(row["site"]) + row["opponent"],
            "Win": _chance("win_probability"),
        }
        show(path.games, form, {**headings, **either_way("if win", "if loss")}, "Its games left")
    if seeds := path.likely_seeds():
        show(
            [{str(row["seed"]): row["chance"] for row in seeds}],
            form,
            {str(row["seed"]): _chance(str(row["seed"])) for row in seeds},
            "The chance of each seed",
        )
    if path.opponents:
        headings = {"Round": lambda row: wording.round_name(row["round"]), "Opponent": "opponent"}
        show(
            path.opponents,
            form,
            {**headings, "Chance of that game": _chance("chance", odds["is_playoff_settled"])},
            "Its likeliest opponents",
        )
    if path.other_games:
        headings = {"Week": "week", "Game": wording.matchup, "Root for": "root_for", "Win": _chance("win_probability")}
        show(path.other_games, form, {**headings, **either_way("if so", "if not")}, "The other games that matter most")


def headline(odds: Row) -> Headings:
    """For a row of `season_odds`."""
    columns = {"Title game": "title_game", "Conference": "conference_title", "Playoff": "playoff", "Bye": "bye"}
    columns |= {"Quarterfinal": "quarterfinal", "Semifinal": "semifinal", "Final": "final", "Title": "national_title"}
    shown = {
        name: partial(wording.odds, column=column) for name, column in columns.items() if wording.odds(odds, column)
    }
    return {"Record" if odds["win_out"] is None else "Projected": wording.projected_record, **shown}
