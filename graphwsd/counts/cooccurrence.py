"""How often terms share a window, a sentence or a paragraph."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from graphwsd.arrays.kernels import compile_kernel
from graphwsd.arrays.ragged import compute_offsets
from graphwsd.corpus import Corpus
from graphwsd.corpus.tokens import PARAGRAPH, SENTENCE
from graphwsd.counts.vocabulary import Vocabulary
from graphwsd.parallel import is_on_cluster, map_shards
from graphwsd.validation import check_choice, check_integer

UNITS = ("window", "sentence", "paragraph")
_MAX_RADIUS = 10_000
_ENTRIES_PER_BLOCK = 2**23


@dataclass(frozen=True, eq=False)
class Neighborhood:
    """Which tokens around a term's token are counted, and in which column."""

    term_columns: np.ndarray  # a column for each term, or -1 to skip it
    shifts: np.ndarray  # added to the column, for each distance from -reach to +reach
    boundary: int = SENTENCE
    min_count: int = 1
    max_usages: int = 2**62  # a more frequent term's counts are estimated from this many usages

    @property
    def n_columns(self) -> int:
        return int(self.term_columns.max(initial=0) + self.shifts.max()) + 1


def cooccurrences(
    corpus: Corpus, unit: str = "window", *, window: int = 5, min_count: int = 1, n_jobs: int = -1
) -> sparse.csr_array:
    """Count the token pairs of each two content terms that share a unit of text.

    Args:
        corpus: The corpus, whose `Vocabulary.of(corpus)` indexes the rows and columns.
        unit: "window", "sentence" or "paragraph".
        window: The number of tokens on each side, within the sentence.
        min_count: Lower counts are omitted.
        n_jobs: The number of workers; -1 uses all cores.

    Returns:
        A symmetric CSR array of shape (term_count, term_count).
    """
    check_choice("unit", unit, UNITS)
    check_integer("window", window)
    check_integer("min_count", min_count, minimum=0)
    vocabulary = Vocabulary.of(corpus)
    neighborhood = Neighborhood(
        np.where(vocabulary.is_content, np.arange(len(vocabulary)), -1),
        np.zeros(2 * (window if unit == "window" else _MAX_RADIUS) + 1, np.int32),
        PARAGRAPH if unit == "paragraph" else SENTENCE,
        min_count,
    )
    counts = count_neighbors(corpus, vocabulary.is_content, neighborhood, n_jobs)
    counts.resize(len(vocabulary), len(vocabulary))
    return counts


def count_neighbors(
    corpus: Corpus, counted: np.ndarray, neighborhood: Neighborhood, n_jobs: int
) -> sparse.csr_array:
    """Return a row of neighbour counts per term, empty unless the term is `counted`.

    Each row is counted completely through the index, so blocks of rows are stacked and never summed.
    """
    usages = np.minimum(Vocabulary.of(corpus).counts, neighborhood.max_usages) * counted
    work = np.minimum(usages * len(neighborhood.shifts), 8 * neighborhood.n_columns)
    block_of_row = np.cumsum(work) // _ENTRIES_PER_BLOCK
    cuts = [0, *(np.flatnonzero(np.diff(block_of_row)) + 1), len(work)]
    count = partial(_count_block, corpus, counted, neighborhood)
    blocks = map_shards(
        count, list(pairwise(cuts)), n_jobs=n_jobs, threads=not is_on_cluster(), description="Counting"
    )
    return sparse.vstack(list(blocks), "csr")


def _count_block(
    corpus: Corpus, counted: np.ndarray, neighborhood: Neighborhood, block: tuple[int, int]
) -> sparse.csr_array:
    first, end = block
    type_rows = Vocabulary.of(corpus).get_type_rows(corpus.tokens)
    types = np.flatnonzero((type_rows >= first) & (type_rows < end) & counted[type_rows])
    types = types[np.argsort(type_rows[types], kind="stable")]
    rows, sizes = type_rows[types] - first, corpus.index.type_counts[types]
    strides = (
        np.ceil(np.bincount(rows, sizes, end - first) / neighborhood.max_usages).clip(1).astype(np.int64)
    )
    positions, sample_counts = corpus.index.sample_positions(types, strides[rows])
    usages = np.bincount(rows, sample_counts, end - first).astype(np.int64)

    capacity = np.minimum(usages * len(neighborhood.shifts), neighborhood.n_columns).sum()
    indptr = np.zeros(end - first + 1, np.int32)
    indices, counts = np.empty(capacity + 1, np.int32), np.empty(capacity + 1, np.float32)
    _count_rows(
        compute_offsets(usages),
        positions,
        corpus.tokens.token_types,
        corpus.tokens.breaks,
        np.append(neighborhood.term_columns, -1).astype(np.int32)[type_rows],
        neighborhood.shifts,
        neighborhood.boundary,
        neighborhood.min_count,
        np.zeros(neighborhood.n_columns, np.int32),
        indptr,
        indices,
        counts,
    )
    counts = counts[: indptr[-1]] * np.repeat(strides.astype(np.float32), np.diff(indptr))
    return sparse.csr_array(
        (counts, indices[: indptr[-1]].copy(), indptr), (end - first, neighborhood.n_columns)
    )


@compile_kernel(boundscheck=True)  # corpus columns are not verified on load
def _count_rows(
    row_starts: np.ndarray,
    positions: np.ndarray,
    token_types: np.ndarray,
    breaks: np.ndarray,
    type_columns: np.ndarray,
    shifts: np.ndarray,
    boundary: int,
    min_count: int,
    column_counts: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    counts: np.ndarray,
) -> None:
    radius, entry_count = len(shifts) // 2, 0
    for row in range(len(row_starts) - 1):
        candidate_end = entry_count
        for usage in range(row_starts[row], row_starts[row + 1]):
            center = positions[usage]
            other = center
            while center - other < radius and breaks[other] < boundary:
                other -= 1
            while other <= center + radius and other < len(breaks):
                if other > center and breaks[other] >= boundary:
                    break
                column = type_columns[token_types[other]]
                if column >= 0 and other != center:
                    column += shifts[other - center + radius]
                    indices[candidate_end] = column
                    candidate_end += column_counts[column] == 0
                    column_counts[column] += 1
                other += 1
        for entry in range(entry_count, candidate_end):
            column = indices[entry]
            indices[entry_count], counts[entry_count] = column, column_counts[column]
            entry_count += column_counts[column] >= min_count
            column_counts[column] = 0
        indptr[row + 1] = entry_count
