"""Read and write SemEval keys: the weighted labels of each usage of each word."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from graphwsd.errors import InputError
from graphwsd.fileio.output import open_output
from graphwsd.fileio.text import open_text

type Weights = dict[str, float]
type KeySource = str | PathLike[str] | Mapping[str, Mapping[Any, Any]] | Iterable[Any]

# A percent sign is quoted only if it would be read as an escape, so WordNet's "add%2:32:01::" is kept.
UNSAFE_IN_ID = re.compile(r"\s|%(?=[0-9a-fA-F]{2})")
UNSAFE_IN_LABEL = re.compile(rf"/|{UNSAFE_IN_ID.pattern}")


@dataclass(eq=False, repr=False)
class Key(Mapping[str, dict[str, Weights]]):
    """A mapping word -> usage id -> label -> weight.

    The official scorers differ on repeated lines and omitted weights, so a key records what each one reads.
    """

    weights: dict[str, dict[str, Weights]] = field(default_factory=dict)  # from a usage's last line
    first_labels: dict[str, dict[str, str]] = field(default_factory=dict)  # from its first line
    unweighted: set[tuple[str, str]] = field(default_factory=set)  # a weight omitted or a label repeated
    n_repeated: int = 0

    def add(self, word: str, usage_id: str, weights: Weights, *, unweighted: bool = False) -> None:
        """Record `weights`, if any, for `usage_id` of `word`. `unweighted` marks a line that omits one."""
        if not weights:
            return
        if word not in self.weights:
            self.weights[word], self.first_labels[word] = {}, {}
        if usage_id in self.weights[word]:
            self.n_repeated += 1
            self.unweighted.discard((word, usage_id))
        else:
            self.first_labels[word][usage_id] = next(iter(weights))
        self.weights[word][usage_id] = weights
        if unweighted:
            self.unweighted.add((word, usage_id))

    def __getitem__(self, word: str) -> dict[str, Weights]:
        return self.weights[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self.weights)

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Key of {len(self)} words and {sum(map(len, self.values()))} usages>"


def read_key(path: str | PathLike[str], *, encoding: str | None = None) -> Key:
    """Read lines of `word usage_id label[/weight] ...`.

    Args:
        path: The key file, compressed or not.
        encoding: Its encoding. Default: detected.

    Returns:
        The key, without the lines that have no label.

    Raises:
        InputError: A line is malformed.
    """
    key = Key()
    with open_text(Path(path), encoding) as lines:
        for number, line in enumerate(lines, 1):
            if not (fields := line.split()):
                continue
            try:
                _add_line(key, fields, is_escaped="%" in line)
            except ValueError as error:
                raise InputError(
                    f"{path}, line {number}: {error}. Expected: word usage_id label[/weight] ..."
                ) from error
    return key


def write_key(source: KeySource, path: str | PathLike[str], *, graded: bool = False) -> None:
    """Write a key, atomically, in the format that the official scorers read.

    Args:
        source: Anything that `as_key` takes.
        path: The output file.
        graded: As in `as_key`.

    Raises:
        StorageError: The file cannot be written. A previous file is unchanged.
    """
    lines = [
        f"{_quote_field(word)} {_quote_field(usage_id)} {_format_labels(weights)}\n"
        for word, usages in as_key(source, graded=graded).items()
        for usage_id, weights in usages.items()
    ]
    with open_output(path) as stream:
        stream.write("".join(lines).encode("utf-8", "replace"))


def as_key(source: KeySource, *, graded: bool = False) -> Key:
    """Convert a file, tags or a mapping to a key.

    Args:
        source: A path, tags, or a mapping word -> usage id -> a label, weighted labels or None.
        graded: Whether a tag also contributes its other senses with positive scores.

    Returns:
        The key, without the usages that have no label.
    """
    if isinstance(source, Key):
        return source
    if isinstance(source, str | PathLike):
        return read_key(source)
    key = Key()
    if not isinstance(source, Mapping):
        for tag in source if isinstance(source, Iterable) else [source]:
            _add_tag(key, tag, graded)
        return key
    for word, usages in source.items():
        if not isinstance(usages, Mapping):
            raise InputError(f"A key must be {{word: {{usage_id: label}}}}, got {usages!r:.40} for {word!r}.")
        for usage_id, labels in usages.items():
            key.add(str(word), str(usage_id), parse_weights(labels, f"Usage {usage_id!r} of {word!r}"))
    return key


def parse_weights(labels: Any, location: str) -> Weights:
    """Return descending weights from None, a label, a list of labels or a mapping label -> weight."""
    if labels is None or labels == "" or (isinstance(labels, float) and math.isnan(labels)):
        return {}
    if isinstance(labels, list | tuple):
        return dict.fromkeys(map(str, labels), 1.0)
    if not isinstance(labels, Mapping):
        return {str(labels): 1.0}
    try:
        weights = [(str(label), _parse_weight(weight)) for label, weight in labels.items()]
    except ValueError as error:
        raise InputError(f"{location}: {error}.") from error
    return dict(sorted(weights, key=lambda pair: -pair[1]))


def _add_tag(key: Key, tag: Any, graded: bool) -> None:
    if not hasattr(tag, "usage_id"):
        raise InputError(f"A key must be a path, a mapping or tags, got {type(tag).__name__}.")
    if tag.usage_id is None:
        raise InputError(f"A tag of {tag.word!r} has no usage id. Use the tags that tag_usages() returns.")
    if tag.sense is None:
        return
    weights = {str(tag.sense): 1.0}
    if graded:
        positive = {sense: score for sense, score in tag.scores.items() if score > 0}
        weights |= parse_weights(positive, f"Usage {tag.usage_id!r}")  # the chosen sense stays first
    key.add(tag.word, str(tag.usage_id), weights)


def _add_line(key: Key, fields: list[str], is_escaped: bool) -> None:
    if len(fields) < 2:
        raise ValueError(f"no usage id follows {fields[0][:40]!r}")
    word, usage_id, *entries = fields
    weights: Weights = {}
    unweighted = False
    for entry in entries:
        label, slash, weight = entry.partition("/")
        if not label:
            raise ValueError(f"{entry!r} has no label")
        if is_escaped:
            label = unquote(label)
        unweighted = unweighted or not slash or label in weights
        weights[label] = weights.get(label, 0.0) + (_parse_weight(weight) if slash else 1.0)
    if is_escaped:
        word, usage_id = unquote(word), unquote(usage_id)
    key.add(word, usage_id, weights, unweighted=unweighted and len(entries) > 1)


def _parse_weight(value: Any) -> float:
    try:
        weight = float(value)
    except TypeError, ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise ValueError(f"a weight must be a finite number >= 0, got {value!r}")
    return weight


def _format_labels(weights: Weights) -> str:
    if list(weights.values()) == [1.0]:
        return _quote_field(next(iter(weights)), UNSAFE_IN_LABEL)
    return " ".join(f"{_quote_field(label, UNSAFE_IN_LABEL)}/{weight!r}" for label, weight in weights.items())


def _quote_field(text: str, unsafe: re.Pattern[str] = UNSAFE_IN_ID) -> str:
    return unsafe.sub(lambda match: quote(match[0], safe=""), text)
