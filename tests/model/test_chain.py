import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from lrmc.errors import LrmcError
from lrmc.model import matrix, numerics
from lrmc.model.chain import Chain, build_chain, steady_state
from lrmc.model.games.regression import Regression
from lrmc.model.games.results import Results


def chain_of(chances):
    row, column = np.nonzero(chances)
    entries = numerics.Entries(row, column, np.array(chances)[row, column], len(chances))
    return Chain(np.arange(len(chances)), np.ones(len(chances)), entries)


def test_part_ones_two_state_chain():
    assert steady_state(chain_of([[0.5, 0.5], [0.7, 0.3]]))[0] == pytest.approx([7 / 12, 5 / 12])


def test_part_ones_periodic_chain_has_a_stationary_distribution():
    assert steady_state(chain_of([[0.5, 0.5, 0], [0, 0, 1], [0, 1, 0]]))[0] == pytest.approx([0, 0.5, 0.5])


def test_one_game_by_hand():
    chain = build_chain(np.array([7, 8, 9]), np.array([0]), np.array([2]), np.array([0.8]), np.array([1.0]))
    assert chain.team_ids.tolist() == [7, 9]
    assert chain.matrix.to_dense().ravel() == pytest.approx([0.8, 0.2, 0.8, 0.2])
    assert steady_state(chain)[0] == pytest.approx([0.8, 0.2])


def test_groups_that_never_meet_share_by_size():
    chain = build_chain(np.arange(5), np.array([0, 2, 3]), np.array([1, 3, 4]), np.array([0.9, 0.6, 0.3]), np.ones(3))
    shares, groups = steady_state(chain)
    assert groups.tolist() == [2, 2, 1, 1, 1]
    assert [shares[:2].sum(), shares[2:].sum()] == pytest.approx([2 / 5, 3 / 5])


@pytest.mark.parametrize("reach", [1, 700], ids=["a line", "well mixed"])
def test_sparse_and_dense_solvers_agree(reach, monkeypatch):
    random, size = np.random.default_rng(3), 1500
    home = np.tile(np.arange(size - reach), 3)
    away = home + random.integers(1, reach + 1, len(home))
    chain = build_chain(np.arange(size), home, away, random.uniform(0.3, 0.7, len(home)), np.ones(len(home)))
    by_sparse = steady_state(chain)[0]
    monkeypatch.setattr(numerics, "DENSE_LIMIT", size)
    assert by_sparse == pytest.approx(steady_state(chain)[0], rel=1e-6)


def test_chains_come_back_from_their_rows_with_a_rematch_as_one_entry():
    team_ids, r = np.array([-4, 7, 9]), np.array([0.8, 0.4, 0.7])
    rematch = build_chain(team_ids, np.array([0, 1, 1]), np.array([1, 0, 2]), r, np.array([1, 0.5, 1]))
    one_game = build_chain(team_ids, np.array([2]), np.array([0]), r[:1], np.ones(1))
    chains = {(1, matrix.POSTS): one_game, (1, matrix.IN_SEASON): rematch, (2, matrix.IN_SEASON): one_game}
    rows = matrix.to_rows(2024, chains)
    assert rows.height == 4 + 7 + 4
    back = matrix.from_rows(rows)
    assert list(back) == list(chains)
    for key, chain in chains.items():
        assert back[key].team_ids.tolist() == chain.team_ids.tolist()
        assert back[key].row_weight.tolist() == chain.row_weight.tolist()
        assert back[key].matrix.to_dense() == pytest.approx(chain.matrix.to_dense())


@pytest.mark.parametrize("dense_limit", [0, 600])
def test_the_regression_is_weighted_least_squares_with_the_priors_as_games(dense_limit, monkeypatch):
    monkeypatch.setattr(numerics, "DENSE_LIMIT", dense_limit)
    random, teams, count = np.random.default_rng(5), 8, 40
    home = random.integers(0, teams, count)
    away = (home + random.integers(1, teams, count)) % teams
    games = Results(home, away, random.normal(0, 14, count), random.random(count) < 0.8, np.ones(count, dtype=int))
    weight, prior, prior_weight = random.random(count), random.normal(0, 5, teams + 1), random.random(teams + 1)

    terms = np.vstack([np.column_stack([games.sides(teams).toarray(), games.at_home]), np.eye(teams + 1)])
    root = np.sqrt(np.append(weight, prior_weight))
    expected = np.linalg.lstsq(terms * root[:, None], np.append(games.margin, prior) * root)[0]
    regression = Regression(games, teams, away_sign=-1, shared=1.0 * games.at_home)
    assert regression.fit(games.margin, weight, prior, prior_weight) == pytest.approx(expected)


def test_a_system_wrongly_taken_for_positive_definite_is_still_solved():
    swap = numerics.Entries(np.array([0, 1]), np.array([1, 0]), np.ones(2), 2)
    assert numerics.solve(swap, np.zeros(2), np.array([3.0, 5.0]), is_positive_definite=True).tolist() == [5, 3]


@pytest.mark.parametrize("links", [0, 100, 250, 2000])
def test_connected_groups_are_scipys(links):
    row, column = np.random.default_rng(links).integers(0, 400, (2, links))
    entries = numerics.Entries(row, column, np.ones(links), 400)
    expected = connected_components(entries.to_sparse(), directed=False)[1]
    assert numerics.connected_groups(entries).tolist() == expected.tolist()


def test_a_chain_with_two_ends_has_no_single_steady_state():
    with pytest.raises(LrmcError, match="no single steady state"):
        steady_state(chain_of([[1, 0, 0], [0.5, 0, 0.5], [0, 0, 1]]))
