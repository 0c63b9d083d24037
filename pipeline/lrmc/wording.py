"""Numbers as the command line and the site say them, and rows as CSV."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, TextIO

INTERVAL_SDS = 1.645  # each way, for a 90% interval
SIMULATED_NOTE = "Simulated league: the teams and games are invented."
PRIZES = {"conference_title": "Conference", "playoff": "Playoff", "national_title": "Title"}
_MARKS = {True: " ✓", False: " ✗", None: ""}


def spans(seasons: list[int]) -> str:
    """Sorted seasons as '1982-1990, 2024'."""
    firsts = [season for season in seasons if season - 1 not in seasons]
    lasts = [season for season in seasons if season + 1 not in seasons]
    return ", ".join(f"{a}-{b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True))


def listing(names: Sequence[str]) -> str:
    """As 'a, b and c'."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def record(row: Mapping[str, Any], kind: str = "") -> str:
    wins, losses, ties = (row[kind + result] for result in ("wins", "losses", "ties"))
    return f"{wins}-{losses}-{ties}" if ties else f"{wins}-{losses}"


def signed(value: float | None, digits: int = 1) -> str:
    return "" if value is None else f"{round(value, digits) + 0.0:+.{digits}f}"


def fixed(value: float | None, digits: int = 1) -> str:
    return "" if value is None else f"{value:.{digits}f}"


def movement(places: int | None) -> str:
    return "" if not places else f"▲{places}" if places > 0 else f"▼{-places}"


def percent(chance: float | None, is_settled: bool = True) -> str:
    """Only a certainty is 0% or 100%. A simulation's 0 or 1 is one only if it `is_settled`."""
    if chance is None:
        return ""
    if is_settled and round(chance, 9) in (0, 1):
        return f"{chance:.0%}"
    return "<1%" if chance <= 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"


def odds(row: Mapping[str, Any], column: str) -> str:
    """One chance in a row of `season_odds`."""
    if column in ("conference_title", "title_game") and not row["has_title_race"]:
        return ""
    if column in ("quarterfinal", "semifinal", "final"):
        return percent(
            row[column], row["is_national_title_settled"] or (row["is_playoff_settled"] and row["is_bye_settled"])
        )
    name = {"bowl_eligible": "bowl", "conference_title": "conference"}.get(column, column)
    return percent(row[column], row[f"is_{name}_settled"])


def points_of_chance(change: float | None) -> str:
    return signed(100 * change, 0) if change and abs(change) >= 0.005 else ""


def projected_record(row: Mapping[str, Any], kind: str = "") -> str:
    prefix = "projected_" if not kind and row.get("projected_wins") is not None else f"expected_{kind}"
    wins, losses = row[f"{prefix}wins"], row[f"{prefix}losses"]
    return f"{wins:.1f}-{losses:.1f}".replace(".0", "") if wins == round(wins) else f"{wins:.1f}-{losses:.1f}"


def win_range(row: Mapping[str, Any]) -> str:
    """The 80% interval, with any title game or postseason game already won."""
    earned = round((row["projected_wins"] or row["expected_wins"]) - row["expected_wins"])
    return f"{row['wins_low'] + earned}-{row['wins_high'] + earned}"


