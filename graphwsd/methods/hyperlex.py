"""HyperLex: hubs in the graph of a word's own contexts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphwsd.clustering import hyperlex
from graphwsd.contexts import context_terms
from graphwsd.corpus import Corpus
from graphwsd.graphs import WordGraph
from graphwsd.methods.base import Method
from graphwsd.senses import NO_SENSE, Discovery, Word
from graphwsd.validation import check_integer, check_range

MIN_COUNTS = (3, 10)  # the contexts that a word must be in: for a rare target, and for a frequent one
CONTEXTS_PER_REQUIRED_COUNT = 100
TIMES_EXPECTED = 4  # a word with a lower ratio near the target is general, and would be a hub of all


@dataclass(frozen=True)
class HyperLex(Method):
    """Senses as hubs among the words of the target's contexts, which vote for them (Véronis, 2004).

    Args:
        min_count: The minimum number of contexts of a node. None sets it by the number of usages.
        max_distance: The maximum distance, 1 - max(P(a|b), P(b|a)), of an edge.
        min_neighbors: The minimum number of neighbours of a hub.
        max_hub_distance: The maximum mean distance of a hub to its most frequent neighbours.
    """

    name = "hyperlex"

    min_count: int | None = None  # None: by the number of contexts
    max_distance: float = 0.9
    min_neighbors: int = 6
    max_hub_distance: float = 0.8

    def __post_init__(self) -> None:
        check_integer("min_neighbors", self.min_neighbors)
        if self.min_count is not None:
            check_integer("min_count", self.min_count)
        for parameter in ("max_distance", "max_hub_distance"):
            check_range(parameter, getattr(self, parameter), 0, 1)

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        contexts, terms = self._build_contexts(word)
        frequencies = contexts.sum(axis=0)
        conditional = sparse.diags_array(1 / frequencies) @ (contexts.T @ contexts)
        graph = WordGraph.from_scipy(conditional, terms)  # which keeps the larger of P(a|b) and P(b|a)
        trees = hyperlex(
            graph,
            frequencies,
            max_distance=self.max_distance,
            min_neighbors=self.min_neighbors,
            max_hub_distance=self.max_hub_distance,
        )
        if not trees:
            return Discovery()
        votes = contexts @ np.array([[tree.get(term, 0) for tree in trees] for term in graph.words])
        totals = votes.sum(axis=1, keepdims=True)
        labels = np.where(votes.any(axis=1), votes.argmax(axis=1), NO_SENSE)
        clusters = [list(tree) for tree in trees]
        return Discovery(labels, clusters, memberships=votes / np.where(totals > 0, totals, 1), graph=graph)

    def _build_contexts(self, word: Word) -> tuple[sparse.csr_array, list[str]]:
        """Return a usage-by-word matrix of the words frequent and specific enough to be nodes, and them."""
        vocabulary = word.vocabulary
        contexts = (context_terms(word.occurrences, vocabulary) > 0).astype(float)
        frequencies = contexts.sum(axis=0)
        frequencies[word.get_target_rows(vocabulary)] = 0
        expected = frequencies.sum() * vocabulary.counts / vocabulary.counts[vocabulary.is_content].sum()
        min_count = self.min_count or np.clip(len(word) // CONTEXTS_PER_REQUIRED_COUNT, *MIN_COUNTS)
        rows = np.flatnonzero(frequencies >= np.maximum(min_count, TIMES_EXPECTED * expected))
        return contexts[:, rows], [vocabulary.words[row] for row in rows]
