"""Row operations and input validation for matrices."""

from math import prod
from typing import Any

import numpy as np
from scipy import sparse

from graphwsd.errors import InputError


def divide_rows(matrix: Any, divisors: np.ndarray) -> Any:
    """Divide each row of a dense or CSR `matrix` by its divisor, where that is positive."""
    divisors = np.where(divisors > 0, divisors, 1)
    if not sparse.issparse(matrix):
        return matrix / divisors[..., None]
    values = matrix.data / np.repeat(divisors, np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def unit_rows(matrix: Any) -> Any:
    """Scale each row to unit L2 norm.

    Args:
        matrix: A dense array of shape (..., dimensions), or a CSR array.

    Returns:
        An array of the same kind and shape. Zero rows stay zero.
    """
    if sparse.issparse(matrix):
        return divide_rows(matrix, np.sqrt((matrix * matrix).sum(axis=1)))
    return divide_rows(matrix, np.sqrt(np.einsum("...i,...i->...", matrix, matrix)))


def center_unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Return unit rows without their mean direction, which encodes frequency rather than meaning."""
    units = unit_rows(matrix)
    known = units.any(axis=1)
    if known.sum() > 2:
        units[known] -= units[known].mean(axis=0)
    return unit_rows(units)


def renumber_labels(labels: np.ndarray) -> np.ndarray:
    """Return the same partition with consecutive labels from 0."""
    return np.unique(labels, return_inverse=True)[1]


def sum_by_label(rows: np.ndarray | sparse.csr_array, labels: np.ndarray, n_labels: int) -> np.ndarray:
    """Return the sum of `rows` per label, of shape (n_labels, dimensions). Negative labels are ignored."""
    members = np.argsort(labels, kind="stable")
    indptr = np.searchsorted(labels[members], np.arange(n_labels + 1))
    members = members[indptr[0] : indptr[-1]]
    selector = (
        np.ones(len(members), np.float32),
        members.astype(np.int32),
        (indptr - indptr[0]).astype(np.int32),
    )
    return sparse.csr_array(selector, (n_labels, len(labels))) @ rows


def make_read_only(array: np.ndarray) -> np.ndarray:
    """Return a read-only view, so that numba compiles once for mapped and in-memory arrays."""
    view = array.view()
    view.flags.writeable = False
    return view


type Matrix = sparse.csr_array | np.ndarray

CACHE_LINE = 64


def validate_matrix(matrix: Any) -> Matrix:
    """Return `matrix` as a dense or canonical CSR array of finite float64, or of float32 if it was."""
    try:
        matrix = sparse.csr_array(matrix) if sparse.issparse(matrix) else np.asarray(matrix)
    except ValueError as error:
        raise InputError(f"matrix must have rows of equal length ({error}).") from error
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"matrix must be a 2-D array of real numbers, got shape {matrix.shape} and dtype {matrix.dtype}."
        )
    if matrix.dtype != np.float32:
        matrix = matrix.astype(np.float64, copy=False)
    if sparse.issparse(matrix) and not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    if not np.isfinite(get_stored_values(matrix)).all():
        raise InputError("matrix contains NaN or infinity. Replace those values, or remove their rows.")
    return matrix


def get_stored_values(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.data


def allocate_aligned_zeros(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """Return zeros that start on a cache line, so that a row spans as few lines as possible."""
    size = prod(shape) * dtype.itemsize
    buffer = np.zeros(size + CACHE_LINE, np.uint8)
    start = -buffer.ctypes.data % CACHE_LINE
    return buffer[start : start + size].view(dtype).reshape(shape)
