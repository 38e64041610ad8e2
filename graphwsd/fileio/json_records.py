"""Read the records of a JSON Lines file or a JSON array, one at a time."""

import json
import re
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

lazy import ijson

from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.fileio.text import BLOCK_SIZE, MAX_RECORD_SIZE, check_record_size, open_text

# A longer array is streamed by ijson, which accepts only strict JSON.
MAX_LOADED_ARRAY_SIZE = 16_000_000

# Python writes a missing value as NaN, which is no JSON value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json_values(path: Path, encoding: str | None) -> Iterator[tuple[int, Any]]:
    """Yield each value of JSON Lines with its line, or each item of an array with its number from 1."""
    with open_text(path, encoding, limit_lines=False) as stream:
        line, head = 1, stream.readline(BLOCK_SIZE)
        while head.isspace():
            line, head = line + 1, stream.readline(BLOCK_SIZE)
        if head.lstrip().startswith("["):
            head += stream.read(MAX_LOADED_ARRAY_SIZE)
            if len(head) < MAX_LOADED_ARRAY_SIZE:
                yield from enumerate(_parse_json(head, path, line), 1)
            else:
                yield from _stream_values(path, head, stream, "item")
            return
        if not head.endswith("\n"):
            head += stream.readline(MAX_RECORD_SIZE)
        if head.rstrip().endswith(("{", "[", ",")) and head.count("{") > head.count("}"):
            yield from _stream_values(path, head, stream, "")  # indented objects, as jq writes them
            return
        lines = chain([head], iter(partial(stream.readline, MAX_RECORD_SIZE + 1), ""))
        for number, text in enumerate(lines, line):
            check_record_size(len(text), path, number)
            if text := text.strip("\ufeff \t\n,"):
                yield number, _parse_json(text, path, number)


def _parse_json(text: str, path: Path, line: int) -> Any:
    """Parse `text`, which starts at `line`, and replace unpaired surrogates."""
    try:
        value = _DECODER.decode(text)
        if not _ESCAPED_SURROGATE.search(text):
            return value
        repaired, unpaired_count = _SURROGATE.subn("\ufffd", json.dumps(value, ensure_ascii=False))
    except json.JSONDecodeError as error:
        raise _build_syntax_error(f"{path}, line {line + error.lineno - 1}", error.msg) from error
    except (ValueError, RecursionError) as error:
        raise _build_syntax_error(f"{path}, line {line}", "a value is too long or too deep") from error
    if not unpaired_count:
        return value
    warnings.warn(f"{path}: unpaired surrogates are read as U+FFFD.", GraphWsdWarning, stacklevel=2)
    return json.loads(repaired)


def _stream_values(path: Path, head: str, stream: TextIO, prefix: str) -> Iterator[tuple[int, Any]]:
    """Yield the numbered values at the ijson `prefix` of `head` and the rest of `stream`."""
    number, size, line = 0, 0, 1

    def read_blocks() -> Iterator[bytes]:
        nonlocal size, line
        first = (head[start : start + BLOCK_SIZE] for start in range(0, len(head), BLOCK_SIZE))
        for block in chain(first, iter(partial(stream.read, BLOCK_SIZE), "")):
            check_record_size(size := size + len(block), path, line)
            line += block.count("\n")
            yield block.encode()

    try:
        for value in ijson.items(
            ijson.from_iter(read_blocks()), prefix, use_float=True, multiple_values=True
        ):
            number, size = number + 1, 0
            yield number, value
    except ijson.JSONError as error:
        raise _build_syntax_error(f"{path}, record {number + 1}", str(error).partition("\n")[0]) from error


def _build_syntax_error(location: str, cause: str) -> InputError:
    return InputError(
        f"{location}: the record is not valid JSON ({cause.removesuffix(' at')}). "
        "Fix or remove it. A file holds one array, or one object a line."
    )
