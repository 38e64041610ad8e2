"""Selection of the k largest values in each row of a dense or sparse matrix."""

import numpy as np
from scipy.sparse import csr_array

from graphwsd.arrays.kernels import compile_kernel
from graphwsd.arrays.sparse import keep_entries
from graphwsd.errors import InputError
from graphwsd.validation import check_integer

MAX_INSERTION_K = 1000  # insertion is quadratic in k, so beyond this a full sort is faster


def largest_per_row(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns and values of each row's `k` largest scores.

    Args:
        scores: Shape (row_count, column_count), without NaN.
        k: The number to select; at most `column_count` are returned.

    Returns:
        Two arrays of shape (row_count, k), in descending order. Ties go to the lower column.

    Example:
        >>> largest_per_row(np.array([[0.1, 0.7, 0.4, 0.7]]), 3)
        (array([[1, 3, 2]]), array([[0.7, 0.7, 0.4]]))
    """
    check_integer("k", k, minimum=0)
    scores = np.asarray(scores)
    if scores.ndim != 2:
        raise InputError(f"scores must be a 2-D array, got shape {scores.shape}.")
    scores = np.ascontiguousarray(scores, np.result_type(scores, np.float32))
    k = min(k, scores.shape[1])
    columns, values = np.empty((len(scores), k), np.int64), np.empty((len(scores), k), scores.dtype)
    if columns.size == 0:
        return columns, values
    lower_bounds = _compute_lower_bounds(scores, k)
    if k > MAX_INSERTION_K:
        columns = np.argsort(-scores, axis=1, kind="stable")[:, :k].copy()
        return columns, np.take_along_axis(scores, columns, axis=1)
    _insert_best(scores, lower_bounds, columns, values)
    return columns, values


def _compute_lower_bounds(scores: np.ndarray, k: int) -> np.ndarray:
    """Return a tight lower bound on each row's k-th largest score, from the maxima of column groups."""
    group_count = min(max(4 * k, 128, scores.shape[1] // 16), scores.shape[1])
    remainder = scores.shape[1] % group_count
    maxima = scores[:, remainder:].reshape(len(scores), -1, group_count).max(axis=1)
    np.maximum(maxima[:, :remainder], scores[:, :remainder], out=maxima[:, :remainder])
    if np.isnan(maxima).any():
        raise InputError("scores contains NaN, which has no rank. Use -inf for a score to exclude.")
    maxima.partition(group_count - k, axis=1)
    return maxima[:, group_count - k].copy()


@compile_kernel()
def _insert_best(
    scores: np.ndarray, lower_bounds: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> None:
    k = columns.shape[1]
    for row in range(len(scores)):
        lower_bound, selected_count = lower_bounds[row], 0
        for column in range(scores.shape[1]):
            score = scores[row, column]
            if score < lower_bound or (selected_count == k and score <= values[row, k - 1]):
                continue
            selected_count = min(selected_count + 1, k)
            position = selected_count - 1
            while position > 0 and values[row, position - 1] < score:
                columns[row, position], values[row, position] = (
                    columns[row, position - 1],
                    values[row, position - 1],
                )
                position -= 1
            columns[row, position], values[row, position] = column, score


def mask_top_k(weights: np.ndarray, k: int) -> np.ndarray:
    """Return a mask of the `k` largest positive values in each dense row. Ties go to the lower column."""
    if k >= weights.shape[1]:
        return weights > 0
    cutoffs = np.partition(weights, -k, axis=1)[:, [-k]]
    cutoffs = np.maximum(cutoffs, np.finfo(weights.dtype).smallest_normal)
    keep = weights >= cutoffs
    if len(tied_rows := np.flatnonzero(keep.sum(axis=1, dtype=np.int32) > k)):
        rows, cutoffs = weights[tied_rows], cutoffs[tied_rows]
        heavier, tied = rows > cutoffs, rows == cutoffs
        free_slots = k - heavier.sum(axis=1, keepdims=True)
        keep[tied_rows] = heavier | (tied & (tied.cumsum(axis=1, dtype=np.int32) <= free_slots))
    return keep


def keep_top_k(matrix: csr_array, k: int) -> csr_array:
    """Return a copy of `matrix` with the `k` largest entries of each row."""
    lengths = np.diff(matrix.indptr)
    keep = np.ones(matrix.nnz, dtype=bool)
    for length in np.unique(lengths[lengths > k]):  # rows of one length make a dense block
        entries = matrix.indptr[:-1][lengths == length, None] + np.arange(length)
        keep[entries] = mask_top_k(matrix.data[entries], k)
    return keep_entries(matrix, keep)
