"""The large products of an SVD, computed in blocks that do not depend on the thread count."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import allocate_aligned_zeros
from graphwsd.arrays.sparse import multiply_dense
from graphwsd.parallel import map_shards

COMPILED_ENTRIES = 500_000  # with fewer, SciPy's product is done before a kernel has compiled
PANEL_COLUMNS = 32
STRIP_COLUMNS = 32_768  # a panel's product with a strip stays in the processor's cache
BLOCK_ROWS = 4096


class BlockOperator:
    """Products of a sparse or dense matrix A with tall dense blocks, and of such blocks with each other."""

    def __init__(self, matrix: Any, n_jobs: int | None) -> None:
        self.n_columns, self.n_jobs = matrix.shape[1], n_jobs
        is_sparse = sparse.issparse(matrix)
        self.compiled = is_sparse and matrix.nnz >= COMPILED_ENTRIES
        transpose = matrix.T.tocsr() if is_sparse else matrix.T
        self.strips = []  # some of A's columns: which, as they stand, and transposed
        for columns in _split_range(self.n_columns, STRIP_COLUMNS):
            strip = transpose[columns]
            self.strips.append((columns, strip.T.tocsr() if is_sparse else strip.T, strip))

    def multiply_transpose(self, block: np.ndarray) -> np.ndarray:
        """Return Aᵀ @ block."""
        result = np.empty((self.n_columns, block.shape[1]), block.dtype)

        def fill_panel(part: slice) -> None:
            panel = _copy_aligned(block[:, part])
            for columns, _, transposed in self.strips:
                result[columns, part] = self._multiply_panel(transposed, panel)

        self._map_slices(fill_panel, block.shape[1], PANEL_COLUMNS)
        return result

    def multiply_gram(self, block: np.ndarray, shift: float = 0) -> np.ndarray:
        """Return (A Aᵀ − shift) @ block, without materializing Aᵀ @ block."""
        result = np.empty_like(block)

        def fill_panel(part: slice) -> None:
            panel = _copy_aligned(block[:, part])
            total = np.multiply(panel, -shift, out=allocate_aligned_zeros(panel.shape, panel.dtype))
            for _, strip, transposed in self.strips:
                self._multiply_panel(strip, self._multiply_panel(transposed, panel), add_to=total)
            result[:, part] = total

        self._map_slices(fill_panel, block.shape[1], PANEL_COLUMNS)
        return result

    def multiply_inner(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Return leftᵀ @ right, summed in double precision."""
        parts = self._map_slices(lambda rows: left[rows].T @ right[rows], len(left), BLOCK_ROWS)
        return sum(parts, np.zeros(parts[0].shape))

    def combine_columns(self, block: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return block @ weights, in the precision of `block`."""
        weights = weights.astype(block.dtype)
        mixed = np.empty((len(block), weights.shape[1]), block.dtype)
        self._map_slices(
            lambda rows: np.matmul(block[rows], weights, out=mixed[rows]), len(block), BLOCK_ROWS
        )
        return mixed

    def _multiply_panel(self, matrix: Any, panel: np.ndarray, add_to: np.ndarray | None = None) -> np.ndarray:
        total = (
            allocate_aligned_zeros((matrix.shape[0], panel.shape[1]), panel.dtype)
            if add_to is None
            else add_to
        )
        if self.compiled:
            return multiply_dense(matrix, panel, total)
        total += matrix @ panel
        return total

    def _map_slices(self, function: Callable[[slice], Any], length: int, step: int) -> list[Any]:
        return list(map_shards(function, _split_range(length, step), n_jobs=self.n_jobs, threads=True))


def _split_range(length: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, length, step)]


def _copy_aligned(block: np.ndarray) -> np.ndarray:
    copy = allocate_aligned_zeros(block.shape, block.dtype)
    copy[:] = block
    return copy
