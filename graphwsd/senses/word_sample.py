"""The input of a method for one word, and its output."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from graphwsd.arrays.ragged import compute_offsets
from graphwsd.contexts import BackgroundModel, Encoder, context_terms
from graphwsd.corpus import Corpus, Occurrences, Target, Usage
from graphwsd.corpus.deduplication import drop_repeated_occurrences
from graphwsd.counts import Vocabulary
from graphwsd.counts.weighting import compute_log_likelihood
from graphwsd.graphs import WordGraph

CUE_WIDTH = 15  # tokens on each side of a usage from which cue words and collocates come


@dataclass(frozen=True, eq=False)
class WordSample:
    """Some usages of a target, as positions, with their vectors."""

    key: str  # the target as the user gave it
    target: Target
    occurrences: Occurrences
    encoder: Encoder
    n_usages: int  # before sampling
    seed: int = 0
    given_usages: list[Usage] | None = None  # the usages behind `occurrences`, if the user gave them
    _: KW_ONLY
    sources: Sequence[Occurrences] = ()  # the originals, in order, if `occurrences` is a pooled copy
    population: Occurrences | None = None  # all of the word's usages, if `occurrences` is a sample of them

    def __len__(self) -> int:
        return len(self.occurrences)

    @property
    def vocabulary(self) -> Vocabulary:
        """The terms that the encoder knows."""
        return self.encoder.vectors.vocabulary

    @cached_property
    def vectors(self) -> np.ndarray:
        """A unit row for each usage, or zeros where its context has no known content word."""
        return self.encoder.encode(self.occurrences)

    @cached_property
    def has_evidence(self) -> np.ndarray:
        """Whether each usage has a non-zero vector."""
        return np.asarray(self.vectors.any(axis=1))

    @cached_property
    def class_probabilities(self) -> np.ndarray:
        """Shape (n_usages, 5), with a column for each of `WORD_CLASSES`. A given part of speech is kept."""
        return self.encoder.word_classes.predict(self.occurrences, self.target.pos)

    @cached_property
    def documents(self) -> np.ndarray:
        """The document index of each usage."""
        return self.occurrences.tokens.locate_documents(self.occurrences.starts)

    @cached_property
    def terms(self) -> sparse.csr_array:
        """A binary matrix of shape (n_usages, n_terms) of the content terms near each usage."""
        terms = context_terms(self.occurrences, self.vocabulary, CUE_WIDTH)
        terms.data[np.isin(terms.indices, self.get_target_rows(self.vocabulary))] = 0
        terms.sum_duplicates()
        terms.eliminate_zeros()
        terms.data[:] = 1
        return terms

    def get_target_rows(self, vocabulary: Vocabulary) -> np.ndarray:
        """Return the rows of `vocabulary` that are forms of the target."""
        tokens = self.occurrences.tokens
        types = tokens.types[np.unique(tokens.token_types[self.occurrences.ends - 1])]
        strings = [tokens.strings[string] for string in np.union1d(types["form"], types["lemma"])]
        rows = vocabulary.get_rows([*strings, *self.target.words])
        return np.unique(rows[rows >= 0])

    def find_collocates(self, limit: int) -> list[str]:
        """Return up to `limit` terms that occur near the target, by descending log-likelihood."""
        return rank_collocates(self.terms.indices, self.vocabulary, limit, self.encoder.vectors.lengths)

    def get_usages(self, indices: np.ndarray) -> list[Usage]:
        """Return the usages at `indices`: as the user gave them, or as sentences of the corpus."""
        if self.given_usages is not None:
            return [self.given_usages[index] for index in indices]
        sources, usages = self.sources or [self.occurrences], np.empty(len(indices), object)
        for source, start in zip(sources, compute_offsets(np.array(list(map(len, sources)))), strict=False):
            in_source = (indices >= start) & (indices < start + len(source))
            selected = source[indices[in_source] - start]
            usages[in_source] = selected.to_usages(self.target.lemma, self.target.pos, sentence=True)
        return usages.tolist()


@dataclass(frozen=True, eq=False, kw_only=True)
class Word(WordSample):
    """The input of `Method.discover`: a target with its `occurrences` and their `vectors`.

    Attributes:
        seed: The seed for all of the method's randomness.
        background: The parts of the background model that the method requires.
        model: The result of `Method.fit_model`.
    """

    background: BackgroundModel
    model: Any = field(default=None, repr=False)


def find_target_occurrences(corpus: Corpus, target: Target, encoder: Encoder) -> Occurrences:
    """Return the distinct usages of `target`. Its part of speech is judged by `encoder`, as in tagging."""
    occurrences = corpus.find(replace(target, pos=None))
    if target.required_pos:
        occurrences = occurrences[encoder.word_classes.match_pos(occurrences, target.required_pos)]
    return drop_repeated_occurrences(corpus, occurrences)


def rank_collocates(
    context_rows: np.ndarray, vocabulary: Vocabulary, limit: int, lengths: np.ndarray | None = None
) -> list[str]:
    """Return up to `limit` terms of `context_rows` by log-likelihood, except those whose `lengths` are 0."""
    rows, counts = np.unique(context_rows, return_counts=True)
    total = float(vocabulary.counts[vocabulary.is_content].sum() + counts.sum())
    context_sizes = np.full(len(rows), float(counts.sum()))
    scores = compute_log_likelihood(
        counts.astype(float), context_sizes, vocabulary.counts[rows] + counts, total
    )
    if lengths is not None:
        scores[lengths[rows] == 0] = 0
    best = np.argsort(-scores, kind="stable")[:limit]
    return [vocabulary.words[row] for row in rows[best[scores[best] > 0]]]


@dataclass(frozen=True, eq=False)
class Discovery:
    """The output of `Method.discover`: an assignment of usages, clusters of words, or both.

    With `clusters` alone, each usage is assigned to the cluster with the nearest prototype.

    Args:
        labels: The sense index of each usage, from 0, or `NO_SENSE`.
        clusters: The words of each sense, most distinctive first.
        prototypes: Shape (n_senses, dimensions). By default, the centroid of a sense's usages or words.
        memberships: Shape (n_usages, n_senses), if `labels` come from a soft assignment.
        sublabels: The index of a sub-sense for each usage, unique in the word. Sub-senses nest in `labels`.
        parts: The index of a still finer cluster for each usage, nested in those. Each gets a prototype.
        stabilities: How well each sense recurs under resampling, from 0 to 1. By default, an estimate.
        graph: The word graph that was clustered.
        sense_numbers: The id number of each imported sense. Such senses are kept as given, even if unused.
    """

    labels: np.ndarray | None = None
    clusters: list[list[str]] | None = None
    prototypes: np.ndarray | None = None
    memberships: np.ndarray | None = None
    parts: np.ndarray | None = None
    graph: WordGraph | None = None
    sense_numbers: list[int] | None = None
    sublabels: np.ndarray | None = None
    stabilities: np.ndarray | None = None
