"""The graded difference between two sides of a word's usages, and its test."""

from dataclasses import dataclass

import numpy as np

from graphwsd.arrays.dense import sum_by_label, unit_rows
from graphwsd.senses.comparison.permutation import DocumentTable, Outcome, run_permutation_test
from graphwsd.senses.comparison.sample import MIN_DOCUMENTS, ClassifiedUsages

MEASURES = ("jsd", "apd", "prt")
_PROTOTYPE_WEIGHT = 0.25
_NAME_SIMILARITY = 0.5  # at least, since a name that comes or goes is seldom a change of meaning
_FULL_SIDE_SHARE = 0.3  # a contrast whose smaller side has less of the weight scores less
_MIN_COHESION = 0.02


@dataclass(frozen=True, eq=False)
class Difference:
    """The strongest contrast between the groups of a word's usages."""

    score: float
    scores: dict[str, float]
    p_value: float
    is_first: np.ndarray  # for each group, whether it is on the first side
    table: DocumentTable
    documents: np.ndarray  # the row of `table` of each usage


def measure_difference(
    usages: ClassifiedUsages, document_counts: np.ndarray, is_ordered: bool, seed: int
) -> Difference | None:
    """Find, score and test the strongest contrast, or return None if only one group has usages.

    `document_counts` has the number of documents in each group, with or without the word.
    """
    if len(np.unique(usages.groups)) < 2:
        return None
    has_enough_documents = document_counts.sum() - document_counts.max() >= MIN_DOCUMENTS
    documents = usages.documents if has_enough_documents else usages.segments
    table = DocumentTable.build(usages, documents)
    outcome = run_permutation_test(table, len(document_counts), is_ordered, seed)
    sides = (~outcome.is_first[usages.groups]).astype(np.int64)
    weights = table.usage_weights / np.bincount(sides, table.usage_weights)[sides]
    first, second = sum_by_label(usages.vectors * weights[:, None].astype(np.float32), sides, 2)
    sense_weights = sum_by_label(np.eye(usages.sense_count)[usages.labels] * weights[:, None], sides, 2)
    scores = {
        "jsd": float(np.sqrt(compute_divergence(sense_weights, np.eye(usages.sense_count)))),
        "apd": float(1 - first @ second),
        "prt": float(1 - unit_rows(first) @ unit_rows(second)),
    }
    return Difference(
        _compute_score(usages, outcome), scores, outcome.p_value, outcome.is_first, table, documents
    )


def compute_divergence(weights: np.ndarray, similarity: np.ndarray) -> np.ndarray:
    """Return the Jensen-Shannon divergence in bits between two distributions over similar categories.

    Each probability inside a logarithm includes those of similar categories, as in Leinster and Cobbold's
    (2012) entropy. With the identity as `similarity`, this is the ordinary divergence.

    Args:
        weights: The two distributions, unnormalized, of shape (..., 2, n_categories).
        similarity: Values from 0 to 1, of shape (n_categories, n_categories), with a diagonal of 1.
    """
    shares = weights.clip(0) / weights.clip(0).sum(axis=-1, keepdims=True)
    smoothed = (shares @ similarity).clip(1e-12)
    logarithms = np.log2(smoothed / smoothed.mean(axis=-2, keepdims=True))
    return ((shares * logarithms).sum(axis=(-2, -1)) / 2).clip(0)


def _compute_score(usages: ClassifiedUsages, outcome: Outcome) -> float:
    """Average the distances over senses and over prototypes, each less what permutations give."""
    entry = usages.entry
    owners = entry.classifier.sense_indices.clip(0)
    is_name = np.array([sense.kind == "name" for sense in entry])[owners]
    floor = _NAME_SIMILARITY * (is_name[:, None] | is_name)
    by_sense = _compute_similarity(usages.vectors, usages.labels, len(entry))[np.ix_(owners, owners)]
    by_prototype = _compute_similarity(usages.vectors, usages.prototypes, len(owners)) ** 2
    weights = np.concatenate([outcome.side_weights[None], outcome.null_side_weights])
    sizes, factors = weights.sum(axis=2), np.ones(len(weights))
    if len(outcome.is_first) > 2:  # among many contrasts, a few unusual documents can make one side
        factors = (sizes.min(axis=1) / sizes.sum(axis=1) / _FULL_SIDE_SHARE).clip(max=1)
    distances = []
    for similarity in (by_sense, by_prototype):
        divergences = factors * compute_divergence(weights, np.maximum(similarity, floor))
        distances.append(np.sqrt(max(divergences[0] - divergences[1:].mean(), 0)))
    return float((1 - _PROTOTYPE_WEIGHT) * distances[0] + _PROTOTYPE_WEIGHT * distances[1])


def _compute_similarity(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Return the mean cosine between the unit `vectors` of two labels, relative to that within each."""
    sums, sizes = sum_by_label(vectors, labels, count), np.bincount(labels, minlength=count)
    cosines = (sums @ sums.T - np.diag(sizes)) / (np.outer(sizes, sizes) - np.diag(sizes)).clip(1)
    norms = np.sqrt(np.diag(cosines).clip(_MIN_COHESION))
    return np.maximum((cosines / np.outer(norms, norms)).clip(0, 1), np.eye(count))
