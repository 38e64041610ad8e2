"""A sense's share of a group's usages: its confidence interval, and whether the sense is present."""

import numpy as np
from scipy import special

from graphwsd.arrays.dense import sum_by_label
from graphwsd.senses.comparison.results import ABSENT, PRESENT, RARE, TOO_LITTLE_DATA

RARE_SHARE = 0.05
_QUANTILE = 0.975
_MIN_PRESENT = 2  # one usage may be a tagging error
_ABSENT_SHARES = (0.02, 0.2)
_MIN_MISSED_DOCUMENTS = 10


def compute_share_intervals(counts: np.ndarray, groups: np.ndarray, group_count: int) -> np.ndarray:
    """Return shares and their 95% Wilson intervals, for usages that cluster by document.

    Args:
        counts: The usages of each sense in each document, of shape (n_documents, n_senses).
        groups: The group of each document.
        group_count: The number of groups.

    Returns:
        The shares, lower bounds and upper bounds, of shape (3, group_count, n_senses). A group without
        usages has NaN, 0 and 1.
    """
    totals = sum_by_label(counts, groups, group_count)
    has_usages = totals.any(axis=1, keepdims=True)
    shares = totals / totals.sum(axis=1, keepdims=True).clip(1)
    correction = special.ndtri(_QUANTILE) ** 2 / _compute_effective_sizes(counts, groups, shares)
    middle = (shares + correction / 2) / (1 + correction)
    half_width = np.sqrt(correction * shares * (1 - shares) + correction**2 / 4) / (1 + correction)
    lows, highs = np.clip(middle - half_width, 0, shares), np.clip(middle + half_width, shares, 1)
    return np.array([np.where(has_usages, shares, np.nan), lows, np.where(has_usages, highs, 1)])


def decide_presence(
    counts: np.ndarray,
    typical_counts: np.ndarray,
    highs: np.ndarray,
    largest_shares: np.ndarray,
    expected_documents: np.ndarray,
) -> np.ndarray:
    """Return the status of each sense in each group. An unseen sense is absent only if it would be seen.

    Either the word's usages rule out half the largest share that the sense has in another group, or the
    group is so large that at another group's rate it would have many documents with the sense.
    Every usage goes to some sense, so a few that are none of them typical of it do not show that it was seen.
    """
    is_common = (counts > 0) & (highs >= RARE_SHARE)
    is_ruled_out = highs < np.clip(largest_shares / 2, *_ABSENT_SHARES)
    is_absent = is_ruled_out | (expected_documents >= _MIN_MISSED_DOCUMENTS)
    conditions = [is_common & (typical_counts >= _MIN_PRESENT), is_common, typical_counts > 0, is_absent]
    return np.select(conditions, [PRESENT, TOO_LITTLE_DATA, RARE, ABSENT], TOO_LITTLE_DATA)


def _compute_effective_sizes(counts: np.ndarray, groups: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return the equivalent number of independent usages, from each share's variance between documents."""
    sizes = counts.sum(axis=1, keepdims=True)
    totals, squares, document_counts, residuals = (
        sum_by_label(column, groups, len(shares))
        for column in (sizes, sizes**2, np.ones_like(sizes), (counts - shares[groups] * sizes) ** 2)
    )
    totals, degrees = totals.clip(1), (document_counts - 1).clip(1)
    min_sizes = totals**2 / squares.clip(1)  # if each document keeps to one sense
    variances = residuals / totals**2 * document_counts / degrees
    estimates = np.minimum(totals, shares * (1 - shares) / variances.clip(1e-12))
    # A variance from few documents has its own sampling error.
    estimates *= (special.ndtri(_QUANTILE) / special.stdtrit(degrees, _QUANTILE)) ** 2
    return np.where(document_counts > 1, np.maximum(min_sizes, estimates), min_sizes)
