"""The terms that models know: a corpus's frequent lemmas, in descending order of count."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from graphwsd.corpus import Corpus, Tokens, fold
from graphwsd.corpus.annotation.sense_ids import parse_sense_token
from graphwsd.errors import UnknownWordError
from graphwsd.fileio.storage import Arrays, pack_json, unpack_json
from graphwsd.validation import suggest_spellings

MAX_TERMS = 60_000
TOKENS_PER_REQUIRED_COUNT = 200_000  # a term must occur once more for each of these, up to MAX_REQUIRED_COUNT
MAX_REQUIRED_COUNT = 5
MIN_OWN_FORM_RATIO = 0.05  # a lemma written less, relative to its most frequent form, is shown as that form
FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM")
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_NOT_IN_A_WORD = re.compile(r"^_|_$|__|^[^_]*\d|[<>=/\\|@(){}\[\]\"]")


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """A row for each term. Content terms are words that are not stop words."""

    words: list[str]
    counts: np.ndarray
    is_content: np.ndarray
    aliases: dict[str, int] = field(default_factory=dict)  # further spellings of a row
    form_rows: dict[str, int] = field(default_factory=dict)  # forms whose lemma the corpus corrected

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """Return the vocabulary of `corpus`, which is built once."""
        return corpus.store.get(("vocabulary",), lambda: cls._build(corpus).to_arrays(), cls.from_arrays)

    @classmethod
    def _build(cls, corpus: Corpus) -> Self:
        strings, types, lemmas = corpus.tokens.strings, corpus.tokens.types, corpus.type_lemmas
        counts = np.bincount(lemmas, corpus.index.type_counts, len(strings))
        required = min(1 + corpus.n_tokens // TOKENS_PER_REQUIRED_COUNT, MAX_REQUIRED_COUNT)
        is_function = _find_function_words(corpus, counts)
        spellings = _choose_spellings(corpus)

        totals: dict[str, float] = {}
        terms: dict[str, str] = {}
        stop_words, string_ids = set(corpus.stop_words), corpus.tokens.string_ids
        for lemma in np.flatnonzero(counts >= required).tolist():
            term = terms[strings[lemma]] = _normalize_number(strings[spellings[lemma]])
            totals[term] = totals.get(term, 0) + counts[lemma]
            # In text whose tokens carry their tags, "the_dt" stands for "the".
            head = term.partition("_")[0]
            if (
                is_function[lemma]
                or strings[lemma] in stop_words
                or (head in stop_words and head not in string_ids)
            ):
                stop_words.add(term)
        words = sorted(totals, key=lambda term: (-totals[term], term))[:MAX_TERMS]
        rows = {word: row for row, word in enumerate(words)}
        is_corrected = lemmas != types["lemma"]
        corrections = zip(types["form"][is_corrected].tolist(), lemmas[is_corrected].tolist(), strict=True)
        form_terms = {strings[form]: terms.get(strings[lemma]) for form, lemma in corrections}
        return cls(
            words,
            np.array([totals[word] for word in words], np.int64),
            np.array([word not in stop_words and is_word(word) for word in words], bool),
            {lemma: rows[term] for lemma, term in terms.items() if term in rows and lemma not in rows},
            {form: rows[term] for form, term in form_terms.items() if term in rows},
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        words, *mappings = unpack_json(arrays["terms"])
        return cls(words, arrays["term_counts"], arrays["is_content"], *mappings)  # format 1 has one

    def to_arrays(self) -> Arrays:
        terms = pack_json([self.words, self.aliases, self.form_rows])
        return {"terms": terms, "term_counts": self.counts, "is_content": self.is_content}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return fold(word.strip()) in self._rows

    def __repr__(self) -> str:
        return f"<Vocabulary: {len(self):,} terms>"

    def __reduce__(self) -> tuple:
        return self.from_arrays, (self.to_arrays(),)

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.counts / self.counts.sum()

    @cached_property
    def content_probability(self) -> float:
        return float(self.probabilities[self.is_content].sum())

    def row(self, word: str) -> int:
        """Return the row of a typed `word`, or raise `UnknownWordError`."""
        if word not in self:
            raise UnknownWordError(
                f"{word!r} is absent or too rare to be a term.{suggest_spellings(fold(word), self.words)}"
            )
        return self._rows[fold(word.strip())]

    def get_rows(self, words: Iterable[str]) -> np.ndarray:
        """Return the row of each of the folded `words`, or -1."""
        return np.fromiter(map(self._rows.get, words, repeat(-1)), np.int32)

    def get_type_rows(self, tokens: Tokens) -> np.ndarray:
        """Return for each type of `tokens` the row of its corrected lemma, else of its form, else -1."""
        if tokens not in self._type_rows:
            rows = self.get_rows(tokens.strings)
            by_lemma, by_form = rows[tokens.types["lemma"]], rows[tokens.types["form"]]
            corrected = np.fromiter(map(self.form_rows.get, tokens.strings, repeat(-1)), np.int32)
            rows = corrected[tokens.types["form"]]
            self._type_rows[tokens] = np.where(rows >= 0, rows, np.where(by_lemma >= 0, by_lemma, by_form))
        return self._type_rows[tokens]

    def get_token_rows(self, tokens: Tokens, positions: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.get_type_rows(tokens)[tokens.token_types[positions]]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return self.form_rows | self.aliases | {word: row for row, word in enumerate(self.words)}

    @cached_property
    def _type_rows(self) -> WeakKeyDictionary[Tokens, np.ndarray]:
        return WeakKeyDictionary()


def is_word(term: str) -> bool:
    """Return whether `term` is not punctuation, a number, an initial, an address or markup."""
    term = parse_sense_token(term) or term
    letters = len(_LETTER.findall(term))
    is_ideograph = letters == 1 and term.upper() == term.lower()
    return (letters > 1 or is_ideograph) and len(term) <= 40 and not _NOT_IN_A_WORD.search(term)


def _find_function_words(corpus: Corpus, lemma_counts: np.ndarray) -> np.ndarray:
    """Return a mask of the lemmas that are mostly tagged as function words or written as stop words."""
    tokens = corpus.tokens

    def compute_share(field: str, values: Iterable[str]) -> np.ndarray:
        matches = np.isin(tokens.types[field], [tokens.string_ids.get(value, -1) for value in values])
        counts = np.bincount(corpus.type_lemmas, corpus.index.type_counts * matches, len(tokens.strings))
        return counts / lemma_counts.clip(1)

    return (compute_share("pos", FUNCTION_TAGS) > 0.5) | (compute_share("form", corpus.stop_words) > 0.8)


def _normalize_number(term: str) -> str:
    """Return a number with 0 for each digit, so that 1984 and 2001 are one term."""
    return term if _LETTER.search(term) else _DIGIT.sub("0", term)


def _choose_spellings(corpus: Corpus) -> np.ndarray:
    """Return the string index that displays each lemma: its most frequent form if it is seldom written."""
    types, form_counts = corpus.tokens.types, corpus.form_counts
    by_frequency = np.argsort(corpus.index.type_counts, kind="stable")
    top_forms = np.arange(len(form_counts))
    top_forms[corpus.type_lemmas[by_frequency]] = types["form"][by_frequency]
    is_written = form_counts >= MIN_OWN_FORM_RATIO * form_counts[top_forms]
    return np.where(is_written, np.arange(len(form_counts)), top_forms)
