"""Generalize from a user's few examples to the usages that are like them."""

import numpy as np

from graphwsd.arrays.dense import sum_by_label, unit_rows
from graphwsd.senses.classifier import NO_SENSE, Classifier

_ITERATIONS = 5
_SEED_WEIGHT = 0.3  # of the examples' centroid, beside 1 for that of the usages found so far
_MAX_INITIAL_USAGES = 20


def divide_usages(vectors: np.ndarray, seeds: list[np.ndarray], matches: np.ndarray) -> np.ndarray:
    """Label `vectors` by k-means that is anchored at the vectors in `seeds`.

    Args:
        vectors: Shape (n_usages, dimensions).
        seeds: The vectors of each label's examples.
        matches: Whether each usage has the pattern of each label's examples, of shape (n_labels, n_usages).
            A usage with the pattern of only one label gets that label.
    """
    fixed = np.where(matches.sum(axis=0) == 1, matches.argmax(axis=0), NO_SENSE)
    has_pattern = np.bincount(fixed + 1, minlength=len(seeds) + 1)[1:] >= _MAX_INITIAL_USAGES
    seed_means = means = unit_rows(np.array([rows.sum(axis=0) for rows in seeds]))
    for _ in range(_ITERATIONS):
        labels = np.where(fixed >= 0, fixed, np.argmax(vectors @ means.T, axis=1))
        # The centroid of a pattern stays at its matches, so that it does not attract unrelated usages.
        members = np.where(has_pattern[labels], fixed, labels)
        means = unit_rows(_SEED_WEIGHT * seed_means + unit_rows(sum_by_label(vectors, members, len(seeds))))
    return labels


def find_similar_usages(
    vectors: np.ndarray, seeds: np.ndarray, matches: np.ndarray, classifier: Classifier
) -> np.ndarray:
    """Return whether each of `vectors` belongs with `seeds` rather than with a prototype of `classifier`.

    The centroid of a few examples is too noisy to compete with prototypes of hundreds of usages. So it is
    estimated again from their nearest usages and from `matches`, the usages that share their pattern, while
    each prototype is estimated again from the usages that it keeps.
    """
    new_index, seed_mean = classifier.sense_indices.max() + 1, unit_rows(seeds.sum(axis=0))
    is_certain = matches | (classifier.add_sense(seeds, new_index).classify(vectors) == new_index)
    is_member, similarities = is_certain.copy(), vectors @ seed_mean
    if is_phrase := matches.sum() >= _MAX_INITIAL_USAGES:  # the topics of the examples are then incidental
        is_certain, is_member, seed_mean = matches, matches, unit_rows(vectors[matches].sum(axis=0))
    elif len(seeds) > 1:
        seed_similarity = np.mean(np.sum(seeds * unit_rows(seeds.sum(axis=0) - seeds), axis=1))
        neighbors = np.argsort(-similarities, kind="stable")[:_MAX_INITIAL_USAGES]
        is_member[neighbors[similarities[neighbors] >= seed_similarity]] = True
    if not is_member.any():
        return is_member

    nearest, n_prototypes = (
        classifier.decide(vectors @ classifier.prototypes.T).prototypes,
        len(classifier.biases),
    )
    for _ in range(_ITERATIONS):
        centroid = unit_rows(vectors[is_member].sum(axis=0))
        prototypes = unit_rows(sum_by_label(vectors, np.where(is_member, NO_SENSE, nearest), n_prototypes))
        cosines = vectors @ unit_rows(centroid + _SEED_WEIGHT * seed_mean)
        is_member = matches | (cosines > (vectors @ prototypes.T).max(axis=1))
    # If the corpus lacks the sense, the centroid drifts to usages that the examples do not resemble.
    has_drifted = np.mean(seeds @ centroid > (seeds @ prototypes.T).max(axis=1)) <= 0.5
    return is_certain if has_drifted and not is_phrase else is_member
