"""Find the senses that words have in a corpus, and tag new usages with them."""

from graphwsd.notebook import set_html_renderer
lazy from graphwsd import (
    clustering,
    contexts,
    corpus,
    counts,
    display,
    evaluation,
    graphs,
    lsa,
    methods,
    senses,
    similarity,
)
lazy from graphwsd.contexts import BackgroundModel
lazy from graphwsd.corpus import Corpus, Usage
lazy from graphwsd.display.notebook import render_html
lazy from graphwsd.errors import GraphWsdError, GraphWsdWarning
lazy from graphwsd.methods import compare, induce
lazy from graphwsd.methods.change import detect_change
lazy from graphwsd.parallel import cluster
lazy from graphwsd.senses import Inventory, Sense, Tag

# Results are defined in layers below `display`, so the package root connects the two.
set_html_renderer(lambda result: render_html(result))  # the lambda keeps the import lazy

__all__ = [
    "BackgroundModel",
    "Corpus",
    "GraphWsdError",
    "GraphWsdWarning",
    "Inventory",
    "Sense",
    "Tag",
    "Usage",
    "cluster",
    "clustering",
    "compare",
    "contexts",
    "corpus",
    "counts",
    "detect_change",
    "display",
    "evaluation",
    "graphs",
    "induce",
    "lsa",
    "methods",
    "senses",
    "similarity",
]
