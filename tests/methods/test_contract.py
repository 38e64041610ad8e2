"""What every method promises. A new method is picked up by its name."""

import math
from dataclasses import replace

import pytest

import graphwsd as gw
from graphwsd.methods import named_methods
from graphwsd.methods.base import resolve_method

WORDS = ["bank", "jaguar", "mouse"]
TEXT = "The bank raised the interest on my loan. A jaguar hunted by the river bank."


@pytest.fixture(scope="module", params=named_methods())
def method(request):
    return request.param


@pytest.fixture(scope="module")
def corpus(request, method, sample):
    return (
        request.getfixturevalue("parsed_sample")
        if "dependencies" in resolve_method(method).requirements
        else sample
    )


@pytest.fixture(scope="module")
def induced(corpus, method):
    inventory = gw.induce(corpus, WORDS, method)
    check_tagging(inventory, corpus)
    return inventory


def check_tagging(inventory, corpus):
    """Assert that the prototypes, without the stored assignments, recover the senses of the kept usages."""
    for entry in inventory.values():
        expected = {(u.document, u.offset + u.start): sense.id for sense in entry for u in sense.usages}
        tags = {
            (document, tag.start): tag
            for document, document_tags in enumerate(inventory.tag_all(corpus, n_jobs=1))
            for tag in document_tags
        }
        assert sum(tags[position].sense == sense for position, sense in expected.items()) > len(expected) / 2


def test_senses_come_largest_first_and_share_all_usages(induced):
    assert list(induced) == WORDS
    for senses in induced.values():
        shares = [sense.share for sense in senses]
        assert shares == sorted(shares, reverse=True)
        assert sum(shares) == pytest.approx(1)
        assert min(shares) > 0


def test_ids_and_labels_set_senses_apart(induced, corpus):
    for word, senses in induced.items():
        assert len({sense.id for sense in senses}) == len({sense.label for sense in senses}) == len(senses)
        excluded = corpus.stop_words | {usage.form.lower() for usage in corpus.usages(word)}
        for sense in senses:
            assert sense.words
            assert not excluded & {*sense.label.split(", "), *sense.words}


def test_examples_point_back_to_their_documents(induced):
    documents = list(gw.corpus.readers.read_documents(gw.corpus.sample_path(), left_out={}))
    for sense in induced["bank"]:
        assert sense.examples
        for example in sense.examples:
            document = documents[example.document]
            assert example.form.lower() in ("bank", "banks")
            assert document.text[example.offset :].startswith(example.text)
            assert example.source["title"] == document.metadata["title"]


def test_examples_are_tagged_with_their_own_sense(induced):
    for sense in induced["jaguar"]:
        unseen = [replace(usage, id="new") for usage in sense.examples]  # so that no assignment is stored
        assert {tag.sense for tag in induced.tag_usages(sense.examples, abstain=False)} == {sense.id}
        assert sense.id in {tag.sense for tag in induced.tag_usages(unseen, abstain=False)}


def test_each_usage_gets_one_tag_with_exact_offsets(induced):
    tags = induced.tag(TEXT)
    assert [(tag.word, TEXT[tag.start : tag.end]) for tag in tags] == [
        (w, w) for w in ("bank", "jaguar", "bank")
    ]
    for tag in tags:
        assert 0 <= tag.confidence <= 1
        assert (tag.sense is not None) == (tag.status == "tagged")
        assert list(tag.scores) == [sense.id for sense in induced[tag.word]]
        assert sum(tag.scores.values()) == pytest.approx(1)


@pytest.mark.parametrize("text", ["Zxqv blorf bank", "bank", "the bank of the"])
def test_a_context_without_known_words_is_no_evidence(induced, text):
    (tag,) = induced.tag(text)
    assert (tag.status, tag.sense, tag.confidence) == ("no-evidence", None, 0)
    assert all(map(math.isfinite, tag.scores.values()))


def test_the_result_does_not_depend_on_the_order_of_words_or_on_n_jobs(induced, corpus, method):
    again = gw.induce(corpus, WORDS[::-1], method, n_jobs=1)
    assert all(list(again[word]) == list(induced[word]) for word in WORDS)


def test_a_saved_inventory_has_the_same_senses_and_tags(induced, tmp_path):
    induced.save(tmp_path / "senses")
    loaded = gw.Inventory.load(tmp_path / "senses")
    assert all(list(loaded[word]) == list(induced[word]) for word in WORDS)
    assert loaded.tag(TEXT) == induced.tag(TEXT)


def test_given_usages_need_not_be_of_a_word_in_the_corpus(corpus, method):
    usages = [
        replace(u, lemma="wug", pos="n", text=f"{u.text[: u.start]}wug{u.text[u.end :]}", end=u.start + 3)
        for u in corpus.usages("crane")
    ]
    inventory = gw.induce(corpus, usages=usages, method=method)
    tags = inventory.tag_usages(usages, abstain=False)
    assert [tag.usage_id for tag in tags] == [usage.id for usage in usages]
    assert {tag.sense for tag in tags} == {sense.id for sense in inventory["wug.n"]}
    unseen = inventory.tag_usages([replace(usage, id="new") for usage in usages])
    assert sum(a.sense == b.sense for a, b in zip(tags, unseen, strict=True)) > len(usages) / 2


@pytest.mark.parametrize("text", ["the muddy bank", "zxqv blor bank"])
def test_one_usage_is_one_sense_that_admits_its_lack_of_evidence(corpus, method, text):
    usages = [gw.Usage(id="1", lemma="bank", pos="n", text=text, start=10, end=14)]
    inventory = gw.induce(corpus, usages=usages, method=method)
    (tag,) = inventory.tag_usages(usages, abstain=False)
    assert [tag.sense] == [sense.id for sense in inventory["bank.n"]]
    assert tag.confidence < 0.5
    assert tag.status == ("tagged" if "muddy" in text else "no-evidence")
    assert "too few" in inventory["bank.n"].note


def test_the_order_of_given_usages_does_not_matter(corpus, method):
    usages = corpus.usages("jaguar")
    forward, backward = (gw.induce(corpus, usages=order, method=method) for order in (usages, usages[::-1]))
    check_tagging(forward, corpus)
    assert [(s.label, s.usages) for s in forward["jaguar"]] == [
        (s.label, s.usages) for s in backward["jaguar"]
    ]
