import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import graphwsd as gw
from graphwsd.senses.export.tei import format_xml_id
from graphwsd.senses.sense import replace_sense_id

SCHEMA = etree.RelaxNG(file=str(Path(__file__).with_name("lex0_subset.rng")))


def write_valid_tei(inventory, directory):
    """Return a function that evaluates an XPath expression on the validated export."""
    inventory.write_tei(directory / "entries.xml", title="A & B")
    tree = etree.parse(directory / "entries.xml")
    SCHEMA.assertValid(tree)
    return lambda path: tree.xpath(path, namespaces={"t": "http://www.tei-c.org/ns/1.0"})


def test_tei_has_every_field_of_an_entry(described, tmp_path):
    select = write_valid_tei(described, tmp_path)
    assert select("//t:titleStmt/t:title/text()") == ["A & B"]
    assert select("//t:entry/t:form/*/text()") == ["bank", "bank", "100", "banks", "20"]
    assert select("//t:entry/t:sense/@xml:id") == ["bank.1", "bank.2"]
    assert select("//t:sense/t:sense/@xml:id") == ["bank.1a", "bank.1b"]
    assert select("//t:sense/t:usg[@type='frequency']/text()") == ["80", "60", "20", "40"]
    expected = {
        "t:gramGrp/t:gram[@type='pos']": ["noun"],
        "t:def": ["money"],
        "t:note[@type='stability']": ["0.875"],
        "t:form[@type='collocation']/*": ["bank loan", "12"],
        "t:xr[@type='synonymy']/t:ref": ["lender", "=firm"],
        "t:cit/t:quote/": ["Banks", " \ufffdlend <b> \ufffd."],
        "t:cit/t:bibl/*": ["Tom & <Jerry>", "1999", "https://example.org/?a=1&b"],
    }
    assert {path: select(f"//t:sense[@n='1']/{path}/text()") for path in expected} == expected
    assert select("//t:sense[@n='2']/t:form[@type='phrase']/t:orth/text()") == ["bank on"]


def test_tei_ids_are_valid_and_distinct_for_any_word(nested, tmp_path):
    words = ["hot dog", "hot_dog", "3d", "c++", "a:b", "bank", "bank.1", "ёж", "ș", "🙂", "-x", "plant.n"]
    entry = nested["bank"]
    entries = [
        replace(entry, word=word, senses=[replace_sense_id(s, f"{word}.{s.number}") for s in entry])
        for word in words
    ]
    select = write_valid_tei(gw.Inventory(entries, nested.encoder, nested.annotator, "x"), tmp_path)
    assert len(set(select("//@xml:id"))) == 5 * len(words)
    assert select("//t:form[@type='lemma']/t:orth/text()") == [*words[:-1], "plant"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sets(st.text(min_size=1) | st.text("_ 20a", min_size=1), min_size=1))
def test_xml_ids_are_names_and_never_collide(texts):
    ids = set(map(format_xml_id, texts))
    assert len(ids) == len(texts)
    etree.fromstring("<a>" + "".join(f'<b xml:id="{name}"/>' for name in ids) + "</a>")  # checks each xml:id


def test_json_nests_subsenses_and_keeps_only_citations(described, tmp_path):
    described.write_json(tmp_path / "entries.json")
    record = json.loads((tmp_path / "entries.json").read_text("utf-8"))
    assert record == described.to_dict()
    assert record["words"]["bank"]["form_counts"] == {"bank": 100, "banks": 20}
    first, second = record["words"]["bank"]["senses"]
    assert (first["pos"], first["collocations"], second["kind"]) == ("n", [["bank loan", 12]], "phrase")
    assert [(s["id"], s["usage_count"]) for s in first["subsenses"]] == [("bank.1a", 60), ("bank.1b", 20)]
    assert list(first["examples"][0]["source"]) == ["title", "year", "url"]
    described.write_json(tmp_path / "entries.json", metadata_fields="patient")
    assert '"patient": "Ann"' in (tmp_path / "entries.json").read_text("utf-8")


def test_table_has_every_field_and_optional_subsense_rows(described, tmp_path):
    def write_rows(**options):
        described.write_table(tmp_path / "senses.csv", **options)
        with (tmp_path / "senses.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    first, second = write_rows()
    expected = {
        "pos": "n",
        "usage_count": "80",
        "stability": "0.875",
        "synonyms": "lender, =firm",
        "collocations": "bank loan (12)",
        "forms": "bank (100); banks (20)",
        "source_1": "Tom & <Jerry>, 1999, https://example.org/?a=1&b",
    }
    assert {name: first[name] for name in expected} == expected
    assert first["subsenses"].startswith("bank.1a: ")
    assert (second["kind"], second["phrase"], second["stability"]) == ("phrase", "bank on", "")
    rows = [(row["sense"], row["parent"]) for row in write_rows(subsenses=True)]
    assert rows == [("bank.1", ""), ("bank.1a", "bank.1"), ("bank.1b", "bank.1"), ("bank.2", "")]


def test_sense_vectors_are_nearest_to_the_words_of_their_topic(nested, topics, tmp_path):
    nested.write_vectors(tmp_path / "all.vec", words=True, subsenses=True)
    vectors = gw.lsa.WordVectors.read(tmp_path / "all.vec")
    assert np.linalg.norm(vectors.vectors, axis=1) == pytest.approx(1, abs=1e-5)
    cues = ["loan", "pilot", "otter", "plasma"]
    nearest = [
        max(cues, key=lambda cue: vectors.similarity(id, cue)) for id in ("bank.1a", "bank.1b", "bank.2")
    ]
    assert nearest == cues[:3]


def test_no_export_replaces_a_file_of_saved_data(nested, tmp_path):
    nested.save(tmp_path / "senses")
    for path in (tmp_path / "senses").rglob("*.json"):
        with pytest.raises(gw.GraphWsdError, match="part of saved data"):
            nested.write_json(path)
    assert gw.Inventory.load(tmp_path / "senses")["bank"].n_usages == 120


def test_a_tei_export_in_the_text_directory_is_not_read_as_text(described, tmp_path):
    (tmp_path / "a.txt").write_text("A bank.")
    described.write_tei(tmp_path / "entries.xml")
    with pytest.warns(gw.GraphWsdWarning, match="entries.xml .a report written by graphwsd"):
        assert gw.Corpus.read(tmp_path).count("bank") == 1
