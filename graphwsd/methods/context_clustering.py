"""Schütze's context clustering."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphwsd.clustering.standard import (
    ALGORITHMS,
    MAX_FITTED_ROWS,
    cluster_vectors,
    compute_ward_linkage,
    sample_rows,
)
from graphwsd.contexts import BackgroundModel, BagEncoder, Encoder
from graphwsd.corpus import Corpus, Usage
from graphwsd.errors import InputError
from graphwsd.lsa import word_space
from graphwsd.methods.base import Method, Requirement
from graphwsd.methods.embeddings import select_representation
from graphwsd.methods.induction import load_word_sample
from graphwsd.senses import NO_SENSE, Discovery, Word
from graphwsd.validation import check_choice, check_integer


class Linkage(NamedTuple):
    """SciPy's linkage matrix, and the usage at each of its leaves."""

    matrix: np.ndarray
    usages: list[Usage]


@dataclass(frozen=True)
class Context(Method):
    """Senses as clusters of second-order context vectors (Schütze, 1998).

    `algorithm` is "kmeans", "agglomerative", "divisive", "affinity-propagation", "hdbscan", or "mixture",
    whose memberships are soft. `n_senses` fixes the number of senses; None chooses it for each word.
    """

    name = "context"

    algorithm: str = "kmeans"
    n_senses: int | None = None  # None: chosen for each word

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        if self.n_senses is not None:
            check_integer("n_senses", self.n_senses)

    @property
    def requirements(self) -> set[Requirement]:
        return set() if self.vectors is None else {"space"}

    def build_encoder(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Encoder:
        if self.vectors is not None or background.is_extended:
            return super().build_encoder(background, corpus, n_jobs)
        return BagEncoder.from_vectors(word_space(corpus, n_jobs=n_jobs))

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        probabilities = cluster_vectors(select_representation(word), self.algorithm, self.n_senses, word.seed)
        labels = np.full(len(word), NO_SENSE)
        labels[word.has_evidence] = probabilities.argmax(axis=1)
        if self.algorithm != "mixture":
            return Discovery(labels)
        # A component that wins no usage is no sense, so the others share its probability.
        probabilities = probabilities * (
            np.bincount(labels[word.has_evidence], minlength=probabilities.shape[1]) > 0
        )
        memberships = np.zeros((len(word), probabilities.shape[1]), np.float32)
        memberships[word.has_evidence] = probabilities / probabilities.sum(axis=1, keepdims=True)
        return Discovery(labels, memberships=memberships)

    def linkage(
        self, corpus: Corpus, word: str | Iterable[Usage], limit: int = MAX_FITTED_ROWS, random_state: int = 0
    ) -> Linkage:
        """Return the tree that "agglomerative" cuts, for a dendrogram.

        Args:
            corpus: The text.
            word: A word of `corpus`, or usages of one word.
            limit: The maximum number of leaves.
            random_state: The seed of the sample of usages.
        """
        check_integer("limit", limit, minimum=2)
        sample = load_word_sample(self, corpus, word, random_state)
        known = np.flatnonzero(sample.has_evidence)
        if len(known) < 2:
            raise InputError(
                f"A tree needs two usages with known words, and {sample.key!r} has {len(known)}."
            )
        leaves = known[sample_rows(len(known), sample.seed, limit)]
        return Linkage(compute_ward_linkage(sample.vectors[leaves]), sample.get_usages(leaves))
