"""Each game's state as far as its own row shows it, and the rows that repeat another."""

from datetime import datetime

import numpy as np
import polars as pl

from lrmc.model.games.timeline import State, days
from lrmc.model.numerics import Bools, Floats, Ints

_LAST_SEASON_WITH_TIES = 1995
_LOW_SCORING_TOTAL = 15  # in a league whose games average less, 0-0 and 1-0 are results


def with_states(games: pl.DataFrame, fetched_at: datetime) -> pl.DataFrame:
    """Add `state`, `is_repeat`, and the `reason` why a game is not an ordinary one. Only a result keeps its score."""

    def flag(name: str) -> Bools:
        column = games[name]
        return (column.fill_null(False) if column.has_nulls() else column).to_numpy()

    home, away = (games[f"{side}_points"].to_numpy().astype(np.float64) for side in ("home", "away"))
    season, completed, is_postponed = games["season"].to_numpy(), flag("completed"), flag("is_postponed")
    total = home + away
    # Both are indexed by the season's year.
    points, scored_games = np.bincount(season, np.nan_to_num(total)), np.bincount(season, total > 0)
    is_high_scoring = (points >= _LOW_SCORING_TOTAL * scored_games)[season]
    is_scoreless = (home == 0) & (away == 0)
    is_awarded = completed & is_high_scoring & np.isin(total, (1, 2)) & (home * away == 0)
    is_void = completed & is_scoreless & is_high_scoring & ~((season > 0) & (season <= _LAST_SEASON_WITH_TIES))
    is_fixture = is_scoreless & (games["kickoff_day"].to_numpy() > days(fetched_at))
    is_faulty = (
        (completed & np.isnan(total))
        | (home < 0)
        | (away < 0)
        | (games["home_team_id"] == games["away_team_id"]).to_numpy()
    )

    # The first that applies.
    rules = [
        (is_faulty & ~flag("home_is_fbs") & ~flag("away_is_fbs"), State.NOT_PLAYED, "is faulty, so it is left out"),
        (
            (flag("is_forfeit") | is_awarded) & (abs(home - away) > 0),
            State.FORFEIT,
            "was forfeited, so it counts in records only",
        ),
        (flag("is_forfeit"), State.NOT_PLAYED, "was forfeited, but no score says by whom"),
        (flag("cancelled") & ~is_postponed & ~(completed & (total > 0)), State.NOT_PLAYED, "was cancelled"),
        (is_fixture | (is_postponed & ~(total > 0)), State.TO_COME, None),
        (is_void, State.NOT_PLAYED, "ended 0-0, so it was cancelled"),
        (completed, State.FINAL, None),
        (~completed, State.TO_COME, None),
    ]
    holds, states, reasons = zip(*rules, strict=True)
    rule = np.argmax(holds, axis=0)
    is_decided = np.array([state in (State.FINAL, State.FORFEIT) for state in states])[rule]
    is_repeat = _repeats(games, rule, np.where(is_decided, home, 0), np.where(is_decided, away, 0))
    return games.with_columns(
        pl.when(pl.Series(is_decided)).then(pl.col("home_points", "away_points")),
        completed=is_decided,
        is_postponed=is_postponed,
        is_repeat=is_repeat,
        state=pl.Series([state.value for state in states]).gather(rule),
        reason=pl.Series([*reasons, "is listed twice, and counts once"]).gather(np.where(is_repeat, len(rules), rule)),
    )


def _repeats(games: pl.DataFrame, rule: Ints, home_points: Floats, away_points: Floats) -> Bools:
    """Of two copies the later is kept: the earlier is a bare date, from the older record."""
    home, away = games["home_team_id"].to_numpy(), games["away_team_id"].to_numpy()
    same = {
        "season": games["season"].to_numpy(),
        "rule": rule,
        "lower_id": np.minimum(home, away),
        "higher_id": np.maximum(home, away),
        "lower_ids_points": np.where(home < away, home_points, away_points),
        "total_points": home_points + away_points,
    }
    is_repeat = np.zeros(games.height, dtype=bool)
    # Most lists have no two rows alike, and counting them is far quicker than sorting them.
    if pl.DataFrame(same).hash_rows().n_unique() == games.height:
        return is_repeat

    game_id, kickoff = games["game_id"].to_numpy(), games["kickoff_day"].to_numpy()
    order = np.lexsort([game_id, kickoff, *same.values()])
    one, following = order[:-1], order[1:]
    apart = kickoff[following] - kickoff[one]
    # A Division I football team never plays twice in a day. For any other, two set times are two games.
    is_timed = (games["has_time"] & ~games["home_division"].is_in(["fbs", "fcs"]).fill_null(False)).to_numpy()
    is_doubleheader = is_timed[one] & is_timed[following] & (apart >= 1 / 24) & (kickoff[one] % 1 > 0)
    is_near = ((apart < 1) & ~is_doubleheader) | (game_id[following] == game_id[one])
    is_repeat[one] = is_near & np.all([each[one] == each[following] for each in same.values()], axis=0)
    return is_repeat
