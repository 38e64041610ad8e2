"""Adjacency matrices to and from the graphs of networkx and igraph."""

from collections.abc import Iterable
from itertools import chain, compress, repeat
from typing import Any

import numpy as np
from scipy.sparse import csr_array
lazy import igraph

from graphwsd.arrays.sparse import compute_entry_rows
from graphwsd.errors import InputError

# A sparse matrix cannot tell zero from no edge, and an edge of weight zero still closes triangles.
MIN_WEIGHT = 1e-30


def get_edge_arrays(adjacency: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the source, target and weight of each edge of a symmetric matrix, once."""
    rows = compute_entry_rows(adjacency)
    upper = np.flatnonzero(rows < adjacency.indices)
    return rows[upper], adjacency.indices[upper], adjacency.data[upper]


def build_igraph(node_count: int, sources: np.ndarray, targets: np.ndarray, directed: bool = False) -> Any:
    """Return an igraph graph without names or weights."""
    # igraph reads pairs of Python integers several times as fast as it reads an array.
    return igraph.Graph(node_count, zip(sources.data, targets.data, strict=True), directed=directed)


def build_edge_matrix(node_count: int, sources: Any, targets: Any, weights: np.ndarray) -> csr_array:
    """Return the matrix of an edge list. A missing weight counts as 1."""
    weights = np.where(np.isnan(weights), 1, np.where(weights == 0, MIN_WEIGHT, weights))
    order = np.argsort(sources, kind="stable")
    indptr = np.searchsorted(sources[order], np.arange(node_count + 1)).astype(sources.dtype)
    return csr_array((weights[order], targets[order], indptr), shape=(node_count, node_count))


def convert_networkx_edges(graph: Any) -> csr_array:
    """Return the matrix of a networkx graph in node order, with an undirected edge stored one way.

    No Python statement runs for each edge, which makes this several times as fast as networkx's own export.
    """
    index = {node: position for position, node in enumerate(graph)}
    by_node = dict(graph.adjacency())
    neighbors = [near if type(near) is dict else dict(near) for near in map(by_node.get, index)]  # type: ignore[arg-type]
    sources = np.repeat(np.arange(len(index), dtype=np.int32), list(map(len, neighbors)))
    targets = np.fromiter(map(index.__getitem__, chain.from_iterable(neighbors)), np.int32, len(sources))
    is_selected = sources != targets if graph.is_directed() else sources < targets
    attributes = compress(chain.from_iterable(map(list, map(dict.values, neighbors))), is_selected.tobytes())
    entries = np.flatnonzero(is_selected)
    if graph.is_multigraph():
        bundles: list[Any] = list(attributes)
        entries = np.repeat(entries, list(map(len, bundles)))
        attributes = chain.from_iterable(bundle.values() for bundle in bundles)  # type: ignore[assignment]
    return build_edge_matrix(
        len(index), sources[entries], targets[entries], _read_weights(attributes, len(entries))
    )


def _read_weights(attributes: Iterable[Any], count: int) -> np.ndarray:
    try:
        return np.fromiter(map(dict.get, attributes, repeat("weight"), repeat(1.0)), np.float64, count)
    except (TypeError, ValueError) as error:
        raise InputError(f"An edge's 'weight' is not a number ({error}). Convert or remove it.") from error
