"""Truncated SVD by shifted subspace iteration, with all dense algebra on the matrix's short side."""

from typing import Any

import numpy as np
from scipy import linalg

from graphwsd.arrays.dense import Matrix, get_stored_values, validate_matrix
from graphwsd.lsa.products import PANEL_COLUMNS, BlockOperator
from graphwsd.parallel import limit_blas_threads
from graphwsd.validation import check_integer

Factors = tuple[np.ndarray, np.ndarray, np.ndarray]

EXACT_WORK = 2e9  # short side² × long side, up to which a full SVD is fast
ITERATIONS = 3
OVERSAMPLING = 10
ORTHONORMAL_PASSES = 3  # only a badly conditioned block needs more than one
MIN_ROW_WEIGHT = 0.002  # many small rows can form a large component together, so none starts at 0
SINGLE_PRECISION_RANGE = 300  # the largest ratio of singular values that is left to float32


def truncated_svd(matrix: Any, rank: int, random_state: int | None = 0, n_jobs: int | None = -1) -> Factors:
    """Compute the largest singular values of a matrix, and their vectors.

    A small matrix is decomposed exactly. For a large one the leading values are nearly exact, the last ones
    slightly low, and those under about a millionth of the first count as rounding error.

    Args:
        matrix: Sparse or dense, of shape (m, n). float32 gives float32, and any other type float64.
        rank: The maximum number of values. Those within rounding error of 0 are omitted.
        random_state: The seed of the initial subspace.
        n_jobs: The number of threads; -1 uses all cores.

    Returns:
        `(u, s, vt)` of shapes (m, r), (r,) and (r, n), largest value first. The largest entry of each column
        of `u` is positive.

    Example:
        >>> truncated_svd([[3, 0], [0, 4], [0, 0]], rank=5)[1]
        array([4., 3.])
    """
    check_integer("rank", rank)
    matrix = validate_matrix(matrix)
    rank = min(int(rank), *matrix.shape)
    with limit_blas_threads():
        if min(matrix.shape) ** 2 * max(matrix.shape) <= EXACT_WORK:
            u, s, vt = _decompose_exactly(matrix, rank)
        elif matrix.shape[0] <= matrix.shape[1]:
            u, s, vt = _decompose_wide(matrix, rank, random_state, n_jobs)
        else:
            vt, s, u = (factor.T for factor in _decompose_wide(matrix.T, rank, random_state, n_jobs))
    signs = np.where(u.max(axis=0, initial=0) >= -u.min(axis=0, initial=0), 1, -1).astype(u.dtype)
    u *= signs
    vt *= signs[:, None]
    return np.ascontiguousarray(u, matrix.dtype), s.astype(matrix.dtype), vt.astype(matrix.dtype, copy=False)


def _decompose_exactly(matrix: Matrix, rank: int) -> Factors:
    dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    u, s, vt = linalg.svd(dense.astype(np.float64), full_matrices=False)
    rounding = max(max(matrix.shape) * np.finfo(np.float64).eps, np.finfo(matrix.dtype).eps)
    rank = int(np.sum(s[:rank] > rounding * s.max(initial=0)))
    return u[:, :rank].copy(), s[:rank], vt[:rank].copy()


def _decompose_wide(matrix: Matrix, rank: int, random_state: int | None, n_jobs: int | None) -> Factors:
    """Work in single precision, and again in double if the singular values span too much for it."""
    scale = np.abs(get_stored_values(matrix)).max(initial=0) or 1  # fourth powers must not overflow
    for dtype in (np.float32, np.float64):
        scaled = (matrix * (1 / scale)).astype(dtype, copy=False)
        products = BlockOperator(scaled, n_jobs)
        basis = _iterate_subspace(products, _initialize_basis(scaled, rank, random_state))
        u, s, vt = _extract_factors(products, basis, rank)
        if len(s) == rank and s[0] <= SINGLE_PRECISION_RANGE * s[-1]:
            break
    return u, s * scale, vt


def _initialize_basis(matrix: Matrix, rank: int, random_state: int | None) -> np.ndarray:
    """Return random columns weighted towards the largest rows, which saves an iteration."""
    n_rows = matrix.shape[0]
    width = min(-(-(rank + OVERSAMPLING) // PANEL_COLUMNS) * PANEL_COLUMNS, n_rows)
    squares = (matrix**2).sum(axis=1)
    cap = 4 * np.sort(squares)[-width]  # a cap, so that a few huge rows do not dominate the rest
    start = np.random.default_rng(random_state).random((n_rows, width), matrix.dtype)
    start -= 0.5
    if cap > 0:
        start *= np.maximum((np.minimum(squares, cap) / cap) ** 2, MIN_ROW_WEIGHT)[:, None]
    return start


def _iterate_subspace(products: BlockOperator, basis: np.ndarray) -> np.ndarray:
    """Iterate `basis` towards the leading eigenvectors of A Aᵀ."""
    shift = 0.0
    for step in range(ITERATIONS):
        basis, min_stretch = _orthonormalize(products, products.multiply_gram(basis, shift))
        if step > 0:  # the random start was not orthonormal, so its stretch says nothing of eigenvalues
            shift = (min_stretch + shift) / 2  # unwanted eigenvalues fade fastest when centred on 0
    return basis


def _orthonormalize(products: BlockOperator, block: np.ndarray) -> tuple[np.ndarray, float]:
    """Return a nearly orthonormal basis of `block`, and its smallest singular value."""
    limits, min_value = np.finfo(block.dtype), 1.0
    for _ in range(ORTHONORMAL_PASSES):
        squares, axes = linalg.eigh(products.multiply_inner(block, block), driver="evd")
        rounding = max(squares[-1] * limits.eps, limits.tiny)
        lengths = np.sqrt(np.maximum(squares, rounding))
        block, min_value = products.combine_columns(block, axes / lengths), min_value * float(lengths[0])
        if squares[0] > 10 * rounding:
            return block, min_value
    return block, 0.0


def _extract_factors(products: BlockOperator, basis: np.ndarray, rank: int) -> Factors:
    """Return the best factors whose right vectors lie in the span of Aᵀ @ basis."""
    image = products.multiply_gram(basis)
    squares, axes = linalg.eigh(products.multiply_inner(basis, image), driver="evd")
    rounding = 30 * np.finfo(basis.dtype).eps
    real = squares > rounding * squares[-1]
    orthonormal = axes[:, real] / np.sqrt(squares[real])  # Aᵀ @ basis @ orthonormal has orthonormal columns
    image = products.combine_columns(image, orthonormal)
    squares, axes = linalg.eigh(products.multiply_inner(image, image), driver="evd")
    rank = min(rank, int(np.sum(squares > rounding * squares.max(initial=0))))
    s, axes = np.sqrt(squares[::-1][:rank]), axes[:, ::-1][:, :rank]
    return (
        products.combine_columns(image, axes / s),
        s,
        products.multiply_transpose(products.combine_columns(basis, orthonormal @ axes)).T,
    )
