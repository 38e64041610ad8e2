"""Association measures and term weighting for count matrices."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from graphwsd.arrays.sparse import compute_entry_rows
from graphwsd.validation import check_choice

# Each takes a pair's count, its row's total, its column's total, and the grand total.
Weighting = Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray]
_ENTRY_BATCH_SIZE = 2**20


def compute_pmi(count: np.ndarray, row: np.ndarray, column: np.ndarray, total: float) -> np.ndarray:
    return np.log(count * total / (row * column))


def compute_normalized_pmi(
    count: np.ndarray, row: np.ndarray, column: np.ndarray, total: float
) -> np.ndarray:
    surprise = np.log(total / count)
    return np.divide(
        compute_pmi(count, row, column, total), surprise, out=np.ones(len(count)), where=surprise > 0
    )


def compute_log_likelihood(
    count: np.ndarray, row: np.ndarray, column: np.ndarray, total: float
) -> np.ndarray:
    """Return Dunning's G², negated for a pair that is rarer than expected by chance."""
    cells = [count, row - count, column - count, np.maximum(total - row - column + count, 0)]
    margins = [row, total - row, column, total - column]
    g2 = 2 * (sum(xlogy(x, x) for x in cells) - sum(xlogy(x, x) for x in margins) + xlogy(total, total))
    return np.abs(g2) * np.sign(count * total - row * column)


WEIGHTINGS: dict[str, Weighting] = {
    "count": lambda count, row, column, total: count,
    "pmi": compute_pmi,
    "npmi": compute_normalized_pmi,
    "lmi": lambda count, row, column, total: count * compute_pmi(count, row, column, total),
    "log-likelihood": compute_log_likelihood,
    "dice": lambda count, row, column, total: 2 * count / (row + column),
}
"""The association measures, by name."""


def weigh(
    counts: sparse.csr_array,
    weighting: str = "pmi",
    totals: tuple[np.ndarray, np.ndarray] | None = None,
) -> sparse.csr_array:
    """Compute the positive associations in a count matrix.

    Args:
        counts: Shape (row_count, column_count).
        weighting: A key of `WEIGHTINGS`.
        totals: The row and column totals, if `counts` is part of a larger table. The grand total is the sum
            of the column totals.

    Returns:
        A float32 CSR array of the same shape.
    """
    check_choice("weighting", weighting, WEIGHTINGS)
    counts = sparse.csr_array(counts)
    totals = totals or (counts.sum(axis=1, dtype=float), counts.sum(axis=0, dtype=float))
    rows, columns = (np.asarray(margin, float) for margin in totals)
    weighted = counts.astype(np.float32)
    entry_rows = compute_entry_rows(weighted)
    for start in range(0, weighted.nnz, _ENTRY_BATCH_SIZE):
        part = slice(start, start + _ENTRY_BATCH_SIZE)
        pairs = (
            weighted.data[part].astype(float),
            rows[entry_rows[part]],
            columns[weighted.indices[part]],
        )
        with np.errstate(divide="ignore", invalid="ignore"):  # stored zeros
            weighted.data[part] = np.fmax(WEIGHTINGS[weighting](*pairs, columns.sum()), 0)
    weighted.eliminate_zeros()
    return weighted


def log_entropy(counts: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """Weight counts by log(tf + 1) × (1 + Σ p log p / log n).

    Args:
        counts: Shape (term_count, document_count).

    Returns:
        The weighted CSR array, and the second factor of each term.
    """
    weighted = sparse.csr_array(counts, dtype=np.float32, copy=True)
    lengths = np.diff(weighted.indptr)
    terms = compute_entry_rows(weighted)
    shares = weighted.data / np.bincount(terms, weighted.data)[terms]
    entropy = -np.bincount(terms, xlogy(shares, shares), len(lengths))
    term_weights = (np.maximum(1 - entropy / np.log(max(counts.shape[1], 2)), 0) * (lengths > 0)).astype(
        np.float32
    )
    weighted.data = np.log1p(weighted.data) * term_weights[terms]
    return weighted, term_weights
