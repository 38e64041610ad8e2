"""The second stage of tagging: score usages of many words in one pass, each against its word's senses."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import make_read_only
from graphwsd.arrays.kernels import compile_kernel
from graphwsd.arrays.ragged import compute_offsets
from graphwsd.contexts import Encoder, NeuralEncoder, context_terms
from graphwsd.contexts.reliability import estimate_reliability
from graphwsd.corpus import Occurrences
from graphwsd.corpus.word_classes.tagger import WordClassTagger
from graphwsd.lsa import WordVectors
from graphwsd.parallel import limit_blas_threads
from graphwsd.senses.classifier import NO_SENSE, Decisions, decide_senses
from graphwsd.senses.sense import WordSenses
from graphwsd.senses.tagging.tag import AMBIGUOUS, NO_EVIDENCE, TAGGED, UNKNOWN_SENSE
from graphwsd.senses.word_sample import CUE_WIDTH

DROPPED_SENSE = -2  # in `assigned`: the usage belongs to a sense that the user dropped
MIN_SCORE_RATIO = 1.5  # of the best sense to the second; below it, a tag is ambiguous
N_EVIDENCE = 3
_SMALL_CORPUS_DISCOUNT = 0.15  # of a tag's confidence, if the encoder learned from little text
_USAGE_BATCH_SIZE = 1024  # their vectors stay in the processor's cache
_HALF_CONFIDENCE_USAGES = 2  # senses induced from this many usages halve a tag's confidence


class Predictions(NamedTuple):
    """Arrays with a row for each usage, except `scores`."""

    entry_indices: np.ndarray
    senses: np.ndarray
    subsenses: np.ndarray  # the index among the sense's sub-senses, or NO_SENSE
    statuses: np.ndarray
    confidences: np.ndarray
    similarities: np.ndarray  # comparable between words
    evidence: np.ndarray  # rows of the scorer's word vectors, padded with -1
    scores: np.ndarray  # for each usage in turn, a score for each sense of its word


class Scorer(ABC):
    """A way to score usages against the senses of an inventory's entries."""

    vectors: WordVectors  # the terms that evidence comes from
    word_classes: WordClassTagger  # decides whether a token has a target's part of speech

    @abstractmethod
    def score_batch(
        self, occurrences: Occurrences, entry_indices: np.ndarray, assigned: np.ndarray
    ) -> Predictions:
        """Return the predictions for one batch of `score_occurrences`."""


def score_occurrences(
    scorer: Scorer, occurrences: Occurrences, entry_indices: np.ndarray, assigned: np.ndarray | None = None
) -> Predictions:
    """Score each usage against its entry. `assigned` holds its known sense, DROPPED_SENSE or NO_SENSE."""
    assigned = np.full(len(entry_indices), NO_SENSE) if assigned is None else assigned
    if len(assigned) <= _USAGE_BATCH_SIZE:
        return scorer.score_batch(occurrences, entry_indices, assigned)
    slices = [slice(start, start + _USAGE_BATCH_SIZE) for start in range(0, len(assigned), _USAGE_BATCH_SIZE)]
    with limit_blas_threads():
        batches = [scorer.score_batch(occurrences[s], entry_indices[s], assigned[s]) for s in slices]
    return Predictions(*map(np.concatenate, zip(*batches, strict=True)))


def decide_statuses(is_ambiguous: np.ndarray, is_unknown: np.ndarray, has_evidence: np.ndarray) -> np.ndarray:
    """Return the status code of each usage. A later condition overrides an earlier one."""
    statuses = np.where(is_ambiguous, AMBIGUOUS, TAGGED)
    statuses[is_unknown] = UNKNOWN_SENSE
    statuses[~has_evidence] = NO_EVIDENCE
    return statuses


