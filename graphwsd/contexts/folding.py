"""Add the words that only a corpus has to a background's tables, from their contexts in the corpus."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from graphwsd.arrays.dense import sum_by_label, unit_rows
from graphwsd.contexts._context_terms import context_terms
from graphwsd.contexts.discriminant import DiscriminantEncoder
from graphwsd.contexts.encoder import BagEncoder, Encoder, compute_rarity_weights
from graphwsd.contexts.quantization import MIN_ROWS, round_rows
from graphwsd.corpus import Corpus, Occurrences
from graphwsd.corpus.lexicon import CAPITALIZED_NOUN_LANGUAGES, MIN_NAME_SHARE
from graphwsd.counts import Vocabulary
from graphwsd.lsa import LsaSpace, WordVectors

MIN_COUNT = 2  # a word that occurs once links no two contexts
MAX_CONTEXTS = 100  # for each new term
CONTEXT_WIDTH = 15
FULL_WEIGHT_LENGTH = 0.3  # of a term's mean context, relative to a single context, apart from chance


@dataclass(frozen=True, eq=False)
class Extension:
    """A background's terms followed by a corpus's new content terms.

    Attributes:
        vocabulary: All terms. Both sources weigh the same in the counts, so that a word which is frequent
            throughout the corpus, such as a character's name, does not count as rare.
        original: The background's vocabulary.
        is_name: Whether the corpus writes each of the background's terms as a name.
        contexts: The background's terms around some usages of the new terms, of shape (n_usages, n_original).
        terms: The index among the new terms of each of those usages.
    """

    vocabulary: Vocabulary
    original: Vocabulary
    is_name: np.ndarray
    contexts: sparse.csr_array
    terms: np.ndarray

    @classmethod
    def build(cls, original: Vocabulary, corpus: Corpus) -> Self:
        """Return the extension of `original` by `corpus`."""
        local, type_counts = Vocabulary.of(corpus), corpus.index.type_counts
        rows, local_rows = original.get_type_rows(corpus.tokens), local.get_type_rows(corpus.tokens)
        is_unknown = (rows < 0) & (local_rows >= 0)
        unknown_counts = np.bincount(local_rows[is_unknown], type_counts[is_unknown], len(local))
        is_new = local.is_content & (unknown_counts >= MIN_COUNT) & (original.get_rows(local.words) < 0)
        new_indices = np.where(is_new, np.cumsum(is_new) - 1, -1)
        types = np.flatnonzero(is_unknown & is_new[local_rows])
        terms = new_indices[local_rows[types]]

        counts, capital_counts = (
            np.bincount(rows + 1, weights, len(original) + 1)[1:]
            for weights in (type_counts, type_counts * corpus.tokens.types["capitalized"])
        )
        is_name = (capital_counts > MIN_NAME_SHARE * counts) & (
            corpus.language not in CAPITALIZED_NOUN_LANGUAGES
        )
        counts = np.append(counts, unknown_counts[is_new])
        counts = (counts - 1).clip(0) * max(original.counts.sum() / corpus.n_tokens, 1)
        counts += np.pad(original.counts, (0, is_new.sum()), constant_values=1)
        new_aliases = {
            alias: len(original) + int(new_indices[row])
            for alias, row in local.aliases.items()
            if is_new[row]
        }
        vocabulary = Vocabulary(
            original.words + [local.words[row] for row in np.flatnonzero(is_new)],
            counts.astype(np.int64),
            np.pad(original.is_content, (0, is_new.sum()), constant_values=True),
            new_aliases | original.aliases,
            original.form_rows,
        )

        strides = np.maximum(local.counts[local_rows[types]] // MAX_CONTEXTS, 1)
        positions, sample_counts = corpus.index.sample_positions(types, strides)
        usages = Occurrences(corpus.tokens, positions, positions + 1)
        contexts = context_terms(usages, original, CONTEXT_WIDTH, decay=0.5)
        contexts.data *= compute_rarity_weights(vocabulary)[contexts.indices]
        return cls(vocabulary, original, is_name, contexts, np.repeat(terms, sample_counts))

    def extend_encoder(self, encoder: Encoder) -> Encoder:
        """Return a copy of a background's `encoder` that also knows the new terms."""
        assert isinstance(encoder, BagEncoder | DiscriminantEncoder)
        vectors, weights = self._extend_table(encoder.vectors.vectors, encoder.term_weights)
        rarity = compute_rarity_weights(self.vocabulary)
        # A known word keeps its weight, unless it is a name, which here may have a different referent.
        rarity[: len(self.original)] /= compute_rarity_weights(self.original)
        rarity[: len(self.original)][~self.is_name] = 1
        encoder = replace(encoder, vectors=vectors, term_weights=weights * rarity)
        if isinstance(encoder, DiscriminantEncoder):
            padding = [(0, len(self.vocabulary) - len(self.original)), (0, 0)]
            return replace(encoder, positional_vectors=np.pad(encoder.positional_vectors, padding))
        return encoder

    def extend_space(self, space: LsaSpace) -> LsaSpace:
        """Return a copy of a background's `space` that also has the new terms."""
        normalized, weights = self._extend_table(space.normalized.vectors, space.term_weights)
        vectors, lengths = self._extend_table(space.vectors, space.lengths)
        vectors.vectors[len(self.original) :] *= lengths[len(self.original) :, None]
        return replace(
            space,
            vocabulary=self.vocabulary,
            vectors=vectors.vectors,
            term_weights=weights,
            normalized=normalized,
        )

    def _extend_table(self, table: np.ndarray, weights: np.ndarray) -> tuple[WordVectors, np.ndarray]:
        """Append each new term's mean context, and a weight that is lower if its contexts agree less."""
        contexts, term_count = unit_rows(self.contexts @ table), len(self.vocabulary) - len(self.original)
        has_context = contexts.any(axis=1)
        contexts[has_context] -= contexts.sum(axis=0) / (has_context.sum() + 1)  # what all of the text shares
        sums = sum_by_label(unit_rows(contexts), self.terms, term_count)
        sizes = np.bincount(self.terms, has_context, term_count)
        # The mean cosine between two contexts of a term. A term with few contexts is trusted less.
        agreement = (np.einsum("ij,ij->i", sums, sums) - sizes).clip(0) / (sizes * (sizes - 1) + 6)
        typical_weight = np.median(weights[self.original.is_content])
        new_weights = typical_weight * (np.sqrt(agreement) / FULL_WEIGHT_LENGTH).clip(0.1, 1)
        rows = round_rows(unit_rows(sums), len(table)) if len(table) >= MIN_ROWS else unit_rows(sums)
        return WordVectors(self.vocabulary, np.vstack([table, rows])), np.append(weights, new_weights).astype(
            np.float32
        )
