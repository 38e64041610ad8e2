"""The content of a change result or a comparison, for figures, notebooks and the report."""

from math import isnan
from typing import Any, NamedTuple

import numpy as np

from graphwsd.display.palette import format_count, format_percent
from graphwsd.senses.comparison.changes import STABLE, Changes, SenseChange, WordChange
from graphwsd.senses.comparison.results import ComparedSense, Comparison, WordComparison

type Word = WordChange | WordComparison

_MAX_AXIS_LABELS = 4  # which fit 390 pixels


class Chart(NamedTuple):
    """SVG paths in a box with one unit of width for each period, and 100 units of height."""

    stacked: list[str]  # for each sense
    columns: list[str]
    intervals: list[str]
    change_x: float | None
    labels: list[tuple[int, str]]  # the index and name of the periods to label


def get_share_arrays(word: Word) -> np.ndarray:
    """Return shares, lower and upper bounds, of shape (3, sense_count, period_count). NaN means no usage."""
    values = np.array([[(s.share, s.low, s.high) for s in sense.sides.values()] for sense in word.senses])
    return np.where(np.isnan(values[..., :1]), np.nan, values).transpose(2, 0, 1)


def describe_verdict(word: Word) -> str:
    """Return the outcome of the word's test, with its change point or the groups that differ."""
    if isinstance(word, WordChange):
        if word.change_point is None:
            return "used in only one period"
        return f"changed around {word.change_date}" if word.changed else word.verdict
    if not word.differing_groups:
        return "used in only one group"
    return f"differs between {' and '.join(word.differing_groups)}" if word.changed else word.verdict


def describe_trend(sense: ComparedSense) -> str:
    """Return the trend of `sense` and its shares around the change point, or "" if it is stable."""
    if not isinstance(sense, SenseChange) or sense.trend == STABLE:
        return ""
    if isnan(sense.share_before) or isnan(sense.share_after):
        return sense.trend
    return f"{sense.trend}: {format_percent(sense.share_before)} → {format_percent(sense.share_after)}"


def describe_result(result: Changes | Comparison) -> dict[str, Any]:
    """Return the title and the subtitle of `result`."""
    if isinstance(result, Changes):
        return {"title": "Semantic change", "subtitle": result.headline}
    counts = f"{sum(word.changed for word in result.values()):,} of {format_count(len(result), 'word')}"
    groups = (
        ", ".join(result.groups) if len(result.groups) <= 6 else format_count(len(result.groups), "group")
    )
    return {"title": "Comparison", "subtitle": f"{counts} differ between {groups}"}


def build_chart(word: WordChange) -> Chart:
    """Return the paths of the word's stacked chart, and of a chart with intervals for each sense."""
    shares, lows, highs = get_share_arrays(word)
    tops = shares.cumsum(axis=0)
    names = list(word.n_usages)
    step = -(-len(names) // _MAX_AXIS_LABELS)
    return Chart(
        stacked=list(map(_build_path, tops - shares, tops, strict=True)),
        columns=list(map(_build_path, 0 * shares, shares, strict=True)),
        intervals=list(map(_build_path, lows, highs, strict=True)),
        change_x=_locate_change_point(word),
        labels=list(enumerate(names))[::step],
    )


def _build_path(bottoms: np.ndarray, tops: np.ndarray) -> str:
    """Return a vertical segment at the index of each period. Its stroke width makes it a column."""
    bounds = enumerate(zip(bottoms.tolist(), tops.tolist(), strict=True))
    return "".join(
        f"M{x} {100 - 100 * low:z.0f}V{100 - 100 * high:z.0f}" for x, (low, high) in bounds if high > low
    )


def _locate_change_point(word: WordChange) -> float | None:
    """Return the change point in periods from the start of the chart, or None if the word did not change."""
    if not word.changed or word.change_point is None:
        return None
    times = [time for period in word.periods for time in (period.start, period.end)]
    return float(np.interp(word.change_point, times, np.arange(1, len(times) + 1) // 2))
