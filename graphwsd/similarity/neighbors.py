"""A measure applied to one pair of vectors, or to every row of a matrix to find its nearest."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import Matrix, get_stored_values, validate_matrix
from graphwsd.arrays.top_k import largest_per_row
from graphwsd.errors import InputError
from graphwsd.parallel import map_shards
from graphwsd.similarity.inverted_index import RowIndex
from graphwsd.similarity.measures import MEASURES
from graphwsd.validation import check_choice, check_integer

DENSE_BLOCK_ROWS = 256
SPARSE_BLOCK_ROWS = 96


def compare(a: Any, b: Any, measure: str = "cosine") -> float:
    """Compute the similarity or distance of two vectors.

    Args:
        a: A sparse or dense vector.
        b: A vector of the same length.
        measure: A key of `MEASURES`.

    Returns:
        The score.

    Example:
        >>> round(compare([300, 75], [133, 200]), 3)
        0.739
    """
    a, b = _validate_vector(a), _validate_vector(b)
    return float(_build_scorer(a, b, measure)(slice(0, 1))[0, 0])


def top_k(
    matrix: Any, k: int = 200, measure: str = "cosine", *, queries: Any = None, n_jobs: int | None = -1
) -> sparse.csr_array:
    """Find each row's `k` nearest other rows. Ties go to the lower index.

    A similarity of 0 is omitted, so a row may have fewer than `k` entries. A distance of 0 is a stored entry:
    read distances through `indices` and `data`, since `toarray` and `nonzero` lose it.

    Args:
        matrix: Sparse or dense, of shape (row_count, feature_count).
        k: The number of neighbours.
        measure: A key of `MEASURES`.
        queries: Rows whose neighbours in `matrix` are found instead, with none excluded.
        n_jobs: The number of threads; -1 uses all cores.

    Returns:
        A CSR array of scores, of shape (query_count, row_count), with sorted indices. Similarities of float32
        rows are float32.
    """
    check_integer("k", k, minimum=0)
    among_itself = queries is None
    matrix = validate_matrix(matrix)
    queries = matrix if among_itself else validate_matrix(queries)
    score = _build_scorer(queries, matrix, measure)
    shape = queries.shape[0], matrix.shape[0]
    if 0 in shape:
        return sparse.csr_array(shape)
    k = min(k, shape[1] - among_itself)
    is_distance = MEASURES[measure].is_distance

    def select_nearest(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        nearness = -score(rows) if is_distance else score(rows)
        if among_itself:
            np.fill_diagonal(nearness[:, rows], -np.inf)
        return largest_per_row(nearness, k)

    step = DENSE_BLOCK_ROWS if _can_use_blas(queries, matrix, measure) else SPARSE_BLOCK_ROWS
    blocks = [slice(start, start + step) for start in range(0, shape[0], step)]
    results = map_shards(
        select_nearest, blocks, n_jobs=n_jobs, threads=True, description="Finding neighbours"
    )
    columns, values = (np.concatenate(parts, axis=None) for parts in zip(*results, strict=True))
    starts = np.arange(shape[0] + 1) * k
    neighbors = sparse.csr_array((-values if is_distance else values, columns, starts), shape)
    if not is_distance:
        neighbors.eliminate_zeros()
    neighbors.sort_indices()
    return neighbors


def _validate_vector(vector: Any) -> Matrix:
    vector = vector if sparse.issparse(vector) else np.asarray(vector)
    row = validate_matrix(vector.reshape(1, vector.shape[0]) if vector.ndim == 1 else vector)
    if row.shape[0] != 1:
        raise InputError(f"a and b must be two vectors, got {row.shape[0]} rows. For a matrix, use top_k.")
    return row


def _can_use_blas(queries: Matrix, matrix: Matrix, measure: str) -> bool:
    return measure == "cosine" and not sparse.issparse(queries) and not sparse.issparse(matrix)


def _build_scorer(queries: Matrix, matrix: Matrix, name: str) -> Callable[[slice], np.ndarray]:
    """Return a function from a slice of `queries` to their scores against every row of `matrix`."""
    _check_comparable(queries, matrix, name)
    if _can_use_blas(queries, matrix, name):
        right = MEASURES[name].prepare(matrix)
        left = right if queries is matrix else MEASURES[name].prepare(queries)
        return lambda rows: left[rows] @ right.T
    index = RowIndex(matrix, name, np.result_type(queries.dtype, matrix.dtype))
    prepared, sizes = (index.rows, index.sizes) if queries is matrix else index.prepare(queries)
    return lambda rows: index.score_prepared(prepared[rows], sizes[rows])


def _check_comparable(queries: Matrix, matrix: Matrix, measure: str) -> None:
    check_choice("measure", measure, MEASURES)
    if queries.shape[1] != matrix.shape[1]:
        raise InputError(
            f"Vectors of {queries.shape[1]} and of {matrix.shape[1]} features cannot be compared. "
            "Both must have the same columns."
        )
    if not MEASURES[measure].allows_negative and any(
        (get_stored_values(m) < 0).any() for m in (queries, matrix)
    ):
        raise InputError(f"measure={measure!r} requires non-negative values. Clip them, or use 'cosine'.")
