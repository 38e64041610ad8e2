"""Semantic mean clustering, reconstructed from the outline in Martin (2018)."""

import numpy as np

from graphwsd.arrays.dense import renumber_labels
from graphwsd.arrays.kernels import compile_kernel
from graphwsd.clustering.centroids import centroids

MAX_ROUNDS = 30
_ROUNDING = 1e-5  # a row's cosine with itself must reach a threshold of 1
_ROWS_FOR_QUANTILES = 500


def semantic_mean_clusters(
    vectors: np.ndarray, threshold: float, seeds: np.ndarray | None = None
) -> np.ndarray:
    """Assign each row to the nearest cluster mean or to a new cluster, until no row moves.

    Args:
        vectors: Unit rows, of shape (row_count, dimensions).
        threshold: The minimum cosine with a mean for joining its cluster.
        seeds: Fixed labels, consecutive from 0, and -1 for the other rows.

    Returns:
        A label per row.
    """
    vectors, threshold = np.ascontiguousarray(vectors, np.float32), threshold - _ROUNDING
    if not len(vectors):
        return np.empty(0, np.int64)
    seeds = np.full(len(vectors), -1) if seeds is None else seeds
    labels = _assign_unlabeled_rows(vectors, seeds.astype(np.int64), threshold)
    for _ in range(MAX_ROUNDS):
        cosines = vectors @ centroids(vectors, labels).T
        moved = np.where(cosines.max(axis=1) >= threshold, cosines.argmax(axis=1), -1)
        moved = np.where(seeds >= 0, seeds, moved)
        if np.array_equal(moved, labels):
            break
        labels = renumber_labels(_assign_unlabeled_rows(vectors, moved, threshold))
    return labels


def compute_typical_cosines(vectors: np.ndarray, quantiles: list[float]) -> list[float]:
    """Return `quantiles` of the cosines between unit rows, as thresholds on the data's own scale."""
    rows = vectors[:: 1 + len(vectors) // _ROWS_FOR_QUANTILES]
    cosines = (rows @ rows.T)[np.triu_indices(len(rows), 1)]
    return np.quantile(cosines if len(cosines) else [1.0], quantiles).tolist()


def _assign_unlabeled_rows(vectors: np.ndarray, labels: np.ndarray, threshold: float) -> np.ndarray:
    """Assign each row labelled -1 to a cluster, in order."""
    if labels.min() < 0:
        n_clusters = int(labels.max()) + 1
        sums = np.zeros((n_clusters + np.count_nonzero(labels < 0), vectors.shape[1]), np.float32)
        _join_or_start(
            vectors,
            np.argsort(labels < 0, kind="stable"),
            labels,
            n_clusters,
            threshold,
            sums,
            np.zeros(len(sums)),
        )
    return labels


@compile_kernel(fastmath={"reassoc", "contract"})
def _join_or_start(
    vectors: np.ndarray,
    order: np.ndarray,
    labels: np.ndarray,
    n_clusters: int,
    threshold: float,
    sums: np.ndarray,
    lengths: np.ndarray,
) -> None:
    for row in order:
        if labels[row] < 0:
            labels[row], best = n_clusters, threshold
            for cluster in range(n_clusters):
                product = np.float32(0)
                for x in range(vectors.shape[1]):
                    product += vectors[row, x] * sums[cluster, x]
                if product > best * lengths[cluster]:
                    labels[row], best = cluster, product / lengths[cluster]
            n_clusters += labels[row] == n_clusters
        label, square = labels[row], np.float32(0)
        for x in range(vectors.shape[1]):
            sums[label, x] += vectors[row, x]
            square += sums[label, x] * sums[label, x]
        lengths[label] = np.sqrt(square)
