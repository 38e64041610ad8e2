"""A cheap estimate of how well senses recur, for a method that does not resample by itself."""

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.senses.word_sample import WordSample

_N_SPLITS = 3
_MAX_USAGES = 600
_MIN_DOCUMENTS = 8  # with fewer, usages are resampled instead


def estimate_stabilities(word: WordSample, labels: np.ndarray, n_senses: int) -> np.ndarray:
    """Return the prediction strength of each of `n_senses`, from 0 to 1, given the `labels` of `word`.

    The documents are split in halves several times, and the usages of each half go to the nearest centroid
    of the other. A sense's stability is the Jaccard index of its usages with those that its centroids get.
    """
    rows = np.flatnonzero((labels >= 0) & word.has_evidence)
    rows = rows[:: 1 + len(rows) // _MAX_USAGES]
    _, first, inverse = np.unique(word.documents[rows], return_index=True, return_inverse=True)
    units = first[inverse] if len(first) >= _MIN_DOCUMENTS else np.arange(len(rows))
    halves = np.random.default_rng(0).integers(2, size=(_N_SPLITS, len(rows)))[:, units]

    vectors, is_member = word.vectors[rows], labels[rows] == np.arange(n_senses)[:, None]
    selectors = (halves[:, None, None] == np.arange(2)[:, None, None]) & is_member
    centroids = unit_rows(selectors.reshape(2 * _N_SPLITS * n_senses, len(rows)).astype(np.float32) @ vectors)
    cosines = (centroids @ vectors.T).reshape(selectors.shape)
    predicted = np.where(halves[:, None] == 0, cosines[:, 1], cosines[:, 0]).argmax(axis=1)
    is_predicted = predicted[:, None] == np.arange(n_senses)[:, None]
    # The added usage keeps a sense of very few usages from appearing certain.
    unions = (is_predicted | is_member).sum(axis=2).mean(axis=0) + 1
    return np.asarray((is_predicted & is_member).sum(axis=2).mean(axis=0) / unions)