def in_race_order(teams: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(
        teams, key=lambda row: (-row["conference_title"], -row["title_game"], -row["expected_conference_wins"])
    )


def most_at_stake(game: Mapping[str, Any]) -> str:
    """The prize whose chance a game moves the most, for the team from whose side the row is."""
    chances = {prize: (game[f"{prize}_if_win"], game[f"{prize}_if_loss"]) for prize in PRIZES}
    swings = {prize: win - loss for prize, (win, loss) in chances.items() if None not in (win, loss)}
    return max(swings, key=swings.__getitem__, default="playoff")


def round_name(name: str) -> str:
    return {"championship": "Final", "title_game": "Conference title game"}.get(
        name, name.replace("_", " ").capitalize()
    )


def playoff_step(game: Mapping[str, Any], team_id: int) -> str:
    """A row of `playoff_bracket` from one side, as 'beat Tennessee 42-17'. Empty while the opponent is not known."""
    side, other = ("home", "away") if game["home_team_id"] == team_id else ("away", "home")
    if (opponent := game[f"{other}_team"]) is None:
        return ""
    if game["winner_id"] is not None:
        points = sorted((game["home_points"], game["away_points"]), reverse=True)
        return f"{'beat' if game['winner_id'] == team_id else 'lost to'} {opponent} {points[0]}-{points[1]}"
    if game["is_hosted"]:
        return f"{'hosts' if side == 'home' else 'at'} {opponent}"
    return f"{'may play' if game['is_projected'] else 'plays'} {opponent}"


def playoff_side(game: Mapping[str, Any], side: str) -> str:
    seed, team = game[f"{side}_seed"], game[f"{side}_team"]
    return "to be decided" if team is None else f"({seed}) {team}" if seed else team


def playoff_outcome(game: Mapping[str, Any]) -> str:
    """The score, or else the favourite with its chance."""
    if game["winner_id"] is not None:
        side, other = ("home", "away") if game["winner_id"] == game["home_team_id"] else ("away", "home")
        return f"{game[f'{side}_team']} won {game[f'{side}_points']}-{game[f'{other}_points']}"
    if (chance := game["home_win_probability"]) is None:
        return ""
    favorite = f"{game['home_team' if chance >= 0.5 else 'away_team']} {percent(max(chance, 1 - chance), False)}"
    return f"{favorite}, if they meet" if game["is_projected"] else favorite


def odds_notes(teams: Sequence[Mapping[str, Any]], rated: Mapping[str, Any]) -> list[str]:
    """What a reader of these rows of `season_odds` must know."""
    if rated["season_stage"] == "over":
        unknown = " The source does not say which games were the playoff's." if teams[0]["playoff"] is None else ""
        return [f"The season is over, so this is its outcome.{unknown}"]
    notes = []
    if (rules := teams[0]["playoff_format"]) != rated["season"]:
        notes.append(f"The playoff rules of {rated['season']} are not known, so these odds use those of {rules}.")
    short = sorted(row["team"] for row in teams if row["expected_wins"] + row["expected_losses"] < 11.5)
    if short and rated["season_stage"] != "postseason":
        named = listing(short) if len(short) <= 10 else f"{len(short)} teams"
        notes.append(f"Fewer than twelve games are listed for {named}. Wins and bowl odds are over the games listed.")
    return notes


def result(game: Mapping[str, Any]) -> str:
    """A row of `team_games` as 'W 31-24'."""
    if game["margin"] is None:
        return ""
    outcome = "W" if game["margin"] > 0 else "L" if game["margin"] < 0 else "T"
    if game.get("state") == "forfeit":
        return f"{outcome} by forfeit"
    return f"{outcome} {game['points']}-{game['opponent_points']}"


def site_word(site: str | None) -> str:
    return {"home": "", "away": "at ", "neutral": "vs ", None: ""}[site]


def matchup(game: Mapping[str, Any]) -> str:
    """With the ranks, where the row has them."""
    away, home = (
        f"{f'#{rank} ' if (rank := game.get(f'{side}_rank')) else ''}{game[f'{side}_team']}"
        for side in ("away", "home")
    )
    return f"{away} {'vs' if game['neutral_site'] else 'at'} {home}"


def favourite(game: Mapping[str, Any]) -> str:
    margin = game["home_margin"]
    return (
        f"{game['home_team' if margin > 0 else 'away_team']} by {round(abs(margin)) or 'under 1'}" if margin else "Even"
    )


def line(game: Mapping[str, Any]) -> str:
    """As a bookmaker writes it: 'Oregon -6.5'."""
    if (margin := game["market_home_margin"]) is None:
        return ""
    return f"{game['home_team' if margin > 0 else 'away_team']} -{abs(margin):g}" if margin else "Even"


def edge(game: Mapping[str, Any]) -> str:
    """The side that we like more than the line does, and by how much; then whether it covered."""
    if (points := game["edge"]) is None:
        return ""
    return f"{game['home_team' if points > 0 else 'away_team']} {abs(points):.1f}{_MARKS[game['beat_spread']]}"


def outcome(game: Mapping[str, Any]) -> str:
    """A pick's result, away points first."""
    return "" if game["error"] is None else f"{game['away_points']}-{game['home_points']}{_MARKS[game['is_right']]}"


def won_lost(wins: int, losses: int) -> str:
    return f"{wins}-{losses} ({wins / (wins + losses):.0%})" if wins + losses else ""


def pick_summary(record: Mapping[str, Any]) -> str:
    if not record["right"] + record["wrong"]:
        return ""
    spread = won_lost(record["spread_wins"], record["spread_losses"])
    against = f" and {spread} against the spread" if spread else ""
    return f"These picks went {won_lost(record['right'], record['wrong'])} straight up{against}."


def pick(game: Mapping[str, Any]) -> str:
    """A prediction as 'Oregon by 7, 68%'."""
    chance = game["home_win_probability"]
    return f"{favourite(game)}, {percent(max(chance, 1 - chance), is_settled=False)}"


def projected_score(game: Mapping[str, Any]) -> str:
    """Away points first, as the game is named. They differ by the margin shown, and never tie."""
    if game["total_points"] is None:
        return ""
    margin = round(game["home_margin"]) or (1 if game["home_margin"] >= 0 else -1)
    lower = max(round((game["total_points"] - abs(margin)) / 2), 0)
    return f"{lower + max(-margin, 0)}-{lower + max(margin, 0)}"


def prior_parts(prior: Mapping[str, Any], inputs: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """What adds up to the level of the prior's row of `rating_parts`. `inputs` are the team's `input_parts`."""
    parts = {part["label"]: part["points"] for part in inputs if part["game_id"] is None}
    drift = prior["level"] - sum(parts.values())
    return parts | ({"This season's average team": drift} if abs(drift) >= 0.05 else {})


def other_inputs(game: Mapping[str, Any], inputs: Sequence[Mapping[str, Any]]) -> str:
    """A game's parts, but for the box score, which has a column of its own."""
    its = (
        part
        for part in inputs
        if game["game_id"] and part["game_id"] == game["game_id"] and part["part"] != "box_scores"
    )
    reasons = ((part, f" ({part['why']})" if part["why"] else "") for part in its if abs(part["points"]) >= 0.05)
    return "; ".join(f"{part['label']} {signed(part['points'])}{why}" for part, why in reasons)


def why_unrated(game: Mapping[str, Any]) -> str:
    return "a forfeit is never rated" if game["state"] == "forfeit" else "not yet rated"


def through(week: Mapping[str, Any], early_results: Sequence[Mapping[str, Any]] = ()) -> str:
    """How far a rated week's figures go. Records also count the `early_results` of later weeks."""
    rated = game_day(week["date_through"])
    if not early_results:
        return rated and f"games through {rated}"
    last = game_day(early_results[-1]["game_date"]) or "the latest result"
    return f"rated through {rated}, records through {last}" if rated else f"records through {last}"


def week_title(week: Mapping[str, Any], early_results: Sequence[Mapping[str, Any]] = ()) -> str:
    """A rated week as '2024, week 9, games through 27 Oct 2024'."""
    name = "final" if week["season_stage"] == "over" else f"week {week['week']}"
    title = f"{week['season']}, {name}" if week["week"] else f"{week['season']} preseason"
    return ", ".join(filter(None, [title, through(week, early_results)]))


def slate(games: Sequence[Mapping[str, Any]], latest: Mapping[str, Any]) -> str:
    """The name of the games that are next."""
    return "Postseason" if latest["season_stage"] == "postseason" else f"Week {games[-1]['week']}"


def short_day(day: date | None) -> str:
    return f"{day.day} {day:%b}" if day else ""


def kickoff(game: Mapping[str, Any]) -> str:
    """As 'Sat 2 Nov 3:30pm', in US Eastern time. One that is not set has no hour."""
    day, time = game["game_date"], game["game_time"]
    hour = f" {(time.hour - 1) % 12 + 1}:{time:%M}{'am' if time.hour < 12 else 'pm'}" if time else ""
    return f"{day:%a} {short_day(day)}{hour}" if day else ""


def moment(when: datetime | None) -> str:
    return f"{game_day(when)}, {when:%H:%M} UTC" if when else ""


def game_day(day: date | None) -> str:
    return f"{day.day} {day:%b %Y}" if day else ""


def write_csv(stream: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell

    csv.writer(stream, lineterminator="\n").writerows(map(as_text, row) for row in (columns, *rows))
