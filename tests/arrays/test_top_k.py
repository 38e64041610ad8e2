import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.errors import InputError
from graphwsd.similarity import largest_per_row


@settings(derandomize=True, deadline=None)
@given(
    width=st.sampled_from([0, 1, 7, 128, 129, 700, 1500]),
    k=st.sampled_from([0, 1, 10, 200, 1200]),
    n_levels=st.sampled_from([1, 3, 10_000]),
    dtype=st.sampled_from([np.float32, np.float64]),
)
def test_the_selection_equals_a_stable_sort(width, k, n_levels, dtype):
    scores = np.random.default_rng(0).integers(n_levels, size=(3, width)).astype(dtype)
    scores[scores == 0] = -np.inf
    columns, values = largest_per_row(scores, k)
    assert columns.tolist() == [sorted(range(width), key=lambda j: -row[j])[:k] for row in scores]
    np.testing.assert_array_equal(values, np.take_along_axis(scores, columns, axis=1))


@pytest.mark.parametrize("column", [0, 299])
def test_nan_is_rejected_in_any_column(column):
    scores = np.ones((1, 300))
    scores[0, column] = np.nan
    with pytest.raises(InputError, match="NaN"):
        largest_per_row(scores, 2)
