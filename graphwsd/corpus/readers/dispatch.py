"""Decide which files to read, in which order, and with which reader."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from graphwsd.corpus.document import Document
from graphwsd.corpus.readers.conllu import read_conllu
from graphwsd.corpus.readers.detection import detect_format
from graphwsd.corpus.readers.markup import read_html, read_xml
from graphwsd.corpus.readers.plain_text import read_plain_text
from graphwsd.corpus.readers.records import read_record_documents
from graphwsd.corpus.readers.spacy_docs import read_docbin
from graphwsd.corpus.readers.vertical import read_vertical
from graphwsd.corpus.readers.wikiextractor import read_wikiextractor
from graphwsd.errors import InputError
from graphwsd.fileio.formats import normalize_format
from graphwsd.fileio.storage import MANIFEST, PathLike
from graphwsd.fileio.text import NotTextError, check_encoding

MAX_DIRECTORY_DEPTH = 100
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_READERS = {
    "text": read_plain_text,
    "conllu": read_conllu,
    "vrt": read_vertical,
    "wikiextractor": read_wikiextractor,
    "html": read_html,
}


def read_documents(
    paths: PathLike | Iterable[PathLike],
    *,
    format: str | None = None,
    text_field: str | None = None,
    encoding: str | None = None,
    left_out: dict[str, str],
) -> Iterator[Document]:
    """Stream the documents of files and directories. The arguments are checked at once.

    Args:
        paths: A file, a directory or several of them. A file is read once, however often it is listed.
        format: One of `FORMATS`, for every file. By default each file's extension and content decide.
        text_field: The field of a record that holds the text.
        encoding: As in `open_text`.
        left_out: Receives the relative path of each file that is not read, with the reason.
    """
    check_encoding(encoding)
    is_single = isinstance(paths, str | os.PathLike) or not isinstance(paths, Iterable)
    roots = list(map(_check_root, [paths] if is_single else paths))  # type: ignore[arg-type]
    return _Traversal(normalize_format(format), text_field, encoding, left_out).read_roots(roots)


def _check_root(value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or value == "":
        raise InputError(f"paths must be a file, a directory or a list of them, got {value!r:.80}.")
    path = Path(os.path.expanduser(value))  # noqa: PTH111  (pathlib raises for an unknown ~name)
    if not path.exists():
        raise InputError(f"There is no file or directory {str(path)[:300]!r}. Check the path.")
    if (path / MANIFEST).exists():
        raise InputError(f"{path} was saved by graphwsd. Open it with Corpus.load or Inventory.load.")
    if not path.is_dir() and _is_hidden(path.name):
        raise InputError(f"{path} is a hidden or system file. Rename it if it holds text to read.")
    return path


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def _escape_name(name: str) -> str:
    """Return a file name, which may hold any bytes, as valid Unicode."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


@dataclass
class _Traversal:
    """The options and the state of one `read_documents` call."""

    format: str | None
    text_field: str | None
    encoding: str | None
    left_out: dict[str, str]
    visited: set[object] = field(default_factory=set)

    def read_roots(self, roots: list[Path]) -> Iterator[Document]:
        for root in roots:
            name = _escape_name(root.name or root.resolve().name)
            if not self._visit_path(root):
                self.left_out[name] = "listed twice, read once"
            elif root.is_dir():
                yield from self._read_directory(root, "", f"{name}/" if len(roots) > 1 else "")
            else:
                format = self.format or detect_format(root, None, self.text_field, self.encoding)
                yield from self._read_file(root, name, format)

    def _visit_path(self, path: Path) -> bool:
        """Record `path` as visited, and return False if it already was, under any name."""
        status = path.stat()
        identity = (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
        is_new = identity not in self.visited
        self.visited.add(identity)
        return is_new

    def _read_directory(self, directory: Path, prefix: str, root_prefix: str) -> Iterator[Document]:
        """Read the entries in order of name. `prefix` is the path of `directory` relative to its root."""
        if prefix.count("/") > MAX_DIRECTORY_DEPTH:
            raise InputError(
                f"{str(directory)[:200]}... exceeds the limit of {MAX_DIRECTORY_DEPTH} nested directories. "
                "Move its files up."
            )
        try:
            paths = sorted(directory.iterdir(), key=lambda path: path.name)
        except OSError as error:
            raise InputError(f"Cannot read {directory}: {error.strerror}.") from error
        for path in paths:
            source = prefix + _escape_name(path.name)
            try:
                if reason := self._find_exclusion_reason(path):
                    self.left_out[root_prefix + source] = reason
                elif path.is_dir():
                    yield from self._read_directory(path, f"{source}/", root_prefix)
                else:
                    format = detect_format(path, self.format, self.text_field, self.encoding)
                    yield from self._read_file(path, source, format)
            except NotTextError as error:
                self.left_out[root_prefix + source] = error.reason

    def _find_exclusion_reason(self, path: Path) -> str | None:
        if _is_hidden(path.name):
            return "hidden or system file"
        if not path.is_file():
            if not path.is_dir():
                return "not a regular file"
            if (path / MANIFEST).exists():
                return "saved by graphwsd"
        return None if self._visit_path(path) else "already read under another path"

    def _read_file(self, path: Path, source: str, format: str) -> Iterator[Document]:
        is_empty = True
        for document in self._open_reader(path, format):
            is_empty = False
            if document.metadata.get("source") in (None, ""):
                document.metadata["source"] = source
            else:
                document.metadata.setdefault("file", source)
            yield document
        if is_empty:
            yield Document("", {"source": source})

    def _open_reader(self, path: Path, format: str) -> Iterator[Document]:
        if format == "wikiextractor" and detect_format(path, None, None, self.encoding) == "jsonl":
            format = "jsonl"  # its --json option
        if format in _READERS:
            return _READERS[format](path, self.encoding)
        if format == "spacy":
            return read_docbin(path)
        if format == "xml":
            return read_xml(path, self.text_field, self.encoding)
        return read_record_documents(path, format, self.text_field, self.encoding)
