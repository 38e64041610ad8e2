"""How time and memory grow with the text: reading it, saving the corpus, and finding ten words' senses."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import graphwsd as gw
from benchmarks.data import TEN_WORDS, read_articles
from benchmarks.measurement import time_call, time_command, time_in_new_process
from benchmarks.options import Options
from benchmarks.tables import print_timing

MAX_RARE_COUNT = 2


def run_benchmark(options: Options) -> None:
    time_command("induce", "sample", "bank")  # compiles the kernels
    parts = options.parts
    inputs = {
        "every tenth article": list(islice(read_articles(parts), 0, None, 10)).copy,
        "all articles": partial(read_articles, parts),
    }
    if options.copy_count > 1:
        name = f"{options.copy_count} varied copies, their generation included"
        inputs[name] = partial(generate_varied_copies, parts, find_rare_words(parts), options.copy_count)
    for name, read_texts in inputs.items():
        note, seconds, peak = time_in_new_process(index_and_induce, read_texts, options.work_directory)
        job = f"Text to a saved corpus and ten words' senses: {name}"
        print_timing(job, seconds, note=f"{note}; peak {peak}")


def index_and_induce(read_texts: Callable[[], Iterable[str]], work_directory: Path) -> str:
    with tempfile.TemporaryDirectory(dir=work_directory) as path:
        _, seconds = time_call(lambda: gw.Corpus.from_texts(read_texts()).save(path))
        corpus = gw.Corpus.load(path)
        gw.induce(corpus, TEN_WORDS)
        return (
            f"{corpus.n_tokens:,} tokens of {len(corpus.tokens.types):,} types, saved after {seconds:.0f} s"
        )


def find_rare_words(paths: list[Path]) -> list[str]:
    counts = Counter(word for text in read_articles(paths) for word in text.split(" "))
    return [word for word, count in counts.items() if count <= MAX_RARE_COUNT and word.isalpha()]


def generate_varied_copies(paths: list[Path], rare_words: list[str], copy_count: int) -> Iterator[str]:
    """Yield the articles `copy_count` times, with a suffix on `rare_words` so that the vocabulary grows."""
    yield from read_articles(paths)
    for index in range(copy_count - 1):
        suffix = str(index).translate(str.maketrans("0123456789", "abcdefghij"))
        variants = {word: f"{word}z{suffix}" for word in rare_words}
        for text in read_articles(paths):
            yield " ".join([variants.get(word, word) for word in text.split(" ")])
