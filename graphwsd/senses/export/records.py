"""Entries as JSON values, which the JSON, table and TEI exports are all written from."""

import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from graphwsd.corpus import Usage
from graphwsd.fileio.output import open_output
from graphwsd.fileio.spreadsheet import format_csv
from graphwsd.fileio.storage import PathLike, strip_absolute_path
from graphwsd.senses.sense import N_EXAMPLES, Sense, WordSenses
from graphwsd.senses.serialization import CITATION_FIELDS, Record, serialize_sense, serialize_usage
from graphwsd.validation import check_choice

DATE_FIELDS = ("date", "year")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_TABLE_COLUMNS = [
    *("word", "sense", "label", "share", "words"),
    *(f"example_{index + 1}" for index in range(N_EXAMPLES)),
    *(f"source_{index + 1}" for index in range(N_EXAMPLES)),
    *("pos", "kind", "phrase", "usage_count", "stability", "synonyms", "collocations", "forms"),
    *("subsenses", "parent"),
]


def build_entry_record(entry: WordSenses, metadata_fields: Collection[str] | None = ()) -> Record:
    """Return `entry` as JSON values.

    Args:
        entry: The senses of a word.
        metadata_fields: The metadata that an example keeps beside its citation and date, or None for all.
    """
    return {
        "lemma": entry.target.lemma,
        "n_usages": entry.n_usages,
        "note": entry.note,
        "form_counts": entry.form_counts,
        "senses": [_build_sense_record(sense, metadata_fields) for sense in entry],
    }


def write_json(record: Record, path: PathLike) -> None:
    """Write `record` to `path` as indented UTF-8."""
    with open_output(path, compress=True) as stream:
        # The backslash escape of a lone surrogate is also its JSON escape.
        stream.write(json.dumps(record, ensure_ascii=False, indent=1).encode("utf-8", "backslashreplace"))
        stream.write(b"\n")


def write_table(entries: Iterable[WordSenses], path: PathLike, subsenses: bool) -> None:
    """Write CSV or TSV with a row for each sense and, with `subsenses`, for each sub-sense."""
    suffix = Path(path).suffix.lower()
    check_choice("table suffix", suffix, _DELIMITERS)
    rows = [
        _build_table_row(entry, sense, "" if sense is parent else parent["id"])
        for entry in entries
        for parent in build_entry_record(entry)["senses"]
        for sense in (parent, *(parent["subsenses"] if subsenses else ()))
    ]
    with open_output(path) as stream:
        stream.write(format_csv([_TABLE_COLUMNS, *rows], _DELIMITERS[suffix]))


def get_citation(example: Record) -> dict[str, str]:
    """Return the "title", "date" and "url" of the source of `example`. The title is always present."""
    fields = {
        name.lower(): str(value) for name, value in example["source"].items() if value not in (None, "")
    }
    fallback = f"usage {example['id']}" if example["document"] is None else f"document {example['document']}"
    title = next(filter(None, map(fields.get, ("title", "source", "file", "path", "id"))), fallback)
    if "title" not in fields and fields.get("id", title) != title:
        title += f", {fields['id']}"
    date = next(filter(None, map(fields.get, DATE_FIELDS)), "")
    citation = {"title": title, "date": date, "url": fields.get("url")}
    return {name: text for name, text in citation.items() if text}


def _build_sense_record(sense: Sense, metadata_fields: Collection[str] | None) -> Record:
    return serialize_sense(sense) | {
        "examples": [_build_example_record(usage, metadata_fields) for usage in sense.examples],
        "subsenses": [_build_sense_record(subsense, metadata_fields) for subsense in sense.subsenses],
    }


def _build_example_record(usage: Usage, metadata_fields: Collection[str] | None) -> Record:
    record = serialize_usage(usage)
    if metadata_fields is not None:
        source = record["source"]
        record["source"] = {
            name: strip_absolute_path(value) if isinstance(value, str) else value
            for name, value in source.items()
            if name.lower() in CITATION_FIELDS or name.lower() in DATE_FIELDS
        } | {name: source[name] for name in metadata_fields if name in source}
    return record


def _build_table_row(entry: WordSenses, sense: Record, parent_id: str) -> list[Any]:
    cells = sense | {
        "word": entry.word,
        "sense": sense["id"],
        "parent": parent_id,
        "words": ", ".join(sense["words"]),
        "synonyms": ", ".join(sense["synonyms"]),
        "collocations": _format_counts(dict(sense["collocations"])),
        "forms": _format_counts(entry.form_counts),
        "subsenses": _format_counts(
            {f"{s['id']}: {s['label']}": s["usage_count"] for s in sense["subsenses"]}
        ),
    }
    for number, example in enumerate(sense["examples"], 1):
        cells[f"example_{number}"] = example["text"]
        cells[f"source_{number}"] = ", ".join(get_citation(example).values())
    values = map(cells.get, _TABLE_COLUMNS)
    return [
        "" if value is None else round(value, 4) if isinstance(value, float) else value for value in values
    ]


def _format_counts(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{text} ({count})" for text, count in counts.items())
