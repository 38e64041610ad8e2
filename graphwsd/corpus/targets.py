"""What a user asks for ("plant", "plant.n", "hot dog"), and which tokens are usages of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from graphwsd.corpus.annotation.language import UNSPACED_LANGUAGES, tokenize
from graphwsd.corpus.annotation.normalization import fold
from graphwsd.corpus.tokens import Tokens
from graphwsd.errors import InputError, MissingDependencyError

type Form = tuple[str, bool]  # a folded spelling, and whether the token is capitalized

POS_TAGS = {"n": ("NOUN", "PROPN"), "v": ("VERB", "AUX"), "a": ("ADJ",), "j": ("ADJ",), "r": ("ADV",)}
_POS_LETTERS = {name.lower(): letter for letter in "nvar" for name in (letter, *POS_TAGS[letter])} | {
    "j": "a",
    "s": "a",
    "adjective": "a",
    "adverb": "r",
}
_POS_SUFFIX = re.compile(rf"(.*[^.]{{2}}|.*\w\.)\.([{''.join(POS_TAGS)}])")  # "u.s..n", but not "u.s.a"


def split_pos(typed: str) -> tuple[str, str | None]:
    """Split "plant.n" into its lemma, with the case kept, and a key of `POS_TAGS` or None."""
    match = _POS_SUFFIX.fullmatch(typed)
    return (match[1], match[2]) if match else (typed, None)


def normalize_pos(name: str) -> str | None:
    """Return "n", "v", "a" or "r" for the letter, name or UD tag `name`, or None for any other."""
    return _POS_LETTERS.get(name.lower())


@dataclass(frozen=True)
class Target:
    """A target's folded words, its part of speech, and the forms that a corpus attributes to it.

    A token matches the last word if its form or lemma is that word. `forms` and `excluded_forms` correct
    the lemmatiser. Equality ignores them.

    Args:
        words: The folded tokens.
        pos: A key of `POS_TAGS`, or None for any part of speech.
        forms: Forms that match although their lemma is another word.
        excluded_forms: Forms that do not match although their lemma is the last word.
    """

    words: tuple[str, ...]
    pos: str | None = None
    forms: tuple[Form, ...] = field(default=(), compare=False, repr=False)
    excluded_forms: tuple[Form, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def parse(cls, typed: str, language: str) -> Target:
        """Return the target that `typed` stands for in raw text of `language`."""
        target = cls.unsplit(typed, language)
        is_one_word = target.lemma.isalpha() and language not in UNSPACED_LANGUAGES
        return target if is_one_word else target.split(language)  # for one word, spaCy need not load

    @classmethod
    def unsplit(cls, typed: str, language: str | None = None) -> Self:
        """Return the target whose one token is `typed` without a part of speech, folded for `language`."""
        text = typed.encode("utf-8", "replace").decode() if isinstance(typed, str) else ""
        if not fold(text).strip():
            raise InputError(
                f"A target must be a word such as 'plant', 'plant.n' or 'hot dog', got {typed!r}."
            )
        phrase, pos = split_pos(" ".join(text.split()))
        return cls((fold(phrase, language).strip(),), pos)

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """Read a `record` from `to_record`. Format version 1 has no forms."""
        forms = [tuple(map(tuple, record.get(key, ()))) for key in ("forms", "excluded_forms")]
        return cls(tuple(record["words"]), record["pos"], *forms)

    def to_record(self) -> dict[str, Any]:
        """Return the target as a JSON object."""
        return {
            "words": list(self.words),
            "pos": self.pos,
            "forms": list(map(list, self.forms)),
            "excluded_forms": list(map(list, self.excluded_forms)),
        }

    def split(self, language: str) -> Target:
        """Split the words with the tokenizer of `language`, or at spaces if its segmenter is missing."""
        try:
            batch = tokenize(language, [self.lemma])
        except MissingDependencyError:  # a treebank is read without one
            return Target(tuple(self.lemma.split()), self.pos)
        return Target(tuple(batch.types[index].form for index in batch.token_types), self.pos)

    def merge_forms(self, other: Target) -> Self:
        """Return this target with the form corrections of `other` added."""
        forms, excluded_forms = {*self.forms, *other.forms}, {*self.excluded_forms, *other.excluded_forms}
        return replace(self, forms=tuple(sorted(forms)), excluded_forms=tuple(sorted(excluded_forms)))

    @property
    def lemma(self) -> str:
        return " ".join(self.words)

    @property
    def required_pos(self) -> str | None:
        """The part of speech that a token must have. A phrase matches with any."""
        return self.pos if len(self.words) == 1 else None

    def __str__(self) -> str:
        return f"{self.lemma}.{self.pos}" if self.pos else self.lemma

    def get_types(self, tokens: Tokens) -> np.ndarray:
        """Return the indices of the types of `tokens` that match the last word."""
        types = tokens.get_word_types(self.words[-1])
        if self.forms:
            types = np.union1d(types, _get_form_types(tokens, self.forms))
        if self.excluded_forms:
            types = np.setdiff1d(types, _get_form_types(tokens, self.excluded_forms))
        return types

    def match_at(self, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
        """Return a mask of the last-word `positions` in `tokens` that follow the other words."""
        matches = np.ones(len(positions), bool)
        for word in reversed(self.words[:-1]):
            matches &= tokens.breaks[positions] == 0
            positions = np.maximum(positions - 1, 0)
            matches &= np.isin(tokens.token_types[positions], tokens.get_word_types(word))
        return matches


def require_pos_tags(targets: Iterable[Target], tokens: Tokens) -> None:
    """Raise `MissingDependencyError` if a target with a part of speech matches an untagged token."""
    if tokens.types["pos"].all():
        return
    for target in targets:
        if target.required_pos and not tokens.types["pos"][target.get_types(tokens)].all():
            raise MissingDependencyError(
                f"{str(target)!r} requires parts of speech, and the text has usages of {target.lemma!r} "
                "without one. Read all of the text with pipeline= (--pipeline), or from CoNLL-U."
            )


def _get_form_types(tokens: Tokens, forms: Iterable[Form]) -> np.ndarray:
    """Return the indices of the types that are spelled as one of `forms`."""
    indices = []
    for form, is_capitalized in forms:
        candidates = tokens.get_word_types(form)
        types = tokens.types[candidates]
        is_form = types["form"] == tokens.string_ids.get(form, -1)
        indices.append(candidates[is_form & (types["capitalized"] == is_capitalized)])
    return np.concatenate(indices)
