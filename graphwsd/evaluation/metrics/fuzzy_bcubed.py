"""Fuzzy B-cubed as SemEval-2013 computes it (Jurgens and Klapaftis, 2013), in memory linear in the keys."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from graphwsd.arrays.kernels import compile_kernel
from graphwsd.evaluation.metrics.label_arrays import Memberships, divide_safely


def compute_fuzzy_bcubed(gold: Memberships, system: Memberships) -> tuple[np.ndarray, np.ndarray]:
    """Return each usage's precision and recall, named as the official scorer names them."""
    shared_gold, shared_system = _drop_singleton_labels(gold.matrix), _drop_singleton_labels(system.matrix)
    both = sparse.hstack([shared_gold, shared_system], format="csr")
    # Usages with the same labels and weights score alike. Hard keys shrink to their contingency table.
    unique_rows, inverse, multiplicities = _find_unique_rows(both)
    by_usage = both[unique_rows]
    key_indices = (np.arange(both.shape[1]) >= shared_gold.shape[1]).astype(np.int64)
    rows, columns = _get_index_arrays(by_usage), _get_index_arrays(by_usage.tocsc())
    totals, partners = _sum_agreement(rows, columns, key_indices, multiplicities)
    precision, recall = divide_safely(totals, partners)[inverse].T
    return precision, recall


def _drop_singleton_labels(matrix: sparse.csr_array) -> sparse.csr_array:
    """Remove the labels of one usage, which form no pairs."""
    return matrix[:, np.flatnonzero(np.bincount(matrix.indices) > 1)]


def _find_unique_rows(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    entries = np.column_stack([matrix.indices, matrix.data])
    content, bounds = entries.tobytes(), (matrix.indptr.astype(np.int64) * 2 * entries.itemsize).tolist()
    seen: dict[bytes, int] = {}
    first_rows = [seen.setdefault(content[a:b], row) for row, (a, b) in enumerate(pairwise(bounds))]
    return np.unique(first_rows, return_inverse=True, return_counts=True)


def _get_index_arrays(matrix: sparse.csr_array | sparse.csc_array) -> tuple:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data


@compile_kernel()
def _sum_agreement(rows: tuple, columns: tuple, key_indices: np.ndarray, multiplicities: np.ndarray) -> tuple:
    """Return the summed agreement ratios and the partner counts, by usage and key (gold, system).

    `rows` and `columns` are the CSR and CSC arrays of the usage-by-label weights.
    """
    (usage_starts, labels, weights), (label_starts, members, member_weights) = rows, columns
    totals, partners = np.zeros((len(multiplicities), 2)), np.zeros((len(multiplicities), 2))
    scratch = np.zeros((len(multiplicities), 4))  # another usage's agreement in each key, then partner flags
    for usage in range(len(multiplicities)):
        first = last = usage
        for entry in range(usage_starts[usage], usage_starts[usage + 1]):
            label = labels[entry]
            key_index, start, end = key_indices[label], label_starts[label], label_starts[label + 1]
            first, last = min(first, members[start]), max(last, members[end - 1])
            for member in range(start, end):
                scratch[members[member], key_index] += 1 - abs(weights[entry] - member_weights[member])
                scratch[members[member], 2 + key_index] = 1
        for other in range(first, last + 1):
            count = multiplicities[other] - (other == usage)
            common = min(scratch[other, 0], scratch[other, 1])
            for key_index in range(2):
                partners[usage, key_index] += count * scratch[other, 2 + key_index]
                if common > 0:
                    totals[usage, key_index] += count * common / scratch[other, key_index]
                scratch[other, key_index] = scratch[other, 2 + key_index] = 0
    return totals, partners
