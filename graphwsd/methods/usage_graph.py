"""The default method: communities in a graph whose nodes are a word's usages."""

import os
from dataclasses import dataclass

import numpy as np

from graphwsd.arrays.dense import renumber_labels, sum_by_label, unit_rows
from graphwsd.clustering.centroids import compute_held_out_cosines
from graphwsd.clustering.consensus import find_medoid_labeling
from graphwsd.clustering.leiden import build_neighbor_graph, find_leiden_communities
from graphwsd.contexts import BackgroundModel, Encoder
from graphwsd.contexts.neural import NeuralEncoder, UsageModel, resolve_usage_model
from graphwsd.corpus import Corpus
from graphwsd.errors import InputError
from graphwsd.methods.base import Method, Requirement
from graphwsd.methods.sense_tree import MIN_USAGES, MergeRule, SenseTree
from graphwsd.methods.usage_views import UsageViews
from graphwsd.senses import NO_SENSE, Discovery, Word
from graphwsd.senses.classifier import Classifier
from graphwsd.senses.description.patterns import Patterns
from graphwsd.validation import check_range

MAX_NODES = 2000  # a sense with the minimum share of the usages still has 40 of them
MAX_NEURAL_USAGES = 1000
N_NEIGHBORS = 12
RESOLUTION = 1.3  # of Leiden; finer communities mean more prototypes, and no better senses
RELEVANCE_IN_EDGES = 0.45  # beside 1 for the contrast view
CLASSES_IN_EDGES = 0.8
PARTITION_COUNT = 5
COUNTS_RULE = MergeRule()
NEURAL_RULE = MergeRule(
    relevance=0.45,
    contrast=0.15,
    forms=0.1,
    threshold=0.92,
    size_effect=0.11,
    small_sample_effect=0.3,
    unreliability_effect=0.05,
)


@dataclass(frozen=True)
class UsageGraph(Method):
    """Cut the nearest-neighbour graph of the usages into small communities, and merge similar ones.

    `granularity` runs from 0, which keeps only homonyms apart, to 1, which gives fine senses. `neural` adds a
    transformer's view: True for BERT, a model's name or directory, or a function from usages to vectors.
    """

    name = "usage-graph"

    granularity: float = 0.5
    neural: bool | str | os.PathLike | UsageModel = False

    def __post_init__(self) -> None:
        check_range("granularity", self.granularity, 0, 1, ", coarse to fine")
        if not (isinstance(self.neural, bool | str | os.PathLike | None) or callable(self.neural)):
            raise InputError(
                f"neural must be True, a model's name or directory, or a function, got {self.neural!r}."
            )

    @property
    def max_usages(self) -> int:
        return MAX_NEURAL_USAGES if self.neural else super().max_usages

    @property
    def requirements(self) -> set[Requirement]:
        return (
            {"space", "encoder", "neural"}
            if self.neural and not callable(self.neural)
            else {"space", "encoder"}
        )

    def build_encoder(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Encoder:
        if not self.neural:
            return background.encoder
        return NeuralEncoder.fit(
            corpus, background.encoder, resolve_usage_model(self.neural, corpus.language)
        )

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        candidates = np.flatnonzero(word.has_evidence)
        node_count = min(len(candidates), MAX_NODES)
        if node_count < 2 * MIN_USAGES:
            return Discovery(labels=np.zeros(len(word), np.int64))
        nodes = candidates[np.arange(node_count) * len(candidates) // node_count]
        views = UsageViews.build(word, nodes)
        rule = NEURAL_RULE if isinstance(word.encoder, NeuralEncoder) else COUNTS_RULE
        communities, tree = _find_typical_partition(views, rule, word.seed)
        phrases = Patterns(word, word.background.annotator.language).label_phrases()[nodes]
        if (is_phrase := phrases >= 0).any():
            communities = _separate_phrases(communities, phrases)
            tree = SenseTree.build(views, communities, rule).isolate_communities(communities[is_phrase])
        senses = tree.cut_senses(self.granularity)
        return _assign_usages(word, nodes, communities, senses, tree.cut_subsenses(senses, self.granularity))


def _find_typical_partition(views: UsageViews, rule: MergeRule, seed: int) -> tuple[np.ndarray, SenseTree]:
    """Partition the graph several times. Return the communities whose senses agree best with the others."""
    points = np.hstack(
        [views.contrast, RELEVANCE_IN_EDGES * views.relevance, CLASSES_IN_EDGES * views.classes]
    )
    graph = build_neighbor_graph(unit_rows(points), min(N_NEIGHBORS, max(3, len(views) // 5)))
    partitions = [find_leiden_communities(graph, RESOLUTION, seed + run) for run in range(PARTITION_COUNT)]
    trees = [SenseTree.build(views, communities, rule) for communities in partitions]
    labelings = [tree.cut_senses()[communities] for tree, communities in zip(trees, partitions, strict=True)]
    best = find_medoid_labeling(labelings)
    return partitions[best], trees[best]


def _separate_phrases(communities: np.ndarray, phrases: np.ndarray) -> np.ndarray:
    """Return `communities` with one for each fixed phrase. `phrases` holds each node's phrase index, or -1.

    A community that consists mostly of a phrase joins it whole, since its other nodes are usually variants.
    """
    separated, sizes = communities.copy(), np.bincount(communities)
    for phrase in range(phrases.max() + 1):
        is_majority = np.bincount(communities, phrases == phrase) > sizes / 2
        separated[(phrases == phrase) | (is_majority[communities] & (phrases < 0))] = len(sizes) + phrase
    return renumber_labels(separated)


def _assign_usages(
    word: Word, nodes: np.ndarray, communities: np.ndarray, senses: np.ndarray, subsenses: np.ndarray
) -> Discovery:
    """Assign every usage, in the graph or not, as tagging would, with a prototype for each community."""
    parts = np.full(len(word), NO_SENSE)
    parts[nodes] = communities
    sums, biases = sum_by_label(word.vectors, parts, len(senses)), np.log(np.bincount(communities)) / 2
    classifier = Classifier(unit_rows(sums), senses, biases, np.zeros(len(senses)))
    parts = classifier.decide(compute_held_out_cosines(word.vectors, parts, sums)).sense_prototypes
    labels = np.where(word.has_evidence, senses[parts], NO_SENSE)
    return Discovery(labels=labels, sublabels=subsenses[parts], parts=parts)
