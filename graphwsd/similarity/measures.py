"""The measures. Each is a formula of three numbers: a sum over two rows' shared features, and their sizes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import divide_rows, unit_rows

Formula = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

# What a shared feature adds to the sum. Integers, because numba cannot cache a kernel that takes a function.
PRODUCT, MINIMUM, SUM, JENSEN_SHANNON, SKEW = range(5)
SKEW_ALPHA = 0.99
ROUNDING = 1e-14


def _sum_rows(rows: Any) -> np.ndarray:
    return rows.sum(axis=1)


def _sum_squares(rows: Any) -> np.ndarray:
    return (rows * rows).sum(axis=1)


def _keep_rows(rows: Any) -> Any:
    return rows


def _binarize_rows(rows: Any) -> Any:
    return (rows != 0).astype(rows.dtype)


def _normalize_totals(rows: Any) -> Any:
    return divide_rows(rows, _sum_rows(rows))


def _split_signs(rows: Any) -> Any:
    """Move negative values to columns of their own as positive ones, which preserves Manhattan distances."""
    return sparse.hstack([rows.maximum(0), (-rows).maximum(0)], format="csr")


def _subtract_exactly(whole: Any, part: np.ndarray) -> np.ndarray:
    """Return `whole - part`, or exactly 0 where the difference is rounding error."""
    difference = whole - part
    difference[difference < ROUNDING * whole] = 0
    return difference


def _get_shared(shared: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return shared


def _compute_dice(shared: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return 2 * shared / (a + b)


def _compute_jaccard(shared: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return shared / (a + b - shared)


@dataclass(frozen=True)
class Measure:
    """How two rows are scored: `formula(sum of term over shared features, size of a, size of b)`."""

    term: int
    formula: Formula
    prepare: Callable[[Any], Any] = _keep_rows
    size: Callable[[Any], np.ndarray] = _sum_rows
    is_distance: bool = False  # if so, smaller is nearer
    allows_negative: bool = False

    def compute_sizes(self, rows: Any) -> np.ndarray:
        """Return the sizes of `rows`. Similarities divide by them, so an empty row gets a tiny one."""
        return np.maximum(self.size(rows), 0 if self.is_distance else np.finfo(rows.dtype).tiny ** 0.5)


def _build_set_measure(formula: Formula) -> Measure:
    return Measure(PRODUCT, formula, _binarize_rows, allows_negative=True)


def _build_divergence(term: int, largest: float) -> Measure:
    return Measure(
        term, lambda shared, a, b: _subtract_exactly(largest, shared), _normalize_totals, is_distance=True
    )


MEASURES = {
    "matching": _build_set_measure(_get_shared),
    "set-dice": _build_set_measure(_compute_dice),
    "set-jaccard": _build_set_measure(_compute_jaccard),
    "overlap": _build_set_measure(lambda shared, a, b: shared / np.minimum(a, b)),
    "set-cosine": _build_set_measure(lambda shared, a, b: shared / np.sqrt(a * b)),
    "dice": Measure(MINIMUM, _compute_dice),
    "jaccard": Measure(MINIMUM, _compute_jaccard),
    "cosine": Measure(PRODUCT, _get_shared, unit_rows, allows_negative=True),
    "manhattan": Measure(
        MINIMUM,
        lambda shared, a, b: _subtract_exactly(a + b, 2 * shared),
        _split_signs,
        is_distance=True,
        allows_negative=True,
    ),
    "euclidean": Measure(
        PRODUCT,
        lambda shared, a, b: np.sqrt(_subtract_exactly(a + b, 2 * shared)),
        size=_sum_squares,
        is_distance=True,
        allows_negative=True,
    ),
    # Both in nats. The skew divergence of (a, b) is D(b ‖ αa + (1 − α)b), as in Lee (1999).
    "jensen-shannon": _build_divergence(JENSEN_SHANNON, np.log(2)),
    "skew": _build_divergence(SKEW, -np.log(1 - SKEW_ALPHA)),
    # Lin (1998), on rows of positive information values.
    "lin": Measure(SUM, lambda shared, a, b: shared / (a + b)),
}
"""The similarity and distance measures, by name."""
