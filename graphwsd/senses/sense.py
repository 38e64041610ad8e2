"""A sense, and the senses of one word."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_lowercase
from typing import Any, Literal, overload

import numpy as np
lazy import pandas as pd

from graphwsd.corpus import Target, Usage
from graphwsd.errors import UnknownWordError
from graphwsd.graphs import WordGraph
from graphwsd.notebook import Displayable
from graphwsd.senses.classifier import Classifier

N_EXAMPLES = 3

Kind = Literal["word", "name", "phrase"]
_SECTION_NAMES = {
    "n": "noun",
    "v": "verb",
    "a": "adjective",
    "r": "adverb",
    None: "",
    "phrase": "phrases",
    "name": "names",
}


@dataclass(frozen=True)
class Sense(Displayable):
    """One sense of a word.

    Attributes:
        id: The word and a number, such as "bank.2", and for a sub-sense also a letter, "bank.2a".
        label: The phrase or the name, or a few near-synonyms and cue words, or the user's own label.
        words: The cue words, most distinctive first.
        share: The sense's fraction of the word's usages.
        usages: The examples, then a random sample of the other usages.
        pos: The word class: "n", "v", "a", "r", or None if it is unknown or mixed.
        kind: "word", "name" or "phrase".
        phrase: The fixed phrase or the full name, such as "in charge of", or None.
        usage_count: The number of its usages in the corpus.
        subsenses: Two or more finer senses, largest first, or none. Their shares add up to `share`.
        collocations: Frequent word sequences with the target, each with its count.
        synonyms: Words that could replace the target in this sense, best first.
        stability: How well the sense recurs under resampling, from 0 to 1, or None if not estimated.
        has_custom_label: Whether the user gave the label.
        is_edited: Whether the user merged, split off, added or dropped the sense.
    """

    id: str
    label: str
    words: list[str]
    share: float
    usages: list[Usage] = field(repr=False)
    word_graph: WordGraph = field(repr=False, compare=False)  # of all the word's senses
    pos: str | None = None
    kind: Kind = "word"
    phrase: str | None = None
    usage_count: int = 0
    subsenses: tuple[Sense, ...] = field(default=(), repr=False)
    collocations: list[tuple[str, int]] = field(default_factory=list, repr=False)
    synonyms: list[str] = field(default_factory=list, repr=False)
    stability: float | None = field(default=None, repr=False)
    label_words: tuple[str, ...] = field(default=(), repr=False, compare=False)
    has_custom_label: bool = field(default=False, repr=False)
    is_edited: bool = field(default=False, repr=False)
    # A usage's relative part of `share`: 1 by default, and 0 for an example that the user gave.
    usage_weights: Mapping[Usage, float] = field(default_factory=dict, repr=False, compare=False)

    @property
    def number(self) -> int:
        """The number in `id`, which a sub-sense shares with its parent."""
        return int(self.id.rpartition(".")[2].rstrip(ascii_lowercase))

    @property
    def examples(self) -> list[Usage]:
        """A few usages that are typical of the sense and differ from each other."""
        return self.usages[:N_EXAMPLES]

    @property
    def custom_examples(self) -> list[Usage]:
        """The examples that the user gave in an edit."""
        return [usage for usage in self.usages if self.usage_weights.get(usage) == 0]

    @property
    def graph(self) -> WordGraph:
        """The graph among the sense's words."""
        return self.word_graph.subgraph(word for word in self.words if word in self.word_graph)


def apportion(total: int, shares: np.ndarray) -> list[int]:
    """Return integers in the proportions of `shares` that add up to `total`."""
    bounds = np.rint(np.cumsum(shares) / max(np.sum(shares), 1e-300) * total).astype(np.int64)
    return np.diff(bounds, prepend=0).tolist()


def format_sense_id(word: str, number: int) -> str:
    """Return the id of the main sense `number` of `word`."""
    return f"{word}.{number}"


def format_subsense_id(parent_id: str, index: int) -> str:
    """Return the id of the sub-sense at `index`: `parent_id` and a, b, ..., z, aa, bb, ..."""
    repeats, letter = divmod(index, len(ascii_lowercase))
    return parent_id + ascii_lowercase[letter] * (repeats + 1)


def replace_sense_id(sense: Sense, sense_id: str) -> Sense:
    """Return `sense` with the id `sense_id`, from which the ids of its sub-senses derive."""
    subsenses = (replace(s, id=sense_id + s.id.removeprefix(sense.id)) for s in sense.subsenses)
    return replace(sense, id=sense_id, subsenses=tuple(subsenses))


@dataclass(frozen=True, eq=False)
class Assignments:
    """The senses that a method or an edit gave to usages, which `tag_usages` repeats."""

    fingerprints: np.ndarray  # sorted
    senses: np.ndarray  # NO_SENSE where the sense was dropped
    # Of shape (n_usages, n_senses) for a soft assignment, and otherwise empty.
    memberships: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))


