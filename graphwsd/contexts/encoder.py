"""The encoder interface, and the simplest encoder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.arrays.sparse import multiply_dense
from graphwsd.contexts._context_terms import context_terms
from graphwsd.contexts.quantization import pack_tables, unpack_tables
from graphwsd.corpus import Occurrences
from graphwsd.corpus.occurrences import CONTEXT_TOKENS
from graphwsd.corpus.word_classes.tagger import WordClassTagger
from graphwsd.counts import Vocabulary
from graphwsd.fileio.storage import Arrays, pack_json, unpack_json
from graphwsd.lsa import WordVectors

HALF_WEIGHT_PROBABILITY = 3e-4  # a term of this probability has half the weight of a rare one
ENCODERS: dict[str, type[Encoder]] = {}
"""The encoder class of each stored `kind`."""


@dataclass(frozen=True, eq=False)
class Encoder(ABC):
    """The base class of encoders, which map usages to vectors for induction, tagging and editing.

    A subclass that defines `kind` is registered in `ENCODERS`, so that it can be loaded.

    Attributes:
        vectors: The word vectors in which cue words and evidence are measured.
        word_classes: The tagger of word classes. `serialize_encoder` stores it, and `to_arrays` need not.
    """

    kind: ClassVar[str]

    vectors: WordVectors
    word_classes: WordClassTagger = field(default_factory=WordClassTagger.create_empty, kw_only=True)

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            ENCODERS[cls.kind] = cls

    @property
    def dimensions(self) -> int:
        """The length of a usage vector."""
        return self.vectors.dimensions

    @abstractmethod
    def encode(self, occurrences: Occurrences) -> np.ndarray:
        """Return a float32 unit row for each of `occurrences`, or zeros without a known content word."""

    def encode_words(self, words: Sequence[str]) -> np.ndarray:
        """Return the unit centroid of the known `words`, of shape (`dimensions`,)."""
        rows = self.vectors.vocabulary.get_rows(words)
        centroid = unit_rows(self.vectors.vectors[rows[rows >= 0]].sum(axis=0))
        return np.concatenate([centroid, np.zeros(self.dimensions - len(centroid), centroid.dtype)])

    def get_substitutes(self) -> WordVectors:
        """Return vectors in the word space for the first terms, near the usages that each term could fill."""
        return self.vectors

    def project_to_word_space(self, vectors: np.ndarray) -> np.ndarray:
        """Return the part of each row of `vectors` that is comparable with the word vectors."""
        return vectors[:, : self.vectors.dimensions]

    def replace_vocabulary(self, vocabulary: Vocabulary) -> Self:
        """Return a copy that looks terms up in `vocabulary`, which must have the same number of rows."""
        return replace(self, vectors=WordVectors(vocabulary, self.vectors.vectors))

    def replace_word_classes(self, word_classes: WordClassTagger) -> Self:
        """Return a copy with the tagger `word_classes`."""
        return replace(self, word_classes=word_classes)

    @abstractmethod
    def to_arrays(self) -> Arrays:
        """Return the arrays to store."""

    @classmethod
    @abstractmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Return the encoder that was stored as `arrays`."""


def serialize_encoder(encoder: Encoder, *, is_lossy: bool = False) -> Arrays:
    """Return the arrays of `encoder` and of its word classes. `is_lossy` rounds its word tables."""
    return pack_tables(encoder.to_arrays(), is_lossy=is_lossy) | encoder.word_classes.to_arrays()


def load_encoder(kind: str, arrays: Arrays) -> Encoder:
    """Return the encoder of class `ENCODERS[kind]` that `serialize_encoder` stored as `arrays`."""
    encoder = ENCODERS[kind].from_arrays(unpack_tables(arrays))
    return encoder.replace_word_classes(WordClassTagger.from_arrays(arrays))


def compute_rarity_weights(vocabulary: Vocabulary) -> np.ndarray:
    """Return a weight for each term: near 1 for a rare term, and near 0 for a frequent one."""
    half = max(HALF_WEIGHT_PROBABILITY, 5 / len(vocabulary))  # in a small corpus every word is frequent
    return (half / (half + vocabulary.probabilities)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class BagEncoder(Encoder):
    """A weighted sum of the context words' vectors.

    Attributes:
        term_weights: A weight for each term.
        width: The number of context tokens on each side.
        sentence: Whether the context ends at the sentence boundary, rather than the paragraph boundary.
        decay: A token is also weighted by its distance to the power -`decay`.
    """

    kind = "bag"

    term_weights: np.ndarray
    width: int = CONTEXT_TOKENS
    sentence: bool = False
    decay: float = 0

    @classmethod
    def from_vectors(cls, vectors: WordVectors) -> Self:
        """Return an encoder over `vectors` that gives near and rare words more weight."""
        return cls(vectors, compute_rarity_weights(vectors.vocabulary), decay=0.3)

    def encode(self, occurrences: Occurrences) -> np.ndarray:
        terms = context_terms(
            occurrences, self.vectors.vocabulary, self.width, sentence=self.sentence, decay=self.decay
        )
        terms.data *= self.term_weights[terms.indices]
        return unit_rows(multiply_dense(terms, self.vectors.vectors))

    def to_arrays(self) -> Arrays:
        settings = pack_json({"width": self.width, "sentence": self.sentence, "decay": self.decay})
        vectors = {**self.vectors.vocabulary.to_arrays(), "vectors": self.vectors.vectors}
        return vectors | {"term_weights": self.term_weights, "settings": settings}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        settings, vectors = unpack_json(arrays["settings"]), WordVectors.from_arrays(arrays)
        check_term_arrays(vectors, arrays["term_weights"])
        return cls(
            vectors, arrays["term_weights"], settings["width"], settings["sentence"], settings["decay"]
        )


def check_term_arrays(vectors: WordVectors, *arrays: np.ndarray) -> None:
    """Raise `ValueError` unless stored arrays have a row for each term. Kernels do not check bounds."""
    vocabulary = vectors.vocabulary
    lengths = {len(array) for array in (vectors.vectors, vocabulary.counts, vocabulary.is_content, *arrays)}
    if lengths != {len(vocabulary)} or max(vocabulary.aliases.values(), default=0) >= len(vocabulary):
        raise ValueError("the encoder's arrays disagree on the number of terms")
