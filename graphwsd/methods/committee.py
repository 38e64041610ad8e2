"""Clustering by committee: the committees of a corpus, and the method that assigns words to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
lazy import pandas as pd

from graphwsd.clustering import CommitteeSet, find_committees
from graphwsd.contexts import BackgroundModel
from graphwsd.corpus import Corpus, Occurrences
from graphwsd.counts import WordContexts
from graphwsd.methods.base import Method, Requirement
from graphwsd.methods.cluster_merging import merge_word_clusters
from graphwsd.notebook import Displayable
from graphwsd.senses import Discovery, Word
from graphwsd.validation import check_range

N_CONTEXTS = 5


class WordCommittee(NamedTuple):
    number: int
    words: list[str]  # most frequent first
    score: float  # size × mean similarity
    round: int  # above 1 if it was found among residues
    contexts: list[tuple[str, str]]  # the heaviest in its centroid


class Committees(Displayable):
    """Small, tight clusters of words, each of which stands for one meaning."""

    def __init__(self, contexts: WordContexts, clusters: CommitteeSet) -> None:
        self.contexts, self.clusters = contexts, clusters

    @classmethod
    def fit(cls, corpus: Corpus, overlap: float, coverage: float, n_jobs: int) -> Self:
        """Find the committees of `corpus` on `n_jobs` cores. See `Committee` for `overlap` and `coverage`."""
        corpus.require("dependencies", "'committee'")
        contexts = WordContexts.of(corpus, n_jobs=n_jobs)
        return corpus.store.get(
            ("committees", float(overlap), float(coverage)),
            lambda: find_committees(contexts.counts, overlap, coverage, n_jobs=n_jobs).to_arrays(),
            lambda arrays: cls(contexts, CommitteeSet.from_arrays(arrays, contexts.counts)),
        )

    def assign_usages(
        self, occurrences: Occurrences, target_terms: np.ndarray, floor: float, overlap: float
    ) -> list[tuple[WordCommittee, float]]:
        """Return the committees of `occurrences`, without `target_terms`, and their cosines.

        See `Committee` for `floor` and `overlap`.
        """
        target_rows = np.flatnonzero(np.isin(self.contexts.terms, target_terms)).tolist()
        target_words = {self.contexts.words[row] for row in target_rows}
        assigned = self.clusters.assign(self.contexts.pooled(occurrences), floor, overlap, target_rows)
        return [
            (committee._replace(words=[word for word in committee.words if word not in target_words]), cosine)
            for committee, cosine in ((self[number], cosine) for number, cosine in assigned)
        ]

    def containing(self, word: str) -> list[WordCommittee]:
        """Return the committees of which `word` is a member. Most words are in none."""
        rows = np.flatnonzero(self.contexts.terms == self.contexts.vocabulary.row(word))
        return [
            self[int(number)] for number in np.flatnonzero(np.isin(self.clusters.members, rows).any(axis=1))
        ]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each committee: number, words, score, round, contexts."""
        return pd.DataFrame(list(self), columns=WordCommittee._fields)

    def __getitem__(self, number: int) -> WordCommittee:
        number, clusters, centroids = range(len(self))[number], self.clusters, self.clusters.centroids
        entries = slice(*centroids.indptr[number : number + 2])
        heaviest = centroids.indices[entries][
            np.argsort(-centroids.data[entries], kind="stable")[:N_CONTEXTS]
        ]
        words = dict.fromkeys(self.contexts.words[row] for row in clusters.members[number] if row >= 0)
        score, round_number = float(clusters.scores[number]), int(clusters.rounds[number])
        return WordCommittee(
            number, list(words), score, round_number, list(map(self.contexts.context, heaviest))
        )

    def __iter__(self) -> Iterator[WordCommittee]:
        return map(self.__getitem__, range(len(self)))

    def __len__(self) -> int:
        return len(self.clusters)

    def __repr__(self) -> str:
        return f"<Committees: {len(self):,}, found in {self.clusters.rounds.max(initial=0)} rounds>"


@dataclass(frozen=True)
class Committee(Method):
    """Senses as the committees that a word's dependencies resemble (Pantel and Lin, 2002).

    `overlap`, `coverage` and `floor` are the paper's θ₁, θ₂ and σ. Committees whose usages are more
    alike than `merge` become one sense; with None, each committee that draws usages is a sense.
    """

    name = "committee"

    overlap: float = 0.35
    coverage: float = 0.25
    floor: float = 0.04  # the paper's 0.18 leaves nearly every word one sense in ten million words
    merge: float | None = 0.6

    def __post_init__(self) -> None:
        for parameter in ("overlap", "coverage", "floor"):
            check_range(parameter, getattr(self, parameter), 0, 1)
        if self.merge is not None:
            check_range("merge", self.merge, 0, 1, ", or None not to merge")

    def committees(self, corpus: Corpus, n_jobs: int = -1) -> Committees:
        """Return the committees of `corpus`, computed once on `n_jobs` cores."""
        return Committees.fit(corpus, self.overlap, self.coverage, n_jobs)

    @property
    def requirements(self) -> set[Requirement]:
        return {"space", "dependencies"}

    def fit_model(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Committees:
        return self.committees(corpus, n_jobs)

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        committees: Committees = word.model
        target_rows = word.get_target_rows(committees.contexts.vocabulary)
        assigned = committees.assign_usages(word.occurrences, target_rows, self.floor, self.overlap)
        return merge_word_clusters(word, [committee.words for committee, _ in assigned], self.merge)
