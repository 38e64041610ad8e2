"""The stored format of an inventory's entries. Keys are spelled out, so attributes can be renamed."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from graphwsd.corpus import Target, Usage
from graphwsd.errors import StorageError
from graphwsd.fileio import storage
from graphwsd.fileio.storage import Arrays, PathLike
from graphwsd.graphs import WordGraph
from graphwsd.parallel import disable_gc
from graphwsd.senses.classifier import NO_SENSE, Classifier
from graphwsd.senses.sense import Assignments, History, Sense, WordSenses

FORMAT_VERSION = 2
CITATION_FIELDS = frozenset({"title", "url", "source", "file", "path", "id"})  # stored by default
_VERSION_1_ARRAYS = {"owners": "sense_indices", "floors": "min_similarities", "roles": "positional_vectors"}

Record = dict[str, Any]


def write_entries(directory: Path, entries: Sequence[WordSenses], metadata_fields: Collection[str]) -> None:
    """Write `entries`. Of their usages' metadata, only `metadata_fields` and the citation are stored."""
    storage.write_json(directory / "senses.json", list(map(_serialize_entry, entries)))
    edits = {entry.word: entry.history.edits for entry in entries if entry.history.edits}
    storage.write_json(directory / "edits.json", edits)
    samples = [_serialize_samples(entry, metadata_fields) for entry in entries]
    storage.write_json(directory / "usages.json", samples, indent=None)
    storage.write_arrays(directory / "senses", _join_arrays(list(map(_serialize_arrays, entries))))


@disable_gc()
def read_entries(directory: Path, version: int, dimensions: int) -> list[WordSenses]:
    """Read the entries of an inventory in format `version`, whose usage vectors have `dimensions`."""
    records, samples, edits = (
        storage.read_json(directory / f"{n}.json") for n in ("senses", "usages", "edits")
    )
    arrays = _split_arrays(storage.read_arrays(directory / "senses"))
    entries = []
    for record, entry_samples, entry_arrays in zip(records, samples, arrays, strict=True):
        if version == 1:
            _migrate_version_1(record, entry_samples)
            entry_arrays["subsense_indices"] = np.full(len(entry_arrays["biases"]), NO_SENSE)
        entry_edits = edits.get(record["word"], [])
        entries.append(
            _parse_entry(record, entry_samples, migrate_arrays(entry_arrays, version), entry_edits)
        )
        _check_entry(entries[-1], dimensions)
    return entries


def migrate_arrays(arrays: Arrays, version: int) -> Arrays:
    """Return `arrays`, stored in format `version`, under their current names."""
    renames = _VERSION_1_ARRAYS if version == 1 else {}
    return {renames.get(name, name): array for name, array in arrays.items()}


def infer_version_1_settings(entries: Sequence[WordSenses]) -> Record:
    """Return the keys that a version 1 inventory.json lacks."""
    # A target with a part of speech has usages from a corpus only if that corpus was tagged.
    usages = (usage for entry in entries if entry.target.pos for sense in entry for usage in sense.usages)
    return {"has_pos": any(usage.document is not None for usage in usages), "metadata_fields": []}


def check_saved_edits(path: PathLike, entries: Mapping[str, WordSenses] | None) -> None:
    """Raise `StorageError` if the inventory at `path`, if any, has edits that `entries` lack."""
    saved_edits: dict[str, list[Record]] = {}
    try:
        directories: Iterable[Path] = [storage.locate_saved_data(path, "inventory", FORMAT_VERSION).directory]
    except StorageError:  # absent, or with a damaged manifest that may hide intact edits
        directories = Path(path).expanduser().glob("data-*")
    for directory in directories:
        with suppress(OSError, ValueError, TypeError):
            saved_edits.update(storage.read_json(directory / "edits.json"))
    # An entry may have been induced again under another spelling, so its key does not identify it.
    histories = [list(entry.history.edits) for entry in (entries or {}).values() if entry.history.edits]
    lost = [
        word for word, edits in saved_edits.items() if not any(h[: len(edits)] == edits for h in histories)
    ]
    if lost:
        raise StorageError(
            f"The inventory at {path} has edits of {', '.join(map(repr, lost[:5]))} that this save would "
            "discard. Load it and edit that, pass it to induce as previous= (--previous), choose another "
            "path, or pass overwrite=True (--overwrite)."
        )


