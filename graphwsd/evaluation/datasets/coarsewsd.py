"""Read CoarseWSD-20: a directory for each noun, with sentences and classes in parallel files."""

from collections.abc import Iterator
from pathlib import Path

from graphwsd.errors import InputError
from graphwsd.evaluation.datasets.record import Record
from graphwsd.fileio.delimited import read_rows
from graphwsd.fileio.json_records import read_json_values

SUFFIX = ".data.txt"


def read_coarsewsd(path: Path, encoding: str | None) -> Iterator[Record]:
    """Yield the records of one split's `*.data.txt` file."""
    lemma, split = path.resolve().parent.name, path.name.removesuffix(SUFFIX)
    gold_path = path.with_name(f"{split}.gold.txt")
    sentences, classes = (list(read_rows(file, encoding=encoding)) for file in (path, gold_path))
    if len(sentences) != len(classes):
        raise InputError(
            f"{path} has {len(sentences)} sentences and {gold_path} {len(classes)} labels. They must match."
        )
    names = _read_class_names(path.with_name("classes_map.txt"), encoding)
    for (number, (index, *cells)), (gold_number, (label, *_)) in zip(sentences, classes, strict=True):
        label, text = label.strip(), "\t".join(cells).rstrip()
        if label not in names:
            raise InputError(f"{gold_path}, line {gold_number}: {label!r} is not in classes_map.txt.")
        location = f"{path}, line {number}"
        yield Record(
            location=location,
            id=f"{lemma}.n.{split}.{number}",
            lemma=lemma,
            pos="n",
            text=text,
            span=_compute_token_span(location, text, index.strip()),
            senses={str(names[label]): 1.0},
        )


def _read_class_names(path: Path, encoding: str | None) -> dict:
    match list(read_json_values(path, encoding)):
        case [(_, dict(names))]:
            return names
    raise InputError(
        f'{path} must be one JSON object of class names, such as {{"0": "bird", "1": "machine"}}.'
    )


def _compute_token_span(location: str, text: str, index: str) -> tuple[int, int]:
    tokens = text.split(" ")
    if not index.isdecimal() or int(index) >= len(tokens):
        raise InputError(
            f"{location}: there is no token {index[:20]!r}. Expected INDEX (from 0), a tab, SENTENCE."
        )
    start = sum(len(token) + 1 for token in tokens[: int(index)])
    return start, start + len(tokens[int(index)])
