"""The options that the commands share: input files, annotation and workers."""

from argparse import ArgumentParser, Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import graphwsd as gw
from graphwsd.errors import InputError
from graphwsd.fileio.formats import FORMATS
lazy from graphwsd.fileio.storage import has_saved_data

CORPUS_HELP = 'a saved corpus, a file or directory of texts, or "sample"'


def add_reading_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading raw text")
    group.add_argument("--language", metavar="CODE", help="such as nl or ru (default: en)")
    group.add_argument(
        "--pipeline", metavar="NAME", help="a spaCy pipeline to parse with, such as en_core_web_sm"
    )
    add_file_arguments(group)
    add_worker_arguments(parser)


def add_background_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--background",
        metavar="PATH",
        help="for a small corpus: the output of `graphwsd background`, or a large corpus of its language",
    )


def add_file_arguments(parser: Any) -> None:
    parser.add_argument("--format", metavar="NAME", help=f"overrides the extension: {', '.join(FORMATS)}")
    parser.add_argument("--text-field", metavar="NAME", help="the column or JSON field that holds the text")
    parser.add_argument("--encoding", metavar="NAME", help="if not UTF-8, UTF-16 or Windows-1252")


def add_worker_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", type=int, default=-1, metavar="N", help="cores to use (default: all)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster with this scheduler")


def connect_cluster(options: Namespace) -> AbstractContextManager:
    return gw.cluster(options.scheduler) if options.scheduler else nullcontext()


def get_reading_options(options: Namespace) -> dict[str, Any]:
    names = ("language", "pipeline", "format", "text_field", "encoding")
    return {name: getattr(options, name) for name in names} | {"n_jobs": options.jobs}


def resolve_corpus_path(path: str) -> Path | str:
    """Return the sample corpus's path for "sample", unless a file has that name, and otherwise `path`."""
    return gw.corpus.sample_path() if path == "sample" and not Path(path).exists() else path


def open_corpus(path: str, options: Namespace) -> gw.Corpus:
    """Load the corpus saved at `path`, or read the raw text there."""
    if not has_saved_data(path):
        return gw.Corpus.read(resolve_corpus_path(path), **get_reading_options(options))
    corpus = load_corpus(path, options)
    for name in ("language", "pipeline"):
        if getattr(options, name) not in (None, getattr(corpus.annotator, name)):
            raise InputError(
                f"{path} is already annotated, so --{name} cannot apply. Index the raw text again."
            )
    return corpus


def load_corpus(path: str, options: Namespace) -> gw.Corpus:
    """Load a saved corpus. Until the command ends, an exception that its damage causes names the damage."""
    corpus = gw.Corpus.load(path, trusted_pipeline=options.pipeline)
    options.exit_stack.enter_context(corpus.detect_damage())
    return corpus
