import pickle
from itertools import product

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.corpus.deduplication import deduplicate_corpus, drop_repeated_occurrences

WORDS = ["red", "old", "tall", "calm", "wet", "small", "grey", "quick"]
TEXTS = [f"The {first} crane stood by the {second} tower." for first, second in product(WORDS, WORDS)]


def count_distinct_usages(corpus):
    return len(drop_repeated_occurrences(corpus, corpus.find("crane")))


def test_copies_are_dropped_but_still_counted():
    corpus = gw.Corpus.from_texts(TEXTS * 6)
    assert (corpus.count("crane"), count_distinct_usages(corpus)) == (384, 64)
    assert deduplicate_corpus(corpus).n_documents == 64


@pytest.mark.parametrize("separator", ["\n\n", " "])
def test_a_footer_with_a_page_number_and_date_is_kept_once(separator):
    footers = [f"Printed by Crane Books on {i} {['May', 'June'][i % 2]} 2001, page {i}." for i in range(64)]
    corpus = gw.Corpus.from_texts(map(separator.join, zip(TEXTS, footers, strict=True)))
    assert count_distinct_usages(corpus) == 65


@pytest.mark.parametrize("template", ["{text} {notice}", "{notice} {text}"])
def test_models_are_fitted_without_boilerplate_inside_a_paragraph(template):
    texts = [template.format(text=text, notice="All rights are reserved.") for text in TEXTS]
    text = deduplicate_corpus(gw.Corpus.from_texts(texts))
    assert (text.count("rights"), text.n_sentences, text.n_paragraphs, text.n_documents) == (1, 65, 64, 64)
    assert [usage.form for usage in text.usages("crane")] == ["crane"] * 64
    assert text.tokens.paragraph_starts.tolist() == [0, *range(14, 14 + 9 * 64, 9)]


@pytest.mark.parametrize("texts", [TEXTS, TEXTS[:2] * 30])
def test_clean_and_tiny_corpora_are_unchanged(texts):
    corpus = gw.Corpus.from_texts(texts)
    assert deduplicate_corpus(corpus) is corpus
    assert count_distinct_usages(corpus) == len(texts)


def test_models_of_the_deduplicated_text_are_cached_apart_in_the_saved_corpus(tmp_path):
    def get_value(corpus, value):
        return corpus.store.get(("model",), lambda: {"value": np.array([value])}, lambda a: a["value"][0])

    corpus = gw.Corpus.from_texts(TEXTS * 2)
    assert get_value(deduplicate_corpus(corpus), 1) == 1
    corpus.save(tmp_path / "corpus")
    loaded = gw.Corpus.load(tmp_path / "corpus")
    assert get_value(loaded, 2) == 2
    assert get_value(deduplicate_corpus(loaded), 3) == 1
    assert get_value(pickle.loads(pickle.dumps(deduplicate_corpus(loaded))), 4) == 1
