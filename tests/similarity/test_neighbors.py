import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from scipy.special import rel_entr

from graphwsd.errors import InputError
from graphwsd.similarity import MEASURES, compare, top_k


def divide_or_zero(top, bottom):
    return top / bottom if bottom else 0.0


def apply_to_sets(formula):
    return lambda a, b: formula(set(np.flatnonzero(a)), set(np.flatnonzero(b)))


def apply_to_distributions(formula, if_empty):
    return lambda a, b: formula(a / a.sum(), b / b.sum()).sum() if a.any() and b.any() else if_empty


REFERENCES = {
    "matching": apply_to_sets(lambda a, b: len(a & b)),
    "set-dice": apply_to_sets(lambda a, b: divide_or_zero(2 * len(a & b), len(a) + len(b))),
    "set-jaccard": apply_to_sets(lambda a, b: divide_or_zero(len(a & b), len(a | b))),
    "overlap": apply_to_sets(lambda a, b: divide_or_zero(len(a & b), min(len(a), len(b)))),
    "set-cosine": apply_to_sets(lambda a, b: divide_or_zero(len(a & b), (len(a) * len(b)) ** 0.5)),
    "dice": lambda a, b: divide_or_zero(2 * np.minimum(a, b).sum(), a.sum() + b.sum()),
    "jaccard": lambda a, b: divide_or_zero(np.minimum(a, b).sum(), np.maximum(a, b).sum()),
    "cosine": lambda a, b: divide_or_zero(a @ b, np.linalg.norm(a) * np.linalg.norm(b)),
    "manhattan": lambda a, b: np.abs(a - b).sum(),
    "euclidean": lambda a, b: np.linalg.norm(a - b),
    "jensen-shannon": apply_to_distributions(
        lambda p, q: (rel_entr(p, (p + q) / 2) + rel_entr(q, (p + q) / 2)) / 2, np.log(2)
    ),
    "skew": apply_to_distributions(lambda q, r: rel_entr(r, 0.99 * q + 0.01 * r), np.log(100)),
    "lin": lambda a, b: divide_or_zero((a + b)[(a > 0) & (b > 0)].sum(), a.sum() + b.sum()),
}
DISTANCES = {"manhattan", "euclidean", "jensen-shannon", "skew"}
SHAPES = array_shapes(min_dims=2, max_dims=2, max_side=7)
COUNTS = arrays(float, SHAPES, elements=st.sampled_from([0, 0, 0.1, 1, 2, 7.3]), fill=st.nothing())


def assert_nearest(actual, queries, matrix, k, measure):
    """Right scores, and no better row passed over. Without queries, each row looks among the others."""
    for i, query in enumerate(matrix if queries is None else queries):
        others = [j for j in range(len(matrix)) if queries is not None or j != i]
        scores = {j: REFERENCES[measure](query, matrix[j]) for j in others}
        best = sorted(scores.values(), reverse=measure not in DISTANCES)[:k]
        row = actual[[i]]
        assert row.data == pytest.approx([scores[j] for j in row.indices], abs=1e-9)
        assert sorted(row.data) == pytest.approx(
            sorted(s for s in best if s or measure in DISTANCES), abs=1e-9
        )


def test_judge_and_robe_have_the_lectures_cosine():
    assert compare([300, 75], [133, 200], "cosine") == pytest.approx(0.739, abs=5e-4)


def test_the_table_says_which_measures_are_distances():
    assert {name for name, measure in MEASURES.items() if measure.is_distance} == DISTANCES


@pytest.mark.parametrize("measure", MEASURES)
@settings(derandomize=True, deadline=None, max_examples=25)
@given(matrix=COUNTS, k=st.integers(0, 8))
def test_every_measure_equals_its_plain_definition(measure, matrix, k):
    a, b = matrix[0], matrix[-1]
    assert compare(a, sparse.coo_array(b), measure) == pytest.approx(REFERENCES[measure](a, b), abs=1e-9)
    assert_nearest(top_k(sparse.csr_array(matrix), k, measure), None, matrix, k, measure)


@pytest.mark.parametrize("measure", MEASURES)
def test_queries_are_scored_over_common_and_rare_features_alike(measure):
    random = np.random.default_rng(0)
    matrix = random.random((300, 40)) * (random.random((300, 40)) < 1 / np.arange(1, 41))
    if MEASURES[measure].allows_negative:
        matrix *= random.choice([-1, 1], matrix.shape)
    actual = top_k(sparse.csr_array(matrix), 9, measure, queries=matrix[:4])
    assert_nearest(actual, matrix[:4], matrix, 9, measure)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_many_blocks_give_the_same_cosines_whatever_n_jobs(form):
    vectors = np.random.default_rng(0).normal(size=(600, 8))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = units @ units.T - 3 * np.eye(600)
    one, three = (top_k(form(vectors), 5, n_jobs=n_jobs).toarray() for n_jobs in (1, 3))
    np.testing.assert_array_equal(one, three)
    np.testing.assert_allclose(one, cosines * (cosines >= np.sort(cosines)[:, [-5]]))


@pytest.mark.parametrize("measure", MEASURES)
def test_equal_rows_tie_by_index_and_their_zero_distance_is_kept(measure):
    actual = top_k(np.tile([0.3, 0, 1.7, 0.11], (4, 1)), 2, measure)
    assert actual.indices.tolist() == [1, 2, 0, 2, 0, 1, 0, 1]
    assert (actual.data == 0).all() == (measure in DISTANCES)


def test_rows_that_share_nothing_have_a_distance_but_no_similarity():
    assert top_k(np.eye(3), 5, "manhattan").data.tolist() == [2] * 6
    assert top_k(np.eye(3), 5, "cosine").nnz == 0


def test_repeated_and_stored_zero_entries_are_read_by_value_and_left_in_place():
    matrix = sparse.csr_array(([1.0, 2.0, 0.0, 1.0, 4.0], [0, 0, 1, 0, 1], [0, 3, 5]))
    assert top_k(matrix, 1, "lin").data.tolist() == [0.5, 0.5]
    assert matrix.nnz == 5


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (0, 0)])
def test_a_matrix_with_no_other_row_has_no_neighbours(shape, measure):
    actual = top_k(np.ones(shape), 5, measure)
    assert (actual.shape, actual.nnz) == ((shape[0], shape[0]), 0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: compare([1], [1], "cosin"), "Choose from"),
        (lambda: compare([1], [1, 2]), "same columns"),
        (lambda: compare([-1], [1], "lin"), "negative"),
        (lambda: compare(np.eye(2), [1, 2]), "two vectors"),
        (lambda: top_k([[np.inf]]), "infinity"),
        (lambda: top_k([["bank"]]), "real numbers"),
        (lambda: top_k([[1], [1, 2]]), "equal length"),
        (lambda: top_k(np.eye(2), -1), "an integer"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("measure", MEASURES)
def test_single_precision_gives_the_scores_of_double(measure):
    matrix = sparse.csr_array(np.random.default_rng(0).poisson(3 / np.arange(1, 41), (300, 40)))
    matrix = sparse.vstack([matrix, sparse.csr_array((2, 40))])
    single, double = (top_k(matrix.astype(dtype), 400, measure) for dtype in (np.float32, np.float64))
    assert single.dtype == (np.float64 if measure in DISTANCES else np.float32)
    np.testing.assert_allclose(single.toarray(), double.toarray(), rtol=1e-5)
