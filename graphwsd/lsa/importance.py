"""Word importance (Martin, 2018): the cosine of a sentence's projections with and without a word, its CIV."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
lazy import pandas as pd

from graphwsd.arrays.kernels import compile_kernel
from graphwsd.arrays.ragged import compute_offsets, concatenate_ranges
from graphwsd.corpus import Corpus, Tokens
from graphwsd.corpus.document import build_documents
from graphwsd.errors import InputError
from graphwsd.lsa.space import LsaSpace
from graphwsd.notebook import Displayable, Frame
from graphwsd.parallel import map_shards

IMPORTANT_BELOW = 0.9
"""The CIV below which a word is important."""
_TOKEN_BATCH_SIZE = 2**19
_TOTALS = ["count", "n_important", "civ"]


@dataclass(frozen=True, eq=False)
class Importance(Displayable):
    """The CIV of each token of a text, located at `text[start:end]`. The lower, the more important."""

    text: str
    starts: np.ndarray
    ends: np.ndarray
    civ: np.ndarray

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    @property
    def is_important(self) -> np.ndarray:
        return self.civ < IMPORTANT_BELOW

    def to_frame(self) -> pd.DataFrame:
        """Return a row per token: word, start, end, civ, important."""
        columns = {"word": self.words, "start": self.starts, "end": self.ends, "civ": self.civ}
        return pd.DataFrame(columns).assign(important=self.is_important)


def word_importance(space: LsaSpace, text: str) -> Importance:
    """Compute each token's CIV within its own sentence.

    A repeated word is removed everywhere in its sentence. A word without a vector has CIV 1, and the only
    word with a vector has 0.

    Args:
        space: The LSA space.
        text: One or more sentences.

    Returns:
        The tokens' offsets and values.
    """
    tokens = space.annotator.annotate(list(build_documents([text])))
    starts = tokens.compute_document_offsets(np.arange(len(tokens)))
    civ = compute_sentence_civ(space, tokens, np.arange(len(tokens.sentence_starts) - 1))
    return Importance(text, starts, starts + tokens.token_lengths, civ)


def stream_importance(
    corpus: Corpus, space: LsaSpace | None = None, *, n_jobs: int = -1
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Compute the CIV of every token of a corpus, in batches of sentences.

    Args:
        corpus: The corpus.
        space: The LSA space; by default that of `corpus`.
        n_jobs: The number of threads; -1 uses all cores.

    Yields:
        The sentence indices of a batch, and the CIV of each of their tokens.
    """
    space = LsaSpace.fit(corpus, n_jobs=n_jobs) if space is None else space
    starts = corpus.tokens.sentence_starts
    cuts = np.searchsorted(starts, np.arange(0, starts[-1], _TOKEN_BATCH_SIZE))
    runs = list(pairwise(np.union1d(cuts, [len(starts) - 1])))
    work = partial(_measure_run, space, corpus.tokens)
    return map_shards(work, runs, n_jobs=n_jobs, threads=True, description="Weighing words")


