"""Compact storage of word tables: 8 bits for each value of a frequent term, and 4 bits for the others.

A rounded row has a cosine of about 0.99 with the exact one, and a context averages many rows.
"""

import numpy as np

from graphwsd.fileio.storage import Arrays

MIN_ROWS = 10_000  # a smaller table is stored exactly
PRECISE_ROWS = 8192
_SCALES, _PRECISE, _PACKED = "-scales", "-8bit", "-4bit"  # suffixes of stored names
_NIBBLE_VALUES = np.stack(np.divmod(np.arange(256), 16), axis=1).astype(np.int8) - 8


def round_tables(arrays: Arrays) -> Arrays:
    """Return `arrays` with each word table rounded to values that `pack_tables` stores without loss."""
    return {name: round_rows(array) if _is_table(array) else array for name, array in arrays.items()}


def round_rows(rows: np.ndarray, first_row: int = 0) -> np.ndarray:
    """Return float32 `rows` rounded as the rows of a word table from the index `first_row` on."""
    codes, scales = _quantize_rows(rows, first_row)
    return codes * scales


def pack_tables(arrays: Arrays, *, is_lossy: bool = False) -> Arrays:
    """Return `arrays` with three compact arrays for each word table. Unless `is_lossy`, only rounded ones."""
    packed = dict(arrays)
    for name, table in arrays.items():
        if not _is_table(table):
            continue
        codes, scales = _quantize_rows(table)
        if is_lossy or np.array_equal(codes * scales, table):
            nibbles = np.pad(codes[PRECISE_ROWS:] + 8, [(0, 0), (0, table.shape[1] % 2)]).view(np.uint8)
            packed[name + _SCALES], packed[name + _PRECISE] = scales, codes[:PRECISE_ROWS]
            packed[name + _PACKED] = nibbles[:, ::2] * 16 + nibbles[:, 1::2]
            del packed[name]
    return packed


def unpack_tables(arrays: Arrays) -> Arrays:
    """Return the arrays that `pack_tables` stored as `arrays`."""
    unpacked = dict(arrays)
    for name in [name.removesuffix(_SCALES) for name in arrays if name.endswith(_SCALES)]:
        scales, precise, packed = (unpacked.pop(name + suffix) for suffix in (_SCALES, _PRECISE, _PACKED))
        codes = _NIBBLE_VALUES.view(np.int16).ravel().take(packed).view(np.int8)[:, : precise.shape[1]]
        unpacked[name] = np.vstack([precise, codes]) * scales
    return unpacked


def _is_table(array: np.ndarray) -> bool:
    return array.ndim == 2 and array.dtype == np.float32 and len(array) >= MIN_ROWS and array.size > 0


def _quantize_rows(rows: np.ndarray, first_row: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return int8 codes, and a column of scales."""
    is_precise = first_row + np.arange(len(rows))[:, None] < PRECISE_ROWS
    limits = np.where(is_precise, np.float32(127), np.float32(7))
    scales = np.abs(rows).max(axis=1, keepdims=True) / limits
    # With 16 significant bits, a scale times a code is exact, so that rounding twice changes nothing.
    scales = (scales.view(np.uint32) & np.uint32(0xFFFFFF00)).view(np.float32)
    return np.rint(rows / np.where(scales > 0, scales, 1)).astype(np.int8), scales
