"""The induction methods, and `induce` and `compare`, which run one."""

from graphwsd.methods.base import Method, named_methods
from graphwsd.methods.committee import Committee, Committees
from graphwsd.methods.comparison import compare
from graphwsd.methods.context_clustering import Context
from graphwsd.methods.edges import (
    CooccurrenceEdges,
    CoordinationEdges,
    DependencyEdges,
    Edges,
    LinEdges,
    LsaEdges,
    MixedEdges,
    VectorEdges,
)
from graphwsd.methods.ego_graph import ChineseWhispers, Curvature, EgoGraphMethod, Markov, MaxMax
from graphwsd.methods.hyperlex import HyperLex
from graphwsd.methods.induction import induce
from graphwsd.methods.sensegram import read_sensegram
from graphwsd.methods.sentclustering import Sentclustering
from graphwsd.methods.synclustering import Synclustering
from graphwsd.methods.usage_clustering import UsageClustering
from graphwsd.methods.usage_graph import UsageGraph

__all__ = [
    "ChineseWhispers",
    "Committee",
    "Committees",
    "Context",
    "CooccurrenceEdges",
    "CoordinationEdges",
    "Curvature",
    "DependencyEdges",
    "Edges",
    "EgoGraphMethod",
    "HyperLex",
    "LinEdges",
    "LsaEdges",
    "Markov",
    "MaxMax",
    "Method",
    "MixedEdges",
    "Sentclustering",
    "Synclustering",
    "UsageClustering",
    "UsageGraph",
    "VectorEdges",
    "compare",
    "induce",
    "named_methods",
    "read_sensegram",
]
