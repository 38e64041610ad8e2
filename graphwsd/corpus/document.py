"""Documents: the output of the readers, and the input of the annotator."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, NamedTuple

from graphwsd.errors import InputError
from graphwsd.fileio.storage import to_json_value

MAX_METADATA_DEPTH = 100
_READ_FILES_REMEDY = "To read files, use Corpus.read."


class ParsedToken(NamedTuple):
    """A token that arrives already annotated, from CoNLL-U or a spaCy `Doc`."""

    start: int  # in the document's text; the words of one multiword token may share a span
    end: int
    form: str
    lemma: str  # "" if not given
    pos: str  # a Universal POS tag, or ""
    head: int  # the head's position minus this token's; 0 for a root
    relation: str  # the label as its source writes it, or "" without a parse


@dataclass(frozen=True, slots=True)
class Document:
    """A text and its metadata, whose values are all JSON values.

    `paragraphs`, where the source has annotation, holds paragraphs of sentences of tokens, without
    whitespace tokens. Otherwise it is None, and the text is still to be split.
    """

    text: str
    metadata: dict[str, Any] = field(default_factory=dict)
    paragraphs: list[list[list[ParsedToken]]] | None = None


def build_documents(
    texts: str | Iterable[str | Document], metadata: Iterable[dict[str, Any]] | None = None
) -> Iterator[Document]:
    """Yield a document for each of `texts`, with the dictionary at the same index in `metadata`."""
    _check_collection(texts)
    if hasattr(metadata, "columns"):  # a DataFrame, which would iterate over the names of its columns
        metadata = metadata.to_dict("records")  # type: ignore[union-attr]
    records = iter(metadata) if metadata is not None else None
    for number, text in enumerate([texts] if isinstance(texts, str) else texts):
        if isinstance(text, Document):
            yield text
            continue
        if not isinstance(text, str):
            remedy = _READ_FILES_REMEDY if isinstance(text, PathLike) else "Drop or convert it."
            raise InputError(f"Text {number} is {type(text).__name__}, not a string. {remedy}")
        record = {} if records is None else next(records, None)
        if not isinstance(record, Mapping):
            raise InputError(f"Text {number} has no metadata. Give one dictionary for each text.")
        check_metadata_depth(record, f"Text {number}")
        yield Document(str(text), to_json_value(record) if record else {})
    if records is not None and next(records, None) is not None:
        raise InputError("There is more metadata than there are texts. Give one dictionary for each text.")


def check_metadata_depth(metadata: object, location: str) -> None:
    """Raise an `InputError` that begins with `location` if `metadata` is nested too deeply to store."""
    values = [metadata]
    for _ in range(MAX_METADATA_DEPTH + 1):
        containers = {id(value): value for value in values if isinstance(value, dict | list | tuple)}.values()
        if not containers:
            return
        values = [
            item for value in containers for item in (value.values() if isinstance(value, dict) else value)
        ]
    raise InputError(
        f"{location}: the metadata exceeds the limit of {MAX_METADATA_DEPTH} levels of nesting. Flatten it."
    )


def _check_collection(texts: object) -> None:
    """Reject a path, and a table or dictionary, which would iterate over its keys."""
    if isinstance(texts, PathLike):
        raise InputError(f"{texts} is a path, not a text. {_READ_FILES_REMEDY}")
    if isinstance(texts, Mapping | bytes) or hasattr(texts, "columns") or not isinstance(texts, Iterable):
        raise InputError(
            f"Expected strings, not {type(texts).__name__}. Give a list of them, or one column of a table."
        )
