"""Clustering by committee (Pantel and Lin, 2002), on a matrix of elements by features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import unit_rows
from graphwsd.arrays.sparse import replace_with_positive
from graphwsd.clustering.candidates import N_SIMILAR, find_candidates
from graphwsd.fileio.storage import Arrays, sparse_from_arrays, sparse_to_arrays
from graphwsd.parallel import map_shards
from graphwsd.similarity.inverted_index import RowIndex

N_NEAREST = 200  # committees that an element may join
_CANDIDATE_BATCH_SIZE = 2000
_ROW_BATCH_SIZE = 250


@dataclass(frozen=True, eq=False, repr=False)
class CommitteeSet:
    """Small, tight and mutually distant clusters, in the order in which they were accepted."""

    members: np.ndarray  # a row of elements for each committee, padded with -1
    scores: np.ndarray  # size × mean similarity of the members
    rounds: np.ndarray  # 1 for those found among all elements, 2 among the first residues, and so on
    centroids: sparse.csr_array  # of unit length
    counts: sparse.csr_array  # the elements by features among which they were found

    @classmethod
    def from_arrays(cls, arrays: Arrays, counts: sparse.csr_array) -> Self:
        return cls(arrays["members"], arrays["scores"], arrays["rounds"], sparse_from_arrays(arrays), counts)

    def to_arrays(self) -> Arrays:
        """Return all fields except `counts` as named arrays."""
        columns = {"members": self.members, "scores": self.scores, "rounds": self.rounds}
        return columns | sparse_to_arrays(self.centroids)

    def __len__(self) -> int:
        return len(self.members)

    def assign(
        self, row: sparse.csr_array, floor: float, overlap: float, own: Sequence[int] = ()
    ) -> list[tuple[int, float]]:
        """Assign an element to committees (phase III).

        Each assignment removes the shared features from the element, which exposes rarer senses.

        Args:
            row: The element's counts, of shape (1, feature_count).
            floor: The minimum cosine of an assignment.
            overlap: A committee with at least this cosine to one already assigned is skipped.
            own: Element indices to exclude from the centroids, or their committee would take every feature.

        Returns:
            (committee index, cosine) pairs, in order of assignment.
        """
        vector = compute_discounted_pmi(row, self._totals)
        values = vector.data.astype(float)
        candidates = np.argsort(-(values @ self._by_feature[vector.indices]), kind="stable")[:N_NEAREST]
        is_own = np.isin(self.members[candidates], own)
        changed = is_own.any(axis=1)
        others = np.where(is_own, -1, self.members[candidates])[changed]
        parts = [self.centroids[candidates[~changed]], _compute_centroids(self.counts, self._totals, others)]
        candidates = np.concatenate([candidates[~changed], candidates[changed]])
        joined = _assign_greedily(values, vector.indices, sparse.vstack(parts, "csr"), floor, overlap)
        return [(int(candidates[index]), cosine) for index, cosine in joined]

    @cached_property
    def _totals(self) -> np.ndarray:
        return self.counts.sum(axis=0, dtype=float)

    @cached_property
    def _by_feature(self) -> sparse.csr_array:
        return self.centroids.T.tocsr()


def find_committees(
    counts: sparse.csr_array, overlap: float = 0.35, coverage: float = 0.25, *, n_jobs: int = -1
) -> CommitteeSet:
    """Find tight, mutually distant clusters (phases I and II of Pantel and Lin, 2002).

    Args:
        counts: Shape (element_count, feature_count).
        overlap: The bound θ₁ on the cosine between centroids.
        coverage: Elements below this cosine θ₂ with every centroid are clustered again, until no new
            committee appears.
        n_jobs: The number of threads; -1 uses all cores.

    Returns:
        The committees.
    """
    counts = sparse.csr_array(counts, dtype=np.float32)
    totals = counts.sum(axis=0, dtype=float)
    vectors = unit_rows(compute_discounted_pmi(counts, totals))
    members, scores, sizes = [np.empty((0, N_SIMILAR), np.int64)], [np.empty(0, np.float32)], [0]
    centroids, residues = vectors[:0], np.arange(counts.shape[0])
    while len(residues) > 2:
        candidates, tightness = find_candidates(vectors, residues, n_jobs)
        n_before = centroids.shape[0]
        for start in range(0, len(candidates), _CANDIDATE_BATCH_SIZE):
            block = slice(start, start + _CANDIDATE_BATCH_SIZE)
            proposed = _compute_centroids(counts, totals, candidates[block])
            accepted = _select_distant_rows(proposed, centroids, overlap, n_jobs)
            centroids = sparse.vstack([centroids, proposed[accepted]], "csr")
            members.append(candidates[block][accepted])
            scores.append(tightness[block][accepted])
        if centroids.shape[0] == n_before:
            break
        sizes.append(centroids.shape[0] - n_before)
        residues = residues[_compute_max_cosines(vectors[residues], centroids[n_before:], n_jobs) < coverage]
    rounds = np.repeat(np.arange(len(sizes)), sizes)
    return CommitteeSet(np.concatenate(members), np.concatenate(scores), rounds, centroids, counts)


def _compute_centroids(
    counts: sparse.csr_array, totals: np.ndarray, clusters: np.ndarray
) -> sparse.csr_array:
    """Return the unit PMI vector of the mean counts of each row of `clusters`."""
    rows, slots = np.nonzero(clusters >= 0)
    shares = (1 / np.bincount(rows)[rows]).astype(np.float32)
    averaging = sparse.csr_array((shares, (rows, clusters[rows, slots])), (len(clusters), counts.shape[0]))
    return unit_rows(compute_discounted_pmi((averaging @ counts).sorted_indices(), totals))


def _assign_greedily(
    values: np.ndarray, features: np.ndarray, centroids: sparse.csr_array, floor: float, overlap: float
) -> Iterator[tuple[int, float]]:
    shared = centroids[:, features]
    is_eligible = np.ones(centroids.shape[0], bool)
    while values.any() and is_eligible.any():
        cosines = shared @ values / np.linalg.norm(values) * is_eligible
        best = int(cosines.argmax())
        if cosines[best] < floor or cosines[best] == 0:
            return
        yield best, float(cosines[best])
        values[shared[[best]].indices] = 0
        is_eligible &= centroids @ centroids[[best]].toarray()[0] < overlap
        is_eligible[best] = False


def _select_distant_rows(
    proposed: sparse.csr_array, centroids: sparse.csr_array, overlap: float, n_jobs: int
) -> np.ndarray:
    """Return the rows, in order, below `overlap` with all `centroids` and all rows accepted earlier."""
    rows = np.flatnonzero(_compute_max_cosines(proposed, centroids, n_jobs) < overlap)
    is_eligible = np.ones(len(rows), bool)
    cosines = (row for block in _compute_cosines(proposed[rows], proposed[rows], n_jobs) for row in block)
    for index, row in enumerate(cosines):
        if is_eligible[index]:
            is_eligible[index + 1 :] &= row[index + 1 :] < overlap
    return rows[is_eligible]


def _compute_max_cosines(queries: sparse.csr_array, rows: sparse.csr_array, n_jobs: int) -> np.ndarray:
    return np.concatenate([block.max(axis=1, initial=0) for block in _compute_cosines(queries, rows, n_jobs)])


def _compute_cosines(queries: sparse.csr_array, rows: sparse.csr_array, n_jobs: int) -> Iterator[np.ndarray]:
    blocks = (
        queries[start : start + _ROW_BATCH_SIZE] for start in range(0, queries.shape[0], _ROW_BATCH_SIZE)
    )
    return map_shards(RowIndex(rows, "cosine").scores, blocks, n_jobs=n_jobs, threads=True)


def compute_discounted_pmi(counts: sparse.csr_array, column_totals: np.ndarray) -> sparse.csr_array:
    """Return positive PMI, discounted where the pair, the word or the context is rare."""
    words = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    contexts = column_totals.astype(np.float32)[counts.indices]
    rarer = np.minimum(words, contexts)
    discounts = counts.data / (counts.data + 1) * rarer / (rarer + 1)
    pmi = np.log(counts.data * float(column_totals.sum()) / (words * contexts))
    return replace_with_positive(counts, pmi * discounts)
