"""Scoring forecasts: the rows of `Backtest.forecasts`."""

import polars as pl
from scipy.special import stdtrit

from lrmc.model.backtest.forecasts import MODEL, OWN, RATING
from lrmc.model.spread import cover

_margin, _forecast, _chance = pl.col("margin"), pl.col("home_margin"), pl.col("home_win_probability")
_home_won = (_margin.sign() + 1) / 2
_against_spread = cover(_forecast, pl.col("market_home_margin"), _margin)
_has_total = pl.col("market_total").is_not_null()
_miss, _is_rating = (_margin - _forecast).abs(), pl.col("system") == RATING
# Taken game by game, so that the luck which two systems share drops out of the standard error.
_extra_miss = pl.when(~_is_rating).then(_miss - pl.when(_is_rating).then(_miss).max().over("game_id"))
_USERS_SYSTEMS = {OWN: "Your forecasts miss", MODEL: "Your model misses"}


def accuracy(forecasts: pl.DataFrame, *by: str) -> pl.DataFrame:
    """A tie, or a forecast of exactly even, is half a winner picked."""
    paired = forecasts.with_columns(extra_miss=_extra_miss)
    return paired.group_by(*by, "system", maintain_order=True).agg(
        games=pl.len(),
        winners=((_margin.sign() * _forecast.sign() + 1) / 2).mean(),
        mae=_miss.mean(),
        rmse=((_margin - _forecast) ** 2).mean().sqrt(),
        brier=((_home_won - _chance) ** 2).mean(),
        # On the games with an over/under, if any has one.
        total_mae=(pl.col("total") - pl.col("total_points")).abs().filter(_has_total | ~_has_total.any()).mean(),
        spread_wins=(_against_spread > 0).sum(),
        spread_losses=(_against_spread < 0).sum(),
        mae_difference=pl.col("extra_miss").mean(),
        mae_difference_se=pl.col("extra_miss").std() / pl.len().sqrt(),
    )


def verdicts(overall: pl.DataFrame) -> list[str]:
    """A sentence for each of the user's own systems in `accuracy`'s table."""
    own = overall.filter(pl.col("system").is_in(list(_USERS_SYSTEMS)))
    return [_verdict(*row) for row in own.select("system", "games", "mae_difference", "mae_difference_se").rows()]


def _verdict(system: str, games: int, difference: float, error: float | None) -> str:
    misses, size = _USERS_SYSTEMS[system], f"{abs(difference):.2f}"
    if error is None:
        return f"{misses} {'more' if difference > 0 else 'no more'} than {RATING}, but one game says nothing."
    # Student's t at 95%: about two standard errors, and more for a few games.
    is_clear = abs(difference) > max(stdtrit(games - 1, 0.975) * error, 0.005)
    finding = (
        f"{'worse' if difference > 0 else 'better'} by more than luck explains" if is_clear else "too close to call"
    )
    amount = f"{size} points a game {'more' if difference > 0 else 'less'} than" if float(size) else "as much as"
    return f"{misses} by {amount} {RATING} over {games:,} games, with a standard error of {error:.2f}: {finding}."


def calibration(forecasts: pl.DataFrame) -> pl.DataFrame:
    """How often the home side won, in each tenth of its forecast chance."""
    low = (_chance * 10).floor().clip(0, 9).cast(pl.Int32) * 10
    return (
        forecasts.group_by("system", tenth=pl.format("{}-{}%", low, low + 10))
        .agg(
            games=pl.len(),
            predicted=_chance.mean(),
            observed=_home_won.mean(),
            standard_error=(_chance * (1 - _chance)).sum().sqrt() / pl.len(),
        )
        .sort("system", "predicted")
    )
