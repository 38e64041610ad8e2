import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphwsd as gw
from graphwsd.counts import Vocabulary
from graphwsd.errors import InputError, UnknownWordError
from graphwsd.evaluation import pseudowords

TEXTS = [
    'An apple fell, café-side. She ate an "apple" and two Apples.\n\nNothing here.\n\n'
    "A mouse saw APPLE mice.",
    "See apple.com for a pineapple or an egg.",
]


@pytest.fixture(scope="module")
def small_corpus():
    return gw.Corpus.from_texts(TEXTS, metadata=[{"title": "Apple"}, {}])


def get_texts(corpus):
    return [corpus.tokens.get_document_text(number) for number in range(corpus.n_documents)]


def test_forms_capitals_articles_and_titles_are_all_replaced(small_corpus):
    dataset, background = pseudowords(small_corpus, [("mouse", "apple")])
    assert get_texts(background) == [
        'A mouseapple fell, café-side. She ate a "mouseapple" and two mouseapple.\n\nNothing here.\n\n'
        "A mouseapple saw mouseapple mouseapple.",
        "See mouseapple for a pineapple or an egg.",
    ]
    assert not {"apple", "apples", "mouse", "mice", "apple.com"} & set(background.tokens.strings)
    assert background.tokens.get_document_metadata(0) == {}
    assert {(usage.form, len(usage.source)) for usage in dataset.usages} == {("mouseapple", 0)}
    assert get_texts(small_corpus) == TEXTS


@given(
    st.lists(st.lists(st.sampled_from(["an", "A", "Owl", "owls", "cat", "é", ".", "\n\n", "("])), max_size=3)
)
@settings(derandomize=True, deadline=None, max_examples=25)
def test_the_background_equals_its_own_text_annotated_again(documents):
    corpus = gw.Corpus.from_texts([" ".join(["Go", *words]) for words in documents] + ["owl cat"])
    _, background = pseudowords(corpus, [("owl", "cat")])
    replaced, reannotated = background.tokens, gw.Corpus.from_texts(get_texts(background)).tokens
    positions = np.arange(len(reannotated))
    assert (
        replaced.compute_document_offsets(positions).tolist()
        == reannotated.compute_document_offsets(positions).tolist()
    )
    assert replaced.token_lengths.tolist() == reannotated.token_lengths.tolist()
    assert [replaced.strings[s] for s in replaced.get_field("form", positions)] == [
        reannotated.strings[s] for s in reannotated.get_field("form", positions)
    ]
    assert not re.search(r"\b(a|A) (\( )?owlcat", " ".join(get_texts(background)))


def test_the_gold_sense_is_the_word_that_stood_there():
    corpus = gw.Corpus.from_texts(["The owl flew.", "The cat purred."] * 10)
    dataset, _ = pseudowords(corpus, [("owl", "cat")])
    senses = [dataset.gold.first_labels["owlcat"][usage.id] for usage in dataset.usages]
    assert senses == ["owl" if "flew" in usage.text else "cat" for usage in dataset.usages]
    assert senses not in (sorted(senses), sorted(senses, reverse=True))


def test_many_pseudowords_get_the_chosen_skew_and_no_model_knows_their_words(sample):
    groups = [("telescope", "jaguar"), ("crane", "mouse")]
    dataset, background = pseudowords(sample, groups, shares=(4, 1), n_usages=20)
    for major, minor in groups:
        assert Counter(dataset.gold.first_labels[major + minor].values()) == {major: 16, minor: 4}
        assert background.count(major + minor) == sample.count(major) + sample.count(minor)
        assert major not in Vocabulary.of(background)
    assert not any(
        re.search(r"(?i)\b(telescope|jaguar|crane|mouse|mice)s?\b", u.text) for u in dataset.usages
    )


def test_the_rarest_word_limits_the_usages_and_not_the_skew(small_corpus):
    dataset, _ = pseudowords(small_corpus, [("apple", "egg")], shares=(3, 1))
    assert Counter(dataset.gold.first_labels["appleegg"].values()) == {"apple": 3, "egg": 1}


def test_a_pseudoword_is_never_a_real_word():
    dataset, _ = pseudowords(gw.Corpus.from_texts("A foot, a ball, a football."), [("foot", "ball")])
    assert list(dataset.gold) == ["footballx"]


def test_a_parse_is_kept(parsed_sample):
    _, background = pseudowords(parsed_sample, [("jaguar", "telescope")])
    assert np.array_equal(background.tokens.heads, parsed_sample.tokens.heads)
    tags = background.tokens.get_field("pos", background.find("jaguartelescope").starts)
    assert "PROPN" not in {background.tokens.strings[tag] for tag in tags}


@pytest.mark.parametrize(
    ("groups", "options", "error", "message"),
    [
        (["apple", "egg"], {}, InputError, ">= 2 words"),
        ([], {}, InputError, "groups is empty"),
        ([("apple", "mousse")], {}, UnknownWordError, "mouse"),
        ([("apple", "egg"), ("mouse", "Apples")], {}, InputError, "two senses"),
        ([("apple", "an egg")], {}, InputError, "single words"),
        ([("apple", "egg")], {"shares": (1, 0)}, InputError, "positive"),
        ([("apple", "egg")], {"shares": (99, 1)}, InputError, "'egg' would get none"),
    ],
)
def test_bad_requests_name_their_cause(small_corpus, groups, options, error, message):
    with pytest.raises(error, match=message):
        pseudowords(small_corpus, groups, **options)
