"""The one list of what a rating knows beyond the scores. The tables, explanations and commands all follow it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from lrmc.model.constants import RECRUITING_CLASSES
from lrmc.model.games.season import Season
from lrmc.model.rating import evidence, offseason, situations
from lrmc.model.rating.anchored import credited
from lrmc.model.rating.model import Model
from lrmc.model.rating.parts import Feeds, Given, Input, Kind, RatingPart, summed

INPUTS = [
    Input(
        "recruiting",
        "Recruiting",
        Kind.OFFSEASON,
        {"recruiting": RECRUITING_CLASSES - 1, "teams": 0},
        offseason.recruiting,
    ),
    Input("coaches", "A new head coach", Kind.OFFSEASON, {"coaches": 1}, offseason.new_coach),
    Input(
        "preseason",
        "Your preseason rating",
        Kind.PRESEASON,
        {},
        offseason.users_rating,
        lambda model: bool(model.preseason),
    ),
    Input("box_scores", "Box score", Kind.EVIDENCE, {"box_scores": 0}, evidence.box_score),
    Input(
        "lines",
        "Closing line",
        Kind.EVIDENCE,
        {"lines": 0},
        evidence.closing_line,
        is_on=lambda model: model.lines,
        weight=lambda c: (c.line_games, c.line_decay),
    ),
    Input(
        "over_unders",
        "Over/under",
        Kind.TOTAL,
        {"lines": 0},
        evidence.over_under,
        is_on=lambda model: model.lines,
        weight=lambda c: (c.total_line_games, c.total_line_decay),
    ),
    Input("rest", "Rest", Kind.SITUATION, {}, situations.rest),
]


def feeds_read(*kinds: Kind, model: Model | None = None) -> dict[str, int]:
    """Each feed that these kinds read, or all, with how many earlier seasons. `model` leaves out what is off."""
    reads: dict[str, int] = {}
    for each in INPUTS:
        if (each.kind in kinds or not kinds) and (model is None or each.is_on(model)):
            reads |= {table: max(back, reads.get(table, 0)) for table, back in each.reads.items()}
    return reads


def parts_of(kind: Kind, given: Given) -> list[RatingPart]:
    """What each input of this kind gives. A second result is set against the game with its other evidence added."""
    parts: list[RatingPart] = []
    for source in _inputs(kind, given):
        if source.reads and not len(given.feeds.get(next(iter(source.reads)), ())):
            continue
        seen, weight, decay = given, None, None
        if source.weight:
            added = summed((part for part in parts if part.weight is None), len(given.so_far))
            seen, (weight, decay) = replace(given, so_far=given.so_far + added), source.weight(given.c)
        parts.append(RatingPart(source.name, source.label, kind, source.points(seen), weight, decay, source.why))
    return parts


def game_parts(season: Season, feeds: Feeds, model: Model) -> list[RatingPart]:
    """A game that is not yet rated has no credit or total, so nothing of its own can be evidence."""
    credit, total = np.full((2, len(season.schedule)), np.nan)
    credit[season.is_played] = credited(season.results.margin, 1.0, model.constants)
    total[season.is_played] = season.total_points
    so_far = {Kind.EVIDENCE: credit, Kind.TOTAL: total, Kind.SITUATION: np.zeros(0)}
    return [part for kind, values in so_far.items() for part in parts_of(kind, Given(season, feeds, model, values))]


def _inputs(kind: Kind, given: Given) -> Iterator[Input]:
    yield from (each for each in INPUTS if each.kind == kind and each.is_on(given.model))
    for adjustment in given.model.adjustments if kind == Kind.SITUATION else ():
        if adjustment.season == given.season.year:
            points = partial(situations.adjusted, adjustment)
            yield Input("adjustments", "Your adjustment", kind, {}, points, why=adjustment.why)
