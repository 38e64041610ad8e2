"""What needs no trained model: a language's tokenizer, lemmas, stop words and sentence ends."""

import re
import threading
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter

import numpy as np
lazy import simplemma
lazy import spacy
lazy from simplemma.strategies import DefaultStrategy
lazy from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
lazy from spacy.language import Language
lazy from spacy.pipeline import Sentencizer
lazy from spacy.tokenizer import Tokenizer

from graphwsd.corpus.annotation.normalization import DOTLESS_I_LANGUAGES, fold, remove_typography
from graphwsd.corpus.annotation.token_batch import TokenBatch
from graphwsd.corpus.annotation.tokenizer import FOOTNOTE_MARK, ChunkTokenizer, extend_language
from graphwsd.errors import InputError, MissingDependencyError

UNSPACED_LANGUAGES = ("zh", "ja", "th")
# spaCy stores every string that it processes. Above this count, a new tokenizer keeps memory bounded.
MAX_CACHED_STRINGS = 1_500_000
# A pipeline's caches and vocabulary are not thread-safe.
SPACY_LOCK = threading.RLock()
_DICTIONARY_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs"}
_FOOTNOTE_MARK = re.compile(FOOTNOTE_MARK)
_TERMINATOR, _CLOSER = 1, 2


def normalize_language(language: str) -> str:
    """Return the standard code of `language`, or raise `InputError` if spaCy and simplemma lack it."""
    code = _get_language_class(language).lang
    return language if code == "xx" and get_dictionary_code(language) else str(code)


def get_dictionary_code(language: str) -> str | None:
    """Return simplemma's code for `language`, or None if it has no dictionary."""
    code = _DICTIONARY_CODES.get(language, language)
    return code if code in SUPPORTED_LANGUAGES else None


def _get_language_class(language: str) -> type[Language]:
    """Return spaCy's class for `language`: the multilingual one if only simplemma knows the language."""
    try:
        return spacy.util.get_lang_class(language)
    except (ImportError, TypeError) as error:
        if isinstance(language, str) and get_dictionary_code(language):
            return spacy.util.get_lang_class("xx")
        raise InputError(
            f"language must be a code such as 'en', 'nl' or 'ru', got {language!r}. Pass 'xx' for any "
            "other language that puts spaces between words."
        ) from error


@cache
def load_blank_pipeline(language: str) -> Language:
    """Return a spaCy pipeline that only tokenizes `language`."""
    # By default spaCy splits Chinese into single characters.
    config = {"nlp": {"tokenizer": {"segmenter": "jieba"}}} if language == "zh" else {}
    try:
        nlp = extend_language(_get_language_class(language)).from_config(config)
    except ImportError as error:
        raise MissingDependencyError(f"Tokenizing {language!r} requires a package. {error}") from error
    # These attributes are never read, and they triple the cost of a new word.
    nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    if type(nlp.tokenizer) is Tokenizer:
        nlp.tokenizer.max_cache_size = MAX_CACHED_STRINGS  # type: ignore[attr-defined]
    return nlp


def tokenize(language: str, paragraphs: Sequence[str]) -> TokenBatch:
    """Return the tokens of `paragraphs`, without lemmas or tags."""
    with SPACY_LOCK:
        nlp, tokenizer = load_blank_pipeline(language), _load_chunk_tokenizer(language)
        batch = _segment(nlp, paragraphs) if tokenizer is None else tokenizer(paragraphs)
        if len(nlp.vocab.strings) + len(tokenizer or ()) > MAX_CACHED_STRINGS:
            load_blank_pipeline.cache_clear()
            _load_chunk_tokenizer.cache_clear()
    return batch


@cache
def _load_chunk_tokenizer(language: str) -> ChunkTokenizer | None:
    """Return None for a language whose segmenter finds words from their context."""
    tokenizer = load_blank_pipeline(language).tokenizer
    return ChunkTokenizer(tokenizer, by_shape=language == "en") if type(tokenizer) is Tokenizer else None


def _segment(nlp: Language, paragraphs: Sequence[str]) -> TokenBatch:
    arrays = [nlp.tokenizer(paragraph).to_array(["ORTH", "IDX"]) for paragraph in paragraphs]
    table = np.concatenate([np.empty((0, 2), np.uint64), *arrays])
    return TokenBatch.from_spacy(
        nlp.vocab.strings, table[:, :1], table[:, 1], [len(array) for array in arrays]
    )


@cache
def load_lemmatizer(language: str) -> Callable[[str], str]:
    """Return a function from a word to its folded lemma, or to the folded word without a dictionary."""
    code = get_dictionary_code(language)
    if code is None:
        return lambda word: fold(word, language)
    get_lemma = DefaultStrategy().get_lemma  # `Lemmatizer` adds only argument checks and a cache

    def lemmatize(word: str) -> str:
        if language in DOTLESS_I_LANGUAGES:  # simplemma lowers "I" to "i"
            word = fold(word, language)
        elif not word.isascii():
            word = unicodedata.normalize("NFC", remove_typography(word))
        return fold((word.strip() and get_lemma(word, code)) or word, language)

    return lemmatize


def is_known_word(word: str, language: str) -> bool:
    """Return whether `word` is in the dictionary of `language`."""
    code = get_dictionary_code(language)
    return code is not None and simplemma.is_known(fold(word, language), code)


@cache
def load_stop_words(language: str) -> frozenset[str]:
    """Return spaCy's stop words for `language`, folded."""
    return frozenset(fold(word, language) for word in _get_language_class(language).Defaults.stop_words)


def find_sentence_starts(batch: TokenBatch) -> np.ndarray:
    """Return a mask of the tokens after a terminator and its attached quotes, brackets and footnote marks."""
    forms = map(attrgetter("form"), batch.types)
    type_roles = [0 if form.isalpha() else _classify_mark(form) for form in forms]
    roles = np.array(type_roles, np.int8)[batch.token_types]
    is_attached = roles == _CLOSER
    is_attached[1:] &= batch.starts[1:] == batch.ends[:-1]
    positions = np.flatnonzero(~is_attached)
    is_terminator = roles[positions] == _TERMINATOR
    is_start = np.zeros(len(roles), bool)
    is_start[positions[1:][is_terminator[:-1] & ~is_terminator[1:]]] = True
    return is_start


def _classify_mark(form: str) -> int:
    if len(form) == 1 and (role := _classify_character(form)):
        return role
    return _CLOSER if _FOOTNOTE_MARK.fullmatch(form) else 0


@cache
def _classify_character(character: str) -> int:
    if character in Sentencizer.default_punct_chars:
        return _TERMINATOR
    return _CLOSER if unicodedata.category(character) in ("Pe", "Pf", "Pi", "Po") else 0
