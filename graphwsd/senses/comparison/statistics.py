"""Describe each sense of a word in each group or period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import stats

from graphwsd.arrays.dense import sum_by_label
from graphwsd.senses.comparison.results import ComparedSense, ScoredWord, Side, WordComparison
from graphwsd.senses.comparison.sample import MIN_DOCUMENTS, ClassifiedUsages
from graphwsd.senses.comparison.scores import MEASURES, Difference
from graphwsd.senses.comparison.shares import compute_share_intervals, decide_presence
from graphwsd.senses.sense import N_EXAMPLES, WordSenses

_TYPICAL_SIMILARITY = 2 / 3  # of the median cosine between a sense's usages and its prototypes


@dataclass(frozen=True, eq=False)
class GroupSizes:
    """The name of each group or period, and its numbers of documents and tokens."""

    names: Sequence[str]
    document_counts: np.ndarray
    token_counts: np.ndarray


def build_word_comparison(
    entry: WordSenses,
    usages: ClassifiedUsages,
    sizes: GroupSizes,
    usage_counts: np.ndarray,
    difference: Difference | None,
) -> WordComparison:
    """Return the comparison of a word that has `usage_counts` in the groups, `usages` being a sample."""
    sides = compute_sides(usages, sizes, usage_counts, N_EXAMPLES)
    pair = () if difference is None else _find_differing_groups(difference)
    return WordComparison(
        senses=[ComparedSense(s.id, s.label, s.words, side) for s, side in zip(entry, sides, strict=True)],
        differing_groups=tuple(sizes.names[group] for group in pair),
        **describe_word(entry, sizes, usage_counts, difference),
    )


def describe_word(
    entry: WordSenses, sizes: GroupSizes, usage_counts: np.ndarray, difference: Difference | None
) -> dict[str, Any]:
    """Return the fields of a `ScoredWord`, other than its senses."""
    return {
        "word": entry.word,
        "n_usages": dict(zip(sizes.names, usage_counts.tolist(), strict=True)),
        "score": difference.score if difference else 0.0,
        "scores": difference.scores if difference else dict.fromkeys(MEASURES, np.nan),
        "p_value": difference.p_value if difference else 1.0,
    }


def adjust_significance[Result: ScoredWord](results: Sequence[Result], baseline: float) -> list[Result]:
    """Return `results` with `baseline` and their Benjamini-Hochberg q-values."""
    q_values = stats.false_discovery_control([result.p_value for result in results])
    return [
        replace(result, q_value=q_value, baseline=baseline)
        for result, q_value in zip(results, np.atleast_1d(q_values).tolist(), strict=True)
    ]


def flag_typical_usages(usages: ClassifiedUsages) -> np.ndarray:
    """Return whether each usage is near its sense, by the standard of the group that has most of them."""
    thresholds = np.zeros(usages.sense_count)
    for sense in np.unique(usages.labels):
        groups, similarities = (
            array[usages.labels == sense] for array in (usages.groups, usages.similarities)
        )
        thresholds[sense] = _TYPICAL_SIMILARITY * np.median(
            similarities[groups == np.bincount(groups).argmax()]
        )
    return usages.similarities >= thresholds[usages.labels]


def compute_sides(
    usages: ClassifiedUsages, sizes: GroupSizes, usage_counts: np.ndarray, example_count: int
) -> list[dict[str, Side]]:
    """Return, for each sense, its `Side` by the name of each group."""
    group_count, memberships = len(sizes.names), np.eye(usages.sense_count)[usages.labels]
    is_segmented = sizes.document_counts[usages.groups] < MIN_DOCUMENTS
    units = np.where(is_segmented, 2 * usages.segments + 1, 2 * usages.documents)
    _, first, units = np.unique(units, return_index=True, return_inverse=True)
    unit_counts, unit_groups = sum_by_label(memberships, units, len(first)), usages.groups[first]
    shares, lows, highs = compute_share_intervals(unit_counts, unit_groups, group_count)

    counts = sum_by_label(unit_counts, unit_groups, group_count)
    typical_counts = sum_by_label(
        memberships * flag_typical_usages(usages)[:, None], usages.groups, group_count
    )
    document_rates = (
        sum_by_label(np.sign(unit_counts), unit_groups, group_count) / sizes.token_counts[:, None]
    )
    sampled_fractions = np.where(usage_counts, counts.sum(axis=1) / usage_counts.clip(1), 1)
    expected_documents = np.outer(sizes.token_counts * sampled_fractions, document_rates.max(axis=0))
    statuses = decide_presence(
        counts, typical_counts, highs, np.nan_to_num(shares).max(axis=0), expected_documents
    )

    examples = usages.select_examples(example_count)
    columns = [array.T.tolist() for array in (shares, lows, highs, counts.astype(int), statuses)]
    return [
        {
            name: Side(*(column[sense][group] for column in columns), examples.get((sense, group), []))  # type: ignore[call-arg]
            for group, name in enumerate(sizes.names)
        }
        for sense in range(usages.sense_count)
    ]


def _find_differing_groups(difference: Difference) -> list[int]:
    """Return the group that differs most from the rest, and the group that differs most surely from it."""
    table, first = difference.table, int(difference.is_first.argmax())
    sums = sum_by_label(table.rows, table.groups, len(difference.is_first))
    weights = sums[:, 0]
    means = sums[:, 1 + table.prototype_count :] / weights.clip(1e-9)[:, None]
    statistics = np.square(means - means[first]).sum(axis=1) * weights / (weights + weights[first])
    return sorted([first, int(np.where((weights > 0) & ~difference.is_first, statistics, -1).argmax())])
