"""Segmentation of tagged text into usages, evidence words and plain text."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphwsd.corpus import fold
from graphwsd.display.concordance import find_context_bounds
from graphwsd.senses import NO_SENSE, Tag

_CONTEXT_CHARACTERS = 140  # on each side of a tag


class Segment(NamedTuple):
    text: str
    tag: Tag | None = None
    evidence_for: Tag | None = None


def get_sense_index(tag: Tag) -> int:
    """Return the index of the tag's sense among the senses of its word, or `NO_SENSE`."""
    return list(tag.scores).index(tag.sense) if tag.sense in tag.scores else NO_SENSE


def build_passages(tags: Sequence[Tag]) -> list[tuple[list[Segment], list[Tag]]]:
    """Group consecutive `tags` whose contexts overlap. Return each group's segments and tags."""
    groups: list[list[Tag]] = []
    for tag in tags:
        if not groups or not _shares_context(groups[-1][-1], tag):
            groups.append([])
        groups[-1].append(tag)
    return [(list(_segment_passage(group)), group) for group in groups]


def _shares_context(previous: Tag, tag: Tag) -> bool:
    is_later = tag.text == previous.text and previous.end <= tag.start
    return is_later and _find_bounds(tag)[0] <= _find_bounds(previous)[1]


def _find_bounds(tag: Tag) -> tuple[int, int]:
    return find_context_bounds(tag.text, tag.start, tag.end, _CONTEXT_CHARACTERS)


def _segment_passage(tags: list[Tag]) -> Iterator[Segment]:
    text, offset, end = tags[0].text, _find_bounds(tags[0])[0], _find_bounds(tags[-1])[1]
    yield Segment("…" * (offset > 0))
    for tag in tags:
        yield from _segment_context(text, offset, tag.start, tags)
        yield Segment(text[tag.start : tag.end], tag)
        offset = tag.end
    yield from _segment_context(text, offset, end, tags)
    yield Segment("…" * (end < len(text)))


def _segment_context(text: str, start: int, end: int, tags: list[Tag]) -> Iterator[Segment]:
    for match in re.finditer(r"\w+|\W+", text[start:end]):
        offset, word = start + match.start(), fold(match[0])
        supported = [tag for tag in tags if word in tag.evidence]
        yield Segment(match[0], None, min(supported, key=lambda tag: abs(tag.start - offset), default=None))
