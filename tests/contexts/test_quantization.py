import numpy as np
import pytest

from graphwsd.contexts.quantization import MIN_ROWS, PRECISE_ROWS, pack_tables, round_tables, unpack_tables


@pytest.mark.parametrize("width", [1, 32, 33])
def test_rounded_tables_are_stored_compactly_and_without_loss(width):
    table = np.random.default_rng(width).standard_normal((2 * MIN_ROWS, width), np.float32)
    table[[0, -1]] = 0
    rounded = round_tables({"table": table})
    errors = np.abs(rounded["table"] - table).max(axis=1)
    steps = np.abs(table).max(axis=1) / np.where(np.arange(len(table)) < PRECISE_ROWS, 127, 7)
    assert (errors <= 0.501 * steps).all()
    packed = pack_tables(rounded)
    expected_size = 4 * len(table) + PRECISE_ROWS * width + (len(table) - PRECISE_ROWS) * ((width + 1) // 2)
    assert sum(array.nbytes for array in packed.values()) == expected_size
    assert np.array_equal(unpack_tables(packed)["table"], rounded["table"])


def test_other_arrays_are_stored_exactly():
    rng = np.random.default_rng(0)
    arrays = {"large": rng.random((MIN_ROWS, 8), np.float32), "small": rng.random((9, 8), np.float32)}
    assert all(pack_tables(arrays)[name] is array for name, array in arrays.items())
    assert "large" not in pack_tables(arrays, is_lossy=True)
