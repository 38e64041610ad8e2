"""From a type to the positions of its tokens, without a scan."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from graphwsd.arrays.ragged import compute_offsets, concatenate_ranges
from graphwsd.fileio.storage import Arrays

_TOKEN_BATCH_SIZE = 2**22


@dataclass(frozen=True, eq=False)
class TypeIndex:
    type_counts: np.ndarray
    positions: np.ndarray  # of all tokens, by type and then in the order of the text

    @cached_property
    def starts(self) -> np.ndarray:
        return compute_offsets(self.type_counts)

    def get_positions(self, types: np.ndarray) -> np.ndarray:
        """Return the sorted positions of the tokens of `types`."""
        return np.sort(
            self.positions[concatenate_ranges(self.starts[types], self.type_counts[types])]
        ).astype(np.int64)

    def sample_positions(self, types: np.ndarray, strides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Sample every `strides[i]`-th token of `types[i]`. Return the positions and the count per type."""
        sample_counts = (self.type_counts[types] + strides // 2) // strides
        steps = concatenate_ranges(np.zeros_like(sample_counts), sample_counts) * np.repeat(
            strides, sample_counts
        )
        return self.positions[np.repeat(self.starts[types], sample_counts) + steps].astype(
            np.int64
        ), sample_counts


def write_index(arrays: Arrays, directory: Path) -> None:
    """Write the two arrays of a `TypeIndex`, by a counting sort over one block of tokens at a time."""
    token_types, type_count = arrays["token_types"], len(arrays["types"])
    blocks = {
        start: token_types[start:][:_TOKEN_BATCH_SIZE]
        for start in range(0, len(token_types), _TOKEN_BATCH_SIZE)
    }
    counts = np.zeros(type_count, np.int64)
    for block in blocks.values():
        counts += np.bincount(block, minlength=type_count)
    np.save(directory / "type_counts.npy", counts)

    # Written out first: on a full disk a write raises an error, where a memory map kills the process.
    np.save(directory / "positions.npy", token_types.view(np.uint32))  # any values will do
    positions = np.load(directory / "positions.npy", mmap_mode="r+")
    next_offsets = compute_offsets(counts)[:-1]
    for start, block in blocks.items():
        one_hot = (np.ones(len(block), bool), block, np.arange(len(block) + 1, dtype=np.int32))
        by_type = sparse.csr_array(one_hot, shape=(len(block), type_count)).tocsc()
        block_counts = np.diff(by_type.indptr)
        positions[concatenate_ranges(next_offsets, block_counts)] = by_type.indices.astype(np.uint32) + start
        next_offsets += block_counts
