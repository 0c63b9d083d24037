"""The Markov chain that every rating shares: games in, steady state out."""

from dataclasses import dataclass

import numpy as np

from lrmc.errors import LrmcError
from lrmc.model.numerics import Floats, Ints, connected_groups, solve, totals

# A certain result would cut the chain in two.
_LEAST_DOUBT = 1e-9


@dataclass(frozen=True)
class Chain:
    """A transition matrix as its non-zero entries. `source` and `target` index the sorted `team_ids`."""

    team_ids: Ints
    row_weight: Floats
    source: Ints
    target: Ints
    probability: Floats


def build_chain(team_ids: Ints, home: Ints, away: Ints, r: Floats, weight: Floats) -> Chain:
    """Each game moves a voter to the home team with chance `r`. Teams without a game get no state."""
    row_weight = totals(home, weight, len(team_ids)) + totals(away, weight, len(team_ids))
    has_played = row_weight > 0
    state = np.cumsum(has_played) - 1
    home, away, row_weight = state[home], state[away], row_weight[has_played]
    size = len(row_weight)

    r = np.clip(r, _LEAST_DOUBT, 1 - _LEAST_DOUBT)
    to_home, to_away = weight * r, weight * (1 - r)
    stays = totals(home, to_home, size) + totals(away, to_away, size)
    cells = np.concatenate([away * size + home, home * size + away, np.arange(size) * (size + 1)])
    cells, entry = np.unique(cells, return_inverse=True)
    flow = totals(entry, np.concatenate([to_home, to_away, stays]), len(cells))
    source, target = np.divmod(cells, max(size, 1))
    return Chain(team_ids[has_played], row_weight, source, target, flow / row_weight[source])


def steady_state(chain: Chain) -> tuple[Floats, Ints]:
    """The stationary distribution, from the balance equations, and each state's group.

    Groups that never meet each get a share equal to their share of the states. They are numbered
    from 1, largest first.
    """
    size = len(chain.team_ids)
    moves = chain.source != chain.target
    source, target, probability = chain.source[moves], chain.target[moves], chain.probability[moves]
    _, group, members = np.unique(connected_groups(source, target, size), return_inverse=True, return_counts=True)

    # A group's equations fix only ratios, so hold its most visited state at 1.
    by_visits = np.lexsort((totals(target, probability, size), group))
    is_held = np.zeros(size, dtype=bool)
    is_held[by_visits[np.cumsum(members) - 1]] = True
    free, states = ~is_held[target], np.arange(size)
    try:
        visits = solve(
            np.concatenate([states, target[free]]),
            np.concatenate([states, source[free]]),
            np.concatenate([np.where(is_held, 1, totals(source, probability, size)), -probability[free]]),
            is_held.astype(np.float64),
        )
    except np.linalg.LinAlgError:
        raise LrmcError("The chain has no single steady state: is the slope far too steep?") from None

    shares = members / size / totals(group, visits, len(members))
    numbers = np.argsort(np.argsort(-members, kind="stable")) + 1
    return visits * shares[group], numbers[group]
