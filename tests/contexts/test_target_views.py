import numpy as np
import pytest

from graphwsd.contexts.target_views import stretch_principal_axes


def test_stretching_removes_the_mean_and_favors_the_axis_of_larger_variance():
    # Deviations of 4 and 1 become 8 and 1, so the cosines are +-(64 - 1) / (64 + 1).
    vectors = np.array([[4, 1, 8], [4, -1, 8], [-4, 1, 8], [-4, -1, 8]]) / 9
    stretched = stretch_principal_axes(vectors)
    assert stretched @ stretched[0] == pytest.approx([1, 63 / 65, -63 / 65, -1], abs=1e-5)
