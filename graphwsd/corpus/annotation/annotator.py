"""Turn text into tokens, for corpora and for sentences to tag alike."""

import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from importlib.metadata import Distribution, entry_points
from itertools import chain
from pathlib import PureWindowsPath
from sys import intern
from typing import Any, Self

import numpy as np
lazy from spacy.language import Language

from graphwsd.arrays.ragged import factorize
from graphwsd.corpus.annotation.language import (
    SPACY_LOCK,
    find_sentence_starts,
    is_known_word,
    load_lemmatizer,
    normalize_language,
    tokenize,
)
from graphwsd.corpus.annotation.normalization import fold, normalize_paragraph
from graphwsd.corpus.annotation.paragraphs import find_paragraph_spans
from graphwsd.corpus.annotation.parser import get_pipeline_name, load_pipeline, parse
from graphwsd.corpus.annotation.sense_ids import analyze_with_sense_ids
from graphwsd.corpus.annotation.token_batch import TokenBatch, WordType
from graphwsd.corpus.document import Document
from graphwsd.corpus.tokens import PARAGRAPH, SENTENCE, STRING_FIELDS, TYPE, Tokens
from graphwsd.errors import GraphWsdWarning, InputError, StorageError
from graphwsd.fileio.storage import PathLike
from graphwsd.parallel import disable_gc

Spans = list[tuple[int, int]]
MAX_CACHED_TYPES = 600_000


@dataclass(frozen=True)
class Annotator:
    """A language, and the trained spaCy pipeline that parses it, if any.

    Args:
        language: A language code.
        pipeline: The name or path of a spaCy pipeline.
        pipeline_version: The version of `pipeline` that annotated the text.
    """

    language: str = "en"
    pipeline: str | None = None
    pipeline_version: str | None = field(default=None, compare=False)

    @classmethod
    def checked(cls, language: str | None, pipeline: PathLike | Language | None) -> Self:
        """Validate `language` and load `pipeline`, so that an error comes before any long work."""
        if pipeline is None:
            return cls(normalize_language("en" if language is None else language))
        if isinstance(pipeline, str | os.PathLike):
            name = os.fspath(pipeline)
        elif isinstance(pipeline, Language):
            name = get_pipeline_name(pipeline)
        else:
            raise InputError(
                f"pipeline must be a spaCy pipeline, its name or its path, got {pipeline!r:.60}."
            )
        nlp = load_pipeline(name)
        if language not in (None, nlp.lang):
            raise InputError(
                f"pipeline {name!r} parses {nlp.lang!r}, but language={language!r}. Omit language."
            )
        return cls(str(nlp.lang), name, nlp.meta["version"])

    @disable_gc()
    def annotate(self, documents: Sequence[Document], spans: Sequence[Spans] | None = None) -> Tokens:
        """Annotate `documents` that are all raw, or all tokenised. `spans` overrides their paragraphs."""
        spans = spans or [_get_paragraph_spans(document) for document in documents]
        texts = [
            document.text[start:end]
            for document, document_spans in zip(documents, spans, strict=True)
            for start, end in document_spans
        ]
        offsets = [start for document_spans in spans for start, _ in document_spans]
        parsed = [paragraph for document in documents for paragraph in document.paragraphs or ()]
        paragraph_counts = list(map(len, spans))
        batch = TokenBatch.from_parsed(parsed, offsets) if parsed else self._analyze(texts, paragraph_counts)
        strings, types = self._build_type_table(batch)
        text_bytes, text = _pack_strings(texts)
        metadata_bytes, metadata = _pack_strings(
            [json.dumps(document.metadata, default=str) for document in documents]
        )
        return Tokens(
            strings=strings,
            types=types,
            token_types=batch.token_types.astype(np.int32),
            token_offsets=batch.starts.astype(np.int32),
            token_lengths=(batch.ends - batch.starts).clip(max=2**16 - 1).astype(np.uint16),
            heads=batch.heads.astype(np.int16),
            breaks=_compute_breaks(batch),
            paragraph_offsets=np.array(offsets, np.int64),
            paragraph_bytes=text_bytes,
            text=text,
            document_paragraphs=np.array(paragraph_counts, np.int32),
            metadata_bytes=metadata_bytes,
            metadata=metadata,
        )

    def _analyze(self, texts: list[str], paragraph_counts: list[int]) -> TokenBatch:
        is_known = partial(is_known_word, language=self.language)
        paragraphs = [normalize_paragraph(text, is_known) for text in texts]
        edits = {index: edit for index, edit in enumerate(paragraphs) if not isinstance(edit, str)}
        texts = [paragraph if isinstance(paragraph, str) else paragraph.text for paragraph in paragraphs]
        analyze = partial(parse, self.pipeline) if self.pipeline else partial(tokenize, self.language)
        with SPACY_LOCK:
            batch = analyze_with_sense_ids(analyze, texts, paragraph_counts)
        for index, edit in edits.items():
            rows = slice(*np.searchsorted(batch.paragraphs, np.array([index, index + 1], np.int32)))
            batch.starts[rows] = edit.starts[batch.starts[rows]]
            batch.ends[rows] = edit.ends[batch.ends[rows] - 1]
        return batch

    def _build_type_table(self, batch: TokenBatch) -> tuple[list[str], np.ndarray]:
        fields = map(_get_type_fields(self.language).__getitem__, batch.types)
        strings, ids = factorize(chain([""], chain.from_iterable(fields)))
        table = np.empty((len(batch.types), len(STRING_FIELDS) + 1), "<i4")
        table[:, :-1] = ids[1:].reshape(-1, len(STRING_FIELDS))
        table[:, -1] = [word_type.form[:1].isupper() for word_type in batch.types]
        return strings, table.view(TYPE).ravel()


