"""Read delimited files as people save them: any common delimiter, titles above the header, empty rows."""

import csv
from collections import deque
from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path

from graphwsd.errors import InputError
from graphwsd.fileio.header import HEADER_SEARCH_ROWS, Row, find_header, name_rows
from graphwsd.fileio.text import MAX_RECORD_SIZE, check_record_size, open_text

DELIMITERS = "\t,;|"
DEFAULT_REMEDY = "Add a header row, or rename the column."
_NO_DELIMITER = "\x1f"  # for a table of one column, whose commas are text

type _Lines = Iterator[tuple[int, str]]


def read_rows(
    path: str | Path, *, delimiters: str = "\t", quoted: bool = False, encoding: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the verbatim cells of each row that is not blank, a header included.

    Args:
        path: The file.
        delimiters: The possible delimiters, in order of preference. The first that occurs on most of the
            first lines is used. A space stands for any run of white space.
        quoted: Whether cells may be quoted as in CSV. Otherwise `"` is text.
        encoding: As in `open_text`.
    """
    with open_text(path, encoding) as stream:
        lines = enumerate(stream, 1)
        head = list(islice(lines, HEADER_SEARCH_ROWS))
        sample = [line.strip() for _, line in head if line.strip()]
        delimiter = max(delimiters, key=lambda mark: min(2 * sum(mark in s for s in sample), len(sample) + 1))
        width = sample[0].count(delimiter) + 1 if sample else 0
        for line, cells in _split_rows(path, chain(head, lines), delimiter, width, quoted=quoted):
            if any(map(str.strip, cells)):
                yield line, cells


def read_table(
    path: str | Path,
    *,
    columns: Collection[str],
    quoted: bool = True,
    encoding: str | None = None,
    remedy: str = DEFAULT_REMEDY,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and the verbatim cells, by column name, of each data row of a table.

    Args:
        path: The file.
        columns: The names by which to find the header, compared by `fold_name`. They are keyed as spelled
            here, and other columns as in the file. The caller checks for those that it requires.
        quoted: Whether cells may be quoted as in CSV. Otherwise `"` is text.
        encoding: As in `open_text`.
        remedy: The last sentence of the error for a table with none of `columns`.
    """
    with open_text(path, encoding) as stream:
        lines = enumerate(stream, 1)
        head = list(islice(lines, HEADER_SEARCH_ROWS))
        if not any(line.strip(DELIMITERS + ' "\n') for _, line in chain(head, lines)):
            return
        sample = [line for _, line in head]
        header = find_header(path, [parse_sample(sample, mark) for mark in DELIMITERS], columns, remedy)
        width = len(header.cells)
        delimiter = header.delimiter if width > 1 else _NO_DELIMITER
        padded = delimiter in ",;|" and all(cell.startswith(" ") for cell in header.cells[1:])
        body = chain(head[header.line :], lines)
        rows = _split_rows(path, body, delimiter, width, quoted=quoted, padded=padded)
        yield from name_rows(path, header, rows, columns)


def parse_sample(lines: list[str], delimiter: str) -> list[Row]:
    """Split `lines` at `delimiter`, tolerating broken quotes. Each row has the number of its last line."""
    _raise_field_size_limit()
    reader = csv.reader((line[:1_000_000] for line in lines), delimiter=delimiter)
    return [Row(reader.line_num, cells, delimiter) for cells in reader]


def _raise_field_size_limit() -> None:
    """Allow a cell that holds a book. `check_record_size` enforces our own limit."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_SIZE))


def _split_rows(
    path: str | Path, lines: _Lines, delimiter: str, width: int, *, quoted: bool, padded: bool = False
) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        return ((number, line.split()) for number, line in lines)
    if not quoted:
        return ((number, line.rstrip("\n").split(delimiter)) for number, line in lines)
    return _split_quoted_rows(path, lines, delimiter, width, padded)


def _split_quoted_rows(
    path: str | Path, lines: _Lines, delimiter: str, width: int, padded: bool
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with its first line. TSV is often written unquoted, so a stray quote in it is text."""
    _raise_field_size_limit()
    quotes_optional = delimiter in ("\t", _NO_DELIMITER)
    row_lines: list[tuple[int, str]] = []
    pending: deque[tuple[int, str]] = deque()

    def feed_lines() -> Iterator[str]:
        size = 0
        while entry := pending.popleft() if pending else next(lines, None):
            size = len(entry[1]) + (size if row_lines else 0)
            row_lines.append(entry)
            if size > MAX_RECORD_SIZE and quotes_optional:
                return  # the quote never closes, so it is text
            check_record_size(size, path, row_lines[0][0])
            yield entry[1]

    while True:
        row_lines.clear()
        try:
            for cells in csv.reader(feed_lines(), delimiter=delimiter, skipinitialspace=padded, strict=True):
                if quotes_optional and len(row_lines) > 1 and _are_whole_rows(row_lines, delimiter, width):
                    break
                yield row_lines[0][0], cells
                row_lines.clear()
            if not row_lines:
                return
        except csv.Error as error:
            if not quotes_optional:
                raise InputError(
                    f"{path}, line {row_lines[0][0]}: a quoted cell does not close where it should. "
                    'Put the whole cell in quotes, and write a quote inside it as "".'
                ) from error
        pending.extendleft(reversed(row_lines[1:]))
        yield row_lines[0][0], row_lines[0][1].rstrip("\n").split(delimiter)


def _are_whole_rows(lines: list[tuple[int, str]], delimiter: str, width: int) -> bool:
    return width > 1 and all(line.count(delimiter) == width - 1 for _, line in lines if line.strip())
