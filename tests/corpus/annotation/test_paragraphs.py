import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.corpus.annotation.paragraphs import MAX_PARAGRAPH, MAX_UNSPACED, find_paragraph_spans

SENTENCES = [
    "The river rose through the night and by morning had covered the path along the bank.",
    "Nobody in the village could remember a wetter spring.",
    "Farmers moved their sheep to the upper fields and waited for the water to fall again.",
    "It did not.",
    "Two weeks later the bank in the market town began to call in its loans, one after another, by post.",
    "Most of the letters went unanswered.",
]
PARAGRAPHS = ["The flood", " ".join(SENTENCES[:4]), " ".join(SENTENCES[4:]), " ".join(SENTENCES[:2])]


def split_paragraphs(text):
    return [text[start:end] for start, end in find_paragraph_spans(text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n", "\r\r\n"])
@pytest.mark.parametrize("gap", [1, 2])
@pytest.mark.parametrize("width", [40, 60, 72])
def test_wrapped_lines_join_into_their_paragraphs(newline, gap, width):
    wrapped = [newline.join(textwrap.wrap(paragraph, width)) for paragraph in PARAGRAPHS]
    assert split_paragraphs((newline * gap).join(wrapped)) == wrapped


@pytest.mark.parametrize(
    "lines",
    [
        PARAGRAPHS,
        SENTENCES,
        [sentence.lower().rstrip(".") for sentence in SENTENCES],
        ["Bank raises its rates again", "River bursts its bank in May", "Jaguar seen near the village"],
        ["bank", "plant", "mouse"],
    ],
)
def test_lines_that_stand_alone_stay_apart(lines):
    assert split_paragraphs("\n".join(lines)) == lines


def test_a_sentence_broken_over_short_lines_is_whole():
    assert split_paragraphs("The bank\nwas closed\non Monday.\nWe left.") == [
        "The bank\nwas closed\non Monday.",
        "We left.",
    ]


@pytest.mark.parametrize(
    ("unit", "ending"),
    [
        ("The bank was closed. ", "closed."),
        ("riverbanks ", "riverbanks"),
        ("我们在河岸钓鱼。", "。"),
        ("河", "河"),
    ],
)
def test_a_long_paragraph_is_cut_late_at_the_best_boundary(unit, ending):
    *full, last = split_paragraphs(unit * 25_000)
    assert all(MAX_PARAGRAPH - len(unit) <= len(piece) <= MAX_PARAGRAPH for piece in full)
    assert full and all(piece.endswith(ending) for piece in [*full, last])


def test_a_long_unspaced_run_is_cut_even_after_chinese():
    assert split_paragraphs("河" * 500 + "!" * 450 + " bank") == [
        "河" * 500 + "!" * 200,
        "!" * 200,
        "!" * 50 + " bank",
    ]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.text("aB.! \n\r\xa0\u2028”", max_size=6), st.sampled_from([1, 9, 201, 4000])), max_size=5
    )
)
def test_spans_are_ordered_short_stripped_and_cover_the_text(runs):
    text = "".join(unit * times for unit, times in runs)
    paragraphs = split_paragraphs(text)
    assert all(before[1] <= after[0] for before, after in pairwise(find_paragraph_spans(text)))
    assert all(piece == piece.strip() and 0 < len(piece) <= MAX_PARAGRAPH for piece in paragraphs)
    assert all(len(run) <= MAX_UNSPACED for piece in paragraphs for run in piece.split())
    assert "".join("".join(paragraphs).split()) == "".join(text.split())
