"""Games as a source lists them, before their weeks are settled."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lrmc.model.numerics import Bools, Floats, Ints


@dataclass(frozen=True)
class Listing:
    """An array for each thing that the timeline reads. Times are in days since 1970 began, and NaN where unknown."""

    season: Ints
    game_id: Ints
    home_id: Ints
    away_id: Ints
    home_is_fbs: Bools
    away_is_fbs: Bools
    is_within_conference: Bools
    home_conference: NDArray[np.object_]
    is_neutral: Bools
    is_postseason: Bools
    source_week: Floats
    day: Floats  # the date, in US Eastern time
    kickoff: Floats
    has_time: Bools
    is_decided: Bools
    is_called_off: Bools
    is_postponed: Bools

    def __getitem__(self, rows: Bools | Ints) -> Listing:
        return Listing(**{name: values[rows] for name, values in vars(self).items()})

    def __len__(self) -> int:
        return len(self.game_id)

    @property
    def year(self) -> int:
        """Of one season's games."""
        return int(self.season[0])

    @property
    def has_fbs_side(self) -> Bools:
        return self.home_is_fbs | self.away_is_fbs
