"""An inverted index that scores a block of query rows against all rows of a matrix."""

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from graphwsd.arrays.dense import Matrix, allocate_aligned_zeros
from graphwsd.arrays.kernels import compile_kernel
from graphwsd.similarity.measures import JENSEN_SHANNON, MEASURES, MINIMUM, PRODUCT, SKEW_ALPHA, SUM

COMMON_SHARE = 1 / 8  # a feature of more rows than this is faster to scan densely than to look up
TILE = 256


class FeatureIndex:
    """The rows of a matrix by feature: rare features as lists of rows, common ones as dense tiles."""

    def __init__(self, matrix: sparse.csr_array, term: int) -> None:
        self.term, self.n_rows = term, matrix.shape[0]
        self.n_tiles = -(-self.n_rows // TILE)
        by_feature = matrix.T.tocsr()
        is_vectorized = term in (PRODUCT, MINIMUM, SUM) and self.n_rows >= TILE  # logarithms do not vectorise
        is_common = is_vectorized & (np.diff(by_feature.indptr) > COMMON_SHARE * self.n_rows)
        self.tile_rows = np.where(is_common, np.cumsum(is_common) - 1, -1)
        common = by_feature[is_common]
        common.resize(common.shape[0], self.n_tiles * TILE)
        self.tiles = allocate_aligned_zeros((self.n_tiles, common.shape[0], TILE), matrix.dtype)
        self.tiles[:] = common.toarray().reshape(common.shape[0], self.n_tiles, TILE).swapaxes(0, 1)
        self.postings = _get_kernel_arrays(by_feature)

    def compute_sums(self, queries: sparse.csr_array) -> np.ndarray:
        """Return the sums of the term over shared features, of shape (query_count, row_count)."""
        sums = allocate_aligned_zeros((queries.shape[0], self.n_tiles * TILE), self.tiles.dtype)
        indptr, features, values = _get_kernel_arrays(queries)
        tile_rows = self.tile_rows[features]
        common = np.flatnonzero(tile_rows >= 0)
        if len(common):
            starts = np.searchsorted(common, indptr)
            tiled = sums.reshape(len(sums), self.n_tiles, TILE)
            _add_common(self.term, starts, tile_rows[common], values[common], self.tiles, tiled)
        _add_rare(self.term, (indptr, features, values), tile_rows, self.postings, sums)
        return sums[:, : self.n_rows]


Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


def _get_kernel_arrays(matrix: sparse.csr_array) -> Arrays:
    """Return fixed types, so that kernels compile once; unsigned, to skip the negative-index check."""
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data


@compile_kernel()
def _compute_linear_term(term: int, a: float, b: float) -> float:
    if term == PRODUCT:
        return a * b
    if term == MINIMUM:
        return min(a, b)
    return a + b if b else b


@compile_kernel(error_model="numpy")
def _compute_logarithmic_term(term: int, a: float, b: float) -> float:
    """Return how much a shared feature lowers the divergence from that of disjoint rows."""
    if term == JENSEN_SHANNON:
        return (a * np.log((a + b) / a) + b * np.log((a + b) / b)) / 2
    return b * np.log(1 + SKEW_ALPHA * a / ((1 - SKEW_ALPHA) * b))


@compile_kernel()
def _add_common(
    term: int,
    starts: np.ndarray,
    tile_rows: np.ndarray,
    values: np.ndarray,
    tiles: np.ndarray,
    sums: np.ndarray,
) -> None:
    for tile in range(len(tiles)):
        for query in range(len(sums)):
            offset, end = starts[query], starts[query + 1]
            while offset + 4 <= end:  # four features share one load and store of the sums
                a, b, c, d = values[offset], values[offset + 1], values[offset + 2], values[offset + 3]
                i, j, k, m = (
                    tile_rows[offset],
                    tile_rows[offset + 1],
                    tile_rows[offset + 2],
                    tile_rows[offset + 3],
                )
                for row in range(TILE):
                    sums[query, tile, row] += (
                        _compute_linear_term(term, a, tiles[tile, i, row])
                        + _compute_linear_term(term, b, tiles[tile, j, row])
                        + _compute_linear_term(term, c, tiles[tile, k, row])
                        + _compute_linear_term(term, d, tiles[tile, m, row])
                    )
                offset += 4
            for last in range(offset, end):
                a, i = values[last], tile_rows[last]
                for row in range(TILE):
                    sums[query, tile, row] += _compute_linear_term(term, a, tiles[tile, i, row])


@compile_kernel()
def _add_rare(term: int, queries: Arrays, tile_rows: np.ndarray, postings: Arrays, sums: np.ndarray) -> None:
    indptr, features, values = queries
    starts, rows, row_values = postings
    for query in range(len(sums)):
        for entry in range(indptr[query], indptr[query + 1]):
            if tile_rows[entry] >= 0:
                continue
            a, first, last = values[entry], starts[features[entry]], starts[features[entry] + 1]
            if term < JENSEN_SHANNON:
                for offset in range(first, last):
                    sums[query, rows[offset]] += _compute_linear_term(term, a, row_values[offset])
            else:
                for offset in range(first, last):
                    sums[query, rows[offset]] += _compute_logarithmic_term(term, a, row_values[offset])


class RowIndex:
    """Rows indexed for one measure. Rows and queries must be canonical float matrices."""

    def __init__(self, rows: Matrix, measure: str, dtype: DTypeLike | None = None) -> None:
        self._measure = MEASURES[measure]
        # Distances are differences of large sums, which single precision would lose.
        self._dtype = np.float64 if self._measure.is_distance else rows.dtype if dtype is None else dtype
        self.rows, self.sizes = self.prepare(rows)
        self._index = FeatureIndex(self.rows, self._measure.term)

    def scores(self, queries: Matrix) -> np.ndarray:
        """Return the dense scores, of shape (query_count, row_count)."""
        return self.score_prepared(*self.prepare(queries))

    def prepare(self, rows: Matrix) -> tuple[sparse.csr_array, np.ndarray]:
        """Return `rows` preprocessed for the measure, and their sizes."""
        prepared = self._measure.prepare(sparse.csr_array(rows).astype(self._dtype, copy=False))
        return prepared, self._measure.compute_sizes(prepared)

    def score_prepared(self, queries: sparse.csr_array, sizes: np.ndarray) -> np.ndarray:
        return self._measure.formula(self._index.compute_sums(queries), sizes[:, None], self.sizes)
