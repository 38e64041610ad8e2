"""Fit the arrays of the default encoder on the usages of a corpus's frequent words."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from graphwsd.arrays.dense import sum_by_label, unit_rows
from graphwsd.contexts.encoder import compute_rarity_weights
from graphwsd.contexts.features import (
    compute_local_features,
    compute_syntactic_features,
    compute_topic_features,
)
from graphwsd.contexts.pmi_vectors import fit_positional_vectors, fit_window_vectors
from graphwsd.contexts.projection import compute_discriminant_axes, train_contrastive_axes
from graphwsd.corpus import Corpus, Occurrences
from graphwsd.counts import Vocabulary
from graphwsd.fileio.storage import Arrays
from graphwsd.lsa import WordVectors
from graphwsd.parallel import limit_blas_threads, map_shards

MAX_DIMENSIONS = 200
DISCRIMINANT_CLASSES = 3000
DISCRIMINANT_USAGES_PER_CLASS = 25
CONTRASTIVE_CLASSES = 16_000
CONTRASTIVE_USAGES = 256_000
BATCH_SIZE = 512
METRIC_RIDGE = 2.0  # times the mean variance within a word
_CLASSES_PER_SHARD = 200
_BATCHES_PER_SHARD = 4


@dataclass(frozen=True, eq=False)
class _FeatureExtractor:
    corpus: Corpus
    vocabulary: Vocabulary
    term_weights: np.ndarray
    word_vectors: np.ndarray
    positional_vectors: np.ndarray

    def compute_blocks(self, positions: np.ndarray) -> list[np.ndarray]:
        """Return the topic, local and syntactic features of the tokens at `positions`."""
        usages = Occurrences(self.corpus.tokens, positions, positions + 1)
        return [
            compute_topic_features(usages, self.vocabulary, self.term_weights, self.word_vectors),
            compute_local_features(usages, self.vocabulary, self.positional_vectors),
            compute_syntactic_features(usages, self.vocabulary, self.positional_vectors)
            if self.corpus.has_dependencies
            else np.empty((len(usages), 0), np.float32),
        ]

    def sample_usages(self, terms: np.ndarray, counts: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        """Return about `counts` positions of each of the sorted `terms`, and their indices in `terms`."""
        type_rows = self.vocabulary.get_type_rows(self.corpus.tokens)
        types = np.flatnonzero(np.isin(type_rows, terms))
        classes = np.searchsorted(terms, type_rows[types])
        strides = np.maximum(self.vocabulary.counts[terms] // counts, 1)
        positions, sample_counts = self.corpus.index.sample_positions(types, strides[classes])
        return positions, np.repeat(classes, sample_counts)


def fit_encoder_arrays(corpus: Corpus, topics: WordVectors, n_jobs: int) -> Arrays:
    """Return the arrays of a `DiscriminantEncoder` for `corpus`, whose terms have the vectors `topics`."""
    vocabulary = topics.vocabulary
    word_vectors = np.hstack([topics.vectors, fit_window_vectors(corpus, n_jobs)])
    term_weights, positional_vectors = (
        compute_rarity_weights(vocabulary),
        fit_positional_vectors(corpus, n_jobs),
    )
    extractor = _FeatureExtractor(corpus, vocabulary, term_weights, word_vectors, positional_vectors)
    terms = np.flatnonzero(vocabulary.is_content)[:CONTRASTIVE_CLASSES]
    dimensions = min(MAX_DIMENSIONS, max(2, 2 * topics.dimensions // 3))

    with limit_blas_threads():
        mean, axes, within = _fit_discriminant(extractor, terms[:DISCRIMINANT_CLASSES], dimensions, n_jobs)
        targets = unit_rows(word_vectors[terms] @ axes[: word_vectors.shape[1]])
        axes, targets = _refine_axes(extractor, terms, mean, axes, targets, n_jobs)

        positions, _ = extractor.sample_usages(terms[:: 1 + len(terms) // 500], 4)
        topic_block, local_block, _ = extractor.compute_blocks(positions)
        cuts = np.cumsum([topic_block.shape[1], local_block.shape[1]])
        # `encode` scales the topic to length 1 after the map, so the map must leave it about that long.
        axes /= np.linalg.norm(topic_block @ axes[: cuts[0]], axis=1).mean() or 1
        topic_map, local_map, syntax_map = np.split(axes, cuts)
        mapped = word_vectors @ topic_map
        return {
            "vectors": unit_rows(mapped),
            "term_weights": term_weights * np.linalg.norm(mapped, axis=1),
            "positional_vectors": positional_vectors,
            "local_map": local_map,
            "syntax_map": syntax_map,
            "syntax_mean": mean[cuts[1] :],
            "center": mean[: cuts[1]] @ axes[: cuts[1]],
            "substitute_vectors": sum_by_label(targets, terms, terms[-1] + 1),
            "substitute_whitening": _compute_whitening(axes.T @ within @ axes),
        }


def _fit_discriminant(
    extractor: _FeatureExtractor, terms: np.ndarray, dimensions: int, n_jobs: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the feature mean, the discriminant axes of `terms`, and the covariance within a term."""

    def compute_moments(shard: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        positions, classes = extractor.sample_usages(shard, DISCRIMINANT_USAGES_PER_CLASS)
        features = np.hstack(extractor.compute_blocks(positions))
        sizes = np.bincount(classes, minlength=len(shard))
        return features.T @ features, sum_by_label(features, classes, len(shard)), sizes

    shards = np.split(terms, range(_CLASSES_PER_SHARD, len(terms), _CLASSES_PER_SHARD))
    products, sums, sizes = zip(
        *map_shards(compute_moments, shards, n_jobs=n_jobs, threads=True), strict=True
    )
    return compute_discriminant_axes(
        np.sum(products, 0, float), np.vstack(sums), np.hstack(sizes), dimensions
    )


def _refine_axes(
    extractor: _FeatureExtractor,
    terms: np.ndarray,
    mean: np.ndarray,
    axes: np.ndarray,
    targets: np.ndarray,
    n_jobs: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Train for one pass over a sample in which each term's share follows the square root of its count."""
    weights = np.sqrt(extractor.vocabulary.counts[terms])
    counts = np.ceil(CONTRASTIVE_USAGES * weights / weights.sum()).astype(np.int64)
    positions, classes = extractor.sample_usages(terms, counts)
    order = np.random.default_rng(0).permutation(len(positions))[:CONTRASTIVE_USAGES]
    batches = np.array_split(order, max(1, len(order) // BATCH_SIZE))

    def compute_batches(shard: list[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
        return [
            (np.hstack(extractor.compute_blocks(positions[rows])) - mean, classes[rows]) for rows in shard
        ]

    shards = [
        batches[start : start + _BATCHES_PER_SHARD] for start in range(0, len(batches), _BATCHES_PER_SHARD)
    ]
    prefetched = chain.from_iterable(map_shards(compute_batches, shards, n_jobs=n_jobs, threads=True))
    return train_contrastive_axes(prefetched, len(batches), axes, targets)


def _compute_whitening(covariance: np.ndarray) -> np.ndarray:
    """Return the map that damps the directions in which the usages of one word vary most."""
    variances, axes = np.linalg.eigh(covariance)
    return (axes / np.sqrt(variances.clip(0) / max(variances.mean(), 1e-12) + METRIC_RIDGE)).astype(
        np.float32
    )
