"""The rows of a tagger's tables for the tokens of a text: by form or else by ending, and by case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from graphwsd.corpus.occurrences import Occurrences
from graphwsd.corpus.tokens import Tokens
from graphwsd.corpus.word_classes.seed_words import CAPITAL_MARK

# The first rows of every table. No key of a form has a space.
RESERVED_KEYS = (" boundary", " punctuation", " quote", " number")
BOUNDARY, PUNCTUATION, QUOTE, NUMBER = range(len(RESERVED_KEYS))
MAX_ENDING_LENGTH = 4
OFFSETS = np.array([-2, -1, 1, 2])
TITLE_WIDTH = 6  # tokens on each side that must have no lower-case word for a title
MAX_MINOR_WORD_LENGTH = 3  # a title may have such words in lower case, as "of" and "the"
LOWER_CASE_ODDS = 0.005  # of a name that is written without its capital
_OPENING_MARKS = frozenset("\"'“‘„«»:—–•*")


class Windows(NamedTuple):
    """Table rows for some usages and their neighbours."""

    lower_rows: np.ndarray
    capital_rows: np.ndarray
    capital_weights: np.ndarray  # the probability that the usage is a word that is always capitalized
    neighbor_rows: np.ndarray  # of shape (n_usages, len(OFFSETS))


@dataclass(frozen=True, eq=False)
class FormTable:
    """Keys of forms ("bank", "^bank") and of endings (" -ness", " +ed", " ^-ian"), with a row each."""

    keys: list[str]
    capital_odds: np.ndarray  # in a form's lower-case row: capitalized to lower-case tokens, mid-sentence

    def __reduce__(self) -> tuple:
        return FormTable, (self.keys, self.capital_odds)

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    def locate(self, occurrences: Occurrences) -> Windows:
        """Return the rows of the last token of each of `occurrences`, and of the tokens around it."""
        tokens, last = occurrences.tokens, occurrences.ends - 1
        types, is_inside = _get_window_types(tokens, last, 2)
        lower, capital, is_capitalized, _ = self._get_type_rows(tokens, types)
        lower[~is_inside], is_capitalized = BOUNDARY, (is_capitalized > 0) & is_inside
        # A capital says nothing at the start of a sentence or quotation, or in a title.
        is_free = np.empty(types.shape, bool)
        is_free[:, 0] = tokens.breaks[np.maximum(last - 2, 0)] > 0
        is_free[:, 1:] = (lower[:, :-1] == BOUNDARY) | (lower[:, :-1] == QUOTE)
        candidates = np.flatnonzero(is_capitalized[:, 2])
        is_free[candidates[self._is_in_title(tokens, last[candidates])]] = True
        odds = self.capital_odds[lower]
        odds[~is_capitalized] *= LOWER_CASE_ODDS
        weights = np.where(is_capitalized & ~is_free, np.float32(1), odds / (1 + odds))
        neighbors = np.where((weights > 0.5) & is_inside, capital, lower)[:, OFFSETS + 2]
        return Windows(lower[:, 2], capital[:, 2], weights[:, 2], neighbors)

    def locate_words(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the lower-case rows, capital rows and capital weights of folded `words`, without context."""
        rows = np.array([self._describe_type(word or " ", False, 0) for word in words], int).reshape(-1, 4)
        odds = self.capital_odds[rows[:, 0]]
        return rows[:, 0], rows[:, 1], odds / (1 + odds)

    def _is_in_title(self, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
        types, is_inside = _get_window_types(tokens, positions, TITLE_WIDTH)
        _, _, is_capitalized, is_major_word = self._get_type_rows(tokens, types) * is_inside
        is_title_case = ~(is_major_word > is_capitalized).any(axis=1)
        # "He is in New York." has short words only, but they outnumber the capitals.
        return is_title_case & (2 * is_capitalized.sum(axis=1) > is_inside.sum(axis=1))

    @cached_property
    def _type_rows(self) -> WeakKeyDictionary[Tokens, np.ndarray]:
        return WeakKeyDictionary()

    def _get_type_rows(self, tokens: Tokens, types: np.ndarray) -> np.ndarray:
        """Return four arrays for `types`: lower-case rows, capital rows, capitalization, major words."""
        if tokens not in self._type_rows:
            self._type_rows[tokens] = np.full((4, len(tokens.types)), -1, np.int32)
        cache, strings = self._type_rows[tokens], tokens.strings
        if len(missing := np.unique(types[cache[0].take(types) < 0], sorted=False)):
            records = tokens.types[missing].tolist()
            cache[:, missing] = np.transpose(
                [self._describe_type(strings[row[0]], row[0] != row[1], row[-1]) for row in records]
            )
        return cache.take(types, axis=1)

    def _describe_type(self, form: str, is_inflected: bool, is_capitalized: int) -> tuple[int, ...]:
        rows = self.rows
        if not is_word_form(form):
            shape = QUOTE if form in _OPENING_MARKS else NUMBER if form[0].isdigit() else PUNCTUATION
            return rows.get(form, shape), shape, 0, 0
        lower = rows.get(form) or next(filter(None, map(rows.get, iterate_ending_keys(form, is_inflected))))
        capital = rows.get(CAPITAL_MARK + form) or next(
            filter(None, map(rows.get, iterate_ending_keys(CAPITAL_MARK + form, False)))
        )
        return lower, capital, is_capitalized, len(form) > MAX_MINOR_WORD_LENGTH


def is_word_form(form: str) -> bool:
    """Return whether `form` is a word or a clitic such as "'s", rather than a number or a mark."""
    return form[0].isalpha() or (form[0] == "'" and form[1:].isalpha())


def has_own_row(form: str) -> bool:
    """Return whether a frequent `form` may have a key. The others share the reserved rows."""
    return is_word_form(form) or (len(form) == 1 and form not in _OPENING_MARKS and not form.isdigit())


def iterate_ending_keys(key: str, is_inflected: bool) -> Iterator[str]:
    """Yield the keys of the endings of a form's `key`, from the longest to the empty one."""
    form = key.removeprefix(CAPITAL_MARK)
    prefix = f" {CAPITAL_MARK}-" if form != key else " +" if is_inflected else " -"
    for length in range(min(MAX_ENDING_LENGTH, len(form) - 2), 0, -1):
        yield prefix + form[-length:]
    yield prefix


def _get_window_types(tokens: Tokens, positions: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the types within `width` of `positions`, and a mask of those in the same sentence."""
    window = positions[:, None] + np.arange(-width, width + 1)
    sentences = np.cumsum(tokens.breaks.take(window, mode="clip") > 0, axis=1, dtype=np.int8)
    is_inside = (sentences == sentences[:, width, None]) & (window >= 0) & (window < len(tokens))
    return tokens.token_types.take(window, mode="clip"), is_inside
