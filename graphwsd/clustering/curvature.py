"""Curvature clustering (Dorow and others, 2005)."""

from collections.abc import Iterable
from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from graphwsd.arrays.sparse import keep_entries
from graphwsd.clustering.label_propagation import UNLABELED, attach_unlabeled, compute_modularity, group_words
from graphwsd.errors import InputError
from graphwsd.graphs.word_graph import WordGraph

MAX_CANDIDATES = 32  # each threshold tried costs a pass over the edges


class Cut(NamedTuple):
    """The components at a threshold, and their modularity once the dropped words are re-attached."""

    threshold: float
    clusters: list[set[str]]
    modularity: float


def curvature_clusters(
    graph: WordGraph, threshold: float | None = 0.5, target: str | None = None, *, reattach: bool = False
) -> list[set[str]]:
    """Cluster a graph by dropping words of low curvature (Dorow and others, 2005).

    Args:
        graph: The graph.
        threshold: The minimum curvature, from 0 to 1, or None for `choose_threshold`.
        target: A word that counts in triangles and is then removed.
        reattach: Whether each dropped word joins the cluster with its heaviest edges, nearest words first.

    Returns:
        The connected components as sets of words, largest first.
    """
    profile = _CurvatureProfile(graph, target)
    labels = profile.label_components(profile.find_best_threshold() if threshold is None else threshold)
    return group_words(profile.words, attach_unlabeled(profile.adjacency, labels) if reattach else labels)


def choose_threshold(graph: WordGraph, target: str | None = None) -> float:
    """Choose the curvature threshold whose clusters, after reattachment, have the best modularity.

    Args:
        graph: The graph.
        target: A word that counts in triangles and is then removed.

    Returns:
        The best of up to 32 of the words' own curvatures. The lowest wins a tie.
    """
    return _CurvatureProfile(graph, target).find_best_threshold()


def curvature_cuts(
    graph: WordGraph, target: str | None = None, thresholds: Iterable[float] | None = None
) -> list[Cut]:
    """Compute the curvature clusters at several thresholds.

    Args:
        graph: The graph.
        target: A word that counts in triangles and is then removed.
        thresholds: By default every curvature that a word has, lowest first.

    Returns:
        A `Cut` per threshold.
    """
    profile = _CurvatureProfile(graph, target)
    cuts = []
    for threshold in np.unique(profile.curvature) if thresholds is None else thresholds:
        labels = profile.label_components(threshold)
        cuts.append(Cut(float(threshold), group_words(profile.words, labels), profile.score_labels(labels)))
    return cuts


def check_threshold(threshold: float) -> None:
    if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise InputError(f"threshold must be a number from 0 to 1, or None, got {threshold!r}.")


class _CurvatureProfile:
    """A graph without its target, and the curvature that its words had with it."""

    def __init__(self, graph: WordGraph, target: str | None) -> None:
        graph = graph.sort_words()
        self.curvature = graph.curvature()
        if target is not None:
            self.curvature = np.delete(self.curvature, graph.index(target))
            graph = graph.without(target)
        self.words, self.adjacency = graph.words, graph.adjacency

    def label_components(self, threshold: float) -> np.ndarray:
        check_threshold(threshold)
        is_retained = self.curvature >= threshold
        # No arc enters a dropped word, so it lies on no cycle; this saves SciPy a transposition.
        arcs = keep_entries(self.adjacency, is_retained.take(self.adjacency.indices))
        _, labels = connected_components(arcs, connection="strong")
        return np.where(is_retained, labels, UNLABELED)

    def score_labels(self, labels: np.ndarray) -> float:
        return compute_modularity(self.adjacency, attach_unlabeled(self.adjacency, labels))

    def find_best_threshold(self) -> float:
        candidates = np.unique(self.curvature)
        if len(candidates) > MAX_CANDIDATES:
            candidates = candidates[np.linspace(0, len(candidates) - 1, MAX_CANDIDATES).astype(int)]
        # Rounding makes equal partitions tie, however their clusters are numbered.
        return max(
            candidates.tolist(),
            key=lambda threshold: round(self.score_labels(self.label_components(threshold)), 9),
            default=0.0,
        )
