"""What a saved inventory keeps, and what it refuses to discard."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import graphwsd as gw
from graphwsd.errors import StorageError

PRIVATE = {"email": "ann@example.org", "genre": "chat", "Title": "Visit", "path": "/home/ann/notes/a.txt"}
INTERNAL_NAMES = {"document": "deed", "offset": 7, "curated": True, "share_weight": "heavy"}


def read_saved_bytes(path):
    return b"".join(file.read_bytes() for file in path.rglob("*.*"))


def induce_with_metadata(topics, metadata):
    texts = [text for topic in ("money", "river", "flight") for text in topics.texts(topic, 30)]
    corpus = gw.Corpus.from_texts(texts, metadata=[metadata] * len(texts))
    return gw.induce(corpus, "bank", topics.method(lumped=("river", "flight")))


def test_a_save_that_would_discard_edits_requires_overwrite(banks, three_topics, topics, tmp_path):
    banks.rename("bank.1", "lender")
    banks.save(tmp_path / "s")
    fresh = gw.induce(three_topics, "bank", topics.method())
    with pytest.raises(StorageError, match=r"edits of 'bank'.*overwrite=True"):
        fresh.save(tmp_path / "s")
    assert gw.Inventory.load(tmp_path / "s").sense("bank.1").label == "lender"
    gw.induce(three_topics, "Bank", topics.method(), previous=banks).save(tmp_path / "s")
    fresh.save(tmp_path / "s", overwrite=True)
    assert gw.Inventory.load(tmp_path / "s").edits == []


def test_the_second_of_two_concurrent_editors_is_refused(banks, tmp_path):
    banks.save(tmp_path / "s")
    first, second = gw.Inventory.load(tmp_path / "s"), gw.Inventory.load(tmp_path / "s")
    first.rename("bank.1", "lender")
    first.save(tmp_path / "s")
    second.rename("bank.2", "shore")
    with pytest.raises(StorageError, match="discard"):
        second.save(tmp_path / "s")
    first.drop("bank.3")
    first.save(tmp_path / "s")
    assert [edit["edit"] for edit in gw.Inventory.load(tmp_path / "s").edits] == ["rename", "drop"]


def test_only_citing_metadata_is_saved_unless_more_is_requested(topics, tmp_path):
    inventory = induce_with_metadata(topics, PRIVATE)
    inventory.save(tmp_path / "a")
    assert not any(text in read_saved_bytes(tmp_path / "a") for text in (b"ann@", b"/home", b"chat"))
    assert gw.Inventory.load(tmp_path / "a")["bank"][0].usages[0].source == {
        "Title": "Visit",
        "path": "./a.txt",
    }
    inventory.save(tmp_path / "b", metadata_fields=["genre"])
    gw.Inventory.load(tmp_path / "b").save(tmp_path / "c")
    assert set(gw.Inventory.load(tmp_path / "c")["bank"][0].usages[0].source) == {"Title", "path", "genre"}


def test_metadata_named_like_internal_state_is_kept_and_ignored(topics, tmp_path):
    inventories = [induce_with_metadata(topics, metadata) for metadata in ({}, INTERNAL_NAMES)]
    for inventory in inventories:
        inventory.split(inventory.merge("bank.1", "bank.2"), 3)
    plain, named = inventories
    assert [sense.share for sense in named["bank"]] == [sense.share for sense in plain["bank"]]
    named.save(tmp_path / "s", metadata_fields=INTERNAL_NAMES)
    loaded = gw.Inventory.load(tmp_path / "s")
    assert all(usage.source == INTERNAL_NAMES for sense in loaded["bank"] for usage in sense.usages)


def test_usage_weights_and_custom_examples_survive_saving(banks, topics, tmp_path):
    banks.merge("bank.1", "bank.3")
    added = banks.add("bank", topics.texts("blood", 2))
    banks.save(tmp_path / "s")
    loaded = gw.Inventory.load(tmp_path / "s")
    assert [usage.text for usage in loaded.sense(added).custom_examples] == topics.texts("blood", 2)
    assert [sense.share for sense in loaded.split("bank.1")] == pytest.approx([60 / 120, 20 / 120], abs=0.02)


def test_version_1_moves_internal_state_out_of_metadata(tmp_path):
    path = shutil.copytree(Path(__file__).parents[1] / "saved" / "format-1" / "inventory", tmp_path / "s")
    (file,) = path.glob("data-*/usages.json")
    samples = json.loads(file.read_text("utf-8"))
    first, second = samples[0][0][:2]
    first["source"] |= {"curated": True}
    second["source"] |= {"share_weight": 0.25}
    file.write_text(json.dumps(samples), "utf-8")
    inventory = gw.Inventory.load(path)
    sense = inventory["bank"][0]
    usage = sense.usages[0]
    assert (usage.document, usage.offset) == (first["source"]["document"], first["source"]["offset"])
    assert not any(INTERNAL_NAMES.keys() & usage.source.keys() for usage in sense.usages)
    assert sense.usage_weights == {usage: 0, sense.usages[1]: 0.25}
    assert [sense.has_custom_label for sense in inventory["bank"]] == [False, True]
    inventory.save(path)
    assert gw.Inventory.load(path).edits == inventory.edits


def test_ids_hold_no_surrounding_white_space(three_topics, topics):
    usages = [replace(usage, lemma=" bank\t", pos="n") for usage in three_topics.usages("bank")]
    assert gw.induce(three_topics, " bank\n", topics.method())["bank"][0].id == "bank.1"
    assert gw.induce(three_topics, usages=usages, method=topics.method())["bank.n"][0].id == "bank.n.1"


@pytest.mark.parametrize("method", ["usage-graph", "synclustering", "chinese-whispers"])
def test_a_word_that_occurs_once_is_saved_only_if_an_example_has_it(topics, tmp_path, method):
    secrets = [
        "The loan and cash of Quillfeather, phone 5550199.",
        "A loan at the bank. Porphyria costs cash.",
    ]
    texts = [*topics.texts("money", 20), *topics.texts("river", 20), *secrets, "The bank has a kingfisher."]
    inventory = gw.induce(gw.Corpus.from_texts(texts), "bank", method)
    inventory.save(tmp_path / "s")
    content = read_saved_bytes(tmp_path / "s").lower()
    assert [word for word in (b"quillfeather", b"5550199", b"porphyria") if word in content] == []
    loaded = gw.Inventory.load(tmp_path / "s")
    assert "kingfisher" in loaded.encoder.vectors.vocabulary
    assert loaded.tag(secrets[1]) == inventory.tag(secrets[1])
