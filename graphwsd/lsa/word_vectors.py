"""A vector for each term."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.arrays.top_k import largest_per_row
from graphwsd.corpus import fold
from graphwsd.counts import Vocabulary
from graphwsd.errors import InputError, UnknownWordError
from graphwsd.fileio.storage import Arrays, PathLike, pack_json
from graphwsd.lsa.word2vec import read_word2vec, write_word2vec


@dataclass(frozen=True, eq=False, repr=False)
class WordVectors:
    """`vectors` has a row for each term of `vocabulary`: zeros, if the term has no vector."""

    vocabulary: Vocabulary
    vectors: np.ndarray

    @staticmethod
    def from_words(words: Iterable[str], vectors: Any) -> WordVectors:
        """Copy vectors from an array.

        Args:
            words: The words. Lookup ignores case: lower case wins, then the first listed.
            vectors: Finite numbers, of shape (len(words), dimensions).

        Returns:
            The word vectors.
        """
        words = [str(word) for word in words]
        try:
            table = np.array(vectors, np.float32, order="C")
        except (TypeError, ValueError) as error:
            raise InputError("vectors must be a numeric array. Pass the words first.") from error
        if table.ndim != 2 or len(table) != len(words) or not table.size:
            raise InputError(
                f"vectors must have a row for each of {len(words):,} words, got shape {table.shape}."
            )
        if len(invalid_rows := np.flatnonzero(~np.isfinite(table.sum(axis=1)))):
            raise InputError(
                f"The vector of {words[invalid_rows[0]]!r} contains NaN or infinity. Remove that word."
            )
        folded = {fold(words[row]): row for row in reversed(range(len(words)))}
        vocabulary = Vocabulary(words, np.ones(len(words), np.int64), np.ones(len(words), bool), folded)
        return WordVectors(vocabulary, table)

    @staticmethod
    def read(path: PathLike, *, binary: bool | None = None) -> WordVectors:
        """Read a word2vec, fastText `.vec` or GloVe file.

        Args:
            path: The file, which may be compressed.
            binary: Whether the format is binary; by default, whether the name has ".bin".

        Returns:
            The word vectors.
        """
        return WordVectors.from_words(*read_word2vec(path, binary))

    @staticmethod
    def from_gensim(model: Any) -> WordVectors:
        """Copy the vectors of `model`: gensim's `KeyedVectors`, or a model that has them."""
        keyed = getattr(model, "wv", model)
        if not hasattr(keyed, "index_to_key"):
            raise InputError(f"model must be or have gensim's KeyedVectors, got {type(model).__name__}.")
        return WordVectors.from_words(keyed.index_to_key, keyed.vectors)

    @staticmethod
    def from_spacy(nlp: Any) -> WordVectors:
        """Copy the static vectors of `nlp`: a spaCy pipeline or its `Vocab`."""
        vocab = getattr(nlp, "vocab", nlp)
        rows = getattr(getattr(vocab, "vectors", None), "key2row", None)
        if not rows:
            raise InputError("nlp must be a spaCy pipeline with a table of vectors, such as en_core_web_md.")
        words = [vocab.strings[key] for key in rows]
        return WordVectors.from_words(words, vocab.vectors.data[list(rows.values())])

    def write(self, path: PathLike) -> None:
        """Write the words that have a vector to `path`, in word2vec's text format."""
        rows = np.flatnonzero(self.lengths)
        write_word2vec(path, [self.words[row] for row in rows], self.vectors[rows])

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(Vocabulary.from_arrays(arrays), arrays["vectors"])

    def to_arrays(self) -> Arrays:
        return {**self.vocabulary.to_arrays(), "vectors": self.vectors}

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the words and vectors."""
        digest = hashlib.sha256(pack_json([self.words, self.vocabulary.aliases]).data)
        digest.update(np.ascontiguousarray(self.vectors).data)
        return digest.hexdigest()

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: {np.count_nonzero(self.lengths):,} words, {self.dimensions} dimensions>"
        )

    def __contains__(self, word: str) -> bool:
        return word in self.vocabulary and bool(self.vectors[self.vocabulary.row(word)].any())

    def __getitem__(self, word: str) -> np.ndarray:
        vector = self.vectors[self.vocabulary.row(word)]
        if not vector.any():
            raise UnknownWordError(f"{word!r} has no vector: it is a stop word, a number or too rare.")
        return vector

    def similarity(self, a: str, b: str) -> float:
        """Return the cosine of words `a` and `b`."""
        return float(np.clip(unit_rows(self[a]) @ unit_rows(self[b]), -1, 1))

    def neighbors(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """Return up to `k` (word, cosine) pairs nearest to `word`, nearest first."""
        rows, cosines = self.nearest(self[word], k, excluded=np.array([self.vocabulary.row(word)]))
        return [(self.words[row], cosine) for row, cosine in zip(rows, cosines.tolist(), strict=True)]

    def nearest(self, vector: np.ndarray, k: int, excluded: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows and cosines of the `k` content terms nearest to `vector`, except `excluded`."""
        eligible = (self.lengths > 0) & self.vocabulary.is_content
        eligible[excluded] = False
        rows = np.flatnonzero(eligible)
        cosines = (self.vectors @ unit_rows(vector).astype(self.vectors.dtype))[rows] / self.lengths[rows]
        best = largest_per_row(cosines[None], k)[0][0]
        return rows[best], np.clip(cosines[best], -1, 1)
