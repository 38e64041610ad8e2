"""One call for every clusterer of usages, on their vectors or on their neighbour graph."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import Matrix, renumber_labels, validate_matrix
from graphwsd.clustering._chinese_whispers import chinese_whispers
from graphwsd.clustering.curvature import curvature_clusters
from graphwsd.clustering.leiden import (
    build_neighbor_graph,
    find_correlation_clusters,
    find_leiden_communities,
)
from graphwsd.clustering.standard import ALGORITHMS, cluster_vectors
from graphwsd.errors import InputError
from graphwsd.graphs.word_graph import WordGraph
from graphwsd.validation import check_choice, check_integer


def _label_nodes(graph: WordGraph, clusters: list[set]) -> np.ndarray:
    """Return a label per node, with each node outside `clusters` as a singleton."""
    labels = len(clusters) + np.arange(len(graph))
    for label, nodes in enumerate(clusters):
        labels[list(nodes)] = label
    return labels


GRAPH_CLUSTERERS: dict[str, Callable[[WordGraph, int], np.ndarray]] = {
    "leiden": lambda graph, seed: find_leiden_communities(graph.adjacency, 1, seed),
    "chinese-whispers": lambda graph, seed: _label_nodes(graph, chinese_whispers(graph, random_state=seed)),
    "curvature": lambda graph, seed: _label_nodes(graph, curvature_clusters(graph, None, reattach=True)),
    "correlation": lambda graph, seed: find_correlation_clusters(graph.adjacency, seed),
}
CLUSTERERS = (*GRAPH_CLUSTERERS, *ALGORITHMS)
"""The algorithm names that `find_clusters` accepts."""


def find_clusters(data: Matrix, algorithm: str, seed: int = 0, *, neighbor_count: int = 12) -> np.ndarray:
    """Cluster unit vectors, or the nodes of their neighbour graph, with any of `CLUSTERERS`.

    Args:
        data: Dense unit rows of shape (row_count, dimensions) or, for a graph algorithm, a sparse
            adjacency matrix of shape (row_count, row_count).
        algorithm: "leiden", "chinese-whispers", "curvature" or "correlation" on the graph, or an algorithm
            of `cluster_vectors`.
        seed: The seed of all random choices.
        neighbor_count: The number of neighbours per row in a graph that is built from vectors.

    Returns:
        A label per row, consecutive from 0.
    """
    check_choice("algorithm", algorithm, CLUSTERERS)
    check_integer("neighbor_count", neighbor_count)
    data = validate_matrix(data)
    row_count = data.shape[0]
    if row_count < 2:
        return np.zeros(row_count, np.int64)
    if algorithm in GRAPH_CLUSTERERS:
        adjacency = data if sparse.issparse(data) else build_neighbor_graph(data, neighbor_count)
        graph = WordGraph.from_scipy(adjacency, np.arange(row_count))
        return renumber_labels(GRAPH_CLUSTERERS[algorithm](graph, seed))
    if sparse.issparse(data):
        raise InputError(f"algorithm={algorithm!r} requires dense unit vectors as data, got a sparse matrix.")
    return renumber_labels(cluster_vectors(data, algorithm, seed=seed).argmax(axis=1))
