"""A stand-in for the selection committee. `benchmarks/fit_committee.py` fits it to the polls of 2018-23."""

import numpy as np

from lrmc.model.numerics import Bools, Floats

# Plackett-Luce weights, so a standard Gumbel draw added to each score reproduces the committee's scatter.
WEIGHTS = {"rating": 0.215, "record": 1.308, "losses": -0.556, "title": 0.764, "lost_title_game": 1.529}


def features(
    rating: Floats, strength_of_record: Floats, losses: Floats, is_champion: Bools, lost_title_game: Bools
) -> dict[str, Floats | Bools]:
    chance = strength_of_record.clip(1e-4, 1 - 1e-4)
    return {
        "rating": rating,
        "record": np.log((1 - chance) / chance),
        "losses": losses,
        "title": is_champion,
        "lost_title_game": lost_title_game,
    }


def score(teams: dict[str, Floats | Bools]) -> Floats:
    """The committee ranks higher scores first."""
    return np.asarray(sum(np.float32(weight) * teams[name] for name, weight in WEIGHTS.items()))
