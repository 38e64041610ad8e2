"""HyperLex (Véronis, 2004)."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from graphwsd.arrays.sparse import keep_entries
from graphwsd.errors import InputError
from graphwsd.graphs.word_graph import WordGraph
from graphwsd.validation import check_integer

ROUNDING = 1e-6  # a probability of exactly 0.1 is at distance 0.9, even from single precision


def hyperlex(
    graph: WordGraph,
    frequencies: Mapping[str, float] | ArrayLike,
    *,
    max_distance: float = 0.9,
    min_neighbors: int = 6,
    max_hub_distance: float = 0.8,
) -> list[dict[str, float]]:
    """Find the hubs of a co-occurrence graph, and each word's vote for its hub (Véronis, 2004).

    The most frequent remaining word that qualifies is a hub, and is removed with its neighbours.

    Args:
        graph: The context words without the target, weighted by max(P(a|b), P(b|a)). Distance is 1 minus
            that.
        frequencies: A mapping from words, or an array in the order of `graph.words`.
        max_distance: Longer edges are dropped.
        min_neighbors: The number of remaining neighbours that a hub needs.
        max_hub_distance: The bound on the mean distance of a hub's nearest `min_neighbors`.

    Returns:
        For each hub, the votes 1 / (1 + distance) of the words in its tree: hub first, largest tree first.
    """
    check_integer("min_neighbors", min_neighbors)
    if (graph.adjacency.data > 1 + ROUNDING).any():
        raise InputError("graph has edge weights above 1. Weight each edge by max(P(a|b), P(b|a)).")
    candidates, graph = _rank_by_frequency(graph, frequencies), graph.sort_words()
    distances = keep_entries(graph.adjacency, 1 - graph.adjacency.data <= max_distance + ROUNDING)
    distances.data = np.maximum(1 - distances.data, 0)
    hubs = _find_hubs(distances, candidates, min_neighbors, max_hub_distance)
    if not hubs:
        return []
    forest = _build_spanning_forest(distances, hubs)
    depths, _, hub_indices = dijkstra(
        forest, directed=False, indices=hubs, min_only=True, return_predecessors=True
    )
    votes = {hub: {graph.words[hub]: 1.0} for hub in hubs}
    nearest_first = candidates[np.argsort(depths[candidates], kind="stable")]  # ties go to the more frequent
    for node in nearest_first[: np.isfinite(depths).sum()]:
        votes[hub_indices[node]][graph.words[node]] = float(1 / (1 + depths[node]))
    return sorted(votes.values(), key=len, reverse=True)


def _rank_by_frequency(graph: WordGraph, frequencies: Mapping[str, float] | ArrayLike) -> np.ndarray:
    """Return the node indices of `graph.sort_words()`, most frequent first."""
    if isinstance(frequencies, Mapping):
        frequencies = [frequencies[word] for word in graph.words if word in frequencies]
    counts = np.asarray(frequencies, dtype=np.float64)
    if counts.shape != (len(graph),):
        raise InputError(f"Got {counts.size} frequencies for {len(graph)} words. Pass one per word.")
    return np.argsort(-counts[graph.argsort_words()], kind="stable")


def _find_hubs(distances: csr_array, candidates: np.ndarray, min_neighbors: int, limit: float) -> list[int]:
    hubs = []
    is_remaining = np.ones(len(candidates), dtype=bool)
    for node in candidates.tolist():
        if not is_remaining[node]:
            continue
        row = slice(*distances.indptr[node : node + 2])
        neighbors = distances.indices[row]
        nearest = np.sort(distances.data[row][is_remaining[neighbors]])[:min_neighbors]
        if len(nearest) == min_neighbors and nearest.mean() < limit - ROUNDING:
            hubs.append(node)
            is_remaining[node] = is_remaining[neighbors] = False
    return hubs


def _build_spanning_forest(distances: csr_array, hubs: list[int]) -> csr_array:
    """Return the minimum spanning tree from a target adjacent to every hub, without the target."""
    n = distances.shape[0]
    # SciPy reads a distance of 0 as no edge. Lengthening all edges alike leaves the tree as it is.
    lengthened = distances.copy()
    lengthened.data += 2
    target = csr_array((np.ones(len(hubs)), hubs, [0, len(hubs)]), shape=(1, n))
    extended = block_array([[lengthened, target.T], [target, None]], format="csr")
    extended.indices, extended.indptr = extended.indices.astype(np.int32), extended.indptr.astype(np.int32)
    forest = minimum_spanning_tree(extended)[:n, :n]
    forest.data -= 2
    return forest
