"""The chain in points: one more state, the average team, plays everyone in pseudo-games.

A game won by a credit of x points has r = expit(s·x). Were every credit exactly the gap between its teams,
π_i would be N_i·exp(s·rating_i), so a rating is read off as log(π_i / N_i) / s.
"""

import numpy as np
from scipy.special import expit

from lrmc.model.chain import Chain, build_chain, steady_state_of_groups
from lrmc.model.constants import Constants
from lrmc.model.games.results import Results
from lrmc.model.games.season import Season
from lrmc.model.numerics import Floats, Ints

AVERAGE_TEAM_ID = 0


def credited(margin: Floats, scale: float, c: Constants) -> Floats:
    """The points that a margin is worth to the chain, before the home edge."""
    return c.margin_share * margin + c.win_bonus * scale * np.sign(margin)


def game_weights(season: Season, c: Constants) -> Floats:
    """Of each game of the schedule, before it ages."""
    return np.where(season.is_exhibition, c.bowl_weight, 1.0)


def blank_prior_share(games_played: Ints, c: Constants) -> Floats:
    return 1 / (1 + (games_played / c.blank_prior_half_games) ** 4)


def anchored_chain(
    season: Season,
    games: Results,
    credit: Floats,
    weight: Floats,
    prior: Floats,
    prior_weight: Floats,
    slope: float,
) -> Chain:
    """Home teams win `games` by `credit` points, and each team beats the average team by its `prior`."""
    state_ids = np.sort(np.append(season.team_ids, AVERAGE_TEAM_ID))
    teams, average_team = np.flatnonzero(state_ids != AVERAGE_TEAM_ID), np.searchsorted(state_ids, AVERAGE_TEAM_ID)
    return build_chain(
        state_ids,
        np.concatenate([teams[games.home], teams]),
        np.concatenate([teams[games.away], np.full(season.size, average_team)]),
        expit(slope * np.concatenate([credit, prior])),
        np.concatenate([weight, prior_weight]),
    )


def points(season: Season, chain: Chain, slope: float) -> tuple[Floats, float]:
    """Each team's points better than the ranked teams' mean, and the average team's own.

    Dividing by the row weight takes away the steady state's reward for playing more games.
    """
    one_group = np.zeros_like(chain.team_ids)  # the average team joins them all
    level = np.log(steady_state_of_groups(chain, one_group) / chain.row_weight) / slope
    is_team = chain.team_ids != AVERAGE_TEAM_ID
    level -= level[is_team][season.is_ranked].mean()
    return level[is_team], float(level[~is_team][0])
