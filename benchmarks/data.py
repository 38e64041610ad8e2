"""The texts, corpora and data sets that topics share. The work directory caches the corpora."""

import gzip
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

lazy from spacy.lang.en import STOP_WORDS

import graphwsd as gw
from benchmarks.measurement import time_call
from benchmarks.options import Options
from benchmarks.tables import print_timing

PIPELINE = "en_core_web_sm"
TEN_WORDS = ["bank", "plant", "mouse", "bass", "crane", "spring", "cell", "jaguar", "mercury", "palm"]
VOCABULARY_SIZE = 10_000
PARSED_PARTS = slice(0, 24, 3)  # just over ten million words, from across the alphabet


def read_articles(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in lines)


def read_paragraphs(options: Options, count: int) -> list[str]:
    """Return the first `count` paragraphs of over 20 words, with single spaces between words."""
    lines = (line for article in read_articles(options.parts) for line in article.split("\n"))
    # spaCy makes a token of any other whitespace, and a corpus does not, so their parses would differ.
    return list(islice((" ".join(line.split()) for line in lines if line.count(" ") >= 20), count))


def read_wsi_dataset(options: Options, name: str) -> gw.evaluation.Dataset:
    return gw.evaluation.read_dataset(options.data_directory / "wsi" / f"{name}.jsonl.gz")


def get_gold_label(dataset: gw.evaluation.Dataset, usage: gw.Usage) -> str:
    return next(iter(dataset.gold[usage.target][usage.id]))


def ensure_corpus(options: Options, parsed: bool = False) -> Path:
    """Return the path of the saved Wikipedia corpus, which has only PARSED_PARTS if `parsed`."""
    path = options.work_directory / ("parsed.corpus" if parsed else "wiki.corpus")
    if not path.exists():
        parts, pipeline = (options.parts[PARSED_PARTS], PIPELINE) if parsed else (options.parts, None)
        corpus, seconds = time_call(lambda: gw.Corpus.read(parts, pipeline=pipeline))
        print_timing(f"{'Parse' if parsed else 'Read'} {corpus.n_tokens:,} tokens", seconds)
        corpus.save(path)
    return path


def load_wikipedia(options: Options, parsed: bool = False) -> gw.Corpus:
    return gw.Corpus.load(ensure_corpus(options, parsed))


@contextmanager
def copy_without_models(corpus_path: Path) -> Iterator[Path]:
    """Yield the path of a temporary copy of a saved corpus, with an empty model cache."""
    with tempfile.TemporaryDirectory(dir=corpus_path.parent) as directory:
        ignore = shutil.ignore_patterns("cache")
        yield shutil.copytree(corpus_path, Path(directory) / "copy", copy_function=os.link, ignore=ignore)


def list_frequent_words(corpus: gw.Corpus, count: int) -> list[str]:
    """Return the `count` most frequent alphabetic lemmas that are not English stop words."""
    words = (word for word, _ in corpus.word_counts().most_common())
    return list(islice((word for word in words if word.isalpha() and word not in STOP_WORDS), count))


def ensure_vocabulary_inventory(options: Options) -> Path:
    """Return the path of the saved senses of the VOCABULARY_SIZE most frequent words."""
    path = options.work_directory / "usage-graph.senses"
    if not path.exists():
        corpus = load_wikipedia(options)
        gw.induce(corpus, list_frequent_words(corpus, options.scale_size(VOCABULARY_SIZE))).save(path)
    return path


def ensure_text_directory(options: Options) -> Path:
    """Return a directory that holds `options.parts` and no other file."""
    if options.parts == options.all_parts:
        return options.data_directory / "enwiki"
    directory = options.work_directory / "enwiki"
    directory.mkdir(exist_ok=True)
    for path in options.parts:
        shutil.copyfile(path, directory / path.name)
    return directory
