"""The figure, the notebook displays and the report of change results and comparisons."""

from dataclasses import replace
from itertools import pairwise
from math import nan

import numpy as np
import pytest
from lxml import html
from matplotlib.backends.backend_agg import FigureCanvasAgg

import graphwsd as gw
from graphwsd.display.shares import build_chart
from graphwsd.errors import InputError
from graphwsd.senses.comparison.changes import Attestation, Changes, SenseChange, WordChange
from graphwsd.senses.comparison.periods import Period
from graphwsd.senses.comparison.results import ComparedSense, Comparison, Side, WordComparison

TEST_RESULT = {"score": 0.5, "scores": {}, "p_value": 0.0002, "q_value": 0.004, "baseline": 0.2}


def build_attestation(text, year):
    usage = gw.Usage(id=text, lemma="x", text=text, start=0, end=1, source={"title": text})
    return Attestation(usage, year, str(year))


def build_change(period_count, word="bank", label="money", **fields):
    """Return a word with a period for each decade from 1800, whose second sense has 80% in the later half."""
    periods = [Period(f"{year}s", year, year + 10) for year in range(1800, 1800 + 10 * period_count, 10)]
    change_index = period_count // 2
    change_year = periods[change_index].start

    def build_sense(number, label, trend, before, after):
        shares = [before] * change_index + [after] * (period_count - change_index)
        sides = {
            period.name: Side(share, max(share - 0.1, 0), min(share + 0.1, 1), 10, "present", [])
            for period, share in zip(periods, shares, strict=True)
        }
        first, last = (
            build_attestation(f"First {label}", change_year),
            build_attestation(f"Last {label}", 2039),
        )
        return SenseChange(f"{word}.{number}", label, [label], sides, trend, before, after, first, last)

    return WordChange(
        word=word,
        n_usages={period.name: 100 for period in periods},
        senses=[build_sense(1, "river", "falling", 1, 0.2), build_sense(2, label, "gained", 0, 0.8)],
        periods=periods,
        change_point=change_year,
        change_date=str(change_year),
        change_index=change_index,
        **TEST_RESULT | fields,
    )


def build_comparison(word="bank", group="wiki"):
    sides = {
        group: Side(0.25, 0.2, 0.31, 50, "present", [build_attestation(group, 0).usage]),
        "news": Side(0, 0, 0.01, 0, "absent", []),
        "poems": Side(nan, 0, 1, 0, "too little data", []),
    }
    return WordComparison(
        word=word,
        n_usages=dict.fromkeys(sides, 200),
        senses=[ComparedSense(f"{word}.1", group, [group], sides)],
        differing_groups=(group, "news"),
        **TEST_RESULT,
    )


@pytest.fixture
def changes(inventory):
    words = [build_change(24), build_change(24, "crane", score=0.1, q_value=0.7)]
    return Changes(words, "year", words[0].periods, inventory)


@pytest.fixture
def open_report(page, tmp_path):
    def open_page(result, fragment=""):
        page.goto(gw.display.write_report(result, tmp_path / "report.html").as_uri() + fragment)
        return page

    return open_page


def get_texts(result, name):
    nodes = html.fromstring(result._repr_html_()).find_class(f"gw-{name}")
    return [" ".join(node.text_content().split()) for node in nodes]


def get_legend_texts(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_timeline_draws_shares_intervals_trends_and_the_change_point():
    (ax,) = gw.display.plot_timeline(build_change(2)).axes
    assert [list(line.get_ydata()) for line in ax.lines[:2]] == [[1, 0.2], [0, 0.8]]
    assert np.array(ax.collections[1].get_segments())[..., 1] == pytest.approx(
        np.array([[0, 0.1], [0.7, 0.9]])
    )
    assert list(ax.lines[2].get_xdata()) == [1810, 1810]
    assert get_legend_texts(ax) == [
        "1  river\nfalling: 100% → 20%",
        "2  money\ngained: 0% → 80%",
        "change point, 1810",
    ]


def test_word_that_did_not_change_shows_no_change_point():
    word = build_change(4, q_value=0.7)
    assert len(gw.display.plot_timeline(word).axes[0].lines) == 2
    assert get_texts(word, "change-point") == []
    assert get_texts(word, "verdict") == ["no significant difference"]


@pytest.mark.parametrize("period_count", [2, 24, 200])
def test_period_labels_do_not_overlap(period_count):
    figure = gw.display.plot_timeline(build_change(period_count))
    FigureCanvasAgg(figure).draw()
    boxes = [label.get_window_extent() for label in figure.axes[0].get_xticklabels()]
    assert len(boxes) >= min(period_count, 6)
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))


