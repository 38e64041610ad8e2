import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphwsd as gw
from graphwsd.senses.comparison.periods import build_timeline
from graphwsd.senses.comparison.times import parse_times


def list_periods(values, bins=None):
    timeline = build_timeline([{"date": value} for value in values], "date", bins)
    return [timeline.periods[index].name if index >= 0 else None for index in timeline.indices]


@pytest.mark.parametrize(
    "value",
    [
        1950,
        1950.0,
        " 1950 ",
        "1,950",
        "1950s",
        "c. 1950",
        "1950–1959",
        "1950-03",
        "1950-Q2",
        "3. März 1950",
        "Spring 1950",
    ],
)
def test_a_year_is_read_however_it_is_spelt(value):
    assert parse_times([value, 2001], "date").numbers.tolist() == [1950, 2001]


@pytest.mark.parametrize(
    "value",
    [
        "1990-03-27",
        "1990/3/27",
        19900327,
        19900327153000,
        "27.03.1990",
        "27/03/1990",
        "3/27/1990",
        "March 27, 1990",
        "1990-03-27T10:00:00Z",
        "Tue, 27 Mar 1990 10:00:00 +0100",
        638532000,
        638532000000,
    ],
)
def test_a_date_is_read_however_it_is_spelt(value):
    assert str(parse_times([value], "date").days[0]) == "1990-03-27"


@pytest.mark.parametrize(
    ("values", "bins", "expected"),
    [
        ([2, 1, None, "n.d."], None, ["2", "1", None, None]),
        (["t10", "t2"], None, ["t10", "t2"]),
        (["03/04/1950", "04/03/1960"], None, ["1950", "1960"]),
        (["2020-01-05", "2020-02-07"], None, ["2020-01", "2020-02"]),
        (["2020-01-05", "2020-05-07"], "quarter", ["2020-01 to 2020-03", "2020-04 to 2020-06"]),
        ([1799, 1800, 1950, 2000], [1800, 1900, 2000], [None, "1800–1899", "1900–2000", "1900–2000"]),
        ([1900, 1949, 1950, 1999], 2, ["1900–1949", "1900–1949", "1950–1999", "1950–1999"]),
        (["new", "old", "other"], ["old", "new"], ["new", "old", None]),
    ],
)
def test_items_fall_into_named_periods(values, bins, expected):
    assert list_periods(values, bins) == expected


def test_two_centuries_are_divided_into_decades():
    names = list(dict.fromkeys(list_periods(range(1790, 2027))))
    assert (len(names), names[0], names[-1]) == (24, "1790–1799", "2020–2029")


@pytest.mark.parametrize(
    ("values", "bins", "message"),
    [
        (["03/04/50", "05/06/60"], None, "year is ambiguous"),
        (["03/04/2020", "05/06/2020"], None, "with the day or with the month"),
        (["13/04/2020", "05/26/2021"], "month", "begins with the day"),
        (["old", "new"], None, "values in order"),
        (["1950", "vol. 3, p. 7"], None, "not a number or a date"),
        ([1950, 1950], None, "gives 1 periods"),
        ([1950, 1960], [2000, 1900, 1800], "increasing edges"),
        ([1950, 1960], "week", "one of century"),
        ([None, None], None, "metadata field"),
    ],
)
def test_an_ambiguous_or_unusable_field_is_refused(values, bins, message):
    with pytest.raises(gw.GraphWsdError, match=message):
        list_periods(values, bins)


@settings(derandomize=True, deadline=None)
@given(st.sets(st.integers(-500, 2100), min_size=2), st.none() | st.integers(2, 30))
def test_each_year_lies_within_its_period(years, bins):
    years = np.array(list(years))
    timeline = build_timeline([{"year": year} for year in years.tolist()], "year", bins)
    starts, ends = np.array([(period.start, period.end) for period in timeline.periods])[timeline.indices].T
    assert ((starts <= years) & (years < ends)).all()
    assert len(timeline.periods) <= (bins or 24)
