"""Split a stream of documents into shards, and annotate them in parallel."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from graphwsd.corpus.annotation.annotator import Annotator
from graphwsd.corpus.document import Document
from graphwsd.corpus.tokens import Tokens
from graphwsd.errors import StorageError
from graphwsd.fileio import storage
from graphwsd.parallel import batch_by_size, map_shards

# A shard takes seconds to annotate, which bounds the work lost in an interruption.
SHARD_CHARACTERS = 6_000_000
PARSED_SHARD_CHARACTERS = 400_000
MIN_UNPARSED_SHARDS = 4  # to start local workers, each of which must first load spaCy
_CHARACTERS_PER_DOCUMENT = 50  # so that blank documents also fill a shard
_CHECKPOINT_VERSION = 3  # increment with any change to annotation, to invalidate existing checkpoints


def annotate_shards(
    documents: Iterable[Document], annotator: Annotator, n_jobs: int, checkpoints: Path | None = None
) -> Iterator[Tokens]:
    """Yield the annotated shards in order. With `checkpoints`, save each one there, and reuse saved ones."""
    annotate = partial(_load_or_annotate, annotator, checkpoints) if checkpoints else annotator.annotate
    shards, min_count = batch_documents(documents, annotator), get_min_shard_count(annotator)
    return map_shards(
        annotate, shards, n_jobs=n_jobs, min_shard_count=min_count, description="Annotating shards"
    )


def get_min_shard_count(annotator: Annotator) -> int:
    """Return the number of shards from which local workers are faster than one process."""
    return 2 if annotator.pipeline else MIN_UNPARSED_SHARDS


def batch_documents(documents: Iterable[Document], annotator: Annotator) -> Iterator[list[Document]]:
    """Yield shards of consecutive documents that are all raw text or all tokenized."""
    for is_raw, run in groupby(documents, lambda document: document.paragraphs is None):
        size = SHARD_CHARACTERS if is_raw and not annotator.pipeline else PARSED_SHARD_CHARACTERS
        yield from batch_by_size(run, lambda document: len(document.text) + _CHARACTERS_PER_DOCUMENT, size)


def _load_or_annotate(annotator: Annotator, checkpoints: Path, documents: list[Document]) -> Tokens:
    """Return a shard's checkpoint, or create it. Its name hashes the content, so it is never stale."""
    digest = hashlib.sha256(repr((_CHECKPOINT_VERSION, annotator)).encode())
    for document in documents:
        digest.update(json.dumps([len(document.text), document.metadata, document.paragraphs]).encode())
        digest.update(document.text.encode("utf-8", "surrogatepass"))
    path = checkpoints / digest.hexdigest()[:32]
    with suppress(StorageError):  # absent, damaged, or partly deleted
        return storage.load_saved(
            path,
            "shard",
            _CHECKPOINT_VERSION,
            lambda saved: Tokens.from_arrays(storage.read_arrays(saved.directory)),
        )
    shard = annotator.annotate(documents)
    with storage.lock_destination(path):  # two workers can receive equal shards
        shutil.rmtree(path, ignore_errors=True)
        with storage.save_atomically(path, "shard", _CHECKPOINT_VERSION) as directory:
            storage.write_arrays(directory, shard.to_arrays())
    return shard
