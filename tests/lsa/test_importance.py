import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphwsd as gw
from graphwsd.lsa import LsaSpace, importance, stream_importance, summarize_importance, word_importance

WORDS = ["bank", "river", "loan", "jaguar", "water", "engine", "the", "of", "zxqv"]
TEXTS = ["Bank loan. The river bank zxqv!", "Jaguar. The of the", "Water and water by the bank."]


@pytest.fixture(scope="module")
def space(sample):
    return LsaSpace.fit(sample)


def compute_reference_civ(space, words, word):
    whole = space.project(" ".join(words))
    rest = space.project(" ".join(other for other in words if other != word))
    if not whole.any():
        return 1
    return whole @ rest / (np.linalg.norm(whole) * np.linalg.norm(rest)) if rest.any() else 0


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=10))
def test_civ_equals_projecting_the_sentence_again(space, words):
    actual = word_importance(space, " ".join(words))
    assert actual.words == words
    assert actual.civ == pytest.approx(
        [compute_reference_civ(space, words, word) for word in words], abs=1e-5
    )


def test_each_sentence_is_scored_independently(space):
    frame = word_importance(space, "The jaguar.\n\nZxqv blorf. The loan").to_frame()
    assert list(frame["word"][frame["important"]]) == ["jaguar", "loan"]
    assert set(frame["civ"]) == {0, 1}
    assert word_importance(space, "").words == []


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_the_stream_covers_a_corpus_whatever_its_runs(space, monkeypatch, n_jobs):
    monkeypatch.setattr(importance, "_TOKEN_BATCH_SIZE", 3)
    sentences, civ = zip(*stream_importance(gw.Corpus.from_texts(TEXTS), space, n_jobs=n_jobs), strict=True)
    assert list(np.concatenate(sentences)) == [0, 1, 2, 3, 4]
    assert list(np.concatenate(civ)) == [
        value for text in TEXTS for value in word_importance(space, text).civ
    ]


def test_chosen_tokens_have_the_values_of_the_whole_text(space):
    tokens, positions = gw.Corpus.from_texts(TEXTS).tokens, np.array([15, 0, 5, 4, 8])
    everything = np.concatenate([word_importance(space, text).civ for text in TEXTS])
    assert list(importance.compute_token_civ(space, tokens, positions)) == list(everything[positions])


def test_summaries_equal_a_plain_count(space, monkeypatch):
    monkeypatch.setattr(importance, "_TOKEN_BATCH_SIZE", 7)
    summary = summarize_importance(gw.Corpus.from_texts(TEXTS), space, lengths=(2, 4), threshold=0.99)
    sentences = [re.findall(r"\w+", text) for text in ("bank loan", "the river bank zxqv", "the of the")]
    values = [[compute_reference_civ(space, words, word) for word in words] for words in sentences]
    bank = summary.by_word.loc["bank"]
    assert (bank["count"], bank["mean_civ"]) == pytest.approx(
        (2, (values[0][0] + values[1][2]) / 2), abs=1e-5
    )
    assert set(summary.by_word.index) == {word for words in sentences for word in words}
    assert list(summary.by_length.index) == [2, 3, 4]
    for civ in values:
        row, n_important = summary.by_length.loc[len(civ)], sum(value < 0.99 for value in civ)
        assert (row["n_important"], row["share_with_important"]) == (n_important, n_important > 0)
    ever = {
        w
        for words, civ in zip(sentences, values, strict=True)
        for w, v in zip(words, civ, strict=True)
        if v < 0.99
    }
    assert summary.share_ever_important == len(ever) / 6 > 0


def test_lengths_that_no_sentence_has_are_an_error(sample):
    with pytest.raises(gw.GraphWsdError, match="wider lengths"):
        summarize_importance(sample, lengths=(500, 600))