def serialize_sense(sense: Sense) -> Record:
    """Return the description of `sense` as JSON values, without its usages and sub-senses."""
    return {
        "id": sense.id,
        "label": sense.label,
        "pos": sense.pos,
        "kind": sense.kind,
        "phrase": sense.phrase,
        "share": sense.share,
        "usage_count": sense.usage_count,
        "stability": sense.stability,
        "synonyms": sense.synonyms,
        "collocations": list(map(list, sense.collocations)),
        "words": sense.words,
    }


def serialize_usage(usage: Usage) -> Record:
    """Return all fields of `usage` as JSON values."""
    return {
        "id": usage.id,
        "lemma": usage.lemma,
        "pos": usage.pos,
        "text": usage.text,
        "start": usage.start,
        "end": usage.end,
        "source": storage.to_json_value(usage.source),
        "document": usage.document,
        "offset": usage.offset,
    }


def _parse_usage(record: Record) -> Usage:
    return Usage(
        id=record["id"],
        lemma=record["lemma"],
        pos=record["pos"],
        text=record["text"],
        start=record["start"],
        end=record["end"],
        source=record["source"],
        document=record["document"],
        offset=record["offset"],
    )


def _serialize_samples(entry: WordSenses, metadata_fields: Collection[str]) -> list[list[Record]]:
    """Return the usages of each of `entry.all_senses`, each followed by those of its sub-senses."""
    senses = (sense for parent in entry.all_senses for sense in (parent, *parent.subsenses))
    return [_serialize_sample(sense, metadata_fields) for sense in senses]


def _serialize_sample(sense: Sense, metadata_fields: Collection[str]) -> list[Record]:
    records = list(map(serialize_usage, sense.usages))
    for record, usage in zip(records, sense.usages, strict=True):
        record["source"] = {
            name: value
            if name in metadata_fields or not isinstance(value, str)
            else storage.strip_absolute_path(value)
            for name, value in record["source"].items()
            if name in metadata_fields or name.lower() in CITATION_FIELDS
        }
        if usage in sense.usage_weights:
            record["weight"] = sense.usage_weights[usage]
    return records


def _serialize_stored_sense(sense: Sense) -> Record:
    return serialize_sense(sense) | {
        "label_words": sense.label_words,
        "has_custom_label": sense.has_custom_label,
        "is_edited": sense.is_edited,
        "subsenses": list(map(_serialize_stored_sense, sense.subsenses)),
    }


def _parse_sense(record: Record, samples: Iterator[list[Record]], graph: WordGraph) -> Sense:
    """Return the sense of `record`, and consume its sample and those of its sub-senses."""
    if (sample := next(samples, None)) is None:
        raise ValueError(f"the usages of {record['id']} are missing")
    usages = list(map(_parse_usage, sample))
    return Sense(
        id=record["id"],
        label=record["label"],
        words=record["words"],
        share=record["share"],
        usages=usages,
        word_graph=graph,
        pos=record["pos"],
        kind=record["kind"],
        phrase=record["phrase"],
        usage_count=record["usage_count"],
        subsenses=tuple(_parse_sense(subsense, samples, graph) for subsense in record["subsenses"]),
        collocations=[(text, count) for text, count in record["collocations"]],
        synonyms=record["synonyms"],
        stability=record["stability"],
        label_words=tuple(record["label_words"]),
        has_custom_label=record["has_custom_label"],
        is_edited=record["is_edited"],
        usage_weights={u: item["weight"] for u, item in zip(usages, sample, strict=True) if "weight" in item},
    )


def _serialize_entry(entry: WordSenses) -> Record:
    return {
        "word": entry.word,
        "target": entry.target.to_record(),
        "n_usages": entry.n_usages,
        "form_counts": entry.form_counts,
        "note": entry.note,
        "last_number": entry.last_number,
        "senses": list(map(_serialize_stored_sense, entry)),
        "dropped": list(map(_serialize_stored_sense, entry.history.dropped)),
    }


def _serialize_arrays(entry: WordSenses) -> Arrays:
    return {
        "prototypes": entry.classifier.prototypes,
        "sense_indices": entry.classifier.sense_indices,
        "subsense_indices": entry.classifier.subsense_indices,
        "biases": entry.classifier.biases,
        "min_similarities": entry.classifier.min_similarities,
        "fingerprints": entry.assignments.fingerprints,
        "senses": entry.assignments.senses,
        "memberships": entry.assignments.memberships,
        "nodes": storage.pack_json(entry.graph.words),
        "edge_weights": entry.graph.adjacency.data,
        "edge_ends": entry.graph.adjacency.indices,
        "edge_starts": entry.graph.adjacency.indptr,
    }


