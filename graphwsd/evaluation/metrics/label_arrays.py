"""Keys as arrays, all words at once, so that no metric loops over words."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from graphwsd.arrays.sparse import compute_entry_rows
from graphwsd.evaluation.keys import Key

UsageIds = Mapping[str, Collection[str]]  # word -> ids; this order is the order of the rows


@dataclass(frozen=True)
class Partition:
    """One label for each usage. Words share no labels, and a word's labels are numbered in string order."""

    labels: np.ndarray
    label_words: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels)

    @property
    def usage_words(self) -> np.ndarray:
        return self.label_words[self.labels]


@dataclass(frozen=True)
class Memberships:
    """A usage-by-label matrix of weights, in which a label listed with weight 0 is a stored zero."""

    matrix: sparse.csr_array
    label_words: np.ndarray


def build_partition(key: Key, ids: UsageIds) -> Partition:
    """Return each usage's first label. A word's unanswered usages form one more cluster."""
    by_word = []
    for word, usage_ids in ids.items():
        answers = key.first_labels.get(word, {})
        by_word.append([answers.get(usage_id, "") for usage_id in usage_ids])
    return Partition(*_encode_labels(by_word))


def build_memberships(key: Key, ids: UsageIds) -> Memberships:
    """Return the raw weights of the usages in `ids`."""
    empty: dict = {}
    by_word = [[key.weights.get(word, empty).get(each, empty) for each in ids[word]] for word in ids]
    columns, label_words = _encode_labels(list(chain.from_iterable(rows)) for rows in by_word)
    rows = list(chain.from_iterable(by_word))
    weights = np.fromiter(chain.from_iterable(map(dict.values, rows)), float, len(columns))
    starts = np.cumsum([0, *map(len, rows)])
    return Memberships(
        sparse.csr_array((weights, columns, starts), (len(rows), len(label_words))), label_words
    )


def build_graded_memberships(key: Key, ids: UsageIds) -> Memberships:
    """Return SemEval-2013's weights: divided by their line's maximum, or all 1 on an unweighted line."""
    memberships = build_memberships(key, ids)
    matrix = memberships.matrix
    rows = compute_entry_rows(matrix)
    row_maxima = np.zeros(matrix.shape[0])
    np.maximum.at(row_maxima, rows, matrix.data)
    matrix.data = divide_safely(matrix.data, row_maxima[rows])
    if key.unweighted:
        is_unweighted = [(word, usage_id) in key.unweighted for word in ids for usage_id in ids[word]]
        matrix.data[np.array(is_unweighted)[rows]] = 1
    return memberships


def rank_within_word(words: np.ndarray) -> np.ndarray:
    """Return 0, 1, 2, ... along each run of the sorted array `words`."""
    return np.arange(len(words)) - np.searchsorted(words, words)


def divide_safely(numerator: np.ndarray, denominator: np.ndarray, default: float = 0.0) -> np.ndarray:
    return np.divide(
        numerator, denominator, out=np.full(np.shape(numerator), default), where=denominator != 0
    )


def compute_harmonic_mean(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return divide_safely(2 * a * b, a + b)


def _encode_labels(labels_by_word: Iterable[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    codes: list[int] = []
    label_words: list[int] = []
    for word, labels in enumerate(labels_by_word):
        label_codes = {label: code for code, label in enumerate(sorted(set(labels)), len(label_words))}
        codes += map(label_codes.__getitem__, labels)
        label_words += [word] * len(label_codes)
    return np.array(codes, np.int64), np.array(label_words, np.int64)
