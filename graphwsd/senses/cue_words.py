"""The words that show what a sense is, and distinguish it from the word's other senses."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import sum_by_label, unit_rows
from graphwsd.graphs import WordGraph
from graphwsd.senses.sense import Sense
from graphwsd.senses.word_sample import CUE_WIDTH, WordSample

N_CUES = 20
_EDGES_PER_CUE = 3


def compute_keyness(word: WordSample, labels: np.ndarray, n_senses: int) -> sparse.csr_array:
    """Return keyness scores of shape (`n_senses`, n_terms), given the sense index of each usage, or -1.

    A term scores high if it occurs near the sense's usages in many documents, and seldom elsewhere.
    """
    cells, cell_indices = np.unique(word.documents * n_senses + labels.clip(0), return_inverse=True)
    cell_indices = np.where(labels < 0, labels, cell_indices)
    by_cell = sparse.csr_array(sum_by_label(word.terms, cell_indices, len(cells)))
    # One product gives both sums: the counts, and the counts with each document's repeats damped.
    sums = sparse.csr_array(sum_by_label(by_cell + 1j * by_cell.sqrt(), cells % n_senses, n_senses))
    counts, damped_counts, rows = sums.data.real, sums.data.imag, sums.indices

    sizes = np.repeat(np.bincount(labels[labels >= 0], minlength=n_senses), np.diff(sums.indptr))
    rates = counts / sizes
    association = np.log1p(rates / (2 * CUE_WIDTH * word.vocabulary.probabilities[rows]))
    other_counts = np.bincount(rows, counts)[rows] - counts
    other_rates = (other_counts + 0.5) / (np.count_nonzero(labels >= 0) - sizes + 1)
    exclusiveness = rates / (rates + other_rates) if n_senses > 1 else 1
    # A single occurrence is weak evidence, however rare the term is.
    scores = (damped_counts - 0.8) ** 0.6 * association * exclusiveness**2
    return sparse.csr_array((scores, rows, sums.indptr), sums.shape)


def find_cue_words(word: WordSample, labels: np.ndarray, centroids: np.ndarray) -> list[list[str]]:
    """Return each sense's terms by descending keyness, favouring those near its centroid."""
    keyness, space, cues = compute_keyness(word, labels, len(centroids)), word.encoder.vectors, []
    directions = word.encoder.project_to_word_space(centroids)
    for (start, end), direction in zip(pairwise(keyness.indptr), directions, strict=True):
        rows, scores = keyness.indices[start:end], keyness.data[start:end]
        best = np.lexsort((rows, -scores))[: 3 * N_CUES]
        cosines = unit_rows(space.vectors[rows[best]]) @ unit_rows(direction)
        ranked = best[np.argsort(-scores[best] * (cosines.clip(0) + 0.2), kind="stable")[:N_CUES]]
        cues.append([space.words[row] for row in rows[ranked]])
    return cues


def filter_cue_words(word: WordSample, cluster: Sequence[str]) -> list[str]:
    """Return `cluster` without stop words and forms of the target."""
    vocabulary, target_rows = word.vocabulary, set(word.get_target_rows(word.vocabulary).tolist())
    return [
        term
        for term, row in zip(cluster, vocabulary.get_rows(cluster).tolist(), strict=True)
        if row < 0 or (vocabulary.is_content[row] and row not in target_rows)
    ]


def assign_cue_words(senses: Sequence[Sense]) -> dict[str, tuple[int, int]]:
    """Map each cue word to the index of the sense that ranks it highest, and that rank, best rank first."""
    ranked = [(rank, index, word) for index, s in enumerate(senses) for rank, word in enumerate(s.words)]
    assignments: dict[str, tuple[int, int]] = {}
    for rank, index, word in sorted(ranked):
        assignments.setdefault(word, (index, rank))
    return assignments


def build_cue_graph(word: WordSample, cues: list[list[str]]) -> WordGraph:
    """Return a graph of the cue words of all senses, each joined to the few most similar."""
    terms = list(dict.fromkeys(term for words in cues for term in words[:N_CUES]))[: 25 * N_CUES]
    rows = word.vocabulary.get_rows(terms)
    vectors = unit_rows(word.encoder.vectors.vectors[rows]) * (rows >= 0)[:, None]
    return WordGraph.from_dense(vectors @ vectors.T, terms, _EDGES_PER_CUE)
