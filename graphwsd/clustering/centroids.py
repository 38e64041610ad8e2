"""Centroids of clusters of unit vectors, assignment to them, and the silhouette."""

import numpy as np
from numpy.typing import ArrayLike

from graphwsd.arrays.dense import renumber_labels, sum_by_label, unit_rows


def centroids(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return the unit mean of the rows of each label, of shape (labels.max() + 1, dimensions)."""
    return unit_rows(sum_by_label(vectors, labels, labels.max() + 1))


def silhouette(vectors: np.ndarray, labels: np.ndarray) -> float:
    """Compute the mean silhouette under cosine distance, in linear time.

    Args:
        vectors: Unit rows, of shape (row_count, dimensions).
        labels: The cluster of each row.

    Returns:
        A value from -1 to 1, or 0 for a single cluster.
    """
    labels = renumber_labels(labels)
    sizes = np.bincount(labels)
    if len(sizes) < 2:
        return 0.0
    totals, own_entries = (
        vectors @ sum_by_label(vectors, labels, labels.max() + 1).T,
        (np.arange(len(labels)), labels),
    )
    inside = 1 - (totals[own_entries] - 1) / (sizes[labels] - 1).clip(1)
    totals[own_entries] = -np.inf
    outside = 1 - (totals / sizes).max(axis=1)
    return float(np.mean((outside - inside) / np.maximum(inside, outside).clip(1e-3) * (sizes[labels] > 1)))


def assign_to_large_clusters(
    vectors: np.ndarray, labels: np.ndarray, min_size: float, spared: ArrayLike = ()
) -> np.ndarray:
    """Return each row's nearest cluster among the largest, the `spared` and those of at least `min_size`."""
    sizes = np.bincount(labels)
    is_large = sizes >= min(max(min_size, 1), int(sizes.max()))
    eligible = np.union1d(np.flatnonzero(is_large), np.asarray(spared, int))
    return eligible[(vectors @ centroids(vectors, labels)[eligible].T).argmax(axis=1)]


def reassign_small_clusters(
    vectors: np.ndarray, labels: np.ndarray, min_size: float, spared: np.ndarray
) -> np.ndarray:
    """Move only the rows of small clusters by `assign_to_large_clusters`. Return consecutive labels."""
    nearest = assign_to_large_clusters(vectors, labels, min_size, spared)
    sizes = np.bincount(labels)
    stays = (sizes[labels] >= min(min_size, sizes.max())) | np.isin(labels, spared)
    return renumber_labels(np.where(stays, labels, nearest))


def compute_held_out_cosines(vectors: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Return the cosine of each unit row with each of `sums`, excluding the row from its label's sum."""
    products, squares = vectors @ sums.T, np.einsum("ij,ij->i", sums, sums)
    cosines = products / np.sqrt(squares.clip(1e-6))
    members = np.flatnonzero(labels >= 0)
    own_entries = products[members, labels[members]]
    rest = squares[labels[members]] - 2 * own_entries + 1
    cosines[members, labels[members]] = np.where(rest > 1e-3, (own_entries - 1) / np.sqrt(rest.clip(1e-3)), 0)
    return cosines
