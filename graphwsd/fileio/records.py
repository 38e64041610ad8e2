"""Read records from any table: CSV, TSV, JSON Lines, Parquet or xlsx."""

import warnings
import zipfile
from collections.abc import Collection, Iterator
from datetime import datetime
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from types import ModuleType
from typing import Any

from graphwsd.errors import GraphWsdWarning, InputError, MissingDependencyError
from graphwsd.fileio.delimited import DEFAULT_REMEDY, read_table
from graphwsd.fileio.formats import get_extension_format, normalize_format
from graphwsd.fileio.header import (
    HEADER_SEARCH_ROWS,
    MissingColumnError,
    Row,
    check_column_count,
    find_header,
    fold_name,
    name_rows,
)
from graphwsd.fileio.json_records import read_json_values
from graphwsd.fileio.storage import to_json_value
from graphwsd.fileio.text import open_bytes

RECORD_FORMATS = ("csv", "tsv", "jsonl", "parquet", "xlsx")
MAX_WORKBOOK_SIZE = 2_000_000_000  # bytes after decompression
_PARQUET_BATCH_SIZE = 256


def read_records(
    path: str | Path,
    *,
    columns: Collection[str],
    format: str | None = None,
    quoted: bool = True,
    encoding: str | None = None,
    remedy: str = DEFAULT_REMEDY,
) -> Iterator[tuple[int, Any]]:
    """Yield the line or row number and the value of each record of a file.

    A record of CSV, TSV or xlsx is a dictionary of strings, one of Parquet a dictionary of JSON values, and
    one of JSON any JSON value.

    Args:
        path: The file.
        columns: As in `read_table`.
        format: One of `RECORD_FORMATS`. By default the extension decides, or else the first bytes.
        quoted: As in `read_table`.
        encoding: As in `open_text`.
        remedy: As in `read_table`.
    """
    path = Path(path).expanduser()
    format = normalize_format(format) or get_extension_format(path)
    match format if format in RECORD_FORMATS else _detect_record_format(path):
        case "jsonl":
            return read_json_values(path, encoding)
        case "parquet":
            return _read_parquet(path, columns)
        case "xlsx":
            return _read_workbook(path, columns, remedy)
    return read_table(path, columns=columns, quoted=quoted, encoding=encoding, remedy=remedy)


def _detect_record_format(path: Path) -> str:
    with open_bytes(path) as stream:
        head = stream.read(256).lstrip(b"\xef\xbb\xbf\xff\xfe\0[ \t\r\n")
    signatures = {b"{": "jsonl", b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}
    return next((format for signature, format in signatures.items() if head.startswith(signature)), "csv")


def _import_table_library(name: str, path: Path) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        raise MissingDependencyError(
            f'Reading {path} requires {name.partition(".")[0]}. Run: pip install "graphwsd[tables]"'
        ) from error


def _read_parquet(path: Path, columns: Collection[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    parquet = _import_table_library("pyarrow.parquet", path)
    requested = {fold_name(column): column for column in columns}
    with open_bytes(path) as stream:
        try:
            file = parquet.ParquetFile(stream)
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
            check_column_count(len(names), path)
            keys = {name: requested.get(fold_name(name), name) for name in names}
            if len(set(keys.values())) < len(keys):  # such as "text" beside "Text"
                keys = {name: name for name in names}
            batches = file.iter_batches(_PARQUET_BATCH_SIZE, columns=names, use_threads=False)
            for number, row in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
                yield number, {key: _convert_parquet_value(row[name]) for name, key in keys.items()}
        except InputError:
            raise
        except (ValueError, OSError, OverflowError, NotImplementedError) as error:
            raise InputError(f"{path} is not a valid Parquet file ({error}). Export it again.") from error


def _convert_parquet_value(value: Any) -> Any:
    """Return `value` as a JSON value. Some writers store text as bytes; other bytes become None."""
    if not isinstance(value, bytes):
        return to_json_value(value)
    try:
        return value.decode()
    except UnicodeDecodeError:
        return None


def _read_workbook(path: Path, columns: Collection[str], remedy: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the rows of every visible sheet that has one of `columns`."""
    openpyxl = _import_table_library("openpyxl", path)
    errors: dict[str, MissingColumnError] = {}
    has_table = False
    with open_bytes(path) as stream:
        try:
            if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > MAX_WORKBOOK_SIZE:
                raise InputError(f"{path} exceeds the limit of {MAX_WORKBOOK_SIZE:,} bytes. Save it as CSV.")
            for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some writers state a wrong size
                rows = enumerate((list(map(_format_cell, cells)) for cells in sheet.values), 1)
                head = list(islice((row for row in rows if any(row[1])), HEADER_SEARCH_ROWS))
                if not head or sheet.sheet_state != "visible":
                    continue
                name = f"{path}, sheet {sheet.title!r}"
                try:
                    header = find_header(name, [[Row(*row) for row in head]], columns, remedy)
                except MissingColumnError as error:
                    errors[sheet.title] = error
                    continue
                has_table = True
                # A cell to the right of the header is a note, not the result of a stray delimiter.
                width = max(len(cells) for _, cells in head)
                header = header._replace(cells=header.cells + [""] * (width - len(header.cells)))
                body = ((line, cells[:width]) for line, cells in chain(head, rows) if line > header.line)
                yield from name_rows(name, header, body, columns)
        except InputError:
            raise
        except (zipfile.BadZipFile, KeyError, ValueError, TypeError, SyntaxError) as error:
            raise InputError(f"{path} is not a valid xlsx workbook ({error}). Save it again.") from error
    if errors and not has_table:
        raise next(iter(errors.values()))
    for title in errors:
        message = f"Left out sheet {title!r} of {path}, which has none of the columns {', '.join(columns)}."
        warnings.warn(message, GraphWsdWarning, stacklevel=2)


def _format_cell(value: Any) -> str:
    """Return a cell's value as CSV would hold it."""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("_x000D_", "")  # Excel's escape for a carriage return
