"""The result of comparing how corpora, or groups of documents, use words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, permutations
from math import isnan
from typing import Any

lazy import pandas as pd

from graphwsd.corpus import Usage
from graphwsd.errors import UnknownWordError
from graphwsd.notebook import Displayable
from graphwsd.senses.inventory import Inventory
from graphwsd.validation import suggest_spellings

PRESENT, RARE, ABSENT, TOO_LITTLE_DATA = "present", "rare", "absent", "too little data"
SIGNIFICANCE_LEVEL = 0.05
_SHOWN_WORDS = 10


@dataclass(frozen=True)
class Side:
    """One sense in one group. `share` is NaN where the group has no usage of the word to judge.

    `low` and `high` bound the share with 95% confidence. `count` is of the usages that were judged, which for
    a frequent word are a sample. `status` is "present", "rare", "absent" or "too little data".
    """

    share: float
    low: float
    high: float
    count: int
    status: str
    examples: list[Usage] = field(repr=False)

    def __str__(self) -> str:
        share = "" if isnan(self.share) else f"{self.share:4.0%} ({self.low:.0%}–{self.high:.0%})"
        return "  ".join(filter(None, [share, "" if self.status == PRESENT else self.status]))

    def to_record(self) -> dict[str, Any]:
        """Return the fields as a dictionary, with the text of each example."""
        return vars(self) | {"examples": [example.text for example in self.examples]}


@dataclass(frozen=True)
class ComparedSense:
    """One sense of a comparison, with its `id`, `label` and `words`, and its `sides` by group."""

    id: str
    label: str
    words: list[str]
    sides: dict[str, Side]  # by group


@dataclass(frozen=True, repr=False, kw_only=True)
class ScoredWord[SenseType: ComparedSense]:
    """The senses of a word in groups or periods, and the test of whether its usages differ between them.

    Attributes:
        word: The target as it was given.
        n_usages: The number of its usages, by group or period.
        senses: Its senses, largest first.
        score: The graded difference, from 0 to 1.
        scores: The standard measures "jsd", "apd" and "prt" of that difference.
        p_value: The probability of as large a difference if the documents are shuffled.
        q_value: `p_value` adjusted for the false discovery rate among the words of the result.
        baseline: The score that words of this text reach through general drift of topic and style.
    """

    word: str
    n_usages: dict[str, int]
    senses: list[SenseType]
    score: float
    scores: dict[str, float]
    p_value: float
    q_value: float = 1.0
    baseline: float = 0.0

    @property
    def changed(self) -> bool:
        """Whether `q_value` is at most 0.05 and `score` is above `baseline`."""
        return self.q_value <= SIGNIFICANCE_LEVEL and self.score > self.baseline

    @property
    def verdict(self) -> str:
        """The outcome of the test in words."""
        if self.q_value > SIGNIFICANCE_LEVEL:
            return "no significant difference"
        return "beyond general drift" if self.changed else "within general drift"

    def format_test(self) -> str:
        """Return the score and the q-value as text."""
        return f"score {self.score:.2f}, q {'< 0.001' if self.q_value < 0.001 else f'= {self.q_value:.3f}'}"

    def describe_test(self) -> dict[str, Any]:
        """Return the columns of the test in a table."""
        return {name: getattr(self, name) for name in ("score", "p_value", "q_value", "changed")}


@dataclass(frozen=True, repr=False, kw_only=True)
class WordComparison(ScoredWord[ComparedSense], Displayable):
    """The senses of one word, aligned over all groups.

    Attributes:
        differing_groups: The group that differs most from the rest and the group least like it, in the order
            of the groups. It is given whether or not they differ significantly, and is empty if only one
            group has the word.
    """

    differing_groups: tuple[str, ...]

    @property
    def difference(self) -> float:
        """The share of usages that must change sense to make the two least alike groups equal."""
        return self._compute_max_excess("share", "share")

    @property
    def sure_difference(self) -> float:
        """The part of `difference` that lies beyond the intervals. Words are ranked by it."""
        return self._compute_max_excess("low", "high")

    def _compute_max_excess(self, first: str, second: str) -> float:
        judged = [group for group, side in self.senses[0].sides.items() if not isnan(side.share)]
        excesses = (
            sum(max(0, getattr(s.sides[a], first) - getattr(s.sides[b], second)) for s in self.senses)
            for a, b in permutations(judged, 2)
        )
        return float(max(excesses, default=0))

    @property
    def heading(self) -> str:
        """The word, the groups that differ and the outcome of the test, on one line."""
        if not self.differing_groups:
            return f"{self.word}: only one group has usages to compare"
        verdict = f"differs between {' and '.join(self.differing_groups)}" if self.changed else self.verdict
        return f"{self.word}: {verdict} ({self.format_test()}, difference {self.difference:.2f})"

    def __repr__(self) -> str:
        rows = [["", *(f"{group} ({count:,})" for group, count in self.n_usages.items())]]
        rows += [[f"{sense.id}  {sense.label}", *map(str, sense.sides.values())] for sense in self.senses]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  " + "   ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
        return "\n".join([self.heading, *lines])

    def to_records(self) -> list[dict[str, Any]]:
        """Return the rows of `to_frame` as dictionaries."""
        differences = {"difference": self.difference, "sure_difference": self.sure_difference}
        return [
            {"word": self.word, **differences, "sense": sense.id, "label": sense.label, "group": group}
            | {"n_usages": self.n_usages[group], **side.to_record(), **self.describe_test()}
            | {"differing_groups": list(self.differing_groups)}
            for sense in self.senses
            for group, side in sense.sides.items()
        ]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each sense and group."""
        return pd.DataFrame(self.to_records())


class RankedWords[WordType: ScoredWord](Mapping[str, WordType]):
    """A mapping from words to their results, in rank order.

    Attributes:
        inventory: The joint senses.
        skipped: The reason for each word that was too rare.
        baseline: The score that words of this text reach through general drift of topic and style.
    """

    def __init__(self, words: list[WordType], inventory: Inventory) -> None:
        self._words = {word.word: word for word in words}
        self.inventory, self.skipped = inventory, inventory.skipped
        self.baseline = words[0].baseline if words else 0.0

    def __getitem__(self, word: str) -> WordType:
        if word not in self._words:
            raise UnknownWordError(
                self.skipped.get(word) or f"{word!r} was not compared.{suggest_spellings(str(word), self)}"
            )
        return self._words[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def _format_head(self, format_word: Callable[[WordType], str], limit: int, separator: str) -> str:
        shown = list(map(format_word, islice(self._words.values(), limit)))
        return separator.join(shown + [f"… and {len(self) - limit:,} more words"] * (len(self) > limit))


class Comparison(RankedWords[WordComparison], Displayable):
    """A mapping from each word to its comparison, the most surely different first.

    `inventory` holds the joint senses, to be tagged with or edited like any others.
    """

    def __init__(self, words: Iterable[WordComparison], groups: list[str], inventory: Inventory) -> None:
        ranked = sorted(words, key=lambda word: (-word.sure_difference, -word.difference, word.word))
        super().__init__(ranked, inventory)
        self.groups = groups

    def __repr__(self) -> str:
        return self._format_head(repr, _SHOWN_WORDS, "\n\n")

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each word, sense and group."""
        return pd.DataFrame([record for word in self._words.values() for record in word.to_records()])
