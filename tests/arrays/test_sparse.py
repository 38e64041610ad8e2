import numpy as np
import pytest
from scipy import sparse

from graphwsd.arrays.dense import unit_rows
from graphwsd.arrays.sparse import multiply_dense, replace_with_positive


@pytest.mark.parametrize("select", [np.s_[:, :], np.s_[:, ::2], np.s_[:, 0]])
def test_the_product_equals_the_dense_product(select):
    random = np.random.default_rng(0)
    matrix = random.integers(3, size=(12, 12)).astype(np.float32) * np.tri(12, k=-1, dtype=np.float32)
    dense = random.random((12, 6), np.float32)[select]
    assert multiply_dense(sparse.csr_array(matrix), dense) == pytest.approx(matrix @ dense, rel=1e-5)


def test_a_product_of_mismatched_shapes_is_rejected():
    with pytest.raises(ValueError, match="mismatch"):
        multiply_dense(sparse.eye_array(3, format="csr"), np.ones((2, 2)))


def test_sparse_rows_are_normalized_and_empty_rows_stay_zero():
    assert unit_rows(sparse.csr_array([[3.0, 4.0], [0, 0]])).toarray().tolist() == [[0.6, 0.8], [0, 0]]


def test_only_positive_values_are_stored():
    weights = replace_with_positive(sparse.csr_array([[1, 1], [0, 1]]), np.array([-1, 2, 0]))
    assert (weights.nnz, weights.toarray().tolist()) == (1, [[0, 2], [0, 0]])
