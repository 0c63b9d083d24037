"""A model: the constants, and what a user has added. An empty model file gives the default."""

import json
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from lrmc.model.constants import TUNED, WINDOW, Constants
from lrmc.model.numerics import Floats, Ints


@dataclass(frozen=True)
class Preseason:
    team: str  # as the user wrote it
    season: int
    rating: float
    team_id: int | None = None  # once the name has been looked up


@dataclass(frozen=True)
class Adjustment:
    team: str
    season: int
    points: float
    from_week: int
    to_week: int  # the last week that it holds
    why: str | None = None
    team_id: int | None = None


@dataclass(frozen=True)
class Model:
    constants: Constants = TUNED
    lines: bool = False
    preseason: tuple[Preseason, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    file: str | None = field(default=None, compare=False)

    def of_season(self, year: int) -> Model:
        """Only what can change that season's numbers. Its window is rated net of adjustments too."""
        preseason = tuple(each for each in self.preseason if each.season == year)
        adjustments = tuple(each for each in self.adjustments if year - WINDOW <= each.season <= year)
        return replace(self, preseason=preseason, adjustments=adjustments, file=None)

    def adjusted(self, team_ids: Ints, year: int, week: int) -> Floats:
        """The points of these teams' adjustments in a week, for a game that is not on the schedule."""
        in_force = (each for each in self.adjustments if each.season == year and each.from_week <= week <= each.to_week)
        return sum((each.points * (team_ids == each.team_id) for each in in_force), np.zeros(len(team_ids)))

    def to_json(self) -> str:
        """With only the constants that differ, so that the others follow each release."""
        changed = {name: value for name, value in vars(self.constants).items() if value != getattr(TUNED, name)}
        return json.dumps(asdict(self) | {"constants": changed}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | None) -> Model:
        if text is None:
            return DEFAULT_MODEL
        saved = json.loads(text)
        return cls(
            replace(TUNED, **saved["constants"]),
            saved["lines"],
            tuple(Preseason(**each) for each in saved["preseason"]),
            tuple(Adjustment(**each) for each in saved["adjustments"]),
            saved["file"],
        )


DEFAULT_MODEL = Model()
