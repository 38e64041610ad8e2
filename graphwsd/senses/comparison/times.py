"""Parse the values of a metadata field as numbers or dates."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np
from dateutil import parser

from graphwsd.errors import InputError

_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?(e[-+]?\d+)?")
_GROUPED_NUMBER = re.compile(r"\d[, ']\d{3}")
_YEAR_LAST_DATE = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b")
_YEAR_AND_PART = re.compile(r"(\d{4})[-/ ]?(q[1-4])|(q[1-4])[-/ ]?(\d{4})|(\d{4})[-/](0?[1-9]|1[0-2])")
_YEAR_RANGE = re.compile(r"(\d{3,4})s? ?(?:[-–—/]|to) ?\d{1,4}s?")
_CENTURY = re.compile(r"(\d\d?)(?:st|nd|rd|th)[- ]c(?:entury|ent\.?|\.)?")
_YEAR_BCE = re.compile(r"\D*(\d+) ?b\.? ?c\.?(?:e\.?)?")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_NUMBERED_LABEL = re.compile(r"(\D*)(\d+)(\D*)")
_MIN_TIMESTAMP, _MIN_MILLISECOND_TIMESTAMP, _MAX_TIMESTAMP = 1e8, 1e10, 1e14

type Time = float | date


@dataclass(frozen=True)
class Times:
    """The time of each item, or NaN where it has none.

    Attributes:
        numbers: The number, or the year of the date.
        days: The date as `datetime64[D]`, or None unless every time is an unambiguous date.
        reason: Why `days` is None, if some of the times are dates.
    """

    numbers: np.ndarray
    days: np.ndarray | None
    reason: str = ""


def format_value(value: object) -> str:
    """Return a metadata value as text with normalized white space, or "" for None."""
    return "" if value is None else " ".join(str(value).split())


def parse_times(values: Sequence[object], field: str) -> Times:
    """Parse `values` of the metadata `field`. A value without a digit, such as "n.d.", is missing.

    Raises:
        InputError: A value has digits but is neither a number nor a date, or its century is ambiguous.
    """
    texts = [format_value(value).lower() for value in values]
    distinct = [text for text in dict.fromkeys(texts) if any(map(str.isdecimal, text))]
    times, reason = _parse_numbers(distinct), ""
    if times is None:
        is_day_first, reason = _infer_day_first(distinct, field)
        times = [_parse_time(text, is_day_first, field) for text in distinct]
    indices = dict(zip(distinct, range(len(distinct)), strict=True))
    rows = np.array([indices.get(text, -1) for text in texts], np.int64)
    numbers = np.array([*(time.year if isinstance(time, date) else time for time in times), np.nan])[rows]
    undated = [text for text, time in zip(distinct, times, strict=True) if not isinstance(time, date)]
    if 0 < len(undated) < len(distinct):
        reason = f"{undated[0]!r} has no month that can be read"
    if undated or reason:
        return Times(numbers, None, reason)
    return Times(numbers, np.array([*times, None], "datetime64[D]")[rows])


def _parse_numbers(texts: list[str]) -> list[Time] | None:
    """Return the times if all `texts` are Unix timestamps, or one label with a number: "t1", "t2"."""
    if texts and all(map(_NUMBER.fullmatch, texts)):
        magnitudes = np.abs(np.array(texts, float))
        if not _MIN_TIMESTAMP <= np.median(magnitudes) <= magnitudes.max() < _MAX_TIMESTAMP:
            return None
        unit = "milliseconds" if magnitudes.max() >= _MIN_MILLISECOND_TIMESTAMP else "seconds"
        with suppress(ValueError):  # a date and a time without separators, as in MediaWiki
            if all(len(text) in (12, 14) and text[:2] in ("18", "19", "20") for text in texts):
                return [datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S").date() for text in texts]
        return [(datetime(1970, 1, 1) + timedelta(**{unit: float(text)})).date() for text in texts]
    labels = [match for match in map(_NUMBERED_LABEL.fullmatch, texts) if match]
    if len(labels) < len(texts) or len({(label[1], label[3]) for label in labels}) != 1:
        return None
    if any(_CENTURY.fullmatch(text) or _YEAR_BCE.fullmatch(text) or _YEAR.search(text) for text in texts):
        return None
    return [float(label[2]) for label in labels]


def _infer_day_first(texts: list[str], field: str) -> tuple[bool, str]:
    """Return whether dates such as 03/04/1950 begin with the day, and why that is unknown, if it is."""
    matches = [match for match in map(_YEAR_LAST_DATE.match, texts) if match]
    if short := next((match for match in matches if len(match[4]) == 2), None):
        raise InputError(
            f"The field {field!r} has the date {short.string!r}, whose year is ambiguous. "
            "Write years with four digits, as in 1950-03-27."
        )
    day_first = next((m.string for m in matches if int(m[1]) > 12 or m[2] == "."), None)
    month_first = next((m.string for m in matches if int(m[3]) > 12), None)
    if day_first and month_first:
        return True, f"{day_first!r} begins with the day and {month_first!r} with the month"
    if matches and not (day_first or month_first):
        return True, f"{matches[0].string!r} may begin with the day or with the month"
    return bool(day_first), ""


def _parse_time(text: str, is_day_first: bool, field: str) -> Time:
    """Return the number or date in `text`. A range, a decade or a century is its first year."""
    with suppress(ValueError):
        return datetime.fromisoformat(text.upper().removesuffix(".0")).date()
    if _NUMBER.fullmatch(text):
        return float(text)
    if _GROUPED_NUMBER.fullmatch(text):
        return float(text[0] + text[2:])
    if match := _YEAR_AND_PART.fullmatch(text):
        year, part = sorted(filter(None, match.groups()), key=len, reverse=True)
        return date(max(int(year), 1), 3 * int(part[1]) - 2 if part[0] == "q" else int(part), 1)
    if match := _YEAR_RANGE.fullmatch(text):
        return float(match[1])
    if match := _CENTURY.fullmatch(text):
        return 100.0 * (int(match[1]) - 1)
    if match := _YEAR_BCE.fullmatch(text):
        return -float(match[1])
    years = set(_YEAR.findall(re.sub(r"(?<=:\d\d) ?[-+]\d{4}\b", "", text)))  # without a UTC offset
    if len(years) == 1:
        year = int(years.pop())
        with suppress(ValueError, OverflowError):
            is_day_first &= bool(_YEAR_LAST_DATE.match(text))
            first, second = (
                parser.parse(text, default=datetime(1, month, 1), dayfirst=is_day_first, ignoretz=True)
                for month in (1, 3)
            )
            if first == second and first.year == year:  # the month is from `text`, not from `default`
                return first.date()
        return float(year)
    if not years and (match := re.fullmatch(r"(?:ca?\.?|circa|ad)? ?(\d{3})(?:s|\?| ?ad| ?ce)?", text)):
        return float(match[1])
    raise InputError(
        f"The field {field!r} has the value {text!r:.60}, which is not a number or a date with one "
        "four-digit year. Write it as 1950 or 1950-03-27, or list the field's values in order as bins."
    )
