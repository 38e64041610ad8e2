from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.clustering.consensus import count_disagreeing_pairs, find_medoid_labeling


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12))
def test_disagreement_equals_a_count_over_all_pairs(rows):
    expected = sum((a[0] == b[0]) != (a[1] == b[1]) for a, b in combinations(rows, 2))
    assert count_disagreeing_pairs(*np.array(rows).T) == expected


def test_medoid_is_the_majority_partition_whatever_its_labels():
    labelings = np.array([[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 3], [1, 1, 0, 0]])
    assert find_medoid_labeling(labelings) == 1
