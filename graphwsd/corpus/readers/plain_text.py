"""Read plain text: one document a file, or several parts of a long one."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from graphwsd.corpus.annotation.paragraphs import MAX_PARAGRAPH, find_paragraph_spans
from graphwsd.corpus.document import Document
from graphwsd.fileio.text import decode_stream, open_text

PART_CHARACTERS = 2_000_000


def read_plain_text(path: Path, encoding: str | None) -> Iterator[Document]:
    """Yield the text of the file at `path`, in parts if it is long."""
    with open_text(path, encoding, limit_lines=False) as stream:
        yield from split_into_parts(stream.read, {})


def read_standard_input(encoding: str | None) -> Iterator[Document]:
    """Yield standard input as `read_plain_text` yields a file, whatever the locale."""
    with decode_stream(sys.stdin.buffer, Path("standard input"), encoding, limit_lines=False) as stream:
        yield from split_into_parts(stream.read, {})


def split_into_parts(read: Callable[[int], str], metadata: dict[str, Any]) -> Iterator[Document]:
    """Yield documents with `metadata` whose texts, concatenated, are all that `read` returns."""
    text, part, offset = read(PART_CHARACTERS), 1, 0
    while following := read(PART_CHARACTERS):
        end = _find_last_paragraph_start(text)
        yield Document(text[:end], {**metadata, "part": part, "part_offset": offset})
        text, part, offset = text[end:] + following, part + 1, offset + end
    yield Document(text, {**metadata, "part": part, "part_offset": offset} if part > 1 else metadata)


def _find_last_paragraph_start(text: str) -> int:
    tail = text[-3 * MAX_PARAGRAPH :]
    # The last line is incomplete and may look like a heading, so it is ignored.
    lines_end = tail.rfind("\n", -MAX_PARAGRAPH)
    spans = find_paragraph_spans(tail[:lines_end] if lines_end > 0 else tail)
    return len(text) - len(tail) + (spans[-1][0] if spans else 0) or len(text)
