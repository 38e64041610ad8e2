import pytest

import graphwsd as gw
from graphwsd.counts import Vocabulary


@pytest.mark.parametrize(
    "token", ["bank.2", "ox.12b", "e-mail.1", "o'clock.1", "u.s..3", "plant.n.1", "ёж.2", "पानी.1"]
)
def test_an_id_is_one_token_and_a_content_term(token):
    corpus = gw.Corpus.from_texts(f"The {token} was near a {token}, by the {token}.")
    vocabulary = Vocabulary.of(corpus)
    assert (corpus.n_tokens, corpus.count(token)) == (11, 3)
    assert vocabulary.is_content[vocabulary.row(token)]


def test_repeated_ids_before_capitals_are_not_footnotes():
    corpus = gw.Corpus.from_texts("They climbed mount.1 Fuji. " * 9 + "The mount.2 was lame.")
    assert (corpus.count("mount.1"), corpus.count("mount.2")) == (9, 1)


def test_footnotes_stay_apart_beside_an_abbreviation_with_a_number():
    corpus = gw.Corpus.from_texts(
        "".join(f"He left the bank.{n} " for n in range(1, 9)) + "See vol.2 for more."
    )
    assert corpus.count("bank") == 8
