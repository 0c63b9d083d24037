"""What helps one side of one game, and says nothing of its strength."""

from dataclasses import dataclass

import numpy as np

from lrmc.model.constants import FEWEST_DAYS_OF_REST, MOST_DAYS_OF_REST
from lrmc.model.games.football import is_college_football
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats
from lrmc.model.rating.model import Adjustment, Model
from lrmc.model.rating.parts import Given, Kind, RatingPart, summed


@dataclass(frozen=True)
class Situations:
    """What a forecast needs of a season's games, beside the teams' strengths."""

    points: Floats  # for each game of the schedule: the home side's, less the away side's
    margin_share: Floats  # of each game's forecast margin: less than all in an exhibition
    model: Model

    @classmethod
    def of(cls, season: Season, parts: list[RatingPart], model: Model) -> Situations:
        home, away = summed((part for part in parts if part.kind == Kind.SITUATION), (2, len(season.schedule)))
        return cls(home - away, np.where(season.is_exhibition, model.constants.bowl_margin_share, 1.0), model)

    def among(self, games: Bools) -> Situations:
        return Situations(self.points[games], self.margin_share[games], self.model)


def rest(given: Given) -> Floats:
    """For the side that has had longer since its last game. That takes both teams' whole schedules."""
    season = given.season
    sides, day = season.schedule.both_ways(), np.tile(season.games["game_date"].cast(float).to_numpy(), 2)
    order = np.lexsort((day, sides.home))
    days = np.full(len(day), np.inf)  # before a first game
    follows = sides.home[order[1:]] == sides.home[order[:-1]]
    days[order[1:][follows]] = np.diff(day[order])[follows]
    home, away = np.where(np.isnan(day), np.nan, days.clip(FEWEST_DAYS_OF_REST, MOST_DAYS_OF_REST)).reshape(2, -1)

    is_listed = season.is_ranked | season.is_rated_fcs
    is_known = is_listed[season.schedule.home] & is_listed[season.schedule.away] & is_college_football(season.is_ranked)
    lead = np.array([home - away, away - home])
    return np.where(is_known & (lead > 0), given.c.per_week_of_rest * lead / 7, np.nan)


def adjusted(adjustment: Adjustment, given: Given) -> Floats:
    games = given.season.schedule
    is_its_side = given.season.team_ids[np.array([games.home, games.away])] == adjustment.team_id
    is_in_force = (adjustment.from_week <= games.week) & (games.week <= adjustment.to_week)
    return np.where(is_its_side & is_in_force, adjustment.points, np.nan)
