import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphwsd as gw


def predict_senses(topics, inventory):
    return [topics.predict_sense(inventory, topic) for topic in ("money", "river", "flight")]


def test_tags_follow_a_rename(banks, topics):
    (text,) = topics.texts("river", 1)
    assert banks.tag(text)[0].label != "riverside"
    assert banks.rename(banks["bank"][1], "riverside") == banks.sense("bank.2")
    assert [(tag.sense, tag.label) for tag in banks.tag(text)] == [("bank.2", "riverside")]


def test_a_merged_sense_has_the_first_id_and_all_usages_and_any_name(banks, topics):
    remembered = banks.sense("bank.2").usages
    banks.rename("bank.2", "outdoors")
    merged = banks.merge("bank.3", "bank.2")
    assert (merged.id, merged.label, merged.share) == ("bank.3", "outdoors", pytest.approx(0.5))
    assert predict_senses(topics, banks) == ["bank.1", "bank.3", "bank.3"]
    assert {tag.sense for tag in banks.tag_usages(remembered)} == {"bank.3"}


def test_a_merged_sense_is_labelled_as_its_largest_part(banks):
    largest = banks.sense("bank.1").label
    assert banks.merge("bank.3", "bank.1").label == largest


@pytest.mark.parametrize("counts", [{"money": 90, "river": 30}, {"money": 30, "river": 90}])
def test_a_split_numbers_its_parts_from_the_largest(topics, counts):
    inventory = gw.induce(topics.corpus(**counts), "bank", topics.method(("money", "river")))
    first, second = inventory.split("bank.1")
    assert (first.id, second.id) == ("bank.2", "bank.3")
    assert first.share > second.share


def test_usages_of_a_dropped_sense_are_declined(banks, topics):
    banks.drop("bank.1")
    assert predict_senses(topics, banks) == ["unknown-sense", "bank.2", "bank.3"]
    assert [sense.share for sense in banks["bank"]] == pytest.approx([2 / 3, 1 / 3])


class Misfiling(gw.methods.Method):
    """Puts the first usage, which is of money, with the last forty, and is soft about it."""

    name = "misfiling"

    def discover(self, word, corpus):
        documents = np.array([usage.document for usage in word.given_usages])
        labels = np.array([1] + [0] * 59 + [1] * 40 + [2] * 20)[documents]
        return gw.senses.Discovery(labels=labels, memberships=0.1 + 0.7 * np.eye(3)[labels])


def test_remembered_assignments_and_memberships_follow_the_edits(three_topics):
    usages = three_topics.usages("bank")
    inventory = gw.induce(three_topics, usages=usages, method=Misfiling())
    inventory.merge("bank.3", "bank.2")
    (tag,) = inventory.tag_usages(usages[:1], abstain=False)
    assert (tag.sense, tag.scores) == ("bank.3", pytest.approx({"bank.3": 0.9, "bank.1": 0.1}))
    inventory.drop("bank.3")
    assert [(tag.sense, tag.status) for tag in inventory.tag_usages(usages[:2])] == [
        (None, "unknown-sense"),
        ("bank.1", "tagged"),
    ]


@pytest.mark.parametrize("lumped", [("money", "river"), ("money", "river", "flight")])
def test_a_loaded_sense_splits_without_its_corpus(three_topics, topics, tmp_path, lumped):
    gw.induce(three_topics, "bank", topics.method(lumped)).save(tmp_path / "senses")
    inventory = gw.Inventory.load(tmp_path / "senses")
    previous_ids = {sense.id for sense in inventory["bank"]}
    parts = inventory.split("bank.1", len(lumped))
    assert {topics.predict_sense(inventory, topic) for topic in lumped} == {part.id for part in parts}
    assert not previous_ids & {part.id for part in parts}
    assert inventory.sense(topics.predict_sense(inventory, "money")).share == pytest.approx(0.5, abs=0.12)
    assert all({tag.sense for tag in inventory.tag_usages(part.usages)} == {part.id} for part in parts)


def test_examples_guide_a_split(three_topics, topics):
    inventory = gw.induce(three_topics, "bank", topics.method(("money", "river")))
    water, cash = inventory.split(
        "bank.1", {"water": "An otter on the bank.", "cash": ["A bank loan.", "Bank debt"]}
    )
    assert predict_senses(topics, inventory) == [cash.id, water.id, "bank.2"]
    assert (water.label, water.examples[0].text) == ("water", "An otter on the bank.")


def test_splitting_undoes_a_merge_under_ids_never_used_before(banks, topics, tmp_path):
    banks.merge("bank.1", "bank.3")
    banks.save(tmp_path / "senses")
    loaded = gw.Inventory.load(tmp_path / "senses")
    loaded.split("bank.1")
    assert predict_senses(topics, loaded) == ["bank.4", "bank.2", "bank.5"]


def test_an_added_sense_tags_new_usages_and_leaves_the_others(banks, topics):
    added = banks.add("bank", topics.texts("blood", 3), "store of blood")
    assert (added.id, added.label, added.share) == ("bank.4", "store of blood", 0)
    assert topics.predict_sense(banks, "blood") == "bank.4"
    assert predict_senses(topics, banks) == ["bank.1", "bank.2", "bank.3"]


