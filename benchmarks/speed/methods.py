"""Every method on the sample and on Wikipedia. Those that need a parse get parsed text."""

from functools import partial

import graphwsd as gw
from benchmarks.data import (
    PIPELINE,
    TEN_WORDS,
    copy_without_models,
    ensure_corpus,
)
from benchmarks.measurement import time_call
from benchmarks.options import Options
from benchmarks.tables import print_timing

SAMPLE_WORDS = ["bank", "plant", "mouse", "bass", "crane", "jaguar"]


def run_benchmark(options: Options) -> None:
    with (
        copy_without_models(ensure_corpus(options)) as plain_path,
        copy_without_models(ensure_corpus(options, parsed=True)) as parsed_path,
    ):
        plain, parsed = gw.Corpus.load(plain_path), gw.Corpus.load(parsed_path)
        for corpus in (plain, parsed):
            _, seconds = time_call(partial(gw.lsa.LsaSpace.fit, corpus))
            print_timing(f"The LSA space that all methods share, {corpus.n_tokens:,} tokens", seconds)
        for method in gw.methods.named_methods():
            pipeline = find_required_pipeline(method)
            time_method(method, gw.Corpus.sample(pipeline=pipeline), SAMPLE_WORDS)
            time_method(method, parsed if pipeline else plain, TEN_WORDS)


def find_required_pipeline(method: str) -> str | None:
    """Return PIPELINE if `method` fails without a parse. This also loads its libraries and kernels."""
    try:
        gw.induce(gw.Corpus.sample(), "bank", method)
    except gw.GraphWsdError:
        gw.induce(gw.Corpus.sample(pipeline=PIPELINE), "bank", method)
        return PIPELINE
    return None


def time_method(method: str, corpus: gw.Corpus, words: list[str]) -> None:
    induce = partial(gw.induce, corpus, words, method)
    (_, first_seconds), (_, cached_seconds) = time_call(induce), time_call(induce)
    job = f"{method}: {len(words)} words, {corpus.n_tokens:,} tokens, with any model not yet built"
    print_timing(
        job, first_seconds, note=f"{cached_seconds / len(words):.3g} s a word once the models are built"
    )
