"""Read one labelled usage per row of a delimited, JSON, Parquet or xlsx file."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from graphwsd.corpus.targets import POS_TAGS, split_pos
from graphwsd.errors import InputError
from graphwsd.evaluation.datasets.record import Record, Span, describe_span_error, find_word_end
from graphwsd.evaluation.keys import parse_weights
from graphwsd.fileio.formats import get_extension_format
from graphwsd.fileio.records import read_records

USAGE_GRAPH_SPAN = "indexes_target_token"
_COLUMNS = {  # the first column that is present fills the role
    "lemma": ("lemma", "word", "target"),
    "text": ("text", "sentence", "context"),
    "sense": ("senses", "sense", "label", "gold", "sense_id", "gold_sense_id", "cluster"),
    "id": ("id", "usage_id", "context_id", "identifier"),
    "pos": ("pos",),
    "start": ("start", "begin", "char_start", "start_char", "start_offset", "target_start"),
    "end": ("end", "char_end", "end_char", "end_offset", "target_end"),
    "span": (USAGE_GRAPH_SPAN, "span", "offsets"),
    "positions": ("positions",),
    "period": ("period", "grouping", "group"),
    "date": ("date",),
}
_NAMES = list(chain(*_COLUMNS.values()))
_OFFSET_COLUMN = re.compile(r"offset|span|position|start|begin|(?:token|target|word|char).?i(?:nd|dx)", re.I)
_USAGE_GRAPH_POS = {"nn": "n", "vb": "v", "jj": "a", "rb": "r"}
_REMEDY = "Name the columns word, text and sense; id, pos, start and end are optional."


def read_tabular(path: Path, encoding: str | None) -> list[Record]:
    """Return a record for each row of `path`."""
    _, first_row = next(read_records(path, columns=_NAMES, encoding=encoding, remedy=_REMEDY), (0, {}))
    candidates = []
    if isinstance(first_row, dict) and USAGE_GRAPH_SPAN in first_row:
        # Published usage graphs are unquoted, and their offsets count the quotes. A spreadsheet adds quoting.
        for quoted in (False, True):
            with suppress(InputError):
                candidates.append(_read_rows(path, encoding, quoted))
    if not candidates:
        return _read_rows(path, encoding, quoted=True)
    return min(candidates, key=lambda records: sum(bool(describe_span_error(record)) for record in records))


def split_usage_graph_lemma(name: str) -> tuple[str, str | None]:
    """Return the lemma and part of speech of a usage graph's name, such as "plane_nn"."""
    lemma, _, tag = name.rpartition("_")
    return (lemma, _USAGE_GRAPH_POS[tag]) if lemma and tag in _USAGE_GRAPH_POS else split_pos(name)


def normalize_cell(cell: Any) -> str:
    """Return `cell` as stripped NFC text. None is empty, and an integral float has no decimals."""
    cell = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
    return "" if cell is None else unicodedata.normalize("NFC", str(cell).strip())


def _read_rows(path: Path, encoding: str | None, quoted: bool) -> list[Record]:
    is_json = get_extension_format(path) == "jsonl"
    records = []
    for line, row in read_records(path, columns=_NAMES, quoted=quoted, encoding=encoding, remedy=_REMEDY):
        location = f"{path}, line {line}"
        if not isinstance(row, dict):
            raise InputError(f"{location}: a record must be a JSON object with lemma, text and senses.")
        for role in () if is_json else ("text", "sense"):
            if len(names := [name for name in _COLUMNS[role] if name in row and name != "cluster"]) > 1:
                raise InputError(f"{path}: {' and '.join(names)} could each be the {role}. Rename one.")
        records.append(_parse_row(location, row))
    return records


def _parse_row(location: str, row: Mapping[str, Any]) -> Record:
    cells = {role: row[name] for role, names in _COLUMNS.items() for name in reversed(names) if name in row}
    is_usage_graph = USAGE_GRAPH_SPAN in row  # whose senses may be in another file
    for role in ("lemma", "text") if is_usage_graph else ("lemma", "text", "sense"):
        if role not in cells:
            raise InputError(f"{location}: there is no {role} among: {', '.join(row)}. {_REMEDY}")
    text, sense = cells["text"], cells.get("sense")
    if not isinstance(text, str):
        raise InputError(f"{location}: the text must be a string, got {text!r:.60}.")
    lemma, pos = normalize_cell(cells["lemma"]), normalize_cell(cells.get("pos")) or None
    if is_usage_graph and pos not in POS_TAGS:  # the token's tag, such as nn1 or nn2, would split the lemma
        lemma, pos = split_usage_graph_lemma(lemma)
    elif not pos:
        lemma, pos = split_pos(lemma)
    sense = sense if isinstance(sense, Mapping | list) else normalize_cell(sense)
    span = _parse_span(location, cells)
    source = {role: normalize_cell(cells.get(role)) for role in ("period", "date")}
    return Record(
        location=location,
        id=normalize_cell(cells.get("id")),
        lemma=lemma,
        pos=pos,
        text=text,
        span=span,
        unread_offset_column=None if span else _find_unread_offset_column(row),
        language="ru" if "gold_sense_id" in row else "en",
        senses={} if is_usage_graph and sense == "-1" else parse_weights(sense, location),
        source={role: value.removesuffix(".0") for role, value in source.items() if value},
    )


def _find_unread_offset_column(row: Mapping[str, Any]) -> str | None:
    names = (name for name in row if _OFFSET_COLUMN.search(name) and re.search(r"\d", str(row[name])))
    return next(names, None)


def _parse_span(location: str, cells: Mapping[str, Any]) -> Span | None:
    start, end = normalize_cell(cells.get("start")), normalize_cell(cells.get("end"))
    if positions := normalize_cell(cells.get("positions")):
        # RUSSE's files disagree on whether the end is inclusive, so only the start is used.
        offset = min(_parse_offset(location, span.partition("-")[0]) for span in positions.split(","))
        return offset, find_word_end(cells["text"], offset)
    if not start and (span := normalize_cell(cells.get("span"))):
        if match := re.fullmatch(r"[(\[]?\s*(\d+)\s*[-:,;\s–]\s*(\d+)\s*[)\]]?", span):
            return int(match[1]), int(match[2])
        if re.search(r"\d", span):
            raise InputError(f"{location}: the span must be character offsets START:END, got {span!r:.60}.")
    if not start and not end:
        return None
    offset = _parse_offset(location, start)
    return offset, _parse_offset(location, end) if end else find_word_end(cells["text"], offset)


def _parse_offset(location: str, cell: str) -> int:
    # pandas writes integers as 12.0 in a column with missing values.
    if not (match := re.fullmatch(r"\s*(\d+)(?:[.,]0{1,2})?\s*", cell)):
        raise InputError(f"{location}: a character offset must be an integer >= 0, got {cell!r:.60}.")
    return int(match[1])
