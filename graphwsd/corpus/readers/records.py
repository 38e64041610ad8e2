"""Read documents from records: one field is the text, and the others are metadata."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphwsd.corpus.document import Document, check_metadata_depth
from graphwsd.errors import InputError
from graphwsd.fileio.header import fold_name, format_names
from graphwsd.fileio.records import read_records

TEXT_FIELDS = ("text", "sentence", "content", "body", "context", "paragraph")
_REMEDY = 'Name the one that holds the text with text_field= or --text-field. For prose, pass format="text".'


def read_record_documents(
    path: Path, format: str, text_field: str | None, encoding: str | None
) -> Iterator[Document]:
    """Yield a document for each record of the file at `path`, which has one of `RECORD_FORMATS`."""
    columns = TEXT_FIELDS if text_field is None else [text_field]
    for number, record in read_records(
        path, columns=columns, format=format, encoding=encoding, remedy=_REMEDY
    ):
        location = f"{path}, record {number}"
        if isinstance(record, str) or record in (None, {}):
            yield Document(record or "")
            continue
        check_metadata_depth(record, location)
        if not isinstance(record, dict):
            raise InputError(f'{location}: {record!r:.40} is not an object. Write each as {{"text": "..."}}.')
        field = columns[0] if columns[0] in record else _find_text_field(location, record, text_field)
        text = record.pop(field)
        if isinstance(text, list | dict | bool):
            raise InputError(f"{location}: {field!r} holds {text!r:.40}, not a string. {_REMEDY}")
        yield Document("" if text is None else str(text), record)


def _find_text_field(location: str, record: dict[str, Any], text_field: str | None) -> str:
    requested = "text" if text_field is None else text_field
    matches = [field for field in record if fold_name(field) == fold_name(requested)]
    if not matches and text_field is None:
        matches = [field for field in record if fold_name(field) in TEXT_FIELDS]
    if len(matches) == 1:
        return matches[0]
    cause = "several fields could be the text" if matches else f"no field is named {requested!r}"
    raise InputError(f"{location}: {cause}. The fields are: {format_names(record)}. {_REMEDY}")
