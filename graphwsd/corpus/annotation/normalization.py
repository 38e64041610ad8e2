"""Remove typography from words: case, ligatures, invisible characters and hyphenation at line ends."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

DOTLESS_I_LANGUAGES = ("tr", "az")
LINE_END_HYPHENS = "-\u2010\u00ad\u00ac\u2e17"  # "¬" and "⸗" are the hyphens of scanned and old print
# The soft hyphen, direction marks and word joiners. Zero-width (non-)joiners are spelling, as in Persian.
_INVISIBLE = "\u00ad\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_ZERO_WIDTH_SPACE = "\u200b"
_REPLACEMENTS = {glyph: unicodedata.normalize("NFKC", glyph) for glyph in "ﬀﬁﬂﬃﬄﬅﬆĳĲſ"}
_REPLACEMENTS["i\u0307"] = "i"  # the lower case of "İ"
_REPLACEMENTS |= dict.fromkeys(_INVISIBLE + _ZERO_WIDTH_SPACE, "")
TYPOGRAPHY = re.compile(f"[{''.join(glyph for glyph in _REPLACEMENTS if len(glyph) == 1)}]|i\u0307")
_INVISIBLE_CHARACTER = re.compile(f"[{_INVISIBLE}]")
_LINE_END_HYPHEN = re.compile(rf"[{LINE_END_HYPHENS}](?<=[^\W\d_].)[ \t]*[\r\n]\s*(?=([^\W\d_]+))")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_MAX_WORD_LENGTH = 40


def fold(word: str, language: str | None = None) -> str:
    """Return the spelling under which a word is stored and looked up.

    Args:
        word: Any string.
        language: A language code. In Turkish and Azerbaijani the lower case of "I" is dotless.

    Returns:
        `word` in lower case and NFC, without ligatures, long s or invisible characters.
    """
    if language in DOTLESS_I_LANGUAGES:
        word = unicodedata.normalize("NFC", word).replace("I", "\u0131")
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", remove_typography(word.lower()))


def remove_typography(word: str) -> str:
    """Return `word` with plain letters for ligatures and long s, and without invisible characters."""
    if word.isascii() or not TYPOGRAPHY.search(word):
        return word
    return TYPOGRAPHY.sub(lambda match: _REPLACEMENTS[match[0]], word) or word


@dataclass(frozen=True, slots=True)
class EditedText:
    """A paragraph as the tokenizer gets it, with the original span of each character."""

    text: str
    starts: np.ndarray
    ends: np.ndarray


def normalize_paragraph(text: str, is_known: Callable[[str], bool]) -> str | EditedText:
    """Prepare a paragraph for tokenization.

    Args:
        text: The paragraph.
        is_known: Whether a word is in the language's dictionary, which decides if a hyphen is spelling.

    Returns:
        A string if no offset changes, and otherwise an `EditedText`.
    """
    deletions = _find_hyphenation(text, is_known) if "\n" in text or "\r" in text else []
    if not deletions and text.isascii():
        return text
    edited = text.encode("utf-8", "replace").decode()  # spaCy cannot hash half a surrogate pair
    if any(map(text.__contains__, _INVISIBLE + _ZERO_WIDTH_SPACE)):  # faster than a regular expression
        visible = edited.replace(_ZERO_WIDTH_SPACE, " ")
        if _INVISIBLE_CHARACTER.sub("", visible).strip():  # every paragraph must have a token
            edited = visible
            deletions += [match.span() for match in _INVISIBLE_CHARACTER.finditer(edited)]
    if not deletions and unicodedata.is_normalized("NFC", edited):
        return edited
    is_retained = np.ones(len(text), bool)
    for start, end in deletions:
        is_retained[start:end] = False
    offsets = np.flatnonzero(is_retained)
    edited = np.frombuffer(edited.encode("utf-32-le"), "<u4")[offsets].tobytes().decode("utf-32-le")
    composed = unicodedata.normalize("NFC", edited)  # spaCy's rules know composed accents only
    if len(composed) == len(edited):
        return EditedText(composed, offsets, offsets + 1)
    bounds = np.searchsorted(_compute_decomposed_offsets(edited), _compute_decomposed_offsets(composed))
    return EditedText(composed, np.append(offsets, len(text))[bounds[:-1]], offsets[bounds[1:] - 1] + 1)


def _find_hyphenation(text: str, is_known: Callable[[str], bool]) -> list[tuple[int, int]]:
    """Return the spans to delete so that words broken at a line end are whole."""
    spans = []
    for match in _LINE_END_HYPHEN.finditer(text):
        start = match.start()
        head, tail = _LAST_WORD.findall(text, max(start - _MAX_WORD_LENGTH, 0), start)[0], match[1]
        is_compound = (
            (head[-1].islower() and tail[0].isupper())
            or is_known(f"{head}-{tail}")
            or (not is_known(head + tail) and is_known(head) and is_known(tail))
        )
        keeps_hyphen = is_compound and text[start] in "-\u2010"
        spans.append((start + keeps_hyphen, match.end()))
    return spans


def _compute_decomposed_offsets(text: str) -> np.ndarray:
    return np.cumsum([0] + [len(unicodedata.normalize("NFD", character)) for character in text])
