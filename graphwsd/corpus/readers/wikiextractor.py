"""Read the `<doc>` blocks that WikiExtractor writes."""

from collections.abc import Iterator
from pathlib import Path

from graphwsd.corpus.document import Document
from graphwsd.corpus.readers.tags import parse_attributes, unescape_entities
from graphwsd.errors import InputError
from graphwsd.fileio.text import check_record_size, open_text


def read_wikiextractor(path: Path, encoding: str | None) -> Iterator[Document]:
    """Yield a document for each `<doc>` block of the file at `path`, with its attributes as metadata."""
    metadata: dict[str, str] | None = None
    lines: list[str] = []
    first_line = size = 0
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            if metadata is None:
                if line.lstrip("\ufeff \t").startswith(("<doc ", "<doc>")):
                    metadata, lines, first_line, size = parse_attributes(line), [], number, 0
                elif line.strip():
                    raise InputError(
                        f'{path}, line {number}: text outside <doc>. Remove it, or pass format="text".'
                    )
            elif line.strip() == "</doc>":
                text = unescape_entities("".join(lines)).strip()
                heading, _, body = text.partition("\n")
                yield Document(body.lstrip() if heading.strip() == metadata.get("title") else text, metadata)
                metadata = None
            elif line.startswith("<doc id="):
                break
            else:
                lines.append(line)
                check_record_size(size := size + len(line), path, first_line)
    if metadata is not None:
        raise InputError(
            f"{path}, line {first_line}: <doc> has no </doc>. Add it, or extract the file again."
        )
