"""The result of `detect_change`."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import isnan
from typing import Any

lazy import pandas as pd

from graphwsd.corpus import Usage
from graphwsd.notebook import Displayable
from graphwsd.senses.comparison.periods import Period
from graphwsd.senses.comparison.results import SIGNIFICANCE_LEVEL, ComparedSense, RankedWords, ScoredWord
from graphwsd.senses.inventory import Inventory

GAINED, LOST, RISING, FALLING, STABLE = "gained", "lost", "rising", "falling", "stable"
_SHOWN_WORDS = 20


@dataclass(frozen=True)
class Attestation:
    """A typical `usage` of a sense, with its `time` as a number and its `date` as text."""

    usage: Usage
    time: float
    date: str


@dataclass(frozen=True)
class SenseChange(ComparedSense):
    """One sense over time. `sides` has its share in each period, by the period's name.

    Attributes:
        trend: "gained", "lost", "rising", "falling" or "stable".
        share_before: Its share before the word's change point, or NaN if there is none.
        share_after: Its share from the change point on.
        first: Its first attestation, or None if it has no usage.
        last: Its last attestation.
    """

    trend: str
    share_before: float
    share_after: float
    first: Attestation | None = field(repr=False)
    last: Attestation | None = field(repr=False)

    @property
    def gained(self) -> bool:
        """Whether the sense is absent or rare in the early periods, and established later."""
        return self.trend == GAINED

    @property
    def lost(self) -> bool:
        """Whether the sense is established in the early periods, and absent or rare later."""
        return self.trend == LOST


@dataclass(frozen=True, repr=False, kw_only=True)
class WordChange(ScoredWord[SenseChange], Displayable):
    """The senses of one word over time.

    Attributes:
        periods: The periods, in order. Their names are the keys of `n_usages` and of each sense's `sides`.
        change_point: The time from which usages differ most from earlier ones: a number or a year. It is
            given whether or not the word `changed`, and is None if the word occurs in only one period.
        change_date: `change_point` as text.
        change_index: The index of the first period after the best division of `periods`, or None.
    """

    periods: list[Period]
    change_point: float | None
    change_date: str
    change_index: int | None

    @property
    def heading(self) -> str:
        """The word and the outcome of its test, on one line."""
        if self.change_point is None:
            return f"{self.word}: its {sum(self.n_usages.values()):,} usages are in one period"
        verdict = f"changed around {self.change_date}" if self.changed else self.verdict
        return f"{self.word}: {verdict} ({self.format_test()}, {sum(self.n_usages.values()):,} usages)"

    def __repr__(self) -> str:
        return "\n".join([self.heading, *(f"  {s.id}  {format_trend(s)}  {s.label}" for s in self.senses)])

    def to_record(self) -> dict[str, Any]:
        """Return the word's row in `Changes.to_frame`."""
        return {
            "word": self.word,
            **self.describe_test(),
            "change_point": self.change_point,
            "change_date": self.change_date,
            **self.scores,
            "n_usages": sum(self.n_usages.values()),
            "gained": [sense.label for sense in self.senses if sense.gained],
            "lost": [sense.label for sense in self.senses if sense.lost],
        }

    def to_records(self) -> list[dict[str, Any]]:
        """Return the rows of `to_frame` as dictionaries."""
        return [
            {"word": self.word, "sense": sense.id, "label": sense.label, "period": period.name}
            | {"start": period.start, "end": period.end, "n_usages": self.n_usages[period.name]}
            | sense.sides[period.name].to_record()
            | {"trend": sense.trend, "gained": sense.gained, "lost": sense.lost}
            | {"first": sense.first and sense.first.time, "last": sense.last and sense.last.time}
            for sense in self.senses
            for period in self.periods
        ]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each sense and period."""
        return pd.DataFrame(self.to_records())


class Changes(RankedWords[WordChange], Displayable):
    """A mapping from each word to its `WordChange`, the highest score first.

    Attributes:
        by: The metadata field that dates the text.
        periods: The periods, in order.
        inventory: The senses of all periods together, to be tagged with or edited like any others.
    """

    def __init__(
        self, words: Iterable[WordChange], by: str, periods: list[Period], inventory: Inventory
    ) -> None:
        super().__init__(
            sorted(map(_limit_trends, words), key=lambda word: (-word.score, word.word)), inventory
        )
        self.by, self.periods = by, periods

    @property
    def headline(self) -> str:
        """The number of changed words and the periods, on one line."""
        return (
            f"{sum(word.changed for word in self.values()):,} of {len(self):,} words changed over "
            f"{len(self.periods)} periods, from {self.periods[0].name} to {self.periods[-1].name}"
        )

    def __repr__(self) -> str:
        return f"{self.headline}\n{self._format_head(lambda word: word.heading, _SHOWN_WORDS, '\n')}"

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each word, the most changed first."""
        return pd.DataFrame([word.to_record() for word in self.values()])


def _limit_trends(word: WordChange) -> WordChange:
    """Allow gained and lost senses only if `word` changed, and any trend only if its test is significant."""
    if word.changed:
        return word
    weaker = {GAINED: RISING, LOST: FALLING}
    is_significant = word.q_value <= SIGNIFICANCE_LEVEL
    senses = [
        replace(s, trend=weaker.get(s.trend, s.trend) if is_significant else STABLE) for s in word.senses
    ]
    return replace(word, senses=senses)


def format_trend(sense: SenseChange) -> str:
    """Return the shares of `sense` before and after the change point, and its trend."""
    if isnan(sense.share_before):
        return sense.trend
    return f"{sense.share_before:4.0%} → {sense.share_after:4.0%}  {sense.trend:7}"
