"""Agglomerative merging of clusters by noise-corrected similarity.

A linkage is an array of shape (merge_count, 3). Each row is one merge, in order: the index of the cluster
that remains, the index of the cluster that it absorbs, and their similarity.
"""

from collections.abc import Callable

import numpy as np

from graphwsd.arrays.dense import renumber_labels, sum_by_label

SAME_SOURCE_WEIGHT = 0.05  # rows from one source, such as a document, are similar whatever their cluster
MAX_SIMILARITY = 1.1  # noise can raise the estimate above 1
SMALL_CLUSTER_SHARE = 0.2  # a smaller cluster is tight by its size alone, so it merges more readily
SMALL_CLUSTER_EXPONENT = 0.2


def compute_pair_sums(
    rows: np.ndarray, labels: np.ndarray, sources: np.ndarray, cluster_count: int
) -> np.ndarray:
    """Return, for each two clusters, the sum of dot products over their pairs of distinct rows."""
    cells, cell_indices = np.unique(sources * cluster_count + labels, return_inverse=True)
    cell_sums, cell_labels = sum_by_label(rows, cell_indices, len(cells)), cells % cluster_count
    sums = sum_by_label(cell_sums, cell_labels, cluster_count).astype(float)
    same_source = np.bincount(cell_labels, np.einsum("ij,ij->i", cell_sums, cell_sums), cluster_count)
    same_row = np.bincount(labels, np.einsum("ij,ij->i", rows, rows), cluster_count)
    return sums @ sums.T - np.diag(same_source - SAME_SOURCE_WEIGHT * (same_source - same_row))


def normalize_pair_sums(products: np.ndarray, pair_counts: np.ndarray) -> np.ndarray:
    """Return the mean product across two clusters, divided by the geometric mean of those within them.

    That is the cosine of their centroids without sampling noise, so small clusters are not penalized.
    """
    means = products / pair_counts.clip(1e-9)
    # A singleton has no pairs, and is assumed to be as tight as the tightest cluster.
    has_pairs = np.diag(pair_counts) > SAME_SOURCE_WEIGHT / 2
    inner = np.diag(means).clip(1e-4)
    inner = np.sqrt(np.where(has_pairs, inner, inner[has_pairs].max(initial=1e-4)))
    return means / np.outer(inner, inner)


def compute_cluster_similarity(rows: np.ndarray, labels: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Return the square matrix of noise-corrected cosines. `sources` holds each row's document index."""
    totals = _compute_totals(rows, labels, sources, labels.max() + 1)
    return normalize_pair_sums(*totals).clip(-1, MAX_SIMILARITY)


def compute_average_linkage(
    similarity: np.ndarray, sizes: np.ndarray, threshold: float = -np.inf, min_size: float = 0
) -> np.ndarray:
    """Merge clusters by average link.

    Args:
        similarity: Shape (cluster_count, cluster_count).
        sizes: The weight of each cluster.
        threshold: The minimum similarity of a merge. The default gives the complete tree.
        min_size: A smaller cluster then joins the most similar large one, whatever the threshold.

    Returns:
        The linkage.
    """
    similarity = similarity.astype(float)
    np.fill_diagonal(similarity, -np.inf)

    def merge_pair(survivor: int, merged: int, sizes: np.ndarray) -> None:
        total = sizes[survivor] * similarity[survivor] + sizes[merged] * similarity[merged]
        similarity[survivor] = similarity[:, survivor] = total / (sizes[survivor] + sizes[merged])
        similarity[merged] = similarity[:, merged] = -np.inf

    return _agglomerate(lambda sizes: similarity, merge_pair, sizes, threshold, min_size)


def compute_pooled_linkage(
    rows: np.ndarray,
    labels: np.ndarray,
    sources: np.ndarray,
    cluster_count: int,
    threshold: float = -np.inf,
    min_size: float = 1,
) -> np.ndarray:
    """Merge clusters by a similarity that is estimated again from their pooled rows after each merge.

    Args:
        rows: Unit vectors, of shape (row_count, dimensions).
        labels: The cluster index of each row.
        sources: The document index of each row.
        cluster_count: The number of clusters, including empty ones.
        threshold: The minimum similarity of a merge. The default gives the complete tree.
        min_size: Clusters with fewer rows are never merged.

    Returns:
        The linkage.
    """
    totals = _compute_totals(rows, labels, sources, cluster_count)

    def score_pairs(sizes: np.ndarray) -> np.ndarray:
        sizes = np.where(np.isfinite(sizes), sizes, 0)
        smaller = np.minimum.outer(sizes, sizes)
        np.fill_diagonal(smaller, 0)
        scale = np.minimum(smaller.clip(1) / (SMALL_CLUSTER_SHARE * len(labels)), 1) ** SMALL_CLUSTER_EXPONENT
        return np.where(smaller >= max(min_size, 1), normalize_pair_sums(*totals) / scale, -np.inf)

    def merge_pair(survivor: int, merged: int, sizes: np.ndarray) -> None:
        for table in totals:
            table[survivor] += table[merged]
            table[:, survivor] += table[:, merged]

    return _agglomerate(score_pairs, merge_pair, np.bincount(labels, minlength=cluster_count), threshold, 0)


def cut_linkage(linkage: np.ndarray, cluster_count: int, threshold: float = -np.inf) -> np.ndarray:
    """Return the index of the cluster that each belongs to, before the first merge below `threshold`."""
    roots = np.arange(cluster_count)
    for survivor, merged, similarity in linkage:
        if similarity < threshold:
            break
        roots[roots == merged] = survivor
    return roots


def merge_clusters(
    similarity: np.ndarray, sizes: np.ndarray, threshold: float, min_size: float
) -> np.ndarray:
    """Return a consecutive label for each cluster, after all merges of `compute_average_linkage`."""
    linkage = compute_average_linkage(similarity, sizes, threshold, min_size)
    return renumber_labels(cut_linkage(linkage, len(sizes)))


def _compute_totals(
    rows: np.ndarray, labels: np.ndarray, sources: np.ndarray, cluster_count: int
) -> list[np.ndarray]:
    """Return the sums of products and the pair counts."""
    tables = rows, np.ones((len(rows), 1))
    return [compute_pair_sums(table, labels, sources, cluster_count) for table in tables]


def _agglomerate(
    score_pairs: Callable[[np.ndarray], np.ndarray],
    merge_pair: Callable[[int, int, np.ndarray], None],
    sizes: np.ndarray,
    threshold: float,
    min_size: float,
) -> np.ndarray:
    """Merge the best pair repeatedly. An absorbed cluster has infinite size, and its pairs score -inf."""
    sizes, merges = sizes.astype(float), []
    for _ in range(len(sizes) - 1):
        similarity = score_pairs(sizes)
        survivor, merged = divmod(int(similarity.argmax()), len(sizes))
        if similarity[survivor, merged] < max(threshold, np.finfo(float).min):
            merged = int(sizes.argmin())
            if sizes[merged] >= min_size:
                break
            # Not another small cluster, or unrelated fragments would add up to a sense.
            is_large = np.isfinite(sizes) & (sizes >= min_size)
            survivor = int(np.where(is_large | ~is_large.any(), similarity[merged], -np.inf).argmax())
        merges.append((survivor, merged, similarity[survivor, merged]))
        merge_pair(survivor, merged, sizes)
        sizes[survivor], sizes[merged] = sizes[survivor] + sizes[merged], np.inf
    return np.array(merges).reshape(-1, 3)
