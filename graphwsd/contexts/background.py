"""What induction knows of a language, apart from the text that it was fitted on."""

import os
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np

from graphwsd.contexts.discriminant import DiscriminantEncoder
from graphwsd.contexts.encoder import BagEncoder, Encoder, load_encoder, serialize_encoder
from graphwsd.contexts.folding import Extension
from graphwsd.contexts.pretrained import load_pretrained_vectors
from graphwsd.contexts.quantization import pack_tables, unpack_tables
from graphwsd.corpus import Annotator, Corpus
from graphwsd.corpus.annotation.annotator import load_annotator
from graphwsd.corpus.deduplication import deduplicate_corpus
from graphwsd.corpus.word_classes.tagger import WordClassTagger
from graphwsd.counts import Vocabulary
from graphwsd.errors import InputError, MissingDependencyError
from graphwsd.fileio import storage
from graphwsd.fileio.storage import Arrays, PathLike
from graphwsd.lsa import LsaSpace, WordVectors
from graphwsd.lsa.space import MIN_COVERAGE
from graphwsd.validation import check_type

FORMAT_VERSION = 1

type Background = BackgroundModel | Corpus | PathLike


class BackgroundModel:
    """A fitted model of a corpus's words and contexts. It holds the vocabulary, and no text or metadata.

    Attributes:
        annotator: The language and pipeline that the corpus was read with.
        vocabulary: The terms that the model knows.
        word_classes: The tagger of word classes.
        is_extended: Whether the model is the result of `extend`, and so was fitted on other text.
    """

    def __init__(
        self,
        annotator: Annotator,
        vocabulary: Vocabulary,
        word_classes: WordClassTagger,
        space: LsaSpace | Callable[[], LsaSpace] | None,
        encoder: Encoder | None,
        is_extended: bool = False,
    ) -> None:
        self.is_extended = is_extended
        self.annotator, self.vocabulary, self.word_classes = annotator, vocabulary, word_classes
        self._space = space  # a function defers work that the default method does not need
        self._encoder = encoder and encoder.replace_word_classes(word_classes)

    @classmethod
    def fit(
        cls,
        corpus: Corpus,
        *,
        vectors: WordVectors | PathLike | None = None,
        space: bool = True,
        encoder: bool = True,
        n_jobs: int = -1,
    ) -> Self:
        """Fit a model on a corpus. Parts that are in the corpus's cache are not computed again.

        Args:
            corpus: The text to learn from. Repeated text counts once.
            vectors: Word vectors, or the path of a word2vec file, to use instead of the corpus's SVD.
            space: Whether to fit the LSA space. `encoder` implies it.
            encoder: Whether to fit the usage encoder of the default method.
            n_jobs: The number of cores, or -1 for all.
        """
        check_type("corpus", corpus, Corpus, "Read one with gw.Corpus.read.")
        corpus = deduplicate_corpus(corpus)
        if not space and not encoder:
            return cls(corpus.annotator, Vocabulary.of(corpus), corpus.word_classes, None, None)
        if vectors is None:
            lsa_space, cache_key = LsaSpace.fit(corpus, n_jobs=n_jobs), "lsa"
        else:
            lsa_space = LsaSpace.from_vectors(corpus, vectors)
            cache_key = lsa_space.fingerprint if encoder else ""
        fitted = DiscriminantEncoder.fit(corpus, lsa_space.normalized, cache_key, n_jobs) if encoder else None
        return cls(corpus.annotator, lsa_space.vocabulary, corpus.word_classes, lsa_space, fitted)

    @classmethod
    def from_pretrained(cls, source: PathLike | WordVectors, *, language: str = "en") -> Self:
        """Build a model from static word vectors.

        Args:
            source: A word2vec or fastText text file, or `WordVectors`. With the extra "static", also a
                model2vec directory, or a hub id such as "minishlab/potion-base-8M", which is downloaded once.
            language: The language of the text that the model is for.
        """
        annotator = Annotator.checked(language, None)
        vectors = load_pretrained_vectors(source, annotator.language)
        encoder = BagEncoder.from_vectors(vectors)
        space = LsaSpace(
            vectors.vocabulary,
            vectors.vectors,
            encoder.term_weights,
            np.empty(0, np.float32),
            vectors,
            annotator,
        )
        return cls(annotator, vectors.vocabulary, WordClassTagger.create_empty(), space, encoder)

    @cached_property
    def space(self) -> LsaSpace:
        """A vector for each term."""
        return _get_space(_require_part("space", self._space))

    @property
    def encoder(self) -> Encoder:
        """The default method's map from usages to vectors."""
        return _require_part("encoder", self._encoder)

    def __repr__(self) -> str:
        return f"<BackgroundModel: {len(self.vocabulary):,} terms, {self.annotator.language}>"

    def extend(self, corpus: Corpus) -> BackgroundModel:
        """Return a copy that also knows the words that only `corpus` has, from their contexts there."""
        _check_language(self.annotator, corpus)
        _check_coverage(self.vocabulary, corpus)
        extension, space = Extension.build(self.vocabulary, corpus), self._space
        return BackgroundModel(
            corpus.annotator,
            extension.vocabulary,
            self.word_classes if self.word_classes.is_trained else corpus.word_classes,
            None if space is None else lambda: extension.extend_space(_get_space(space)),
            self._encoder and extension.extend_encoder(self._encoder),
            is_extended=True,
        )

    def save(self, path: PathLike) -> None:
        """Save the model to the directory `path`, atomically. A large space is rounded."""
        with storage.save_atomically(path, "background", FORMAT_VERSION) as directory:
            description = {
                "annotator": serialize_annotator(self.annotator),
                "space": self._space is not None,
                "encoder": self._encoder and self._encoder.kind,
            }
            storage.write_json(directory / "background.json", description)
            arrays = (self.vocabulary if self._space is None else self.space).to_arrays()
            storage.write_arrays(directory / "space", pack_tables(arrays, is_lossy=True))
            if self._encoder is None:
                storage.write_arrays(directory / "encoder", self.word_classes.to_arrays())
            else:
                storage.write_arrays(directory / "encoder", serialize_encoder(self._encoder, is_lossy=True))

    @classmethod
    def load(cls, path: PathLike, *, trusted_pipeline: PathLike | None = None) -> BackgroundModel:
        """Load a saved model.

        Args:
            path: The directory that `save` wrote.
            trusted_pipeline: The path of the spaCy pipeline, if that is a directory and not a package.
        """

        def read_model(saved: storage.SavedData) -> BackgroundModel:
            description = storage.read_json(saved.directory / "background.json")
            annotator = load_annotator(description["annotator"], trusted_pipeline)
            arrays, encoder_arrays = (storage.read_arrays(saved.directory / n) for n in ("space", "encoder"))
            encoder = description["encoder"] and load_encoder(description["encoder"], encoder_arrays)
            vocabulary = encoder.vectors.vocabulary if encoder else Vocabulary.from_arrays(arrays)
            word_classes = encoder.word_classes if encoder else WordClassTagger.from_arrays(encoder_arrays)
            space = partial(_unpack_space, vocabulary, annotator, arrays) if description["space"] else None
            return cls(annotator, vocabulary, word_classes, space, encoder)

        return storage.load_saved(path, "background", FORMAT_VERSION, read_model)