def test_an_added_sense_takes_its_usages_from_the_sense_that_hid_it(three_topics, topics):
    inventory = gw.induce(three_topics, "bank", topics.method(("money", "flight")))
    added = inventory.add("bank", topics.texts("flight", 4, seed=5))
    assert predict_senses(topics, inventory) == ["bank.1", "bank.2", added.id]
    assert added.share == pytest.approx(20 / 120, abs=0.08)
    assert {tag.sense for tag in inventory.tag_usages(added.usages)} == {added.id}


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        ("rename", ["bank.9", "x"], "Its senses are bank.1"),
        ("rename", ["bank", "x"], "Give an id such as"),
        ("rename", ["bank.1", " "], "non-empty string"),
        ("rename", ["bank.1", "taken"], "already labelled"),
        ("merge", ["bank.1", "bank.1"], "two or more"),
        ("merge", ["bank.1", "seal.1"], "no sense 'seal.1'"),
        ("split", ["bank.1", 1], "2 or more"),
        ("split", ["bank.3", 21], "too few to split"),
        ("split", ["bank.1", {"taken": "a bank loan", "b": "bank cash"}], "already labelled"),
        ("split", ["bank.1", {"a": "a bank loan", "b": "a bank loan"}], "two labels"),
        ("add", ["bank", []], "No example"),
        ("add", ["bank", "the muddy embankment"], "no usage of 'bank'"),
        ("add", ["bank", "Zxqv blorf bank"], "no content word"),
        ("add", ["bnak", "a bank loan"], "not in this inventory"),
        ("drop", [0], "Give an id"),
    ],
)
def test_a_failed_edit_says_why_and_changes_nothing(banks, edit, arguments, message):
    banks.rename("bank.2", "taken")
    before = banks["bank"]
    with pytest.raises(gw.GraphWsdError, match=message):
        getattr(banks, edit)(*arguments)
    assert banks["bank"] is before


def test_the_last_sense_cannot_be_dropped(banks):
    banks.merge(*banks["bank"])
    with pytest.raises(gw.GraphWsdError, match="only sense"):
        banks.drop("bank.1")


def test_edits_are_saved_as_readable_json(banks, topics, tmp_path):
    banks.rename("bank.2", "берег")
    banks.drop("bank.3")
    banks.save(tmp_path / "senses")
    text = next(tmp_path.rglob("edits.json")).read_text("utf-8")
    assert json.loads(text)["bank"][0] == {
        "edit": "rename",
        "before": ["bank.2"],
        "after": ["bank.2"],
        "label": "берег",
    }
    assert "берег" in text
    loaded = gw.Inventory.load(tmp_path / "senses")
    assert (loaded.edits, list(loaded["bank"])) == (banks.edits, list(banks["bank"]))
    assert predict_senses(topics, loaded) == ["bank.1", "bank.2", "unknown-sense"]


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.sampled_from(["merge", "split", "drop", "add", "induce"]), max_size=6), st.randoms())
def test_any_edits_leave_a_consistent_inventory_and_never_revive_an_id(sample, edits, generator):
    inventory, retired = gw.induce(sample, "bank", "curvature"), set()
    for edit in edits:
        before = {sense.id for sense in inventory["bank"]}
        ids = generator.sample(sorted(before), len(before))
        if edit == "merge" and len(ids) > 1:
            inventory.merge(*ids[:2])
        elif edit == "drop" and len(ids) > 1:
            inventory.drop(ids[0])
        elif edit == "split" and len(inventory.sense(ids[0]).usages) > 3:
            inventory.split(ids[0])
        elif edit == "add":
            inventory.add("bank", replace(generator.choice(sample.usages("bank")), id="mine"))
        elif edit == "induce":
            inventory = gw.induce(sample, "bank", "curvature", previous=inventory)
        after, shares = [s.id for s in inventory["bank"]], [s.share for s in inventory["bank"]]
        assert len(set(after)) == len(after)
        assert not retired & set(after)
        assert (shares, sum(shares)) == (sorted(shares, reverse=True), pytest.approx(1))
        assert list(inventory.tag("The bank refused the loan.")[0].scores) == after
        retired |= before - set(after)


@pytest.mark.filterwarnings("ignore:The text was read as English")
def test_the_parts_of_a_merged_sense_keep_their_shares(topics, tmp_path):
    inventory = gw.induce(topics.corpus(money=450, river=50), "bank", topics.method())
    inventory.merge("bank.1", "bank.2")
    inventory.save(tmp_path / "senses")
    parts = gw.Inventory.load(tmp_path / "senses").split("bank.1")
    assert sorted(part.share for part in parts) == pytest.approx([0.1, 0.9])
    assert inventory.add("bank", topics.texts("river", 9, seed=5)).share <= 0.1001


def test_an_added_sense_wins_its_own_usages_and_leaves_the_others(topics):
    banks = gw.induce(topics.corpus(money=60, river=40), "bank", topics.method())
    added = banks.add("bank", topics.texts("blood", 3))
    assert [topics.predict_sense(banks, topic) for topic in ("blood", "river")] == [added.id, "bank.2"]
