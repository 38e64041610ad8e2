"""Read the text of TEI, other XML and HTML. No DTD or external entity is ever loaded."""

import io
import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from typing import Any

lazy from lxml import etree

from graphwsd.corpus.document import Document
from graphwsd.corpus.readers.plain_text import split_into_parts
from graphwsd.corpus.readers.records import TEXT_FIELDS
from graphwsd.errors import InputError
from graphwsd.fileio.header import fold_name
from graphwsd.fileio.text import BLOCK_SIZE, MAX_RECORD_SIZE, NotTextError, check_record_size, open_text

type _Element = Any  # lxml's, which has no public class

_TEI_TAGS = {"tei", "tei.2", "bncdoc"}
_DOCUMENT_TAGS = {*_TEI_TAGS, "doc", "document", "text", "article", "record", "row", "post", "review"}
_NON_TEXT_ROOTS = {
    "mediawiki": "a MediaWiki dump, whose text must first be extracted by WikiExtractor",
    **dict.fromkeys(("svg", "graphml", "gexf", "stylesheet", "schema"), "not text"),
}
_XML_SKIPPED = {
    *("teiheader", "header", "metadata", "facsimile", "standoff", "script", "style", "binaryobject"),
    *("note", "fw", "del", "rdg", "figdesc", "gap", "speaker"),
}
_CHOICE_SKIPPED = {"sic", "orig", "abbr"}
_XML_BLOCKS = {"p", "head", "div", "item", "list", "cell", "row", "ab", "u", "sp", "lg", "stage", "para"}
_XML_INLINE = {
    *("hi", "emph", "foreign", "name", "persname", "placename", "orgname", "rs", "ref", "term", "seg", "q"),
    *("said", "choice", "corr", "reg", "expan", "ex", "add", "supplied", "unclear", "app", "lem", "subst"),
    *("w", "c", "pc", "mw", "phr", "num", "g", "b", "i", "em", "span", "milestone", "anchor"),
}
_TOKEN_TAGS = {"w", "wf", "tok", "token", "word"}
_SPACED_TAGS = {"lb", "pb", "cb", "l", "s", "br", "gap", "space"}
_HTML_SKIPPED = {
    *("head", "title", "script", "style", "noscript", "template", "nav", "footer", "select", "button"),
    *("svg", "math", "iframe", "object", "textarea", "rt", "rp"),
}
_HTML_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr"),
    *("td", "th", "caption", "blockquote", "pre", "section", "article", "aside", "main", "header", "hr"),
    *("figure", "figcaption", "address", "form", "details", "summary", "center", "body", "nav", "footer"),
}
_PARAGRAPH_BREAK, _JOINER = "\0", "\1"  # neither can occur in XML
_JOINED_BREAK = re.compile(f"[-¬\xad]? ?{_JOINER}[ {_JOINER}]*")
_NAMED_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;|apos;)(\w+;)")


def read_html(path: Path, encoding: str | None) -> Iterator[Document]:
    """Yield the visible text of the page at `path`, with its title as metadata."""
    with open_text(path, encoding, limit_lines=False) as stream:
        source = stream.read(MAX_RECORD_SIZE + 1)
    check_record_size(len(source), path, 1)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser would discard whatever follows </html>, which browsers show.
    root = etree.fromstring(re.sub(r"(?i)</(?:html|body)\s*>", "", source).encode() or b" ", parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(
            f"{path}, line {error.line}: cannot parse the HTML ({error.message.strip()}). Fix it."
        )
    if root is not None:
        title = " ".join(root.findtext("head/title", "").split())
        text = _extract_text(root, is_html=True)
        yield from split_into_parts(io.StringIO(text).read, {"title": title} if title else {})


def read_xml(path: Path, text_field: str | None, encoding: str | None) -> Iterator[Document]:
    """Yield a document for each outermost `<TEI>`, `<doc>` or similar element of the file at `path`."""
    fields = TEXT_FIELDS if text_field is None else (fold_name(text_field),)
    for element in _stream_document_elements(path, fields, encoding):
        metadata = {etree.QName(name).localname: value for name, value in element.attrib.items()}
        metadata.pop("schemaLocation", None)
        if _get_name(element) in _TEI_TAGS:
            metadata |= _read_tei_header(element)
        elif (body := _find_text_child(element, fields)) is not None:
            leaves = [child for child in element if child is not body and not len(child)]
            metadata |= {etree.QName(leaf).localname: (leaf.text or "").strip() for leaf in leaves}
            metadata |= {etree.QName(name).localname: value for name, value in body.attrib.items()}
            element = body
        text = _extract_text(element, is_html=False)
        if not text:
            text = next((metadata.pop(name) for name in list(metadata) if fold_name(name) in fields), "")
        yield from split_into_parts(io.StringIO(text).read, metadata)


def _stream_document_elements(
    path: Path, fields: tuple[str, ...], encoding: str | None
) -> Iterator[_Element]:
    """Yield each document element and then discard it. Last, yield the root if it has other paragraphs."""
    parser = etree.XMLPullParser(
        ("start", "end"),
        encoding="utf-8",
        resolve_entities="internal",
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    root = document = None
    size, document_count = 0, 0
    try:
        for block in _read_xml_blocks(path, encoding):
            check_record_size(size := size + len(block), path, getattr(document, "sourceline", 1))
            parser.feed(block)
            for event, element in parser.read_events():
                if root is None:
                    root = element
                    if reason := _NON_TEXT_ROOTS.get(_get_name(root)):
                        raise NotTextError(path, reason)
                if event == "start":
                    if document is None and _starts_document(element):
                        document = element
                elif element is not root and (
                    element is document or (document is None and _is_record(element, fields))
                ):
                    yield element
                    element.clear(keep_tail=True)
                    document, size, document_count = None, 0, document_count + 1
        if size or root is not None:
            parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path} is not well-formed XML, or exceeds a limit: {error.msg}. External entities are never "
            'loaded. Fix the file, or pass format="html" to read it leniently.'
        ) from error
    if root is not None and (not document_count or _extract_text(root, is_html=False)):
        yield root


