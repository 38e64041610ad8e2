"""Candidates for committees: the tightest cluster among each element's nearest neighbours."""

import numpy as np
from scipy import sparse

from graphwsd.arrays.kernels import compile_kernel
from graphwsd.similarity.neighbors import top_k

N_SIMILAR = 10  # neighbours clustered for each element


def find_tightest_clusters(similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the mask and score of the best average-link cluster in each matrix of `similarities`.

    The score is size × mean similarity. An item that is similar to no other is never in a cluster.
    """
    n_stacked, n, _ = similarities.shape
    stack, diagonal = np.arange(n_stacked), np.eye(n, dtype=bool)
    between = similarities * ~diagonal  # sums over the pairs between two clusters, or twice those within one
    clusters = np.tile(diagonal, (n_stacked, 1, 1))
    best, best_scores = np.zeros((n_stacked, n), bool), np.zeros(n_stacked, similarities.dtype)
    for _ in range(n - 1):
        sizes = clusters.sum(axis=2, dtype=np.int8)
        links = between * ~diagonal / (sizes[:, :, None] * sizes[:, None, :]).clip(1)
        kept, merged = np.divmod(links.reshape(n_stacked, -1).argmax(axis=1), n)
        active = np.flatnonzero(links[stack, kept, merged] > 0)
        kept, merged = kept[active], merged[active]
        for table in (clusters, between, between.swapaxes(1, 2)):
            table[active, kept] += table[active, merged]
            table[active, merged] = 0
        scores = between[active, kept, kept] / (clusters[active, kept].sum(axis=1) - 1)
        better = scores > best_scores[active]
        best[active[better]], best_scores[active[better]] = clusters[active, kept][better], scores[better]
    return best, best_scores


def find_candidates(
    vectors: sparse.csr_array, elements: np.ndarray, n_jobs: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct tightest clusters among each element's neighbours, best first, and their scores."""
    nearest = top_k(vectors[elements], N_SIMILAR, "cosine", n_jobs=n_jobs)
    neighbors = np.full((len(elements), N_SIMILAR), -1)
    neighbors[np.arange(N_SIMILAR) < np.diff(nearest.indptr)[:, None]] = elements[nearest.indices]
    masks, scores = find_tightest_clusters(_compute_group_cosines(vectors, neighbors))
    clusters = np.sort(np.where(masks, neighbors, -1))
    clusters, first = np.unique(clusters[scores > 0], axis=0, return_index=True)
    scores = scores[scores > 0][first]
    order = np.argsort(-scores, kind="stable")
    return clusters[order], scores[order]


def _compute_group_cosines(vectors: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """Return a cosine matrix per row of `groups`. A pair in several groups is computed once."""
    left, right = np.triu_indices(groups.shape[1], 1)
    is_pair = (groups[:, left] >= 0) & (groups[:, right] >= 0)
    pairs, pair_indices = np.unique((groups[:, left] << 32 | groups[:, right])[is_pair], return_inverse=True)
    products, upper = np.zeros(len(pairs), np.float32), np.zeros(is_pair.shape, np.float32)
    arrays = vectors.indptr.astype(np.int64), vectors.indices.astype(np.uint32), vectors.data
    _multiply_pairs(*arrays, pairs >> 32, pairs & 2**32 - 1, np.zeros(vectors.shape[1], np.float32), products)
    upper[is_pair] = products[pair_indices]
    cosines = np.zeros((*groups.shape, groups.shape[1]), np.float32)
    cosines[:, left, right] = cosines[:, right, left] = upper
    return cosines


@compile_kernel()
def _multiply_pairs(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    lefts: np.ndarray,
    rights: np.ndarray,
    dense_row: np.ndarray,
    products: np.ndarray,
) -> None:
    for pair in range(len(lefts)):
        left, right = lefts[pair], rights[pair]
        if pair == 0 or left != lefts[pair - 1]:
            for entry in range(indptr[left], indptr[left + 1]):
                dense_row[indices[entry]] = data[entry]
        product = 0.0
        for entry in range(indptr[right], indptr[right + 1]):
            product += data[entry] * dense_row[indices[entry]]
        products[pair] = product
        if pair == len(lefts) - 1 or left != lefts[pair + 1]:
            for entry in range(indptr[left], indptr[left + 1]):
                dense_row[indices[entry]] = 0