def _measure_run(space: LsaSpace, tokens: Tokens, run: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    sentences = np.arange(*run)
    return sentences, compute_sentence_civ(space, tokens, sentences)


def compute_token_civ(space: LsaSpace, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
    """Return the CIV of the tokens at `positions`."""
    sentences, indices = np.unique(tokens.locate_sentences(positions), return_inverse=True)
    firsts = tokens.sentence_starts[sentences]
    joined_firsts = compute_offsets(tokens.sentence_starts[sentences + 1] - firsts)
    return compute_sentence_civ(space, tokens, sentences)[
        joined_firsts[indices] + positions - firsts[indices]
    ]


def compute_sentence_civ(space: LsaSpace, tokens: Tokens, sentences: np.ndarray) -> np.ndarray:
    """Return the concatenated CIVs of the tokens of `sentences`."""
    firsts = tokens.sentence_starts[sentences]
    lengths = tokens.sentence_starts[sentences + 1] - firsts
    rows = space.vocabulary.get_token_rows(tokens, concatenate_ranges(firsts, lengths))
    counted = np.flatnonzero(np.append(space.lengths * space.term_weights > 0, False)[rows])
    cosines = np.zeros(len(counted))
    _compute_held_out_cosines(
        np.searchsorted(counted, compute_offsets(lengths)),
        rows[counted],
        space.vectors,
        space.term_weights,
        np.zeros(len(space.vectors), np.int32),
        np.zeros(space.dimensions),
        cosines,
    )
    civ = np.ones(len(rows), np.float32)
    civ[counted] = cosines
    return civ


@compile_kernel(fastmath={"reassoc", "contract"})
def _compute_held_out_cosines(
    starts: np.ndarray,
    rows: np.ndarray,
    vectors: np.ndarray,
    term_weights: np.ndarray,
    term_counts: np.ndarray,
    projection: np.ndarray,
    cosines: np.ndarray,
) -> None:
    """Fill `cosines`. A projection is a sum, so removing a word subtracts its contribution."""
    for sentence in range(len(starts) - 1):
        first, end = starts[sentence], starts[sentence + 1]
        for token in range(first, end):
            term_counts[rows[token]] += 1
        for token in range(first, end):
            row = rows[token]
            weight = np.log(1.0 + term_counts[row]) * term_weights[row] / term_counts[row]
            for x in range(len(projection)):
                projection[x] += weight * vectors[row, x]
        square = 0.0
        for x in range(len(projection)):
            square += projection[x] * projection[x]
        for token in range(first, end):
            row, product, rest_square = rows[token], 0.0, 0.0
            weight = np.log(1.0 + term_counts[row]) * term_weights[row]
            for x in range(len(projection)):
                rest = projection[x] - weight * vectors[row, x]
                product += rest * projection[x]
                rest_square += rest * rest
            if term_counts[row] < end - first and square * rest_square > 0:
                cosines[token] = product / np.sqrt(square * rest_square)
        for token in range(first, end):
            term_counts[rows[token]] = 0
        for x in range(len(projection)):
            projection[x] = 0


@dataclass(frozen=True, eq=False)
class ImportanceSummary(Displayable):
    """Two tables with the words' `count`, `n_important`, `share_important` and `mean_civ`.

    `by_word` has a row for each lemma, most frequent first. `by_length` has one for each number of words in a
    sentence, and adds `n_sentences` and `share_with_important`, the share that have an important word.
    """

    by_word: Frame
    by_length: Frame

    @property
    def share_ever_important(self) -> float:
        return float((self.by_word["n_important"] > 0).mean())

    def to_frame(self) -> pd.DataFrame:
        """Return `by_length`."""
        return self.by_length


def summarize_importance(
    corpus: Corpus,
    space: LsaSpace | None = None,
    *,
    lengths: tuple[int, int | None] = (2, None),
    threshold: float = IMPORTANT_BELOW,
    n_jobs: int = -1,
) -> ImportanceSummary:
    """Aggregate word importance by lemma and by sentence length.

    Args:
        corpus: The corpus.
        space: The LSA space; by default that of `corpus`.
        lengths: The minimum and maximum word count of a sentence; None for no maximum.
        threshold: A token with a lower CIV is important.
        n_jobs: The number of threads; -1 uses all cores.

    Returns:
        The two tables.
    """
    tokens = corpus.tokens
    is_word = np.array([any(map(str.isalnum, string)) for string in tokens.strings])[tokens.types["form"]]
    shortest, longest = max(lengths[0], 1), np.inf if lengths[1] is None else lengths[1]
    by_lemma, parts = np.zeros((len(tokens.strings), len(_TOTALS))), []
    for sentences, civ in stream_importance(corpus, space, n_jobs=n_jobs):
        bounds = tokens.sentence_starts[sentences[0] : sentences[-1] + 2]
        types = tokens.token_types[bounds[0] : bounds[-1]]
        sentence_indices = np.repeat(np.arange(len(sentences)), np.diff(bounds))
        sizes = np.bincount(sentence_indices, is_word[types])
        is_counted = is_word[types] & ((shortest <= sizes) & (sizes <= longest))[sentence_indices]
        by_lemma += _sum_groups(
            tokens.types["lemma"][types[is_counted]], civ[is_counted], threshold, len(by_lemma)
        )
        totals = pd.DataFrame(
            _sum_groups(sentence_indices[is_counted], civ[is_counted], threshold, len(sentences)),
            columns=_TOTALS,
        )
        totals = totals.assign(n_sentences=1, n_with_important=totals["n_important"] > 0)
        parts.append(totals.groupby(totals["count"].astype(int).rename("length")).sum())
    if not by_lemma.any():
        raise InputError(f"lengths={lengths!r} matches no sentence of the corpus. Pass wider lengths.")

    by_word = _add_shares(pd.DataFrame(by_lemma, pd.Index(tokens.strings, name="word"), _TOTALS))
    by_length = _add_shares(pd.concat(parts).groupby("length").sum())
    by_length["share_with_important"] = by_length.pop("n_with_important") / by_length["n_sentences"]
    return ImportanceSummary(by_word.sort_values("count", ascending=False, kind="stable"), by_length)


def _sum_groups(groups: np.ndarray, civ: np.ndarray, threshold: float, n_groups: int) -> np.ndarray:
    return np.column_stack([np.bincount(groups, values, n_groups) for values in (None, civ < threshold, civ)])


def _add_shares(totals: pd.DataFrame) -> pd.DataFrame:
    table = totals[totals["count"] > 0].astype({"count": int, "n_important": int})
    table["share_important"] = table["n_important"] / table["count"]
    table["mean_civ"] = table.pop("civ") / table["count"]
    return table
