import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import graphwsd as gw
from graphwsd.corpus.readers import plain_text

TEXT = "Our café’s bank raised the interest on my loan.\nWe fished from the muddy river bank."


def remove_locations(lines):
    return [{key: line[key] for key in line.keys() - {"document", "source"}} for line in lines]


def test_index_saves_the_corpus_and_leaves_nothing_else(cli):
    Path("a.txt").write_text("We fished. Banks lend money.")
    sizes = {"tokens": 7, "sentences": 2, "documents": 1, "blank_documents": 0}
    assert cli("index", "a.txt", "-o", "c", "--json").json == {"path": "c", **sizes, "left_out": {}}
    assert gw.Corpus.load("c").count("bank") == 1
    assert sorted(path.name for path in Path().iterdir()) == ["a.txt", "c"]


def test_appending_the_same_file_again_adds_only_its_new_records(cli):
    Path("a.jsonl").write_text('{"text": "Een bank."}\n')
    assert cli("index", "a.jsonl", "-o", "c", "--append", "--language", "nl", "--json").json["documents"] == 1
    again = cli("index", "a.jsonl", "-o", "c", "--append", "--json")
    assert again.json["documents"] == 1
    assert "already has" in again.err
    Path("a.jsonl").write_text('{"text": "Een bank."}\n{"text": "Twee banken."}\n')
    assert cli("index", "a.jsonl", "-o", "c", "--append", "--json").json["documents"] == 2
    assert [usage.form for usage in gw.Corpus.load("c").usages("bank")] == ["bank", "banken"]


def test_induce_prints_and_saves_what_the_api_finds(cli, inventory):
    printed = cli("induce", "sample", "bank", "--json", "-o", "s").json["words"]["bank"]["senses"]
    expected = [(s.id, s.label, s.share, s.words, s.examples[0].text) for s in inventory["bank"]]
    assert [
        (s["id"], s["label"], s["share"], s["words"], s["examples"][0]["text"]) for s in printed
    ] == expected
    assert list(gw.Inventory.load("s")["bank"]) == list(inventory["bank"])


def test_tag_gives_the_apis_tags_for_a_text_a_file_and_a_saved_corpus(cli, senses, inventory):
    Path("a.txt").write_text(TEXT, "utf-8")
    cli("index", "a.txt", "-o", "c")
    expected = [tag.to_dict() for tag in inventory.tag(TEXT)]
    for arguments in (["-t", TEXT], ["a.txt"], ["c"]):
        assert remove_locations(cli("tag", senses, *arguments, "--json").lines) == expected
    assert [line.split()[0] for line in cli("tag", senses, "a.txt").out.splitlines()] == [
        t["sense"] for t in expected
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_is_decoded_as_a_file_is(cli, senses, inventory, encoding):
    run = cli("tag", senses, "--json", stdin=TEXT.replace("\n", "\r\n").encode(encoding))
    assert remove_locations(run.lines) == [tag.to_dict() for tag in inventory.tag(TEXT)]


def test_standard_input_may_have_a_named_encoding_and_must_be_text(cli, senses):
    assert (
        "Это [bank]" in cli("tag", senses, "-", "--encoding", "cp1251", stdin="Это bank".encode("cp1251")).out
    )
    assert cli("tag", senses, stdin=b"%PDF-1.4 bank").has_error("standard input is not text")


@pytest.mark.skipif(os.name != "posix", reason="needs a C locale")
def test_arguments_and_output_are_utf8_in_an_ascii_locale(senses):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "graphwsd", "tag", senses, "-t", "café bank".encode()]
    assert "café [bank]".encode() in subprocess.check_output(command, env=environment)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("index missing.txt -o c", "'missing.txt'"),
        ("index sample -o .", "not written by graphwsd"),
        ("index sample -o c --language qq", "got 'qq'"),
        ("index sample -o c --pipeline absent_sm", "spacy download absent_sm"),
        ("induce sample bank -m kmeans", "Choose from"),
        ("induce sample bank --method committee", "--pipeline"),
        ("induce {senses} bank", "holds a saved inventory"),
        ("induce {indexed} bank --language nl", "already annotated"),
        ("induce sample bank --overwrite", "Add -o"),
        ("induce sample bank -m context --granularity 1", "Remove one"),
        ("index a.txt -o c --format klingon", "klingon"),
        ("verify a.txt", "no graphwsd.json"),
        ("tag {indexed} -t bank", "holds a saved corpus"),
        ("tag {senses} a.txt -t bank", "one or the other"),
        ("tag {senses} --encoding klingon", "Unknown encoding"),
    ],
)
def test_an_invalid_command_is_one_message(cli, senses, indexed, arguments, message):
    Path("a.txt").write_text("A bank.")
    assert cli(*(part.format(senses=senses, indexed=indexed) for part in arguments.split())).has_error(
        message
    )


def test_a_corpus_in_another_language_is_not_tagged(cli, senses):
    gw.Corpus.from_texts("Een bank.", language="nl").save("c")
    assert cli("tag", senses, "c").has_error("same language")


def test_format_overrides_the_extension(cli, senses):
    Path("a.csv").write_text('{"id": "r1", "text": "The bank lends money."}\n')
    assert cli("index", "a.csv", "-o", "c", "--format", "jsonl", "--json").json["tokens"] == 5
    (tag,) = cli("tag", senses, "a.csv", "--format", "jsonl", "--json").lines
    assert (tag["id"], tag["start"]) == ("r1", 4)


def test_json_offsets_count_from_the_start_of_a_file_that_is_read_in_parts(cli, senses, monkeypatch):
    monkeypatch.setattr(plain_text, "PART_CHARACTERS", 500)
    text = "The café’s bank raised the interest on my loan.\n\n\n" * 40
    Path("a.txt").write_text(text, "utf-8")
    cli("index", "a.txt", "-o", "c")
    expected = [match.span() for match in re.finditer("bank", text)]
    for paths in (["a.txt"], ["c"], []):
        tags = cli("tag", senses, *paths, "--json", stdin=text.encode()).lines
        assert [(tag["start"], tag["end"]) for tag in tags] == expected
        assert tags[-1]["part"] > 2


def test_a_methods_parameters_follow_its_name(cli, indexed):
    by_name = cli("induce", indexed, "bank", "-m", "usage-graph:granularity=1", "--json").json
    assert by_name == cli("induce", indexed, "bank", "--granularity", "1", "--json").json
