"""The commands never lose documents, edits or input files."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import graphwsd as gw
from graphwsd.cli import main
from graphwsd.cli.commands import index
from graphwsd.corpus import column_store


def forbid_reading(monkeypatch):
    for name in ("read", "load"):
        monkeypatch.setattr(gw.Corpus, name, lambda *_, **__: pytest.fail("the corpus was opened"))


def test_concurrent_appends_keep_all_documents(cli, monkeypatch):
    for name in ("bank", "river", "loan"):
        Path(f"{name}.txt").write_text(f"A {name}.")
    cli("index", "bank.txt", "-o", "c")
    read, is_waiting = gw.Corpus.read, threading.Event()

    def read_after_other_run_waits(*arguments, **options):
        assert is_waiting.wait(30)
        return read(*arguments, **options)

    monkeypatch.setattr(index, "print_message", lambda _: is_waiting.set())
    monkeypatch.setattr(gw.Corpus, "read", read_after_other_run_waits)
    commands = [["index", name, "-o", "c", "--append"] for name in ("river.txt", "loan.txt")]
    with ThreadPoolExecutor(2) as executor:
        assert list(executor.map(main, commands)) == [0, 0]
    assert sorted(gw.Corpus.load("c").to_frame()["source"]) == ["bank.txt", "loan.txt", "river.txt"]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_damaged_manifest_is_replaced_by_index_but_never_by_append(cli, is_deleted):
    Path("a.txt").write_text("A bank.")
    cli("index", "a.txt", "-o", "c")
    Path("c/graphwsd.json").write_text('{"kind": ')
    if is_deleted:
        Path("c/graphwsd.json").unlink()
    assert cli("index", "a.txt", "-o", "c", "--append").has_error(
        "graphwsd.json" if is_deleted else "damaged"
    )
    assert cli("index", "a.txt", "-o", "c").status == 0
    assert gw.Corpus.load("c").count("bank") == 1


@pytest.mark.parametrize(
    "command",
    [
        "induce texts/a.txt bank --html texts/a.txt",
        "induce texts/a.txt bank --html ./texts/../texts/a.txt",
        "induce texts/a.txt bank --html symlink.txt",
        "induce texts/a.txt bank --html hardlink.txt",
        "induce texts bank --html texts/a.txt",
        "induce links bank --html texts/a.txt",
        "induce sample bank --previous s --html s/graphwsd.json",
        "induce sample bank -o s --html s/graphwsd.json",
        "induce sample bank -o new --html new",
        "similar texts/a.txt -o texts/a.txt",
        "similar texts -o texts/a.txt",
        "similar c -o c/graphwsd.json",
    ],
)
def test_an_output_file_that_is_an_input_is_refused_before_the_work(
    cli, senses, indexed, monkeypatch, command
):
    for name in ("texts", "links"):
        Path(name).mkdir()
    Path("texts/a.txt").write_text("A bank.")
    Path("symlink.txt").symlink_to("texts/a.txt")
    Path("hardlink.txt").hardlink_to("texts/a.txt")
    Path("links/texts").symlink_to("../texts")
    shutil.copytree(senses, "s")
    shutil.copytree(indexed, "c")
    forbid_reading(monkeypatch)
    assert cli(*command.split()).has_error("would overwrite")


@pytest.mark.parametrize(
    "command", ["index texts -o texts", "induce texts bank -o texts", "index a.txt -o a.txt"]
)
def test_an_output_directory_that_is_an_input_is_refused_before_the_work(cli, monkeypatch, command):
    Path("texts").mkdir()
    for name in ("a.txt", "texts/a.txt"):
        Path(name).write_text("A bank.")
    forbid_reading(monkeypatch)
    assert cli(*command.split()).has_error("not written by graphwsd")


def test_an_unwritable_output_is_refused_before_the_work(cli, monkeypatch):
    forbid_reading(monkeypatch)
    assert cli("induce", "sample", "bank", "--html", ".").has_error("is a directory")
    assert cli("similar", "sample", "-o", "absent/thesaurus.tsv").has_error("no directory absent")


@pytest.mark.parametrize("report", ["texts/report.html", "s/report.html"])
def test_a_report_of_an_earlier_run_is_replaced(cli, report):
    Path("texts").mkdir()
    shutil.copy(gw.corpus.sample_path(), "texts")
    first, second = (cli("induce", "texts", "bank", "-o", "s", "--html", report) for _ in range(2))
    assert (first.status, second.status, first.out) == (0, 0, second.out)


def test_saved_edits_are_discarded_only_with_overwrite(cli, senses, indexed, monkeypatch):
    edited = gw.Inventory.load(senses)
    edited.rename("bank.2", "mine")
    edited.save("s")
    with monkeypatch.context() as patch:
        forbid_reading(patch)
        assert cli("induce", indexed, "bank", "-o", "s").has_error("--overwrite")
    assert gw.Inventory.load("s").edits
    assert cli("induce", indexed, "bank", "-o", "s", "--overwrite").status == 0
    assert not gw.Inventory.load("s").edits


def test_metadata_is_saved_only_on_request(cli, indexed):
    for options, expected in [([], False), (["--metadata-fields", "genre"], True)]:
        cli("induce", indexed, "bank", "-o", "s", *options)
        assert ("genre" in gw.Inventory.load("s")["bank"][0].usages[0].source) == expected


def test_verify_finds_a_changed_byte_that_loading_skips(cli, indexed, senses, monkeypatch):
    monkeypatch.setattr(column_store, "MAX_BYTES_VERIFIED_ON_LOAD", 0)
    for source, name in [(indexed, "text.npy"), (senses, "vectors.npy")]:
        saved = shutil.copytree(source, Path(source.name))
        assert "match their checksums" in cli("verify", saved).out
        file = next(saved.glob(f"data-*/**/{name}"))
        content = file.read_bytes()
        file.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
        assert cli("verify", saved).has_error(f"{name} does not match")


@pytest.mark.parametrize("kind", ["corpus", "inventory"])
def test_verify_says_that_an_old_save_has_no_checksums(cli, kind):
    assert "has no checksums" in cli("verify", Path(__file__).parents[1] / "saved" / "format-1" / kind).out
