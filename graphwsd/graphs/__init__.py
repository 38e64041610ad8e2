"""Graphs of words."""

from graphwsd.graphs.word_graph import WordGraph
lazy from graphwsd.graphs.builders import (
    associations,
    cooccurrence_graph,
    coordination_graph,
    dependency_associations,
    dependency_graph,
    similarity_graph,
    thesaurus_graph,
)

__all__ = [
    "WordGraph",
    "associations",
    "cooccurrence_graph",
    "coordination_graph",
    "dependency_associations",
    "dependency_graph",
    "similarity_graph",
    "thesaurus_graph",
]
