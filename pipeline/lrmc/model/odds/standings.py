"""The conferences' standings as they are, by the rules that the odds play them out with."""

import numpy as np
import polars as pl

from lrmc.model.constants import FEWEST_MEMBERS, FIRST_PLAYOFF_SEASON
from lrmc.model.games.league import Window
from lrmc.model.games.results import Results
from lrmc.model.games.season import Season
from lrmc.model.games.titles import ALL_HOLD_TITLE_GAMES
from lrmc.model.numerics import Bools, Floats, Ints, totals
from lrmc.model.odds.conferences import Race, counts_in_standings, divisions_of
from lrmc.model.odds.table import has_odds
from lrmc.model.odds.tiebreaks import first_of
from lrmc.model.odds.world import AsOf


def standings_rows(whole: Season, teams: pl.DataFrame) -> pl.DataFrame:
    """The rows of `conference_standings`. `teams` is the season's rows of that feed."""
    fbs = whole if whole.has_ranked_side.all() else Season(whole.games.filter(whole.has_ranked_side))
    if whole.year < ALL_HOLD_TITLE_GAMES:
        # In these years conference games came after the title week too, and they count.
        fbs = Season(fbs.games.with_columns(title_week=pl.col("week").max()))
    rows = _rows(fbs, teams, _is_guessed_title_game(fbs), breaks_ties=has_odds(Window({fbs.year: fbs}, fbs.year)))
    return pl.concat([rows, _fcs_rows(whole)]) if whole.is_rated_fcs.any() else rows


def _rows(season: Season, teams: pl.DataFrame, is_doubtful_title_game: Bools, breaks_ties: bool) -> pl.DataFrame:
    now, numbers = AsOf(season, season.last_week), season.conference_numbers
    counts = counts_in_standings(now)
    played = season.schedule[counts & now.is_known].both_ways()
    wins, losses, ties = (totals(played.home, np.sign(played.margin) == sign, season.size) for sign in (1, -1, 0))
    games = wins + losses + ties
    # A team that has not played is between those that have won and those that have lost.
    share = np.where(games > 0, (wins + ties / 2) / games.clip(1), 0.5)
    is_finished = ~_for_conference(season, counts & now.is_to_come)

    division: list[str | None] = [None] * season.size
    ahead_on_tie_breaks = np.zeros(season.size, dtype=np.int32)
    for number in np.unique(numbers[numbers > 0]) if teams.height or breaks_ties else ():
        members = np.flatnonzero(numbers == number)
        names = divisions_of(season, members, teams)
        if season.year >= FIRST_PLAYOFF_SEASON or _fits_the_schedule(names, members, season.schedule[counts]):
            for member, name in zip(members, names, strict=True):
                division[member] = name
        if breaks_ties and is_finished[members[0]] and games[members].any():
            race = Race(now, members, counts, teams)
            ahead_on_tie_breaks[members] = _ahead_on_tie_breaks(race, season, share[members])

    best = np.zeros(numbers.max() + 1)
    np.maximum.at(best, numbers, share)
    finalists = season.schedule[season.is_title_game & now.is_known].both_ways()
    has_title_game = _for_conference(season, season.is_title_game)
    is_champion = np.where(
        has_title_game, totals(finalists.home, finalists.margin >= 0, season.size) > 0, share == best[numbers]
    )
    is_decided = np.where(
        has_title_game,
        ~_for_conference(season, season.is_title_game & now.is_to_come | is_doubtful_title_game),
        is_finished & now.is_selected & ~np.isin(numbers, numbers[games == 0]),
    )
    is_champion &= np.bincount(numbers)[numbers] >= FEWEST_MEMBERS

    rows = season.teams.with_columns(season=season.year, division=pl.Series(division, dtype=pl.String), share=share)
    by_share = pl.col("share").rank("min", descending=True).over("conference", "division")
    return rows.select(
        *("season", "team_id", "team", "conference", "division"),
        place=by_share + pl.Series(ahead_on_tie_breaks),
        conference_wins=wins.astype(np.int32),
        conference_losses=losses.astype(np.int32),
        conference_ties=ties.astype(np.int32),
        is_champion=pl.when(pl.Series(is_decided)).then(pl.Series(is_champion)),
    ).filter(numbers > 0)


