"""Join shards into one set of columns on disk, holding only the strings and types in memory."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import IO

import numpy as np

from graphwsd.corpus.tokens import STRING_FIELDS, TYPE, Tokens
from graphwsd.fileio.storage import pack_json, write_arrays

_ROW_BATCH_SIZE = 2**22


class _Column:
    """A .npy file that grows. NumPy pads the header so that it can be written again with the final length."""

    def __init__(self, stream: IO[bytes], dtype: np.dtype) -> None:
        self._stream, self._dtype, self._length = stream, dtype, 0
        self.write_header()

    def append(self, values: np.ndarray) -> None:
        self._stream.write(np.ascontiguousarray(values).data)
        self._length += len(values)

    def write_header(self) -> None:
        self._stream.seek(0)
        header = {"descr": self._dtype.str, "fortran_order": False, "shape": (self._length,)}
        np.lib.format.write_array_header_1_0(self._stream, header)


def join_shards(shards: Iterable[Tokens], directory: Path) -> None:
    """Write the arrays of `Tokens.to_arrays` for all the shards together."""
    strings: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    types: dict[bytes, int] = defaultdict(count().__next__)
    columns: dict[str, _Column] = {}
    with ExitStack() as files:
        for shard in shards:
            type_ids = _merge_types(shard, strings, types)
            for name, values in shard.columns().items():
                if name not in columns:
                    stream = files.enter_context((directory / f"{name}.npy").open("wb"))
                    columns[name] = _Column(stream, values.dtype)
                for start in range(0, len(values), _ROW_BATCH_SIZE):
                    rows = values[start : start + _ROW_BATCH_SIZE]
                    columns[name].append(type_ids[rows] if name == "token_types" else rows)
        for column in columns.values():
            column.write_header()
    write_arrays(
        directory, {"strings": pack_json(list(strings)), "types": np.frombuffer(b"".join(types), TYPE)}
    )


def _merge_types(shard: Tokens, strings: dict[str, int], types: dict[bytes, int]) -> np.ndarray:
    """Add the strings and types of `shard` to `strings` and `types`, and return its new type indices."""
    string_ids = np.fromiter(map(strings.__getitem__, shard.strings), np.int32)
    renumbered = shard.types.copy()
    for name in STRING_FIELDS:
        renumbered[name] = string_ids[renumbered[name]]
    keys = renumbered.view(f"V{TYPE.itemsize}").tolist()
    return np.fromiter(map(types.__getitem__, keys), np.int32)
