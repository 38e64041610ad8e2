"""Turn clusters of a word's neighbours into senses, by the similarity of their usages.

A graph falls into topics, and one sense has many: loans, robberies and central banks.
"""

from itertools import pairwise

import numpy as np

from graphwsd.arrays.dense import renumber_labels
from graphwsd.clustering.agglomeration import compute_pooled_linkage, cut_linkage
from graphwsd.clustering.centroids import assign_to_large_clusters
from graphwsd.senses import NO_SENSE, Discovery, Word
from graphwsd.senses.cue_words import compute_keyness

ROUNDS = 2
MIN_USAGES = 3
MIN_SHARE = 0.02
SUFFICIENT_USAGES = 10  # a sense with fewer is kept only if it has a LARGE_SHARE
LARGE_SHARE = 0.2


def merge_word_clusters(word: Word, clusters: list[list[str]], merge: float | None) -> Discovery:
    """Assign each usage to the nearest centroid of `clusters`.

    Unless `merge` is None, merge clusters with similarity >= `merge`, and reassign the usages of clusters
    below the minimum size.
    """
    if not clusters or not word.has_evidence.any():
        return Discovery()
    vectors = word.vectors[word.has_evidence]
    prototypes = np.array([word.encoder.encode_words(cluster) for cluster in clusters])
    labels = (vectors @ prototypes.T).argmax(axis=1)
    cluster_labels = np.arange(len(clusters))
    if merge is not None:
        documents = word.documents[word.has_evidence]
        labels, cluster_labels = merge_usage_clusters(vectors, labels, documents, len(clusters), merge)
    senses = np.full(len(word), NO_SENSE)
    senses[word.has_evidence] = renumber_labels(labels)
    members = [
        [term for i in np.flatnonzero(cluster_labels == label) for term in clusters[i]]
        for label in np.unique(labels)
    ]
    return Discovery(
        labels=senses,
        clusters=_sort_by_keyness(word, senses, members),
        prototypes=prototypes[np.unique(labels)] if merge is None else None,
    )


def merge_usage_clusters(
    vectors: np.ndarray, labels: np.ndarray, documents: np.ndarray, cluster_count: int, merge: float
) -> tuple[np.ndarray, np.ndarray]:
    """Merge clusters with similarity >= `merge`. Return the new label of each usage, and of each cluster."""
    min_size = max(MIN_USAGES, MIN_SHARE * len(labels), min(SUFFICIENT_USAGES, LARGE_SHARE * len(labels)))
    cluster_labels = np.arange(cluster_count)
    for _ in range(ROUNDS):
        linkage = compute_pooled_linkage(vectors, labels, documents, cluster_count, merge, MIN_USAGES)
        merged = cut_linkage(linkage, cluster_count)
        labels = assign_to_large_clusters(vectors, merged[labels], min_size)
        cluster_labels = merged[cluster_labels]
    return labels, cluster_labels


def _sort_by_keyness(word: Word, labels: np.ndarray, clusters: list[list[str]]) -> list[list[str]]:
    """Return the distinct words of each sense by descending keyness."""
    scores, ranked = compute_keyness(word, labels, len(clusters)), []
    for cluster, (first, end) in zip(clusters, pairwise(scores.indptr), strict=True):
        terms = list(dict.fromkeys(cluster))
        by_row = np.zeros(scores.shape[1] + 1)  # the last is for unknown terms
        by_row[scores.indices[first:end]] = scores.data[first:end]
        keyness = by_row[word.vocabulary.get_rows(terms)]
        ranked.append([terms[index] for index in np.argsort(-keyness, kind="stable")])
    return ranked
