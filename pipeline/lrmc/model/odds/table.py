"""The tables of odds, and `season_odds` above all."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lrmc.model.constants import FEWEST_MEMBERS
from lrmc.model.games.league import Window
from lrmc.model.games.timeline import Stage
from lrmc.model.numerics import Bools, Floats, Ints, totals
from lrmc.model.odds import paths
from lrmc.model.odds.bracket import bracket_rows
from lrmc.model.odds.counting import PRIZES, Tally, tally
from lrmc.model.odds.formats import FORMATS, format_season, seed_field
from lrmc.model.odds.settled import bowl_is_settled, races_settled
from lrmc.model.odds.simulation import Batch, Simulation
from lrmc.model.odds.world import Supposition

SIMULATIONS = 20_000
MAX_ODDS_TEAMS = 3_000
_ROUNDS_REACHED = {"quarterfinal": "quarterfinal", "semifinal": "semifinal", "final": "championship"}
_PLAYOFF_COLUMNS = "playoff", "bye", "national_title", "likely_seed", *_ROUNDS_REACHED


@dataclass(frozen=True)
class Odds:
    """Each table's rows, in the order of the asset's."""

    season_odds: pl.DataFrame  # best first
    game_odds: pl.DataFrame  # most at stake first
    playoff_bracket: pl.DataFrame
    seed_odds: pl.DataFrame
    record_odds: pl.DataFrame
    team_game_odds: pl.DataFrame
    opponent_odds: pl.DataFrame


def has_odds(window: Window) -> bool:
    teams = int(window.season.is_ranked.sum())
    return window.league.has_playoff and FORMATS[format_season(window.season.year)].field <= teams <= MAX_ODDS_TEAMS


def count_odds(simulation: Simulation, seed: int = 0, supposed: Supposition | None = None, count: int = 0) -> Odds:
    counted = tally(simulation, count or SIMULATIONS, seed, supposed or Supposition())
    seeds, moment, rules = _likely_field(counted), simulation.moment, simulation.format
    odds = Odds(
        _teams(counted, seeds),
        paths.game_odds(counted),
        bracket_rows(moment, rules, seeds, simulation.is_seeded),
        paths.seed_odds(counted),
        paths.record_odds(counted),
        paths.team_game_odds(counted),
        paths.opponent_odds(counted),
    )
    is_described = simulation.is_field_known or len(simulation.stated) >= rules.field - rules.byes
    if is_described or simulation.season.stage(moment.week) != Stage.OVER:
        return odds
    # The playoff is over, and nothing says who was in it.
    return replace(
        odds,
        season_odds=odds.season_odds.with_columns(pl.when(False).then(pl.col(_PLAYOFF_COLUMNS))),
        record_odds=odds.record_odds.with_columns(pl.when(False).then(pl.col("playoff", "national_title"))),
        opponent_odds=odds.opponent_odds.filter(round_number=0),
        playoff_bracket=odds.playoff_bracket.clear(),
        seed_odds=odds.seed_odds.clear(),
    )


def weekly_odds(as_of: Callable[[int], Simulation], week: int, seed: int = 0) -> Odds:
    """With the change since the week before, which after selection day is no news."""
    simulation = as_of(week)
    has_news = week and not simulation.season.stage(week - 1).is_after_selection
    with ThreadPoolExecutor() as threads:
        earlier = threads.submit(_playoff_chances, as_of(week - 1), seed) if has_news else None
        odds = count_odds(simulation, seed)
    change = (
        pl.col("playoff") - pl.col("team_id").replace_strict(earlier.result()) if earlier else pl.lit(None, pl.Float64)
    )
    return replace(odds, season_odds=odds.season_odds.with_columns(playoff_change=change))


def _playoff_chances(simulation: Simulation, seed: int) -> dict[int, float]:
    places = sum(map(_places, simulation.batches(SIMULATIONS, seed, Supposition())))
    return dict(zip(simulation.season.team_ids.tolist(), (np.asarray(places) / SIMULATIONS).tolist(), strict=True))


def _places(batch: Batch) -> Ints:
    return np.bincount(batch.seeds.ravel(), minlength=batch.world.season.size)


def win_interval(chances: Floats) -> tuple[Ints, Ints]:
    """The ends of the 80% interval, from the chance at [team, wins]."""
    at_most = chances.cumsum(axis=1)
    return (at_most <= 0.1 + 1e-9).sum(axis=1), (at_most < 0.9 - 1e-9).sum(axis=1)


def _teams(counted: Tally, seeds: Ints) -> pl.DataFrame:
    simulation, sums, count = counted.simulation, counted.sums, counted.count
    season, moment, size = simulation.season, simulation.moment, simulation.season.size
    in_standings = simulation.is_in_standings
    played = season.schedule[in_standings & moment.is_known].both_ways()
    earned = season.schedule[~moment.is_scheduled & moment.is_known].both_ways()
    expected_wins = (sums.by_wins / count) @ np.arange(sums.by_wins.shape[1])
    low, high = win_interval(sums.by_wins / count)
    losses, conference_wins, is_champion = sums.losses / count, sums.conference_wins / count, sums.is_champion / count
    place_is_settled, title_is_settled = races_settled(moment, simulation.races)
    has_games_left = season.schedule[moment.is_to_come & season.is_regular].games_played(size) > 0
    has_games_left |= (sums.title_game > 0) & ~title_is_settled
    is_out, likely_seed = _is_out(counted), np.full(size, np.nan)
    likely_seed[seeds] = np.arange(1, len(seeds) + 1)

    columns = {
        "expected_wins": expected_wins,
        "wins_low": low,
        "wins_high": high,
        "bowl_eligible": sums.bowl_eligible / count,
        **{prize: counted.chance(prize) for prize in PRIZES},
        "bye": sums.by_seed[: simulation.format.byes].sum(axis=0) / count,
        "playoff_format": np.full(size, format_season(season.year)),
        "expected_losses": losses,
        "conference_wins": totals(played.home, played.margin > 0, size).astype(np.int32),
        "conference_losses": totals(played.home, played.margin < 0, size).astype(np.int32),
        "expected_conference_wins": conference_wins,
        "expected_conference_losses": season.schedule[in_standings].games_played(size) - conference_wins,
        "title_game": sums.title_game / count,
        "win_out": pl.Series(np.where(has_games_left, sums.wins_out / count, np.nan), nan_to_null=True),
        "likely_seed": pl.Series(likely_seed, nan_to_null=True).cast(pl.Int32),
        "is_bowl_settled": bowl_is_settled(moment),
        "is_title_game_settled": place_is_settled,
        "is_conference_settled": title_is_settled,
        "is_playoff_settled": is_out | _has_a_sure_place(simulation, is_champion * title_is_settled),
        "is_bye_settled": is_out
        | simulation.is_field_known
        | (simulation.format.byes_for_champions & title_is_settled & (is_champion == 0)),
        "has_title_race": (season.conference_numbers > 0)
        & (np.bincount(season.conference_numbers)[season.conference_numbers] >= FEWEST_MEMBERS),
        "is_national_title_settled": is_out
        | np.isin(np.arange(size), _postseason_losers(simulation))
        | simulation.is_field_known & (season.stage(moment.week) == Stage.OVER),
        **{column: sums.pairs[name].sum(axis=1) / count for column, name in _ROUNDS_REACHED.items()},
        "projected_wins": expected_wins + totals(earned.home, earned.margin > 0, size),
        "projected_losses": losses + totals(earned.home, earned.margin < 0, size),
        "simulations": np.full(size, count),
    }
    table = season.teams.select(
        pl.lit(season.year).alias("season"), pl.lit(moment.week).alias("week"), pl.all(), **columns
    )
    order = "national_title", "final", "semifinal", "quarterfinal", "playoff", "expected_wins"
    return table.filter(season.is_ranked).sort(order, descending=True, maintain_order=True)


def _postseason_losers(simulation: Simulation) -> Ints:
    sides = simulation.season.schedule[simulation.moment.is_known & ~simulation.season.is_regular].both_ways()
    return sides.home[sides.margin < 0]


def _is_out(counted: Tally) -> Bools:
    """In no simulated field, once that is known, or once all games are in and the team has no claim of any kind."""
    simulation = counted.simulation
    season, moment, ranking = simulation.season, simulation.moment, simulation.ranking
    sides = season.schedule[moment.is_known & season.is_regular].both_ways()
    has_a_claim = ~np.isnan(ranking.place) if ranking else totals(sides.home, np.sign(sides.margin), season.size) > 0
    is_past_hope = moment.is_selected & ~has_a_claim & (counted.sums.is_champion == 0)
    return (counted.chance("playoff") == 0) & (simulation.is_field_known | is_past_hope)


def _has_a_sure_place(simulation: Simulation, is_sure_champion: Floats) -> Bools:
    """Until the field is known, only a stated seed or a champion whose conference has a place of its own."""
    season = simulation.season
    is_named = season.conferences.is_in(simulation.format.named_champions).fill_null(False).to_numpy()
    is_stated = np.isin(np.arange(season.size), list(simulation.stated.values()))
    return simulation.is_field_known | is_stated | (is_named & (is_sure_champion == 1))


def _likely_field(counted: Tally) -> Ints:
    """By seed. It follows the rules: each conference's likeliest champion wins, and the likeliest others join."""
    simulation, titles = counted.simulation, counted.sums.is_champion
    is_champion = np.zeros((simulation.season.size, 1), dtype=bool)
    for race in simulation.races:
        likeliest = race.members[titles[race.members].argmax()]
        is_champion[likeliest] = titles[likeliest] > 0
    score = counted.sums.score[:, None] / counted.count
    claim = counted.chance("playoff")[:, None] + 1e-9 * score  # the score only settles ties
    return seed_field(simulation.season, simulation.format, score, is_champion, simulation.stated, claim).ravel()
