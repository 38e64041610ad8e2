"""Trivial clusterings. Each wins some metric, so every study shows them."""

from abc import abstractmethod
from collections import Counter
from dataclasses import dataclass

import numpy as np

from graphwsd.corpus import Corpus
from graphwsd.evaluation.keys import Key, KeySource, as_key
from graphwsd.methods.base import Method
from graphwsd.senses import Discovery, Word
from graphwsd.validation import check_integer

MOST_FREQUENT_SENSE = "most-frequent-sense"


class Baseline(Method):
    """A method that reads no text."""

    @abstractmethod
    def assign_labels(self, n_usages: int, seed: int) -> np.ndarray: ...

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        return Discovery(labels=self.assign_labels(len(word), word.seed))


@dataclass(frozen=True)
class AllInOne(Baseline):
    """Baseline: one sense for each word."""

    name = "all-in-one"

    def assign_labels(self, n_usages: int, seed: int) -> np.ndarray:
        return np.zeros(n_usages, np.int64)


@dataclass(frozen=True)
class OnePerUsage(Baseline):
    """Baseline: a sense for each usage."""

    name = "one-per-usage"

    def assign_labels(self, n_usages: int, seed: int) -> np.ndarray:
        return np.arange(n_usages)


@dataclass(frozen=True)
class RandomSenses(Baseline):
    """Baseline: each usage gets one of `n_senses` senses at random."""

    name = "random"

    n_senses: int = 4

    def __post_init__(self) -> None:
        check_integer("n_senses", self.n_senses)

    def assign_labels(self, n_usages: int, seed: int) -> np.ndarray:
        return np.random.default_rng(seed).integers(self.n_senses, size=n_usages)


BASELINES = {baseline.name: baseline for baseline in (AllInOne(), OnePerUsage(), RandomSenses())}


def most_frequent_sense(gold: KeySource) -> Key:
    """Return the key that assigns every usage its word's most frequent gold sense.

    Args:
        gold: The gold key: a path or a mapping.
    """
    return as_key(
        {
            word: dict.fromkeys(labels, Counter(sorted(labels.values())).most_common(1)[0][0])
            for word, labels in as_key(gold).first_labels.items()
        }
    )
