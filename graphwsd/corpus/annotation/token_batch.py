"""The tokens of some paragraphs, as a tokenizer, a parser or a treebank gives them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import NamedTuple, Self

import numpy as np
lazy from spacy.strings import StringStore

from graphwsd.corpus.document import ParsedToken

TYPE_ATTRIBUTES = ["ORTH", "LEMMA", "POS", "DEP"]


class WordType(NamedTuple):
    form: str
    lemma: str = ""
    pos: str = ""
    relation: str = ""

    @classmethod
    def from_forms(cls, forms: Sequence[str]) -> list[Self]:
        """Return `map(WordType, forms)` as a list, without a Python call for each form."""
        blank = repeat("")
        return list(map(partial(tuple.__new__, cls), zip(forms, blank, blank, blank, strict=False)))


@dataclass(frozen=True)
class TokenBatch:
    """A row for each token in every array."""

    types: list[WordType]
    token_types: np.ndarray
    paragraphs: np.ndarray
    starts: np.ndarray  # characters from the start of the paragraph
    ends: np.ndarray
    heads: np.ndarray  # relative to the token
    opens_sentence: np.ndarray | None  # None: to be found from the punctuation

    @classmethod
    def from_spacy(
        cls,
        strings: StringStore,
        hashes: np.ndarray,
        starts: np.ndarray,
        paragraph_lengths: Sequence[int],
        heads: np.ndarray | None = None,
        opens_sentence: np.ndarray | None = None,
    ) -> Self:
        """Convert `Doc.to_array` output. `hashes` has columns for the first few `TYPE_ATTRIBUTES`."""
        keys = hashes[:, 0]
        for column in hashes.T[1:]:
            keys = keys * np.uint64(0x9E3779B97F4A7C15) + column
        unique_keys, token_types = np.unique(keys, return_inverse=True)
        examples = np.empty(len(unique_keys), np.int64)
        examples[token_types] = np.arange(len(keys))
        columns = [[strings[key] for key in column] for column in hashes[examples].T.tolist()]
        starts = starts.astype(np.int32)
        batch = cls(
            list(map(WordType, *columns, strict=True)),
            token_types,
            np.repeat(np.arange(len(paragraph_lengths), dtype=np.int32), paragraph_lengths),
            starts,
            starts + np.array([len(form) for form in columns[0]], np.int32)[token_types],
            np.zeros(len(keys), np.int32) if heads is None else heads.astype(np.int32),
            opens_sentence,
        )
        return batch._remove_tokens(np.array([form.isspace() for form in columns[0]], bool)[token_types])

    @classmethod
    def from_parsed(cls, paragraphs: Sequence[list[list[ParsedToken]]], offsets: Sequence[int]) -> Self:
        types: dict[WordType, int] = {}
        rows = [
            (
                types.setdefault(WordType(token.form, token.lemma, token.pos, token.relation), len(types)),
                index,
                token.start - offset,
                token.end - offset,
                token.head,
                token is sentence[0],
            )
            for index, (paragraph, offset) in enumerate(zip(paragraphs, offsets, strict=True))
            for sentence in paragraph
            for token in sentence
        ]
        token_types, paragraph_indices, starts, ends, heads, is_start = (
            np.array(rows, np.int32).reshape(-1, 6).T
        )
        # Unparsed paragraphs of one sentence come from a Doc that nothing has split into sentences.
        has_sentences = any(word_type.relation for word_type in types) or is_start.sum() > len(paragraphs)
        return cls(
            list(types),
            token_types,
            paragraph_indices,
            starts,
            ends,
            heads,
            is_start > 0 if has_sentences else None,
        )

    def _remove_tokens(self, dropped: np.ndarray) -> Self:
        if not dropped.any():
            return self
        retained = np.flatnonzero(~dropped)
        heads = retained + self.heads[retained]
        heads += np.where(dropped[heads], self.heads[heads], 0)
        heads = np.where(dropped[heads], retained, heads)
        opens_sentence = self.opens_sentence
        if opens_sentence is not None:
            opens_sentence = np.diff(np.cumsum(opens_sentence)[retained], prepend=0) > 0
        return replace(
            self,
            token_types=self.token_types[retained],
            paragraphs=self.paragraphs[retained],
            starts=self.starts[retained],
            ends=self.ends[retained],
            heads=(np.cumsum(~dropped) - 1)[heads] - np.arange(len(retained)),
            opens_sentence=opens_sentence,
        )
