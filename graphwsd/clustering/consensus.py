"""Agreement between several clusterings of the same rows."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np


def count_disagreeing_pairs(first: np.ndarray, second: np.ndarray) -> int:
    """Return the number of pairs of rows that exactly one of two labelings puts in the same cluster."""
    joint = first * (second.max() + 1) + second
    in_first, in_second, in_both = (int(np.square(np.bincount(x)).sum()) for x in (first, second, joint))
    return (in_first + in_second) // 2 - in_both


def find_medoid_labeling(labelings: Sequence[np.ndarray]) -> int:
    """Return the index of the labeling that disagrees with the others on the fewest pairs of rows."""
    totals = np.zeros(len(labelings), np.int64)
    for first, second in combinations(range(len(labelings)), 2):
        totals[[first, second]] += count_disagreeing_pairs(labelings[first], labelings[second])
    return int(totals.argmin())
