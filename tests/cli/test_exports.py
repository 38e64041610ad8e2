import json
from pathlib import Path

import pytest

TEXT = "We fished from the muddy bank of the river."


def test_usages_prints_an_aligned_concordance_with_sources(cli, senses, inventory, sample):
    expected = inventory.find_usages(sample, "bank.2", 5)
    lines = cli("usages", senses, "sample", "bank.2", "-n", 5).out.splitlines()
    assert [line.split("\t")[1] for line in lines] == [usage.source["title"] for usage in expected]
    assert len({line.index("[") for line in lines}) == 1
    records = cli("usages", senses, "sample", "bank.2", "-n", 5, "--json").lines
    assert [record["id"] for record in records] == [usage.id for usage in expected]
    assert cli("usages", senses, "sample", "bank.99").has_error("no sense 'bank.99'")


def test_tag_writes_standard_input_and_saved_corpora(cli, senses, indexed, inventory):
    assert cli("tag", senses, "-o", "a.txt", stdin=TEXT.encode()) == (0, "", "")
    assert Path("a.txt").read_text().strip() == TEXT.replace("bank", inventory.tag(TEXT)[0].sense)
    assert cli("tag", senses, indexed, "-o", "a", "--output-format", "conllu").status == 0
    assert "\tSense=jaguar.1" in Path("a").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in/a.txt -o in/a.txt", "would overwrite"),
        ("in -o in/a.txt", "would overwrite"),
        ("in -o a.pdf", ".conllu"),
        ("in -o a.txt --json", "-o FILE.jsonl"),
        ("in --subsenses", "Add -o"),
    ],
)
def test_tag_refuses_a_bad_output(cli, senses, arguments, message):
    Path("in").mkdir()
    Path("in/a.txt").write_text(TEXT)
    assert cli("tag", senses, *arguments.split()).has_error(message)
    assert Path("in/a.txt").read_text() == TEXT


def test_export_chooses_the_format_by_extension(cli, senses, inventory):
    for name in ("a.xml", "a.json", "a.tsv", "a.vec"):
        assert cli("export", senses, "-o", name) == (0, "", "")
    assert 'type="lex-0"' in Path("a.xml").read_text("utf-8")
    assert list(json.loads(Path("a.json").read_bytes())["words"]) == list(inventory)
    line_counts = [len(Path(name).read_bytes().splitlines()) for name in ("a.tsv", "a.vec")]
    assert line_counts == [1 + sum(map(len, inventory.values()))] * 2
    assert cli("export", senses, "-o", "a.pdf").has_error("--format")
    assert cli("export", senses, "-o", "a.json", "--words").has_error("--words does not apply")
