"""Usages as positions in annotated text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from graphwsd.arrays.ragged import concatenate_ranges
from graphwsd.corpus.annotation.annotator import Annotator, Spans
from graphwsd.corpus.annotation.paragraphs import MAX_PARAGRAPH, find_paragraph_spans
from graphwsd.corpus.document import Document
from graphwsd.corpus.tokens import Tokens
from graphwsd.corpus.usage import Usage

CONTEXT_TOKENS = 50  # on each side of a usage, within its paragraph
_HASHED_TOKENS = 10  # on each side


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Usages as token ranges: usage `i` covers `starts[i]:ends[i]` in `tokens`."""

    tokens: Tokens
    starts: np.ndarray
    ends: np.ndarray
    given_usages: Sequence[Usage] = ()  # the usage in each document of `tokens`, after `from_usages`

    @classmethod
    def from_usages(cls, usages: Sequence[Usage], annotator: Annotator) -> Self:
        """Annotate the text of each of `usages` with `annotator`, and locate the usage in it."""
        documents = [Document(usage.text) for usage in usages]
        tokens = annotator.annotate(documents, [_find_context_spans(usage) for usage in usages])
        # One scale for all the texts, so that a single search finds the tokens that each usage touches.
        positions = np.arange(len(tokens))
        token_starts = (tokens.locate_documents(positions) << 32) + tokens.compute_document_offsets(positions)
        origins = np.arange(len(usages)) << 32
        spans = np.array([(usage.start, usage.end) for usage in usages], np.int64).reshape(-1, 2)
        starts = np.searchsorted(token_starts + tokens.token_lengths, origins + spans[:, 0], "right")
        return cls(tokens, starts, np.searchsorted(token_starts, origins + spans[:, 1]), usages)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, selection: np.ndarray | slice) -> Self:
        return replace(self, starts=self.starts[selection], ends=self.ends[selection])

    def sample_evenly(self, limit: int | None) -> Self:
        """Return at most `limit` usages, evenly spread over the text."""
        if limit is None or limit >= len(self):
            return self
        return self[np.arange(limit) * len(self) // max(limit, 1)]

    def sample_by_hash(self, limit: int) -> Self:
        """Return at most `limit` usages in a pseudo-random order that only their own paragraphs decide."""
        tokens, hashes = self.tokens, np.zeros(len(self), np.uint64)
        paragraphs = tokens.locate_paragraphs(self.starts)
        first, last = tokens.paragraph_starts[paragraphs], tokens.paragraph_starts[paragraphs + 1] - 1
        # Token lengths identify a context as well as its words do, and are not numbered by document order.
        for offset in range(-_HASHED_TOKENS, _HASHED_TOKENS + 1):
            hashes += tokens.token_lengths[(self.starts + offset).clip(first, last)].astype(np.uint64)
            hashes *= np.uint64(0x9E3779B97F4A7C15)
            hashes ^= hashes >> np.uint64(29)
        return self[np.argsort(hashes, kind="stable")[:limit]]

    def context(self, width: int = CONTEXT_TOKENS, *, sentence: bool = False) -> tuple[np.ndarray, ...]:
        """Return up to `width` tokens on each side of each usage, within its paragraph or its `sentence`.

        Three arrays with a row for each such token: its usage, its position, and its signed distance.
        """
        units = self.tokens.sentence_starts if sentence else self.tokens.paragraph_starts
        unit = np.searchsorted(units, self.starts, "right") - 1
        before = np.minimum(width, self.starts - units[unit])
        after = np.clip(units[unit + 1] - self.ends, 0, width)
        usages = np.repeat(np.arange(len(self)), before + after)
        distances = concatenate_ranges(-before, before + after)
        positions = distances + np.where(distances < 0, self.starts[usages], self.ends[usages])
        return usages, positions, distances + (distances >= 0)

    def compute_spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the start and end offsets of each usage in the text of its document."""
        last = self.ends - 1
        ends = self.tokens.compute_document_offsets(last) + self.tokens.token_lengths[last]
        return self.tokens.compute_document_offsets(self.starts), ends

    def to_usages(self, lemma: str, pos: str | None = None, *, sentence: bool = False) -> list[Usage]:
        """Return a `Usage` of `lemma` and `pos` for each occurrence, with its context or its `sentence`."""
        tokens = self.tokens
        paragraphs = tokens.locate_paragraphs(self.starts)
        first = np.maximum(self.starts - CONTEXT_TOKENS, tokens.paragraph_starts[paragraphs])
        last = np.minimum(self.ends + CONTEXT_TOKENS, tokens.paragraph_starts[paragraphs + 1]) - 1
        if sentence:
            first = np.maximum(first, tokens.sentence_starts[tokens.locate_sentences(self.starts)])
            last = np.minimum(last, tokens.sentence_starts[tokens.locate_sentences(self.ends - 1) + 1] - 1)
        cut_starts, cut_ends = (
            tokens.token_offsets[first],
            tokens.token_offsets[last] + tokens.token_lengths[last],
        )
        offsets = tokens.paragraph_offsets[paragraphs] + cut_starts
        documents = tokens.locate_documents(self.starts)
        metadata = {document: tokens.get_document_metadata(document) for document in set(documents.tolist())}
        table = np.column_stack([documents, paragraphs, cut_starts, cut_ends, offsets, *self.compute_spans()])
        return [
            Usage(
                id=f"{document}:{start}",
                lemma=lemma,
                pos=pos,
                text=tokens.get_paragraph_text(paragraph)[cut_start:cut_end],
                start=start - offset,
                end=min(end - offset, cut_end - cut_start),
                source=dict(metadata[document]),
                document=document,
                offset=offset,
            )
            for document, paragraph, cut_start, cut_end, offset, start, end in table.tolist()
        ]


def _find_context_spans(usage: Usage) -> Spans:
    """Return the spans to annotate. All of a usage's text is its context, even across line breaks."""
    spans = find_paragraph_spans(usage.text)
    if len(usage.text) <= MAX_PARAGRAPH // 4:
        return [(spans[0][0], spans[-1][1])]
    return [(start, end) for start, end in spans if start < usage.end and end > usage.start]
