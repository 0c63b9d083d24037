"""Each season's playoff rules, as data, and the seeding that follows from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, Ints


@dataclass(frozen=True)
class PlayoffFormat:
    field: int = 12
    byes: int = 4  # the top seeds, who sit out the first round
    hosted_rounds: int = 1  # at the better seed's home; the rest are at neutral sites
    top_champions: int = 0  # this many of the highest-ranked conference champions qualify
    named_champions: tuple[str, ...] = ()  # these conferences' champions qualify
    best_of_the_rest: bool = False  # so does the highest-ranked team of any other conference
    if_ranked_in_field: tuple[str, ...] = ()  # and these teams, when ranked within the size of the field
    byes_for_champions: bool = False  # else seeds go by rank alone

    def __post_init__(self) -> None:
        if self.field + self.byes not in (16, 32):
            raise ValueError(f"{self.field} teams with {self.byes} byes do not fill a bracket of 16 or 32.")

    @property
    def places(self) -> list[int]:
        """The seeds from 0, from the top of the bracket down. One beyond the field stands for a bye's opponent."""
        places = [0]
        while len(places) < self.field + self.byes:
            places = [seed for better in places for seed in (better, 2 * len(places) - 1 - better)]
        return places

    @property
    def rounds(self) -> list[str]:
        names = ["second_round", "quarterfinal", "semifinal", "championship"]
        return ["first_round", *names[1 - int(math.log2(self.field + self.byes)) :]]

    def next_slot(self, round_number: int, slot: int) -> int | None:
        """Where a game's winner plays next. Rounds and slots count from 1, and a bye takes no slot."""
        if round_number == len(self.rounds):
            return None
        if round_number == 1:
            pairs = [pair for pair, worse in enumerate(self.places[1::2], start=1) if worse < self.field]
            slot = pairs[slot - 1]
        return (slot + 1) // 2


FORMATS = {
    2024: PlayoffFormat(top_champions=5, byes_for_champions=True),
    2025: PlayoffFormat(top_champions=5),
    2026: PlayoffFormat(
        named_champions=("ACC", "Big Ten", "Big 12", "SEC"),
        best_of_the_rest=True,
        if_ranked_in_field=("Notre Dame",),
    ),
}


def format_season(season: int) -> int:
    """The latest season, up to this one, whose rules are known."""
    return max(known for known in FORMATS if known <= season)


def seed_field(
    season: Season,
    rules: PlayoffFormat,
    score: Floats,
    is_champion: Bools,
    stated: Mapping[int, int],
    claim: Floats | None = None,
) -> Ints:
    """The team at each seed, in each simulation, from the committee's scores; higher is better.

    `stated` has the teams whose seeds are known. `claim`, if given, chooses the field, and `score` only seeds it.
    """
    order, score = score, np.where(season.is_ranked[:, None], score if claim is None else claim, -np.inf)
    is_stated = np.isin(np.arange(season.size), list(stated.values()))[:, None]
    is_named = season.conferences.is_in(rules.named_champions).fill_null(False).to_numpy()[:, None]
    is_sure = is_champion & is_named | _best(score, is_champion, rules.top_champions)
    if rules.best_of_the_rest:
        is_sure |= _best(score, (season.conference_numbers > 0)[:, None] & ~is_named, 1)
    if rules.if_ranked_in_field:
        is_favoured = season.teams["team"].is_in(rules.if_ranked_in_field).to_numpy()
        is_sure |= _best(score, season.is_ranked[:, None], rules.field) & is_favoured[:, None]

    ahead_of_all = 2 * max(np.abs(score[season.is_ranked]).max(), np.abs(order).max()) + 1
    field = _top(score + ahead_of_all * np.where(is_stated, 2, is_sure).astype(np.float32), rules.field)
    order, is_champion = np.take_along_axis(order, field, 0), np.take_along_axis(is_champion, field, 0)
    is_open = ~is_stated[field, 0]
    if rules.byes_for_champions:
        order = order + ahead_of_all * _best(order, is_champion & is_open, len(set(range(rules.byes)) - stated.keys()))
    field = np.take_along_axis(field, np.argsort(np.where(is_open, -order, np.inf), axis=0, kind="stable"), 0)

    seeds = np.empty_like(field)
    seeds[[seed for seed in range(rules.field) if seed not in stated]] = field[: rules.field - len(stated)]
    for seed, team in stated.items():
        seeds[seed] = team
    return seeds


def _top(score: Floats, count: int) -> Ints:
    """The teams with the `count` highest scores, in no order. For speed, those that never get there are left out."""
    least = np.sort(score.min(axis=1))[-count]
    teams = np.flatnonzero(score.max(axis=1) >= least)
    return teams[np.argpartition(np.negative(score[teams].T, order="C"), count - 1, axis=1)[:, :count].T]


def _best(score: Floats, among: Bools, count: int) -> Bools:
    """Mark the `count` highest scores among the candidates."""
    is_best = np.zeros(score.shape, dtype=bool)
    among = np.broadcast_to(among, score.shape)
    teams = np.flatnonzero(among.any(axis=1))
    if count := min(count, len(teams)):
        np.put_along_axis(is_best, teams[_top(np.where(among[teams], score[teams], -np.inf), count)], True, 0)
    return is_best & among
