"""What each team needs: its odds by record and by seed, after each game's result, and whom it may meet."""

import numpy as np
import polars as pl

from lrmc.model.constants import FEWEST_SIMULATIONS
from lrmc.model.numerics import Floats, Ints
from lrmc.model.odds.counting import PRIZES, TITLE_GAME, Tally, watched_games

_GAME = "game_id", "season", "week", "home_team_id", "home_team", "away_team_id", "away_team", "neutral_site"
_OTHER_GAMES = 6  # for each team
_LEAST_SWING = 1 / 100
_STANDARD_ERRORS = 4  # of hundreds of games, some would seem to matter by chance


def seed_odds(tally: Tally) -> pl.DataFrame:
    team, seed = np.nonzero(tally.sums.by_seed.T)
    return _of_teams(tally, team, seed=seed + 1, chance=tally.sums.by_seed[seed, team] / tally.count)


def record_odds(tally: Tally) -> pl.DataFrame:
    season, moment, by_wins = tally.simulation.season, tally.simulation.moment, tally.sums.by_wins
    team, wins = np.nonzero(by_wins * season.is_ranked[:, None])
    losses = season.schedule[moment.is_scheduled].games_played(season.size)[team] - wins
    prizes = {prize: _given(tally.sums.prizes[prize].by_wins, by_wins)[team, wins] for prize in PRIZES}
    return _of_teams(tally, team, wins=wins, losses=losses, chance=by_wins[team, wins] / tally.count, **prizes)


def opponent_odds(tally: Tally) -> pl.DataFrame:
    teams, parts = tally.simulation.season.teams, []
    for number, name in enumerate([TITLE_GAME, *tally.simulation.format.rounds]):
        pairs = tally.sums.pairs[name].tocoo()
        is_seen = pairs.data >= min(FEWEST_SIMULATIONS, tally.count)
        opponents = teams[pairs.col[is_seen]].select(opponent_id="team_id", opponent="team")
        rows = _of_teams(tally, pairs.row[is_seen], chance=pairs.data[is_seen] / tally.count).hstack(opponents)
        parts.append(rows.with_columns(round=pl.lit(name), round_number=number))
    return pl.concat(parts).sort("team_id", "round_number", -pl.col("chance"), "opponent_id")


def team_game_odds(tally: Tally) -> pl.DataFrame:
    """A team's own games to come, and the others that surely move its odds the most."""
    simulation, sums = tally.simulation, tally.sums
    season, left, watched = simulation.season, np.flatnonzero(simulation.moment.is_to_come), watched_games(simulation)
    games = season.schedule[left]
    own = _after_each_result(
        tally,
        np.append(games.home, games.away),
        np.tile(left, 2),
        {prize: sums.prizes[prize].with_own_home_win.ravel() for prize in PRIZES},
    )

    team, game = (each.ravel() for each in np.meshgrid(np.arange(season.size), watched, indexing="ij"))
    others = _after_each_result(
        tally, team, game, {prize: sums.prizes[prize].with_other_home_win.ravel() for prize in PRIZES}
    )
    swings = []
    for prize in PRIZES:
        now, swing = pl.col(prize), (pl.col(f"{prize}_if_home_wins") - pl.col(f"{prize}_if_away_wins")).abs()
        error = (
            now * (1 - now) / (tally.count * pl.col("home_win_probability") * (1 - pl.col("home_win_probability")))
        ).sqrt()
        swings.append(pl.when(swing > pl.max_horizontal(_LEAST_SWING, _STANDARD_ERRORS * error)).then(swing))
    others = others.filter(~pl.col("is_own")).with_columns(swing=pl.max_horizontal(swings)).drop_nulls("swing")
    others = others.sort("swing", "row", descending=True).group_by("team_id", maintain_order=True).head(_OTHER_GAMES)

    rows = pl.concat([own, others.select(own.columns)]).filter("is_ranked")
    about = season.games.select(_GAME).drop("season")[rows["row"]]
    return rows.drop("row", "is_ranked", *PRIZES).hstack(about).sort("team_id", maintain_order=True)


def game_odds(tally: Tally) -> pl.DataFrame:
    """The next games that the committee will see."""
    season, moment = tally.simulation.season, tally.simulation.moment
    is_next = (
        season.games["is_next"].to_numpy()
        if moment.week >= season.last_week
        else season.schedule.week == moment.week + 1
    )
    is_coming = is_next & moment.is_to_come & (season.schedule.week <= season.title_week) & season.is_regular
    games, among = season.schedule[is_coming], is_coming[moment.is_to_come]
    home_wins, rows = tally.sums.home_wins[among], season.games.filter(is_coming).select(_GAME)
    is_in_a_race = pl.Series((tally.simulation.is_in_standings | season.is_title_game)[is_coming])

    for prize, stakes in ("playoff", "stakes"), ("conference_title", "conference_stakes"):
        expected_move = np.zeros(len(games))
        columns: dict[str, Floats] = {}
        for side, team, with_home_win in zip(
            ("home", "away"),
            (games.home, games.away),
            tally.sums.prizes[prize].with_own_home_win[:, among],
            strict=True,
        ):
            often = tally.sums.prizes[prize].won[team]
            if_home, if_away = _given(with_home_win, home_wins), _given(often - with_home_win, tally.count - home_wins)
            if_win, if_loss = (if_home, if_away) if side == "home" else (if_away, if_home)
            columns |= {
                f"{side}_{prize}": often / tally.count,
                f"{side}_{prize}_if_win": if_win,
                f"{side}_{prize}_if_loss": if_loss,
            }
            # 2 p (1 - p) times the swing, which needs no division by a rare result's count.
            expected_move += 2 * np.abs(with_home_win - often * home_wins / tally.count) / tally.count
        values = (pl.Series(name, each, nan_to_null=True) for name, each in (columns | {stakes: expected_move}).items())
        rows = rows.with_columns(
            each if prize == "playoff" else pl.when(is_in_a_race).then(each).alias(each.name) for each in values
        )
    return rows.sort("stakes", descending=True, maintain_order=True)


def _after_each_result(tally: Tally, team: Ints, row: Ints, with_home_win: dict[str, Floats | Ints]) -> pl.DataFrame:
    season = tally.simulation.season
    home_wins = tally.sums.home_wins[np.cumsum(tally.simulation.moment.is_to_come)[row] - 1]
    columns = {
        "row": row,
        "is_ranked": season.is_ranked[team],
        "is_own": (season.schedule.home[row] == team) | (season.schedule.away[row] == team),
        "home_win_probability": home_wins / tally.count,
    }
    for prize, both in with_home_win.items():
        columns[prize] = tally.chance(prize)[team]
        columns[f"{prize}_if_home_wins"] = _given(both, home_wins)
        columns[f"{prize}_if_away_wins"] = _given(tally.sums.prizes[prize].won[team] - both, tally.count - home_wins)
    return _of_teams(tally, team, **columns)


def _given(both: Floats | Ints, condition: Ints) -> Floats:
    """NaN where the condition held in too few simulations."""
    return np.where(condition >= FEWEST_SIMULATIONS, both.astype(np.float64) / condition.clip(1), np.nan)


def _of_teams(tally: Tally, team: Ints, **columns: np.ndarray) -> pl.DataFrame:
    season = tally.simulation.season
    about = {"season": np.full(len(team), season.year), "team_id": season.team_ids[team]}
    return pl.DataFrame(about | columns, nan_to_null=True)
