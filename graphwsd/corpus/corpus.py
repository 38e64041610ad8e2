"""A body of text, annotated once and indexed."""

import uuid
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import lru_cache
from importlib.resources import files
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

import numpy as np
lazy import pandas as pd
lazy from spacy.language import Language
lazy from spacy.tokens import Doc

from graphwsd.corpus.annotation.annotator import Annotator, load_annotator
from graphwsd.corpus.column_store import ColumnStore
from graphwsd.corpus.diagnostics import collect_corpus_warnings
from graphwsd.corpus.document import Document, build_documents
from graphwsd.corpus.lexicon import MIN_TOKENS_TO_CACHE_PARADIGMS, Lexicon
from graphwsd.corpus.model_cache import ModelStore
from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.readers import convert_doc, read_documents
from graphwsd.corpus.sharding import annotate_shards
from graphwsd.corpus.targets import Target
from graphwsd.corpus.tokens import Tokens
from graphwsd.corpus.usage import Usage
from graphwsd.corpus.word_classes.seed_words import has_seeds
from graphwsd.corpus.word_classes.tagger import WordClassTagger
from graphwsd.errors import GraphWsdWarning, InputError, MissingDependencyError, StorageError
from graphwsd.fileio import storage
from graphwsd.fileio.storage import PathLike
from graphwsd.notebook import Displayable


