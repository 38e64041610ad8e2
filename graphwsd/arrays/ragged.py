"""Ragged arrays: consecutive runs of different lengths in one flat array."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np


def factorize[Item](items: Iterable[Item]) -> tuple[list[Item], np.ndarray]:
    """Return the distinct `items` in order of first appearance, and each item's index among them."""
    indices: dict[Item, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(indices.__getitem__, items), np.int32)
    return list(indices), codes


def compute_offsets(lengths: np.ndarray) -> np.ndarray:
    """Return the start of each consecutive run of `lengths`, followed by the end of the last."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=starts[1:])
    return starts


def concatenate_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the concatenation of `range(start, start + length)` for each pair."""
    joined_starts = compute_offsets(lengths)
    return np.repeat(starts - joined_starts[:-1], lengths) + np.arange(joined_starts[-1])
