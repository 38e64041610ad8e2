"""Tag any amount of text, a shard at a time. Workers match and score the usages, and return arrays."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from graphwsd.contexts.sharing import SharedTask
from graphwsd.corpus import Annotator, Corpus
from graphwsd.corpus.document import Document
from graphwsd.corpus.sharding import batch_documents, get_min_shard_count
from graphwsd.parallel import map_shards
from graphwsd.senses.tagging.tag import Tags
from graphwsd.senses.tagging.tagger import Predictor, TagBatch, Tagger

SHARD_TOKENS = 500_000
MIN_CORPUS_SHARDS = 4  # fewer do not amortize worker startup


def tag_texts(
    tagger: Tagger, annotator: Annotator, documents: Iterable[Document], abstain: bool, n_jobs: int
) -> Iterator[Tags]:
    """Annotate `documents`, and yield the tags of each."""
    pending: deque[list[Document]] = deque()

    def read_shards() -> Iterator[list[Document]]:
        for shard in batch_documents(documents, annotator):
            pending.append(shard)
            yield shard

    task, min_shards = (
        SharedTask(partial(_predict_texts, tagger.predictor, annotator)),
        get_min_shard_count(annotator),
    )
    for batch in map_shards(
        task, read_shards(), n_jobs=n_jobs, min_shard_count=min_shards, description="Tagging shards"
    ):
        yield from _build_document_tags(tagger, batch, pending.popleft(), abstain)


def tag_corpus(tagger: Tagger, corpus: Corpus, abstain: bool, n_jobs: int) -> Iterator[Tags]:
    """Yield the tags of each document of `corpus`, using its annotation."""
    tokens = corpus.tokens
    task = SharedTask(partial(_predict_corpus, tagger.predictor, corpus))
    with corpus.detect_damage(verify=True):
        _, starts = np.unique(tokens.document_starts[:-1] // SHARD_TOKENS, return_index=True)
        shards = list(pairwise([*starts.tolist(), len(tokens.document_paragraphs)]))
        batches = map_shards(
            task, shards, n_jobs=n_jobs, min_shard_count=MIN_CORPUS_SHARDS, description="Tagging shards"
        )
        for batch, shard in zip(batches, shards, strict=True):
            documents = [
                Document(tokens.get_document_text(i), tokens.get_document_metadata(i)) for i in range(*shard)
            ]
            yield from _build_document_tags(tagger, batch, documents, abstain)


def _predict_texts(predictor: Predictor, annotator: Annotator, documents: list[Document]) -> TagBatch:
    return predictor.predict_documents(annotator.annotate(documents), 0, len(documents))


def _predict_corpus(predictor: Predictor, corpus: Corpus, shard: tuple[int, int]) -> TagBatch:
    return predictor.predict_documents(corpus.tokens, *shard)


def _build_document_tags(
    tagger: Tagger, batch: TagBatch, documents: list[Document], abstain: bool
) -> Iterator[Tags]:
    texts = [document.text for document in documents]
    for tags, document in zip(tagger.build_tags(batch, texts, abstain), documents, strict=True):
        tags.metadata = document.metadata
        yield tags
