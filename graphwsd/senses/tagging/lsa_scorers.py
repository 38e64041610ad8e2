"""Martin's two scorers, for any inventory: context comparison and synonym replacement.

Both know a sense only by its words, of which the first is its descriptor.
"""

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.arrays.ragged import compute_offsets
from graphwsd.arrays.sparse import multiply_dense
from graphwsd.contexts import context_terms
from graphwsd.contexts.encoder import compute_rarity_weights
from graphwsd.corpus import Occurrences, Usage
from graphwsd.corpus.document import build_documents
from graphwsd.corpus.usage import validate_usages
from graphwsd.lsa import LsaSpace
from graphwsd.lsa.space import compute_projection_weights
from graphwsd.senses.classifier import NO_SENSE
from graphwsd.senses.inventory import Inventory
from graphwsd.senses.sense import WordSenses
from graphwsd.senses.tagging.scorer import Predictions, Scorer, decide_statuses, find_evidence, group_by_entry
from graphwsd.senses.tagging.tag import Tags
from graphwsd.senses.tagging.tagger import Tagger
from graphwsd.validation import check_type

MIN_SIMILARITY_RATIO = 1.1  # of the best sense to the second; below it, a tag is ambiguous


def context_comparison(
    inventory: Inventory, text: str | Iterable[Usage], space: LsaSpace | None = None, *, abstain: bool = True
) -> Tags:
    """Tag each usage with the sense whose words' centroid is nearest to the rest of its sentence.

    Args:
        inventory: The senses.
        text: A text, or usages.
        space: The word vectors. By default, the inventory's own.
        abstain: Whether an uncertain usage gets no sense.

    Returns:
        A tag for each usage. Its confidence is the cosine.
    """
    return _ContextComparisonScorer(inventory, space).tag(text, abstain)


def synonym_replacement(
    inventory: Inventory, text: str | Iterable[Usage], space: LsaSpace | None = None, *, abstain: bool = True
) -> Tags:
    """Tag each usage with the sense whose descriptor, replacing the target, changes the sentence least.

    Args:
        inventory: The senses.
        text: A text, or usages.
        space: The word vectors. By default, the inventory's own.
        abstain: Whether an uncertain usage gets no sense.

    Returns:
        A tag for each usage. Scores are inverse to the change in the sentence's projection.
    """
    return _SynonymReplacementScorer(inventory, space).tag(text, abstain)


class _ProjectionScorer(Scorer):
    """Scores the projection of each sentence without its target."""

    def __init__(self, inventory: Inventory, space: LsaSpace | None) -> None:
        self._inventory, self._entries = inventory, list(inventory.values())
        self._sense_counts = np.array([len(entry) for entry in self._entries])
        self.word_classes = inventory.encoder.word_classes
        if space is None:
            self.vectors = inventory.encoder.vectors
            self._term_weights = compute_rarity_weights(self.vectors.vocabulary)
        else:
            check_type("space", space, LsaSpace, "See LsaSpace.fit and LsaSpace.from_vectors.")
            self.vectors, self._term_weights = space, space.term_weights

    @abstractmethod
    def compute_similarities(self, projections: np.ndarray, entry: WordSenses) -> np.ndarray:
        """Return values from 0 to 1, of shape (n_usages, n_senses)."""

    def tag(self, text: str | Iterable[Usage], abstain: bool) -> Tags:
        inventory, annotator = self._inventory, self._inventory.annotator
        tagger = Tagger(inventory, self, inventory.has_pos)
        if isinstance(text, str):
            return tagger.tag_documents(annotator.annotate(list(build_documents([text]))), [text], abstain)[0]
        usages = validate_usages(text)
        words = [inventory.get_entry(usage).word for usage in usages]
        occurrences = Occurrences.from_usages(usages, annotator)
        return tagger.tag_usages(usages, occurrences, words, abstain, use_assignments=False)

    def score_batch(
        self, occurrences: Occurrences, entry_indices: np.ndarray, assigned: np.ndarray
    ) -> Predictions:
        counts = context_terms(occurrences, self.vectors.vocabulary, sentence=True)
        terms = compute_projection_weights(counts, self._term_weights)
        projections = multiply_dense(terms, self.vectors.vectors)
        has_evidence = projections.any(axis=1)
        score_starts = compute_offsets(self._sense_counts[entry_indices])
        scores, contrasts = np.zeros(score_starts[-1]), np.zeros(projections.shape, np.float32)
        senses, (second, best) = np.zeros(len(occurrences), np.int64), np.zeros((2, len(occurrences)))
        for entry_index, rows in group_by_entry(entry_indices):
            entry = self._entries[entry_index]
            similarities = self.compute_similarities(projections[rows], entry) * has_evidence[rows, None]
            senses[rows] = similarities.argmax(axis=1)
            second[rows], best[rows] = np.sort(np.pad(similarities, ((0, 0), (1, 0))))[:, -2:].T
            scores[score_starts[rows, None] + np.arange(len(entry))] = _normalize_rows(similarities)
            centroids = self._compute_centroids(entry)
            contrasts[rows] = (centroids - centroids.mean(axis=0) * (len(entry) > 1))[senses[rows]]
        statuses = decide_statuses(best < MIN_SIMILARITY_RATIO * second, best == 0, has_evidence)
        evidence = find_evidence(terms, self.vectors.vectors, contrasts)
        subsenses = np.full(len(senses), NO_SENSE)
        return Predictions(entry_indices, senses, subsenses, statuses, best, best, evidence, scores)

    def _get_known_rows(self, words: Iterable[str]) -> np.ndarray:
        rows = self.vectors.vocabulary.get_rows(words)
        return rows[(rows >= 0) & (self.vectors.lengths[rows] > 0)]

    def _compute_centroids(self, entry: WordSenses) -> np.ndarray:
        members = [unit_rows(self.vectors.vectors[self._get_known_rows(sense.words)]) for sense in entry]
        return unit_rows(np.array([vectors.sum(axis=0) for vectors in members]))


class _ContextComparisonScorer(_ProjectionScorer):
    def compute_similarities(self, projections: np.ndarray, entry: WordSenses) -> np.ndarray:
        return (unit_rows(projections) @ self._compute_centroids(entry).T).clip(0, 1)


class _SynonymReplacementScorer(_ProjectionScorer):
    def compute_similarities(self, projections: np.ndarray, entry: WordSenses) -> np.ndarray:
        def insert_terms(rows: np.ndarray) -> np.ndarray:
            inserted = np.log1p(1) * self._term_weights[rows] @ self.vectors.vectors[rows]
            return unit_rows(projections.astype(float) + inserted)

        originals = insert_terms(self._get_known_rows(entry.target.words))
        similarities = np.zeros((len(projections), len(entry)))
        for index, sense in enumerate(entry):
            if len(descriptor := self._get_known_rows(sense.words)[:1]):
                changes = 1 - np.einsum("ij,ij->i", originals, insert_terms(descriptor))
                similarities[:, index] = 1 / changes.clip(1e-12)
        return _normalize_rows(similarities) * similarities.any()


def _normalize_rows(values: np.ndarray) -> np.ndarray:
    """Scale each row to sum to 1. A row of zeros becomes uniform."""
    totals = values.sum(axis=1, keepdims=True)
    return np.divide(values, totals, out=np.full(values.shape, 1 / values.shape[1]), where=totals > 0)