@dataclass(frozen=True)
class History:
    """The edits of a word's senses."""

    edits: tuple[dict[str, Any], ...] = ()
    dropped: tuple[Sense, ...] = ()  # kept, so that they are recognized in a grown corpus
    last_number: int = 0  # ids up to this number have been used


@dataclass(frozen=True, repr=False)
class WordSenses(Sequence[Sense], Displayable):
    """The senses of one target, largest first, by index or by id. An id may be that of a sub-sense.

    Attributes:
        word: The target as it was given.
        n_usages: The number of its usages.
        note: A caveat, such as too little evidence, or "".
        graph: The word graph that was clustered, or a graph of the cue words.
        form_counts: The number of usages of each form, most frequent first.
    """

    word: str
    target: Target
    senses: list[Sense]
    n_usages: int
    note: str
    graph: WordGraph = field(compare=False)
    classifier: Classifier = field(compare=False)
    assignments: Assignments = field(compare=False)
    history: History = field(default=History(), compare=False)
    form_counts: dict[str, int] = field(default_factory=dict)

    @overload
    def __getitem__(self, key: int | str) -> Sense: ...
    @overload
    def __getitem__(self, key: slice) -> list[Sense]: ...
    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return self.senses[key]
        subsense = next((s for parent in self for s in parent.subsenses if s.id == key), None)
        return subsense or self.senses[self.get_index(key)]

    def get_index(self, sense_id: str) -> int:
        """Return the index of the sense `sense_id`, or raise `UnknownWordError`."""
        ids = [sense.id for sense in self.senses]
        if sense_id not in ids:
            raise UnknownWordError(
                f"{self.word!r} has no sense {sense_id!r}. Its senses are {', '.join(ids)}."
            )
        return ids.index(sense_id)

    @property
    def last_number(self) -> int:
        """The highest number that any sense of this word has had."""
        return max(self.history.last_number, *(sense.number for sense in self.senses))

    @property
    def all_senses(self) -> list[Sense]:
        """The current senses, then the dropped ones."""
        return [*self.senses, *self.history.dropped]

    def __len__(self) -> int:
        return len(self.senses)

    def __iter__(self) -> Iterator[Sense]:
        return iter(self.senses)

    @property
    def sections(self) -> dict[str, list[Sense]]:
        """The senses by heading: word classes, largest first, then "" (no class), "phrases" and "names"."""
        sections: dict[str, list[Sense]] = {}
        for sense in self.senses:
            sections.setdefault(_SECTION_NAMES[sense.pos if sense.kind == "word" else sense.kind], []).append(
                sense
            )
        ranks = {"": 1, "phrases": 2, "names": 3}
        order = sorted(sections, key=lambda name: (ranks.get(name, 0), -sum(s.share for s in sections[name])))
        return {name: sections[name] for name in order}

    @property
    def heading(self) -> str:
        """The word, its usage count and its note, on one line."""
        return f"{self.word} ({self.n_usages:,} usages)" + (f": {self.note}" if self.note else "")

    def __repr__(self) -> str:
        lines, sections = [self.heading], self.sections
        if self.form_counts:
            lines.append(
                "  forms: " + ", ".join(f"{form} {count:,}" for form, count in self.form_counts.items())
            )
        for name, senses in sections.items():
            lines += [f"  {name or 'other'}"] * (list(sections) != [""])
            for sense in senses:
                lines.append(f"  {sense.id}  {sense.share:4.0%}  {sense.label}")
                lines += [f"      {s.id}  {s.share:4.0%}  {s.label}" for s in sense.subsenses]
        return "\n".join(lines)

    def to_records(self, *, subsenses: bool = False) -> list[dict[str, Any]]:
        """Return the rows of `to_frame(subsenses=subsenses)` as dictionaries."""
        return [
            {
                "word": self.word,
                "sense": sense.id,
                "parent": None if sense is parent else parent.id,
                "label": sense.label,
                "pos": sense.pos,
                "kind": sense.kind,
                "phrase": sense.phrase,
                "share": sense.share,
                "usage_count": sense.usage_count,
                "stability": sense.stability,
                "synonyms": sense.synonyms,
                "collocations": sense.collocations,
                "words": sense.words,
                "examples": [example.text for example in sense.examples],
                "subsenses": [subsense.id for subsense in sense.subsenses],
            }
            for parent in self.senses
            for sense in (parent, *(parent.subsenses if subsenses else ()))
        ]

    def to_frame(self, *, subsenses: bool = False) -> pd.DataFrame:
        """Return a table with a row for each sense and, with `subsenses`, for each sub-sense."""
        return pd.DataFrame(self.to_records(subsenses=subsenses))
