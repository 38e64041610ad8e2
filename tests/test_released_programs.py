"""Programs that follow the documentation of version 0.1.0 still run.

`released/` is a frozen copy of what that documentation shows, and never follows later edits of it.
`examples/` has the code of the README, the docs and the notebooks; `interface.txt` has names and signatures.
"""

import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import pandas as pd
import pytest
import spacy

import graphwsd as gw
from graphwsd.cli import main

pytest_plugins = ["tests.doc_examples"]

RELEASED = Path(__file__).with_name("released")
# Names removed on purpose. CHANGELOG.md must give the upgrade step for each.
REMOVED_NAMES = {"StoredVectors"}
# Options that the prose shows. The examples cover the others.
COMMAND_OPTIONS = {
    "index": "--text-field --encoding --pipeline --append --scheduler -j -o",
    "induce": "--granularity --pipeline --previous --min-count --html --scheduler -j -o",
    "tag": "--text --json --pipeline --scheduler -j",
    "compare": "--by --json",
    "similar": "--tree --measure --json -k -o",
    "evaluate": "--background --seeds --markdown --latex --json -m",
}


def read_interface():
    """Return the members that `interface.txt` lists under each expression."""
    interface = {}
    for line in (RELEASED / "interface.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            members = interface.setdefault(line[1:-1], [])
        elif line and not line.startswith("#"):
            members.append(line)
    return interface


INTERFACE = read_interface()


def find_incompatibility(function, released_parameters):
    """Describe a call that `released_parameters`, as in "(a, b=1)", allows and `function` rejects."""
    released = inspect.signature(eval(f"lambda {released_parameters[1:-1]}: None")).parameters.values()
    current = inspect.signature(function)
    required = [p for p in released if p.default is p.empty and p.kind is not p.VAR_POSITIONAL]
    try:
        for parameters in (required, released):
            positional = [p.name for p in parameters if p.kind is p.POSITIONAL_ONLY]
            named = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
            current.bind(*positional, **dict.fromkeys(named))
        bound = current.bind_partial(*[p.name for p in released if p.kind is not p.KEYWORD_ONLY]).arguments
    except TypeError as error:
        return str(error)
    moved = [p.name for p in released if p.kind is p.POSITIONAL_OR_KEYWORD and bound.get(p.name) != p.name]
    return f"{moved} changed position" if moved else None


def find_member_fault(parent, member):
    """Describe how `member`, a name with or without a signature, is broken on `parent`, if it is."""
    name, parameters = re.fullmatch(r"([^(]+)(.*)", member).groups()
    if isinstance(parent, Mapping | pd.DataFrame) and name in parent:
        return None
    if inspect.isclass(parent) and any(name in inspect.get_annotations(base) for base in parent.__mro__):
        return None
    try:
        value = attrgetter(name)(parent)
    except AttributeError:
        return None if name in REMOVED_NAMES else "missing"
    if not parameters:
        return None
    if "." in name and inspect.isfunction(value):  # the tables show methods without `self`
        value = value.__get__(parent)
    return find_incompatibility(value, parameters)


@pytest.fixture(scope="module")
def variables(example_directory, parsed_sample):
    """The objects that the expressions of `interface.txt` start from."""
    corpus, words = gw.Corpus.load(example_directory / "wiki.corpus"), []

    @dataclass(frozen=True)
    class RecordingMethod(gw.methods.Method):
        name = "recording"

        def discover(self, word, corpus):
            words.append(word)
            return gw.senses.Discovery(labels=(word.vectors[:, 0] > 0).astype(int))

    gw.induce(corpus, "bank", RecordingMethod(), n_jobs=1)
    dataset = gw.evaluation.read_dataset(example_directory / "labelled.csv")
    space = gw.lsa.LsaSpace.fit(corpus)
    return {
        "gw": gw,
        "corpus": corpus,
        "parsed_corpus": parsed_sample,
        "word": words[0],
        "inventory": gw.induce(corpus, "bank", "curvature"),
        "comparison": gw.compare(corpus, words=["bank"], by="genre"),
        "committees": gw.methods.Committee().committees(parsed_sample),
        "candidates": gw.methods.Synclustering().candidates(corpus, "bank"),
        "thesaurus": gw.similarity.Thesaurus.build(parsed_sample),
        "space": space,
        "importance": gw.lsa.word_importance(space, "The bank raised my loan."),
        "dataset": dataset,
        "results": gw.evaluation.study(dataset, ["curvature"], corpus, n_jobs=1),
        "component": spacy.blank("en").add_pipe(
            "graphwsd", config={"path": str(example_directory / "senses")}
        ),
    }


@pytest.mark.parametrize("page", sorted(RELEASED.glob("examples/*.md")), ids=lambda page: page.stem)
def test_released_examples_run(page, example_runner):
    example_runner(page)


@pytest.mark.parametrize("expression", INTERFACE)
def test_released_members_exist_with_compatible_signatures(expression, request):
    is_package = re.fullmatch(r"gw[\w.]*", expression)
    parent = eval(expression, {"gw": gw} if is_package else request.getfixturevalue("variables"))
    faults = {member: find_member_fault(parent, member) for member in INTERFACE[expression]}
    assert {member: fault for member, fault in faults.items() if fault} == {}


@pytest.mark.parametrize("command", COMMAND_OPTIONS)
def test_released_command_options_exist(command, capsys):
    with suppress(SystemExit):
        main([command, "--help"])
    options = re.findall(r"(?<![\w-])--?[a-z][\w-]*", capsys.readouterr().out)
    assert set(COMMAND_OPTIONS[command].split()) - set(options) == set()


def test_changelog_mentions_each_removed_name():
    changelog = (RELEASED.parents[1] / "CHANGELOG.md").read_text("utf-8")
    assert [name for name in REMOVED_NAMES if not re.search(rf"\b{name}\b", changelog)] == []


@pytest.mark.parametrize(
    ("function", "is_compatible"),
    [
        (lambda a, b=1, *, c=2: None, True),
        (lambda a, b=1, c=2, d=3: None, True),
        (lambda renamed, b=1, *, c=2: None, False),
        (lambda a, inserted=0, b=1, *, c=2: None, False),
        (lambda a, *, b=1, c=2: None, False),
        (lambda a, b, *, c=2: None, False),
        (lambda a, b=1: None, False),
        (lambda a, b=1, *, c=2, required: None, False),
    ],
)
def test_signature_check_detects_each_kind_of_break(function, is_compatible):
    assert (find_incompatibility(function, "(a, b=1, *, c=2)") is None) == is_compatible
