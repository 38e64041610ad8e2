"""One occurrence of a word, with the text around it."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphwsd.errors import InputError
from graphwsd.fileio.storage import to_json_value
from graphwsd.validation import check_type

_FIELDS: list[tuple[str, Any, str]] = [
    ("id", str | int, "a string or an integer"),
    ("lemma", str, "a string; pandas needs keep_default_na=False to read 'nan' or 'null'"),
    ("pos", str | None, "a string or None"),
    ("text", str, "a string"),
    ("start", int, "an integer"),
    ("end", int, "an integer"),
]


@dataclass(frozen=True, kw_only=True, slots=True)
class Usage:
    """A word at `text[start:end]`.

    Args:
        id: The usage's identifier.
        lemma: The word that it is a usage of.
        pos: The letter of its part of speech, or None.
        text: The context, including the word.
        start: The offset of the word in `text`.
        end: The offset after the word.
        source: The metadata of its document.
        document: The index of that document in its corpus, or None.
        offset: The offset of `text` in that document, or None.
    """

    id: str
    lemma: str
    pos: str | None = None
    text: str
    start: int
    end: int
    source: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    document: int | None = field(default=None, compare=False, repr=False)
    offset: int | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not (
            type(self.id) is type(self.lemma) is type(self.text) is str
            and type(self.start) is type(self.end) is int
            and (self.pos is None or type(self.pos) is str)
        ):
            self._convert_fields()
        if not 0 <= self.start < self.end <= len(self.text) or self.form.isspace():
            raise InputError(
                f"Usage {self.id!r} has offsets {self.start}-{self.end}, which mark no word in its text of "
                f"{len(self.text)} characters. Give them so that text[start:end] is the word."
            )

    def _convert_fields(self) -> None:
        """Convert table values: NumPy scalars, floats that are integers, and NaN for an empty cell."""
        for name, types, expected in _FIELDS:
            value = to_json_value(getattr(self, name))
            value = int(value) if isinstance(value, float) and value.is_integer() else value
            if not isinstance(value, types):
                raise InputError(
                    f"Usage {self.id!r} has {getattr(self, name)!r:.40} as its {name}. Give {expected}."
                )
            object.__setattr__(self, name, value)

    @property
    def form(self) -> str:
        return self.text[self.start : self.end]

    @property
    def target(self) -> str:
        """The key that groups usages and names their entry in an inventory: "bank.n", or "bank"."""
        return f"{self.lemma.strip()}.{self.pos.strip()}" if self.pos else self.lemma.strip()

    def __str__(self) -> str:
        return self.text


def compute_fingerprints(usages: Iterable[Usage]) -> np.ndarray:
    """Return a 64-bit hash of each usage. Ids alone would collide: two data sets may both count from 1."""
    texts = (f"{usage.id} {usage.start} {usage.text}".encode("utf-8", "surrogatepass") for usage in usages)
    return np.frombuffer(b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in texts), "<u8")


def validate_usages(usages: Iterable[Usage]) -> list[Usage]:
    """Return `usages` as a list, or raise `InputError` if an item is not a `Usage`."""
    items = list(usages) if isinstance(usages, Iterable) else [usages]
    for usage in items:
        check_type("Each item of usages", usage, Usage, "Wrap each one in gw.Usage.")
    return items
