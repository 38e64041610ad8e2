"""Node labels: their propagation along edges, their modularity, and their conversion to sets of words.

They share a file because numba's cache does not notice a change to a function in another.
"""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array

from graphwsd.arrays.kernels import compile_kernel
from graphwsd.arrays.sparse import compute_entry_rows

UNLABELED = -1


def propagate_labels(
    adjacency: csr_array, votes: np.ndarray, labels: np.ndarray, order: np.ndarray, draws: np.ndarray
) -> int:
    """Relabel the nodes in `order` in place, breaking ties by `draws`. Return the number of changes."""
    buffers = _allocate_vote_buffers(labels)
    return _propagate_labels(adjacency.indptr, adjacency.indices, votes, labels, order, draws, *buffers)


def attach_unlabeled(adjacency: csr_array, labels: np.ndarray) -> np.ndarray:
    """Return `labels` propagated breadth first: each unlabelled node takes the heaviest earlier label."""
    labels = labels.copy()
    reached = labels >= 0
    queue = np.argsort(~reached, kind="stable").astype(np.int32)
    graph = adjacency.indptr, adjacency.indices, adjacency.data
    _attach_unlabeled(
        *graph,
        labels,
        reached,
        queue,
        int(reached.sum()),
        np.empty_like(labels),
        *_allocate_vote_buffers(labels),
    )
    return labels


def _allocate_vote_buffers(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(len(labels)), np.empty(len(labels), dtype=np.int32)


@compile_kernel()
def _select_label(
    indptr: np.ndarray,
    indices: np.ndarray,
    votes: np.ndarray,
    labels: np.ndarray,
    node: int,
    draw: float,
    totals: np.ndarray,
    seen: np.ndarray,
) -> int:
    """Return the heaviest label. `draw`, in [0, 1), ranks tied labels. `totals` is left as zeros."""
    seen_count = 0
    for entry in range(indptr[node], indptr[node + 1]):
        label = labels[indices[entry]]
        if label >= 0:
            seen[seen_count] = label
            seen_count += totals[label] == 0
            totals[label] += votes[entry]
    best_label, best_total, best_priority = labels[node], 0.0, 0.0
    for position in range(seen_count):
        label = seen[position]
        if totals[label] >= best_total:
            priority = (label + 1) * draw - np.floor((label + 1) * draw)
            if totals[label] > best_total or priority > best_priority:
                best_label, best_total, best_priority = label, totals[label], priority
        totals[label] = 0
    return best_label


@compile_kernel()
def _propagate_labels(
    indptr: np.ndarray,
    indices: np.ndarray,
    votes: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    draws: np.ndarray,
    totals: np.ndarray,
    seen: np.ndarray,
) -> int:
    change_count = 0
    for step, node in enumerate(order):
        label = _select_label(indptr, indices, votes, labels, node, draws[step], totals, seen)
        change_count += label != labels[node]
        labels[node] = label
    return change_count


@compile_kernel()
def _attach_unlabeled(
    indptr: np.ndarray,
    indices: np.ndarray,
    votes: np.ndarray,
    labels: np.ndarray,
    reached: np.ndarray,
    queue: np.ndarray,
    queue_length: int,
    chosen: np.ndarray,
    totals: np.ndarray,
    seen: np.ndarray,
) -> None:
    start = 0
    while start < queue_length:
        stop = queue_length
        for position in range(start, stop):
            for entry in range(indptr[queue[position]], indptr[queue[position] + 1]):
                node = np.int64(indices[entry])
                if not reached[node]:
                    reached[node] = True
                    chosen[node] = _select_label(indptr, indices, votes, labels, node, 0.0, totals, seen)  # type: ignore[arg-type]
                    queue[queue_length] = node
                    queue_length += 1
        for position in range(stop, queue_length):
            labels[queue[position]] = chosen[queue[position]]
        start = stop


def group_words(words: list[str], labels: np.ndarray) -> list[set[str]]:
    """Return the words of each label, largest set first; sets of equal size follow the order of `words`."""
    clusters = defaultdict(set)
    for word, label in zip(words, labels.tolist(), strict=True):
        clusters[label].add(word)
    clusters.pop(UNLABELED, None)
    return sorted(clusters.values(), key=len, reverse=True)


def compute_modularity(adjacency: csr_array, labels: np.ndarray) -> float:
    """Return Newman's weighted modularity, with each unlabelled node as a singleton."""
    if adjacency.nnz == 0:
        return 0.0
    labels = np.where(labels == UNLABELED, len(labels) + np.arange(len(labels)), labels)
    sources = labels.take(compute_entry_rows(adjacency))
    shares = adjacency.data / adjacency.data.sum()
    inside = (shares * (sources == labels.take(adjacency.indices))).sum()
    return float(inside - np.square(np.bincount(sources, shares)).sum())
