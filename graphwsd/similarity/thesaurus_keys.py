"""The entries of a thesaurus: words, each in one or more parts of speech."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Self

import numpy as np

from graphwsd.corpus import fold
from graphwsd.corpus.targets import POS_TAGS, normalize_pos
from graphwsd.counts.word_contexts import PARTS_OF_SPEECH, WordContexts
from graphwsd.errors import InputError, UnknownWordError
from graphwsd.validation import suggest_spellings


class Entries:
    """A word and a part of speech ("" if unknown) per row. A plain word selects its most frequent row."""

    def __init__(
        self,
        words: list[str],
        parts: list[str],
        weights: np.ndarray,
        get_base_form: Callable[[str], str] = str,
    ) -> None:
        self.words, self.parts, self.weights, self._base_form = words, parts, weights, get_base_form
        self._rows: dict[str, dict[str, int]] = {}
        for row in np.argsort(-weights, kind="stable").tolist():
            self._rows.setdefault(words[row], {})[parts[row]] = row

    @classmethod
    def of(cls, contexts: WordContexts, get_base_form: Callable[[str], str]) -> Self:
        parts = [[*PARTS_OF_SPEECH, ""][part] for part in contexts.parts]
        return cls(contexts.words, parts, contexts.counts.sum(axis=1), get_base_form)

    @classmethod
    def from_names(cls, names: list[str]) -> Self:
        words, parts = zip(*map(_parse_entry_name, names), strict=True)
        return cls(list(words), list(parts), np.zeros(len(names)))

    def __len__(self) -> int:
        return len(self.words)

    def name(self, row: int) -> str:
        """Return the entry name of `row`, such as "plant.n"."""
        return f"{self.words[row]}.{self.parts[row]}" if self.parts[row] else self.words[row]

    def group_rows_by_word(self) -> list[int]:
        """Return all rows grouped by word, most frequent first."""
        return [row for rows in self._rows.values() for row in rows.values()]

    def find(self, typed: str) -> dict[str, int]:
        """Return the rows that match "plant" or "plant.n", by part of speech, most frequent first."""
        if not isinstance(typed, str):
            raise InputError(f"word must be a string such as 'plant' or 'plant.n', got {typed!r}.")
        typed = typed.strip()
        word, part = (
            (typed, "") if fold(typed) in self._rows else _parse_entry_name(typed)
        )  # "u.s.a" is no adjective
        rows = self._rows.get(word) or self._rows.get(self._base_form(fold(word)))
        rows = rows or self._rows.get(fold(word), {})
        return {key: row for key, row in rows.items() if part in ("", key)}

    def require(self, typed: str) -> dict[str, int]:
        if rows := self.find(typed):
            return rows
        word = _parse_entry_name(typed.strip())[0]
        others = ", ".join(map(self.name, self.find(word).values()))
        hint = f" It has {others}." if others else suggest_spellings(fold(word), self._rows)
        raise UnknownWordError(f"{typed!r} has no entry: it is absent, too rare or a stop word.{hint}")

    def find_comparable_rows(self, words: Sequence[str]) -> list[int]:
        """Return a row per word, in the part of speech that most `words` have, or else the best attested."""
        matches = [self.require(word) for word in words]
        votes = Counter(part for rows in matches for part in rows)
        evidence = {part: min(self.weights[rows[part]] for rows in matches if part in rows) for part in votes}
        return [rows[max(rows, key=lambda part: (votes[part], evidence[part]))] for rows in matches]


def _parse_entry_name(name: str) -> tuple[str, str]:
    """Invert `Entries.name`. Unlike `split_pos`, this must also split "u.s.a.n"."""
    word, _, letter = name.rpartition(".")
    return (word, normalize_pos(letter) or "") if len(word) > 1 and letter in POS_TAGS else (name, "")
