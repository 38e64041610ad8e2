"""Standard clusterings of unit vectors, into a given number of clusters or the number that fits best."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
lazy from scipy.cluster.hierarchy import fcluster, ward
lazy from scipy.spatial.distance import squareform
lazy from sklearn.cluster import HDBSCAN, AffinityPropagation, BisectingKMeans, KMeans
lazy from sklearn.mixture import GaussianMixture

from graphwsd.arrays.dense import renumber_labels
from graphwsd.clustering.centroids import centroids, silhouette
from graphwsd.errors import InputError
from graphwsd.parallel import limit_blas_threads, limit_openmp_threads
from graphwsd.validation import check_choice

# From the rows to learn from, the numbers of clusters to try and a seed, to a function for each number. That
# function gives any rows their memberships: an array of rows by clusters.
Assign = Callable[[np.ndarray], np.ndarray]
Algorithm = Callable[[np.ndarray, Sequence[int], int], Iterable[Assign]]

MAX_CLUSTERS = 8
MAX_FITTED_ROWS = 2000
_ROWS_PER_CLUSTER = 5
HDBSCAN_MIN_SHARE = 0.02
AUTOMATIC_ALGORITHMS = ("affinity-propagation", "hdbscan")


def cluster_vectors(
    vectors: np.ndarray, algorithm: str = "kmeans", n_clusters: int | None = None, seed: int = 0
) -> np.ndarray:
    """Cluster unit vectors. Clusters are fitted on up to 2,000 rows, and then applied to all.

    Args:
        vectors: Unit rows, of shape (row_count, dimensions).
        algorithm: "kmeans", "agglomerative", "divisive" or "mixture"; or "affinity-propagation" or
            "hdbscan", which find the number of clusters themselves.
        n_clusters: The number of clusters; by default the one from 2 to 8 with the best silhouette.
        seed: The seed of the sample and the initialization.

    Returns:
        Memberships of shape (row_count, cluster_count): 0 or 1, or for "mixture" probabilities.
    """
    check_choice("algorithm", algorithm, ALGORITHMS)
    if n_clusters is not None and algorithm in AUTOMATIC_ALGORITHMS:
        raise InputError(f"n_clusters must be None for algorithm={algorithm!r}, got {n_clusters!r}.")
    sample = vectors[sample_rows(len(vectors), seed, MAX_FITTED_ROWS)]
    max_count = min(
        n_clusters or min(MAX_CLUSTERS, len(sample) // _ROWS_PER_CLUSTER), _count_distinct(sample)
    )
    if max_count < 2:
        return np.ones((len(vectors), 1), np.float32)
    with limit_blas_threads(), limit_openmp_threads():  # sums over threads would vary in their last bits
        fits = ALGORITHMS[algorithm](sample, [max_count] if n_clusters else range(2, max_count + 1), seed)
        return max(fits, key=lambda assign: silhouette(sample, assign(sample).argmax(axis=1)))(vectors)


def sample_rows(n_rows: int, seed: int, limit: int) -> np.ndarray:
    """Return up to `limit` row indices, in random order."""
    return np.random.default_rng(seed).permutation(n_rows)[:limit]


def compute_ward_linkage(vectors: np.ndarray) -> np.ndarray:
    """Return SciPy's linkage matrix for two or more unit rows."""
    return ward(np.sqrt((2 - 2 * squareform(vectors @ vectors.T, checks=False)).clip(0)))


def _fit_kmeans(sample: np.ndarray, sizes: Sequence[int], seed: int) -> Iterable[Assign]:
    return (_assign_by_model(KMeans(size, n_init=3, random_state=seed).fit(sample)) for size in sizes)


def _fit_divisive(sample: np.ndarray, sizes: Sequence[int], seed: int) -> Iterable[Assign]:
    return (
        _assign_by_model(BisectingKMeans(size, init="k-means++", n_init=2, random_state=seed).fit(sample))
        for size in sizes
    )


def _fit_agglomerative(sample: np.ndarray, sizes: Sequence[int], seed: int) -> Iterable[Assign]:
    tree = compute_ward_linkage(sample)
    return (
        _assign_by_centroid(centroids(sample, renumber_labels(fcluster(tree, size, "maxclust"))))
        for size in sizes
    )


def _fit_mixture(sample: np.ndarray, sizes: Sequence[int], seed: int) -> Iterable[Assign]:
    models = (GaussianMixture(size, covariance_type="spherical", random_state=seed) for size in sizes)
    return (model.fit(sample.astype(float)).predict_proba for model in models)


def _fit_affinity_propagation(sample: np.ndarray, sizes: Sequence[int], seed: int) -> Iterable[Assign]:
    model = AffinityPropagation(damping=0.8, max_iter=500, random_state=seed)  # 0.5 often oscillates
    return [_assign_by_labels(sample, model.fit_predict(sample.astype(float)))]


def _fit_hdbscan(sample: np.ndarray, sizes: Sequence[int], seed: int) -> Iterable[Assign]:
    min_size = max(_ROWS_PER_CLUSTER, int(HDBSCAN_MIN_SHARE * len(sample)))
    return [_assign_by_labels(sample, HDBSCAN(min_size, algorithm="brute", copy=True).fit_predict(sample))]


def _assign_by_labels(sample: np.ndarray, labels: np.ndarray) -> Assign:
    """Assign rows to the nearest centroid, ignoring noise (-1). Pure noise is one cluster."""
    return _assign_by_centroid(centroids(sample, labels if labels.max() >= 0 else np.zeros_like(labels)))


def _assign_by_model(model: Any) -> Assign:
    return lambda rows: np.eye(model.n_clusters, dtype=np.float32)[model.predict(rows)]


def _assign_by_centroid(centers: np.ndarray) -> Assign:
    return lambda rows: np.eye(len(centers), dtype=np.float32)[(rows @ centers.T).argmax(axis=1)]


def _count_distinct(rows: np.ndarray) -> int:
    return len({row.tobytes() for row in rows.round(3) + 0})  # adding 0 makes -0.0 and 0.0 alike


ALGORITHMS: dict[str, Algorithm] = {
    "kmeans": _fit_kmeans,
    "agglomerative": _fit_agglomerative,
    "divisive": _fit_divisive,
    "mixture": _fit_mixture,
    "affinity-propagation": _fit_affinity_propagation,
    "hdbscan": _fit_hdbscan,
}
