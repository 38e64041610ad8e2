"""A background's word vectors from a static embedding model or a word2vec file."""

import os
import re
from pathlib import Path

import numpy as np

from graphwsd.arrays.dense import center_unit_rows, unit_rows
from graphwsd.contexts.quantization import round_tables
from graphwsd.corpus import fold
from graphwsd.corpus.annotation.language import (
    get_dictionary_code,
    is_known_word,
    load_lemmatizer,
    load_stop_words,
)
from graphwsd.counts import Vocabulary
from graphwsd.counts.vocabulary import MAX_TERMS, is_word
from graphwsd.errors import InputError
from graphwsd.fileio.storage import PathLike
from graphwsd.lsa import WordVectors
from graphwsd.validation import check_type, import_extra

ASSUMED_TOKENS = 50_000_000  # for counts by Zipf's law: the sources list their words by frequency
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_VECTOR_FILE_SUFFIXES = {".vec", ".txt", ".bin", ".gz"}


def load_pretrained_vectors(source: PathLike | WordVectors, language: str) -> WordVectors:
    """Return centred unit vectors for the lemmas of `language` that `source` has as whole words."""
    if not isinstance(source, WordVectors):
        check_type("source", source, (str, os.PathLike), "Give a hub id, a directory or a word2vec file.")
        path = Path(source).expanduser()
        source = WordVectors.read(path) if path.is_file() else _read_static_model(path)
    rows = _select_lemma_rows(source.words, language)
    stop_words = load_stop_words(language)
    words = [fold(source.words[row], language) for row in rows.values()]  # as written, not as lemmatized
    is_content = np.array([word not in stop_words for word in words], bool)
    if not is_content.any():
        raise InputError(f"source has no content words of language {language!r}, got {source.words[:3]}.")
    counts = ASSUMED_TOKENS / 10 / (np.arange(len(rows)) + 3)
    vectors = center_unit_rows(source.vectors[list(rows.values())] * is_content[:, None])
    aliases = {lemma: index for index, lemma in enumerate(rows) if lemma != words[index]}
    vocabulary = Vocabulary(words, counts.astype(np.int64), is_content & vectors.any(axis=1), aliases)
    return WordVectors(vocabulary, round_tables({"vectors": unit_rows(vectors)})["vectors"])


def _read_static_model(path: Path) -> WordVectors:
    """Return the vectors of the tokens of a model2vec model that are whole words."""
    name = str(path) if path.is_dir() else path.as_posix()
    if not path.is_dir() and (not _HUB_ID.fullmatch(name) or path.suffix in _VECTOR_FILE_SUFFIXES):
        raise InputError(
            f"source {name!r} is no file, no directory, and no hub id such as 'minishlab/potion-base-8M'."
        )
    model2vec = import_extra("model2vec", "static")
    try:
        model = model2vec.StaticModel.from_pretrained(name, force_download=False)
    except Exception as error:  # the hub client, the tokenizer and safetensors have unrelated error types
        raise InputError(f"Cannot load the static embedding model {name!r}: {error}") from error
    tokens = model.tokenizer.decode_batch([[index] for index in range(len(model.tokens))])
    words = list(filter(is_word, dict.fromkeys(token.strip() for token in tokens)))
    words = [word for word, ids in zip(words, model.tokenize(words), strict=True) if len(ids) == 1]
    return WordVectors.from_words(words, model.encode(words))


def _select_lemma_rows(words: list[str], language: str) -> dict[str, int]:
    """Map up to `MAX_TERMS` lemmas to the index in `words` of the lemma itself, or else of its first form."""
    lemmatize = load_lemmatizer(language)
    # A multilingual model has more words than fit, and most are of other languages.
    is_filtered = len(words) > MAX_TERMS and get_dictionary_code(language) is not None
    rows: dict[str, int] = {}
    own_rows: dict[str, int] = {}
    for row, word in enumerate(words):
        if len(rows) < MAX_TERMS and is_word(word) and (not is_filtered or is_known_word(word, language)):
            rows.setdefault(lemma := lemmatize(word), row)
            if fold(word, language) == lemma:
                own_rows.setdefault(lemma, row)
    return rows | own_rows
