import math

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.errors import InputError
from graphwsd.graphs.builders import cooccurrence_graph, similarity_graph
from graphwsd.lsa import WordVectors


@pytest.fixture(scope="module")
def corpus():
    return gw.Corpus.from_texts(["A river bank. A river bank. A bank loan.", "The loan of the money."])


def get_edges(graph):
    return {" ".join(sorted([a, b])): weight for a, b, weight in graph.to_networkx().edges(data="weight")}


@pytest.mark.parametrize(
    ("unit", "window", "expected"),
    [
        ("window", 1, {"bank river": 2, "bank loan": 1}),
        ("sentence", 1, {"bank river": 2, "bank loan": 1, "loan money": 1}),
        ("paragraph", 1, {"bank river": 6, "bank loan": 3, "loan river": 2, "loan money": 1}),
    ],
)
def test_content_words_that_share_a_unit_are_joined(corpus, unit, window, expected):
    assert get_edges(cooccurrence_graph(corpus, unit, "count", window=window)) == expected


def test_edges_are_weighted(corpus):
    expected = {"bank river": math.log(16 / 6), "bank loan": math.log(8 / 6), "loan money": math.log(8 / 2)}
    assert get_edges(cooccurrence_graph(corpus, "sentence", "pmi")) == pytest.approx(expected)


def test_each_word_keeps_its_strongest_edges(corpus):
    assert set(get_edges(cooccurrence_graph(corpus, "sentence", "pmi", k=1))) == {"bank river", "loan money"}


@pytest.mark.parametrize("k", [2, 100])
def test_similarity_edges_join_each_word_to_its_nearest(k):
    rows, words = np.random.default_rng(0).normal(size=(10, 4)), list("abcdefghij")
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    cosines = units @ units.T
    expected = {
        " ".join(sorted([words[i], words[j]])): cosines[i, j]
        for i in range(10)
        for j in np.argsort(-cosines[i])[1 : k + 1]
        if cosines[i, j] > 0
    }
    assert get_edges(similarity_graph(WordVectors.from_words(words, rows), k)) == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("settings", [{"weighting": "tfidf"}, {"k": -1}, {"unit": "page"}])
def test_a_bad_parameter_is_an_error(corpus, settings):
    with pytest.raises(InputError):
        cooccurrence_graph(corpus, **settings)
