"""Sparse count matrices and their weightings."""

from graphwsd.counts.cooccurrence import cooccurrences
from graphwsd.counts.dependencies import Triples, dependency_counts, triples, usage_triples
from graphwsd.counts.term_document import term_by_passage
from graphwsd.counts.vocabulary import Vocabulary
from graphwsd.counts.weighting import WEIGHTINGS, log_entropy, weigh
from graphwsd.counts.word_contexts import WordContexts

__all__ = [
    "WEIGHTINGS",
    "Triples",
    "Vocabulary",
    "WordContexts",
    "cooccurrences",
    "dependency_counts",
    "log_entropy",
    "term_by_passage",
    "triples",
    "usage_triples",
    "weigh",
]
