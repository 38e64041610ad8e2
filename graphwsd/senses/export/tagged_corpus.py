"""Write any amount of text with its senses. Workers tag and format a shard, and return its bytes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from graphwsd.arrays.byte_strings import ByteStrings
from graphwsd.contexts.sharing import SharedTask
from graphwsd.corpus import Annotator, Corpus, Tokens
from graphwsd.corpus.document import Document, build_documents
from graphwsd.corpus.sharding import batch_documents, get_min_shard_count
from graphwsd.errors import InputError
from graphwsd.fileio.formats import get_extension_format, normalize_format
from graphwsd.fileio.input_protection import check_not_input
from graphwsd.fileio.output import check_output, open_output
from graphwsd.fileio.storage import PathLike
from graphwsd.parallel import map_shards
from graphwsd.senses.export import tagged_conllu, tagged_text
from graphwsd.senses.export.tagged_shard import SenseTable, TaggedShard
from graphwsd.senses.sense import WordSenses
from graphwsd.senses.tagging.scorer import score_occurrences
from graphwsd.senses.tagging.tag import TAGGED
from graphwsd.senses.tagging.tagger import Predictor

SHARD_TOKENS = 100_000  # the columns of CoNLL-U take about 500 bytes for each
_MIN_CORPUS_SHARDS = 20  # fewer do not amortize worker startup
_FORMATTERS = {
    "text": (tagged_text.format_text_label, tagged_text.format_text),
    "jsonl": (tagged_text.format_json_label, tagged_text.format_json_lines),
    "conllu": (tagged_conllu.format_conllu_label, tagged_conllu.format_conllu),
}


def resolve_tagged_format(path: PathLike, format: str | None) -> str:
    """Return `format`, or else the format of the extension of `path`: "text", "jsonl" or "conllu"."""
    name = normalize_format(format) or get_extension_format(Path(path))
    if name not in _FORMATTERS:
        raise InputError(
            f"Cannot write tagged text to {path}{f' as {format!r}' if format else ''}. End its name in .txt, "
            f".jsonl or .conllu, or pass format= (--output-format) with one of {', '.join(_FORMATTERS)}."
        )
    return name


@dataclass(frozen=True, eq=False)
class TaggedWriter:
    """Tags documents with `predictor`, and formats them with `format_shard`."""

    predictor: Predictor
    table: SenseTable
    labels: ByteStrings  # for each row of `table`
    format_shard: Callable[[TaggedShard], bytes]
    abstain: bool

    @classmethod
    def create(
        cls, entries: Iterable[WordSenses], predictor: Predictor, format: str, abstain: bool, subsenses: bool
    ) -> TaggedWriter:
        """Return a writer for the arguments of `Inventory.write_tagged`."""
        table, (format_label, format_shard) = SenseTable.from_entries(entries), _FORMATTERS[format]
        has_subsenses = subsenses or format != "text"
        labels = (format_label(sense, subsense if has_subsenses else None) for sense, subsense in table.ids)
        # Without the ids, the table is quick to send to a worker.
        return cls(predictor, table._replace(ids=[]), ByteStrings.from_strings(labels), format_shard, abstain)

    def write_corpus(self, corpus: Corpus, path: PathLike, n_jobs: int) -> None:
        """Write `corpus` to `path`, with its own annotation."""
        check_not_input("path", path, corpus.input_paths)
        task: SharedTask[range, bytes] = SharedTask(
            lambda documents: self._format_documents(corpus.tokens, documents, 0)
        )
        with corpus.detect_damage(verify=True):
            _write_shards(task, _split_documents(corpus.tokens), path, n_jobs, _MIN_CORPUS_SHARDS)

    def write_texts(
        self, texts: Iterable[str | Document], annotator: Annotator, path: PathLike, n_jobs: int
    ) -> None:
        """Annotate `texts` with `annotator`, and write them to `path`."""
        if isinstance(texts, str):
            raise InputError(
                f"corpus must be a Corpus or a list of texts, got the string {texts!r:.40}. To read files, "
                "use Corpus.read."
            )

        def format_batch(batch: tuple[int, list[Document]]) -> bytes:
            tokens = annotator.annotate(batch[1])
            return b"".join(
                self._format_documents(tokens, part, batch[0]) for part in _split_documents(tokens)
            )

        batches = _enumerate_batches(batch_documents(build_documents(texts), annotator))
        _write_shards(SharedTask(format_batch), batches, path, n_jobs, get_min_shard_count(annotator))

    def _format_documents(self, tokens: Tokens, documents: range, document_offset: int) -> bytes:
        bounds = tokens.document_starts[[documents.start, documents.stop]]
        usages, entry_indices = self.predictor.match_targets(tokens, *bounds)
        predictions = score_occurrences(self.predictor.scorer, usages, entry_indices)
        rows = np.flatnonzero((predictions.statuses == TAGGED) | (not self.abstain))
        labels = self.labels[self.table.get_rows(predictions)[rows]]
        first_number = document_offset + documents.start
        return self.format_shard(
            TaggedShard(tokens, documents, first_number, usages[rows], labels, predictions.confidences[rows])
        )


def _split_documents(tokens: Tokens) -> list[range]:
    """Return ranges of documents of about `SHARD_TOKENS` tokens each."""
    _, starts = np.unique(tokens.document_starts[:-1] // SHARD_TOKENS, return_index=True)
    return [range(*bounds) for bounds in pairwise([*starts.tolist(), len(tokens.document_paragraphs)])]


def _enumerate_batches(batches: Iterable[list[Document]]) -> Iterator[tuple[int, list[Document]]]:
    """Yield each batch after the index of its first document."""
    index = 0
    for batch in batches:
        yield index, batch
        index += len(batch)


def _write_shards(task: SharedTask, shards: Iterable, path: PathLike, n_jobs: int, min_count: int) -> None:
    check_output(path)
    results = map_shards(task, shards, n_jobs=n_jobs, min_shard_count=min_count, description="Tagging shards")
    with open_output(path, compress=True) as stream:
        for data in results:
            stream.write(data)
