"""Chains as rows of the `transition_matrix` table, and back."""

from itertools import pairwise

import numpy as np
import polars as pl

from lrmc.model.chain import Chain
from lrmc.model.numerics import Entries

# The values of the column `chain`.
POSTS, IN_SEASON = "published", "in_season"

type Chains = dict[tuple[int, str], Chain]  # by week and name


def to_rows(season: int, chains: Chains) -> pl.DataFrame:
    """Chain after chain, each in order of `from_team_id`."""
    weeks, names = zip(*chains, strict=True)
    whole = _side_by_side([chain.matrix for chain in chains.values()]).to_sparse().tocoo()
    # For each state of the whole:
    team_ids = np.concatenate([chain.team_ids for chain in chains.values()])
    row_weight = np.concatenate([chain.row_weight for chain in chains.values()])
    its_chain = np.repeat(np.arange(len(chains)), [chain.matrix.size for chain in chains.values()])
    return pl.DataFrame(
        {
            "season": np.full(whole.nnz, season, dtype=np.int32),
            "week": np.array(weeks, dtype=np.int32)[its_chain[whole.row]],
            "chain": pl.Series(names)[its_chain[whole.row]],
            "from_team_id": team_ids[whole.row],
            "to_team_id": team_ids[whole.col],
            "probability": whole.data,
            "row_weight": row_weight[whole.row],
        }
    )


def from_rows(rows: pl.DataFrame) -> Chains:
    """One season's chains, from rows in the order of `to_rows`. A chain with no games has none, and so is missing."""
    week, is_posts = rows["week"].to_numpy(), (rows["chain"] == POSTS).to_numpy()
    from_id, to_id, probability, row_weight = (
        rows[name].to_numpy() for name in ("from_team_id", "to_team_id", "probability", "row_weight")
    )
    starts = np.flatnonzero((week[1:] != week[:-1]) | (is_posts[1:] != is_posts[:-1])) + 1
    is_new_row = np.insert(from_id[1:] != from_id[:-1], 0, True)
    is_new_row[starts] = True
    chains = {}
    for start, end in pairwise([0, *starts.tolist(), rows.height]):
        its = slice(start, end)
        first_of_row = start + np.flatnonzero(is_new_row[its])
        team_ids = from_id[first_of_row]
        row, column = np.cumsum(is_new_row[its]) - 1, np.searchsorted(team_ids, to_id[its])
        matrix = Entries(row, column, probability[its], len(team_ids))
        chains[int(week[start]), rows["chain"][start]] = Chain(team_ids, row_weight[first_of_row], matrix)
    return chains


def _side_by_side(matrices: list[Entries]) -> Entries:
    """One matrix with these along its diagonal, so that a season's repeated entries are added up at once."""
    offsets = np.cumsum([0, *(matrix.size for matrix in matrices)])
    return Entries(
        np.concatenate([matrix.row + offset for matrix, offset in zip(matrices, offsets[:-1], strict=True)]),
        np.concatenate([matrix.column + offset for matrix, offset in zip(matrices, offsets[:-1], strict=True)]),
        np.concatenate([matrix.value for matrix in matrices]),
        int(offsets[-1]),
    )
