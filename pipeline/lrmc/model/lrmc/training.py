"""The common-opponent training table: how each game's two teams did against those that both met."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lrmc.model.games.results import Results
from lrmc.model.games.season import Season
from lrmc.model.numerics import Floats, Ints, totals


@dataclass(frozen=True)
class CommonRecords:
    """For each game, both sides' games and wins against common opponents. A tie is half a win."""

    opponents: Ints
    home_games: Floats
    home_wins: Floats
    away_games: Floats
    away_wins: Floats


def common_records(games: Results, size: int) -> CommonRecords:
    sides = games.both_ways()
    # Each team with each of its opponents, as the one number team * size + opponent, in order.
    pairs, pair_of_side = np.unique(sides.home * size + sides.away, return_inverse=True)
    meetings = np.bincount(pair_of_side).astype(np.float64)
    wins = totals(pair_of_side, (np.sign(sides.margin) + 1) / 2, len(pairs))

    # Take each opponent of each game's home side, and look for the away side's pair with that opponent.
    game, home_pair = _places_of(games.home, among=pairs // size)
    wanted = games.away[game] * size + (pairs % size)[home_pair]
    away_pair = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
    is_common = pairs[away_pair] == wanted
    game, home_pair, away_pair = game[is_common], home_pair[is_common], away_pair[is_common]
    return CommonRecords(
        opponents=np.bincount(game, minlength=len(games)),
        home_games=totals(game, meetings[home_pair], len(games)),
        home_wins=totals(game, wins[home_pair], len(games)),
        away_games=totals(game, meetings[away_pair], len(games)),
        away_wins=totals(game, wins[away_pair], len(games)),
    )


def _places_of(values: Ints, among: Ints) -> tuple[Ints, Ints]:
    """Every i and j with values[i] == among[j]. `among` is sorted."""
    first = np.searchsorted(among, values)
    count = np.bincount(among)[values]
    i = np.repeat(np.arange(len(values)), count)
    earlier_matches = np.arange(len(i)) - (np.cumsum(count) - count)[i]
    return i, first[i] + earlier_matches


def training_games(season: Season) -> pl.DataFrame:
    """A row for each FBS game with a true home team and two or more common opponents.

    From "Applying LRMC Rankings to College Football", part two: r = (home share + 1 - away share) / 2.
    A league with no home teams at all trains on its neutral games.
    """
    games = season.ranked_results
    common = common_records(games, season.size)
    rows = (common.opponents >= 2) & (games.at_home | ~season.schedule.at_home.any())
    home_share = common.home_wins[rows] / common.home_games[rows]
    away_share = common.away_wins[rows] / common.away_games[rows]
    r = (home_share + 1 - away_share) / 2
    return pl.DataFrame(
        {
            "season": np.full(len(r), season.year),
            "game_id": season.games["game_id"].to_numpy()[season.is_played & season.is_between_ranked][rows],
            "neutral_site": ~games.at_home[rows],
            "margin": games.margin[rows],
            "common_opponents": common.opponents[rows],
            "home_win_share": home_share,
            "away_win_share": away_share,
            "r": np.where(r == 1, 0.9, np.where(r == 0, 0.1, r)),  # a certainty has no logit
            "weight": common.home_games[rows] + common.away_games[rows],
        }
    )
