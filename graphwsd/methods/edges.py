"""The kinds of edge that a word-graph method can use."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from graphwsd.contexts import BackgroundModel
from graphwsd.corpus import Corpus
from graphwsd.counts import Vocabulary, usage_triples
from graphwsd.counts.relations import COORDINATION
from graphwsd.errors import InputError
from graphwsd.fileio.storage import PathLike
from graphwsd.graphs import associations, dependency_associations
from graphwsd.lsa import LsaSpace, WordVectors
from graphwsd.senses import Word
from graphwsd.senses.word_sample import rank_collocates
from graphwsd.similarity import Thesaurus
from graphwsd.validation import check_choice

Associations = tuple[Vocabulary, sparse.csr_array]  # the matrix has a row and a column for each term


class Edges(ABC):
    """The base class of `edges=`: it selects the neighbours of a target, and weights each pair of them."""

    @property
    def requires_dependencies(self) -> bool:
        """Whether the corpus must be parsed."""
        return False

    @abstractmethod
    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Any:
        """Return the model that the other two methods get. It is called once for all words.

        Args:
            background: The parts of the background model that are required.
            corpus: The corpus, without repeated text.
            n_jobs: The number of cores, or -1 for all.
        """

    def select_neighbors(self, word: Word, model: Any, size: int) -> list[str]:
        """Return up to `size` neighbours of `word` under `model`, closest first. By default, collocates."""
        return word.find_collocates(size)

    @abstractmethod
    def compute_weights(self, words: list[str], model: Any) -> np.ndarray:
        """Return the symmetric weights of all pairs of `words` under `model`. Positive ones are edges."""


@dataclass(frozen=True)
class LsaEdges(Edges):
    """The cosines of words in the background's LSA space."""

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> WordVectors:
        return background.space.normalized

    def compute_weights(self, words: list[str], model: WordVectors) -> np.ndarray:
        rows = model.vocabulary.get_rows(words)
        vectors = model.vectors[rows] * (rows >= 0)[:, None]
        return vectors @ vectors.T


@dataclass(frozen=True)
class VectorEdges(LsaEdges):
    """The cosines of words under `vectors`, which are word vectors or the path of a word2vec file."""

    vectors: WordVectors | PathLike

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> WordVectors:
        return LsaSpace.from_vectors(corpus, self.vectors).normalized


class _AssociationEdges(Edges):
    def compute_weights(self, words: list[str], model: Associations) -> np.ndarray:
        vocabulary, matrix = model
        rows = vocabulary.get_rows(words)
        return matrix[rows][:, rows].toarray() * np.outer(rows >= 0, rows >= 0)


@dataclass(frozen=True)
class CooccurrenceEdges(_AssociationEdges):
    """Words that occur together.

    Args:
        unit: "window", "sentence" or "paragraph".
        weighting: One of `counts.WEIGHTINGS`.
        window: The number of tokens on each side, if `unit` is "window".
    """

    unit: str = "window"
    weighting: str = "npmi"
    window: int = 10

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Associations:
        matrix = associations(corpus, self.unit, self.weighting, window=self.window, n_jobs=n_jobs)
        return Vocabulary.of(corpus), matrix


@dataclass(frozen=True)
class DependencyEdges(_AssociationEdges):
    """Words that a dependency joins.

    Args:
        weighting: One of `counts.WEIGHTINGS`.
    """

    relation: ClassVar[str | None] = None

    weighting: str = "npmi"

    @property
    def requires_dependencies(self) -> bool:
        return True

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Associations:
        return Vocabulary.of(corpus), dependency_associations(
            corpus, self.relation, self.weighting, n_jobs=n_jobs
        )

    def select_neighbors(self, word: Word, model: Associations, size: int) -> list[str]:
        """Return the words that the target's usages depend on or govern, by descending log-likelihood."""
        vocabulary, triples = model[0], usage_triples(word.occurrences)[1].only(self.relation)
        rows = vocabulary.get_token_rows(triples.tokens, triples.others)
        is_target = np.isin(rows, word.get_target_rows(vocabulary))
        return rank_collocates(rows[(rows >= 0) & vocabulary.is_content[rows] & ~is_target], vocabulary, size)


@dataclass(frozen=True)
class CoordinationEdges(DependencyEdges):
    """Words that occur in one list, as in "apples, pears and plums"."""

    relation = COORDINATION


@dataclass(frozen=True)
class LinEdges(Edges):
    """Lin's similarity, among the words most similar to the target. `contexts` is as in `Thesaurus.build`."""

    contexts: str | None = None

    @property
    def requires_dependencies(self) -> bool:
        return self.contexts == "dependency"

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Thesaurus:
        return Thesaurus.build(corpus, contexts=self.contexts, n_jobs=n_jobs)

    def select_neighbors(self, word: Word, model: Thesaurus, size: int) -> list[str]:
        forms = {word.vocabulary.words[row] for row in word.get_target_rows(word.vocabulary)}
        nearest = model.neighbors_of(word.occurrences, size + len(forms))
        return [neighbor for neighbor, _ in nearest if neighbor not in forms][:size]

    def compute_weights(self, words: list[str], model: Thesaurus) -> np.ndarray:
        known = np.flatnonzero([word in model for word in words])
        weights = np.zeros((len(words), len(words)), np.float32)
        weights[np.ix_(known, known)] = model.similarities([words[index] for index in known])
        return weights


@dataclass(frozen=True)
class MixedEdges(Edges):
    """The sum of several `kinds` of edge, each scaled to a maximum of 1, among the nodes of the first."""

    kinds: tuple[str | Edges, ...] = ("lsa", "cooccurrence")

    def __post_init__(self) -> None:
        if isinstance(self.kinds, str) or not self.kinds:
            raise InputError(f"kinds must be a non-empty tuple such as ('lsa', 'lin'), got {self.kinds!r}.")

    @property
    def requires_dependencies(self) -> bool:
        return any(resolve_edges(kind).requires_dependencies for kind in self.kinds)

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> list[Any]:
        return [resolve_edges(kind).fit_model(background, corpus, n_jobs) for kind in self.kinds]

    def select_neighbors(self, word: Word, model: list[Any], size: int) -> list[str]:
        return resolve_edges(self.kinds[0]).select_neighbors(word, model[0], size)

    def compute_weights(self, words: list[str], model: list[Any]) -> np.ndarray:
        parts = [
            resolve_edges(kind).compute_weights(words, part).clip(0) * (1 - np.eye(len(words)))
            for kind, part in zip(self.kinds, model, strict=True)
        ]
        return np.sum([part / (part.max(initial=0) or 1) for part in parts], axis=0)


EDGES: dict[str, Edges] = {
    "cooccurrence": CooccurrenceEdges(),
    "lsa": LsaEdges(),
    "mixed": MixedEdges(),
    "dependency": DependencyEdges(),
    "coordination": CoordinationEdges(),
    "lin": LinEdges(),
}


def resolve_edges(edges: str | Edges) -> Edges:
    """Return `edges` as an instance, given its name or an instance."""
    if isinstance(edges, Edges):
        return edges
    check_choice("kind of edge", edges, EDGES)
    return EDGES[edges]
