"""Date a word's change, and find the senses that it gained and lost."""

import numpy as np

from graphwsd.arrays.dense import sum_by_label
from graphwsd.senses.comparison.changes import (
    FALLING,
    GAINED,
    LOST,
    RISING,
    STABLE,
    Attestation,
    SenseChange,
    WordChange,
)
from graphwsd.senses.comparison.periods import Timeline
from graphwsd.senses.comparison.sample import ClassifiedUsages
from graphwsd.senses.comparison.scores import Difference
from graphwsd.senses.comparison.shares import RARE_SHARE, compute_share_intervals
from graphwsd.senses.comparison.statistics import (
    GroupSizes,
    compute_sides,
    describe_word,
    flag_typical_usages,
)
from graphwsd.senses.sense import WordSenses

_MIN_GAIN_RATIO = 5


def build_word_change(
    entry: WordSenses,
    usages: ClassifiedUsages,
    times: np.ndarray,
    timeline: Timeline,
    sizes: GroupSizes,
    usage_counts: np.ndarray,
    difference: Difference | None,
) -> WordChange:
    """Return the change of a word whose sampled `usages` have `times`, in the unit of `timeline`."""
    index, point, date = None, None, ""
    trends, shares = [STABLE] * len(entry), np.full((2, len(entry)), np.nan)
    if difference is not None:
        index = int(difference.is_first.sum())
        time = _find_change_time(difference, times, index)
        point, date = timeline.describe_time(time)
        trends, shares = _find_trends(usages, difference.documents, times >= time)
    columns = zip(
        entry,
        compute_sides(usages, sizes, usage_counts, 1),
        trends,
        *shares.tolist(),
        *_find_attestations(usages, times, timeline),
        strict=True,
    )
    return WordChange(
        senses=[SenseChange(sense.id, sense.label, sense.words, *fields) for sense, *fields in columns],
        periods=timeline.periods,
        change_point=point,
        change_date=date,
        change_index=index,
        **describe_word(entry, sizes, usage_counts, difference),
    )


def _find_change_time(difference: Difference, times: np.ndarray, index: int) -> float:
    """Return the time that best divides the documents, within the periods on each side of `index`."""
    table = difference.table
    document_times = np.zeros(len(table.rows))
    document_times[difference.documents] = times
    distinct, first, inverse = np.unique(document_times, return_index=True, return_inverse=True)
    statistics = table.compute_statistics(
        sum_by_label(table.rows, inverse, len(distinct)).cumsum(axis=0)[:-1]
    )
    groups = table.groups[first]
    is_near = (groups[:-1] >= groups[groups < index].max()) & (groups[1:] <= index)
    return float(distinct[1 + np.where(is_near, statistics, -1).argmax()])


def _find_trends(
    usages: ClassifiedUsages, documents: np.ndarray, is_after: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """Return each sense's trend, and its shares before and after, of shape (2, n_senses)."""
    first = np.unique(documents, return_index=True)[1]
    counts = sum_by_label(np.eye(usages.sense_count)[usages.labels], documents, len(first))
    shares, lows, highs = compute_share_intervals(counts, is_after[first].astype(np.int64), 2)
    is_higher = lows > highs[::-1]
    is_only = is_higher & (shares[::-1] < np.minimum(RARE_SHARE, shares / _MIN_GAIN_RATIO))
    conditions = [is_only[1], is_only[0], is_higher[1], is_higher[0]]
    return np.select(conditions, [GAINED, LOST, RISING, FALLING], STABLE).tolist(), shares


def _find_attestations(
    usages: ClassifiedUsages, times: np.ndarray, timeline: Timeline
) -> list[list[Attestation | None]]:
    """Return the first typical usage of each sense, and the last."""
    candidates, ends = np.flatnonzero(flag_typical_usages(usages)), []
    for direction in (1, -1):
        order = candidates[np.lexsort((-usages.similarities[candidates], direction * times[candidates]))]
        senses, first = np.unique(usages.labels[order], return_index=True)
        attestations = {
            sense: Attestation(usage, *timeline.describe_time(time))
            for sense, usage, time in zip(
                senses, usages.get_usages(order[first]), times[order[first]], strict=True
            )
        }
        ends.append(list(map(attestations.get, range(usages.sense_count))))
    return ends
