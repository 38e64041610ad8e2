"""Fuzzy normalised mutual information as SemEval-2013 computes it (Jurgens and Klapaftis, 2013)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import entr

from graphwsd.arrays.sparse import compute_entry_rows
from graphwsd.evaluation.metrics.label_arrays import Memberships, divide_safely, rank_within_word

BIN_EDGES = np.arange(10) / 10


@dataclass(frozen=True)
class Levels:
    """A key's entries with their weights binned.

    Level 0 is no weight and level 1 is (0, 0.1]: one bin for entropy, but distinct for eligibility. Higher
    bins are numbered only if they occur, which keeps the joint tables of hard keys small.
    """

    usages: np.ndarray
    labels: np.ndarray
    levels: np.ndarray
    counts: np.ndarray  # label by level
    entropy: np.ndarray

    @classmethod
    def from_memberships(cls, key: Memberships, n_usages: np.ndarray) -> Self:
        bins = np.searchsorted(BIN_EDGES, key.matrix.data)
        used = np.union1d([0, 1], bins)
        labels, levels = key.matrix.indices.astype(np.int64), np.searchsorted(used, bins)
        sizes = n_usages[key.label_words]
        cells = np.bincount(labels * len(used) + levels, minlength=len(sizes) * len(used))
        counts = cells.reshape(-1, len(used))
        counts[:, 0] = sizes - counts[:, 1:].sum(axis=1)
        entropy = entr(_merge_lowest_levels(counts, 1) / sizes[:, None]).sum(axis=1)
        return cls(compute_entry_rows(key.matrix), labels, levels, counts, entropy)


def compute_fuzzy_nmi(gold: Memberships, system: Memberships, n_usages: np.ndarray) -> np.ndarray:
    """Return each word's value, given its row count `n_usages`. It is NaN if neither key has entropy."""
    senses, clusters = Levels.from_memberships(gold, n_usages), Levels.from_memberships(system, n_usages)
    sense_residuals, cluster_residuals = senses.entropy.copy(), clusters.entropy.copy()
    n_senses = np.bincount(gold.label_words)
    first_senses = np.cumsum(n_senses) - n_senses
    entry_ranks = rank_within_word(gold.label_words)[senses.labels]
    # One round compares every cluster with the sense of that rank in the same word.
    for rank in range(n_senses.max()):
        sense_levels = np.zeros(gold.matrix.shape[0], np.int64)
        sense_levels[senses.usages[entry_ranks == rank]] = senses.levels[entry_ranks == rank]
        cluster_indices = np.flatnonzero(rank < n_senses[system.label_words])
        sense_indices = first_senses[system.label_words[cluster_indices]] + rank
        joint = _count_jointly(clusters, sense_levels, senses.counts.shape[1])[cluster_indices]
        joint[:, 0] = senses.counts[sense_indices] - joint[:, 1:].sum(axis=1)
        sizes = n_usages[system.label_words[cluster_indices]]
        eligible = _is_eligible(joint, sizes)
        binned = _merge_lowest_levels(_merge_lowest_levels(joint, 1), 2)
        entropy = entr(binned / sizes[:, None, None]).sum(axis=(1, 2))[eligible]
        sense_indices, cluster_indices = sense_indices[eligible], cluster_indices[eligible]
        np.minimum.at(sense_residuals, sense_indices, entropy - clusters.entropy[cluster_indices])
        np.minimum.at(cluster_residuals, cluster_indices, entropy - senses.entropy[sense_indices])

    def sum_by_word(key: Memberships, values: np.ndarray) -> np.ndarray:
        return np.bincount(key.label_words, values, len(n_usages))

    information = sum_by_word(gold, senses.entropy - sense_residuals)
    information += sum_by_word(system, clusters.entropy - cluster_residuals)
    max_entropy = np.maximum(sum_by_word(gold, senses.entropy), sum_by_word(system, clusters.entropy))
    is_answered = np.bincount(system.label_words, minlength=len(n_usages)) > 0
    return np.where(is_answered, divide_safely(information, 2 * max_entropy, np.nan), 0)


def _count_jointly(clusters: Levels, sense_levels: np.ndarray, n_sense_levels: int) -> np.ndarray:
    """Count the listed usages by cluster, level in the cluster, and level in the sense."""
    shape = (*clusters.counts.shape, n_sense_levels)
    cells = (clusters.labels * shape[1] + clusters.levels) * shape[2] + sense_levels[clusters.usages]
    return np.bincount(cells, minlength=np.prod(shape)).reshape(shape)


def _is_eligible(joint: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return whether two labels resemble each other more than each other's complements."""
    both, neither = joint[:, 1:, 1:].sum(axis=(1, 2)), joint[:, 0, 0]
    only_sense, only_cluster = joint[:, 0, 1:].sum(axis=1), joint[:, 1:, 0].sum(axis=1)
    return entr(both / sizes) + entr(neither / sizes) >= entr(only_sense / sizes) + entr(only_cluster / sizes)


def _merge_lowest_levels(counts: np.ndarray, axis: int) -> np.ndarray:
    return np.add.reduceat(counts, [0, *range(2, counts.shape[axis])], axis=axis)
