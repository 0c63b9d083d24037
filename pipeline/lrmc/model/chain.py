"""The Markov chain that every rating shares: games in, steady state out.

After Kvam and Sokol, "A logistic regression/Markov chain model for NCAA basketball" (2006). With r the
chance that i is the better team by one game against j, and N_i the weight of all of i's games:

    P[i, j] = sum of (1 - r) over i's games against j, / N_i
    P[i, i] = sum of r over all of i's games, / N_i
    π P = π
"""

from dataclasses import dataclass

import numpy as np

from lrmc.errors import LrmcError
from lrmc.model.numerics import Entries, Floats, Ints, connected_groups, solve, totals

# A certain result would cut the chain in two.
_LEAST_DOUBT = 1e-9


@dataclass(frozen=True)
class Chain:
    team_ids: Ints  # the states, sorted
    row_weight: Floats  # N
    matrix: Entries  # P


def build_chain(team_ids: Ints, home: Ints, away: Ints, r: Floats, weight: Floats) -> Chain:
    """Each game moves a voter who backs either side to the home team with chance `r`.

    `home` and `away` are places in `team_ids`, which is sorted. A team with no game is not a state.
    """
    sides = np.concatenate([home, away])
    has_played = np.bincount(sides, minlength=len(team_ids)) > 0
    states, size = np.cumsum(has_played) - 1, int(has_played.sum())
    team, opponent = states[sides], states[np.concatenate([away, home])]

    r = r.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT)
    stays, leaves = np.concatenate([weight * r, weight * (1 - r)]), np.concatenate([weight * (1 - r), weight * r])
    row_weight = totals(team, np.concatenate([weight, weight]), size)
    row, column = np.concatenate([team, np.arange(size)]), np.concatenate([opponent, np.arange(size)])
    flow = np.concatenate([leaves, totals(team, stays, size)])
    return Chain(team_ids[has_played], row_weight, Entries(row, column, flow / row_weight[row], size))


def steady_state(chain: Chain) -> tuple[Floats, Ints]:
    """π, and each state's group.

    Groups that never meet each get a share equal to their share of the states. They are numbered
    from 1, largest first.
    """
    group = connected_groups(chain.matrix)
    members = np.bincount(group)
    numbers = np.argsort(np.argsort(-members, kind="stable")) + 1
    return steady_state_of_groups(chain, group), numbers[group]


def steady_state_of_groups(chain: Chain, group: Ints) -> Floats:
    """π, where each state's group is known. They are numbered from 0."""
    matrix, members = chain.matrix, np.bincount(group)

    # (I - Pᵀ) π = 0 fixes only ratios. Adding π_k = 1 to the equation of one state k in each group
    # fixes their size. The most visited state is one that the chain is sure to return to.
    by_visits = np.lexsort((totals(matrix.column, matrix.value, matrix.size), group))
    is_held = np.zeros(matrix.size)
    is_held[by_visits[np.cumsum(members) - 1]] = 1
    minus_transpose = Entries(matrix.column, matrix.row, -matrix.value, matrix.size)
    try:
        visits = solve(minus_transpose, 1 + is_held, is_held)
    except np.linalg.LinAlgError:
        raise LrmcError("The chain has no single steady state: is the slope far too steep?") from None

    shares = members / matrix.size / totals(group, visits, len(members))
    return visits * shares[group]
