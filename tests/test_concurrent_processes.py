"""Separate processes that write to one directory lose neither documents nor edits."""

import subprocess
import sys
from contextlib import ExitStack

import graphwsd as gw
from graphwsd.fileio.storage import lock_destination

EDIT_SCRIPT = """
import sys
import graphwsd as gw

inventory = gw.Inventory.load("senses")
inventory.rename(*sys.argv[1:])
print("edited", file=sys.stderr, flush=True)
inventory.save("senses")
"""


def run_concurrently(destination, commands):
    """Return each Python command's status and remaining stderr. All start before any can save."""
    with ExitStack() as stack:
        with lock_destination(destination):
            processes = [
                stack.enter_context(
                    subprocess.Popen(
                        [sys.executable, *command], cwd=destination.parent, stderr=subprocess.PIPE, text=True
                    )
                )
                for command in commands
            ]
            for process in processes:
                assert process.stderr.readline().startswith(("edited", "graphwsd: waiting"))
        return [(process.wait(300), process.stderr.read()) for process in processes]


def test_two_appends_keep_all_documents(tmp_path):
    gw.Corpus.from_texts("A bank.").save(tmp_path / "corpus")
    words = ["river", "loan"]
    for word in words:
        (tmp_path / f"{word}.txt").write_text(f"A {word}.")
    commands = [["-m", "graphwsd", "index", f"{word}.txt", "-o", "corpus", "--append"] for word in words]
    assert run_concurrently(tmp_path / "corpus", commands) == [(0, ""), (0, "")]
    corpus = gw.Corpus.load(tmp_path / "corpus")
    assert [corpus.count(word) for word in ["bank", *words]] == [1, 1, 1]


def test_of_two_editors_one_saves_and_the_other_is_refused(inventory, tmp_path):
    inventory.save(tmp_path / "senses")
    labels = ["lender", "shore"]
    commands = [["-c", EDIT_SCRIPT, "bank.1", label] for label in labels]
    statuses, messages = zip(*run_concurrently(tmp_path / "senses", commands), strict=True)
    assert sorted(statuses) == [0, 1]
    assert "discard" in messages[statuses.index(1)]
    assert gw.Inventory.load(tmp_path / "senses").sense("bank.1").label == labels[statuses.index(0)]
