"""`lrmc_rating`: the chain as the posts and papers publish it."""

from dataclasses import replace

import numpy as np

from lrmc.model.chain import Chain, build_chain, steady_state
from lrmc.model.games.season import Season
from lrmc.model.lrmc.methods import Rule
from lrmc.model.numerics import Floats


def posts_chain(season: Season, week: int, rule: Rule, non_fbs: str = "ignored") -> Chain:
    games = (
        season.ranked_results if non_fbs == "ignored" else season.schedule[season.is_played & season.has_ranked_side]
    )
    games = games[games.week <= week]
    if non_fbs == "pooled":
        state = np.where(season.is_ranked, np.arange(season.size), np.argmin(season.is_ranked))
        games = replace(games, home=state[games.home], away=state[games.away])
    return build_chain(season.team_ids, games.home, games.away, rule.r(games), np.ones(len(games)))


def lrmc_ratings(season: Season, chain: Chain | None) -> tuple[Floats, Floats]:
    """Each team's `lrmc_rating` and schedule group; NaN for a team with no game in the chain."""
    rating, group = np.full((2, season.size), np.nan)
    if chain is not None and len(chain.team_ids):
        teams = np.searchsorted(season.team_ids, chain.team_ids)
        rating[teams], group[teams] = steady_state(chain)
        # The posts multiply by the countdown n, n - 1, ..., 1, whose sum this is.
        rated = rating[teams[season.is_ranked[teams]]]
        rating *= len(rated) * (len(rated) + 1) / 2 / rated.sum()
    return rating, group


def log_strengths(season: Season, chain: Chain) -> Floats:
    """The steady state per game played, as a logarithm about 0, which a regression can turn into points."""
    strengths = np.zeros(season.size)
    if len(chain.team_ids):
        teams = np.searchsorted(season.team_ids, chain.team_ids)
        level = np.log(steady_state(chain)[0] / chain.row_weight)
        strengths[teams] = level - level[season.is_ranked[teams]].mean()
    return strengths
