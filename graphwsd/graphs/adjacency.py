"""Simplification, sparsification and curvature of adjacency matrices."""

import numpy as np
from scipy.sparse import csr_array

from graphwsd.arrays.sparse import compute_entry_rows, keep_entries
from graphwsd.arrays.top_k import mask_top_k
from graphwsd.errors import InputError
from graphwsd.graphs.conversion import build_igraph, get_edge_arrays


def simplify_adjacency(matrix: csr_array) -> csr_array:
    """Drop loops and zeros, add up parallel edges, and keep the heavier of two reciprocal ones."""
    matrix = keep_entries(matrix, compute_entry_rows(matrix) != matrix.indices)
    if not (np.isfinite(matrix.data) & (matrix.data >= 0)).all():
        raise InputError("Some edge weights are negative or not finite. Drop those edges, or rescale them.")
    matrix = matrix.T.tocsr()  # sorts each row in linear time
    matrix.sum_duplicates()
    return matrix.maximum(matrix.T)


def build_top_k_adjacency(weights: np.ndarray, k: int, mutual: bool) -> csr_array:
    """Return the symmetric matrix of each node's `k` heaviest edges in the dense square `weights`."""
    n = len(weights)
    weights = np.fmax(weights, np.float32(0))  # a copy, in which NaN is no edge
    np.fill_diagonal(weights, 0)
    chosen = mask_top_k(weights, k)
    entries = np.flatnonzero(chosen & chosen.T if mutual else chosen | chosen.T)
    rows = entries // n
    columns = entries - rows * n
    # Matrix products are symmetric only up to rounding.
    data = np.maximum(weights.take(entries), weights.take(columns * n + rows), dtype=np.float64)
    indptr = np.searchsorted(rows, np.arange(n + 1))
    return csr_array((data, columns.astype(np.int32), indptr.astype(np.int32)), shape=(n, n))


def compute_curvature(adjacency: csr_array) -> np.ndarray:
    """Return each node's triangle count divided by its neighbour pair count, or 0 below degree 2."""
    sources, targets, _ = get_edge_arrays(adjacency)
    shares = build_igraph(adjacency.shape[0], sources, targets).transitivity_local_undirected(mode="zero")
    degrees = np.diff(adjacency.indptr).astype(np.float64)
    pairs = np.maximum(degrees * (degrees - 1) / 2, 1)
    # igraph rounds twice. One division of integers keeps 3 of 10 from falling below a threshold of 0.3.
    return np.rint(pairs * shares) / pairs
