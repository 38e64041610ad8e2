"""A pytest plugin that runs the examples of a Markdown page, among small versions of the files they name.

PYTEST_DONT_REWRITE

A page's Python blocks and `graphwsd` commands run in order, in one directory. Other commands do not run,
nor does a block or command that matches NEEDS_EXTERNAL_RESOURCE.
"""

import json
import re
import shlex
import shutil
from itertools import takewhile

import matplotlib.pyplot as plt
import pandas as pd
import pytest
import spacy
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

import graphwsd as gw
from graphwsd.cli import main

NEEDS_EXTERNAL_RESOURCE = re.compile(
    r"""gw\.cluster\( | --scheduler  # a Dask cluster
      | neural=(?:True|") | --neural | WordNet\( | from_pretrained\(  # a download""",
    re.VERBOSE,
)
COMMAND = re.compile(r"^(?:\$ )?(?:uv run )?graphwsd (.*)", re.MULTILINE)
# The pages use words that the sample lacks. Each value replaces its key in a copy of the sample.
REPLACEMENTS = {
    "bank": "bond",
    "bass": "crude",
    "crane": "coffee",
    "telescope": "duty",
    "jaguar": "pizza",
    "mouse": "blog",
    "plant": "onion",
    "river": "missile",
}


def find_nodes(page, *types):
    tree = SyntaxTreeNode(MarkdownIt().enable("table").parse(page.read_text("utf-8")))
    return [node for node in tree.walk() if node.type in types]


def find_examples(page):
    """Return the line number, language and text of each example that can run offline."""
    return [
        (block.map[0] + 1, block.info, text)
        for block in find_nodes(page, "fence")
        for text in (
            [block.content] if block.info == "python" else COMMAND.findall(block.content.replace("\\\n", ""))
        )
        if not NEEDS_EXTERNAL_RESOURCE.search(text)
    ]


def write_file(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding)


def write_texts(directory):
    sample = gw.corpus.sample_path().read_text("utf-8")
    variant = re.sub(rf"\b({'|'.join(REPLACEMENTS)})\b", lambda match: REPLACEMENTS[match[0]], sample)
    write_file(directory / "texts/all.jsonl", sample + variant)
    write_file(directory / "wikipedia/all.jsonl", sample * 4)
    write_file(directory / "news/all.jsonl", variant)
    dated = (
        json.loads(line) | {"year": 1900 + index % 120} for index, line in enumerate(sample.splitlines())
    )
    write_file(directory / "speeches.jsonl", "\n".join(map(json.dumps, dated)))
    write_file(directory / "new/river.txt", "The heron stood on the muddy bank of the river.")
    write_file(directory / "news.txt", "The bank raised its rates.\nA crane lifted the steel beam.\n")
    write_file(directory / "reviews.csv", "review,stars\nThe борщ was good,5\n", "cp1251")


def write_labelled_usages(directory, corpus):
    """Write data sets with arbitrary labels, since no test reads an example's score."""
    usages = [*corpus.usages("bank", 20), *corpus.usages("crane", 20)]
    rows = [
        {"id": f"{usage.lemma}.{index}", "senses": {"ab"[index % 2]: 1}}
        | {field: getattr(usage, field) for field in ("lemma", "text", "start", "end")}
        for index, usage in enumerate(usages)
    ]
    write_file(directory / "sets/nouns.jsonl", "\n".join(map(json.dumps, rows)))
    write_file(directory / "other.key", "\n".join(f"{row['lemma']} {row['id']} one" for row in rows))
    table = pd.DataFrame(rows)[["lemma", "text"]].assign(sense=["a", "b"] * (len(rows) // 2))
    table.to_csv(directory / "labelled.csv", index=False)


def write_judgements(directory):
    """Write two completed copies of the pair sheet that the evaluation page creates."""
    sheet = directory / "blank.csv"
    inventory = gw.Inventory.load(directory / "senses")
    gw.evaluation.write_pair_sheet(inventory, sheet, directory / "blank-answers.csv")
    for name, answer in [("judge-1.csv", "yes"), ("judge-2.csv", "no")]:
        pd.read_csv(sheet).assign(same_sense=answer).to_csv(directory / name, index=False)


@pytest.fixture(scope="session")
def example_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("examples")
    write_texts(directory)
    corpus = gw.Corpus.read(directory / "texts")
    corpus.save(directory / "wiki.corpus")
    gw.induce(corpus, "bank")  # caches the default method's models, which most pages need
    three_senses_each = gw.methods.Context(n_senses=3)
    gw.induce(corpus, ["bank", "crane", "jaguar", "mouse"], three_senses_each).save(directory / "senses")
    write_labelled_usages(directory, corpus)
    write_judgements(directory)
    return directory


@pytest.fixture
def example_runner(example_directory, tmp_path, monkeypatch, request):
    """A function that runs a page's examples in a copy of `example_directory`."""

    def run_examples(page):
        examples = find_examples(page)
        if any("en_core_web_sm" in text for _, _, text in examples):
            request.getfixturevalue("pipeline")
        namespace = {}
        if not page.name.startswith(("README", "notebook")):  # those define every name that they use
            corpus, inventory = gw.Corpus.load("wiki.corpus"), gw.Inventory.load("senses")
            namespace = {"gw": gw, "plt": plt, "spacy": spacy, "corpus": corpus, "inventory": inventory}
        for line_number, language, text in examples:
            if language == "python":
                # The blank lines make a traceback show the page's line numbers.
                exec(compile("\n" * line_number + text, page, "exec"), namespace)
            elif main(list(takewhile(lambda word: word not in ("|", ">"), shlex.split(text, comments=True)))):
                pytest.fail(f"{page.name}, after line {line_number}: graphwsd {text}")

    shutil.copytree(example_directory, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    yield run_examples
    plt.close("all")
