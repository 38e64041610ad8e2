"""Supervised recall: map clusters to gold senses on some usages, and tag the others through that mapping."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from graphwsd.errors import InputError
from graphwsd.evaluation.keys import Key, KeySource, as_key
from graphwsd.evaluation.metrics.label_arrays import (
    Partition,
    build_memberships,
    build_partition,
    divide_safely,
    rank_within_word,
)

N_FOLDS = 5
Folds = Iterable[tuple[KeySource, KeySource]]


def supervised_recall(system: KeySource, folds: Folds) -> float:
    """Return the mean supervised recall over the given folds.

    Args:
        system: The key to score: a path, a mapping or tags.
        folds: Pairs of gold keys: one to learn the cluster-to-sense mapping on, and one to test it on.
    """
    answers = as_key(system)
    recalls = [_compute_fold_recall(answers, as_key(mapping), as_key(test)) for mapping, test in folds]
    if not recalls:
        raise InputError("folds is empty. Pass pairs of keys: [(mapping, test), ...].")
    return float(np.mean(recalls))


def cross_validate_recall(gold: Partition, weights: csr_array, random_state: int) -> np.ndarray:
    """Return each word's recall over five seeded 80/20 folds, which test each usage once."""
    words, senses = gold.usage_words, rank_within_word(gold.label_words)[gold.labels]
    shuffled = np.lexsort([np.random.default_rng(random_state).random(len(words)), words])
    folds = rank_within_word(words)[shuffled] % N_FOLDS
    correct = np.zeros(len(words))
    for fold in range(N_FOLDS):
        test = folds == fold
        correct[test] = _predict_senses(weights, senses, ~test, test) == senses[test]
    return np.bincount(words, correct) / np.bincount(words)


def _compute_fold_recall(system: Key, mapping: Key, test: Key) -> float:
    if not test:
        raise InputError("A fold's test key has no labelled usages. Pass pairs of keys: (mapping, test).")
    gold = Key(first_labels={w: mapping.first_labels.get(w, {}) | test.first_labels[w] for w in test})
    ids = gold.first_labels
    is_training, is_test = (
        np.array([usage_id in part for word in ids for part in [key.get(word, {})] for usage_id in ids[word]])
        for key in (mapping, test)
    )
    partition, weights = build_partition(gold, ids), build_memberships(system, ids).matrix
    senses = rank_within_word(partition.label_words)[partition.labels]
    return float(np.mean(_predict_senses(weights, senses, is_training, is_test) == senses[is_test]))


def _predict_senses(
    weights: csr_array, senses: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Return each `test` row's most probable sense, the first if tied, or -1 if no cluster is mapped."""
    counts = weights[train].T @ (senses[train, None] == np.arange(senses.max(initial=0) + 1)).astype(float)
    votes = weights[test] @ divide_safely(counts, counts.sum(axis=1, keepdims=True))
    return np.where(votes.any(axis=1), votes.argmax(axis=1), -1)
