"""Leiden communities in the nearest-neighbour graph of some vectors.

igraph's implementation is not used: seeding it replaces a process-wide random generator, which cannot be read
and so cannot be restored for the user's own igraph code.
"""

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import renumber_labels
from graphwsd.arrays.kernels import compile_kernel
from graphwsd.arrays.top_k import largest_per_row

HUB_PENALTY = 0.5  # a point that is near everything would tie unrelated ones together
ITERATIONS = 2
MIN_GAIN = 1e-10  # relative to a node's edge weights, so that rounding error cannot cause a cycle


def build_neighbor_graph(vectors: np.ndarray, k: int) -> sparse.csr_array:
    """Return the adjacency that joins each unit row to its `k` nearest. Mutual edges weigh double."""
    n = len(vectors)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -2)
    # Hubs are discounted only among a shortlist, which avoids a second pass over the whole matrix.
    shortlist, cosines = largest_per_row(cosines, min(3 * k, n - 1))
    hubness = cosines[:, :k].mean(axis=1)
    ranks, weights = largest_per_row(cosines - HUB_PENALTY * (hubness - hubness.mean())[shortlist], k)
    neighbors = np.take_along_axis(shortlist, ranks, axis=1)
    arcs = sparse.csr_array(
        (weights.clip(1e-3).ravel(), neighbors.ravel(), np.arange(n + 1) * ranks.shape[1]), (n, n)
    )
    return arcs + arcs.T


def find_leiden_communities(adjacency: sparse.csr_array, resolution: float, random_state: int) -> np.ndarray:
    """Return a community index per node, by modularity (Traag, Waltman and van Eck, 2019)."""
    strengths = adjacency.sum(axis=1, dtype=float)
    return _run_leiden(adjacency, strengths, resolution / (strengths.sum() or 1), random_state)


def find_correlation_clusters(adjacency: sparse.csr_array, random_state: int) -> np.ndarray:
    """Return a cluster index per node, by correlation clustering (Bansal, Blum and Chawla, 2004).

    The signed weight of a pair is its edge weight, or 0, minus the mean over all pairs. The sum of those
    within clusters is the constant Potts model, which the Leiden algorithm maximizes locally.
    """
    node_count = adjacency.shape[0]
    resolution = adjacency.sum() / (node_count * (node_count - 1)) * (1 - 1e-6)  # join pairs at the mean
    return _run_leiden(adjacency, np.ones(node_count), resolution, random_state)


def _run_leiden(adjacency: sparse.csr_array, sizes: np.ndarray, resolution: float, seed: int) -> np.ndarray:
    """Maximize the sum of `weight - resolution * sizes[i] * sizes[j]` over the pairs within communities."""
    random, labels = np.random.default_rng(seed), np.arange(len(sizes))
    edges = (
        adjacency.indptr.astype(np.int64),
        adjacency.indices.astype(np.int64),
        adjacency.data.astype(float),
    )
    for _ in range(ITERATIONS):
        graph, node_sizes, nodes = edges, sizes, np.arange(len(sizes))
        while True:
            count = len(node_sizes)
            arrays = *graph, node_sizes
            order, parts = random.permutation(count), np.arange(count)
            while _move_nodes(*arrays, float(resolution), order, labels, np.zeros_like(labels), False):
                pass
            _move_nodes(*arrays, float(resolution), random.permutation(count), parts, labels, True)
            _, first, parts = np.unique(parts, return_index=True, return_inverse=True)
            if len(first) == count:
                break
            graph = _aggregate_graph(*graph, parts, parts.argsort(kind="stable"))
            labels, nodes = renumber_labels(labels[first]), parts[nodes]
            node_sizes = np.bincount(parts, node_sizes)
        labels = renumber_labels(labels[nodes])
    return np.unique(labels, return_index=True)[1].argsort().argsort()[labels]  # in order of first node


@compile_kernel()
def _move_nodes(
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
    sizes: np.ndarray,
    resolution: float,
    order: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray,
    is_refinement: bool,
) -> int:
    """Move each node to its best community within its group, and return the number of moves.

    In a refinement only singletons move, so every community stays connected.
    """
    totals, links, counts = np.zeros(len(sizes)), np.zeros(len(sizes)), np.zeros(len(sizes))
    for node in range(len(sizes)):
        totals[labels[node]] += sizes[node]
        counts[labels[node]] += 1
    move_count, empty = 0, 0
    for node in order:
        current, strength = labels[node], 0.0
        if is_refinement and counts[current] > 1:
            continue
        for entry in range(indptr[node], indptr[node + 1]):
            if indices[entry] != node and groups[indices[entry]] == groups[node]:
                links[labels[indices[entry]]] += weights[entry]
                strength += weights[entry]
        totals[current] -= sizes[node]
        counts[current] -= 1
        best, best_gain = current, links[current] - resolution * sizes[node] * totals[current]
        best_gain += MIN_GAIN * strength
        if best_gain < 0 and counts[current]:
            while counts[empty]:
                empty = (empty + 1) % len(sizes)
            best, best_gain = empty, 0.0
        for entry in range(indptr[node], indptr[node + 1]):
            label = labels[indices[entry]]
            gain = links[label] - resolution * sizes[node] * totals[label]
            if links[label] > 0 and gain > best_gain:
                best, best_gain = label, gain
            links[label] = 0
        labels[node] = best
        totals[best] += sizes[node]
        counts[best] += 1
        move_count += best != current
    return move_count


@compile_kernel()
def _aggregate_graph(
    indptr: np.ndarray, indices: np.ndarray, weights: np.ndarray, parts: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the CSR arrays of the graph whose nodes are `parts`. `order` sorts the nodes by part."""
    starts, slots = np.zeros(parts[order[-1]] + 2, np.int64), np.full(len(parts), -1)
    columns, sums, count = np.empty_like(indices), np.zeros(len(weights)), 0
    for node in order:
        for entry in range(indptr[node], indptr[node + 1]):
            other = parts[indices[entry]]
            if slots[other] < starts[parts[node]]:
                slots[other], columns[count] = count, other
                count += 1
            sums[slots[other]] += weights[entry]
        starts[parts[node] + 1] = count
    return starts, columns[:count], sums[:count]
