from types import SimpleNamespace

import numpy as np
import pytest

from graphwsd.errors import InputError, MissingDependencyError, UnknownWordError
from graphwsd.evaluation.pseudo_disambiguation import (
    compute_error_rates,
    pseudo_disambiguation,
    sample_test_cases,
)
from graphwsd.evaluation.word_similarity import rank_correlation, read_rated_pairs


def test_neighbors_vote_and_a_tie_is_half_an_error():
    training = np.array([[5, 0, 0], [9, 1, 0], [4, 0, 2], [1, 0, 9]])  # ever less like the first
    assert compute_error_rates(training, np.array([[0], [1], [2]]), "cosine", [1, 2, 3, 99]) == [0, 0.5, 1, 1]
    assert compute_error_rates(training, np.array([[0], [1], [2]]), "manhattan", [1, 2, 3]) == [0, 0.5, 1]


def test_test_pairs_are_unseen_and_frequency_does_not_reveal_the_decoy():
    random = np.random.default_rng(0)
    counts = random.poisson(random.random(300) * 0.3, (400, 300))
    training = random.binomial(counts, 0.8)
    nouns, verbs, decoys = sample_test_cases(counts, training, random)
    assert counts[nouns, verbs].all()
    assert not training[nouns, verbs].any()
    assert not counts[nouns, decoys].any()
    frequencies = training.sum(axis=0)
    assert np.sign(frequencies[verbs] - frequencies[decoys]).mean() == pytest.approx(0, abs=0.05)


def test_the_study_repeats_with_its_seed_and_needs_a_parse(parsed_sample, sample):
    table = pseudo_disambiguation(parsed_sample, ["skew", "lin"], [5, 20])
    assert (sorted(table.index), list(table.columns)) == (["lin", "skew"], [5, 20])
    assert table.equals(pseudo_disambiguation(parsed_sample, ["skew", "lin"], [5, 20]))
    with pytest.raises(MissingDependencyError, match="en_core_web_sm"):
        pseudo_disambiguation(sample)


def get_second_length(a, b):
    if a == "zxqv":
        raise UnknownWordError(a)
    return len(b)


@pytest.mark.parametrize(("is_distance", "expected"), [(False, 0.8), (True, -0.8)])
def test_correlation_is_on_the_known_pairs(is_distance, expected):
    pairs = [("x", "a", 1), ("x", "bbb", 2), ("x", "cc", 3), ("x", "dddd", 4), ("zxqv", "e", 5)]
    result = rank_correlation(SimpleNamespace(similarity=get_second_length, is_distance=is_distance), pairs)
    assert (result.spearman, result.coverage) == pytest.approx((expected, 0.8))
    with pytest.raises(InputError, match="0 of 1"):
        rank_correlation(SimpleNamespace(similarity=get_second_length), pairs[-1:])


@pytest.mark.parametrize(
    "text", ["a\tb\tPOS\tscore\nnan\tnew\tA\t1.5\t9\n", "nan,new,1.5\r\n", "nan new 1.5\n\n", "nan;new;1,5\n"]
)
def test_rated_pairs_are_read_in_the_usual_layouts(tmp_path, text):
    (tmp_path / "pairs.txt").write_text(text)
    assert read_rated_pairs(tmp_path / "pairs.txt") == [("nan", "new", 1.5)]
