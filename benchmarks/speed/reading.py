"""From raw text to a saved corpus, against a plain loop over spaCy's blank tokenizer."""

import tempfile
from collections.abc import Iterable
from functools import partial

import numpy as np
import spacy

import graphwsd as gw
from benchmarks.data import (
    read_articles,
)
from benchmarks.measurement import time_call, time_command
from benchmarks.options import Options
from benchmarks.tables import print_timing

PEER = "spaCy's blank tokenizer, one process, by paragraphs"
MAX_UNSPACED = 200  # characters; docs/reading.md says that a longer run is split


def run_benchmark(options: Options) -> None:
    with tempfile.TemporaryDirectory(dir=options.work_directory) as directory:
        seconds, peak = time_command("index", *options.parts, "-o", directory)
        corpus = gw.Corpus.load(directory)
        peer_seconds, differing = compare_tokens(corpus, read_articles(options.parts))
    overlong_count = sum(max(map(len, text.split())) > MAX_UNSPACED for text in differing)
    note = (
        f"peak {peak}; the tokens of {len(differing):,} of {corpus.n_documents:,} articles differ, "
        f"{overlong_count} of them with an overlong unspaced run"
    )
    print_timing(f"`graphwsd index`, {corpus.n_tokens:,} tokens", seconds, PEER, peer_seconds, note)


def compare_tokens(corpus: gw.Corpus, texts: Iterable[str]) -> tuple[float, list[str]]:
    """Return the seconds spent in spaCy's tokenizer, and the texts whose tokens are not the corpus's."""
    tokenizer, tokens, seconds, differing = spacy.blank("en").tokenizer, corpus.tokens, 0.0, []
    for index, text in enumerate(texts):
        paragraphs = text.split("\n")
        docs, article_seconds = time_call(partial(list, tokenizer.pipe(paragraphs)))
        seconds += article_seconds
        expected = np.vstack(
            [doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).reshape(-1, 3) for doc in docs]
        ).astype(int)
        origins = np.cumsum([0, *(len(paragraph) + 1 for paragraph in paragraphs)])
        expected[:, 0] += np.repeat(origins[:-1], [len(doc) for doc in docs])
        positions = np.arange(*tokens.document_starts[index : index + 2])
        actual = np.column_stack(
            [tokens.compute_document_offsets(positions), tokens.token_lengths[positions]]
        )
        if not np.array_equal(actual, expected[expected[:, 2] == 0, :2]):
            differing.append(text)
    return seconds, differing
