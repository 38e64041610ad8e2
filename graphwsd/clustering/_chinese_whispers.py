"""Chinese Whispers (Biemann, 2006)."""

from collections.abc import Callable

import numpy as np

from graphwsd.clustering.label_propagation import group_words, propagate_labels
from graphwsd.graphs.word_graph import WordGraph
from graphwsd.validation import check_choice, check_integer

DIVISORS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "plain": np.ones_like,
    "degree": np.asarray,
    "log": np.log1p,
}


def chinese_whispers(
    graph: WordGraph, weighting: str = "plain", rounds: int = 20, random_state: int | None = 0
) -> list[set[str]]:
    """Cluster a graph by label propagation (Biemann, 2006).

    Each word in random order takes its neighbours' heaviest label, until no label changes.

    Args:
        graph: The graph.
        weighting: A neighbour's vote is the edge weight: "plain", divided by its "degree", or by the "log" of
            1 + degree. The last two limit the influence of hubs.
        rounds: The maximum number of passes.
        random_state: The seed of the visiting order and of tie-breaking.

    Returns:
        Disjoint sets of words, largest first.
    """
    check_choice("weighting", weighting, DIVISORS)
    check_integer("rounds", rounds)
    adjacency = graph.adjacency
    divisors = DIVISORS[weighting](np.diff(adjacency.indptr))
    # Double-precision sums of single-precision votes are exact, so their order does not matter.
    scaled = divisors * adjacency.data.max(initial=0)
    votes = (adjacency.data / scaled.take(adjacency.indices)).astype(np.float32)
    # Labels and random draws follow the canonical order, which is faster than permuting the matrix.
    nodes = graph.argsort_words()
    labels = np.argsort(nodes).astype(np.int32)
    random = np.random.default_rng(random_state)
    for _ in range(rounds):
        if not propagate_labels(
            adjacency, votes, labels, random.permutation(nodes), random.random(len(nodes))
        ):
            break
    return group_words([graph.words[node] for node in nodes], labels[nodes])
