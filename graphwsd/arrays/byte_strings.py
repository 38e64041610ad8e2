"""Columns of UTF-8 strings, which are joined into text without a Python object for each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from graphwsd.arrays.dense import make_read_only
from graphwsd.arrays.kernels import compile_kernel
from graphwsd.arrays.ragged import compute_offsets


@dataclass(frozen=True, eq=False)
class ByteStrings:
    """String `i` is `data[starts[i]:ends[i]]`. Strings may share bytes."""

    data: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> Self:
        """Encode `strings`, with "?" for a lone surrogate."""
        encoded = [string.encode("utf-8", "replace") for string in strings]
        offsets = compute_offsets(np.fromiter(map(len, encoded), np.int64, len(encoded)))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets[:-1], offsets[1:])

    @classmethod
    def from_integers(cls, values: np.ndarray) -> Self:
        """Return the decimal digits of the non-negative `values`."""
        powers = 10 ** np.arange(len(str(values.max(initial=0))))
        if values.max(initial=0) < len(values) - 1:
            return cls.from_integers(np.arange(values.max() + 1))[values]
        digits = (values[:, None] // powers[::-1] % 10 + ord("0")).astype(np.uint8)
        ends = len(powers) * np.arange(1, len(values) + 1)
        return cls(digits.ravel(), ends - np.searchsorted(powers, values, "right").clip(1), ends)

    @classmethod
    def from_mask(cls, mask: np.ndarray, if_true: str, if_false: str = "") -> Self:
        """Return `if_true` or `if_false` for each item of `mask`."""
        return cls.from_strings([if_false, if_true])[mask.view(np.uint8)]

    @classmethod
    def concatenate(cls, *columns: ByteStrings | str) -> Self:
        """Return each row's strings joined, with the rows consecutive in `data`. A `str` is in every row."""
        row_count = next(len(column.starts) for column in columns if not isinstance(column, str))
        first_rows = np.zeros(row_count, np.int64)
        expanded = [cls.from_strings([c])[first_rows] if isinstance(c, str) else c for c in columns]
        offsets = compute_offsets(sum((column.ends - column.starts for column in expanded), first_rows))
        data, cursors = np.empty(offsets[-1], np.uint8), offsets[:-1].copy()
        for column in expanded:
            _copy_ranges(*map(make_read_only, (column.data, column.starts, column.ends)), data, cursors)
        return cls(data, offsets[:-1], offsets[1:])

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(self.data, self.starts[rows], self.ends[rows])

    def keep_rows(self, mask: np.ndarray) -> Self:
        """Return a column that is empty where `mask` is False."""
        return type(self)(self.data, self.starts, np.where(mask, self.ends, self.starts))

    def replace_rows(self, rows: np.ndarray, other: ByteStrings) -> Self:
        """Return a column with the strings of `other` at `rows`."""
        starts, ends = self.starts.copy(), self.ends.copy()
        starts[rows], ends[rows] = other.starts + len(self.data), other.ends + len(self.data)
        return type(self)(np.concatenate([self.data, other.data]), starts, ends)

    def scatter_rows(self, rows: np.ndarray, row_count: int) -> Self:
        """Return a column of `row_count` strings that has these at `rows`, and is otherwise empty."""
        starts, ends = np.zeros((2, row_count), np.int64)
        starts[rows], ends[rows] = self.starts, self.ends
        return type(self)(self.data, starts, ends)

    def join_runs(self, bounds: np.ndarray) -> Self:
        """Join the rows `bounds[i]:bounds[i + 1]` of a result of `concatenate` into row `i`."""
        offsets = np.append(self.starts, len(self.data))[bounds]
        return type(self)(self.data, offsets[:-1], offsets[1:])


@compile_kernel()
def _copy_ranges(
    source: np.ndarray, starts: np.ndarray, ends: np.ndarray, target: np.ndarray, cursors: np.ndarray
) -> None:
    """Copy each range of `source` to its cursor in `target`, and advance the cursor."""
    for row in range(len(cursors)):
        length = ends[row] - starts[row]
        if not (0 <= starts[row] <= ends[row] <= len(source) and 0 <= cursors[row] <= len(target) - length):
            raise IndexError("A range of bytes is out of bounds.")
        start, cursor = np.uint64(starts[row]), np.uint64(cursors[row])  # unsigned: no check for wraparound
        for index in range(np.uint64(length)):
            target[cursor + index] = source[start + index]
        cursors[row] += length
