"""From raw text to the senses of ten words, against spaCy, word2vec and Chinese Whispers."""

from functools import partial

import graphwsd as gw
from benchmarks.data import TEN_WORDS, ensure_corpus, ensure_text_directory
from benchmarks.measurement import time_call, time_command, time_gensim_peer
from benchmarks.options import Options
from benchmarks.tables import print_timing

PEER = "spaCy, gensim word2vec and chinese-whispers, all cores"


def run_benchmark(options: Options) -> None:
    time_command("induce", "sample", "bank")  # compiles the kernels
    texts = ensure_text_directory(options)
    seconds, peak = time_command("induce", texts, *TEN_WORDS)
    _, peer_seconds, peer_peak = time_gensim_peer("count_senses", texts, options.work_directory, *TEN_WORDS)
    note = f"peak {peak}, against {peer_peak}"
    print_timing("Raw text to the senses of ten words", seconds, PEER, peer_seconds, note)

    corpus = gw.Corpus.load(path := ensure_corpus(options))
    gw.induce(corpus, "bank")  # builds the models
    for word in ("pitch", "line"):
        _, seconds = time_call(partial(gw.induce, corpus, word))
        print_timing(f"A further word in Python: {word}, {corpus.count(word):,} usages", seconds)
    seconds, peak = time_command("induce", path, "pitch")
    print_timing("A further word on the command line: pitch", seconds, note=f"peak {peak}")
