"""`season_odds` and `game_odds`: the simulations, counted."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from lrmc.model.constants import FEWEST_MEMBERS
from lrmc.model.games.league import Window
from lrmc.model.games.timeline import Stage
from lrmc.model.numerics import Floats, Ints, totals
from lrmc.model.odds.conferences import counts_in_standings
from lrmc.model.odds.formats import BYES, FIELD, format_season, seed_field
from lrmc.model.odds.records import countable_wins, is_bowl_eligible, records
from lrmc.model.odds.settled import bowl_is_settled, races_settled
from lrmc.model.odds.simulation import Batch, Simulation

SIMULATIONS = 20_000
MAX_ODDS_TEAMS = 3_000
_PLAYOFF_COLUMNS = "playoff", "bye", "national_title", "likely_seed"


@dataclass(frozen=True)
class Odds:
    teams: pl.DataFrame  # best first
    games: pl.DataFrame  # most at stake first


def has_odds(window: Window) -> bool:
    return window.league.has_playoff and FIELD <= window.season.is_ranked.sum() <= MAX_ODDS_TEAMS


def count_odds(
    simulation: Simulation, seed: int = 0, supposed: Mapping[int, bool] | None = None, count: int = 0
) -> Odds:
    """`supposed` says, for some games by their row in `simulation.season`, whether the home side wins."""
    count, sums = count or SIMULATIONS, defaultdict[str, Floats](lambda: np.zeros(1))
    for batch in simulation.batches(count, seed, supposed or {}):
        for name, values in (_team_sums(batch) | _game_sums(simulation, batch)).items():
            sums[name] = sums[name] + values
    means: dict[str, Floats] = {name: total / count for name, total in sums.items()}
    return Odds(_teams(simulation, means), _games(simulation, means))


def weekly_odds(as_of: Callable[[int], Simulation], week: int, seed: int = 0) -> Odds:
    """With the change since the week before, which after selection day is no news."""
    simulations = [as_of(week)]
    if week and not simulations[0].season.stage(week - 1).is_after_selection:
        simulations.append(as_of(week - 1))
    with ThreadPoolExecutor() as threads:
        now, *earlier = threads.map(partial(count_odds, seed=seed), simulations)
    change = pl.lit(None, pl.Float64)
    if earlier:
        before = dict(earlier[0].teams.select("team_id", "playoff").rows())
        change = pl.col("playoff") - pl.col("team_id").replace_strict(before)
    return Odds(now.teams.with_columns(playoff_change=change), now.games)


def win_interval(chances: Floats) -> tuple[Ints, Ints]:
    """The ends of the 80% interval, from the chance at [team, wins]."""
    at_most = chances.cumsum(axis=1)
    return (at_most <= 0.1 + 1e-9).sum(axis=1), (at_most < 0.9 - 1e-9).sum(axis=1)


def _team_sums(batch: Batch) -> dict[str, Floats]:
    world, titles, size = batch.world, batch.titles, batch.world.season.size
    moment = world.moment
    regular = records(world, moment.is_scheduled)
    wins = regular.wins.astype(np.int64)
    most = int((regular.wins + regular.losses).max())
    by_simulation = {
        "expected_losses": regular.losses,
        "expected_conference_wins": records(world, counts_in_standings(moment)).wins,
        "bowl_eligible": is_bowl_eligible(countable_wins(world, moment.is_scheduled), regular.losses),
        "win_out": records(world, moment.is_to_come & world.season.is_regular).losses == 0,
        "title_game": titles.opponent >= 0,
        "conference_title": titles.is_first,
        "is_champion": titles.is_champion,
        "score": batch.score,
    }
    return {
        **{name: values.sum(axis=1, dtype=np.float64) for name, values in by_simulation.items()},
        "by_wins": np.array([np.bincount(team, minlength=most + 1) for team in wins], dtype=np.float64),
        "by_seed": np.array([np.bincount(teams, minlength=size) for teams in batch.seeds], dtype=np.float64),
        "national_title": np.bincount(batch.champion, minlength=size) * 1.0,
    }


def _coming(simulation: Simulation) -> Ints:
    """The next games that the committee will see."""
    season, moment = simulation.season, simulation.moment
    is_next = (
        season.games["is_next"].to_numpy()
        if moment.week >= season.last_week
        else season.schedule.week == moment.week + 1
    )
    return np.flatnonzero(is_next & moment.is_to_come & (season.schedule.week <= season.title_week) & season.is_regular)


def _game_sums(simulation: Simulation, batch: Batch) -> dict[str, Floats]:
    rows, is_in = _coming(simulation), batch.is_in_playoff
    games, home_wins = simulation.season.schedule[rows], batch.world.home_wins[rows] == 1
    both = {
        "home_wins": home_wins,
        "home_wins_and_is_in": home_wins & is_in[games.home],
        "away_loses_and_is_in": home_wins & is_in[games.away],
    }
    return {name: values.sum(axis=1, dtype=np.float64) for name, values in both.items()}


def _teams(simulation: Simulation, means: dict[str, Floats]) -> pl.DataFrame:
    season, moment, size = simulation.season, simulation.moment, simulation.season.size
    counted = counts_in_standings(moment)
    played = season.schedule[counted & moment.is_known].both_ways()
    has_games_left = season.schedule[moment.is_to_come & season.is_regular].games_played(size) > 0
    playoff, (low, high) = means["by_seed"].sum(axis=0), win_interval(means["by_wins"])
    place_is_settled, title_is_settled = races_settled(moment, simulation.races)
    has_lost = np.isin(np.arange(size), _postseason_losers(simulation))

    columns = {
        "expected_wins": means["by_wins"] @ np.arange(means["by_wins"].shape[1]),
        "wins_low": low,
        "wins_high": high,
        "bowl_eligible": means["bowl_eligible"],
        "conference_title": means["conference_title"],
        "playoff": playoff,
        "bye": means["by_seed"][:BYES].sum(axis=0),
        "national_title": means["national_title"],
        "playoff_format": np.full(size, format_season(season.year)),
        "expected_losses": means["expected_losses"],
        "conference_wins": totals(played.home, played.margin > 0, size).astype(np.int32),
        "conference_losses": totals(played.home, played.margin < 0, size).astype(np.int32),
        "expected_conference_wins": means["expected_conference_wins"],
        "expected_conference_losses": season.schedule[counted].games_played(size) - means["expected_conference_wins"],
        "title_game": means["title_game"],
        "win_out": pl.Series(np.where(has_games_left, means["win_out"], np.nan), nan_to_null=True),
        "likely_seed": pl.Series(_likely_seeds(simulation, means), nan_to_null=True).cast(pl.Int32),
        "is_bowl_settled": bowl_is_settled(moment),
        "is_title_game_settled": place_is_settled,
        "is_conference_settled": title_is_settled,
        "is_playoff_settled": _playoff_is_settled(simulation, playoff, means["is_champion"] * title_is_settled),
        "is_bye_settled": simulation.is_field_known
        | (simulation.format.byes_for_champions & title_is_settled & (means["is_champion"] == 0)),
        "has_title_race": (season.conference_numbers > 0)
        & (np.bincount(season.conference_numbers)[season.conference_numbers] >= FEWEST_MEMBERS),
        "is_national_title_settled": has_lost
        | simulation.is_field_known & ((playoff == 0) | (season.stage(moment.week) == Stage.OVER)),
    }
    table = season.teams.select(
        pl.lit(season.year).alias("season"), pl.lit(moment.week).alias("week"), pl.all(), **columns
    )
    if (
        not simulation.is_field_known
        and len(simulation.stated) < FIELD - BYES
        and season.stage(moment.week) == Stage.OVER
    ):
        # The playoff is over, and nothing says who was in it.
        table = table.with_columns(pl.when(False).then(pl.col(_PLAYOFF_COLUMNS)))
    return table.filter(season.is_ranked).sort(
        "national_title", "playoff", "expected_wins", descending=True, maintain_order=True
    )


def _postseason_losers(simulation: Simulation) -> Ints:
    sides = simulation.season.schedule[simulation.moment.is_known & ~simulation.season.is_regular].both_ways()
    return sides.home[sides.margin < 0]


def _playoff_is_settled(simulation: Simulation, playoff: Floats, is_sure_champion: Floats) -> Floats:
    """Until the field is known, only for a stated seed or a champion whose conference has a place of its own."""
    season = simulation.season
    is_named = season.conferences.is_in(simulation.format.named_champions).fill_null(False).to_numpy()
    is_stated = np.isin(np.arange(season.size), list(simulation.stated.values()))
    return simulation.is_field_known | is_stated | (is_named & (is_sure_champion == 1))


def _likely_seeds(simulation: Simulation, means: dict[str, Floats]) -> Floats:
    """A field that follows the rules: each conference's likeliest champion wins, and the likeliest others join."""
    season = simulation.season
    is_champion = np.zeros((season.size, 1), dtype=bool)
    for race in simulation.races:
        likeliest = race.members[means["is_champion"][race.members].argmax()]
        is_champion[likeliest] = means["is_champion"][likeliest] > 0
    chance, score = means["by_seed"].sum(axis=0)[:, None], means["score"][:, None]
    claim = chance + 1e-9 * score  # the score only settles ties
    field = seed_field(season, simulation.format, score, is_champion, simulation.stated, claim).ravel()
    seeds = np.full(season.size, np.nan)
    seeds[field] = np.arange(1, FIELD + 1)
    return seeds


