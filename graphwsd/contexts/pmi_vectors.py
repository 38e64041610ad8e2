"""Word vectors from the SVD of positive PMI, over two kinds of neighbourhood."""

import numpy as np

from graphwsd.corpus import Corpus
from graphwsd.counts import Vocabulary, weigh
from graphwsd.counts.cooccurrence import Neighborhood, count_neighbors
from graphwsd.lsa.pmi_vectors import reduce_rows
from graphwsd.lsa.space import choose_dimensions

POSITIONAL_SHARE = 0.32  # of the LSA space's dimensions
WINDOW_SHARE = 0.8
WINDOW = 5
N_POSITIONAL_TERMS = 10_000
N_WINDOW_TERMS = 20_000
MAX_USAGES = 10_000  # per term; more hardly change its vector
SMOOTHING = 0.75  # of the neighbours' counts; without it PMI overrates rare ones


def fit_positional_vectors(corpus: Corpus, n_jobs: int) -> np.ndarray:
    """Return a vector for each term, from the terms and punctuation at positions -2, -1, +1 and +2."""
    terms = np.arange(len(Vocabulary.of(corpus)))
    shifts = np.array([0, 1, 0, 2, 3], np.int32) * np.int32(min(len(terms), N_POSITIONAL_TERMS))
    neighborhood = Neighborhood(
        np.where(terms < N_POSITIONAL_TERMS, terms, -1), shifts, max_usages=MAX_USAGES
    )
    return _fit_pmi_vectors(corpus, terms >= 0, neighborhood, POSITIONAL_SHARE, n_jobs)


def fit_window_vectors(corpus: Corpus, n_jobs: int) -> np.ndarray:
    """Return a vector for each content term, from the content terms within `WINDOW` tokens."""
    is_content = Vocabulary.of(corpus).is_content
    terms = np.arange(len(is_content))
    columns = np.where(is_content & (terms < N_WINDOW_TERMS), terms, -1)
    neighborhood = Neighborhood(columns, np.zeros(2 * WINDOW + 1, np.int32), max_usages=MAX_USAGES)
    return _fit_pmi_vectors(corpus, is_content, neighborhood, WINDOW_SHARE, n_jobs)


def _fit_pmi_vectors(
    corpus: Corpus, is_counted: np.ndarray, neighborhood: Neighborhood, share: float, n_jobs: int
) -> np.ndarray:
    counts = count_neighbors(corpus, is_counted, neighborhood, n_jobs)
    rows, columns = counts.sum(axis=1, dtype=float), counts.sum(axis=0, dtype=float) ** SMOOTHING
    weighted = weigh(counts, "pmi", (rows, columns * rows.sum() / (columns.sum() or 1)))
    return reduce_rows(weighted, max(2, int(share * choose_dimensions(corpus))), n_jobs)