def _read_xml_blocks(path: Path, encoding: str | None) -> Iterator[bytes]:
    """Yield the file as UTF-8, with HTML's named entities, which old DTDs define, as character references."""

    def replace_entity(entity: re.Match[str]) -> str:
        return "".join(f"&#{ord(character)};" for character in html5.get(entity[1], "")) or entity[0]

    with open_text(path, encoding, limit_lines=False) as stream:
        block = stream.read(BLOCK_SIZE).lstrip()
        while block:
            if "&" in block[-32:]:
                block += stream.readline(BLOCK_SIZE)
            yield _NAMED_ENTITY.sub(replace_entity, block).encode()
            block = stream.read(BLOCK_SIZE)


def _get_name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2].lower()


def _starts_document(element: _Element) -> bool:
    """Return whether `element` is a document. A `<text>` below the top level is a field of its parent."""
    name, parent = _get_name(element), element.getparent()
    if name in _TEI_TAGS or parent is None:
        return name in _TEI_TAGS
    if name == "text":
        return parent.getparent() is None
    return name in _DOCUMENT_TAGS and _get_name(parent) != "table"


def _is_record(element: _Element, fields: tuple[str, ...]) -> bool:
    return _get_name(element) not in _XML_BLOCKS - {"item"} and _find_text_child(element, fields) is not None


def _find_text_child(element: _Element, fields: tuple[str, ...]) -> _Element | None:
    """Return the child that `fields` names, unless `element` has several, or running text beside it."""
    names = [fold_name(_get_name(child)) for child in element]
    name = next((field for field in fields if field in names), None)
    if name is None or names.count(name) > 1 or "p" in names or _has_own_text(element):
        return None
    return element[names.index(name)]


def _read_tei_header(element: _Element) -> dict[str, str]:
    """Return the title, the author, and the date of creation or of the source, not that of the edition."""
    paths = {
        "title": ["titleStmt/{*}title"],
        "author": ["titleStmt/{*}author"],
        "date": ["creation//{*}date", "sourceDesc//{*}date"],
    }
    metadata: dict[str, str] = {}
    for key, alternatives in paths.items():
        for match in (
            match for path in alternatives for match in element.iterfind("{*}teiHeader//{*}" + path)
        ):
            if value := match.get("when") or " ".join(" ".join(match.itertext()).split()):
                metadata.setdefault(key, value)
    return metadata


def _has_own_text(element: _Element) -> bool:
    return bool((element.text or "").strip()) or any((child.tail or "").strip() for child in element)


def _is_skipped(element: _Element, name: str, is_html: bool) -> bool:
    if is_html:
        return name in _HTML_SKIPPED or "hidden" in element.attrib
    return name in _XML_SKIPPED or (name in _CHOICE_SKIPPED and _get_name(element.getparent()) == "choice")


def _get_separator(element: _Element, name: str, is_html: bool, in_running_text: bool) -> str:
    """Return what separates `element` from the text on both sides of it."""
    if name in (_HTML_BLOCKS if is_html else _XML_BLOCKS):
        return _PARAGRAPH_BREAK
    if is_html:
        if name != "br":
            return ""
        is_double = getattr(element.getnext(), "tag", None) == "br" and not (element.tail or "").strip()
        return _PARAGRAPH_BREAK if is_double else " "
    if name in _SPACED_TAGS:
        return _JOINER if element.get("break") == "no" else " "
    is_inline = in_running_text or name in _XML_INLINE or name in _TOKEN_TAGS or name in _XML_SKIPPED
    return "" if is_inline else _PARAGRAPH_BREAK


def _extract_text(root: _Element, *, is_html: bool) -> str:
    """Return the text under `root`, with normalized white space and a blank line between paragraphs."""
    pieces: list[str] = []
    stack = [("", False)]  # for each open element: its separator, and whether it holds running text
    walker = etree.iterwalk(root, ("start", "end"))
    for event, element in walker:
        if event == "end":
            pieces += stack.pop()[0], "" if element is root else element.tail or ""
            continue
        name, in_running_text = _get_name(element), stack[-1][1]
        separator = _get_separator(element, name, is_html, in_running_text)
        is_inline = separator != _PARAGRAPH_BREAK and element is not root
        stack.append((separator, not is_html and (is_inline or _has_own_text(element))))
        if element is not root and _is_skipped(element, name, is_html):
            pieces.append(separator)
            walker.skip_subtree()
            continue
        previous = element.getprevious() if name in _TOKEN_TAGS else None
        if previous is not None and not previous.tail and previous.get("join") not in ("right", "both"):
            separator = "" if element.get("join") in ("left", "both") else " "
        pieces += separator, element.text or ""
    paragraphs = (" ".join(text.split()) for text in "".join(pieces).split(_PARAGRAPH_BREAK))
    text = "\n\n".join(filter(None, paragraphs))
    return _JOINED_BREAK.sub("", text) if _JOINER in text else text
