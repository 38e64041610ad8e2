"""The tags and the text of consecutive documents, as the arrays that every tagged format is written from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from graphwsd.arrays.byte_strings import ByteStrings
from graphwsd.arrays.ragged import compute_offsets
from graphwsd.corpus import Occurrences, Tokens
from graphwsd.senses.sense import WordSenses
from graphwsd.senses.tagging.scorer import Predictions

_REPLACEMENT_CHARACTER = np.frombuffer("\N{REPLACEMENT CHARACTER}".encode(), np.uint8)


class SenseTable(NamedTuple):
    """A row for each sense, followed by a row for each of its sub-senses."""

    ids: list[tuple[str, str | None]]  # of the sense and of the sub-sense
    entry_starts: np.ndarray  # the index of each entry's first sense in `sense_rows`
    sense_rows: np.ndarray

    @classmethod
    def from_entries(cls, entries: Iterable[WordSenses]) -> Self:
        """Return the table of `entries`, which are in the order of the tagger's."""
        entries = list(entries)
        senses = [sense for entry in entries for sense in entry]
        return cls(
            [(sense.id, id) for sense in senses for id in (None, *(s.id for s in sense.subsenses))],
            compute_offsets(np.array(list(map(len, entries)))),
            compute_offsets(np.array([1 + len(sense.subsenses) for sense in senses])),
        )

    def get_rows(self, predictions: Predictions) -> np.ndarray:
        """Return the row of each of `predictions`."""
        senses = self.entry_starts[predictions.entry_indices] + predictions.senses
        return self.sense_rows[senses] + predictions.subsenses + 1


@dataclass(frozen=True, eq=False)
class TaggedShard:
    """The documents `documents` of `tokens`, with their usages that have a sense."""

    tokens: Tokens
    documents: range
    first_number: int  # the index of the first document in the whole corpus
    usages: Occurrences
    labels: ByteStrings  # the sense of each usage, as the format writes it
    confidences: np.ndarray

    @cached_property
    def paragraphs(self) -> slice:
        """The indices of the paragraphs in `tokens`."""
        bounds = self.tokens.document_starts[[self.documents.start, self.documents.stop]]
        return slice(*np.searchsorted(self.tokens.paragraph_starts, bounds).tolist())

    @cached_property
    def paragraph_texts(self) -> ByteStrings:
        """The text of each paragraph as valid UTF-8, in a writable copy."""
        offsets = compute_offsets(self.tokens.paragraph_bytes[self.paragraphs])
        start = self.tokens.text_starts[self.paragraphs.start]
        data = np.array(self.tokens.text[start : start + offsets[-1]])
        candidates = np.flatnonzero(data == 0xED)
        surrogates = candidates[data[candidates + 1] >= 0xA0]
        data[surrogates[:, None] + np.arange(3)] = _REPLACEMENT_CHARACTER
        return ByteStrings(data, offsets[:-1], offsets[1:])

    def get_token_texts(self, positions: np.ndarray) -> ByteStrings:
        """Return the text of the tokens at `positions`, as ranges of `paragraph_texts.data`."""
        texts, tokens = self.paragraph_texts, self.tokens
        # Subtracting the continuation bytes before an offset turns it from bytes into characters.
        continuations = np.flatnonzero(texts.data & 0xC0 == 0x80)
        origins = texts.starts - np.searchsorted(continuations, texts.starts)
        starts = origins[tokens.locate_paragraphs(positions) - self.paragraphs.start]
        starts += tokens.token_offsets[positions]
        ends = starts + tokens.token_lengths[positions]
        continuations -= np.arange(len(continuations))
        return ByteStrings(
            texts.data, *(x + np.searchsorted(continuations, x, "right") for x in (starts, ends))
        )

    def get_metadata(self) -> list[dict[str, Any]]:
        """Return the metadata of each document."""
        return list(map(self.tokens.get_document_metadata, self.documents))
