"""Usages of a word in several groups or periods, each with its sense and its document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from graphwsd.arrays.dense import renumber_labels
from graphwsd.arrays.ragged import compute_offsets
from graphwsd.corpus import Usage
from graphwsd.senses.sense import WordSenses
from graphwsd.senses.word_sample import WordSample

MIN_DOCUMENTS = 10  # a group of fewer, such as one long file, is taken in segments instead
_SEGMENT_TOKENS = 2000
_IDEAL_SENTENCE_TOKENS = 20
_LENGTH_PENALTY = 0.15


@dataclass(frozen=True, eq=False)
class ClassifiedUsages:
    """The usages of `parts` that have a sense. Each array has an item for each of them."""

    parts: Sequence[WordSample]
    entry: WordSenses
    indices: np.ndarray  # in the concatenation of `parts`
    vectors: np.ndarray
    labels: np.ndarray
    prototypes: np.ndarray  # the index of the sense's nearest prototype
    similarities: np.ndarray  # the cosine with it
    sentence_lengths: np.ndarray
    groups: np.ndarray
    documents: np.ndarray  # numbered from 0; a document is in one group
    segments: np.ndarray  # the same for parts of documents

    @classmethod
    def classify(
        cls,
        entry: WordSenses,
        parts: Sequence[WordSample],
        groups: np.ndarray,
        documents: np.ndarray | None = None,
    ) -> Self:
        """Classify the usages of `parts`, given the group of each and, for users' usages, its document."""
        classifier, parts = entry.classifier, [part for part in parts if len(part)]
        vectors = np.concatenate([classifier.prototypes[:0], *(part.vectors for part in parts)])
        locations = np.hstack([np.empty((3, 0), np.int64), *map(_locate_usages, parts)])
        labels = classifier.classify(vectors)
        indices = np.flatnonzero(labels >= 0)
        vectors, labels, groups = vectors[indices], labels[indices], groups[indices]
        own_documents, offsets, lengths = locations[:, indices]
        documents = renumber_labels(
            (groups << 32) + (own_documents if documents is None else documents[indices])
        )
        segments = renumber_labels((documents << 32) + offsets // _SEGMENT_TOKENS)
        cosines = np.where(classifier.sense_indices == labels[:, None], vectors @ classifier.prototypes.T, -1)
        return cls(
            parts,
            entry,
            indices,
            vectors,
            labels,
            cosines.argmax(axis=1),
            cosines.max(axis=1),
            lengths,
            groups,
            documents,
            segments,
        )

    @property
    def sense_count(self) -> int:
        """The number of the word's senses, with or without usages here."""
        return len(self.entry)

    def get_usages(self, selection: np.ndarray) -> list[Usage]:
        """Return the usages at the indices `selection`."""
        indices, usages = self.indices[selection], np.empty(len(selection), object)
        starts = compute_offsets(np.array(list(map(len, self.parts)), np.int64))
        for part, start in zip(self.parts, starts, strict=False):
            in_part = (indices >= start) & (indices < start + len(part))
            usages[in_part] = part.get_usages(indices[in_part] - start)
        return usages.tolist()

    def select_examples(self, count: int) -> dict[tuple[int, int], list[Usage]]:
        """Return up to `count` typical, readable usages by sense and group, of distinct documents first."""
        penalties = _LENGTH_PENALTY * np.abs(np.log(self.sentence_lengths / _IDEAL_SENTENCE_TOKENS))
        order = np.argsort(penalties - self.similarities, kind="stable")
        repeats = _rank_within((self.documents * self.sense_count + self.labels)[order])
        order = order[np.argsort(repeats, kind="stable")]
        selection = order[_rank_within((self.groups * self.sense_count + self.labels)[order]) < count]
        examples: dict[tuple[int, int], list[Usage]] = {}
        for index, usage in zip(selection, self.get_usages(selection), strict=True):
            examples.setdefault((int(self.labels[index]), int(self.groups[index])), []).append(usage)
        return examples


def _locate_usages(word: WordSample) -> np.ndarray:
    """Return three rows: each usage's document, its token offset there, and the length of its sentence."""
    tokens, starts = word.occurrences.tokens, word.occurrences.starts
    sentences = tokens.locate_sentences(starts)
    lengths = tokens.sentence_starts[sentences + 1] - tokens.sentence_starts[sentences]
    return np.array([word.documents, starts - tokens.document_starts[word.documents], lengths], np.int64)


def _rank_within(keys: np.ndarray) -> np.ndarray:
    """Return how often each key has occurred before."""
    order, ranks = np.argsort(keys, kind="stable"), np.empty(len(keys), np.int64)
    ranks[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return ranks
