"""Measure the general drift of topic and style in a corpus, on a fixed sample of its words."""

import zlib
from collections.abc import Callable

import numpy as np

from graphwsd.corpus import Corpus, Target
from graphwsd.counts import Vocabulary
from graphwsd.methods.pipeline import map_requests
from graphwsd.methods.requests import Request

REFERENCE_WORD_COUNT = 60
MIN_REFERENCE_WORDS = 12
_MIN_REFERENCE_USAGES = 30
_CANDIDATE_COUNT = 600  # the most frequent content words
_SPREAD_FACTOR = 0.5


def select_reference_words(corpus: Corpus) -> list[Request]:
    """Return a fixed sample of frequent content words, or none if `corpus` has too few."""
    vocabulary = Vocabulary.of(corpus)
    rows = np.flatnonzero(vocabulary.is_content & (vocabulary.counts >= _MIN_REFERENCE_USAGES))
    rows = rows[np.argsort(-vocabulary.counts[rows], kind="stable")[:_CANDIDATE_COUNT]]
    counts = {vocabulary.words[row]: int(vocabulary.counts[row]) for row in rows}
    words = sorted(counts, key=lambda word: zlib.crc32(word.encode("utf-8", "replace")))
    return [
        Request(word, corpus.attach_forms(Target((word,))), counts[word])
        for word in words[: REFERENCE_WORD_COUNT if len(words) >= MIN_REFERENCE_WORDS else 0]
    ]


def measure_baseline(
    score_word: Callable[[Request], float | None], references: list[Request], n_jobs: int
) -> float:
    """Return the score that few of `references` exceed, or 0 if too few of them can be scored.

    It is taken from quartiles, so that reference words that really changed do not raise it.
    """
    scores = map_requests(score_word, references, n_jobs, "Measuring general drift")
    scores = [score for score in scores if score is not None]
    if len(scores) < MIN_REFERENCE_WORDS:
        return 0.0
    lower, upper = np.quantile(np.array(scores), [0.25, 0.75])
    return float(upper + _SPREAD_FACTOR * (upper - lower))
