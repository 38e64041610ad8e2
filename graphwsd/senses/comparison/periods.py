"""Divide dated items into periods."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from numbers import Integral
from typing import Any

import numpy as np

from graphwsd.errors import InputError
from graphwsd.senses.comparison.groups import MAX_GROUPS, get_field_values
from graphwsd.senses.comparison.times import Times, format_value, parse_times

type Bins = int | str | Iterable[Any] | None

MAX_AUTOMATIC_PERIODS = 24
_MIN_ITEMS_PER_PERIOD = 4  # on average, in automatic periods
_MIN_YEAR_COUNT = 6  # dates in fewer years are divided by month, and in fewer months by day
# The unit, as in NumPy's datetime64, and the width of a period in that unit.
NAMED_BINS = {
    "century": ("Y", 100),
    "decade": ("Y", 10),
    "year": ("Y", 1),
    "quarter": ("M", 3),
    "month": ("M", 1),
    "day": ("D", 1),
}
_WIDTHS = {"M": (1, 3, 6, 12), "D": (1, 7, 14, 28)}


@dataclass(frozen=True)
class Period:
    """A span of time with a `name`, from `start` up to `end`. Dates are given as fractional years."""

    name: str
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Timeline:
    """The periods that have items, in order.

    Attributes:
        periods: The periods.
        indices: The period of each item, or -1.
        times: The time of each item in `unit`, at the resolution of change points.
        unit: "Y" for years and other numbers, "M" for months or "D" for days.
        labels: The names of times that are not numbers in the data.
    """

    periods: list[Period]
    indices: np.ndarray
    times: np.ndarray
    unit: str
    labels: Mapping[float, str]

    def describe_time(self, time: float) -> tuple[float, str]:
        """Return an item of `times` as a number, which is a year if it is a date, and as text."""
        return _convert_to_number(time, self.unit), self.labels.get(time) or _format_time(time, self.unit)


def build_timeline(records: Sequence[Mapping[str, Any]], field: str, bins: Bins) -> Timeline:
    """Return the periods of `records` by their `field`. See `detect_change` for `bins`.

    Raises:
        InputError: The field is missing or ambiguous, `bins` is invalid, or there are too few periods.
    """
    values = get_field_values(records, field)
    if bins is None or isinstance(bins, str | Integral):
        timeline = _divide_evenly(values, field, bins)
    elif not isinstance(bins, Iterable):
        raise InputError(f"bins must be a count, a list or one of {', '.join(NAMED_BINS)}, got {bins!r}.")
    else:
        items = list(map(format_value, bins))
        is_dated = all(any(map(str.isdecimal, item)) for item in items)
        are_labels = not is_dated or (set(values) - {""} <= set(items))
        timeline = _order_labels(values, items) if are_labels else _divide_at_edges(values, field, items)
    if not 2 <= len(timeline.periods) <= MAX_GROUPS:
        examples = ", ".join(map(repr, list(dict.fromkeys(filter(None, values)))[:3]))
        raise InputError(
            f"The field {field!r} gives {len(timeline.periods):,} periods with bins={bins!r:.60}, and change "
            f"needs from 2 to {MAX_GROUPS}. It has values such as {examples:.100}. Use a field of numbers or "
            "dates, or other bins: a count, the periods' edges, or the field's values in order."
        )
    return timeline


def _order_labels(values: list[str], labels: list[str]) -> Timeline:
    """Return a period for each of `labels` that occurs. Its time is its number, or else its position."""
    labels = list(dict.fromkeys(labels))
    starts = np.arange(1.0, len(labels) + 1)
    if all(label.isdecimal() for label in labels) and labels == sorted(labels, key=int):
        starts = np.array(labels, float)
    positions = dict(zip(labels, starts.tolist(), strict=True))
    times = np.array([positions.get(value, np.nan) for value in values])
    return _build_point_periods(times, "Y", dict(zip(starts.tolist(), labels, strict=True)))


def _divide_at_edges(values: list[str], field: str, items: list[str]) -> Timeline:
    """Return the periods between edges. As in `numpy.histogram`, the last one includes its end."""
    edge_times = parse_times(items, "bins")
    days = edge_times.days
    unit = "Y" if days is None else next(u for u in "YMD" if (days.astype(f"M8[{u}]") == days).all())
    if edge_times.reason:
        raise InputError(
            f"bins is ambiguous: {edge_times.reason}. Write all edges as years or as 1950-03-27."
        )
    edges, times = _convert_to_unit(edge_times, unit, "bins"), parse_times(values, field)
    if len(edges) < 3 or (np.diff(edges) <= 0).any():
        raise InputError(
            f"bins must have at least three increasing edges, such as [1800, 1900, 2000], got {items!r:.80}."
        )
    times_in_unit = _convert_to_unit(times, unit, field)
    indices = np.searchsorted(edges[:-1], times_in_unit, "right") - 1
    starts = np.where((indices >= 0) & (times_in_unit <= edges[-1]), edges[indices], np.nan)
    ends = dict(pairwise(edges.tolist()))
    ends[edges[-2]] += bool((times_in_unit == edges[-1]).any() and _are_integers(times_in_unit))
    return _build_spans(starts, starts, ends.__getitem__, unit, _are_integers(times_in_unit))


def _divide_evenly(values: list[str], field: str, bins: int | str | None) -> Timeline:
    parsed = parse_times(values, field)
    if isinstance(bins, str) and bins not in NAMED_BINS:
        raise InputError(f"bins must be a count, a list or one of {', '.join(NAMED_BINS)}, got {bins!r}.")
    unit = NAMED_BINS[bins][0] if isinstance(bins, str) else _choose_unit(parsed, bins)
    times = _convert_to_unit(parsed, unit, field)
    known = times[~np.isnan(times)]
    distinct, is_discrete = np.unique(known), _are_integers(known)
    max_count = int(np.clip(len(known) // _MIN_ITEMS_PER_PERIOD, 4, MAX_AUTOMATIC_PERIODS))
    if len(distinct) < 2 or (bins is None and len(distinct) <= max_count):
        spellings = set(
            zip(times[~np.isnan(times)].tolist(), np.array(values)[~np.isnan(times)], strict=True)
        )
        are_names = len(spellings) == len(distinct) and parsed.days is None and not parsed.reason
        names = {time: str(text).removesuffix(".0") for time, text in spellings} if are_names else {}
        return _build_point_periods(times, unit, names)
    origin = 0.0
    if isinstance(bins, str):
        width: float = NAMED_BINS[bins][1]
    elif bins is None:
        widths = _generate_widths(unit, 1 if is_discrete else np.ptp(distinct) / 1000)
        width = next(width for width in widths if len(np.unique(distinct // width)) <= max_count)
    else:
        if not 2 <= bins <= MAX_GROUPS:
            raise InputError(f"bins, as a count of periods, must be from 2 to {MAX_GROUPS}, got {bins}.")
        origin, width = distinct[0], (np.ptp(distinct) + is_discrete) / bins * (1 + 1e-12 * (not is_discrete))
    steps = (times - origin) // width
    round_up = np.ceil if is_discrete else np.positive
    starts, ends = (round_up(np.round(origin + (steps + step) * width, 9)) for step in (0, 1))
    end_by_start = dict(zip(starts.tolist(), ends.tolist(), strict=True))
    return _build_spans(starts, times, end_by_start.__getitem__, unit, is_discrete)


def _choose_unit(times: Times, period_count: int | None) -> str:
    """Return the coarsest unit that gives enough distinct times."""
    required = period_count or _MIN_YEAR_COUNT
    year_count = len(np.unique(times.numbers[~np.isnan(times.numbers)]))
    if times.days is None:
        return "M" if times.reason and year_count < 2 else "Y"
    days = times.days[~np.isnat(times.days)]
    counts = {unit: len(np.unique(days.astype(f"M8[{unit}]"))) for unit in "YMD"}
    return next(unit for unit in "YMD" if counts[unit] >= min(required, counts["D"]))


def _convert_to_unit(times: Times, unit: str, field: str) -> np.ndarray:
    if unit == "Y":
        return times.numbers
    if times.days is None:
        raise InputError(
            f"Periods shorter than a year need full dates in the field {field!r}, but "
            f"{times.reason or 'it has only numbers'}. Write dates as 1950-03-27."
        )
    return np.where(np.isnat(times.days), np.nan, times.days.astype(f"M8[{unit}]").astype(float))


def _generate_widths(unit: str, minimum: float) -> Iterable[float]:
    """Yield round widths in increasing order."""
    yield from _WIDTHS.get(unit, ())
    factor = _WIDTHS.get(unit, [1])[-1]
    for exponent in count(int(np.floor(np.log10(minimum)))):
        yield from (factor * mantissa * 10.0**exponent for mantissa in (1, 2, 5))


def _are_integers(times: np.ndarray) -> bool:
    return not np.nan_to_num(times % 1).any()


def _build_point_periods(times: np.ndarray, unit: str, labels: dict[float, str]) -> Timeline:
    """Return a period for each distinct time."""
    step = 1 if _are_integers(times) else 0
    return _build_spans(times, times, lambda start: start + step, unit, bool(step), labels)


def _build_spans(
    starts: np.ndarray,
    times: np.ndarray,
    get_end: Callable[[float], float],
    unit: str,
    is_discrete: bool,
    labels: dict[float, str] | None = None,
) -> Timeline:
    """Return a period for each distinct value of `starts`, which has NaN for an item in no period."""
    distinct, labels, periods = np.unique(starts[~np.isnan(starts)]), labels or {}, []
    for start in distinct.tolist():
        end = get_end(start)
        names = dict.fromkeys(_format_time(time, unit) for time in (start, end - is_discrete))
        name = labels.get(start) or ("–" if unit == "Y" and start >= 0 else " to ").join(names)
        periods.append(Period(name, _convert_to_number(start, unit), _convert_to_number(end, unit)))
    indices = np.where(np.isnan(starts), -1, np.searchsorted(distinct, starts))
    return Timeline(periods, indices, times, unit, labels)


def _convert_to_number(time: float, unit: str) -> float:
    if unit == "Y":
        return int(time) if time % 1 == 0 else float(time)
    day = np.datetime64(int(time), unit).astype("M8[D]")  # type: ignore[call-overload]
    year = day.astype("M8[Y]")
    fraction = (day - year) / ((year + np.timedelta64(1, "Y")).astype("M8[D]") - year)
    return float(1970 + year.astype(int) + fraction)


def _format_time(time: float, unit: str) -> str:
    return f"{time:.10g}" if unit == "Y" else str(np.datetime64(int(time), unit))  # type: ignore[call-overload]