def _for_conference(season: Season, games: Bools) -> Bools:
    """Whether each team's conference has any of these games between its members."""
    return np.isin(season.conference_numbers, season.conference_numbers[season.schedule.home[games]])


def _fits_the_schedule(divisions: list[str | None], members: Ints, games: Results) -> bool:
    """The feed gives some past seasons another year's divisions. True ones are even, and round robins."""
    if divisions[0] is None:
        return False
    is_first, sides = np.array(divisions) == divisions[0], games.both_ways()
    met = set(zip(sides.home.tolist(), sides.away.tolist(), strict=True))
    halves = members[is_first].tolist(), members[~is_first].tolist()
    is_round_robin = all((one, other) in met for half in halves for one in half for other in half if one != other)
    return is_round_robin and abs(len(halves[0]) - len(halves[1])) <= 1


def _ahead_on_tie_breaks(race: Race, season: Season, share: Floats) -> Ints:
    """For each member, how many of those level with it the conference's rules put above it."""
    size = len(race.members)
    results = (np.sign(season.schedule.margin[race.rows]) + 1) / 2
    # Steps beyond the conference's own games, such as a ranking, are tried in favour of each member in turn.
    # The title game's pairing shows how they really fell.
    is_finalist = season.schedule[race.is_title_game].games_played(season.size)[race.members]
    favoured = np.eye(size, dtype=np.float32) + 2 * is_finalist[:, None]
    standings = race.standings(np.repeat(results[:, None], size, axis=1).astype(np.float32), favoured, favoured)

    is_level = (share[:, None] == share) & (race.in_first_division[:, None] == race.in_first_division)
    ahead, is_left = np.zeros(size, dtype=np.int64), is_level.sum(axis=0) > 1
    while is_left.any():
        level = is_level[is_left.argmax()]
        firsts = first_of(standings, np.repeat((level & is_left)[:, None], size, axis=1), race.rules.steps)
        ahead[firsts] = (level & ~is_left).sum()
        is_left[firsts] = False
    return ahead


def _is_guessed_title_game(season: Season) -> Bools:
    """One of several games that a conference plays that week, with no neutral site or note to single it out."""
    conference = season.conference_numbers[season.schedule.home]
    is_beside = season.is_within_conference & (season.schedule.week == season.title_week) & ~season.is_title_game
    is_plain = season.schedule.at_home & season.games["notes"].is_null().to_numpy()
    return season.is_title_game & is_plain & np.isin(conference, conference[is_beside])


def _fcs_rows(whole: Season) -> pl.DataFrame:
    """The FCS, taken as the ranked division. Sources file its playoff's first rounds as conference games."""
    home, away = whole.is_rated_fcs[whole.schedule.home], whole.is_rated_fcs[whole.schedule.away]
    is_playoff = whole.games["notes"].str.contains("(?i)FCS (championship|playoff)").fill_null(False).to_numpy()
    is_title_game = (whole.schedule.week == whole.title_week) & whole.is_regular & ~is_playoff
    numbers = whole.all_conference_numbers
    is_title_game &= home & away & (numbers[whole.schedule.home] == numbers[whole.schedule.away])
    games = whole.games.with_columns(
        home_is_fbs=home,
        away_is_fbs=away,
        is_title_game=is_title_game,
        season_type=pl.when(pl.Series(is_playoff)).then(pl.lit("postseason")).otherwise("season_type"),
    )
    fcs = Season(games.filter(home | away))
    is_noted = fcs.games["notes"].str.contains("(?i)championship").fill_null(False).to_numpy()
    rows = _rows(fcs, pl.DataFrame(), fcs.is_title_game & ~is_noted, breaks_ties=False)

    # A conference game against a team of no known conference shows that a member is missing.
    sides = fcs.schedule[fcs.games["conference_game"].fill_null(False).to_numpy()].both_ways()
    lacks_members = fcs.conferences.gather(sides.home[fcs.conferences.is_null().to_numpy()[sides.away]])
    unknown = pl.col("place", "conference_wins", "conference_losses", "conference_ties", "is_champion")
    return rows.with_columns(pl.when(~pl.col("conference").is_in(lacks_members.drop_nulls().to_list())).then(unknown))
