"""Views of a word's usages that depend on the word. They guide clustering, and tagging needs none."""

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.arrays.sparse import multiply_dense
from graphwsd.contexts._context_terms import context_terms
from graphwsd.contexts.encoder import compute_rarity_weights
from graphwsd.corpus import Occurrences
from graphwsd.lsa import WordVectors

COLLOCATION_WIDTH = 10
RELEVANCE_EXPONENT = 3  # the power of a context word's cosine with the target
MIN_RELEVANCE = 0.005  # so that a sense which the target's vector misses is still seen
_PRIOR_COUNT = 0.3

METRIC_NEIGHBORS = 1000
METRIC_EXPONENT = 0.25  # the power of the neighbours' variance by which an axis is scaled


def encode_relevant_contexts(occurrences: Occurrences, topics: WordVectors, lemma: str) -> np.ndarray:
    """Return a unit row for each usage, weighting words by similarity to and association with `lemma`.

    Banks in Peru and banks in Japan have different passages, but similar words of finance.
    """
    vocabulary = topics.vocabulary
    terms = context_terms(occurrences, vocabulary, decay=0.5)
    rows = np.flatnonzero(np.bincount(terms.indices, minlength=len(vocabulary)))
    collocate_rows = context_terms(occurrences, vocabulary, COLLOCATION_WIDTH).indices
    counts = np.bincount(collocate_rows, minlength=len(vocabulary))[rows]
    expected = vocabulary.probabilities[rows] * len(collocate_rows) / vocabulary.content_probability
    association = np.log((counts + _PRIOR_COUNT) / (expected + _PRIOR_COUNT)).clip(0)

    vectors = topics.vectors[rows]
    target = unit_rows((association * np.sqrt((counts - 0.95).clip(0))).astype(np.float32) @ vectors)
    if lemma in topics:
        target = unit_rows(target + topics[lemma])
    weights = np.zeros(len(vocabulary), np.float32)
    weights[rows] = ((vectors @ target).clip(0) ** RELEVANCE_EXPONENT + MIN_RELEVANCE) * (
        association + _PRIOR_COUNT
    )
    terms.data *= (weights * compute_rarity_weights(vocabulary))[terms.indices]
    return unit_rows(multiply_dense(terms, topics.vectors))


def apply_target_metric(vectors: np.ndarray, substitutes: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    """Stretch one word's usage vectors along the axes that separate its nearest substitutes.

    What tells *lender* from *shore* then counts for *bank*, and what varies within *lender* does not.

    Args:
        vectors: Unit rows, of shape (n_usages, dimensions).
        substitutes: The unit vectors of frequent words, of shape (n_words, dimensions).
        whitening: The map that damps variation within a word, of shape (dimensions, dimensions).

    Returns:
        Unit rows, of the same shape as `vectors`.
    """
    scores = substitutes @ vectors.mean(axis=0)
    count = min(METRIC_NEIGHBORS, len(substitutes))
    neighbors = substitutes[np.argpartition(-scores, count - 1)[:count]]
    neighbors -= neighbors.mean(axis=0)
    variances, axes = np.linalg.eigh(whitening.T @ (neighbors.T @ neighbors) @ whitening)
    return unit_rows(vectors @ (whitening @ (axes * variances.clip(0) ** METRIC_EXPONENT)))


def stretch_principal_axes(vectors: np.ndarray) -> np.ndarray:
    """Center one word's usage vectors, and scale each principal axis by a power of its variance.

    This is the target's metric for an encoder without substitute vectors, such as a transformer.

    Args:
        vectors: Unit rows, of shape (n_usages, dimensions).

    Returns:
        Unit rows, of shape (n_usages, min(n_usages, dimensions)).
    """
    coordinates, deviations, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return unit_rows(coordinates * deviations ** (1 + 2 * METRIC_EXPONENT))
