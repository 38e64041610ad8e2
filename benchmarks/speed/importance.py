"""Word importance for all of Wikipedia, against projecting each sentence again for each word."""

import numpy as np

from benchmarks.data import (
    load_wikipedia,
)
from benchmarks.measurement import time_call
from benchmarks.options import Options
from benchmarks.tables import print_timing
from graphwsd.lsa import LsaSpace, stream_importance, summarize_importance

DIRECT_SENTENCE_COUNT = 5000


def project_terms(space: LsaSpace, rows: np.ndarray) -> np.ndarray:
    terms, counts = np.unique(rows, return_counts=True)
    return (np.log1p(counts) * space.term_weights[terms]) @ space.vectors[terms]


def compute_civ_directly(space: LsaSpace, rows: np.ndarray) -> np.ndarray:
    """Return the CIV of each vocabulary row in `rows` by its definition, skipping terms without a vector."""
    civ, has_vector = np.ones(len(rows)), (rows >= 0) & (space.lengths[rows] > 0)
    projection = project_terms(space, rows[has_vector])
    length = np.linalg.norm(projection)
    for token in np.flatnonzero(has_vector):
        reduced = project_terms(space, rows[has_vector & (rows != rows[token])])
        civ[token] = projection @ reduced / (length * np.linalg.norm(reduced) or 1)
    return civ


def run_benchmark(options: Options) -> None:
    corpus = load_wikipedia(options)
    space, tokens = LsaSpace.fit(corpus), corpus.tokens
    streamed, seconds = time_call(
        lambda: np.concatenate([civ for _, civ in stream_importance(corpus, space)])
    )

    starts = tokens.sentence_starts
    sample = np.linspace(0, len(starts) - 2, DIRECT_SENTENCE_COUNT).astype(int)
    spans = [slice(starts[sentence], starts[sentence + 1]) for sentence in sample]
    sentences = [space.vocabulary.get_token_rows(tokens, span) for span in spans]
    direct, direct_seconds = time_call(
        lambda: np.concatenate([compute_civ_directly(space, rows) for rows in sentences])
    )
    error = np.abs(direct - np.concatenate([streamed[span] for span in spans])).max()
    print_timing(
        f"CIV of {len(streamed):,} tokens",
        seconds,
        "a projection for each word, on one core",
        direct_seconds * len(streamed) / len(direct),
        f"peer's time scaled up from {len(sample):,} sentences; largest difference {error:.0e}",
    )
    print_timing(
        "CIV summarised by word and sentence length",
        time_call(lambda: summarize_importance(corpus, space))[1],
    )
