"""Keyword-in-context lines, and citations of their sources."""

import re
from collections.abc import Mapping
from typing import Any

lazy from graphwsd.corpus import Usage

_MAX_EXAMPLE_CONTEXT = 400  # characters on each side, which few sentences exceed
_WHITESPACE_OR_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\s]+")
_NAME_FIELDS = ("title", "name", "url", "source", "path", "id")
_DATE_FIELDS = ("date", "year")


def collapse_whitespace(text: str) -> str:
    """Replace each run of white space and control characters, such as terminal escapes, by one space."""
    return text if text.isprintable() and "  " not in text else _WHITESPACE_OR_CONTROL.sub(" ", text)


def find_context_bounds(text: str, start: int, end: int, width: int) -> tuple[int, int]:
    """Return the offsets of up to `width` characters around `text[start:end]`, cut at spaces if any."""
    context_start, context_end = max(0, start - width), min(len(text), end + width)
    if context_start > 0:
        context_start = max(context_start, text.find(" ", context_start, start) + 1)
    if context_end < len(text) and (space_index := text.rfind(" ", end + 1, context_end)) >= 0:
        context_end = space_index
    return context_start, context_end


def build_concordance_line(text: str, start: int, end: int, width: int) -> tuple[str, str, str]:
    """Return the left context, `text[start:end]` and the right context. "…" marks a truncated context."""
    context_start, context_end = find_context_bounds(text, start, end, width)
    return (
        "…" * (context_start > 0) + collapse_whitespace(text[context_start:start]),
        collapse_whitespace(text[start:end]),
        collapse_whitespace(text[end:context_end]) + "…" * (context_end < len(text)),
    )


def build_example(usage: Usage) -> tuple[str, str, str, str]:
    """Return the text before the word, the word, the text after it, and the citation of the document."""
    citation = format_citation(usage.source, usage.document) or str(usage.id)
    return *build_concordance_line(usage.text, usage.start, usage.end, _MAX_EXAMPLE_CONTEXT), citation


def format_citation(metadata: Mapping[str, Any], document_index: int | None = None) -> str:
    """Return a document's name from `metadata`, or else its index, and any date that the name lacks."""
    fields = {str(key).lower(): value for key, value in metadata.items() if value not in (None, "")}
    default_name = "" if document_index is None else f"document {document_index}"
    name = next((str(fields[key]) for key in _NAME_FIELDS if key in fields), default_name)
    date = next((str(fields[key]) for key in _DATE_FIELDS if key in fields), "")
    return ", ".join(filter(None, [name, "" if re.search(rf"\b{re.escape(date)}\b", name) else date]))