def group_by_entry(entry_indices: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each distinct entry index, with the ascending indices of its usages."""
    order = np.argsort(entry_indices, kind="stable")
    entries, starts = np.unique(entry_indices[order], return_index=True)
    return zip(entries.tolist(), np.split(order, starts)[1:], strict=True)


class PrototypeScorer(Scorer):
    """The default scorer: the classifiers of all entries, packed into flat arrays."""

    def __init__(self, entries: Sequence[WordSenses], encoder: Encoder) -> None:
        classifiers = [entry.classifier for entry in entries]

        def concatenate_field(name: str, dtype: type) -> np.ndarray:
            return make_read_only(np.concatenate([getattr(c, name) for c in classifiers], dtype=dtype))

        self._encoder, self.vectors, self.word_classes = encoder, encoder.vectors, encoder.word_classes
        self._prototypes = concatenate_field("prototypes", np.float32)
        self._sense_indices = concatenate_field("sense_indices", np.int64)
        self._subsense_indices = concatenate_field("subsense_indices", np.int64)
        self._biases = concatenate_field("biases", float)
        self._min_similarities = concatenate_field("min_similarities", float)
        self._starts = make_read_only(compute_offsets(np.array([len(c.biases) for c in classifiers])))
        self._sense_counts = make_read_only(np.array([len(entry) for entry in entries]))
        n_usages = np.array([entry.n_usages for entry in entries])
        self._reliabilities = n_usages / (n_usages + _HALF_CONFIDENCE_USAGES)
        if not isinstance(encoder, NeuralEncoder):
            self._reliabilities *= 1 - _SMALL_CORPUS_DISCOUNT * (
                1 - estimate_reliability(self.vectors.vocabulary)
            )
        # What all prototypes of a word share is no evidence for any one sense.
        topics = [encoder.project_to_word_space(classifier.prototypes) for classifier in classifiers]
        self._mean_topics = np.array([t.sum(axis=0) * ((len(t) > 1) / len(t)) for t in topics], np.float32)

    def score_batch(
        self, occurrences: Occurrences, entry_indices: np.ndarray, assigned: np.ndarray
    ) -> Predictions:
        vectors = self._encoder.encode(occurrences)
        cosines = _compute_cosines(vectors, entry_indices, self._starts, self._prototypes)
        model = self._starts, self._sense_counts, self._sense_indices, self._biases
        decisions = Decisions(*decide_senses(cosines, entry_indices, assigned, *model))
        nearest = decisions.prototypes
        statuses = decide_statuses(
            is_ambiguous=decisions.best_scores < MIN_SCORE_RATIO * decisions.second_scores,
            is_unknown=(decisions.similarities <= self._min_similarities[nearest])
            | (self._sense_indices[nearest] == NO_SENSE)
            | (assigned == DROPPED_SENSE),
            has_evidence=vectors.any(axis=1),
        )
        confidences = decisions.best_scores * self._reliabilities[entry_indices] * (statuses < UNKNOWN_SENSE)
        terms = context_terms(occurrences, self.vectors.vocabulary, CUE_WIDTH, decay=0.2)
        topics = self._encoder.project_to_word_space(self._prototypes[nearest])
        evidence = find_evidence(terms, self.vectors.vectors, topics - self._mean_topics[entry_indices])
        return Predictions(
            entry_indices,
            decisions.senses,
            self._subsense_indices[decisions.sense_prototypes],
            statuses,
            confidences,
            decisions.similarities,
            evidence,
            decisions.scores,
        )


def find_evidence(terms: sparse.csr_array, word_vectors: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    """Return each usage's distinct terms with the largest projection on its contrast, padded with -1."""
    return _select_top_terms(terms.indptr, terms.indices, terms.data, make_read_only(word_vectors), contrasts)


@compile_kernel(fastmath={"reassoc", "contract"})
def _compute_cosines(
    vectors: np.ndarray, entry_indices: np.ndarray, starts: np.ndarray, prototypes: np.ndarray
) -> np.ndarray:
    """Return, for each usage in turn, its cosine with each prototype of its entry."""
    cosines, index = np.empty((starts[entry_indices + 1] - starts[entry_indices]).sum(), np.float32), 0
    for usage, entry in enumerate(entry_indices):
        for prototype in range(starts[entry], starts[entry + 1]):
            cosine = np.float32(0)
            for dimension in range(vectors.shape[1]):
                cosine += vectors[usage, dimension] * prototypes[prototype, dimension]
            cosines[index] = cosine
            index += 1
    return cosines


@compile_kernel(fastmath={"reassoc", "contract"})
def _select_top_terms(
    indptr: np.ndarray, rows: np.ndarray, weights: np.ndarray, vectors: np.ndarray, contrasts: np.ndarray
) -> np.ndarray:
    top_rows = np.full((len(contrasts), N_EVIDENCE), -1, np.int32)
    top_scores = np.zeros(top_rows.shape, np.float32)
    for usage in range(len(contrasts)):
        for entry in range(indptr[usage], indptr[usage + 1]):
            row, score = rows[entry], np.float32(0)
            for dimension in range(vectors.shape[1]):
                score += vectors[row, dimension] * contrasts[usage, dimension]
            score *= weights[entry]
            for rank in range(N_EVIDENCE):
                is_repeat = top_rows[usage, rank] == rows[entry]
                if score > top_scores[usage, rank]:
                    score, top_scores[usage, rank] = top_scores[usage, rank], score
                    row, top_rows[usage, rank] = top_rows[usage, rank], row
                if is_repeat:
                    break
    return top_rows
