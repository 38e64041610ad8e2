"""Martin's sentclustering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from graphwsd.arrays.dense import renumber_labels
from graphwsd.clustering.centroids import centroids, reassign_small_clusters, silhouette
from graphwsd.clustering.semantic_mean import semantic_mean_clusters
from graphwsd.clustering.standard import sample_rows
from graphwsd.contexts import BackgroundModel, BagEncoder, Encoder
from graphwsd.corpus import Corpus
from graphwsd.corpus.document import build_documents
from graphwsd.errors import InputError
from graphwsd.lsa import IMPORTANT_BELOW
from graphwsd.lsa.importance import compute_token_civ
from graphwsd.methods.semantic_mean import SemanticMeanMethod
from graphwsd.senses import NO_SENSE, Discovery, Word
from graphwsd.senses.cue_words import find_cue_words
from graphwsd.senses.tagging.matcher import Matcher
from graphwsd.validation import check_range

MAX_SENTENCES = 1000
LARGE_SHARE = 2 / 3  # a cluster with more of the sentences may mix senses
_QUANTILES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]


@dataclass(frozen=True)
class Sentclustering(SemanticMeanMethod):
    """Senses as semantic mean clusters of the sentences that hold a word (Martin, 2018).

    With `important_only`, clusters come from the sentences in which the word is important. `split` gives a
    large cluster a second pass. A cluster with less than `min_share` of the sentences is dissolved. `seeds`
    start clusters from labelled sentences: {"bank": {"river": ["We fished from the bank."]}}.
    """

    name = "sentclustering"

    important_only: bool = False
    split: bool = True
    min_share: float = 0.05
    seeds: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("min_share", self.min_share, 0, 1)
        if not isinstance(self.seeds, Mapping) or not all(
            isinstance(s, Mapping) for s in self.seeds.values()
        ):
            raise InputError(
                'Seeds go by word, then by sense. Give them as {"bank": {"river": [sentences]}}.'
            )

    def build_encoder(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Encoder:
        return BagEncoder(self.get_term_vectors(background), background.space.term_weights, sentence=True)

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        names, seed_vectors, seed_labels = self._encode_seeds(word, corpus)
        selected = self._select_usages(word)
        if not len(selected):
            return Discovery()
        items = np.vstack([seed_vectors, word.vectors[selected]])
        seeds = np.append(seed_labels, np.full(len(selected), NO_SENSE))
        min_size = self.min_share * len(items)
        item_labels = self._cluster_items(items, seeds, min_size)
        if self.split:
            item_labels = self._split_large_cluster(items, seeds, item_labels, min_size)
        means = centroids(items, item_labels)
        labels = np.where(word.has_evidence, (word.vectors @ means.T).argmax(axis=1), NO_SENSE)
        if not names:
            return Discovery(labels, prototypes=means)
        cues = find_cue_words(word, labels, means)
        for name, sense in zip(
            names, item_labels[np.searchsorted(seed_labels, range(len(names)))], strict=True
        ):
            cues[sense] = list(dict.fromkeys([name, *cues[sense]]))
        return Discovery(labels, cues, means)

    def _select_usages(self, word: Word) -> np.ndarray:
        """Return the indices of the usages to cluster, in random order."""
        usable = np.flatnonzero(word.has_evidence)
        if self.important_only:
            space, occurrences = word.background.space, word.occurrences[usable]
            usable = usable[
                compute_token_civ(space, occurrences.tokens, occurrences.ends - 1) < IMPORTANT_BELOW
            ]
        return usable[sample_rows(len(usable), word.seed, MAX_SENTENCES)]

    def _cluster_items(self, items: np.ndarray, seeds: np.ndarray, min_size: float) -> np.ndarray:
        trials = (
            semantic_mean_clusters(items, cut, seeds) for cut in self.list_thresholds(items, _QUANTILES)
        )
        candidates = (
            reassign_small_clusters(items, labels, min_size, spared=labels[seeds >= 0]) for labels in trials
        )
        return max(candidates, key=partial(silhouette, items))

    def _split_large_cluster(
        self, items: np.ndarray, seeds: np.ndarray, labels: np.ndarray, min_size: float
    ) -> np.ndarray:
        """Cluster a large cluster again, at a threshold of its own, and keep the parts if they fit better."""
        large = labels == np.bincount(labels).argmax()
        if large.mean() <= LARGE_SHARE:
            return labels
        inner_seeds = np.minimum(seeds[large], 0)  # a cluster holds the seeds of one sense at most
        parts = labels + len(labels)
        parts[large] = replace(self, threshold=None)._cluster_items(items[large], inner_seeds, min_size)
        return max(labels, renumber_labels(parts), key=partial(silhouette, items))

    def _encode_seeds(self, word: Word, corpus: Corpus) -> tuple[list[str], np.ndarray, np.ndarray]:
        """Return the names of the word's seeded senses, and each seed's vector and sense."""
        senses = self.seeds.get(word.key) or self.seeds.get(word.target.lemma) or {}
        vectors, labels = [word.vectors[:0]], []
        for index, (name, sentences) in enumerate(senses.items()):
            tokens = corpus.annotator.annotate(list(build_documents(sentences)))
            occurrences = Matcher([word.target]).find(tokens)[0]
            encoded = replace(word, occurrences=occurrences).vectors
            if not encoded.any():
                raise InputError(
                    f"No seed for {name!r} has both {word.key!r} and a known word. Give one that has."
                )
            vectors.append(encoded[encoded.any(axis=1)])
            labels += [index] * len(vectors[-1])
        return list(map(str, senses)), np.vstack(vectors), np.array(labels, np.int64)
