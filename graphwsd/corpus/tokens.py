"""Annotated text as integer columns: one sentence to tag, a shard, or a whole corpus."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from graphwsd.arrays.ragged import compute_offsets
from graphwsd.fileio.storage import Arrays, pack_json, unpack_json

# A type is what equal tokens share. Its first four fields are positions in `Tokens.strings`.
TYPE = np.dtype(
    [("form", "<i4"), ("lemma", "<i4"), ("pos", "<i4"), ("relation", "<i4"), ("capitalized", "<i4")]
)
STRING_FIELDS = ("form", "lemma", "pos", "relation")

# The values of `Tokens.breaks`: the largest unit that a token opens.
SENTENCE = 1
PARAGRAPH = 2


# The stored name of each column, and the attribute that holds it. The names are part of the file format.
_COLUMN_ATTRIBUTES = {
    "token_types": "token_types",
    "token_offsets": "token_offsets",
    "token_lengths": "token_lengths",
    "heads": "heads",
    "breaks": "breaks",
    "paragraph_offsets": "paragraph_offsets",
    "paragraph_bytes": "paragraph_bytes",
    "text": "text",
    "document_paragraphs": "document_paragraphs",
    "metadata_bytes": "metadata_bytes",
    "metadata": "metadata",
}
ARRAY_NAMES = ("strings", "types", *_COLUMN_ATTRIBUTES)


@dataclass(frozen=True, eq=False, repr=False)
class Tokens:
    """Columns with a row for each type, token, paragraph or document. Whitespace is never a token."""

    strings: list[str]  # the first is "", which stands for a missing value
    types: np.ndarray

    token_types: np.ndarray
    token_offsets: np.ndarray  # characters from the start of the paragraph
    token_lengths: np.ndarray
    heads: np.ndarray  # the head's position minus the token's; 0 for a root, or with no parse
    breaks: np.ndarray

    paragraph_offsets: np.ndarray  # characters from the start of the document
    paragraph_bytes: np.ndarray
    text: np.ndarray  # the paragraphs in UTF-8, joined

    document_paragraphs: np.ndarray
    metadata_bytes: np.ndarray
    metadata: np.ndarray  # a JSON object for each document, joined

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Read the `arrays` of `to_arrays`."""
        columns = {attribute: arrays[name] for name, attribute in _COLUMN_ATTRIBUTES.items()}
        return cls(unpack_json(arrays["strings"]), arrays["types"], **columns)

    def to_arrays(self) -> Arrays:
        """Return an array for each of `ARRAY_NAMES`."""
        return {"strings": pack_json(self.strings), "types": self.types, **self.columns()}

    def columns(self) -> Arrays:
        """Return the arrays that grow with the text, unlike the strings and the types."""
        return {name: getattr(self, attribute) for name, attribute in _COLUMN_ATTRIBUTES.items()}

    def __len__(self) -> int:
        return len(self.token_types)

    @cached_property
    def string_ids(self) -> dict[str, int]:
        return dict(zip(self.strings, range(len(self.strings)), strict=True))

    @cached_property
    def has_pos(self) -> bool:
        return bool(self.types["pos"].any())

    @cached_property
    def has_dependencies(self) -> bool:
        return bool(self.types["relation"].any())

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """The first token of each sentence, followed by the number of tokens."""
        return np.append(np.flatnonzero(self.breaks), len(self))

    @cached_property
    def paragraph_starts(self) -> np.ndarray:
        sentences = self.sentence_starts[:-1]
        return np.append(sentences[self.breaks[sentences] == PARAGRAPH], len(self))

    @cached_property
    def document_starts(self) -> np.ndarray:
        return self.paragraph_starts[self._document_paragraph_starts]

    def locate_sentences(self, positions: np.ndarray) -> np.ndarray:
        """Return the sentence index of each token at `positions`."""
        return np.searchsorted(self.sentence_starts, positions, "right") - 1

    def locate_paragraphs(self, positions: np.ndarray) -> np.ndarray:
        """Return the paragraph index of each token at `positions`."""
        return np.searchsorted(self.paragraph_starts, positions, "right") - 1

    def locate_documents(self, positions: np.ndarray) -> np.ndarray:
        """Return the document index of each token at `positions`."""
        return np.searchsorted(self.document_starts, positions, "right") - 1

    def get_word_types(self, word: str) -> np.ndarray:
        """Return the indices of the types whose lemma or form is the folded `word`."""
        string = self.string_ids.get(word)
        if string is None:
            return np.empty(0, np.int32)
        types = self._types_by_word
        return types.indices[types.indptr[string] : types.indptr[string + 1]]

    @cached_property
    def _types_by_word(self) -> sparse.csr_array:
        words = np.concatenate([self.types["form"], self.types["lemma"]])
        types = np.tile(np.arange(len(self.types)), 2)
        return sparse.csr_array(
            (np.ones(len(words), bool), (words, types)), (len(self.strings), len(self.types))
        )

    def get_field(self, name: str, positions: np.ndarray) -> np.ndarray:
        """Return the field `name` of `TYPE` for the tokens at `positions`."""
        return self.types[name][self.token_types[positions]]

    def compute_document_offsets(self, positions: np.ndarray) -> np.ndarray:
        """Return the character offset of each token at `positions` in the text of its document."""
        return self.paragraph_offsets[self.locate_paragraphs(positions)] + self.token_offsets[positions]

    def get_paragraph_text(self, paragraph: int) -> str:
        start, end = self.text_starts[paragraph : paragraph + 2]
        return self.text[start:end].tobytes().decode("utf-8", "surrogatepass")

    def get_document_text(self, document: int) -> str:
        """Return the paragraphs of `document` at their offsets, padded with line breaks."""
        pieces, length = [], 0
        for paragraph in range(*self._document_paragraph_starts[document : document + 2]):
            offset, text = int(self.paragraph_offsets[paragraph]), self.get_paragraph_text(paragraph)
            pieces += ["\n" * (offset - length), text]
            length = offset + len(text)
        return "".join(pieces)

    def get_document_metadata(self, document: int) -> dict[str, Any]:
        start, end = self._metadata_starts[document : document + 2]
        return json.loads(self.metadata[start:end].tobytes())

    @cached_property
    def _document_paragraph_starts(self) -> np.ndarray:
        return compute_offsets(self.document_paragraphs)

    @cached_property
    def text_starts(self) -> np.ndarray:
        return compute_offsets(self.paragraph_bytes)

    @cached_property
    def _metadata_starts(self) -> np.ndarray:
        return compute_offsets(self.metadata_bytes)
