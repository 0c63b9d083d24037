"""Conference races and title games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lrmc.model.constants import FEWEST_MEMBERS, RANKING_SD
from lrmc.model.games.results import Results
from lrmc.model.games.season import Season
from lrmc.model.numerics import Bools, Floats, Ints
from lrmc.model.odds.rules import rules_of
from lrmc.model.odds.tiebreaks import Standings, first_of
from lrmc.model.odds.world import AsOf, World


class Race:
    """What is fixed about one conference's race."""

    def __init__(self, moment: AsOf, members: Ints, is_in_standings: Bools, teams: pl.DataFrame) -> None:
        season = moment.season
        self.members, self.rules = members, rules_of(season.conferences[int(members[0])], season.year)
        is_its_game = season.is_within_conference & np.isin(season.schedule.home, members)
        self.rows = np.flatnonzero(is_its_game & is_in_standings)
        self.is_title_game = is_its_game & season.is_title_game & moment.is_listed
        self.has_title_game = bool(self.is_title_game.any()) or (
            len(members) >= FEWEST_MEMBERS and not moment.is_selected
        )

        games = season.schedule[self.rows]
        self.hosts, self.guests = ((members[:, None] == side).astype(np.float32) for side in (games.home, games.away))
        self.met = self.hosts @ self.guests.T + self.guests @ self.hosts.T
        divisions = divisions_of(season, members, teams)
        self.in_first_division = np.array([name is not None and name == divisions[0] for name in divisions])

    def standings(self, home_wins: Floats, total_wins: Floats, ranking: Floats) -> Standings:
        wins = self.hosts @ home_wins + self.guests @ (1 - home_wins)
        same_division = (self.in_first_division[:, None] == self.in_first_division).astype(np.float32)
        return Standings(self.hosts, self.guests, self.met, same_division, home_wins, wins, total_wins, ranking)

    def leaders(self, home_wins: Floats, total_wins: Floats, ranking: Floats) -> tuple[Ints, Ints]:
        """The title game's top seed and its opponent, by their place among the members."""
        standings, division = self.standings(home_wins, total_wins, ranking), self.in_first_division[:, None]
        place = np.arange(len(self.members))[:, None]

        def best(eligible: Bools) -> Ints:
            eligible = np.broadcast_to(eligible, standings.wins.shape)
            return first_of(standings, eligible, self.rules.steps, self.rules.is_loosely_tied)

        if not division.any():
            first = best(place >= 0)
            return first, best(place != first) if len(self.members) > 1 else first
        one, other = best(division), best(~division)
        first = best((place == one) | (place == other))
        return first, one + other - first


def divisions_of(season: Season, members: Ints, teams: pl.DataFrame) -> list[str | None]:
    """Each member's division; all None for a conference that is one table."""
    stated = dict(zip(teams["team_id"], teams["conference_division"], strict=True)) if teams.height else {}
    divisions = [stated.get(team_id) for team_id in season.team_ids[members].tolist()]
    if None in divisions or len(set(divisions)) != 2:
        east = rules_of(season.conferences[int(members[0])], season.year).east
        divisions = ["East" if team in east else "West" for team in season.teams["team"].gather(members)]
    return divisions if len(set(divisions)) == 2 else [None] * len(members)


@dataclass(frozen=True)
class Titles:
    is_first: Bools  # one team in every conference
    is_champion: Bools  # of a conference whose title the playoff recognises
    lost_title_game: Bools
    opponent: Ints  # in the title game; -1 for the rest


def counts_in_standings(moment: AsOf) -> Bools:
    """A second meeting only fills a schedule, as in the Pac-12's flex week, even where the source marks it."""
    season = moment.season
    is_between_members = season.is_within_conference & moment.is_scheduled & (season.schedule.week <= season.title_week)
    marked = season.games["conference_game"]
    is_corrected = season.games["is_conference_game_corrected"].fill_null(False)
    has_marks = (marked & ~is_corrected).any()
    if not has_marks:
        # A source that marks no game says nothing by its "false". Only the corrections do.
        marked = marked | ~is_corrected
    counts = is_between_members & marked.fill_null(True).to_numpy()
    is_rematch = _is_rematch(season, counts, is_preferred=marked.is_not_null().to_numpy() & has_marks)
    may_repeat = _meets_twice_by_design(season, is_between_members) | is_corrected.to_numpy()
    return counts & (~is_rematch | may_repeat)


def _is_rematch(season: Season, among: Bools, is_preferred: Bools) -> Bools:
    """All of each pair's games but one: the first that is preferred, or else the first."""
    rows = np.concatenate([np.flatnonzero(among & is_preferred), np.flatnonzero(among & ~is_preferred)])
    games = season.schedule[rows]
    pairs = np.minimum(games.home, games.away) * season.size + np.maximum(games.home, games.away)
    is_rematch = among.copy()
    is_rematch[rows[np.unique(pairs, return_index=True)[1]]] = False
    return is_rematch


def _meets_twice_by_design(season: Season, among: Bools) -> Bools:
    """The games of conferences with two members, or with more rematches than one spare week could hold."""
    members = np.bincount(season.conference_numbers)
    conference = season.conference_numbers[season.schedule.home]
    rematches = np.bincount(conference[_is_rematch(season, among, among)], minlength=len(members))
    is_by_design: Bools = (members == 2) | (2 * rematches > members)
    return is_by_design[conference]


def races(moment: AsOf, is_in_standings: Bools, teams: pl.DataFrame) -> list[Race]:
    numbers = moment.season.conference_numbers
    conferences = (np.flatnonzero(numbers == number) for number in np.unique(numbers[numbers > 0]))
    return [Race(moment, members, is_in_standings, teams) for members in conferences]


def play_titles(
    world: World, all_races: list[Race], total_wins: Floats, rating: Floats, sure_winners: Sequence[int] = ()
) -> Titles:
    shape, columns = (world.season.size, world.count), world.columns
    is_first, is_champion, lost_title_game = np.zeros((3, *shape), dtype=bool)
    titles = Titles(is_first, is_champion, lost_title_game, np.full(shape, -1, dtype=np.int32))
    for race in all_races:
        listed: Results = world.season.schedule[race.is_title_game]
        if len(listed):
            home, away = np.repeat(listed.home, world.count), np.repeat(listed.away, world.count)
        else:
            ranking = rating[race.members] + RANKING_SD * world.noise(len(race.members))
            places = race.leaders(world.home_wins[race.rows], total_wins[race.members], ranking)
            home, away = (race.members[place] for place in places)

        if race.has_title_game:
            winner, loser = world.play(home, away, race.rules.is_hosted, world.season.title_week, race.is_title_game)
            if sure_winners and not (race.is_title_game & world.moment.is_known).any():
                is_reversed = np.isin(loser, sure_winners) & ~np.isin(winner, sure_winners)
                winner, loser = np.where(is_reversed, loser, winner), np.where(is_reversed, winner, loser)
            titles.lost_title_game[loser, columns] = True
            titles.opponent[winner, columns], titles.opponent[loser, columns] = loser, winner
        else:
            winner = home
        titles.is_first[winner, columns] = True
        titles.is_champion[winner, columns] = len(race.members) >= FEWEST_MEMBERS
    return titles
