"""Paragraph detection in raw text, for any style of line breaks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from graphwsd.corpus.annotation.normalization import LINE_END_HYPHENS

Span = tuple[int, int]

MAX_PARAGRAPH = 10_000
MAX_UNSPACED = 200  # spaCy's tokenizer takes time quadratic in the length of an unspaced run
WRAP_WIDTHS = range(20, 161)
MIN_DOUBLE_SPACED_LINES = 4

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Chinese characters, which are written without spaces.
UNSPACED_SCRIPTS = (
    "\u0e01-\u0fff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uff66-\uff9f\U00020000-\U000323af"
)
_CLOSERS = "\"'”’»“)]」』）"
_TERMINATORS = (".", "!", "?", "…", "。", "！", "？", "।", "؟")

# A greedy `.` jumps ahead and backs up, so these patterns look at few of the characters they pass.
_ORDINARY_TEXT = re.compile(rf"(?:.{{0,{MAX_UNSPACED}}}[\s{UNSPACED_SCRIPTS}])*", re.DOTALL)
_TO_LAST_STOP = re.compile(
    rf".*(?:[{''.join(_TERMINATORS)}][{re.escape(_CLOSERS)}]*\s|[。！？][”’」』）]*)", re.DOTALL
)
_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_SPACES = re.compile(r"\s*")
_FIRST_WORD = re.compile(rf".[^\s{UNSPACED_SCRIPTS}]{{0,20}}")


def find_paragraph_spans(text: str) -> list[Span]:
    r"""Return the (start, end) of each paragraph of `text`. Only white space lies outside the spans.

    >>> find_paragraph_spans("Banks\nThe bank was closed.\n")
    [(0, 5), (6, 26)]
    """
    spans = []
    for block in _find_blocks(text):
        if block[1] - block[0] <= MAX_UNSPACED:
            spans.append(block)
        else:
            spans.extend(_split_paragraph(text, *block))
    return spans


def _find_blocks(text: str) -> list[Span]:
    """Return the spans of the non-blank lines, joined where a break only wraps the text."""
    lines: list[str] = []
    spans: list[Span] = []
    gaps: list[int] = []  # the number of blank lines before each line
    offset = gap = 0
    for raw in text.splitlines(keepends=True):
        if line := raw.strip():
            start = offset + raw.find(line[0])
            lines.append(line)
            spans.append((start, start + len(line)))
            gaps.append(gap)
        offset += len(raw)
        gap = 0 if line else gap + 1
    # In double-spaced text, and with CR CR LF line ends, nearly every line follows a blank one.
    line_spacing = sorted(gaps[1:])[len(gaps) // 10] if len(gaps) >= MIN_DOUBLE_SPACED_LINES else 0
    adjacent = [i for i in range(1, len(lines)) if gaps[i] <= line_spacing]
    if not adjacent:
        return spans
    joined = _find_continuation_lines(lines, adjacent) | {
        i for i in adjacent if _is_hyphenated(lines[i - 1], lines[i])
    }
    if not joined:
        return spans
    first_lines = [i for i in range(len(lines) + 1) if i not in joined]
    return [(spans[first][0], spans[after - 1][1]) for first, after in pairwise(first_lines)]


def _find_continuation_lines(lines: list[str], adjacent: list[int]) -> set[int]:
    """Return the `adjacent` line indices that continue the paragraph of the previous line."""
    lengths = sorted([max(len(lines[i - 1]), len(lines[i])) for i in adjacent])
    width = lengths[len(lengths) * 3 // 4]  # not the longest, which may be a URL or a table
    if width >= WRAP_WIDTHS.stop:
        return set()
    mid_sentence = [i for i in adjacent if not _ends_sentence(lines[i - 1])]
    filled = [i for i in mid_sentence if _is_full(lines[i - 1], lines[i], 0.9 * width)]
    flowing = [i for i in filled if not _get_first_word(lines[i]).istitle()]
    wrapped = (
        width in WRAP_WIDTHS
        and len(mid_sentence) >= len(adjacent) / 3
        and len(filled) >= 0.7 * len(mid_sentence)
        and len(flowing) >= len(filled) / 3
    )
    if wrapped:
        # Where blank lines part the paragraphs, it takes a clearly short line to end one.
        margin = width if len(adjacent) == len(lines) - 1 else 0.85 * width
        return {i for i in adjacent if _is_wrapped(lines[i - 1], lines[i], margin)}
    return _find_broken_sentences(lines, mid_sentence)


def _is_wrapped(line: str, following: str, margin: float) -> bool:
    """Return whether `line` reaches `margin`, as a heading and a paragraph's last line do not."""
    if _ends_sentence(line):
        return _is_full(line, following, margin)
    return following[0].islower() or _is_full(line, following, 0.75 * margin)


def _find_broken_sentences(lines: list[str], mid_sentence: list[int]) -> set[int]:
    """Return the later lines of sentences that begin with a capital and continue in lower case."""
    joined: set[int] = set()
    first = last = -1
    for i in mid_sentence:
        if _get_first_word(lines[i]).islower():
            first, last = first if last == i - 1 else i - 1, i
            if lines[first][0].isupper() and _ends_sentence(lines[last]):
                joined.update(range(first + 1, last + 1))
    return joined


def _is_hyphenated(line: str, following: str) -> bool:
    return line[-1] in LINE_END_HYPHENS and line[-2:-1].isalpha() and following[0].islower()


def _is_full(line: str, following: str, width: float) -> bool:
    return len(line) + 1 + len(_get_first_word(following)) > width


def _get_first_word(line: str) -> str:
    return line[: _find_match_end(_FIRST_WORD, line, 0, len(line))]


def _ends_sentence(line: str) -> bool:
    if line[-1] in "]⁰¹²³⁴⁵⁶⁷⁸⁹":
        line = line.rstrip("[]0123456789⁰¹²³⁴⁵⁶⁷⁸⁹")  # footnote marks
    return line.rstrip(_CLOSERS + " ").endswith(_TERMINATORS)


def _split_paragraph(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield spans within `MAX_PARAGRAPH` that hold no unspaced run above `MAX_UNSPACED`."""
    while start < end:
        limit = min(end, start + MAX_PARAGRAPH)
        cut = _find_match_end(_ORDINARY_TEXT, text, start, limit) + MAX_UNSPACED
        if cut >= limit:
            if limit == end:
                yield start, end
                return
            cut = (
                _find_match_end(_TO_LAST_STOP, text, start, limit)
                or _find_match_end(_TO_LAST_SPACE, text, start, limit)
                or limit
            )
        yield start, start + len(text[start:cut].rstrip())
        start = _find_match_end(_SPACES, text, cut, end)


def _find_match_end(pattern: re.Pattern[str], text: str, start: int, limit: int) -> int:
    """Return the end offset of a match at `start`, or 0 without one."""
    match = pattern.match(text, start, limit)
    return match.end() if match else 0
