"""The features of a usage: the topic of its passage, its adjacent words and its syntactic partners."""

import zlib

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import unit_rows
from graphwsd.arrays.sparse import multiply_dense
from graphwsd.contexts._context_terms import AFTER, BEFORE, context_terms, get_adjacent_rows
from graphwsd.corpus import Occurrences
from graphwsd.counts import Vocabulary
from graphwsd.counts.dependencies import usage_triples

SIDE_WIDTH = 5
SIDE_WEIGHT = 0.7
# For each adjacent position: its weight, and the share of the positional vectors' dimensions that it uses.
SLOTS = {-2: (0.4, 0.5), -1: (0.7, 1), 1: (0.7, 1), 2: (0.4, 0.5)}
PARTNER_WEIGHT = 0.7
RELATION_WEIGHT = 0.3
RELATION_COLUMNS = 48


def compute_topic_features(
    occurrences: Occurrences, vocabulary: Vocabulary, term_weights: np.ndarray, word_vectors: np.ndarray
) -> np.ndarray:
    """Return the unit sum of each context's word vectors. Near words and the same sentence weigh more."""
    terms = context_terms(occurrences, vocabulary, decay=0.5, other_sentences=0.6)
    terms.data *= term_weights[terms.indices]
    return unit_rows(multiply_dense(terms, word_vectors))


def compute_local_features(
    occurrences: Occurrences, vocabulary: Vocabulary, positional_vectors: np.ndarray
) -> np.ndarray:
    """Return the positional vectors of the content words on each side, and of the terms at `SLOTS`."""
    blocks = [
        SIDE_WEIGHT
        * unit_rows(
            multiply_dense(
                context_terms(occurrences, vocabulary, SIDE_WIDTH, sentence=True, decay=1, side=side),
                positional_vectors,
            )
        )
        for side in (BEFORE, AFTER)
    ]
    adjacent = get_adjacent_rows(occurrences, vocabulary, np.array(list(SLOTS)))
    for rows, (weight, share) in zip(adjacent.T, SLOTS.values(), strict=True):
        blocks.append(positional_vectors[rows, : int(share * positional_vectors.shape[1])])
        blocks[-1] *= np.float32(weight)
        blocks[-1][rows < 0] = 0
    return np.hstack(blocks)


def compute_syntactic_features(
    occurrences: Occurrences, vocabulary: Vocabulary, positional_vectors: np.ndarray
) -> np.ndarray:
    """Return the positional vectors of each usage's dependents and governors, and its relations."""
    usages, triples = usage_triples(occurrences)
    rows, n = vocabulary.get_token_rows(occurrences.tokens, triples.others), len(occurrences)
    is_content = (rows >= 0) & vocabulary.is_content[rows]
    sides = (2 * usages + triples.relations % 2)[is_content]  # two rows a usage: dependents, then governors
    partners = sparse.csr_array(
        (np.ones(len(sides), np.float32), (sides, rows[is_content])), (2 * n, len(positional_vectors))
    )
    partner_vectors = PARTNER_WEIGHT * unit_rows(partners @ positional_vectors).reshape(
        n, 2 * positional_vectors.shape[1]
    )
    # Hashed, because each text numbers its relations in its own way.
    columns = np.array([zlib.crc32(name.encode()) % RELATION_COLUMNS for name in triples.names], np.int64)
    relations = np.zeros((n, RELATION_COLUMNS), np.float32)
    relations[usages, columns[triples.relations]] = RELATION_WEIGHT
    return np.hstack([partner_vectors, relations])
