import numpy as np
import pytest

import graphwsd as gw
from graphwsd.errors import InputError, UnknownWordError
from graphwsd.lsa import LsaSpace

WORDS = ["river", "fish", "boat", "water", "loan", "money", "credit", "cash"]


@pytest.fixture(scope="module")
def counts():
    return np.random.default_rng(0).poisson(np.kron([[2, 0.2], [0.2, 2]], np.ones((4, 10))))


@pytest.fixture(scope="module")
def corpus(counts):
    return gw.Corpus.from_texts(" ".join(["the"] * 4 + list(np.repeat(WORDS, column))) for column in counts.T)


@pytest.fixture(scope="module")
def reference(counts):
    """The terms' weights, and U and the singular values at rank 3."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    weights = 1 + (shares * np.log(np.where(counts, shares, 1))).sum(axis=1) / np.log(counts.shape[1])
    u, singular_values, _ = np.linalg.svd(np.log(counts + 1) * weights[:, None])
    return weights, u[:, :3], singular_values[:3]


def compute_cosines(rows):
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return rows @ rows.T


def test_vectors_and_neighbours_are_those_of_numpys_svd(corpus, reference):
    _, u, singular_values = reference
    space, expected = LsaSpace.fit(corpus, 3), compute_cosines(u * singular_values)
    assert space.singular_values == pytest.approx(singular_values, abs=1e-4)
    assert np.array([[space.similarity(a, b) for b in WORDS] for a in WORDS]) == pytest.approx(
        expected, abs=1e-3
    )
    assert [word for word, _ in space.neighbors("River", 3)] == [
        WORDS[i] for i in np.argsort(-expected[0])[1:4]
    ]


def test_the_normalised_view_is_centred(corpus, reference):
    _, u, singular_values = reference
    rows = u * np.sqrt(singular_values)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    actual = np.array([LsaSpace.fit(corpus, 3).normalized[word] for word in WORDS])
    assert actual @ actual.T == pytest.approx(compute_cosines(rows - rows.mean(axis=0)), abs=1e-3)


def test_a_text_is_the_weighted_sum_of_its_terms(corpus, reference):
    space, weights = LsaSpace.fit(corpus, 3), reference[0]
    expected = np.log(3) * weights[0] * space["river"] + np.log(2) * weights[4] * space["loan"]
    assert space.project("Rivers, the river and a zxqv loan.") == pytest.approx(expected, abs=1e-5)
    assert not space.project("").any()


def test_asking_for_more_than_exists_gives_what_there_is(corpus):
    space = LsaSpace.fit(corpus, 300)
    assert space.dimensions == len(WORDS)
    assert sorted(word for word, _ in space.neighbors("river", 100)) == sorted(WORDS[1:])


def test_a_stop_word_and_a_bad_size_are_named(corpus):
    with pytest.raises(UnknownWordError, match="stop word"):
        LsaSpace.fit(corpus, 3).neighbors("the")
    with pytest.raises(InputError):
        LsaSpace.fit(corpus, 0)


def test_a_space_is_restored_from_its_arrays(corpus):
    space = LsaSpace.fit(corpus, 3)
    arrays = space.to_arrays()
    restored = LsaSpace.assemble(gw.counts.Vocabulary.from_arrays(arrays), corpus.annotator, arrays)
    assert np.array_equal(restored.project("river loan"), space.project("river loan"))
    assert restored.normalized.neighbors("cash") == space.normalized.neighbors("cash")