def test_timeline_of_a_comparison_has_no_lines_and_omits_a_group_without_data():
    (ax,) = gw.display.plot_timeline(build_comparison()).axes
    assert ax.get_title("left") == "bank: differs between wiki and news"
    assert list(ax.lines[0].get_ydata()) == pytest.approx([0.25, 0, nan], nan_ok=True)
    assert ax.lines[0].get_linewidth() == 0


def test_timeline_of_a_whole_result_is_an_error(changes):
    with pytest.raises(InputError, match="Pass one word"):
        gw.display.plot_timeline(changes)


def test_chart_stacks_the_shares_and_interpolates_the_change_point():
    chart = build_chart(replace(build_change(2), change_point=1812.5))
    assert chart.stacked == ["M0 100V0M1 100V80", "M1 80V0"]
    assert chart.intervals[1] == "M0 100V90M1 30V10"
    assert chart.change_x == 1.25


def test_word_shows_its_test_trends_and_attestations():
    word = build_change(2)
    assert get_texts(word, "test") == ["score 0.50 (general drift 0.20) · p < 0.001 · q = 0.004 · 200 usages"]
    assert get_texts(word, "emphasized") == ["gained: 0% → 80%"]
    assert get_texts(word, "example")[2:] == [
        "first, 1810 First money First money",
        "last, 2039 Last money Last money",
    ]


def test_comparison_distinguishes_absent_from_too_little_data():
    assert get_texts(build_comparison(), "group") == [
        "wiki 25% 20%–31% · 50 usages",
        "news 0% 0%–1% · 0 usages absent",
        "poems too little data",
    ]


def test_report_opens_on_the_ranking_which_links_to_each_word(open_report, changes):
    page = open_report(changes)
    rows = page.eval_on_selector_all(
        "#overview tr", "rows => rows.map(row => [...row.cells].map(c => c.innerText))"
    )
    assert [row[:4] for row in rows[1:]] == [
        ["bank", "0.50", "0.004", "1920"],
        ["crane", "0.10", "0.700", "–"],
    ]
    assert rows[1][5] == "+ money"
    page.click("#overview a:text-is('bank')")
    page.locator("#entry .gw-verdict:text-is('changed around 1920')").wait_for(timeout=5000)
    assert page.locator("#overview").is_hidden()
    page.go_back()
    page.locator("#overview").wait_for(timeout=5000)
    page.fill("#search", "cran")
    assert page.url.endswith("#word=crane")


@pytest.mark.parametrize("fragment", ["", "#word=bank"])
def test_report_of_24_periods_fits_390_pixels(fragment, open_report, changes, page):
    page.set_viewport_size({"width": 390, "height": 800})
    open_report(changes, fragment)
    assert page.locator(".gw-chart:visible").count() >= 2
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_report_of_a_comparison_names_the_groups_that_differ(open_report, inventory):
    page = open_report(Comparison([build_comparison()], ["wiki", "news", "poems"], inventory))
    assert page.locator("#overview td").nth(3).inner_text() == "wiki and news"
    page.click("#words li")
    assert page.locator("#entry .gw-verdict").inner_text() == "differs between wiki and news"


def test_markup_stays_text(open_report, marked, markup):
    change = build_change(2, markup, markup)
    for result in [
        Changes([change], markup, change.periods, marked),
        Comparison([build_comparison(markup, markup)], [markup], marked),
    ]:
        assert html.fromstring(result._repr_html_()).xpath("//script | //img | //@onerror") == []
        FigureCanvasAgg(gw.display.plot_timeline(result[markup])).draw()
        page = open_report(result)
        page.click("#overview a")
        assert page.locator("#entry .gw-headword").text_content() == markup
        assert page.locator("#entry .gw-sense .gw-label").last.text_content() == markup
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]
