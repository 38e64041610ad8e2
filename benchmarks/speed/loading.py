"""The start-up time of the command line, and the time to load corpora and inventories."""

import tempfile
from functools import partial
from pathlib import Path

import graphwsd as gw
from benchmarks.data import ensure_corpus, ensure_vocabulary_inventory
from benchmarks.measurement import time_call, time_command
from benchmarks.options import Options
from benchmarks.tables import print_timing

SENTENCE = "We fished from the muddy bank."


def run_benchmark(options: Options) -> None:
    print_timing("`graphwsd --help`", min(time_command("--help")[0] for _ in range(5)))
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for state in ("compilation included", "compiled"):
            seconds, peak = time_command("induce", "sample", "jaguar", "bank", NUMBA_CACHE_DIR=name)
            print_timing(f"`graphwsd induce sample jaguar bank`, {state}", seconds, note=f"peak {peak}")

        sample = gw.Corpus.sample()
        sample.save(directory / "corpus")
        inventory = gw.induce(sample, ["bank", "jaguar"])
        inventory.save(directory / "senses")
        inventory.tag(SENTENCE)  # loads the libraries and the kernels
        for path in (directory / "corpus", ensure_corpus(options)):
            corpus, seconds = time_call(partial(gw.Corpus.load, path))
            note = f"first lookup {time_call(partial(corpus.count, 'bank'))[1]:.2g} s"
            print_timing(f"Load a corpus of {corpus.n_tokens:,} tokens", seconds, note=note)
        for path in (directory / "senses", ensure_vocabulary_inventory(options)):
            inventory, seconds = time_call(partial(gw.Inventory.load, path))
            note = f"first tag {time_call(partial(inventory.tag, SENTENCE))[1]:.2g} s"
            print_timing(f"Load the senses of {len(inventory):,} words", seconds, note=note)
