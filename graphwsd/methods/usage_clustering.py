"""Any clusterer on any representation of the usages."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from graphwsd.arrays.dense import renumber_labels
from graphwsd.clustering.clusterers import CLUSTERERS, find_clusters
from graphwsd.contexts import BackgroundModel, Encoder
from graphwsd.contexts.embeddings import EmbeddingEncoder
from graphwsd.contexts.neural import UsageModel
from graphwsd.corpus import Corpus
from graphwsd.errors import InputError
from graphwsd.methods.base import Method, Requirement
from graphwsd.methods.cluster_merging import merge_usage_clusters
from graphwsd.methods.embeddings import select_representation
from graphwsd.methods.usage_graph import UsageGraph
from graphwsd.senses import NO_SENSE, Discovery, Word
from graphwsd.validation import check_choice, check_integer, check_range

REPRESENTATIONS = ("default", "lsa", "transformer", "embeddings")

type Representation = str | os.PathLike | UsageModel


@dataclass(frozen=True)
class UsageClustering(Method):
    """A standard graph or vector clusterer on a representation of the usages, by default without merging.

    Args:
        clusterer: Any of `clustering.CLUSTERERS`.
        representation: "default" (the default method's encoder), "lsa" (a bag of LSA vectors), "transformer"
            (BERT), a model's `owner/name` or directory, a function from usages to vectors, or "embeddings".
            None means "embeddings" if those are given, and otherwise "default".
        merge: Clusters whose usages have at least this similarity become one sense. None disables merging.
        neighbor_count: The number of neighbours of each usage, for a graph clusterer.
    """

    name = "usage-clustering"

    clusterer: str = "leiden"
    representation: Representation | None = None
    merge: float | None = None
    neighbor_count: int = 12

    def __post_init__(self) -> None:
        check_choice("clusterer", self.clusterer, CLUSTERERS)
        check_integer("neighbor_count", self.neighbor_count)
        if self.merge is not None:
            check_range("merge", self.merge, 0, 1, ", or None not to merge")
        if self.representation is not None and not _is_model(self.representation):
            check_choice("representation (or a model's owner/name)", self.representation, REPRESENTATIONS)

    @property
    def encoding_method(self) -> UsageGraph | None:
        """The default method with the same encoder, or None for "lsa". It describes senses of embeddings."""
        match self.representation:
            case "lsa":
                return None
            case None | "default" | "embeddings":
                return UsageGraph(vectors=self.vectors)
            case model:
                return UsageGraph(neural=True if model == "transformer" else model, vectors=self.vectors)

    @property
    def max_usages(self) -> int:
        return method.max_usages if (method := self.encoding_method) else super().max_usages

    @property
    def requirements(self) -> set[Requirement]:
        return method.requirements if (method := self.encoding_method) else super().requirements

    def build_encoder(self, background: BackgroundModel, corpus: Corpus, n_jobs: int) -> Encoder:
        if method := self.encoding_method:
            return method.build_encoder(background, corpus, n_jobs)
        return super().build_encoder(background, corpus, n_jobs)

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        if self.representation == "embeddings" and not isinstance(word.encoder, EmbeddingEncoder):
            raise InputError('representation="embeddings" requires your vectors. Pass embeddings= as well.')
        labels = np.full(len(word), NO_SENSE)
        if len(vectors := select_representation(word)):
            clusters = find_clusters(vectors, self.clusterer, word.seed, neighbor_count=self.neighbor_count)
            if self.merge is not None:
                vectors = select_representation(word, is_adapted=True)
                documents = word.documents[word.has_evidence]
                clusters, _ = merge_usage_clusters(
                    vectors, clusters, documents, clusters.max() + 1, self.merge
                )
            labels[word.has_evidence] = renumber_labels(clusters)
        return Discovery(labels)


def _is_model(representation: object) -> bool:
    """Return whether `representation` is a function, a directory or a hub id. A misspelled name is none."""
    if isinstance(representation, str):
        return "/" in representation or (bool(representation) and Path(representation).is_dir())
    return isinstance(representation, os.PathLike) or callable(representation)
