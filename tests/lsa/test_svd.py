import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from graphwsd.errors import InputError
from graphwsd.lsa import products, svd, truncated_svd


@pytest.fixture(params=["scipy", "compiled"])
def iterative(request, monkeypatch):
    """Send small matrices the way of large ones."""
    monkeypatch.setattr(svd, "EXACT_WORK", 0)
    monkeypatch.setattr(products, "BLOCK_ROWS", 64)
    monkeypatch.setattr(products, "STRIP_COLUMNS", 128)
    if request.param == "compiled":
        monkeypatch.setattr(products, "COMPILED_ENTRIES", 0)


def build_with_spectrum(values, shape=(150, 220)):
    random = np.random.default_rng(0)
    left, right = (np.linalg.qr(random.normal(size=(side, len(values))))[0] for side in shape)
    return left * values @ right.T


def generate_word_counts():
    rates = 3 / np.arange(1, 301)[:, None] ** 0.8 * np.ones(500)
    return sparse.csr_array(np.random.default_rng(0).poisson(rates))


def assert_orthonormal(u, vt, tolerance=1e-3):
    np.testing.assert_allclose(u.T @ u, np.eye(len(vt)), atol=tolerance)
    np.testing.assert_allclose(vt @ vt.T, np.eye(len(vt)), atol=tolerance)


@settings(derandomize=True, deadline=None)
@given(arrays(np.int64, array_shapes(min_dims=2, max_dims=2, min_side=0), elements=st.integers(-3, 3)))
def test_small_matrices_are_rebuilt_exactly_from_as_many_values_as_exist(matrix):
    u, s, vt = truncated_svd(sparse.csr_array(matrix), 50)
    assert len(s) == (np.linalg.matrix_rank(matrix) if matrix.size else 0)
    np.testing.assert_allclose(u * s @ vt, matrix, atol=1e-12)
    assert_orthonormal(u, vt, 1e-12)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.coo_matrix, np.transpose, lambda m: m.toarray()])
def test_iteration_comes_close_to_lapack(iterative, form):
    matrix = form(generate_word_counts())
    exact = np.linalg.svd(generate_word_counts().toarray(), compute_uv=False)[:40]
    u, s, vt = truncated_svd(matrix, 40)
    np.testing.assert_allclose(s, exact, rtol=0.01)
    np.testing.assert_allclose(u.T @ (matrix @ vt.T), np.diag(s), atol=1e-3)
    assert_orthonormal(u, vt)


def test_signs_do_not_depend_on_the_seed(iterative):
    matrix = build_with_spectrum(0.8 ** np.arange(100))
    first, second = (truncated_svd(matrix, 5, seed)[0] for seed in (1, 2))
    np.testing.assert_allclose(first, second, atol=1e-4)
    assert (first[np.abs(first).argmax(axis=0), range(5)] > 0).all()


def test_the_bits_do_not_depend_on_n_jobs(iterative):
    one, three = (truncated_svd(generate_word_counts(), 70, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert [factor.tobytes() for factor in one] == [factor.tobytes() for factor in three]


@pytest.mark.parametrize("rank", [20, 1000])
@pytest.mark.parametrize(
    "values",
    [[], [1], [5, 4, 3], [1] * 20, [1e4] + [1] * 9, np.logspace(0, -5, 20), [3e60, 1e60], [3e-60, 1e-60]],
)
def test_deficient_and_badly_conditioned_matrices_give_their_true_values(iterative, values, rank):
    u, s, vt = truncated_svd(sparse.csr_array(build_with_spectrum(np.array(values))), rank)
    np.testing.assert_allclose(s, values, rtol=1e-3)
    assert_orthonormal(u, vt)


def test_one_huge_value_does_not_mask_the_rest(iterative):
    for top in (250, 1e4):
        values = np.r_[top, 1 / np.arange(1, 150) ** 0.1 * 0.97 ** np.arange(149)]
        u, s, vt = truncated_svd(sparse.csr_array(build_with_spectrum(values)), 10)
        np.testing.assert_allclose(s, values[:10], rtol=0.02)
        assert_orthonormal(u, vt, 0.01)


def test_a_large_component_made_of_light_rows_is_found(iterative):
    matrix = sparse.block_diag([sparse.eye_array(200), np.full((900, 900), 3 / 900)])
    assert truncated_svd(matrix, 5)[1] == pytest.approx([3, 1, 1, 1, 1], rel=1e-3)


def test_single_precision_stays_single_and_the_input_is_untouched(iterative):
    matrix = generate_word_counts().astype(np.float32)
    assert {factor.dtype for factor in truncated_svd(matrix, 5)} == {np.dtype(np.float32)}
    assert (matrix != generate_word_counts()).nnz == 0


@pytest.mark.parametrize(
    ("matrix", "rank", "cause"),
    [([[1]], 0, "rank"), ([[1]], 1.5, "rank"), ([[np.nan]], 1, "NaN"), ([1, 2], 1, "shape")],
)
def test_bad_input_is_named(matrix, rank, cause):
    with pytest.raises(InputError, match=cause):
        truncated_svd(matrix, rank)
