"""Martin's synclustering, and the loop in which a user refines its result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from graphwsd.arrays.dense import unit_rows
from graphwsd.arrays.sparse import multiply_dense
from graphwsd.clustering.centroids import centroids, silhouette
from graphwsd.clustering.semantic_mean import semantic_mean_clusters
from graphwsd.contexts import context_terms
from graphwsd.corpus import Corpus, Usage
from graphwsd.lsa import LsaSpace, WordVectors
from graphwsd.lsa.space import compute_projection_weights
from graphwsd.methods.induction import induce, load_word_sample
from graphwsd.methods.semantic_mean import SemanticMeanMethod
from graphwsd.notebook import Displayable
from graphwsd.parallel import limit_blas_threads
from graphwsd.senses import Discovery, Inventory, Word
from graphwsd.senses.word_sample import CUE_WIDTH
from graphwsd.validation import check_integer, check_range

NEIGHBORS_TRIED = [50, 100, 200, 400]
_QUANTILES = [0.2, 0.35, 0.5, 0.65, 0.8]
_MAX_SCORED_USAGES = 1000


class Syncluster(NamedTuple):
    """A candidate sense. `words` start with its descriptor, and `cosine` is its mean's with the target."""

    words: list[str]
    cosine: float
    kept: bool


@dataclass(frozen=True)
class Synclustering(SemanticMeanMethod):
    """Senses as semantic mean clusters of a word's nearest terms (Martin, 2018).

    A cluster is kept if it has `min_size` words and its centroid's cosine with the word exceeds `min_cosine`.
    `neighbors` is the number of terms to cluster, or None to choose it for each word.
    """

    name = "synclustering"

    neighbors: int | None = None  # None: chosen for each word. Martin took 100.
    min_cosine: float = 0.35
    min_size: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("min_cosine", self.min_cosine, -1, 1)
        check_integer("min_size", self.min_size)
        if self.neighbors is not None:
            check_integer("neighbors", self.neighbors)

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        return Discovery(
            clusters=[cluster.words for cluster in self._select_trial(word, corpus).clusters if cluster.kept]
        )

    def candidates(self, corpus: Corpus, word: str | Iterable[Usage]) -> Synclusters:
        """Return every cluster of `word`, a word of `corpus` or usages of one word, to inspect and refine."""
        with limit_blas_threads():
            return self._select_trial(load_word_sample(self, corpus, word, 0), corpus)

    def _select_trial(self, word: Word, corpus: Corpus) -> Synclusters:
        """Return the trial whose kept clusters give the word's usages the highest silhouette."""
        known = np.flatnonzero(word.has_evidence)
        usages = word.vectors[known[:: 1 + len(known) // _MAX_SCORED_USAGES]]

        def score_trial(trial: Synclusters) -> float:
            prototypes = [
                word.encoder.encode_words(cluster.words) for cluster in trial.clusters if cluster.kept
            ]
            return (
                silhouette(usages, (usages @ np.transpose(prototypes)).argmax(axis=1)) if prototypes else -1
            )

        return max(
            self._run_trials(word, corpus), key=score_trial, default=Synclusters([], self, word, corpus)
        )

    def _run_trials(self, word: Word, corpus: Corpus) -> Iterator[Synclusters]:
        space = self.get_term_vectors(word.background)
        target = _compute_target_vector(word, space)
        sizes = NEIGHBORS_TRIED if self.neighbors is None else [self.neighbors]
        nearest, cosines = space.nearest(target, max(sizes), excluded=word.get_target_rows(space.vocabulary))
        nearest = nearest[cosines > 0]
        for size in sorted({min(size, len(nearest)) for size in sizes} - {0}):
            terms, items = (
                [space.words[row] for row in nearest[:size]],
                unit_rows(space.vectors[nearest[:size]]),
            )
            for threshold in self.list_thresholds(items, _QUANTILES):
                clusters = self._build_clusters(
                    terms, items, semantic_mean_clusters(items, threshold), target
                )
                method = replace(self, neighbors=size, threshold=float(np.clip(threshold, -1, 1)))
                yield Synclusters(clusters, method, word, corpus)

    def _build_clusters(
        self, terms: list[str], items: np.ndarray, labels: np.ndarray, target: np.ndarray
    ) -> list[Syncluster]:
        means = centroids(items, labels)
        members: list[list[str]] = [[] for _ in means]
        for item in np.argsort(-np.einsum("ij,ij->i", items, means[labels]), kind="stable").tolist():
            members[labels[item]].append(terms[item])
        clusters = [
            Syncluster(words, cosine, cosine > self.min_cosine and len(words) >= self.min_size)
            for words, cosine in zip(members, (means @ target).tolist(), strict=True)
        ]
        return sorted(clusters, key=lambda cluster: -cluster.cosine)


def _compute_target_vector(word: Word, space: WordVectors) -> np.ndarray:
    """Return the target's vector in `space` or, if that is not of these usages, fold it in from them."""
    if (
        word.given_usages is None
        and not word.sources
        and word.target.pos is None
        and word.target.lemma in space
    ):
        return unit_rows(space[word.target.lemma])
    if not isinstance(space, LsaSpace) or not space.singular_values.size:
        return _compute_context_vector(word, space)
    counts = context_terms(
        word.occurrences.sample_evenly(_MAX_SCORED_USAGES), space.vocabulary, sentence=True
    )
    sentences = unit_rows(
        multiply_dense(compute_projection_weights(counts, space.term_weights), space.vectors)
    )
    return unit_rows(sentences.sum(axis=0) / space.singular_values**2)


def _compute_context_vector(word: Word, space: WordVectors) -> np.ndarray:
    terms = context_terms(word.occurrences, space.vocabulary, CUE_WIDTH)
    rows, counts = np.unique(terms.indices, return_counts=True)
    # Unit vectors, and damped counts: long vectors of frequent words would drown the others.
    surprise = np.log(counts / counts.sum() / space.vocabulary.probabilities[rows]).clip(0)
    return unit_rows((np.log1p(counts) * surprise).astype(np.float32) @ unit_rows(space.vectors[rows]))


@dataclass(frozen=True, eq=False)
class Synclusters(Displayable):
    """A word's candidate senses, nearest first. `method` has all their settings, chosen ones included."""

    clusters: list[Syncluster]
    method: Synclustering
    word: Word = field(repr=False)
    corpus: Corpus = field(repr=False)

    def refine(self, **settings: Any) -> Synclusters:
        """Return the candidates with `settings`, which are parameters of `Synclustering`, changed."""
        return replace(self.method, **settings).candidates(
            self.corpus, self.word.given_usages or self.word.key
        )

    def keep(self) -> Inventory:
        """Return the kept clusters as senses."""
        if self.word.given_usages is not None:
            return induce(self.corpus, method=self.method, usages=self.word.given_usages)
        return induce(self.corpus, self.word.key, self.method)

    def to_frame(self) -> pd.DataFrame:
        """Return a table with a row for each cluster."""
        rows = [(words[0], len(words), cosine, kept, words[1:]) for words, cosine, kept in self.clusters]
        return pd.DataFrame(rows, columns=["descriptor", "size", "cosine", "kept", "next_words"])

    def __repr__(self) -> str:
        if not self.clusters:
            return f"{self.word.key}: no neighbours"
        heading = (
            f"{self.word.key}: {self.method.neighbors} neighbours, threshold {self.method.threshold:.2f}"
        )
        rows = [
            f"  {'kept' if kept else 'cut ':4} {cosine:5.2f} {len(words):4}  {', '.join(words[:5])}"
            for words, cosine, kept in self.clusters
        ]
        return "\n".join([heading, *rows])
