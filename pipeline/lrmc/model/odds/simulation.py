"""Whole seasons, simulated in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, Ints
from lrmc.model.odds import committee
from lrmc.model.odds.bracket import Round, play_bracket, stated_seeds
from lrmc.model.odds.conferences import Titles, counts_in_standings, play_titles, races
from lrmc.model.odds.formats import FORMATS, format_season, seed_field
from lrmc.model.odds.records import countable_wins, later_ratings
from lrmc.model.odds.world import Moment, Supposition, World
from lrmc.model.rating.in_season import Strengths
from lrmc.model.rating.situations import Situations

_BATCH_CELLS = 3_000_000  # games times simulations
_SMALLEST_BATCH = 1_200  # each conference's tie-breaks cost about as much for fewer


@dataclass(frozen=True)
class Batch:
    simulation: Simulation
    world: World
    titles: Titles
    score: Floats  # the committee's
    seeds: Ints  # at [seed, simulation]
    rounds: list[Round]

    @cached_property
    def is_in_playoff(self) -> Bools:
        return self._marked(self.seeds)

    @cached_property
    def is_national_champion(self) -> Bools:
        return self._marked(self.rounds[-1].winner)

    @cached_property
    def loses_a_title_game_to_come(self) -> Bools:
        season, moment = self.world.season, self.world.moment
        has_played = season.schedule[season.is_title_game & moment.is_known].games_played(season.size) > 0
        return self.titles.lost_title_game & ~has_played[:, None]

    def beats_in_playoff(self, winner: int, loser: int) -> Bools:
        games = ((each.winner == winner) & ((each.home == loser) | (each.away == loser)) for each in self.rounds)
        return np.asarray(np.vstack(list(games)).any(axis=0))

    def _marked(self, teams: Ints) -> Bools:
        is_marked = np.zeros(self.score.shape, dtype=bool)
        np.put_along_axis(is_marked, teams, True, axis=0)
        return is_marked


class Simulation:
    """The rest of a season as of `week`. `weekly` starts at week 0; `polls` and `teams` are the season's rows."""

    def __init__(
        self,
        whole: Season,
        situations: Situations,
        week: int,
        weekly: Sequence[Strengths],
        polls: pl.DataFrame,
        teams: pl.DataFrame,
    ) -> None:
        # Only the games with an FBS side matter here.
        self.season = season = Season(whole.games.filter(whole.has_ranked_side))
        kept, _ = whole.numbers_of(season.team_ids)
        weekly = [replace(each, rating=each.rating[kept], sd=each.sd[kept]) for each in weekly[: week + 1]]
        self.moment = Moment(season, week, weekly[week], situations.among(whole.has_ranked_side))
        self.is_in_standings = counts_in_standings(self.moment)
        self.races = races(self.moment, self.is_in_standings, teams)
        self.format = FORMATS[format_season(season.year)]
        self.ranking = committee.latest_ranking(season, week, weekly, polls)
        self.has_final_ranking = bool(
            self.moment.is_selected and self.ranking and self.ranking.week >= season.title_week
        )

        place = self.ranking.place if self.ranking else np.full(season.size, np.nan)
        standing = np.argsort(np.lexsort((-self.moment.strengths.rating, np.nan_to_num(place, nan=np.inf))))
        self.stated = stated_seeds(self.moment, self.format, standing) if self.moment.is_selected else {}
        self.is_field_known = self.has_final_ranking or len(self.stated) == self.format.field
        self.is_seeded = self.has_final_ranking or (self.is_field_known and season.games["home_seed"].count() > 0)

    def batches(self, count: int, seed: int | list[int], supposed: Supposition) -> Iterator[Batch]:
        random = np.random.default_rng(seed)
        size = max(_BATCH_CELLS // len(self.season.schedule), _SMALLEST_BATCH)
        for done in range(0, count, size):
            yield self._play(World(self.moment, min(size, count - done), random, supposed.home_wins), supposed)

    def _play(self, world: World, supposed: Supposition) -> Batch:
        season = self.season
        before_selection = self.moment.is_scheduled & (season.schedule.week <= season.title_week)
        rating = later_ratings(world, before_selection)
        titles = play_titles(world, self.races, countable_wins(world, before_selection), rating, supposed.title_winners)

        score = committee.final_scores(world, self.ranking, self.has_final_ranking, before_selection, rating, titles)
        seeds = seed_field(season, self.format, score, titles.is_champion, self.stated)
        return Batch(self, world, titles, score, seeds, play_bracket(world, self.format, seeds))
