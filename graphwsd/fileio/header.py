"""Find the header among the first rows of a table, and name the cells of later rows by it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from graphwsd.errors import InputError

HEADER_SEARCH_ROWS = 50
MAX_COLUMNS = 16_384  # as in Excel

_COLUMN_NAME = re.compile(r"(?:[^\W\d][^\s!?]{0,39}(?: [^\s!?]{1,20}){0,2}(?<!\.) ?)?")
_NUMBER = re.compile(r"\s*[-+]?\d[\d.,:/-]*\s*")


class MissingColumnError(InputError):
    """A table has none of the requested columns."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    delimiter: str = ""


def fold_name(name: str) -> str:
    """Return a column `name` in lower case, without quotes, and with one space for each `_`, `-` or space."""
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").strip('\ufeff "').split())


def is_column_name(cell: str) -> bool:
    """Return whether `cell` is empty or has the form of a column name: up to three words, not a number."""
    return bool(_COLUMN_NAME.fullmatch(cell))


def find_header(path: str | Path, parses: Sequence[list[Row]], columns: Collection[str], remedy: str) -> Row:
    """Return the row that names most of `columns` and is neither a title nor data.

    Args:
        path: The file, for error messages.
        parses: The first rows of the file, once for each possible delimiter.
        columns: The requested column names.
        remedy: The last sentence of the error message.

    Raises:
        MissingColumnError: No header has any of `columns`.
    """
    requested = set(map(fold_name, columns))
    untrimmed = {(row.line, row.delimiter): row for rows in parses for row in rows}
    tables = [[trimmed for row in rows if (trimmed := _trim_row(row)).cells] for rows in parses]
    positions = [(rows, index) for rows in tables for index in range(len(rows))]
    wide_headers = [
        rows[index]
        for rows, index in positions
        if _has_only_names(rows[index]) and _measure_fit(rows, index) > 0.9
    ]
    candidates = []
    for rows, index in positions:
        row = rows[index]
        matches = [i for i, cell in enumerate(row.cells) if len(cell) < 200 and fold_name(cell) in requested]
        is_title = len(row.cells) == 1 and any(other.line >= row.line for other in wide_headers)
        if matches and not is_title and not _is_data_row(rows, index, matches):
            score = len(matches), _measure_fit(rows, index) > 0.5, _has_only_names(row), -row.line
            candidates.append(((*score, len(row.cells)), row))
    if candidates:
        _, header = max(candidates)
        return untrimmed[header.line, header.delimiter]
    row = min(
        wide_headers or [rows[index] for rows, index in positions] or [Row(1, [])],
        key=lambda row: (len(row.cells) < 2, row.line, -len(row.cells)),
    )
    raise MissingColumnError(
        f"{path} has no column named {' or '.join(map(repr, columns))}. "
        f"Line {row.line} has: {format_names(row.cells)}. {remedy}"
    )


def format_names(names: Collection[str]) -> str:
    """Return the first 50 `names`, quoted and shortened for an error message."""
    return ", ".join(repr(name.strip()[:40]) for name in list(names)[:50]) + ", ..." * (len(names) > 50)


def name_rows(
    path: str | Path, header: Row, rows: Iterable[tuple[int, list[str]]], columns: Collection[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line and the cells, by column name, of each of `rows` that holds data."""
    names = _resolve_column_names(path, header, columns)
    # A table pasted from Markdown ends in a fence, and concatenated files repeat their header.
    ignored: tuple[list[str], ...] = ([], ["```"], _trim_row(header).cells)
    for line, cells in rows:
        filled = _trim_row(Row(line, cells)).cells
        if filled in ignored:
            continue
        if len(filled) > len(names):
            raise InputError(
                f"{path}, line {line}: the row has {len(filled)} cells and the header {len(names)}. "
                "Put quotes around a cell that holds the delimiter."
            )
        pairs = enumerate(zip(names, cells + [""] * (len(names) - len(cells)), strict=False), 1)
        yield line, {name or f"column {number}": cell for number, (name, cell) in pairs if name or cell}


def check_column_count(count: int, path: str | Path) -> None:
    """Raise an `InputError` if the table at `path` has a column `count` over `MAX_COLUMNS`."""
    if count > MAX_COLUMNS:
        raise InputError(f"{path} has {count:,} columns, over the limit of {MAX_COLUMNS:,}. Remove some.")


def _trim_row(row: Row) -> Row:
    """Remove the trailing empty cells."""
    end = len(row.cells)
    while end and not row.cells[end - 1].strip():
        end -= 1
    return row if end == len(row.cells) else row._replace(cells=row.cells[:end])


def _has_only_names(row: Row) -> bool:
    return all(map(is_column_name, row.cells))


def _measure_fit(rows: Sequence[Row], index: int) -> float:
    """Return the share of the rows after `index` that have several cells, and no more than that row."""
    width, below = len(rows[index].cells), rows[index + 1 :]
    return sum(1 < len(row.cells) <= width for row in below) / max(1, len(below))


def _is_data_row(rows: Sequence[Row], index: int, matches: list[int]) -> bool:
    """Return whether the cells at `matches` in the row at `index` are values that resemble column names."""
    row = rows[index]
    values = [below.cells[i] for below in rows[index + 1 :] for i in matches if i < len(below.cells)]
    has_text_below = 2 * len(matches) * sum(map(_is_phrase, values)) > len(values)
    if any(_is_header_of(above, row) for above in rows[:index]):
        return not (_has_only_names(row) and (has_text_below or len(matches) > 1))
    others = [cell for i, cell in enumerate(row.cells) if i not in matches]
    has_number = any(map(_NUMBER.fullmatch, others))
    has_sentence = any(_is_phrase(cell) and (has_number or cell.endswith((".", "!"))) for cell in others)
    return has_sentence and not has_text_below


def _is_header_of(above: Row, row: Row) -> bool:
    """Return whether `above` could name the cells of `row`. A comma in a title is followed by a space."""
    return (
        len(above.cells) >= len(row.cells) > 1
        and above.cells[-1].startswith(" ") == row.cells[-1].startswith(" ")
        and not all(map(_NUMBER.fullmatch, above.cells[1:]))
    )


def _is_phrase(cell: str) -> bool:
    return len(cell.split(maxsplit=2)) > 2


def _resolve_column_names(path: str | Path, header: Row, columns: Collection[str]) -> list[str]:
    """Return a unique key for each column, or "" for one without a name."""
    check_column_count(len(header.cells), path)
    requested = {fold_name(column): column for column in columns}
    names: list[str] = []
    seen: set[str] = set()
    for number, cell in enumerate(header.cells, 1):
        name = requested.get(fold_name(cell), cell.strip(' \xa0"'))
        if name in seen and name in columns:
            raise InputError(
                f"{path}, line {header.line}: several columns are named {name!r}. "
                f"The columns are: {format_names(header.cells)}. Rename all but one."
            )
        names.append(f"{name} {number}" if name and name in seen else name)
        seen.add(name)
    return names
