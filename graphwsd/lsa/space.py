"""Latent semantic analysis: log-entropy weights, then a truncated SVD."""

import os
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import center_unit_rows
from graphwsd.corpus import Annotator, Corpus
from graphwsd.corpus.document import build_documents
from graphwsd.counts import Vocabulary, log_entropy, term_by_passage
from graphwsd.errors import InputError
from graphwsd.fileio.storage import Arrays, PathLike
from graphwsd.lsa.svd import truncated_svd
from graphwsd.lsa.word_vectors import WordVectors
from graphwsd.validation import check_integer

MAX_DIMENSIONS = 300
MIN_COVERAGE = 0.1  # of the content tokens; with less, most contexts have no known word


def choose_dimensions(corpus: Corpus) -> int:
    """Return the default dimension count, which is lower for a small corpus to avoid overfitting."""
    return int(np.clip(np.sqrt(corpus.n_tokens) / 5, 2, MAX_DIMENSIONS))


@dataclass(frozen=True, eq=False, repr=False)
class LsaSpace(WordVectors):
    """Two views of one SVD of a term-by-passage matrix. Stop words have no vector.

    `vectors` are the rows of UΣ, whose lengths carry a term's importance. `normalized` holds the centred
    unit rows of UΣ^½, which make far better edges and context vectors.
    """

    term_weights: np.ndarray
    singular_values: np.ndarray
    normalized: WordVectors
    annotator: Annotator

    @classmethod
    def fit(cls, corpus: Corpus, dimensions: int | None = None, *, n_jobs: int = -1) -> Self:
        """Fit the LSA space of a corpus. The result is cached with the corpus.

        Args:
            corpus: The corpus.
            dimensions: The rank of the SVD; by default up to 300, depending on the corpus size.
            n_jobs: The number of threads; -1 uses all cores.

        Returns:
            The space, with fewer dimensions if the matrix has a lower rank.
        """
        dimensions = choose_dimensions(corpus) if dimensions is None else dimensions
        check_integer("dimensions", dimensions)
        build = partial(_decompose, corpus, dimensions, n_jobs)
        return corpus.store.get(
            ("lsa", dimensions), build, partial(cls.assemble, Vocabulary.of(corpus), corpus.annotator)
        )

    @classmethod
    def from_vectors(cls, corpus: Corpus, vectors: WordVectors | PathLike) -> Self:
        """Build a space from external vectors.

        Args:
            corpus: The source of the terms and their weights.
            vectors: Word vectors, or a word2vec file, that cover at least 10% of the content tokens.

        Returns:
            The space, with no singular values.
        """
        if isinstance(vectors, str | os.PathLike):
            vectors = WordVectors.read(vectors)
        if not isinstance(vectors, WordVectors):
            raise InputError(
                f"Expected gw.lsa.WordVectors, not {type(vectors).__name__}. Make them with "
                "WordVectors.read, .from_words, .from_gensim or .from_spacy."
            )
        build = partial(_build_from_vectors, corpus, vectors)
        return corpus.store.get(
            ("own-vectors", vectors.fingerprint),
            build,
            partial(cls.assemble, Vocabulary.of(corpus), corpus.annotator),
        )

    @classmethod
    def assemble(cls, vocabulary: Vocabulary, annotator: Annotator, arrays: Arrays) -> Self:
        """Restore a space from the `arrays` of `to_arrays`, with its `vocabulary` and `annotator`."""
        normalized = WordVectors(vocabulary, arrays["normalized"])
        weights, singular_values = arrays["term_weights"], arrays["singular_values"]
        return cls(vocabulary, arrays["vectors"], weights, singular_values, normalized, annotator)

    def to_arrays(self) -> Arrays:
        """Return the named arrays that `Vocabulary.from_arrays` and `assemble` read."""
        return super().to_arrays() | {
            "normalized": self.normalized.vectors,
            "term_weights": self.term_weights,
            "singular_values": self.singular_values,
        }

    def project(self, text: str) -> np.ndarray:
        """Return the weighted sum of the term vectors of `text`, of shape (dimensions,)."""
        rows = self.vocabulary.get_token_rows(self.annotator.annotate(list(build_documents([text]))))
        terms, counts = np.unique(rows[rows >= 0], return_counts=True)
        return (np.log1p(counts) * self.term_weights[terms]) @ self.vectors[terms]


def _build_from_vectors(corpus: Corpus, source: WordVectors) -> Arrays:
    vectors = _align_vectors(source, corpus)
    return {
        "vectors": vectors,
        "normalized": center_unit_rows(vectors),
        "term_weights": log_entropy(term_by_passage(corpus))[1],
        "singular_values": np.empty(0, np.float32),
    }


def _decompose(corpus: Corpus, dimensions: int, n_jobs: int) -> Arrays:
    weighted, term_weights = log_entropy(term_by_passage(corpus))
    if not np.count_nonzero(term_weights):
        raise InputError(
            "corpus has no content words that distinguish its passages. Use more, or more varied, text."
        )
    u, singular_values, _ = truncated_svd(weighted, dimensions, n_jobs=n_jobs)
    u[term_weights == 0] = 0  # rounding noise, which would otherwise be scaled up to unit length
    return {
        "vectors": u * singular_values,
        "normalized": center_unit_rows(u * np.sqrt(singular_values)),
        "term_weights": term_weights,
        "singular_values": singular_values,
    }


def compute_projection_weights(counts: sparse.csr_array, term_weights: np.ndarray) -> sparse.csr_array:
    """Return the log-entropy weights of `counts`, of shape (text_count, term_count)."""
    weights = sparse.csr_array(counts, dtype=np.float32, copy=True)
    weights.sum_duplicates()
    weights.data = np.log1p(weights.data) * term_weights[weights.indices]
    return weights


def _align_vectors(source: WordVectors, corpus: Corpus) -> np.ndarray:
    """Return each content term's vector in `source`, or else that of its most frequent form with one."""
    vocabulary, types = Vocabulary.of(corpus), corpus.tokens.types
    has_vector = np.append(source.lengths > 0, False)
    of_strings = source.vocabulary.get_rows(corpus.tokens.strings)
    by_frequency = np.argsort(-corpus.index.type_counts, kind="stable")
    type_terms = vocabulary.get_type_rows(corpus.tokens)[by_frequency]
    terms = np.concatenate([np.arange(len(vocabulary)), type_terms, type_terms])
    source_rows = np.concatenate(
        [
            source.vocabulary.get_rows(vocabulary.words),
            of_strings[types["form"][by_frequency]],
            of_strings[types["lemma"][by_frequency]],
        ]
    )
    usable = has_vector[source_rows] & np.append(vocabulary.is_content, False)[terms]
    covered, first = np.unique(terms[usable], return_index=True)
    coverage = vocabulary.counts[covered].sum() / max(vocabulary.counts[vocabulary.is_content].sum(), 1)
    if coverage < MIN_COVERAGE:
        raise InputError(
            f"vectors cover {coverage:.1%} of the corpus's content tokens, below {MIN_COVERAGE:.0%}. "
            f"Pass vectors of the corpus's language, keyed by plain words (got {source.words[:3]})."
        )
    vectors = np.zeros((len(vocabulary), source.dimensions), np.float32)
    vectors[covered] = source.vectors[source_rows[usable][first]]
    return vectors
