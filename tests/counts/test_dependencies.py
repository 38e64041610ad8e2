import math
from collections import Counter

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

import graphwsd as gw
from graphwsd.counts import Vocabulary, WordContexts, dependencies, dependency_counts, triples, usage_triples
from graphwsd.errors import InputError, MissingDependencyError


def build_parsed_corpus(sentence):
    """From tokens written as lemma/tag/head/label, with heads counted from 0."""
    words, tags, heads, labels = map(
        list, zip(*(token.split("/") for token in sentence.split()), strict=True)
    )
    doc = Doc(spacy.blank("en").vocab, words, lemmas=words, pos=tags, heads=[*map(int, heads)], deps=labels)
    return gw.Corpus.from_docs(doc)


def test_the_kiwi_sentence_gives_the_lectures_eight_triples(pipeline):
    actual = triples(gw.Corpus.from_texts("John eats a yummy kiwi", pipeline=pipeline).tokens)
    assert sorted(map(" ".join, actual.to_lemmas())) == [
        "a det-of kiwi",
        "eat obj kiwi",
        "eat subj john",
        "john subj-of eat",
        "kiwi adj-mod yummy",
        "kiwi det a",
        "kiwi obj-of eat",
        "yummy adj-mod-of kiwi",
    ]


@pytest.mark.parametrize(
    ("english", "universal", "expected"),
    [
        (
            "kiwi/NOUN/2/nsubjpass be/AUX/2/auxpass eat/VERB/2/ROOT by/ADP/2/agent john/PROPN/3/pobj",
            "kiwi/NOUN/2/nsubj:pass be/AUX/2/aux:pass eat/VERB/2/ROOT by/ADP/4/case john/PROPN/2/obl:agent",
            {"eat obj kiwi", "eat subj john"},
        ),
        (
            "sit/VERB/0/ROOT on/ADP/0/prep bank/NOUN/1/pobj of/ADP/2/prep river/NOUN/3/pobj",
            "sit/VERB/0/ROOT on/ADP/2/case bank/NOUN/0/obl of/ADP/4/case river/NOUN/2/nmod",
            {"sit prep-on bank", "bank prep-of river"},
        ),
        (
            "kiwi/NOUN/1/nsubj be/AUX/1/ROOT sweet/ADJ/1/acomp",
            "kiwi/NOUN/2/nsubj be/AUX/2/cop sweet/ADJ/2/ROOT",
            {"kiwi pred sweet"},
        ),
        (
            "eat/VERB/0/ROOT fig/NOUN/0/dobj pear/NOUN/1/conj and/CCONJ/2/cc plum/NOUN/2/conj",
            "eat/VERB/0/ROOT fig/NOUN/0/obj pear/NOUN/1/conj and/CCONJ/4/cc plum/NOUN/1/conj",
            {f"eat obj {fruit}" for fruit in ("fig", "pear", "plum")}
            | {f"{a} conj {b}" for a in ("fig", "pear", "plum") for b in ("fig", "pear", "plum") if a != b},
        ),
        (
            "john/PROPN/2/poss 's/PART/0/case kiwi/NOUN/2/ROOT",
            "john/PROPN/2/nmod:poss 's/PART/0/case kiwi/NOUN/2/ROOT",
            {"kiwi poss john"},
        ),
    ],
)
def test_both_schemes_give_the_same_triples(english, universal, expected):
    inverses = {f"{b} {r}-of {a}" for a, r, b in map(str.split, expected) if r != "conj"}
    for sentence in (english, universal):
        assert sorted(map(" ".join, triples(build_parsed_corpus(sentence).tokens).to_lemmas())) == sorted(
            expected | inverses
        )


def test_a_label_of_another_scheme_is_a_relation_of_its_own():
    assert ("essen", "oa", "kiwi") in triples(
        build_parsed_corpus("essen/VERB/0/ROOT kiwi/NOUN/0/oa").tokens
    ).to_lemmas()


def test_a_long_list_gives_a_linear_number_of_triples():
    corpus = build_parsed_corpus(
        "fig/NOUN/0/ROOT " + " ".join(f"fig/NOUN/{head}/conj" for head in range(299))
    )
    assert len(triples(corpus.tokens)) == 2 * (299 + 298 + 297 + 296)


def sort_triples(actual):
    return sorted(
        zip(actual.positions.tolist(), actual.relations.tolist(), actual.others.tolist(), strict=True)
    )


@pytest.mark.parametrize("size", [0, 1, 200])
def test_the_triples_of_some_tokens_are_their_share_of_all(parsed_sample, size):
    positions = np.random.default_rng(0).choice(parsed_sample.n_tokens, size)
    expected = [
        row for row in sort_triples(triples(parsed_sample.tokens)) if row[0] in set(positions.tolist())
    ]
    assert sort_triples(triples(parsed_sample.tokens, positions)) == expected


def test_a_phrase_is_not_its_own_context():
    corpus = build_parsed_corpus("eat/VERB/0/ROOT hot/ADJ/2/amod dog/NOUN/0/dobj")
    usages, actual = usage_triples(corpus.find("hot dog"))
    assert (usages.tolist(), actual.to_lemmas()) == ([0], [("dog", "obj-of", "eat")])


def test_counting_in_blocks_equals_counting_one_by_one(parsed_sample, monkeypatch):
    monkeypatch.setattr(dependencies, "_TOKEN_BATCH_SIZE", 500)
    vocabulary, actual = Vocabulary.of(parsed_sample), triples(parsed_sample.tokens)
    pairs = zip(
        *(vocabulary.get_token_rows(actual.tokens, at) for at in (actual.positions, actual.others)),
        strict=True,
    )
    expected = Counter(pair for pair in pairs if vocabulary.is_content[list(pair)].all())
    assert dict(dependency_counts(parsed_sample).todok().items()) == expected


def test_information_is_lins_formula(parsed_sample):
    contexts = WordContexts.of(parsed_sample)
    cells = {(row, *contexts.context(column)): n for (row, column), n in contexts.counts.todok().items()}
    relation, word, other = Counter(), Counter(), Counter()
    for (w, r, o), n in cells.items():
        relation[r] += n
        word[w, r] += n
        other[r, o] += n
    expected = [
        max(0, math.log(n * relation[r] / (word[w, r] * other[r, o]))) for (w, r, o), n in cells.items()
    ]
    actual = contexts.compute_information(contexts.counts).toarray()[contexts.counts.nonzero()]
    assert actual == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("source", ["dependency", "window"])
def test_a_words_usages_add_up_to_its_row(parsed_sample, source):
    contexts = WordContexts.of(parsed_sample, source)
    row = contexts.counts[np.array(contexts.words) == "telescope"].sum(axis=0)
    assert row.any()
    assert contexts.pooled(parsed_sample.find("telescope")).toarray()[0].tolist() == row.tolist()


def test_unparsed_text_has_no_triples_and_counting_them_names_the_remedy(sample):
    assert len(triples(sample.tokens)) == 0
    with pytest.raises(MissingDependencyError, match='pipeline="en_core_web_sm"'):
        dependency_counts(sample)


def test_an_unknown_relation_is_an_error_that_lists_the_known(parsed_sample):
    with pytest.raises(InputError, match="subj, subj-of, obj"):
        dependency_counts(parsed_sample, "nsubj")
