"""Array types, and the linear algebra that the whole model shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack
from threadpoolctl import ThreadpoolController

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.int64]
type Bools = NDArray[np.bool_]
type Matrix = sparse.csr_array

# Up to this many unknowns, a dense solve is the faster.
DENSE_LIMIT = 600


_thread_pools = cache(ThreadpoolController)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The matrices are small, so more threads only wait for each other, and on a busy machine for far longer."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def totals(index: Ints, values: Floats | Bools, size: int) -> Floats:
    """The sum of `values` at each index."""
    return np.bincount(index, values, size).astype(np.float64, copy=False)


@dataclass(frozen=True)
class Entries:
    """A square matrix as a list of its entries, in which those at the same place add up.

    At the size of college football, arithmetic on scipy's sparse matrices takes longer than the solve itself.
    """

    row: Ints
    column: Ints
    value: Floats
    size: int

    def to_dense(self) -> Floats:
        """Stored by column, as LAPACK wants it."""
        return totals(self.column * self.size + self.row, self.value, self.size**2).reshape(self.size, self.size).T

    def to_sparse(self) -> Matrix:
        return sparse.csr_array((self.value, (self.row, self.column)), shape=(self.size, self.size))


def connected_groups(matrix: Entries) -> Ints:
    """Each index's group, where an entry joins its row and column. They are numbered from 0, by their lowest index."""
    leader = np.arange(matrix.size)
    one, other = matrix.row, matrix.column
    while (is_apart := one != other).any():
        one, other = one[is_apart], other[is_apart]
        # Of two leaders that an entry joins, the higher follows the lower, and its followers go with it.
        np.minimum.at(leader, np.maximum(one, other), np.minimum(one, other))
        while (leader[leader] != leader).any():
            leader = leader[leader]
        one, other = leader[one], leader[other]
    is_leader = leader == np.arange(matrix.size)
    return (np.cumsum(is_leader) - 1)[leader]


def solve(matrix: Entries, diagonal: Floats, right: Floats, is_positive_definite: bool = False) -> Floats:
    """Solve (matrix + diag(diagonal)) x = right. A positive definite system takes half the time."""
    if matrix.size > DENSE_LIMIT:
        return _solve_sparse(sparse.csr_array(matrix.to_sparse() + sparse.diags_array(diagonal)), right)

    system, each = matrix.to_dense(), np.arange(matrix.size)
    system[each, each] += diagonal
    if is_positive_definite:
        _, solution, failed = lapack.dposv(system, right, lower=True)
        # Rounding can spoil that property, and the general method does without it.
        if not failed:
            return np.asarray(solution)
    _, _, solution, failed = lapack.dgesv(system, right, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("Singular matrix")
    return np.asarray(solution)


def _solve_sparse(system: Matrix, right: Floats) -> Floats:
    jacobi = sparse.diags_array(1 / system.diagonal())
    solution, failed = sparse.linalg.bicgstab(system, right, x0=np.ones(len(right)), rtol=1e-13, maxiter=3000, M=jacobi)
    # Only a long, thin schedule stalls the iteration, and that shape is the one that factors cheaply.
    return np.asarray(sparse.linalg.spsolve(system.tocsc(), right) if failed else solution)