class _TypeFields(dict[tuple[str, ...], tuple[str, ...]]):
    """The `STRING_FIELDS` of each `WordType`, computed on first use."""

    def __init__(self, language: str) -> None:
        self._language, self._lemmatize = language, load_lemmatizer(language)

    def __missing__(self, word_type: WordType) -> tuple[str, ...]:
        if len(self) >= MAX_CACHED_TYPES:
            self.clear()
        form, lemma, pos, relation = word_type
        lemma = fold(lemma, self._language) if lemma else self._lemmatize(form)
        fields = intern(fold(form, self._language)), intern(lemma), pos, relation
        self[tuple(word_type)] = fields  # the collector stops visiting a plain tuple of strings
        return fields


_get_type_fields = cache(_TypeFields)


def _get_paragraph_spans(document: Document) -> Spans:
    if document.paragraphs is None:
        return find_paragraph_spans(document.text)
    return [(paragraph[0][0].start, paragraph[-1][-1].end) for paragraph in document.paragraphs]


def _compute_breaks(batch: TokenBatch) -> np.ndarray:
    opens_sentence = find_sentence_starts(batch) if batch.opens_sentence is None else batch.opens_sentence
    breaks = opens_sentence * np.uint8(SENTENCE)
    breaks[:1] = breaks[1:][batch.paragraphs[1:] != batch.paragraphs[:-1]] = PARAGRAPH
    return breaks


def _pack_strings(strings: list[str]) -> tuple[np.ndarray, np.ndarray]:
    encoded = [string.encode("utf-8", "surrogatepass") for string in strings]
    return np.array([len(item) for item in encoded], np.int32), np.frombuffer(b"".join(encoded), np.uint8)


def load_annotator(record: dict[str, Any], trusted_pipeline: PathLike | None) -> Annotator:
    """Return the annotator of a saved `record`. A pipeline that is no package must be `trusted_pipeline`."""
    annotator = Annotator(**record)
    if not annotator.language.isidentifier():
        raise ValueError(f"{annotator.language!r} is not a language code")
    name = annotator.pipeline
    if name is None:
        return annotator
    if trusted_pipeline is not None and _get_file_name(trusted_pipeline) == _get_file_name(name):
        return replace(annotator, pipeline=os.fspath(trusted_pipeline))
    for entry in entry_points(group="spacy_models", name=name):
        _warn_if_version_differs(annotator, entry.dist.version if entry.dist else None)
        return annotator
    if name.isidentifier() and not os.path.exists(name) and not any(Distribution.discover(name=name)):  # noqa: PTH110
        return annotator  # not installed, which matters only once there is new text to parse
    raise StorageError(
        f"The saved data names the pipeline {name!r}, which is not an installed spaCy pipeline, and loading "
        "it could run code. If you trust it, give its path as trusted_pipeline= or --pipeline."
    )


def _get_file_name(path: PathLike) -> str:
    return PureWindowsPath(path).name  # which knows both kinds of slash


def _warn_if_version_differs(annotator: Annotator, installed: str | None) -> None:
    if installed != annotator.pipeline_version:
        warnings.warn(
            f"The saved data was made with {annotator.pipeline} {annotator.pipeline_version}, and "
            f"{installed} is installed, so new text may be parsed differently. Install that version, or "
            "read the corpus again.",
            GraphWsdWarning,
            stacklevel=4,
        )
