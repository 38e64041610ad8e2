"""The word-graph methods: any kind of edge, with any graph clusterer."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from graphwsd.clustering import markov_clusters, maxmax
from graphwsd.clustering._chinese_whispers import DIVISORS, chinese_whispers
from graphwsd.clustering.curvature import check_threshold, curvature_clusters
from graphwsd.clustering.markov import DEFAULT_EXPANSION, DEFAULT_INFLATION
from graphwsd.contexts import BackgroundModel
from graphwsd.corpus import Corpus
from graphwsd.graphs import WordGraph
from graphwsd.methods.base import Method, Requirement
from graphwsd.methods.cluster_merging import merge_word_clusters
from graphwsd.methods.edges import Edges, resolve_edges
from graphwsd.senses import Discovery, Word
from graphwsd.validation import check_choice, check_integer, check_range

_MIN_NEIGHBORS = 30
_USAGES_FOR_FULL_GRAPH = 300  # fewer usages have fewer collocates that are more than chance


@dataclass(frozen=True)
class EgoGraphMethod(Method):
    """The base class of methods that cluster the graph of a target's neighbours. Implement `cluster`.

    Args:
        edges: The kind of edge, by name or as an `Edges`.
        size: The maximum number of neighbours.
        degree: The number of heaviest edges that each neighbour keeps.
        min_size: The minimum number of words in a cluster.
        merge: Clusters whose usages have at least this similarity become one sense. None disables merging.
    """

    edges: str | Edges = "lsa"
    size: int = 400
    degree: int = 5
    min_size: int = 3
    merge: float | None = 0.6

    def __post_init__(self) -> None:
        resolve_edges(self.edges)
        for parameter in ("size", "degree", "min_size"):
            check_integer(parameter, getattr(self, parameter))
        if self.merge is not None:
            check_range("merge", self.merge, 0, 1, ", or None not to merge")

    @abstractmethod
    def cluster(self, graph: WordGraph, word: Word) -> list[set[str]]:
        """Return clusters of the nodes of `graph`, which are the neighbours of `word`."""

    @property
    def requirements(self) -> set[Requirement]:
        return {"space", "dependencies"} if resolve_edges(self.edges).requires_dependencies else {"space"}

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Any:
        return resolve_edges(self.edges).fit_model(background, corpus, n_jobs)

    def build_graph(self, word: Word) -> WordGraph:
        """Return the graph among the neighbours of `word`."""
        edges = resolve_edges(self.edges)
        size = min(self.size, _MIN_NEIGHBORS + self.size * len(word) // _USAGES_FOR_FULL_GRAPH)
        neighbors = edges.select_neighbors(word, word.model, size)
        weights = edges.compute_weights(neighbors, word.model) if neighbors else np.empty((0, 0))
        return WordGraph.from_dense(weights, neighbors, self.degree)

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        graph = self.build_graph(word)
        clusters = self.cluster(graph, word) if graph.n_edges else []
        ranked = [sorted(cluster, key=graph.index) for cluster in clusters if len(cluster) >= self.min_size]
        return replace(merge_word_clusters(word, ranked, self.merge), graph=graph)


@dataclass(frozen=True)
class Curvature(EgoGraphMethod):
    """Senses as the tightly knit parts of a word's neighbourhood (Dorow and others, 2005).

    Args:
        threshold: The minimum curvature of a word. None chooses it for each target.
        reattach: Whether words below `threshold` join the clusters that they are adjacent to.
    """

    name = "curvature"

    threshold: float | None = None
    reattach: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.threshold is not None:
            check_threshold(self.threshold)

    def cluster(self, graph: WordGraph, word: Word) -> list[set[str]]:
        lemma = word.target.lemma
        return curvature_clusters(graph.with_hub(lemma), self.threshold, lemma, reattach=self.reattach)


@dataclass(frozen=True)
class ChineseWhispers(EgoGraphMethod):
    """Senses as the labels that survive when neighbours keep adopting each other's (Biemann, 2006).

    Args:
        weighting: "plain", or "degree" or "log", which weaken the votes of hubs.
    """

    name = "chinese-whispers"

    weighting: str = "plain"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("weighting", self.weighting, DIVISORS)

    def cluster(self, graph: WordGraph, word: Word) -> list[set[str]]:
        return chinese_whispers(graph, self.weighting, random_state=word.seed)


@dataclass(frozen=True)
class MaxMax(EgoGraphMethod):
    """Senses as the families in which each word follows its heaviest neighbour (Hope and Keller, 2013)."""

    name = "maxmax"

    size: int = 200  # its clusters are small, and more neighbours only make more of them

    def cluster(self, graph: WordGraph, word: Word) -> list[set[str]]:
        return maxmax(graph)


@dataclass(frozen=True)
class Markov(EgoGraphMethod):
    """Senses as the regions that random walks seldom leave (van Dongen, 2000).

    Args:
        expansion: The number of steps of the walk in each iteration.
        inflation: The exponent on its probabilities. A higher one gives smaller clusters.
    """

    name = "markov"

    degree: int = 10
    expansion: int = DEFAULT_EXPANSION
    inflation: float = DEFAULT_INFLATION

    def __post_init__(self) -> None:
        super().__post_init__()
        markov_clusters(WordGraph(np.empty((0, 0)), []), self.expansion, self.inflation)  # checks them

    def cluster(self, graph: WordGraph, word: Word) -> list[set[str]]:
        return markov_clusters(graph, self.expansion, self.inflation)
