import math
from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency

import graphwsd as gw
from graphwsd.counts import (
    Vocabulary,
    cooccurrence,
    cooccurrences,
    log_entropy,
    term_by_passage,
    term_document,
    weigh,
)
from graphwsd.errors import InputError, UnknownWordError

TABLE = np.array([[8, 2, 0], [1, 5, 4]])


def get_content_words(corpus):
    """Each token's term, or None."""
    vocabulary = Vocabulary.of(corpus)
    rows = vocabulary.get_token_rows(corpus.tokens)
    return [vocabulary.words[row] if row >= 0 and vocabulary.is_content[row] else None for row in rows]


def test_terms_are_lemmas_by_frequency_and_numbers_of_one_shape_are_one():
    vocabulary = Vocabulary.of(gw.Corpus.from_texts("The banks, the bank, the river in 1984 in 2001 <br>"))
    counts = dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))
    assert list(counts.items())[:5] == [("the", 3), (",", 2), ("0000", 2), ("bank", 2), ("in", 2)]
    assert {word for word in counts if vocabulary.is_content[vocabulary.row(word)]} - {"br"} == {
        "bank",
        "river",
    }
    with pytest.raises(UnknownWordError, match="river"):
        vocabulary.row("rivver")


def test_a_lemma_of_stop_words_is_a_stop_word():
    vocabulary = Vocabulary.of(
        gw.Corpus.from_texts("Die andere Seite, auf der anderen Seite.", language="de")
    )
    assert np.array(vocabulary.words)[vocabulary.is_content].tolist() == ["seite"]


@pytest.mark.parametrize(
    ("unit", "window", "min_count"),
    [("window", 1, 1), ("window", 5, 1), ("window", 5, 3), ("sentence", 5, 1), ("paragraph", 5, 2)],
)
def test_counts_are_those_of_a_plain_loop(sample, monkeypatch, unit, window, min_count):
    monkeypatch.setattr(cooccurrence, "_ENTRIES_PER_BLOCK", 20_000)
    words, expected = get_content_words(sample), Counter()
    starts = sample.tokens.paragraph_starts if unit == "paragraph" else sample.tokens.sentence_starts
    for start, end in pairwise(starts.tolist()):
        for i, j in permutations([i for i in range(start, end) if words[i]], 2):
            expected[words[i], words[j]] += unit != "window" or abs(i - j) <= window
    counts = cooccurrences(sample, unit, window=window, min_count=min_count, n_jobs=2).todok()
    terms = Vocabulary.of(sample).words
    actual = {(terms[row], terms[column]): count for (row, column), count in counts.items()}
    assert actual == {pair: count for pair, count in expected.items() if count >= min_count}


@pytest.mark.parametrize("settings", [{"unit": "page"}, {"window": 0}, {"window": 2.5}])
def test_a_bad_parameter_is_named(sample, settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        cooccurrences(sample, **settings)


@pytest.mark.parametrize(
    ("weighting", "strong", "weak"),  # 8 and 2 of 20 pairs, in a row of 10 and columns of 9 and 7
    [
        ("count", 8, 2),
        ("pmi", math.log(16 / 9), 0),
        ("npmi", math.log(16 / 9) / -math.log(0.4), 0),
        ("lmi", 8 * math.log(16 / 9), 0),
        ("dice", 16 / 19, 4 / 17),
        ("log-likelihood", chi2_contingency([[8, 2], [1, 9]], False, "log-likelihood").statistic, 0),
    ],
)
def test_weightings_match_their_definitions(weighting, strong, weak):
    assert weigh(sparse.csr_array(TABLE), weighting).toarray()[0] == pytest.approx([strong, weak, 0])
    cut = weigh(sparse.csr_array(TABLE[:1]), weighting, (np.array([10]), TABLE.sum(axis=0)))
    assert cut.toarray()[0] == pytest.approx([strong, weak, 0])


def test_log_entropy_matches_its_definition():
    counts = np.array([[2, 2, 2, 2], [0, 3, 0, 0], [1, 0, 1, 0], [0, 0, 0, 0]])
    weighted, weights = log_entropy(sparse.csr_array(counts))
    assert weights == pytest.approx([0, 1, 0.5, 0], abs=1e-6)
    assert weighted.toarray() == pytest.approx(np.log(counts + 1) * [[0], [1], [0.5], [0]], abs=1e-6)


def test_passages_are_paragraphs_with_their_content_words(sample, monkeypatch):
    monkeypatch.setattr(term_document, "_PASSAGE_BATCH_SIZE", 50)
    words, terms = get_content_words(sample), Vocabulary.of(sample).words
    expected = [
        Counter(filter(None, words[start:end])) for start, end in pairwise(sample.tokens.paragraph_starts)
    ]
    columns = term_by_passage(sample).T.toarray()
    assert [{terms[row]: column[row] for row in np.flatnonzero(column)} for column in columns] == expected


@pytest.mark.parametrize("sentence", ["The river runs past the old mill. ", "river runs past the old mill "])
def test_a_long_paragraph_is_cut_into_passages_even_without_full_stops(sentence):
    corpus = gw.Corpus.from_texts(sentence * 200)
    starts, lengths = term_document.find_passages(corpus.tokens)
    assert lengths.sum() == corpus.n_tokens
    assert lengths.max() <= 60
    assert "." not in sentence or set(starts) <= set(corpus.tokens.sentence_starts)
