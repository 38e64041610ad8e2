"""Read spaCy `Doc`s, and the DocBin files that hold them."""

import json
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

lazy from spacy.tokens import Doc, DocBin, Token
lazy from spacy.vocab import Vocab

from graphwsd.corpus.annotation.paragraphs import find_paragraph_spans
from graphwsd.corpus.document import Document, ParsedToken, check_metadata_depth
from graphwsd.errors import InputError
from graphwsd.fileio.text import open_bytes


def read_docbin(path: Path) -> Iterator[Document]:
    """Yield a document for each `Doc` of the DocBin file at `path`."""
    with open_bytes(path) as stream:
        data = stream.read()
    if not data:
        return
    try:
        docbin = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise InputError(f"{path} is not a DocBin, or is damaged. Write it with DocBin.to_disk.") from error
    yield from map(convert_doc, docbin.get_docs(Vocab()))


def convert_doc(doc: Doc) -> Document:
    """Return `doc` without its white-space tokens. Without sentence boundaries, a paragraph is a sentence."""
    text = doc.text
    paragraph_starts = [start for start, _ in find_paragraph_spans(text)]
    has_sentences = doc.has_annotation("SENT_START")
    paragraphs: list[list[list[Token]]] = []
    previous_paragraph, starts_sentence = -1, True
    for token in doc:
        starts_sentence |= bool(token.is_sent_start)
        if token.text.isspace():
            continue
        paragraph = bisect_right(paragraph_starts, token.idx + len(token) - 1)
        if paragraph != previous_paragraph and (starts_sentence or not has_sentences):
            paragraphs.append([[]])
        elif starts_sentence:
            paragraphs[-1].append([])
        paragraphs[-1][-1].append(token)
        previous_paragraph, starts_sentence = paragraph, False
    parsed = [[_convert_sentence(sentence) for sentence in sentences] for sentences in paragraphs]
    return Document(text, _convert_user_data(doc.user_data), parsed)


def _convert_sentence(tokens: list[Token]) -> list[ParsedToken]:
    positions = {token.i: position for position, token in enumerate(tokens)}
    parsed = []
    for position, token in enumerate(tokens):
        # A dependent of white space is attached to its nearest ancestor that is a word, or becomes a root.
        head = next(
            (positions[ancestor.i] for ancestor in token.ancestors if ancestor.i in positions), position
        )
        start, form = token.idx, token.text
        parsed.append(
            ParsedToken(start, start + len(form), form, token.lemma_, token.pos_, head - position, token.dep_)
        )
    return parsed


def _convert_user_data(user_data: dict[Any, Any]) -> dict[str, Any]:
    """Return the entries that have a string key and hold JSON values or NumPy numbers."""
    metadata = {key: value for key, value in user_data.items() if isinstance(key, str)}
    check_metadata_depth(metadata, "doc.user_data")
    entries = {}
    for key, value in metadata.items():
        with suppress(TypeError, AttributeError):
            encoded = json.dumps(value, default=lambda array: array.tolist())
            entries[key] = json.loads(encoded, parse_constant=lambda _: None)
    return entries
