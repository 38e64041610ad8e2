"""Merge senses that differ only by the genres of their groups."""

from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from graphwsd.arrays.dense import sum_by_label, unit_rows
from graphwsd.arrays.ragged import concatenate_ranges
from graphwsd.arrays.sparse import multiply_dense
from graphwsd.contexts import Encoder, context_terms
from graphwsd.corpus import Occurrences
from graphwsd.senses.classifier import NO_SENSE
from graphwsd.senses.comparison.groups import Group
from graphwsd.senses.description.labels import label_senses
from graphwsd.senses.editing.operations import merge_senses
from graphwsd.senses.sense import WordSenses, format_sense_id, replace_sense_id
from graphwsd.senses.word_sample import CUE_WIDTH, Word

_GENRE_TOKENS = 200_000
_GENRE_USAGES = 2000
_MIN_SEPARATION = 0.5  # the part of two senses' usages that must change group for them to mix alike
# Above this cosine in both usages and topics, senses are one. Either alone misleads: usages are alike if a
# name precedes the word (West Bank, World Bank), and topics if both are bad news (workers or plagues strike).
_MIN_MERGE_COSINE = 0.21


def compute_genre_vector(group: Group, encoder: Encoder) -> np.ndarray:
    """Return the mean topic vector around the group's content words."""
    tokens, vocabulary = group.corpus.tokens, encoder.vectors.vocabulary
    paragraphs = group.sample_paragraphs(_GENRE_TOKENS)
    positions = concatenate_ranges(
        tokens.paragraph_starts[paragraphs], np.diff(tokens.paragraph_starts)[paragraphs]
    )
    rows = vocabulary.get_token_rows(tokens, positions)
    starts = positions[(rows >= 0) & vocabulary.is_content[rows]]
    if not len(starts):
        return np.zeros(encoder.vectors.dimensions, np.float32)
    terms = context_terms(
        Occurrences(tokens, starts, starts + 1).sample_evenly(_GENRE_USAGES), vocabulary, CUE_WIDTH
    )
    return unit_rows(multiply_dense(terms, encoder.vectors.vectors)).mean(axis=0)


def merge_across_genres(entry: WordSenses, word: Word, groups: np.ndarray, genres: np.ndarray) -> WordSenses:
    """Merge senses of different groups whose usages are alike, as are their topics less their genres.

    `groups` has the group of each of the word's usages, and `genres` a `compute_genre_vector` for each group.
    """
    labels = entry.classifier.classify(word.vectors)
    counts = sum_by_label(np.eye(len(genres))[groups], labels, len(entry))
    mixes = counts / counts.sum(axis=1, keepdims=True).clip(1)
    separations = np.abs(mixes[:, None] - mixes).sum(axis=2) / 2
    # Each sense as its main group uses it, since its few usages elsewhere are often strays of the other.
    labels = np.where(groups == counts.argmax(axis=1)[labels], labels, NO_SENSE)
    topics = unit_rows(multiply_dense(word.terms, word.encoder.vectors.vectors)) - genres[groups]
    cosines = np.minimum(
        _compute_centroid_cosines(word.vectors, labels, len(entry)),
        _compute_centroid_cosines(topics, labels, len(entry)),
    )
    cosines[separations < _MIN_SEPARATION] = 0
    # Only to its nearest, so that a vague sense does not chain two distinct ones together.
    links = (cosines >= _MIN_MERGE_COSINE) & (cosines == cosines.max(axis=1, keepdims=True))
    ids, (n_components, components) = (
        np.array([sense.id for sense in entry]),
        connected_components(links, False),
    )
    for number in range(n_components):
        entry = merge_senses(entry, ids[components == number].tolist())
    senses = [
        replace_sense_id(sense, format_sense_id(entry.word, number)) for number, sense in enumerate(entry, 1)
    ]
    return replace(entry, senses=label_senses(senses))


def _compute_centroid_cosines(rows: np.ndarray, labels: np.ndarray, n_senses: int) -> np.ndarray:
    directions = unit_rows(sum_by_label(rows, labels, n_senses))
    return directions @ directions.T
