"""A coarse classification of tokens, by which patterns and example sentences are judged."""

from enum import IntEnum
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from graphwsd.contexts import WORD_CLASSES
from graphwsd.corpus import Tokens
from graphwsd.corpus.lexicon import CAPITALIZED_NOUN_LANGUAGES
from graphwsd.corpus.word_classes.tagger import WordClassTagger
from graphwsd.counts import Vocabulary
from graphwsd.senses.word_sample import WordSample


class TokenKind(IntEnum):
    """The kinds up to `FUNCTION` are words of the vocabulary."""

    CONTENT = 0
    FUNCTION = 1
    UNKNOWN = 2
    NUMBER = 3
    HYPHEN = 4
    PUNCTUATION = 5
    TERMINATOR = 6
    BRACKET = 7
    MARKUP = 8


class FunctionWords(NamedTuple):
    """The function words of a language that can bound a pattern. Each field is separated by spaces."""

    prepositions: str = ""
    particles: str = ""  # of phrasal or separable verbs
    name_links: str = ""  # the lower-case words inside a name, as in "Bank of England"
    has_final_particles: bool = False  # whether a particle ends its clause, rather than following its verb


FUNCTION_WORDS = {
    "en": FunctionWords(
        "about above across after against along among around as at before behind below between beyond by "
        "during for from in into of off on onto over per through to toward towards under upon with within "
        "without",
        "apart aside away back down forth off out over together up",
        "de for of",
    ),
    "de": FunctionWords(
        "als am an ans auf aufs aus außer bei beim durch für gegen im in ins mit nach ohne über um unter vom "
        "von vor wegen zu zum zur zwischen",
        "ab an auf aus bei dar durch ein fest fort her heraus hervor hin hinzu los mit nach nieder statt "
        "teil über um vor weg zu zurück zusammen",
        "am der des für von",
        has_final_particles=True,
    ),
    "nl": FunctionWords(
        "aan als bij door in met naar om onder op over per te tegen ten ter tot tussen uit van voor zonder",
        "aan af bij door in mee na neer om op over plaats samen terug toe uit vast voor weg",
        "der van voor",
        has_final_particles=True,
    ),
    "ru": FunctionWords("без в во для до за из к ко на над о об от по под при про с со у через"),
    "fr": FunctionWords(
        "à au aux avec chez contre dans de des du en par pour sans sous sur", "", "de des du"
    ),
    "es": FunctionWords("a al bajo con contra de del desde en entre para por sin sobre", "", "de del"),
    "it": FunctionWords("a al alla con da dal del della di in nel nella per senza su", "", "del della di"),
    "pt": FunctionWords("à ao com contra da de do em entre na no para por sem sob sobre", "", "da de do"),
}

_SYMBOLS = {
    TokenKind.HYPHEN: "-",
    TokenKind.PUNCTUATION: ", ' ’",
    TokenKind.TERMINATOR: ". ! ? 。 ！ ？ । ؟",
    TokenKind.BRACKET: '( ) " “ ” „ « » ‘ ; : — – --',
    TokenKind.MARKUP: "[ ] { } < > | = * # _ \\ / ^ ~ • · … ... @",
}
_MIN_NAME_SHARE = 0.6  # of capitalized tokens
_MIN_NAME_PROBABILITY = 0.75  # "river" is part of a name about as often as not

_type_kinds: WeakKeyDictionary[Tokens, tuple[Vocabulary, np.ndarray]] = WeakKeyDictionary()
_term_classes: WeakKeyDictionary[WordClassTagger, tuple[Vocabulary, np.ndarray]] = WeakKeyDictionary()
_capitalized_terms: WeakKeyDictionary[Tokens, tuple[Vocabulary, np.ndarray]] = WeakKeyDictionary()


def get_type_kinds(tokens: Tokens, vocabulary: Vocabulary) -> np.ndarray:
    """Return the `TokenKind` of each type of `tokens`."""
    if _type_kinds.get(tokens, (None,))[0] is not vocabulary:
        rows = vocabulary.get_type_rows(tokens)
        term_kinds = np.append(np.zeros(len(vocabulary), np.int8), np.int8(TokenKind.UNKNOWN))
        for row in np.unique(rows[(rows >= 0) & ~vocabulary.is_content[rows]]).tolist():
            term_kinds[row] = _classify_term(vocabulary.words[row])
        string_kinds = np.zeros(len(tokens.strings), np.int8)
        for kind, symbols in _SYMBOLS.items():
            string_kinds[get_string_ids(tokens, symbols)] = kind
        symbol_kinds = string_kinds[tokens.types["form"]]
        _type_kinds[tokens] = vocabulary, np.where(symbol_kinds > 0, symbol_kinds, term_kinds[rows])
    return _type_kinds[tokens][1]


def find_name_terms(word: WordSample, language: str, rows: np.ndarray) -> np.ndarray:
    """Return whether each of the `rows` of the vocabulary of `word`, which may be -1, is mostly a name."""
    vocabulary, tagger = word.vocabulary, word.encoder.word_classes
    if tagger.is_trained or language in CAPITALIZED_NOUN_LANGUAGES:
        is_name = get_term_classes(tagger, vocabulary, rows)[:, -1] > _MIN_NAME_PROBABILITY
    else:
        is_name = _get_capitalized_terms(word.occurrences.tokens, vocabulary)[rows]
    return np.asarray(is_name & (rows >= 0))


def _get_capitalized_terms(tokens: Tokens, vocabulary: Vocabulary) -> np.ndarray:
    """Return whether each term of `vocabulary` is mostly capitalized in `tokens`."""
    if _capitalized_terms.get(tokens, (None,))[0] is not vocabulary:
        counts, rows = np.zeros(len(tokens.types)), vocabulary.get_type_rows(tokens) + 1
        for block in np.array_split(
            tokens.token_types, 1 + len(tokens) // 2**22
        ):  # bincount copies its input
            counts += np.bincount(block, minlength=len(counts))
        margins = np.bincount(
            rows, counts * (tokens.types["capitalized"] - _MIN_NAME_SHARE), len(vocabulary) + 1
        )
        _capitalized_terms[tokens] = vocabulary, margins[1:] > 0
    return _capitalized_terms[tokens][1]


def get_term_classes(tagger: WordClassTagger, vocabulary: Vocabulary, rows: np.ndarray) -> np.ndarray:
    """Return the class probabilities of the terms at `rows` without a context, of shape (len(rows), 5)."""
    if _term_classes.get(tagger, (None,))[0] is not vocabulary:
        _term_classes[tagger] = vocabulary, np.full((len(vocabulary), len(WORD_CLASSES)), np.nan, np.float32)
    table = _term_classes[tagger][1]
    if len(missing := rows[np.isnan(table[rows, 0])]):
        table[missing] = tagger.predict_words([vocabulary.words[row] for row in missing.tolist()])
    return np.asarray(table[rows])


def get_string_ids(tokens: Tokens, words: str) -> list[int]:
    """Return the string index of each of the space-separated `words` that `tokens` has."""
    return [tokens.string_ids[word] for word in words.split() if word in tokens.string_ids]


def _classify_term(term: str) -> TokenKind:
    if any(map(str.isdigit, term)):
        return TokenKind.NUMBER
    return TokenKind.FUNCTION if any(map(str.isalpha, term)) else TokenKind.MARKUP
