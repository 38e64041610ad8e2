"""Test whether a word's usages differ between groups, by shuffling the groups of whole documents."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse

from graphwsd.arrays.dense import sum_by_label
from graphwsd.senses.comparison.sample import ClassifiedUsages

_PRINCIPAL_AXES = 8
_AXIS_WEIGHT = 4.0  # the total variance of the principal axes, beside less than 1 for each sense
_SHARE_SMOOTHING = 0.1  # without it, the few documents of a tiny sense would decide the test
_DOCUMENT_EXPONENT = 0.25
_PERMUTATION_COUNTS = (199, 800)  # the second batch runs only if the first leaves the p-value small
_MIN_EXCEEDANCES = 20
_TAIL_SIZE = 50


@dataclass(frozen=True, eq=False)
class DocumentTable:
    """A row for each document. Its weight grows only slowly with its usages, since they are alike."""

    groups: np.ndarray
    usage_weights: np.ndarray  # for each usage
    rows: np.ndarray  # the weight, the weight of each prototype, and the weighted sum of each centred feature
    prototype_count: int

    @classmethod
    def build(cls, usages: ClassifiedUsages, documents: np.ndarray) -> Self:
        """Sum `usages` by their `documents`, which are numbered from 0."""
        sizes = np.bincount(documents)
        totals = sizes[:, None] ** _DOCUMENT_EXPONENT
        scales = totals / sizes[:, None]
        senses = sum_by_label(np.eye(usages.sense_count)[usages.labels], documents, len(sizes)) * scales
        count = len(usages.entry.classifier.biases)
        prototypes = sum_by_label(np.eye(count)[usages.prototypes], documents, len(sizes)) * scales
        vectors = sum_by_label(usages.vectors, documents, len(sizes)) * scales.astype(np.float32)
        shares = senses.sum(axis=0) / totals.sum()
        axes = _project_to_principal_axes(vectors - totals * (vectors.sum(axis=0) / totals.sum()))
        # Scaled as in a chi-squared test, so that a small sense counts nearly as much as a large one.
        residuals = (senses - totals * shares) / np.sqrt(shares + _SHARE_SMOOTHING)
        axes *= np.sqrt(_AXIS_WEIGHT * len(sizes) / max(np.square(axes).sum(), 1e-9))
        groups = np.zeros(len(sizes), np.int64)
        groups[documents] = usages.groups
        return cls(groups, scales[documents, 0], np.hstack([totals, prototypes, residuals, axes]), count)

    def compute_statistics(self, sums: np.ndarray) -> np.ndarray:
        """Return the between-sides sum of squares, for `sums` of the rows on one side of each contrast."""
        total, weights = self.rows[:, 0].sum(), sums[..., 0]
        squares = np.square(sums[..., 1 + self.prototype_count :]).sum(axis=-1)
        return squares * total / (weights * (total - weights)).clip(1e-9)


@dataclass(frozen=True, eq=False)
class Outcome:
    """The result of `run_permutation_test`."""

    p_value: float
    is_first: np.ndarray  # for each group, whether it is on the first side of the strongest contrast
    side_weights: np.ndarray  # of shape (2, n_prototypes), on the two sides of that contrast
    null_side_weights: np.ndarray  # the same for each permutation: (n_permutations, 2, n_prototypes)


def run_permutation_test(table: DocumentTable, group_count: int, is_ordered: bool, seed: int) -> Outcome:
    """Compare the strongest contrast in `table`, which has two groups or more, with those of permutations.

    A contrast is each group against the rest or, if `is_ordered`, the groups before a boundary against those
    after it. Each permutation gets its own strongest contrast, so the p-value allows for that choice.
    """
    present, groups = np.unique(table.groups, return_inverse=True)
    generator = np.random.default_rng(seed)

    def find_strongest(assignments: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        sums = _sum_by_group(table.rows, assignments, len(present))
        sums = sums.cumsum(axis=1)[:, :-1] if is_ordered else sums
        statistics = table.compute_statistics(sums)
        best, columns = statistics.argmax(axis=1), slice(1, 1 + table.prototype_count)
        first = sums[np.arange(len(best)), best, columns]
        return statistics.max(axis=1), best, np.stack([first, table.rows[:, columns].sum(axis=0) - first], 1)

    (observed,), (best,), (side_weights,) = find_strongest(groups[None])
    null, null_weights = np.empty(0), []
    for count in _PERMUTATION_COUNTS:
        statistics, _, weights = find_strongest(generator.permuted(np.tile(groups, (count, 1)), axis=1))
        null = np.concatenate([null, statistics])
        null_weights.append(weights)
        if np.count_nonzero(null >= observed) >= _MIN_EXCEEDANCES:
            break
    indices = np.arange(group_count)
    is_first = indices < present[best + 1] if is_ordered else indices == present[best]
    return Outcome(compute_p_value(observed, null), is_first, side_weights, null_weights[0])


def compute_p_value(observed: float, null: np.ndarray) -> float:
    """Return the share of `null` that reaches `observed`, or an exponential tail's estimate if none does.

    Without the tail, no p-value could be small enough to survive the adjustment for thousands of words.
    """
    exceedances = np.count_nonzero(null >= observed - 1e-6 * max(observed, 1))
    p_value = (exceedances + 1) / (len(null) + 1)
    tail = np.sort(null)[-_TAIL_SIZE:]
    scale = (tail[1:] - tail[0]).mean()
    if exceedances or len(np.unique(tail.round(6))) < _TAIL_SIZE // 2:  # few permutations are distinct
        return float(p_value)
    return float(min(p_value, len(tail) / len(null) * np.exp(max((tail[0] - observed) / scale, -700))))


def _sum_by_group(rows: np.ndarray, assignments: np.ndarray, group_count: int) -> np.ndarray:
    """Return the sums of `rows` by group, for each row of `assignments`, in one sparse product."""
    count = len(assignments)
    cells = (assignments + group_count * np.arange(count)[:, None]).T.ravel()
    selector = (np.ones(len(cells)), cells, np.arange(len(rows) + 1) * count)
    return (sparse.csc_array(selector, (count * group_count, len(rows))) @ rows).reshape(
        count, group_count, -1
    )


def _project_to_principal_axes(rows: np.ndarray) -> np.ndarray:
    is_wide, size = rows.shape[0] < rows.shape[1], min(rows.shape)
    gram = rows @ rows.T if is_wide else rows.T @ rows
    values, axes = linalg.eigh(gram, subset_by_index=[max(size - _PRINCIPAL_AXES, 0), size - 1])
    return axes * np.sqrt(values.clip(0)) if is_wide else rows @ axes
