"""What the default method observes of each usage."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from graphwsd.arrays.dense import renumber_labels, unit_rows
from graphwsd.contexts import DiscriminantEncoder, NeuralEncoder
from graphwsd.contexts.reliability import estimate_reliability
from graphwsd.contexts.target_views import (
    apply_target_metric,
    encode_relevant_contexts,
    stretch_principal_axes,
)
from graphwsd.senses import Word


@dataclass(frozen=True, eq=False)
class UsageViews:
    """Arrays with a row for each node of the usage graph. The first three have rows of length <= 1."""

    context: np.ndarray  # its cosines have the same scale for every word
    contrast: np.ndarray  # the context under the target's metric, which ranks this word's usages better
    relevance: np.ndarray  # only the context words that are related to the target
    classes: np.ndarray  # word-class probabilities
    forms: np.ndarray  # the index of the inflected form
    documents: np.ndarray
    reliability: float  # of the count-based word vectors, from 0 to 1

    @classmethod
    def build(cls, word: Word, nodes: np.ndarray) -> Self:
        """Return the views of the usages of `word` at the indices `nodes`."""
        encoder, occurrences, vectors = word.encoder, word.occurrences[nodes], word.vectors[nodes]
        counts = encoder.counts if isinstance(encoder, NeuralEncoder) else encoder
        context = contrast = unit_rows(encoder.project_to_word_space(vectors))
        if isinstance(counts, DiscriminantEncoder):
            contrast = apply_target_metric(context, counts.substitute_vectors, counts.whitening)
            # Whitening twice removes nearly all that a word's topics share, such as its genre.
            context = unit_rows(context @ (counts.whitening @ counts.whitening.T))
        views = cls(
            context,
            contrast,
            encode_relevant_contexts(occurrences, encoder.vectors, word.target.lemma),
            word.class_probabilities[nodes],
            renumber_labels(occurrences.tokens.get_field("form", occurrences.ends - 1)),
            renumber_labels(word.documents[nodes]),
            estimate_reliability(word.vocabulary),
        )
        if isinstance(encoder, NeuralEncoder):
            return views._join_neural(unit_rows(vectors[:, counts.dimensions :]), encoder.counts_weight)
        return views

    def _join_neural(self, neural: np.ndarray, counts_weight: float) -> Self:
        """Return the views with `neural` vectors joined to each, which also replace unreliable counts."""
        relevance = [self.reliability**0.5 * self.relevance, (1 - self.reliability) ** 0.5 * neural]
        return replace(
            self,
            context=unit_rows(np.hstack([counts_weight * self.context, neural])),
            contrast=unit_rows(np.hstack([counts_weight * self.contrast, stretch_principal_axes(neural)])),
            relevance=self.relevance if self.reliability == 1 else np.hstack(relevance),
        )

    def __len__(self) -> int:
        return len(self.context)
