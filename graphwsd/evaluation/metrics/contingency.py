"""Metrics of hard clusterings, for every word at once, from the non-empty cells of one contingency table."""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from graphwsd.evaluation.metrics.label_arrays import Partition, compute_harmonic_mean, divide_safely


@dataclass(frozen=True)
class Groups:
    """Groups of usages: gold senses, clusters, or their intersections."""

    sizes: np.ndarray
    words: np.ndarray

    def sum_by_word(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.words, values)

    def compute_entropy(self) -> np.ndarray:
        return self.sum_by_word(entr(self.sizes / self.sum_by_word(self.sizes)[self.words])) / np.log(2)

    def count_pairs(self) -> np.ndarray:
        return self.sum_by_word(self.sizes * (self.sizes - 1) / 2)


def compute_hard_metrics(gold: Partition, system: Partition) -> dict[str, np.ndarray]:
    """Return an array of shape (n_words,) for each metric."""
    n_clusters = len(system.label_words)
    codes, sizes = np.unique(gold.labels * n_clusters + system.labels, return_counts=True)
    cell_senses, cell_clusters = np.divmod(codes, n_clusters)
    senses, clusters = Groups(gold.sizes, gold.label_words), Groups(system.sizes, system.label_words)
    cells = Groups(sizes, gold.label_words[cell_senses])
    n_usages = cells.sum_by_word(sizes)
    sense_sizes, cluster_sizes = senses.sizes[cell_senses], clusters.sizes[cell_clusters]

    majority_sizes = np.zeros(n_clusters, np.int64)
    np.maximum.at(majority_sizes, cell_clusters, sizes)
    precision = cells.sum_by_word(sizes**2 / cluster_sizes) / n_usages
    recall = cells.sum_by_word(sizes**2 / sense_sizes) / n_usages
    return {
        "v_measure": _compute_v_measure(senses, clusters, cells),
        "paired_f": _compute_paired_f(senses, clusters, cells, (sense_sizes == 1) & (cluster_sizes == 1)),
        "ari": _compute_ari(senses, clusters, cells, n_usages),
        "bcubed": compute_harmonic_mean(precision, recall),
        "bcubed_precision": precision,
        "bcubed_recall": recall,
        "purity": clusters.sum_by_word(majority_sizes) / n_usages,
        "entropy": cells.sum_by_word(sizes * np.log2(cluster_sizes / sizes)) / n_usages,
    }


def _compute_v_measure(senses: Groups, clusters: Groups, cells: Groups) -> np.ndarray:
    sense_entropy, cluster_entropy = senses.compute_entropy(), clusters.compute_entropy()
    information = sense_entropy + cluster_entropy - cells.compute_entropy()
    information = information.clip(0, np.minimum(sense_entropy, cluster_entropy))
    homogeneity = divide_safely(information, sense_entropy, 1.0)
    return compute_harmonic_mean(homogeneity, divide_safely(information, cluster_entropy, 1.0))


def _compute_paired_f(senses: Groups, clusters: Groups, cells: Groups, singletons: np.ndarray) -> np.ndarray:
    # SemEval-2010 pairs a singleton with itself. `singletons` marks the cells that are one in both keys.
    pair_count = sum(key.count_pairs() + key.sum_by_word(key.sizes == 1) for key in (senses, clusters))
    return 2 * (cells.count_pairs() + cells.sum_by_word(singletons)) / pair_count


def _compute_ari(senses: Groups, clusters: Groups, cells: Groups, n_usages: np.ndarray) -> np.ndarray:
    gold_pairs, system_pairs = senses.count_pairs(), clusters.count_pairs()
    expected = gold_pairs * divide_safely(system_pairs, n_usages * (n_usages - 1) / 2)
    return divide_safely(cells.count_pairs() - expected, (gold_pairs + system_pairs) / 2 - expected, 1.0)
