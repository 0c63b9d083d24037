"""The playoff: twelve seeds, no reseeding. The seeds and rounds that a source states replace the simulated ones."""

import numpy as np

from lrmc.model.constants import WEEKS_AFTER_TITLES
from lrmc.model.numerics import Bools, Ints
from lrmc.model.odds.formats import BYES, FIELD
from lrmc.model.odds.world import Moment, World

# Seeds from 0, in bracket order: each quarter is a bye, a first-round host and its guest.
QUARTERS = np.array([[0, 7, 8], [3, 4, 11], [1, 6, 9], [2, 5, 10]])
ROUNDS = {"first_round": 4, "quarterfinal": 4, "semifinal": 2, "championship": 1}  # and their games


def listed_round(moment: Moment, name: str) -> Bools:
    season = moment.season
    return season.games["playoff_round"].eq_missing(name).to_numpy() & season.is_between_ranked & moment.is_listed


def stated_seeds(moment: Moment, standing: Ints) -> dict[int, int]:
    """Teams by seed from 0, as far as the listed games show them. `standing` is each team's place, from 0.

    Without seeds, the first round still gives eight: hosts are 5 to 8 by standing, and guests 12 to 9.
    """
    games, schedule = moment.season.games, moment.season.schedule
    is_playoff = np.any([listed_round(moment, name) for name in ROUNDS], axis=0)
    seeds = {
        int(seed) - 1: int(team)
        for side, teams in (("home", schedule.home), ("away", schedule.away))
        for seed, team in zip(games[f"{side}_seed"].to_numpy()[is_playoff], teams[is_playoff], strict=True)
        if 1 <= seed <= FIELD
    }
    openers = schedule[listed_round(moment, "first_round")]
    if not seeds and len(openers) == BYES:
        for place, game in enumerate(np.argsort(standing[openers.home])):
            seeds |= {BYES + place: int(openers.home[game]), FIELD - 1 - place: int(openers.away[game])}
        # A team with a bye meets the winner of its quarter's first round.
        quarterfinals = schedule[listed_round(moment, "quarterfinal")].both_ways()
        for bye, host, guest in QUARTERS.tolist():
            for team in quarterfinals.away[np.isin(quarterfinals.home, [seeds[host], seeds[guest]])]:
                seeds[bye] = int(team)
    return seeds if len(set(seeds.values())) == len(seeds) else {}


def play_bracket(world: World, seeds: Ints) -> Ints:
    """The champion of each simulation, from the teams at [seed, simulation]."""
    season = world.season

    def winners(name: str, homes: list[Ints], aways: list[Ints]) -> list[Ints]:
        real = season.schedule[listed_round(world.moment, name)]
        if name in ("semifinal", "championship") and len(real) == ROUNDS[name]:
            homes, aways = ([np.full(world.count, team) for team in side] for side in (real.home, real.away))
        games, week = zip(homes, aways, strict=True), season.title_week + WEEKS_AFTER_TITLES[name]
        return [world.play(home, away, name == "first_round", week, ~season.is_regular)[0] for home, away in games]

    byes, hosts, guests = (list(seeds[place]) for place in QUARTERS.T)
    alive = winners("quarterfinal", byes, winners("first_round", hosts, guests))
    finalists = winners("semifinal", alive[::2], alive[1::2])
    return winners("championship", finalists[:1], finalists[1:])[0]
