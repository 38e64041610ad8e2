"""Decide the format of a file from its extension and its first characters."""

import re
from pathlib import Path

from graphwsd.corpus.readers.records import TEXT_FIELDS
from graphwsd.fileio.delimited import DELIMITERS, parse_sample
from graphwsd.fileio.formats import get_extension, get_extension_format
from graphwsd.fileio.header import HEADER_SEARCH_ROWS, fold_name, is_column_name
from graphwsd.fileio.text import NotTextError, detect_encoding, open_bytes

_HEAD_SIZE = 1 << 14
_NON_TEXT_EXTENSIONS = {  # some of these can pass for text by their bytes
    *("pdf", "ps", "eps", "rtf", "doc", "docx", "odt", "xls", "ods", "ppt", "pptx", "epub", "zip", "tar"),
    *("png", "jpg", "jpeg", "gif", "svg", "svgz", "tif", "tiff", "bmp", "webp", "npy", "pkl", "css", "js"),
    *("graphml", "gexf", "ipynb", "dtd", "xsd", "xsl", "rng"),
}
_REPORT = re.compile(
    r'<meta name="generator" content="graphwsd|inline\'">\s*<title>Word senses</title>'
    r"|<projectDesc>\s*<p>Senses induced by graphwsd"
)
_VECTOR_LINE = re.compile(r"\S+(?:[ \t]-?\d+\.\d+(?:[eE][-+]?\d+)?|[ \t]-?\d(?:e-\d+)?){3,}\s*")
_JSON = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,\s*"')
_CONLLU = re.compile(r"# global\.columns|(?:#.*\n\s*)*+1(?:-\d+)?(?:\t[^\t\n]*){9}$", re.MULTILINE)
_WIKIEXTRACTOR = re.compile(r'<doc id="[^\n]*\btitle="[^\n]*>[ \t]*\n(?!\s*<(?!/doc))')
_PROLOG = r"(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
_HTML = re.compile(_PROLOG + r"<(?:!doctype\s+html|html|head|body|meta)[\s>]", re.IGNORECASE | re.DOTALL)
_XML = re.compile(r"<\?xml|" + _PROLOG + r"<(?:!DOCTYPE|TEI|teiCorpus|[\w:]+\s[^<>]*xmlns)", re.DOTALL)
_START_TAG = re.compile(_PROLOG + r"<([A-Za-z][\w:.-]*)(?:\s[^<>]*)?>", re.DOTALL)
_HTML_BLOCK = re.compile(r"p|div|h[1-6]|ul|ol|table|section|main|blockquote", re.IGNORECASE)


def detect_format(path: Path, format: str | None, text_field: str | None, encoding: str | None) -> str:
    """Return `format`, or if it is None the one of `FORMATS` that the file at `path` has.

    Raises:
        NotTextError: The file is binary, or holds word vectors or a graphwsd report.
    """
    extension = get_extension(path)
    if extension in _NON_TEXT_EXTENSIONS:
        raise NotTextError(path)
    if extension == "vec":
        raise NotTextError(path, "a file of word vectors")
    named_format = get_extension_format(path)
    if named_format not in (None, "text", "xml", "html") or not path.is_file():  # a pipe is read only once
        return format or named_format or "text"
    with open_bytes(path) as stream:
        sample = stream.read(_HEAD_SIZE)
    if sample.startswith(b"PAR1") or format in ("parquet", "xlsx", "spacy"):
        return format or "parquet"
    # The syntax of every format is ASCII, so any encoding of single bytes can be read as UTF-8 here.
    head = sample.decode(detect_encoding(path, sample, encoding or "utf-8"), "replace")
    head = head.replace("\r\n", "\n").replace("\r", "\n").strip()
    if head.startswith("<") and _REPORT.search(head):
        raise NotTextError(path, "a report written by graphwsd")
    if format or named_format == "html":
        return format or "html"
    lines = head.split("\n")
    if len(sample) == _HEAD_SIZE and len(lines) > 1:
        lines.pop()  # it is incomplete
    lines = [line for line in lines if line.strip()]
    if head.startswith("<") and (markup := _detect_markup(head, lines)):
        return markup
    return "xml" if named_format == "xml" else _detect_records(path, head, lines, text_field)


def _detect_markup(head: str, lines: list[str]) -> str | None:
    """Return the markup format, or None for prose that merely begins with a tag."""
    content = [line for line in lines if not line.lstrip().startswith("<")]
    token_count = sum("\t" in line.strip() and not line[0].isspace() for line in content)
    has_bare_tokens = "\n<s>\n" in f"\n{head}" and all(line.split() == [line] for line in content)
    if content and (token_count > 0.9 * len(content) or has_bare_tokens):
        return "vrt"
    if _WIKIEXTRACTOR.match(head):
        return "wikiextractor"
    if _HTML.match(head):
        return "html"
    if _XML.match(head):
        return "xml"
    root = _START_TAG.match(head)
    tagged_count = sum(line.lstrip().startswith("<") and line.rstrip().endswith(">") for line in lines)
    if root and "</" in head and (2 * tagged_count > len(lines) or head.endswith(f"</{root[1]}>")):
        return "html" if _HTML_BLOCK.fullmatch(root[1]) else "xml"
    return None


def _detect_records(path: Path, head: str, lines: list[str], text_field: str | None) -> str:
    """Return the format of a file that is plainly records, or else "text"."""
    if _JSON.match(head):
        return "jsonl"
    if _CONLLU.match(head):
        return "conllu"
    if len(lines) > 1 and all(map(_VECTOR_LINE.fullmatch, lines[1:5])) and "." in lines[1]:
        raise NotTextError(path, "a file of word vectors")
    text_fields = TEXT_FIELDS if text_field is None else [fold_name(text_field)]
    for delimiter in DELIMITERS:
        if len(lines) < 2 or delimiter not in lines[0].strip():
            continue
        header, *rows = parse_sample(lines[:HEADER_SEARCH_ROWS], delimiter)
        is_regular = len(rows) > 1 and all(
            len(row.cells) == len(header.cells) for row in rows[:-1] + rows[1:2]
        )
        if len(header.cells) > 1 and all(map(is_column_name, header.cells)):
            if is_regular or any(fold_name(cell) in text_fields for cell in header.cells):
                return "csv"
        elif is_regular and delimiter == "\t" and sum(map(bool, header.cells)) > 2:
            return "tsv"
    return "text"
