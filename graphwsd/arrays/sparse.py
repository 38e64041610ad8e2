"""Entry-level operations and products of CSR arrays."""

import numpy as np
from scipy.sparse import csr_array

from graphwsd.arrays.dense import make_read_only
from graphwsd.arrays.kernels import compile_kernel


def compute_entry_rows(matrix: csr_array) -> np.ndarray:
    """Return the row index of each stored entry, parallel to `matrix.indices`."""
    return np.repeat(np.arange(matrix.shape[0], dtype=matrix.indices.dtype), np.diff(matrix.indptr))


def keep_entries(matrix: csr_array, keep: np.ndarray) -> csr_array:
    """Return a copy of `matrix` with only the stored entries where `keep` is true."""
    entries = np.flatnonzero(keep)
    indptr = np.searchsorted(entries, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[entries], matrix.indices[entries], indptr), shape=matrix.shape)


def replace_with_positive(matrix: csr_array, values: np.ndarray) -> csr_array:
    """Return a float32 copy of `matrix` with `values` as its entries, without those that are <= 0."""
    weights = csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), matrix.shape)
    return keep_entries(weights, weights.data > 0)


def multiply_dense(matrix: csr_array, dense: np.ndarray, add_to: np.ndarray | None = None) -> np.ndarray:
    """Return `matrix @ dense`, with a vectorized kernel if `dense` is a C-contiguous 2-D array.

    Args:
        matrix: Shape (m, n). Its entries may be unsorted or repeated.
        dense: Shape (n, d).
        add_to: An array of shape (m, d) to which the product is added in place, and which is returned.
    """
    if add_to is None:
        add_to = np.zeros((matrix.shape[0], *dense.shape[1:]), np.result_type(matrix.dtype, dense.dtype))
    if dense.ndim == 2 and len(dense) == matrix.shape[1] and dense.flags.c_contiguous:
        indices = matrix.indices.view(f"u{matrix.indices.itemsize}")  # unsigned: no check for negatives
        _add_product(matrix.indptr, indices, matrix.data, make_read_only(dense), add_to)
    else:
        add_to += matrix @ dense
    return add_to


@compile_kernel(fastmath={"contract"})
def _add_product(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, panel: np.ndarray, product: np.ndarray
) -> None:
    for row in range(len(indptr) - 1):
        entry, end = indptr[row], indptr[row + 1]
        while entry + 4 <= end:  # four entries at a time overlap their cache misses and share one store
            a, b, c, d = data[entry], data[entry + 1], data[entry + 2], data[entry + 3]
            i, j, k, m = indices[entry], indices[entry + 1], indices[entry + 2], indices[entry + 3]
            for x in range(panel.shape[1]):
                product[row, x] += a * panel[i, x] + b * panel[j, x] + c * panel[k, x] + d * panel[m, x]
            entry += 4
        for last in range(entry, end):
            a, i = data[last], indices[last]
            for x in range(panel.shape[1]):
                product[row, x] += a * panel[i, x]
