"""Assemble tokenized sentences into documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from graphwsd.corpus.document import Document, ParsedToken
from graphwsd.corpus.readers.plain_text import PART_CHARACTERS


@dataclass
class Sentence:
    """A text, with any trailing space, and its tokens, whose offsets count from its start."""

    text: str = ""
    tokens: list[ParsedToken] = field(default_factory=list)
    starts_paragraph: bool = False
    document_metadata: dict[str, Any] | None = None  # not None if the sentence starts a document


def assemble_documents(sentences: Iterable[Sentence]) -> Iterator[Document]:
    """Yield the documents that `sentences` form, in parts if they are long."""
    pending: list[Sentence] = []
    metadata: dict[str, Any] = {}
    size, part, has_paragraphs = 0, 1, False
    for sentence in sentences:
        starts_document = sentence.document_metadata is not None
        limit = 2 * PART_CHARACTERS if has_paragraphs and not sentence.starts_paragraph else PART_CHARACTERS
        if pending and (starts_document or size >= limit):
            is_whole = starts_document and part == 1
            yield _join_sentences(
                pending, metadata if is_whole else {**metadata, "part": part}, has_paragraphs
            )
            pending, size, part = [], 0, part + 1
        if sentence.document_metadata is not None:
            metadata, part, has_paragraphs = sentence.document_metadata, 1, False
        has_paragraphs |= sentence.starts_paragraph
        pending.append(sentence)
        size += len(sentence.text)
    yield _join_sentences(pending, metadata if part == 1 else {**metadata, "part": part}, has_paragraphs)


def _join_sentences(sentences: list[Sentence], metadata: dict[str, Any], has_paragraphs: bool) -> Document:
    """Make each sentence a paragraph unless `has_paragraphs`: corpora often shuffle their sentences."""
    pieces: list[str] = []
    paragraphs: list[list[list[ParsedToken]]] = []
    offset = 0
    for sentence in sentences:
        if not sentence.tokens:
            continue
        if not paragraphs or not has_paragraphs or sentence.starts_paragraph:
            if pieces:
                last = pieces.pop()
                pieces.append(last.rstrip(" ") + "\n\n")
                offset += len(pieces[-1]) - len(last)
            paragraphs.append([])
        paragraphs[-1].append(
            [ParsedToken(token.start + offset, token.end + offset, *token[2:]) for token in sentence.tokens]
        )
        pieces.append(sentence.text)
        offset += len(sentence.text)
    return Document("".join(pieces).rstrip(" "), dict(metadata), paragraphs)
