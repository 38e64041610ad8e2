"""Senses in the formats of other tools."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.contexts import Encoder
from graphwsd.errors import InputError
from graphwsd.fileio.delimited import read_rows
from graphwsd.fileio.output import open_output
from graphwsd.fileio.percent_encoding import TAB_SEPARATED
from graphwsd.fileio.storage import PathLike
from graphwsd.lsa import write_word2vec
from graphwsd.senses.classifier import NO_SENSE
from graphwsd.senses.cue_words import assign_cue_words
from graphwsd.senses.sense import WordSenses

_SENSEGRAM_HEADER = ["word", "cid", "cluster", "isas"]
_WEIGHTED_WORD = re.compile(r"\s*(.+?):(-?\d*\.?\d+(?:[eE][-+]?\d+)?)\s*(?:,|\Z)", re.DOTALL)


def write_sensegram(entries: Iterable[WordSenses], path: PathLike) -> None:
    """Write unquoted rows. A word's weight is 1 over its rank, and `cid` is the number in the sense's id."""
    rows = [_SENSEGRAM_HEADER]
    for entry in entries:
        for sense in sorted(entry, key=lambda sense: sense.number):
            cluster = ", ".join(f"{word}:{1 / rank:.4f}" for rank, word in enumerate(sense.words, 1))
            rows.append([entry.word, str(sense.number), cluster, ""])
    with open_output(path) as stream:
        for row in rows:
            line = "\t".join(map(TAB_SEPARATED.encode, row))
            stream.write(f"{line}\n".encode("utf-8", "replace"))


def read_clusters(path: PathLike) -> dict[str, dict[int, list[str]]]:
    """Read a SenseGram file: for each word and `cid`, the cluster's words, heaviest first."""
    clusters: dict[str, dict[int, list[str]]] = {}
    columns: list[int] = []
    for line, cells in read_rows(Path(path).expanduser()):
        try:
            if not columns:
                names = [cell.strip().lower() for cell in cells]
                has_header = len(names) > 1 and not any(name.lstrip("-").isdigit() for name in names)
                columns = _find_columns(names) if has_header else [0, 1, 2]
                if has_header:
                    continue
            if len(cells) <= max(columns):
                raise ValueError(f"it has {len(cells)} columns")
            word, cid, cluster = (TAB_SEPARATED.decode(cells[column].strip()) for column in columns)
            if not cid.isdecimal() or int(cid) in clusters.setdefault(word, {}):
                raise ValueError(f"the cid {cid!r} of {word!r} is repeated or is not an integer >= 0")
            clusters[word][int(cid)] = _parse_cluster(cluster)
        except ValueError as error:
            raise InputError(
                f"{path}, line {line}: cannot read a sense ({error}). Give the tab-separated columns word, "
                "cid (a number) and cluster (such as 'river:0.9, shore:0.7')."
            ) from error
    if not clusters:
        raise InputError(f"{path} has no senses. Give a file with a line for each.")
    return clusters


def write_vectors(
    entries: Iterable[WordSenses], encoder: Encoder, path: PathLike, words: bool, subsenses: bool
) -> None:
    """Write the centroid of each sense's prototypes, in the space of the encoder's word vectors."""
    keys, centroids = [], []
    for entry in entries:
        classifier = entry.classifier
        keys += [sense.id for sense in entry]
        centroids.append(classifier.compute_centroids(len(entry)))
        for index, sense in enumerate(entry if subsenses else ()):
            labels = np.where(classifier.sense_indices == index, classifier.subsense_indices, NO_SENSE)
            keys += [subsense.id for subsense in sense.subsenses]
            centroids.append(
                replace(classifier, sense_indices=labels).compute_centroids(len(sense.subsenses))
            )
    vectors = encoder.project_to_word_space(np.concatenate(centroids))
    if words:
        terms, ids = encoder.vectors, set(keys)
        rows = np.flatnonzero((terms.lengths > 0) & terms.vocabulary.is_content).tolist()
        rows = [row for row in rows if terms.words[row] not in ids]
        keys += [terms.words[row] for row in rows]
        vectors = np.concatenate([vectors, terms.vectors[rows]])
    write_word2vec(path, keys, unit_rows(vectors))


def write_graph(entry: WordSenses, path: PathLike) -> None:
    """Write the entry's graph. Each node gets the sense that ranks it highest, and its curvature."""
    word_senses = {word: entry[index] for word, (index, _) in assign_cue_words(entry).items()}
    senses = [word_senses.get(word) for word in entry.graph.words]
    attributes = {
        "sense": [sense.id if sense else "" for sense in senses],
        "sense_label": [sense.label if sense else "" for sense in senses],
        "curvature": entry.graph.curvature(),
    }
    entry.graph.write(Path(path), None if Path(path).suffix.lower() == ".tsv" else attributes)


def _find_columns(names: list[str]) -> list[int]:
    if not set(names) >= set(_SENSEGRAM_HEADER[:3]):
        raise ValueError(f"its columns are {', '.join(names)}")
    return [names.index(name) for name in _SENSEGRAM_HEADER[:3]]


def _parse_cluster(cluster: str) -> list[str]:
    """Return the words by descending weight, or in the given order if they have no weights."""
    if weighted := _WEIGHTED_WORD.findall(cluster):
        return [word for word, _ in sorted(weighted, key=lambda pair: -float(pair[1]))]
    return [word.strip() for word in cluster.split(",") if word.strip()]
