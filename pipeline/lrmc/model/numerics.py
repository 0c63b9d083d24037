"""Array routines that the model shares: the logistic curve, linear systems and connected groups."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

# Up to here a dense solve takes less time than importing SciPy.
DENSE_LIMIT = 600


def logistic(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(x / 2)


def totals(index: Ints, values: Floats | Bools, size: int) -> Floats:
    """The sum of `values` at each index."""
    return np.bincount(index, values, size).astype(np.float64, copy=False)


def solve(rows: Ints, columns: Ints, values: Floats, right: Floats) -> Floats:
    """Solve A x = right, where A is given by its entries and repeated entries add up."""
    size = len(right)
    if size <= DENSE_LIMIT:
        dense = totals(rows * size + columns, values, size * size).reshape(size, size)
        return np.linalg.solve(dense, right).astype(np.float64, copy=False)

    from scipy import sparse
    from scipy.sparse.linalg import bicgstab, spsolve

    matrix = sparse.csr_array((values, (rows, columns)), shape=(size, size))
    jacobi = sparse.diags_array(1 / matrix.diagonal())
    solution, failed = bicgstab(matrix, right, x0=np.ones(size), rtol=1e-13, maxiter=3000, M=jacobi)
    # Only a long, thin schedule stalls the iteration, and that shape is the one that factors cheaply.
    return np.asarray(spsolve(matrix.tocsc(), right) if failed else solution)


def connected_groups(first: Ints, second: Ints, size: int) -> Ints:
    """Label each node with the lowest node that the edges join it to.

    SciPy has this too, but its import would double the time of the quick commands.
    """
    label = np.arange(size)
    while (apart := label[first] != label[second]).any():
        first, second = first[apart], second[apart]
        one, other = label[first], label[second]
        np.minimum.at(label, np.maximum(one, other), np.minimum(one, other))
        while (label[label] != label).any():
            label = label[label]
    return label
