import numpy as np
import pytest

from graphwsd.contexts.reliability import estimate_reliability
from graphwsd.counts import Vocabulary


def build_vocabulary(term_count, count=100, is_content=True):
    words = [f"term{index}" for index in range(term_count)]
    return Vocabulary(words, np.full(term_count, count), np.full(term_count, is_content))


@pytest.mark.parametrize(("term_count", "expected"), [(0, 0), (200, 0), (1095, 0.5), (6000, 1), (20000, 1)])
def test_reliability_is_linear_in_the_log_of_the_term_count(term_count, expected):
    # 1095 is the geometric mean of 200 and 6000.
    assert estimate_reliability(build_vocabulary(term_count)) == pytest.approx(expected, abs=1e-3)


def test_rare_terms_add_no_reliability():
    assert estimate_reliability(build_vocabulary(6000, count=99)) == 0


def test_function_words_add_no_reliability():
    assert estimate_reliability(build_vocabulary(6000, is_content=False)) == 0
