"""Latent semantic analysis, word importance, and word vectors of any origin."""

from graphwsd.arrays.dense import unit_rows
from graphwsd.lsa.importance import (
    IMPORTANT_BELOW,
    Importance,
    ImportanceSummary,
    stream_importance,
    summarize_importance,
    word_importance,
)
from graphwsd.lsa.pmi_vectors import word_space
from graphwsd.lsa.space import LsaSpace
from graphwsd.lsa.svd import truncated_svd
from graphwsd.lsa.word2vec import write_word2vec
from graphwsd.lsa.word_vectors import WordVectors

__all__ = [
    "IMPORTANT_BELOW",
    "Importance",
    "ImportanceSummary",
    "LsaSpace",
    "WordVectors",
    "stream_importance",
    "summarize_importance",
    "truncated_svd",
    "unit_rows",
    "word_importance",
    "word_space",
    "write_word2vec",
]
