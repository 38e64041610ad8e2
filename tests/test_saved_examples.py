"""Data saved by earlier versions loads completely. The directories under saved/ are never written again."""

import json
import shutil
from pathlib import Path

import pytest

import graphwsd as gw


@pytest.fixture
def saved(tmp_path):
    """A copy, because using a corpus adds a cache to its directory."""
    return shutil.copytree(Path(__file__).parent / "saved" / "format-1", tmp_path / "saved")


def test_a_corpus_of_format_1_has_its_text_metadata_and_index(saved):
    corpus = gw.Corpus.load(saved / "corpus")
    assert (corpus.n_documents, corpus.n_tokens, corpus.language) == (30, 2705, "en")
    assert corpus.count("bank") == 60
    first = corpus.usages("bank")[0]
    assert first.text.startswith("Several banks raised the interest rate")
    assert (first.form, first.source["title"], first.source["genre"]) == (
        "banks",
        "Interest rates rise again",
        "news",
    )


def test_a_corpus_of_format_1_can_grow_and_give_senses(saved):
    corpus = gw.Corpus.load(saved / "corpus") + gw.Corpus.from_texts(["The bank lends money."])
    assert gw.induce(corpus, "bank")["bank"].n_usages == 61


def test_an_inventory_of_format_1_has_its_senses_and_edits(saved):
    inventory = gw.Inventory.load(saved / "inventory")
    assert [(sense.id, sense.label, sense.share, len(sense.usages)) for sense in inventory["bank"]] == [
        ("bank.1", "money, loan, deposit", 0.5, 30),
        ("bank.2", "edge of a river", 0.5, 30),
    ]
    assert [(edit["edit"], edit["after"]) for edit in inventory.edits] == [("rename", ["bank.2"])]
    assert "astronomer" in inventory["telescope"][0].graph


def test_an_inventory_of_format_1_tags(saved):
    text = "We fished from the muddy bank of the river.\nThe bank raised the interest on loans."
    assert [tag.sense for tag in gw.Inventory.load(saved / "inventory").tag(text)] == ["bank.2", "bank.1"]


def test_an_inventory_of_format_1_has_the_later_fields_empty(saved):
    entry = gw.Inventory.load(saved / "inventory")["bank"]
    assert entry.form_counts == {}
    for sense in entry:
        assert (sense.pos, sense.kind, sense.phrase, sense.stability) == (None, "word", None, None)
        assert (sense.subsenses, sense.synonyms, sense.collocations, sense.usage_count) == ((), [], [], 30)


def test_an_inventory_of_format_2_has_its_hierarchy_and_tags_both_levels():
    inventory = gw.Inventory.load(Path(__file__).parent / "saved" / "format-2" / "inventory")
    (sense,) = inventory["bank"]
    assert (sense.id, sense.label, sense.pos, sense.usage_count) == ("bank.1", "any bank", "n", 60)
    assert sum(inventory["bank"].form_counts.values()) == 60
    assert [edit["edit"] for edit in inventory.edits] == ["rename", "rename", "merge"]
    text = "We fished from the muddy bank of the river.\nThe bank raised the interest on loans."
    assert [inventory.sense(tag.subsense).label for tag in inventory.tag(text)] == ["river", "money"]


@pytest.mark.parametrize("kind", ["corpus", "inventory"])
def test_current_formats_have_saved_examples(kind, sample, inventory, tmp_path):
    {"corpus": sample, "inventory": inventory}[kind].save(tmp_path / kind)
    version = json.loads((tmp_path / kind / "graphwsd.json").read_text())["format_version"]
    assert (Path(__file__).parent / "saved" / f"format-{version}" / kind).is_dir()
