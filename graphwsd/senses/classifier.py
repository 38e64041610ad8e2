"""The prototypes of a word's senses, and the one rule that decides between them."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from graphwsd.arrays.dense import make_read_only, sum_by_label, unit_rows
from graphwsd.arrays.kernels import compile_kernel
from graphwsd.clustering.centroids import centroids, compute_held_out_cosines

NO_SENSE = -1
"""The label of a usage without a sense."""

INVERSE_TEMPERATURE = 30.0  # if much lower, the largest sense takes the usages of the small ones
_THRESHOLD_SAMPLE_SIZE = 400
_THRESHOLD_DEVIATIONS = 2.5
_NEW_SENSE_MARGIN = 0.05  # in cosine, for a prototype of one example, which is far from most of its sense


class Decisions(NamedTuple):
    """The result of `decide_senses`. Each array has an item for each usage, except `scores`."""

    senses: np.ndarray  # the index of the best sense
    best_scores: np.ndarray
    second_scores: np.ndarray
    prototypes: np.ndarray  # the index of the prototype with the highest odds
    similarities: np.ndarray  # the cosine with that prototype
    sense_prototypes: np.ndarray  # the index of the best sense's prototype with the highest odds
    scores: np.ndarray  # for each usage in turn, a score for each sense of its word


@compile_kernel()
def decide_senses(
    cosines: np.ndarray,
    entry_indices: np.ndarray,
    assigned: np.ndarray,
    prototype_starts: np.ndarray,
    sense_counts: np.ndarray,
    sense_indices: np.ndarray,
    biases: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """Choose the sense of each usage, for induction, tagging, editing and comparison alike.

    A prototype's odds are exp(INVERSE_TEMPERATURE * cosine + bias), and a sense sums those of its prototypes.

    Args:
        cosines: For each usage in turn, its cosine with each prototype of its word.
        entry_indices: The word of each usage.
        assigned: The sense that each usage must get, or a negative number to choose it.
        prototype_starts: The index of each word's first prototype, followed by the prototype count.
        sense_counts: The number of senses of each word.
        sense_indices: The sense of each prototype within its word, or NO_SENSE for a dropped sense.
        biases: The bias of each prototype.

    Returns:
        The fields of `Decisions`.
    """
    n_usages = len(entry_indices)
    senses, prototypes = np.zeros(n_usages, np.int64), np.zeros(n_usages, np.int64)
    best_scores, second_scores, similarities = np.zeros(n_usages), np.zeros(n_usages), np.zeros(n_usages)
    sense_prototypes = np.zeros(n_usages, np.int64)
    all_scores = np.zeros(sense_counts[entry_indices].sum())
    cosine_index = score_start = 0
    for usage in range(n_usages):
        entry, required = entry_indices[usage], assigned[usage]
        scores = all_scores[score_start : score_start + sense_counts[entry]]
        score_start += len(scores)
        dropped_odds, max_odds = 0.0, -1.0
        for prototype in range(prototype_starts[entry], prototype_starts[entry + 1]):
            cosine, sense = cosines[cosine_index], sense_indices[prototype]
            cosine_index += 1
            odds = np.exp(INVERSE_TEMPERATURE * cosine + biases[prototype])
            if sense >= 0:
                scores[sense] += odds
            else:
                dropped_odds += odds
            if odds > max_odds and (required < 0 or required == sense):
                max_odds, prototypes[usage], similarities[usage] = odds, prototype, cosine
        # The odds would make nearly every tag look certain, so scores are their normalized square roots.
        np.sqrt(scores, scores)
        scores /= scores.sum() + np.sqrt(dropped_odds)
        best = np.argmax(scores)
        best_scores[usage] = scores[best]
        if required >= 0 and required != best:  # the assignment stands, and is reported as ambiguous
            scores[best], scores[required] = scores[required], scores[best]
            best, second_scores[usage] = required, scores[required]
        for sense in range(len(scores)):
            if sense != best:
                second_scores[usage] = max(second_scores[usage], scores[sense])
        senses[usage], sense_prototypes[usage] = best, prototypes[usage]
        if sense_indices[prototypes[usage]] != best:
            max_logit, end = -np.inf, prototype_starts[entry + 1]
            for prototype in range(prototype_starts[entry], end):
                logit = INVERSE_TEMPERATURE * cosines[cosine_index - end + prototype] + biases[prototype]
                if sense_indices[prototype] == best and logit > max_logit:
                    max_logit, sense_prototypes[usage] = logit, prototype
    return senses, best_scores, second_scores, prototypes, similarities, sense_prototypes, all_scores


@dataclass(frozen=True, eq=False)
class Classifier:
    """The prototypes of one word. Each array has a row for each prototype."""

    prototypes: np.ndarray  # unit rows
    sense_indices: np.ndarray  # NO_SENSE for the prototypes of a dropped sense
    biases: np.ndarray
    min_similarities: np.ndarray  # at or below this cosine, a tag has the status "unknown-sense"
    # The index among the sense's sub-senses, or NO_SENSE. By default, all are NO_SENSE.
    subsense_indices: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    def __post_init__(self) -> None:
        if not len(self.subsense_indices):
            object.__setattr__(self, "subsense_indices", np.full(len(self.biases), NO_SENSE))

    @classmethod
    def fit(
        cls,
        vectors: np.ndarray,
        labels: np.ndarray,
        n_senses: int,
        prototypes: np.ndarray | None = None,
        parts: np.ndarray | None = None,
        sublabels: np.ndarray | None = None,
    ) -> Self:
        """Fit a prototype for each sense, or for each of `parts`, on usages that all have a label.

        Given `prototypes` are kept and get no bias, so the nearest always wins. `sublabels` holds the index
        of each usage's sub-sense within its sense, or NO_SENSE, and is constant in each part.
        """
        sense_indices, subsense_indices = np.arange(n_senses), np.full(n_senses, NO_SENSE)
        if parts is None or not len(parts):
            parts = labels
        else:
            _, first, parts = np.unique(parts, return_index=True, return_inverse=True)
            sense_indices = labels[first]
            subsense_indices = np.full(len(first), NO_SENSE) if sublabels is None else sublabels[first]
        n_parts = len(sense_indices)
        sizes = np.bincount(parts, minlength=n_parts).clip(1)
        sample = np.arange(len(labels))[:: 1 + len(labels) // _THRESHOLD_SAMPLE_SIZE]
        if prototypes is None:
            prototypes, biases = sum_by_label(vectors, parts, n_parts), np.log(sizes / sizes.sum()) / 2
            cosines = compute_held_out_cosines(vectors[sample], parts[sample], prototypes)
        else:
            cosines, biases = vectors[sample] @ unit_rows(prototypes).T, np.zeros(n_senses)

        parts = parts[sample]
        similarities = cosines[np.arange(len(sample)), parts]
        means = np.bincount(parts, similarities, n_parts) / np.bincount(parts, minlength=n_parts).clip(1)
        deviation = np.sqrt(np.mean((similarities - means[parts]) ** 2)) if len(parts) else 0
        min_similarities = np.clip(means - _THRESHOLD_DEVIATIONS * deviation, 0, means.clip(0) / 2)
        prototypes = unit_rows(prototypes).astype(np.float32)
        return cls(prototypes, sense_indices, biases, min_similarities, subsense_indices)

    def compute_centroids(self, n_senses: int) -> np.ndarray:
        """Return a unit vector for each sense, in which larger parts have more weight."""
        weighted = self.prototypes * np.exp(2 * self.biases)[:, None]
        return unit_rows(sum_by_label(weighted, self.sense_indices, n_senses))

    def decide(self, cosines: np.ndarray, assigned: np.ndarray | None = None) -> Decisions:
        """Apply `decide_senses` to `cosines`, of shape (n_usages, n_prototypes)."""
        model = [
            np.array([0, len(self.biases)]),
            np.array([max(self.sense_indices.max(), 0) + 1], np.int64),
            self.sense_indices.astype(np.int64),
            self.biases.astype(float),
        ]
        assigned = np.full(len(cosines), NO_SENSE) if assigned is None else assigned
        usages = cosines.astype(np.float32).ravel(), np.zeros(len(cosines), np.int64), assigned
        return Decisions(*decide_senses(*usages, *map(make_read_only, model)))

    def classify(self, vectors: np.ndarray) -> np.ndarray:
        """Return the best sense of each usage, or NO_SENSE for a zero vector or a dropped sense."""
        return self.classify_subsenses(vectors)[0]

    def classify_subsenses(
        self, vectors: np.ndarray, assigned: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the result of `classify`, and each usage's index among the sub-senses of its sense."""
        decisions = self.decide(vectors @ self.prototypes.T, assigned)
        has_sense = vectors.any(axis=1) & (self.sense_indices[decisions.prototypes] >= 0)
        subsenses = self.subsense_indices[decisions.sense_prototypes]
        return np.where(has_sense, decisions.senses, NO_SENSE), np.where(has_sense, subsenses, NO_SENSE)

    def add_sense(self, vectors: np.ndarray, sense_index: int) -> Classifier:
        """Give the sense the centroid of `vectors` as a prototype if it has none, and each row that it loses.

        The centroid competes with senses that sum many prototypes, so it has the bias of a share of 1.
        """
        bias = INVERSE_TEMPERATURE * _NEW_SENSE_MARGIN / np.sqrt(max(len(vectors), 1))
        threshold, extended = self.min_similarities.min(), self
        if sense_index not in self.sense_indices:
            extended = self._append(
                [(unit_rows(vectors.sum(axis=0)), sense_index, bias, threshold, NO_SENSE)]
            )
        missed = vectors[(extended.classify(vectors) != sense_index) & vectors.any(axis=1)]
        return extended._append(
            [(row, sense_index, self.biases.max(), threshold, NO_SENSE) for row in missed]
        )

    def split_sense(self, sense_index: int, vectors: np.ndarray, labels: np.ndarray) -> Classifier:
        """Divide the prototypes of a sense among the new `labels` of its usages, which have `vectors`.

        A prototype whose usages get several labels is shifted towards each. It was fitted on all usages and
        `vectors` may be a sample, so starting from it nearly preserves the boundaries with the other senses.
        A label may be `sense_index` itself, for usages that stay.
        """
        is_parent = self.sense_indices == sense_index
        assigned = np.full(len(vectors), sense_index)
        nearest = self.decide(vectors @ self.prototypes.T, assigned).prototypes
        if not len(labels):  # an imported sense may have no usages
            return self._append([], ~is_parent)
        candidates, label_centroids, rows = np.unique(labels), centroids(vectors, labels), []
        for index in np.flatnonzero(is_parent):
            prototype, bias = self.prototypes[index], self.biases[index]
            members, member_labels = vectors[nearest == index], labels[nearest == index]
            parts = []
            if not len(members):
                label = candidates[np.argmax(label_centroids[candidates] @ prototype)]
                parts.append((prototype, sense_index if sense_index in candidates else label, bias))
            for label, count in zip(*np.unique(member_labels, return_counts=True), strict=True):
                shift = members[member_labels == label].mean(axis=0) - members.mean(axis=0)
                shifted = unit_rows(max(np.mean(members @ prototype), 1e-3) * prototype + shift)
                parts.append((shifted, label, bias + np.log(count / len(members))))
            for part in parts:
                subsense_index = self.subsense_indices[index] if part[1] == sense_index else NO_SENSE
                rows.append((*part, self.min_similarities[index], subsense_index))
        return self._append(rows, ~is_parent)

    def _append(self, rows: list[tuple], kept: np.ndarray | slice = slice(None)) -> Classifier:
        """Return the `kept` prototypes, followed by `rows` of a value for each field."""
        columns = (
            self.prototypes,
            self.sense_indices,
            self.biases,
            self.min_similarities,
            self.subsense_indices,
        )
        return Classifier(
            *(
                np.array([*column[kept], *(row[index] for row in rows)], column.dtype)
                for index, column in enumerate(columns)
            )
        )