def resolve_background(
    background: Background, corpus: Corpus, fit: Callable[[Corpus], BackgroundModel], n_jobs: int
) -> BackgroundModel:
    """Return the model that `background` stands for, extended by the words of `corpus`.

    Args:
        background: A model or a corpus, the path of a saved one, or the path of raw text.
        corpus: The text whose senses are induced.
        fit: Fits the required parts of a model, if `background` is a corpus.
        n_jobs: The number of cores, or -1 for all.

    Raises:
        InputError: `background` has another type, or another language than `corpus`.
    """
    if isinstance(background, str | os.PathLike):
        background = _open_background(background, corpus, n_jobs)
    check_type("background", background, (BackgroundModel, Corpus), "A path of either also serves.")
    _check_language(background.annotator, corpus)
    return (fit(background) if isinstance(background, Corpus) else background).extend(corpus)


def serialize_annotator(annotator: Annotator) -> dict[str, str | None]:
    """Return the stored record of `annotator`, without an absolute path."""
    return {
        "language": annotator.language,
        "pipeline": annotator.pipeline and storage.strip_absolute_path(annotator.pipeline),
        "pipeline_version": annotator.pipeline_version,
    }


def _open_background(path: PathLike, corpus: Corpus, n_jobs: int) -> BackgroundModel | Corpus:
    if not Path(path).expanduser().exists():
        raise InputError(
            f"background {os.fspath(path)!r} does not exist. For a model on a hub, use "
            "gw.BackgroundModel.from_pretrained, or `graphwsd background --pretrained`."
        )
    if not storage.has_saved_data(path):
        return Corpus.read(path, language=corpus.language, n_jobs=n_jobs)
    load = Corpus.load if storage.get_saved_kind(path) == "corpus" else BackgroundModel.load
    return load(path, trusted_pipeline=corpus.annotator.pipeline)


def _check_language(annotator: Annotator, corpus: Corpus) -> None:
    if annotator.language != corpus.language:
        raise InputError(
            f"background has the language {annotator.language!r}, and the corpus has {corpus.language!r}. "
            "Use a background of the corpus's language, or correct language= (--language)."
        )


def _check_coverage(vocabulary: Vocabulary, corpus: Corpus) -> None:
    """Raise `InputError` if `vocabulary` has too few of the content tokens of `corpus` to embed the rest."""
    local, tokens = Vocabulary.of(corpus), corpus.tokens
    counts = corpus.index.type_counts * np.append(local.is_content, False)[local.get_type_rows(tokens)]
    known_count = counts[vocabulary.get_type_rows(tokens) >= 0].sum()
    if known_count < MIN_COVERAGE * counts.sum():
        raise InputError(
            f"background covers {known_count / counts.sum():.1%} of the corpus's content tokens, below "
            f"{MIN_COVERAGE:.0%}. Use a larger background of the corpus's language, or vectors keyed by "
            f"plain words (got {vocabulary.words[:3]})."
        )


def _get_space(space: LsaSpace | Callable[[], LsaSpace]) -> LsaSpace:
    return space if isinstance(space, LsaSpace) else space()


def _unpack_space(vocabulary: Vocabulary, annotator: Annotator, arrays: Arrays) -> LsaSpace:
    return LsaSpace.assemble(vocabulary, annotator, unpack_tables(arrays))


def _require_part[Part](name: str, part: Part | None) -> Part:
    if part is None:
        raise MissingDependencyError(
            f"This background model has no {name}. Pass {name}=True to BackgroundModel.fit, or add {name!r} "
            "to the method's requirements."
        )
    return part
