"""The examples of the README, the docs and the docstrings run, and the links resolve."""

import doctest
import pkgutil
import re
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

import graphwsd as gw
from tests.doc_examples import find_examples, find_nodes

pytest_plugins = ["tests.doc_examples"]

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if find_examples(page)], ids=lambda page: page.name)
def test_page_examples_run(page, example_runner):
    example_runner(page)


def test_docstring_examples_match_their_output():
    modules = [info.name for info in pkgutil.walk_packages(gw.__path__, "graphwsd.")]
    results = [doctest.testmod(import_module(name)) for name in modules if name != "graphwsd.__main__"]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def list_anchors(page):
    titles = (heading.children[0].content.lower() for heading in find_nodes(page, "heading"))
    return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}


def is_resolvable(link, page):
    target = page.parent / unquote(link.path) if link.path else page
    return target.exists() and (not link.fragment or link.fragment in list_anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    nodes = find_nodes(page, "link", "image")
    links = [urlsplit(node.attrs.get("href") or node.attrs["src"]) for node in nodes]
    assert [link.geturl() for link in links if not link.scheme and not is_resolvable(link, page)] == []
