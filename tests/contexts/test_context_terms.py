import numpy as np

import graphwsd as gw
from graphwsd.contexts._context_terms import context_terms, get_adjacent_rows
from graphwsd.counts import Vocabulary


def test_the_product_with_vectors_is_that_of_the_dense_matrix(sample):
    vocabulary = Vocabulary.of(sample)
    terms = context_terms(sample.find("bank"), vocabulary, decay=0.5)
    vectors = np.random.default_rng(0).random((len(vocabulary), 37), np.float32)
    for table in (vectors, vectors[:, ::2], vectors[:, 0], vectors.astype(float)):
        np.testing.assert_allclose(terms @ table, terms.toarray() @ table, rtol=1e-5)


def test_adjacent_terms_stop_at_the_ends_of_the_sentence():
    corpus = gw.Corpus.from_texts("Bank on it. The bank shut. My own bank")
    vocabulary = Vocabulary.of(corpus)
    rows = get_adjacent_rows(corpus.find("bank"), vocabulary, np.array([-2, -1, 1, 2]))
    assert (rows >= 0).tolist() == [[0, 0, 1, 1], [0, 1, 1, 1], [1, 1, 0, 0]]
    assert [vocabulary.words[row] for row in rows[1, 1:]] == ["the", "shut", "."]
