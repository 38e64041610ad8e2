import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.arrays.byte_strings import ByteStrings


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text(), st.integers(0, 3) | st.integers(0, 10**12), st.booleans())))
def test_concatenated_columns_equal_formatted_rows(rows):
    joined = ByteStrings.concatenate(
        ByteStrings.from_strings(row[0] for row in rows),
        "é",
        ByteStrings.from_integers(np.array([row[1] for row in rows], np.int64)),
        ByteStrings.from_mask(np.array([row[2] for row in rows], bool), "True", "False"),
    )
    actual = [
        joined.data[start:end].tobytes().decode()
        for start, end in zip(joined.starts, joined.ends, strict=True)
    ]
    assert actual == ["{}é{}{}".format(*row) for row in rows]


@pytest.mark.parametrize("ranges", [[(0, 5)], [(-1, 2)], [(2**40, 2**40 + 1)], [(0, 4), (3, 0)]])
def test_a_range_out_of_bounds_is_never_copied(ranges):
    with pytest.raises(IndexError, match="out of bounds"):
        ByteStrings.concatenate(ByteStrings(np.zeros(4, np.uint8), *np.array(ranges).T.copy()))