def _parse_entry(
    record: Record, samples: list[list[Record]], arrays: Arrays, edits: list[Record]
) -> WordSenses:
    nodes = storage.unpack_json(arrays["nodes"])
    adjacency = {
        "data": arrays["edge_weights"].copy(),
        "indices": arrays["edge_ends"].copy(),
        "indptr": arrays["edge_starts"].copy(),
        "shape": np.array([len(nodes), len(nodes)]),
    }
    graph = WordGraph(storage.sparse_from_arrays(adjacency), nodes)
    sense_records, n_senses = record["senses"] + record["dropped"], len(record["senses"])
    remaining_samples = iter(samples)
    senses = [_parse_sense(sense_record, remaining_samples, graph) for sense_record in sense_records]
    return WordSenses(
        word=record["word"],
        target=Target.from_record(record["target"]),
        senses=senses[:n_senses],
        n_usages=record["n_usages"],
        note=record["note"],
        graph=graph,
        classifier=Classifier(
            arrays["prototypes"],
            arrays["sense_indices"],
            arrays["biases"],
            arrays["min_similarities"],
            arrays["subsense_indices"],
        ),
        assignments=Assignments(arrays["fingerprints"], arrays["senses"], arrays["memberships"]),
        history=History(tuple(edits), tuple(senses[n_senses:]), record["last_number"]),
        form_counts=record["form_counts"],
    )


def _check_entry(entry: WordSenses, dimensions: int) -> None:
    """Raise `ValueError` for arrays that the tagging kernels would read out of bounds."""
    classifier = entry.classifier
    indices = np.concatenate([classifier.sense_indices, entry.assignments.senses])
    if indices.min() < NO_SENSE or indices.max() >= len(entry):
        raise ValueError(f"{entry.word!r} refers to senses that it lacks")
    columns = (
        classifier.sense_indices,
        classifier.subsense_indices,
        classifier.biases,
        classifier.min_similarities,
    )
    if any(classifier.prototypes.shape != (*column.shape, dimensions) for column in columns):
        raise ValueError(f"the prototypes of {entry.word!r} have the wrong shape")
    counts = np.array([len(sense.subsenses) for sense in entry])[classifier.sense_indices]
    is_valid = (classifier.subsense_indices >= NO_SENSE) & (classifier.subsense_indices < counts)
    if not is_valid[classifier.sense_indices >= 0].all():
        raise ValueError(f"{entry.word!r} refers to sub-senses that it lacks")


def _migrate_version_1(record: Record, samples: list[list[Record]]) -> None:
    """Convert an entry's records in place. Version 1 kept internal state among each usage's metadata."""
    record["form_counts"] = {}
    for sense in record["senses"] + record["dropped"]:
        sense |= {"pos": None, "kind": "word", "phrase": None, "stability": None}
        sense |= {"subsenses": [], "collocations": [], "synonyms": []}
        sense["usage_count"] = round(sense["share"] * record["n_usages"])
        sense["has_custom_label"], sense["is_edited"] = sense["named"], sense["shaped"]
        sense["label_words"] = [sense["label"]] if sense["named"] else sense["label"].split(", ")
    for usage in (usage for sample in samples for usage in sample):
        source = usage["source"]
        offset = source.get("offset")
        is_from_corpus = (
            isinstance(offset, int) and usage["id"] == f"{source.get('document')}:{offset + usage['start']}"
        )
        usage["document"] = source.pop("document") if is_from_corpus else None
        usage["offset"] = source.pop("offset") if is_from_corpus else None
        if isinstance(source.get("share_weight"), float):
            usage["weight"] = max(source.pop("share_weight"), 1e-12)
        if source.get("curated") is True:
            del source["curated"]
            usage["weight"] = 0


def _join_arrays(entries: list[Arrays]) -> Arrays:
    """Concatenate the arrays of each name, and list their shapes."""
    joined = {}
    for name in entries[0]:
        joined[name] = np.concatenate([entry[name].ravel() for entry in entries])
        joined[f"{name}.shapes"] = np.array([entry[name].shape for entry in entries])
    return joined


def _split_arrays(joined: Arrays) -> list[Arrays]:
    """Invert `_join_arrays`."""
    entries: list[Arrays] = [{} for _ in joined["prototypes.shapes"]]
    for name in [name for name in joined if not name.endswith(".shapes")]:
        shapes = joined[f"{name}.shapes"]
        pieces = np.split(joined[name], np.cumsum(shapes.prod(axis=1))[:-1])
        for entry, piece, shape in zip(entries, pieces, shapes.tolist(), strict=True):
            entry[name] = piece.reshape(shape)
    return entries
