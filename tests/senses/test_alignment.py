from dataclasses import replace

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.methods.induction import DEFAULT_METHOD
from graphwsd.senses.editing.alignment import _match_senses

ALL = ("money", "river", "flight", "blood")
pytestmark = pytest.mark.filterwarnings("error::graphwsd.GraphWsdWarning")


@pytest.fixture(scope="module")
def grown(topics):
    """Other sentences, other vectors, the senses in the opposite order of size, and a new one."""
    return topics.corpus(seed=1, money=40, river=60, flight=80, blood=100)


def predict_senses(topics, inventory, word="bank"):
    return [topics.predict_sense(inventory, topic, word) for topic in ALL]


def test_ids_and_names_carry_over_and_a_new_sense_gets_a_new_id(banks, topics, grown):
    banks.rename("bank.2", "riverside")
    again = gw.induce(grown, "Bank", topics.method(), previous=banks)
    assert list(again) == ["Bank", "seal"]
    assert predict_senses(topics, again) == ["bank.1", "bank.2", "bank.3", "bank.4"]
    assert (again.sense("bank.2").label, again.sense("bank.2").share) == (
        "riverside",
        pytest.approx(60 / 280),
    )
    assert again.edits[0]["edit"] == "rename"
    assert len(banks["bank"]) == 3


def test_a_merge_and_a_drop_carry_over_for_generations(banks, topics, grown, three_topics, tmp_path):
    banks.merge("bank.3", "bank.1")
    banks.drop("bank.2")
    gw.induce(three_topics + grown, "bank", topics.method(), previous=banks).save(tmp_path / "senses")
    again = gw.induce(
        grown, "bank", topics.method(halved=ALL[:3]), previous=gw.Inventory.load(tmp_path / "senses")
    )
    assert predict_senses(topics, again) == ["bank.3", "unknown-sense", "bank.3", "bank.4"]
    assert len(again["bank"]) == 2


@pytest.mark.parametrize("lumped", [(), ("money", "river")])
def test_a_split_carries_over_whether_or_not_the_method_now_makes_it(three_topics, topics, grown, lumped):
    inventory = gw.induce(three_topics, "bank", topics.method(("money", "river")))
    inventory.split("bank.1", {"cash": "a bank loan", "water": "an otter on the bank"})
    again = gw.induce(grown, "bank", topics.method(lumped), previous=inventory)
    assert predict_senses(topics, again) == ["bank.3", "bank.4", "bank.2", "bank.5"]
    assert (again.sense("bank.4").label, again.sense("bank.4").share) == ("water", pytest.approx(60 / 280))


@pytest.mark.parametrize("lumped", [(), ("money", "blood")])
def test_an_added_sense_finds_its_usages_and_keeps_its_examples(banks, topics, grown, lumped):
    added = banks.add("bank", topics.texts("blood", 2, seed=7), "store")
    again = gw.induce(grown, "bank", topics.method(lumped), previous=banks)
    assert predict_senses(topics, again) == ["bank.1", "bank.2", "bank.3", "bank.4"]
    assert again.sense("bank.4").share == pytest.approx(100 / 280)
    assert again.sense("bank.4").examples[:2] == added.examples


def test_a_dropped_sense_does_not_take_along_one_that_the_method_joins_to_it(banks, topics, grown):
    banks.drop("bank.1")
    again = gw.induce(grown, "bank", topics.method(("money", "flight")), previous=banks)
    assert predict_senses(topics, again) == ["unknown-sense", "bank.2", "bank.3", "bank.4"]


def test_a_curated_sense_that_is_gone_is_kept_with_a_warning_and_a_plain_one_retires(banks, topics):
    banks.rename("bank.2", "riverside")
    with pytest.warns(gw.GraphWsdWarning, match=r"bank.2 \(riverside\) was not found"):
        again = gw.induce(topics.corpus(money=50, blood=40), "bank", topics.method(), previous=banks)
    assert [(sense.id, sense.share > 0) for sense in again["bank"]] == [
        ("bank.1", True),
        ("bank.4", True),
        ("bank.2", False),
    ]
    assert topics.predict_sense(again, "river") == "bank.2"


def test_a_word_is_not_left_with_dropped_senses_alone(banks, topics):
    banks.drop("bank.1")
    with pytest.warns(gw.GraphWsdWarning, match="was not found"):
        again = gw.induce(topics.corpus(money=50), "bank", topics.method(), previous=banks)
    assert [topics.predict_sense(again, topic) for topic in ALL[:3]] == ["unknown-sense", "bank.2", "bank.3"]


def test_words_not_asked_for_again_keep_their_edits_under_the_new_encoder(banks, topics, grown):
    banks.merge("seal.1", "seal.2", label="mine")
    banks.drop("seal.3")
    again = gw.induce(grown, "bank", topics.method(), previous=banks)
    assert list(again["seal"]) == list(banks["seal"])
    assert predict_senses(topics, again, "seal") == ["seal.1", "seal.1", "unknown-sense", "seal.4"]


def test_a_word_that_has_become_too_rare_keeps_its_senses(banks, topics):
    with pytest.warns(gw.GraphWsdWarning, match="'bank' occurs 1 times"):
        again = gw.induce(topics.corpus(money=1), ["bank", "seal"], topics.method(), previous=banks)
    assert topics.predict_sense(again, "river") == "bank.2"


@pytest.mark.parametrize("method", ["curvature", DEFAULT_METHOD])
def test_inducing_again_from_the_same_text_changes_no_id(sample, method):
    first = gw.induce(sample, ["bank", "jaguar", "mouse"], method)
    again = gw.induce(sample, list(first), method, previous=first)
    assert all(list(again[word]) == list(first[word]) for word in first)


def test_edits_carry_over_between_given_usages(three_topics, topics, grown):
    first = gw.induce(three_topics, usages=three_topics.usages("bank"), method=topics.method())
    first.merge("bank.2", "bank.1")
    usages = [replace(usage, source={}) for usage in grown.usages("bank")]
    tags = gw.induce(grown, usages=usages, method=topics.method(), previous=first).tag_usages(
        usages, abstain=False
    )
    assert [tag.sense for tag in tags] == ["bank.2"] * 100 + ["bank.3"] * 80 + ["bank.4"] * 100


def test_previous_must_be_an_inventory_of_the_same_language(banks, three_topics):
    with pytest.raises(gw.GraphWsdError, match=r"Inventory\.load"):
        gw.induce(three_topics, "bank", previous="senses")
    with pytest.raises(gw.GraphWsdError, match="same language"):
        gw.induce(gw.Corpus.from_texts(["De bank is dicht."], language="nl"), "bank", previous=banks)


def test_unedited_sense_regains_its_usages_from_a_curated_sense_despite_another_successor(
    topics, three_topics
):
    old = gw.induce(three_topics, "bank", topics.method(lumped=("money", "river")))
    old.rename("bank.2", "flight")
    new = gw.induce(three_topics, "bank", topics.method(lumped=("river", "flight")), previous=old)
    assert [topics.predict_sense(new, topic) for topic in ("money", "river", "flight")] == [
        "bank.1",
        "bank.1",
        "bank.2",
    ]


@pytest.mark.parametrize(
    ("overlap", "expected"), [([0.35, 0.0], [False, False]), ([0.2, 0.7], [False, True])]
)
def test_a_custom_label_follows_only_a_sense_that_holds_most_of_its_usages(banks, overlap, expected):
    sense = banks.rename("bank.1", "lender")
    assert _match_senses([sense], np.array([overlap]), np.array([0.5, 0.5]))[0].tolist() == expected
