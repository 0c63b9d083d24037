"""Ids for teams and games that have none."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lrmc.errors import LrmcError
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values.ids import ID_BITS, made_up_id

Pair = tuple[pl.Series, pl.Series]


def _spelling(name: str) -> str:
    """Accents and punctuation tell teams apart here. Made-up ids are hashes of this, so it must never change."""
    return unicodedata.normalize("NFKC", name).casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def team_ids(table: Table, given: Pair, names: Pair, must_match: pl.Series) -> Pair:
    """Each side's ids: the table's own where they are positive, otherwise made up from the names.

    A side with no id takes the one that its name has in other rows. A `must_match` row is refused if there is none.
    """
    if all(not ids.has_nulls() and (ids > 0).all() for ids in given):
        return given
    sides = pl.DataFrame({"id": pl.concat(given), "name": pl.concat(names)})
    has_own_labels = any(((ids <= 0) & must_match).any() for ids in given)
    if has_own_labels or not (sides["id"] > 0).any():
        ids = _from_names(sides)
    else:
        ids = _matched_by_name(sides)
        for side, side_names in zip((ids[: table.height], ids[table.height :]), names, strict=True):
            table.refuse(
                (side < 0) & must_match,
                "{!r} has no team id, though other teams do, and its name matches no single id. "
                "Give it one, or remove the id columns.",
                side_names,
            )
    return ids[: table.height], ids[table.height :]


def _from_names(sides: pl.DataFrame) -> pl.Series:
    """Where the table has ids of its own, two names with one id are one team, and one name with two ids is two."""
    teams = sides.unique().sort("name")
    key_of_label: dict[int, str] = {}
    for label, name in teams.drop_nulls().iter_rows():
        key_of_label.setdefault(label, _spelling(name))
    labels_of_key = defaultdict(list)
    for label, key in key_of_label.items():
        labels_of_key[key].append(label)

    ids, spellings = [], {_spelling(name) for name in teams["name"]}
    for label, name in teams.iter_rows():
        key = _spelling(name) if label is None else key_of_label[label]
        if label is None and key.removesuffix(".") in spellings:
            key = key.removesuffix(".")
        ids.append(made_up_id(f"{key}\n{label}" if len(labels_of_key.get(key, ())) > 1 else key))
    return _id_of_each_side(sides, teams, ids)


def _matched_by_name(sides: pl.DataFrame) -> pl.Series:
    teams = sides.unique()
    known = defaultdict(set)
    for team_id, name in teams.filter(pl.col("id") > 0).iter_rows():
        known[_spelling(name)].add(team_id)

    ids = []
    for team_id, name in teams.iter_rows():
        candidates = {team_id} if team_id and team_id > 0 else known[_spelling(name)]
        ids.append(min(candidates) if len(candidates) == 1 else made_up_id(_spelling(name)))
    return _id_of_each_side(sides, teams, ids)


def _id_of_each_side(sides: pl.DataFrame, teams: pl.DataFrame, ids: list[int]) -> pl.Series:
    teams = teams.with_columns(new_id=pl.Series(ids, dtype=pl.Int64))
    return sides.join(teams, on=["id", "name"], how="left", nulls_equal=True, maintain_order="left")["new_id"]


def with_game_ids(games: pl.DataFrame) -> pl.DataFrame:
    """Make missing ids from the time and the teams, so that a game keeps its id once it has a score."""
    if not games["game_id"].has_nulls():
        return games
    parts = ["season", "week", "kickoff", "home_team_id", "away_team_id"]
    state: NDArray[np.uint64] = np.zeros(games.height, dtype=np.uint64)
    for part in parts:
        state = _mix(state, games[part])
    # Games alike in all of those are numbered in order of score.
    fixtures = games.select("home_points", "away_points", "neutral_site", fixture=pl.Series(state))
    repeat = pl.int_range(pl.len()).over("fixture", order_by=["home_points", "away_points", "neutral_site"])
    if fixtures["fixture"].n_unique() == games.height:
        repeat = pl.repeat(0, pl.len())
    state = _mix(state, fixtures.select(repeat).to_series())
    made_up = -1 - (state >> np.uint64(64 - ID_BITS)).astype(np.int64)
    return games.with_columns(pl.col("game_id").fill_null(pl.Series(made_up)))


def _mix(state: NDArray[np.uint64], part: pl.Series) -> NDArray[np.uint64]:
    """SplitMix64, because polars' own hash changes between versions."""
    bits: NDArray[np.uint64] = part.cast(pl.Int64).fill_null(-1).to_numpy().view(np.uint64)
    state = state + bits
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        state ^= state >> np.uint64(shift)
        state *= np.uint64(factor)
    return state


def refuse_shared_game_ids(name: str, games: pl.DataFrame) -> None:
    """Rows with one id count as one game later on, so row numbers that restart must not pass for ids."""
    if games["game_id"].n_unique() == games.height:
        return
    teams = ("home_team_id", "away_team_id")
    distinct = games.with_columns(low=pl.min_horizontal(teams), high=pl.max_horizontal(teams)).unique(
        ["game_id", "season", "low", "high"], maintain_order=True
    )
    shared = distinct.filter(pl.col("game_id").is_duplicated()).sort("game_id", maintain_order=True)
    if shared.height:
        one, other = (
            f"{game['home_team']} v {game['away_team']} ({game['season']})"
            for game in shared.head(2).iter_rows(named=True)
        )
        raise LrmcError(
            f"{name}: the game id {shared['game_id'][0]} is on two different games, {one} and {other}. "
            "Make the ids unique, or remove their column."
        )


def refuse_mixed_team_ids(parts: Sequence[tuple[str, pl.DataFrame]]) -> None:
    """Publishers spell names differently, so matching across files would split some team in two."""
    if len(parts) < 2:
        return
    has_ids = {(games["home_team_id"] > 0).any(): name for name, games in parts if games.height}
    if len(has_ids) == 2:
        raise LrmcError(
            f"{has_ids[True]} has team ids and {has_ids[False]} has none, so one team could count as two. "
            "Give both the same ids, or use them separately."
        )
