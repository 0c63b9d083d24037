"""The playoff, with no reseeding. The seeds and rounds that a source states replace the simulated ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lrmc.model.constants import WEEKS_AFTER_TITLES
from lrmc.model.numerics import Bools, Ints
from lrmc.model.odds.formats import PlayoffFormat
from lrmc.model.odds.world import Moment, World
from lrmc.model.rating.predictions import forecast_games

NOBODY = -1  # in place of a team that is not known yet, or of the opponent of a bye


@dataclass(frozen=True)
class Round:
    """Teams at [game, simulation], from the top of the bracket down. The better seed is `home`."""

    name: str
    is_hosted: bool
    home: Ints
    away: Ints
    winner: Ints


def listed_round(moment: Moment, name: str) -> Bools:
    season = moment.season
    return season.games["playoff_round"].eq_missing(name).to_numpy() & season.is_between_ranked & moment.is_listed


def stated_seeds(moment: Moment, rules: PlayoffFormat, standing: Ints) -> dict[int, int]:
    """Teams by seed from 0, as far as the listed games show them. `standing` is each team's place, from 0.

    Without seeds, the first round still gives its own: the home sides follow the byes, by standing.
    """
    games, schedule = moment.season.games, moment.season.schedule
    is_playoff = np.any([listed_round(moment, name) for name in rules.rounds], axis=0)
    seeds = {
        int(seed) - 1: int(team)
        for side, teams in (("home", schedule.home), ("away", schedule.away))
        for seed, team in zip(games[f"{side}_seed"].to_numpy()[is_playoff], teams[is_playoff], strict=True)
        if 1 <= seed <= rules.field
    }
    openers = schedule[listed_round(moment, rules.rounds[0])]
    if not seeds and 2 * len(openers) == rules.field - rules.byes:
        for place, game in enumerate(np.argsort(standing[openers.home])):
            seeds |= {rules.byes + place: int(openers.home[game]), rules.field - 1 - place: int(openers.away[game])}
        # A team with a bye meets the winner of the first-round game beside it.
        following = schedule[listed_round(moment, rules.rounds[1])].both_ways()
        for bye, _, host, guest in np.reshape(rules.places, (-1, 4)).tolist():
            if bye < rules.byes <= host:
                for team in following.away[np.isin(following.home, [seeds[host], seeds[guest]])]:
                    seeds[bye] = int(team)
    return seeds if len(set(seeds.values())) == len(seeds) else {}


def play_bracket(world: World, rules: PlayoffFormat, seeds: Ints) -> list[Round]:
    """From the teams at [seed, simulation]."""
    season = world.season

    def winner(name: str, is_hosted: bool, home: Ints, away: Ints) -> Ints:
        return world.play(home, away, is_hosted, season.title_week + WEEKS_AFTER_TITLES[name], ~season.is_regular)[0]

    return _rounds(world.moment, rules, seeds, winner)


def bracket_rows(moment: Moment, rules: PlayoffFormat, seeds: Ints, is_seeded: bool) -> pl.DataFrame:
    """`playoff_bracket`: every game from these seeds on, as far as the results in decide it.

    Until the committee or the source has seeded the field, only a listed game is sure to take place.
    """
    season, schedule = moment.season, moment.season.schedule
    seed_of = {int(team): seed for seed, team in enumerate(seeds, start=1)}

    def row_of(home: int, away: int) -> int | None:
        is_theirs = np.isin(schedule.home, [home, away]) & np.isin(schedule.away, [home, away])
        return next(iter(np.flatnonzero(is_theirs & ~season.is_regular & moment.is_listed).tolist()), None)

    def winner(name: str, is_hosted: bool, home: Ints, away: Ints) -> Ints:
        row = row_of(home[0], away[0])
        if row is None or not moment.is_known[row]:
            return np.array([NOBODY])
        return np.array([schedule.home[row] if schedule.margin[row] > 0 else schedule.away[row]])

    def side(prefix: str, team: int) -> dict[str, Any]:
        team_id, name, _ = season.teams.row(team) if team != NOBODY else (None, None, None)
        return {f"{prefix}_seed": seed_of.get(team), f"{prefix}_team_id": team_id, f"{prefix}_team": name}

    def game(played: Round, home: int, away: int, won: int) -> dict[str, Any]:
        if (row := row_of(home, away)) is None:
            week = season.title_week + WEEKS_AFTER_TITLES[played.name]
            _, chance = moment.forecast_unlisted(np.array([home]), np.array([away]), played.is_hosted, week)
            return {
                "is_projected": not is_seeded,
                "home_win_probability": None if NOBODY in (home, away) else chance[0],
            }
        listed, is_as_listed = season.games.row(row, named=True), schedule.home[row] == home
        known = {"is_projected": False, "game_id": listed["game_id"], "game_date": listed["game_date"]}
        if won == NOBODY:
            chance = forecast_games(season, moment.situations, moment.strengths, np.array([row]))[1]
            return known | {"home_win_probability": chance[0] if is_as_listed else 1 - chance[0]}
        points = (listed["home_points"], listed["away_points"])[:: 1 if is_as_listed else -1]
        return known | {"home_points": points[0], "away_points": points[1], "winner_id": season.team_ids[won]}

    rows = [
        {"season": season.year, "week": moment.week, "round": played.name, "round_number": number, "slot": slot}
        | {"is_hosted": played.is_hosted, "next_slot": rules.next_slot(number, slot)}
        | side("home", home)
        | side("away", away)
        | game(played, home, away, won)
        for number, played in enumerate(_rounds(moment, rules, seeds[:, None], winner), start=1)
        for slot, (home, away, won) in enumerate(np.hstack([played.home, played.away, played.winner]).tolist(), start=1)
    ]
    return pl.DataFrame(rows, BRACKET)


BRACKET = pl.Schema(
    {"season": pl.Int32, "week": pl.Int32, "round": pl.String, "round_number": pl.Int32, "slot": pl.Int32}
    | {"is_projected": pl.Boolean, "is_hosted": pl.Boolean, "game_id": pl.Int64, "game_date": pl.Date}
    | {"home_seed": pl.Int32, "home_team_id": pl.Int64, "home_team": pl.String, "home_points": pl.Int32}
    | {"away_seed": pl.Int32, "away_team_id": pl.Int64, "away_team": pl.String, "away_points": pl.Int32}
    | {"home_win_probability": pl.Float64, "winner_id": pl.Int64, "next_slot": pl.Int32}
)


def _rounds(
    moment: Moment, rules: PlayoffFormat, seeds: Ints, winner: Callable[[str, bool, Ints, Ints], Ints]
) -> list[Round]:
    count = seeds.shape[1]
    # The last row is the seed of NOBODY, which is behind all others.
    seed_of = np.full((moment.season.size + 1, count), rules.field, dtype=np.int16)
    np.put_along_axis(seed_of, seeds, np.arange(rules.field)[:, None], axis=0)
    alive = np.vstack([seeds, np.full((rules.byes, count), NOBODY)])[rules.places]

    rounds = []
    for number, name in enumerate(rules.rounds):
        is_game = np.array(rules.places[1::2]) < rules.field if number == 0 else np.full(len(alive) // 2, True)
        upper, lower = alive[::2][is_game], alive[1::2][is_game]
        if number and len(real := moment.season.schedule[listed_round(moment, name)]) == len(upper):
            # The source's pairings stand, each in the place of its highest team.
            place = {team: at for at, team in enumerate(alive[:, 0].tolist())}
            pairs = sorted(
                zip(real.home, real.away, strict=True),
                key=lambda pair: min(place.get(team, len(alive)) for team in pair),
            )
            upper, lower = np.repeat(np.transpose(pairs)[:, :, None], count, axis=2)
        is_upper_home = np.take_along_axis(seed_of, upper, 0) <= np.take_along_axis(seed_of, lower, 0)
        home, away = np.where(is_upper_home, upper, lower), np.where(is_upper_home, lower, upper)
        is_hosted = number < rules.hosted_rounds
        winners = np.array([winner(name, is_hosted, *game) for game in zip(home, away, strict=True)])
        rounds.append(Round(name, is_hosted, home, away, winners))
        alive = alive[::2].copy()
        alive[is_game] = winners
    return rounds