class Corpus(Displayable):
    """Documents as integer columns on disk, with an index of their words.

    >>> corpus = Corpus.from_texts(["We fished from the bank.", "Banks lend money."])
    >>> [usage.form for usage in corpus.usages("bank")]
    ['bank', 'Banks']
    """

    def __init__(self, contents: ColumnStore, annotator: Annotator, cache: Path) -> None:
        """Open a column store. Users call `read`, `from_texts`, `from_docs` and `load`."""
        self._contents, self.annotator = contents, annotator
        self.tokens, self.index = contents.tokens, contents.index
        self.stop_words = frozenset(contents.description["stop_words"])
        self.left_out: dict[str, str] = contents.description["left_out"]
        self.store = ModelStore(uuid.UUID(contents.description["id"]).hex, cache, contents.verify_once)
        self.input_paths: list[Path] = []  # what `read` has read, which no export may replace
        self._lexicon = Lexicon(self.tokens, self.index, annotator.language, self.store)

    @classmethod
    def read(
        cls,
        paths: PathLike | Iterable[PathLike],
        *,
        language: str | None = None,
        pipeline: PathLike | Language | None = None,
        format: str | None = None,
        text_field: str | None = None,
        encoding: str | None = None,
        checkpoints: PathLike | None = None,
        n_jobs: int = -1,
    ) -> Self:
        """Read a file, a directory or a list of them.

        Args:
            paths: The files and directories.
            language: A language code. The default is English, or the language of `pipeline`.
            pipeline: A trained spaCy pipeline, its name or its path. It adds tags and dependencies.
            format: The format of every file, such as "jsonl". It overrides the extension.
            text_field: The field of a record or table that holds the text.
            encoding: The encoding, if it is not UTF-8, UTF-16 or Windows-1252.
            checkpoints: A directory for finished shards, so that the same call resumes after an interruption.
            n_jobs: The number of worker processes; -1 uses all cores.
        """
        left_out: dict[str, str] = {}
        roots: list[Any] = (
            list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
        )
        documents = read_documents(
            roots, format=format, text_field=text_field, encoding=encoding, left_out=left_out
        )
        directory = Path(checkpoints).expanduser().resolve() if checkpoints else None
        corpus = cls._annotate(documents, language, pipeline, n_jobs, left_out, directory)
        corpus.input_paths = [Path(root).expanduser().resolve() for root in roots]
        return corpus

    @classmethod
    def from_texts(
        cls,
        texts: str | Iterable[str],
        *,
        metadata: Iterable[dict[str, Any]] | None = None,
        language: str | None = None,
        pipeline: PathLike | Language | None = None,
        n_jobs: int = -1,
    ) -> Self:
        """Build a corpus with one document for each string.

        Args:
            texts: A string, or an iterable of strings.
            metadata: A dictionary of JSON values, or a table row, for each text.
            language: As in `read`.
            pipeline: As in `read`.
            n_jobs: As in `read`.
        """
        documents = build_documents(texts, metadata)
        return cls._annotate(documents, language, pipeline, n_jobs, {})

    @classmethod
    def from_docs(cls, docs: Iterable[Doc], *, n_jobs: int = -1) -> Self:
        """Build a corpus from spaCy `docs`, keeping their tokens and annotation, with `n_jobs` workers."""
        remaining: Iterator[Any] = iter([docs] if hasattr(docs, "lang_") else docs)
        first: list[Any] = list(islice(remaining, 1))
        if first and not hasattr(first[0], "lang_"):
            raise InputError(
                f"Expected spaCy Docs, not {type(first[0]).__name__}. For strings use from_texts."
            )
        language = first[0].lang_ if first else None
        return cls._annotate(map(convert_doc, chain(first, remaining)), language or None, None, n_jobs, {})

    @classmethod
    def sample(cls, *, pipeline: PathLike | Language | None = None) -> Self:
        """Return a small model-written corpus, parsed if `pipeline` is given.

        It has two senses of jaguar, bank and four other words.
        """
        return cls.read(sample_path(), pipeline=pipeline)

    @classmethod
    def _annotate(
        cls,
        documents: Iterable[Document],
        language: str | None,
        pipeline: PathLike | Language | None,
        n_jobs: int,
        left_out: dict[str, str],
        checkpoints: Path | None = None,
    ) -> Self:
        annotator = Annotator.checked(language, pipeline)
        corpus = cls.from_shards(
            annotate_shards(documents, annotator, n_jobs, checkpoints), annotator, left_out
        )
        is_language_assumed = language is None and pipeline is None
        for message in collect_corpus_warnings(
            corpus.tokens, corpus.index.type_counts, left_out, is_language_assumed
        ):
            warnings.warn(message, GraphWsdWarning, stacklevel=3)
        return corpus

    @classmethod
    def from_shards(cls, shards: Iterable[Tokens], annotator: Annotator, left_out: dict[str, str]) -> Self:
        """Join the `shards` that `annotator` produced. `left_out` maps each skipped file to the reason.

        The columns live in a temporary directory until the corpus is saved.
        """
        contents = ColumnStore.build(shards, annotator, left_out)
        return cls(contents, annotator, contents.directory / "cache")

    def __add__(self, other: Corpus) -> Corpus:
        """Return a corpus with the documents of both, without annotating them again."""
        if not isinstance(other, Corpus):
            return NotImplemented
        if self.annotator != other.annotator:
            raise InputError(
                f"Cannot join corpora read with {self.annotator} and {other.annotator}. "
                "Read both with the same language and pipeline."
            )
        shards, sources = [self.tokens, other.tokens], [self._contents, other._contents]
        contents = ColumnStore.build(shards, self.annotator, self.left_out | other.left_out, sources)
        corpus = type(self)(contents, self.annotator, contents.directory / "cache")
        corpus.input_paths = self.input_paths + other.input_paths
        return corpus

    def save(self, path: PathLike) -> None:
        """Save to the directory `path`, which also caches the corpus's models."""
        if self.n_tokens >= MIN_TOKENS_TO_CACHE_PARADIGMS and not self.has_pos:
            _ = self._lexicon.paradigms  # cached now, so that the first search after loading is fast
        self.store.move_to(self._contents.save(path) / "cache")

    def verify(self) -> None:
        """Read every saved file and compare it with its checksum. `load` verifies only the small files.

        Raises:
            StorageError: A file is damaged.
        """
        self._contents.verify()

    def detect_damage(self, *, verify: bool = False) -> AbstractContextManager[None]:
        """Return a context that reports an exception caused by a damaged column as `StorageError`.

        With `verify`, the checksums are compared first, which suits a block that reads every column anyway.
        """
        if verify:
            self._contents.verify_once()
        return self._contents.detect_damage()

    @classmethod
    def load(cls, path: PathLike, *, trusted_pipeline: PathLike | None = None) -> Self:
        """Open the corpus saved at `path`. A pipeline that is no package must be `trusted_pipeline`."""
        contents = ColumnStore.load(path)
        with storage.wrap_read_errors(path):
            annotator = load_annotator(contents.description["annotator"], trusted_pipeline)
            return cls(contents, annotator, contents.directory.parent / "cache")

    def __reduce__(self) -> tuple:
        """Pickle the directory of the columns, which each worker maps itself."""
        return _reopen, (self._contents.directory, self.annotator, self.store)

    def __len__(self) -> int:
        return self.n_documents

    def __repr__(self) -> str:
        depth = ", parsed" if self.has_dependencies else ""
        return f"<Corpus: {self.n_tokens:,} tokens in {self.n_documents:,} documents, {self.language}{depth}>"

    @property
    def n_tokens(self) -> int:
        """Words and punctuation marks."""
        return len(self.tokens)

    @property
    def n_sentences(self) -> int:
        return len(self.tokens.sentence_starts) - 1

    @property
    def n_paragraphs(self) -> int:
        return len(self.tokens.paragraph_offsets)

    @property
    def n_documents(self) -> int:
        """Documents with text. The others are counted in `n_blank_documents`."""
        return int(np.count_nonzero(self.tokens.document_paragraphs))

    @property
    def n_blank_documents(self) -> int:
        return len(self.tokens.document_paragraphs) - self.n_documents

    @property
    def language(self) -> str:
        return self.annotator.language

    @property
    def has_pos(self) -> bool:
        return self.tokens.has_pos

    @property
    def has_dependencies(self) -> bool:
        return self.tokens.has_dependencies

    @property
    def word_classes(self) -> WordClassTagger:
        """A tagger of word classes, which is fitted once on this text and on any tags that it has."""
        return self._lexicon.word_classes

    def require(self, annotation: str, caller: str) -> None:
        """Raise for `caller` unless the corpus has `annotation`: "parts of speech" or "dependencies"."""
        if not {"parts of speech": self.has_pos, "dependencies": self.has_dependencies}[annotation]:
            pipeline = "en_core_web_sm" if self.language == "en" else f"{self.language}_core_news_sm"
            raise MissingDependencyError(
                f'{caller} needs {annotation}, and this corpus has none. Read it with pipeline="{pipeline}" '
                f"(--pipeline {pipeline} on the command line), or from CoNLL-U."
            )

    def resolve(self, typed: str) -> Target:
        """Return the target for the `typed` word, phrase or `lemma.pos`, with its forms in this corpus.

        Raises:
            InputError: `typed` is blank or not a string.
            MissingDependencyError: `typed` has a part of speech, and neither the corpus has tags nor its
                language seed words.
        """
        if Target.unsplit(typed).pos and not has_seeds(self.language):
            self.require("parts of speech", repr(typed))
        with self.detect_damage():
            return self._lexicon.resolve(typed)

    def attach_forms(self, target: Target) -> Target:
        """Return `target` with the `forms` and `excluded_forms` that this corpus supports."""
        return self._lexicon.attach_forms(target)

    def get_target_types(self, target: Target) -> np.ndarray:
        """Return the indices of the types that match the last word of `target`."""
        return target.get_types(self.tokens)

    def get_base_form(self, word: str) -> str:
        """Return the folded `word`, or its lemma if the corpus has it only as an inflection."""
        return self._lexicon.get_base_form(word)

    def describe_inflection(self, target: Target) -> str:
        """Return a note that names the lemma if `target` is only an inflection, and otherwise ""."""
        return self._lexicon.describe_inflection(target)

    def count_forms(self, target: str | Target) -> dict[str, int]:
        """Return the number of usages of `target` in each folded form, most frequent first."""
        with self.detect_damage():
            return self._lexicon.count_forms(target if isinstance(target, Target) else self.resolve(target))

    def find(self, target: str | Target) -> Occurrences:
        """Return every usage of `target` as token positions. A `Target` is used exactly as given."""
        with self.detect_damage():
            return self._lexicon.find(target if isinstance(target, Target) else self.resolve(target))

    def count(self, target: str) -> int:
        """Return the number of usages of `target`."""
        return len(self.find(target))

    def usages(self, target: str, limit: int | None = None) -> list[Usage]:
        """Return the usages of `target` in text order: all, or `limit` of them, evenly spread."""
        resolved = self.resolve(target)
        with self.detect_damage():
            return self.find(resolved).sample_evenly(limit).to_usages(resolved.lemma, resolved.pos)

    def word_counts(self) -> Counter[str]:
        """Return the token count of each lemma."""
        counts = np.bincount(self.type_lemmas, self.index.type_counts)
        return Counter({self.tokens.strings[lemma]: int(counts[lemma]) for lemma in np.flatnonzero(counts)})

    @property
    def type_lemmas(self) -> np.ndarray:
        """The lemma of each of `tokens.types`, corrected where the corpus does not support it."""
        return self._lexicon.type_lemmas

    @property
    def lemma_counts(self) -> np.ndarray:
        """The number of tokens with each of `tokens.strings` as lemma."""
        return self._lexicon.lemma_counts

    @property
    def form_counts(self) -> np.ndarray:
        """The number of tokens with each of `tokens.strings` as form."""
        return self._lexicon.form_counts

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each document, with its metadata and its token count."""
        with self.detect_damage():
            sizes = np.diff(self.tokens.document_starts)
            frame = pd.DataFrame(list(map(self.tokens.get_document_metadata, range(len(sizes)))))
        return frame.assign(n_tokens=sizes).rename_axis("document")


def sample_path() -> Path:
    """Return the sample's path, which an install copies from data/ into the package `graphwsd_data`."""
    return Path(str(files("graphwsd_data") / "sample.jsonl"))


@lru_cache(2)
def _open_in_worker(directory: Path, annotator: Annotator) -> Corpus:
    if not directory.is_dir():
        raise StorageError(
            f"A worker cannot see the corpus at {directory}. If that was saved over or deleted, save or load "
            "the corpus again. On a cluster, load it from storage that all workers share."
        )
    with storage.wrap_read_errors(directory):
        return Corpus(ColumnStore.read(directory), annotator, directory / "cache")


def _reopen(directory: Path, annotator: Annotator, store: ModelStore) -> Corpus:
    corpus = _open_in_worker(directory, annotator)
    corpus.store.share_directories(store)
    return corpus
