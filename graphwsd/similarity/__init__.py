"""Measures of similarity, the nearest neighbours that they give, and the thesaurus."""

from graphwsd.arrays.top_k import largest_per_row
from graphwsd.similarity.measures import MEASURES, Measure
from graphwsd.similarity.neighbors import compare, top_k
from graphwsd.similarity.tree import SimilarityTree
lazy from graphwsd.similarity.thesaurus import SharedContext, Thesaurus

__all__ = [
    "MEASURES",
    "Measure",
    "SharedContext",
    "SimilarityTree",
    "Thesaurus",
    "compare",
    "largest_per_row",
    "top_k",
]
