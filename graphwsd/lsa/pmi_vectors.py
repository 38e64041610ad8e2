"""Word vectors from the SVD of positive PMI, such as Schütze's word space."""

from functools import partial

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import center_unit_rows
from graphwsd.corpus import Corpus
from graphwsd.corpus.tokens import PARAGRAPH
from graphwsd.counts import Vocabulary, weigh
from graphwsd.counts.cooccurrence import Neighborhood, count_neighbors
from graphwsd.errors import InputError
from graphwsd.fileio.storage import Arrays
from graphwsd.lsa.space import choose_dimensions
from graphwsd.lsa.svd import truncated_svd
from graphwsd.lsa.word_vectors import WordVectors

N_FEATURES = 2000
WINDOW_RADIUS = 25  # tokens on each side, within the paragraph
DIMENSIONS = 100
_USAGES_PER_WORD = 5000


def word_space(corpus: Corpus, *, n_jobs: int = -1) -> WordVectors:
    """Build Schütze's word space from each term's PMI with the most frequent content terms.

    Args:
        corpus: The corpus, with which the result is cached.
        n_jobs: The number of workers; -1 uses all cores.

    Returns:
        Centred unit vectors of up to 100 dimensions.
    """
    return corpus.store.get(
        ("word-space",),
        partial(_decompose, corpus, n_jobs),
        lambda arrays: WordVectors(Vocabulary.of(corpus), arrays["vectors"]),
    )


def _decompose(corpus: Corpus, n_jobs: int) -> Arrays:
    is_content = Vocabulary.of(corpus).is_content
    ranks = np.cumsum(is_content) - 1
    columns = np.where(is_content & (ranks < N_FEATURES), ranks, -1)
    window = Neighborhood(
        columns, np.zeros(2 * WINDOW_RADIUS + 1, np.int32), PARAGRAPH, max_usages=_USAGES_PER_WORD
    )
    weighted = weigh(count_neighbors(corpus, is_content, window, n_jobs))
    if not weighted.nnz:
        raise InputError("corpus has no content words that co-occur more than by chance. Use more text.")
    return {"vectors": reduce_rows(weighted, min(DIMENSIONS, choose_dimensions(corpus)), n_jobs)}


def reduce_rows(weighted: sparse.csr_array, dimensions: int, n_jobs: int) -> np.ndarray:
    """Return the centred unit rows of UΣ^½ from the SVD of `weighted`. Empty rows stay zero."""
    u, singular_values, _ = truncated_svd(weighted, dimensions, n_jobs=n_jobs)
    u[np.diff(weighted.indptr) == 0] = 0  # rounding noise, which would otherwise be scaled up to unit length
    return center_unit_rows(u * np.sqrt(singular_values))