def _games(simulation: Simulation, means: dict[str, Floats]) -> pl.DataFrame:
    season, rows = simulation.season, _coming(simulation)
    games, playoff, home_wins = season.schedule[rows], means["by_seed"].sum(axis=0), means["home_wins"]
    home_in, away_in = means["home_wins_and_is_in"], means["away_loses_and_is_in"]
    # NaN for a result that no simulation had.
    with np.errstate(invalid="ignore", divide="ignore"):
        chances = {
            "home_playoff": playoff[games.home],
            "home_playoff_if_win": home_in / home_wins,
            "home_playoff_if_loss": (playoff[games.home] - home_in).round(12) / (1 - home_wins),
            "away_playoff": playoff[games.away],
            "away_playoff_if_win": (playoff[games.away] - away_in).round(12) / (1 - home_wins),
            "away_playoff_if_loss": away_in / home_wins,
        }
    swing = {side: pl.col(f"{side}_playoff_if_win") - pl.col(f"{side}_playoff_if_loss") for side in ("home", "away")}
    chance = pl.Series(home_wins)
    return (
        season.games[rows]
        .select("game_id", "season", "week", "home_team_id", "home_team", "away_team_id", "away_team", "neutral_site")
        .with_columns(*(pl.Series(name, values.clip(0, 1), nan_to_null=True) for name, values in chances.items()))
        # The playoff chance that the two sides can expect to gain or lose by the result.
        .with_columns(stakes=(2 * chance * (1 - chance) * (swing["home"].abs() + swing["away"].abs())).fill_null(0))
        .sort("stakes", descending=True, maintain_order=True)
    )
