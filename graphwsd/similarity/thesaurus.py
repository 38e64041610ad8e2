"""A distributional thesaurus: each word's nearest words, and the contexts that they share."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from numbers import Real
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
lazy import pandas as pd

from graphwsd.corpus import Corpus, Occurrences
from graphwsd.counts import Vocabulary, WordContexts
from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.fileio.storage import Arrays, PathLike, sparse_from_arrays, sparse_to_arrays
from graphwsd.notebook import Displayable
from graphwsd.similarity.inverted_index import RowIndex
from graphwsd.similarity.jobimtext import read_jobimtext, write_jobimtext
from graphwsd.similarity.measures import MEASURES
from graphwsd.similarity.neighbors import top_k
from graphwsd.similarity.thesaurus_keys import Entries
from graphwsd.similarity.tree import SimilarityTree
from graphwsd.validation import check_choice, check_integer, check_type

UNSHIFTED_TOKENS, MAX_SHIFT = 100_000, 2  # the shift rises by 1 for each tenfold of this size
_ON_COUNTS = ("jensen-shannon", "skew")  # they compare distributions; the others compare information values


class SharedContext(NamedTuple):
    """A context of two words: its `relation`, the other `word`, and a `weight`."""

    relation: str
    word: str
    weight: float  # the minimum over the two words of weight × log(1 + count)


class Thesaurus(Displayable):
    """The nearest words of each word. "plant.v" selects the verb, and "plant" the most frequent entry.

    Attributes:
        source: What the words were compared by: "dependency" or "window" contexts, or a "file".
    """

    def __init__(
        self,
        entries: Entries,
        scores: sparse.csr_array,
        measure: str | None = None,
        contexts: WordContexts | None = None,
        shift: float = 0,
    ) -> None:
        self.entries, self.scores, self.measure, self._contexts = entries, scores, measure, contexts
        self.shift = shift
        self.source = contexts.source if contexts else "file"
        self.is_distance = measure is not None and MEASURES[measure].is_distance

    @classmethod
    def build(
        cls,
        corpus: Corpus,
        measure: str = "lin",
        *,
        contexts: str | None = None,
        k: int = 200,
        shift: float | None = None,
        n_jobs: int = -1,
    ) -> Thesaurus:
        """Find each word's nearest words. The result is cached with the corpus.

        Args:
            corpus: The corpus.
            measure: A key of `MEASURES`.
            contexts: "dependency" or "window". The default is the first, or with a warning the second if the
                corpus has no parse.
            k: The number of neighbours stored per word.
            shift: Subtracted from each information value, which drops the weak contexts that frequent words
                share. The default grows with the corpus; Lin's paper has 0.
            n_jobs: The number of workers; -1 uses all cores.

        Returns:
            The thesaurus.
        """
        check_type("corpus", corpus, Corpus, "Read one with gw.Corpus.read.")
        check_choice("measure", measure, MEASURES)
        check_integer("k", k, minimum=0)
        if shift is None:
            shift = np.clip(np.log10(corpus.n_tokens / UNSHIFTED_TOKENS), 0, MAX_SHIFT)
        if not isinstance(shift, Real) or not 0 <= float(shift) < np.inf:
            raise InputError(f"shift must be a finite number of nats >= 0, got {shift!r}.")
        shift = float(shift)
        table = WordContexts.of(corpus, _choose_contexts(corpus, contexts), n_jobs=n_jobs)

        def build() -> Arrays:
            weights = _weigh(table, table.counts, measure, shift)
            blocks = [weights[table.parts == part] for part in np.unique(table.parts)]
            nearest = [top_k(block, k, measure, n_jobs=n_jobs) for block in blocks]
            return sparse_to_arrays(sparse.block_diag(nearest, "csr"))

        def load(arrays: Arrays) -> Thesaurus:
            return cls(
                Entries.of(table, partial(_get_term, corpus)),
                sparse_from_arrays(arrays),
                measure,
                table,
                shift,
            )

        return corpus.store.get(("thesaurus", table.source, measure, int(k), shift), build, load)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read the JoBimText file at `path`. It has no contexts, and an unlisted pair scores 0."""
        names, scores = read_jobimtext(Path(path))
        return cls(Entries.from_names(names), scores)

    def write(self, path: PathLike) -> None:
        """Write a JoBimText file to `path`. Words with a part of speech are written as "plant.n"."""
        if self.is_distance:
            raise InputError(
                f"JoBimText holds similarities, but measure={self.measure!r} is a distance. Use 'lin'."
            )
        write_jobimtext(Path(path).expanduser(), self._iterate_lines())

    def entry(self, word: str) -> str:
        """Return the entry name of `word`, such as "plant.n" for "Plants"."""
        return self.entries.name(self._get_row(word))

    def neighbors(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """Return up to `k` (word, score) pairs of the part of speech of `word`, nearest first."""
        return self._attach_words(*self._find_nearest(self._get_row(word), k))

    def neighbors_of(self, occurrences: Occurrences, k: int = 10) -> list[tuple[str, float]]:
        """Return the `k` (word, score) pairs nearest to `occurrences`, whose own word may be unknown."""
        check_integer("k", k, minimum=0)
        scores = self._index.scores(self._weigh(self.contexts.pooled(occurrences)))[0]
        rows = np.arange(len(scores)) if self.is_distance else np.flatnonzero(scores)
        best = self._rank_scores(scores[rows])[: 4 * k]  # a word may come in four parts of speech
        nearest: dict[str, float] = {}
        for word, score in self._attach_words(rows[best], scores[rows[best]]):
            nearest.setdefault(word, score)
        return list(nearest.items())[:k]

    def similarity(self, a: str, b: str) -> float:
        """Return the score of words `a` and `b`, in the part of speech that they share."""
        return float(self.similarities([a, b])[0, 1])

    def similarities(self, words: Sequence[str]) -> np.ndarray:
        """Return the square score matrix of `words`, in the part of speech that most of them share."""
        return self._score_pairs(self.entries.find_comparable_rows(words))

    def shared_contexts(self, a: str, b: str, k: int = 10) -> list[SharedContext]:
        """Return the `k` strongest contexts that words `a` and `b` share, such as ("obj-of", "drive")."""
        check_integer("k", k, minimum=0)
        rows = self.entries.find_comparable_rows([a, b])
        # By information alone, the list would be of contexts seen once.
        evidence = self.weights[rows] * self.contexts.counts[rows].log1p()
        shared = evidence[[0]].minimum(evidence[[1]])
        return [
            SharedContext(*self.contexts.context(shared.indices[entry]), float(shared.data[entry]))
            for entry in np.argsort(-shared.data, kind="stable")[:k]
        ]

    def tree(self, word: str, k: int = 20) -> SimilarityTree:
        """Return Lin's similarity tree of `word` and its `k` nearest neighbours."""
        root = self._get_row(word)
        rows = [root, *self._find_nearest(root, k)[0]]
        return SimilarityTree.grow(
            [self.entries.words[row] for row in rows], self._score_pairs(rows), self.is_distance
        )

    def to_frame(self, k: int = 10) -> pd.DataFrame:
        """Return a row for each word's `k` neighbours: word, pos, neighbor, score."""
        rows = [
            (self.entries.words[row], self.entries.parts[row] or None, *neighbor)
            for row in range(len(self))
            for neighbor in self._attach_words(*self._find_nearest(row, k))
        ]
        return pd.DataFrame(rows, columns=["word", "pos", "neighbor", "score"])

    @property
    def contexts(self) -> WordContexts:
        if self._contexts is None:
            raise InputError("A thesaurus read from a file has no contexts. Use Thesaurus.build(corpus).")
        return self._contexts

    @cached_property
    def weights(self) -> sparse.csr_array:
        """Entries by contexts, as the measure reads them."""
        return self._weigh(self.contexts.counts)

    def __len__(self) -> int:
        return len(self.entries)

    def __contains__(self, word: str) -> bool:
        return bool(self.entries.find(word))

    def __repr__(self) -> str:
        basis = f"{self.measure} on {self.source} contexts" if self.measure else "from a file"
        return f"<Thesaurus: {len(self):,} entries, {basis}>"

    @cached_property
    def _index(self) -> RowIndex:
        return RowIndex(self.weights, str(self.measure))

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        return _weigh(self.contexts, counts, self.measure, self.shift)

    def _get_row(self, word: str) -> int:
        return next(iter(self.entries.require(word).values()))

    def _rank_scores(self, scores: np.ndarray) -> np.ndarray:
        return np.argsort(scores if self.is_distance else -scores, kind="stable")

    def _find_nearest(self, row: int, k: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return the stored neighbours, or compute them if `k` exceeds the stored count."""
        if k is not None:
            check_integer("k", k, minimum=0)
        if k is not None and k > self._stored_count and self.measure is not None:
            scores = self._index.scores(self.weights[[row]])[0]
            has_same_pos = self.contexts.parts == self.contexts.parts[row]
            rows = np.flatnonzero(has_same_pos & (self.is_distance | (scores != 0)))
            scores = scores[rows]
        else:
            stored = slice(*self.scores.indptr[row : row + 2])
            rows, scores = self.scores.indices[stored], self.scores.data[stored]
        order = self._rank_scores(scores)
        best = order[rows[order] != row][:k]
        return rows[best], scores[best]

    @cached_property
    def _stored_count(self) -> int:
        return int(np.diff(self.scores.indptr).max(initial=0))

    def _attach_words(self, rows: np.ndarray, scores: np.ndarray) -> list[tuple[str, float]]:
        return list(zip([self.entries.words[row] for row in rows.tolist()], scores.tolist(), strict=True))

    def _score_pairs(self, rows: list[int]) -> np.ndarray:
        if self.measure is None:
            listed = self.scores[rows][:, rows].toarray()
            return np.where(listed != 0, listed, listed.T)
        weights = self.weights[rows]
        used, columns = np.unique(weights.indices, return_inverse=True)  # so that the work is not per column
        weights = sparse.csr_array((weights.data, columns, weights.indptr), (len(rows), len(used)))
        return RowIndex(weights, self.measure).scores(weights)

    def _iterate_lines(self) -> Iterator[tuple[str, str, float]]:
        names = [self.entries.name(row) for row in range(len(self))]
        for row in self.entries.group_rows_by_word():
            rows, scores = self._find_nearest(row)
            # The format lists each word as its own nearest.
            yield names[row], names[row], max(1, self.scores[row, row], *scores[:1])
            for other, score in zip(rows.tolist(), scores.tolist(), strict=True):
                yield names[row], names[other], score


def _choose_contexts(corpus: Corpus, contexts: str | None) -> str:
    if contexts is None and not corpus.has_dependencies:
        warnings.warn(
            "This corpus has no parse, so words are compared by the two words on each side. For dependency "
            'contexts, read it with a spaCy pipeline; to choose windows, pass contexts="window".',
            GraphWsdWarning,
            stacklevel=3,
        )
        return "window"
    return "dependency" if contexts is None else contexts


def _weigh(
    contexts: WordContexts, counts: sparse.csr_array, measure: str | None, shift: float
) -> sparse.csr_array:
    return counts if measure in _ON_COUNTS else contexts.compute_information(counts, shift)


def _get_term(corpus: Corpus, word: str) -> str:
    vocabulary, word = Vocabulary.of(corpus), corpus.get_base_form(word)
    return vocabulary.words[vocabulary.row(word)] if word in vocabulary else word
