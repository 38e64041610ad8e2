"""Decode command-line arguments, and format text for a terminal."""

import os
import shutil
import sys
from collections.abc import Iterable

lazy from wcwidth import wrap

from graphwsd.display.concordance import build_concordance_line, build_example, collapse_whitespace
lazy from graphwsd.corpus import Usage

CONTEXT_CHARACTERS = 45
BOLD, DIM, ITALIC = 1, 2, 3  # SGR parameters
_MIN_COLUMNS, _MAX_COLUMNS = 40, 110
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"


def format_concordance(text: str, start: int, end: int) -> str:
    """Return `text[start:end]` in brackets, with its context."""
    return "{}[{}]{}".format(*build_concordance_line(text, start, end, CONTEXT_CHARACTERS)).strip()


def style_text(text: str, style: int | None = None) -> str:
    """Return `text` without control characters, and in `style` if standard output is a terminal."""
    text = collapse_whitespace(text)
    is_styled = style and sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    return f"\x1b[{style}m{text}\x1b[0m" if is_styled else text


def prevent_breaks(text: str) -> str:
    """Return `text` such that `print_styled` keeps it on one line if it fits."""
    return text.replace(" ", _NO_BREAK_SPACE)


def print_styled(text: str, indent: int = 0, prefix: str = "", hanging_indent: int | None = None) -> None:
    """Print the output of `style_text`, wrapped to the terminal's width.

    Args:
        text: Text whose parts have all passed through `style_text`.
        indent: The number of spaces before the first line.
        prefix: The start of the first line.
        hanging_indent: The further indentation of the other lines. By default, the length of `prefix`.
    """
    lines = wrap(
        prefix + text,
        min(max(shutil.get_terminal_size().columns, _MIN_COLUMNS), _MAX_COLUMNS),
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + (len(prefix) if hanging_indent is None else hanging_indent)),
        line_break="ascii",
        break_on_hyphens=False,
    )
    print("\n".join(lines).replace(_NO_BREAK_SPACE, " "))


def print_wrapped(text: str, indent: int = 0, prefix: str = "") -> None:
    """Print `prefix` and `text` without control characters, wrapped to the terminal's width."""
    print_styled(style_text(text), indent, style_text(prefix))


def print_list(name: str, items: Iterable[str], indent: int = 0) -> None:
    """Print `name` and `items`, breaking lines only between items. Print nothing if there are none."""
    if text := ", ".join(prevent_breaks(style_text(item)) for item in items):
        print_styled(text, indent, style_text(f"{name}:", DIM) + " ", hanging_indent=2)


def print_example(usage: Usage, indent: int = 0, prefix: str = "> ") -> None:
    """Print the sentence of `usage` with the word in brackets, followed by its source."""
    before, form, after, citation = build_example(usage)
    text = f"{before}[{style_text(form, BOLD)}]{after}".strip()
    print_styled(f"{text} {style_text(f'({citation})', DIM)}", indent, style_text(prefix))


def print_message(message: str) -> None:
    """Print `message` to standard error, as one line without control characters."""
    print(f"graphwsd: {collapse_whitespace(message)}", file=sys.stderr)


def decode_argument(argument: str) -> str:
    """Decode an argument as UTF-8, which Python does not do in an ASCII locale."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
