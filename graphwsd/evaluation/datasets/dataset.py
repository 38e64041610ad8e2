"""`Dataset`, and `read_dataset`, which selects the reader of each file."""

import unicodedata
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from graphwsd.corpus import Usage
from graphwsd.errors import GraphWsdWarning, InputError
from graphwsd.evaluation.datasets import coarsewsd, usage_graphs
from graphwsd.evaluation.datasets.record import Record, resolve_spans
from graphwsd.evaluation.datasets.semeval import read_markup
from graphwsd.evaluation.datasets.tabular import read_tabular
from graphwsd.evaluation.keys import Key, KeySource, as_key

type Reader = Callable[[Path, str | None], Iterable[Record]]

_READERS: dict[str, Reader] = {
    coarsewsd.SUFFIX: coarsewsd.read_coarsewsd,
    **dict.fromkeys([".xml", ".pos"], read_markup),
    **dict.fromkeys([".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".xlsx"], read_tabular),
}
_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zstd")


@dataclass(frozen=True)
class Dataset:
    """Usages to hand to a method, and the gold labels to score it by. No usage holds its label.

    Args:
        name: The name in a study's results.
        usages: The usages. In a diachronic data set, `usage.source["period"]` is the period.
        gold: The gold key, by `usage.target` and then by `usage.id`.
        graded_change: The gold degree of semantic change, by `usage.target`. It may be empty.
        binary_change: Whether a sense was gained or lost, by `usage.target`. It may be empty.
    """

    name: str
    usages: list[Usage] = field(repr=False)
    gold: Key
    graded_change: dict[str, float] = field(default_factory=dict, repr=False)
    binary_change: dict[str, bool] = field(default_factory=dict, repr=False)


def read_dataset(
    path: str | PathLike[str],
    *,
    key: KeySource | None = None,
    split: str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    name: str | None = None,
) -> Dataset:
    """Read a benchmark or a table of labelled sentences, from a file or a directory.

    Args:
        path: A file, compressed or not, or a directory.
        key: The gold senses, for a format that holds none.
        split: CoarseWSD-20's "train" or "test". Default: both.
        language: Used to find an inflected word without offsets. Default: "ru" for RUSSE, otherwise "en".
        encoding: The files' encoding. Default: detected.
        name: The data set's name. Default: the stem of `path`.

    Returns:
        The usages, in file order, and their gold labels.

    Raises:
        InputError: A file is malformed, offsets are wrong, or no usage is labelled.
    """
    path = Path(path).expanduser()
    files = _list_files(path, split)
    records = [record for file in files for record in (_get_reader(file) or read_tabular)(file, encoding)]
    for record in records:
        record.language = language or record.language
    _assign_ids(records)
    _warn_about_spelling_variants(records)
    gold = _build_gold(records, None if key is None else as_key(key))
    change_tables = list(dict.fromkeys(filter(None, map(usage_graphs.find_change_table, files))))
    graded, binary = (
        usage_graphs.read_change_scores(change_tables, records, encoding, measure)
        for measure in ("graded", "binary")
    )
    if not (gold or graded or binary):
        raise InputError(
            f"{path} has no labelled usages. If its senses are in a key file, pass that as key=, "
            "with the same words and ids."
        )
    resolve_spans(records)
    usages = [
        Usage(id=r.id, lemma=r.lemma, pos=r.pos, text=r.text, start=r.span[0], end=r.span[1], source=r.source)
        for r in records
        if r.span
    ]
    name = name or _strip_compression_suffix(path.resolve()).stem
    return Dataset(name, usages, gold, graded, {target: bool(value) for target, value in binary.items()})


def list_dataset_paths(path: str | PathLike[str]) -> list[Path]:
    """Return the data sets in `path`: each table or usage graph collection, or else `path` itself."""
    path = Path(path).expanduser()
    files = _list_files(path, None)
    roots = [usage_graphs.get_usage_graph_root(file) for file in files]
    if len(set(roots)) == 1 and roots[0]:
        return [path]
    if all(root or _get_reader(file) is read_tabular for root, file in zip(roots, files, strict=True)):
        return list(dict.fromkeys(root or file for root, file in zip(roots, files, strict=True)))
    return [path]


def _strip_compression_suffix(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in _COMPRESSION_SUFFIXES else path.name)


def _get_reader(path: Path) -> Reader | None:
    if usage_graphs.get_usage_graph_root(path):
        return usage_graphs.read_usage_graph
    name = _strip_compression_suffix(path).name.lower()
    return next((reader for suffix, reader in _READERS.items() if name.endswith(suffix)), None)


def _list_files(path: Path, split: str | None) -> list[Path]:
    files = [path]
    if path.is_dir():
        # "~$" begins the name of Excel's lock file.
        files = [file for file in sorted(path.rglob("[!.~]*")) if _get_reader(file) and file.is_file()]
        roots = set(filter(None, map(usage_graphs.get_usage_graph_root, files)))
        change_tables = set(map(usage_graphs.find_change_table, files))
        files = [
            file
            for file in files
            if usage_graphs.get_usage_graph_root(file)
            or (roots.isdisjoint(file.absolute().parents) and file not in change_tables)
        ]
    if split is not None:
        files = [file for file in files if file.name == split + coarsewsd.SUFFIX]
    if not files:
        expected = f"named {split}{coarsewsd.SUFFIX}" if split else f"ending in {', '.join(_READERS)}"
        raise InputError(f"{path} contains no file {expected}. Pass a data set's file or directory.")
    return files


def _assign_ids(records: list[Record]) -> None:
    """Number the records without an id, and reject ids that repeat within a target."""
    locations: dict[tuple[str, str], str] = {}
    for number, record in enumerate(records, 1):
        if not record.lemma:
            raise InputError(f"{record.location}: the word is missing. Every row must have one.")
        record.id = record.id or f"{record.target}.{number}"
        if previous := locations.get((record.target, record.id)):
            raise InputError(
                f"{record.location}: the id {record.id!r} is also at {previous}. Make it unique."
            )
        locations[record.target, record.id] = record.location


def _warn_about_spelling_variants(records: Iterable[Record]) -> None:
    """Warn about a word or sense in two spellings, which may be intended: German has Essen and essen."""
    spellings: dict[tuple[str, str], str] = {}
    for record in records:
        for scope, name in [("", record.target), *((record.target, sense) for sense in record.senses)]:
            folded = unicodedata.normalize("NFKC", name).lower().rstrip(".")
            if (first := spellings.setdefault((scope, folded), name)) != name:
                message = (
                    f"{record.location}: {name!r} is distinct from {first!r}. To merge them, spell alike."
                )
                warnings.warn(message, GraphWsdWarning, stacklevel=3)
                return


def _build_gold(records: Iterable[Record], key: Key | None) -> Key:
    """Return the records' senses, or their entries in `key`."""
    gold = Key(n_repeated=0 if key is None else key.n_repeated)
    for record in records:
        if key is None:
            gold.add(record.target, record.id, record.senses)
            continue
        word = record.target if record.target in key else record.lemma  # Senseval's keys have no pos
        if record.id in key.get(word, {}):
            is_unweighted = (word, record.id) in key.unweighted
            gold.add(record.target, record.id, key[word][record.id], unweighted=is_unweighted)
            gold.first_labels[record.target][record.id] = key.first_labels[word][record.id]
    return gold
