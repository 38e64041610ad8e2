"""Usages in a space where contexts are near if the same words could fill them.

Telling one word from another by its context is the same problem as telling one sense from another, and a
corpus labels it for free. So the encoder is trained to discriminate between the corpus's frequent words.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.contexts.encoder import Encoder, check_term_arrays
from graphwsd.contexts.features import (
    compute_local_features,
    compute_syntactic_features,
    compute_topic_features,
)
from graphwsd.contexts.quantization import round_tables
from graphwsd.contexts.training import fit_encoder_arrays
from graphwsd.corpus import Corpus, Occurrences
from graphwsd.corpus.word_classes.seed_words import WORD_CLASSES
from graphwsd.counts import Vocabulary
from graphwsd.fileio.storage import Arrays
from graphwsd.lsa import WordVectors

CLASS_WEIGHT = 0.4  # beside 1 for the context


@dataclass(frozen=True, eq=False)
class DiscriminantEncoder(Encoder):
    """The default method's encoder. Its linear map of the topic features is folded into `vectors`."""

    kind = "discriminant"

    term_weights: np.ndarray
    positional_vectors: np.ndarray
    local_map: np.ndarray
    syntax_map: np.ndarray  # no rows if the corpus had no parse
    syntax_mean: np.ndarray
    center: np.ndarray
    substitute_vectors: np.ndarray  # for the first terms of the vocabulary; no rows in format version 1
    whitening: np.ndarray  # damps the directions in which the usages of one word vary most

    @classmethod
    def fit(cls, corpus: Corpus, topics: WordVectors, topics_key: str, n_jobs: int) -> Self:
        """Fit on `corpus` with `n_jobs` cores and the word vectors `topics`, cached under `topics_key`."""
        return corpus.store.get(
            ("usage-encoder", topics_key),
            lambda: round_tables(fit_encoder_arrays(corpus, topics, n_jobs)),
            lambda arrays: cls._assemble(WordVectors(topics.vocabulary, arrays["vectors"]), arrays),
        )

    @property
    def dimensions(self) -> int:
        """The length of a usage vector: its context, followed by its word-class probabilities."""
        return self.vectors.dimensions + len(WORD_CLASSES) * self._has_class_columns

    @property
    def _has_class_columns(self) -> bool:
        return len(self.substitute_vectors) > 0  # the prototypes of format version 1 have none

    @cached_property
    def substitutes(self) -> WordVectors:
        """For each frequent term, a unit vector that is near the usages which the term could fill."""
        vocabulary, rows = self.vectors.vocabulary, slice(len(self.substitute_vectors))
        frequent = Vocabulary(vocabulary.words[rows], vocabulary.counts[rows], vocabulary.is_content[rows])
        return WordVectors(frequent, self.substitute_vectors)

    def get_substitutes(self) -> WordVectors:
        return self.substitutes if len(self.substitute_vectors) else self.vectors

    def encode(self, occurrences: Occurrences) -> np.ndarray:
        vocabulary = self.vectors.vocabulary
        topics = compute_topic_features(occurrences, vocabulary, self.term_weights, self.vectors.vectors)
        encoded = compute_local_features(occurrences, vocabulary, self.positional_vectors) @ self.local_map
        encoded += topics - self.center
        if len(self.syntax_map) and occurrences.tokens.has_dependencies:
            syntax = compute_syntactic_features(occurrences, vocabulary, self.positional_vectors)
            encoded += (syntax - self.syntax_mean) @ self.syntax_map
        if self._has_class_columns:
            encoded = np.hstack([unit_rows(encoded), CLASS_WEIGHT * self.word_classes.predict(occurrences)])
        encoded[~topics.any(axis=1)] = 0
        return unit_rows(encoded)

    def to_arrays(self) -> Arrays:
        return self.vectors.to_arrays() | {
            "term_weights": self.term_weights,
            "positional_vectors": self.positional_vectors,
            "local_map": self.local_map,
            "syntax_map": self.syntax_map,
            "syntax_mean": self.syntax_mean,
            "center": self.center,
            "substitute_vectors": self.substitute_vectors,
            "substitute_whitening": self.whitening,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        vectors = WordVectors.from_arrays(arrays)
        check_term_arrays(vectors, arrays["term_weights"], arrays["positional_vectors"])
        return cls._assemble(vectors, arrays)

    @classmethod
    def _assemble(cls, vectors: WordVectors, arrays: Arrays) -> Self:
        names = ("term_weights", "positional_vectors", "local_map", "syntax_map", "syntax_mean", "center")
        fields: dict[str, Any] = {name: arrays[name] for name in names}
        absent = np.empty((0, vectors.dimensions), np.float32)
        return cls(
            vectors,
            **fields,
            substitute_vectors=arrays.get("substitute_vectors", absent),
            whitening=arrays.get("substitute_whitening", absent),
        )
