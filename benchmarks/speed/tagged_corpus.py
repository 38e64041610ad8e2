"""Writing Wikipedia with the senses of every known word, against spaCy's blank tokenizer alone."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import graphwsd as gw
from benchmarks.data import ensure_corpus, ensure_vocabulary_inventory, read_articles
from benchmarks.measurement import time_call, time_in_new_process
from benchmarks.options import Options
from benchmarks.tables import print_timing

PEER = "spaCy's blank tokenizer alone"
EXTENSIONS = ("txt", "jsonl", "conllu")
SENTENCE = "We fished from the muddy bank of the river in the early spring, near the old city."


def run_benchmark(options: Options) -> None:
    inventory_path, corpus_path = ensure_vocabulary_inventory(options), ensure_corpus(options)
    (_, peer_seconds), _, _ = time_in_new_process(time_tokenizer, options.parts)
    jobs = [(f"saved corpus to .{extension}", corpus_path, extension) for extension in EXTENSIONS]
    jobs.append(("raw text to .txt", options.parts, "txt"))
    for job, source, extension in jobs:
        (byte_count, seconds), _, peak = time_in_new_process(
            time_writer, inventory_path, source, extension, 1
        )
        note = f"{seconds / peer_seconds:.2f} times its time; {byte_count / 1e6:,.0f} MB; peak {peak}"
        print_timing(f"inventory.write_tagged, {job}, CPU time", seconds, PEER, peer_seconds, note)

    quarter = options.parts[: max(1, len(options.parts) // 4)]
    for paths in (quarter, options.parts):  # memory is constant if the two peaks are equal
        (_, seconds), _, peak = time_in_new_process(time_writer, inventory_path, paths, "txt", -1)
        print_timing(f"The same from {len(paths)} files of raw text, all cores", seconds, note=f"peak {peak}")


def time_writer(
    inventory_path: Path, source: Path | list[Path], extension: str, n_jobs: int
) -> tuple[int, float]:
    """Return the size of the output, and the seconds: of CPU time with one job, and otherwise elapsed."""
    inventory = gw.Inventory.load(inventory_path)
    corpus = gw.Corpus.load(source) if isinstance(source, Path) else read_articles(source)
    with tempfile.TemporaryDirectory(dir=inventory_path.parent) as directory:
        path = Path(directory) / f"tagged.{extension}"
        inventory.write_tagged([SENTENCE], path)  # loads the kernels
        measure = measure_cpu_time if n_jobs == 1 else time_call
        _, seconds = measure(lambda: inventory.write_tagged(corpus, path, n_jobs=n_jobs))
        return path.stat().st_size, seconds


def time_tokenizer(paths: list[Path]) -> tuple[int, float]:
    """Return the token count and CPU seconds of the tokenizer on paragraphs, which is its fastest input."""
    import spacy

    tokenizer = spacy.blank("en").tokenizer
    paragraphs = [line for text in read_articles(paths) for line in text.splitlines()]
    return measure_cpu_time(lambda: sum(len(tokenizer(paragraph)) for paragraph in paragraphs))


def measure_cpu_time[Result](function: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return function(), time.process_time() - start
