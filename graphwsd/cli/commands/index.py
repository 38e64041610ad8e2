"""Annotate texts once, and save them as a corpus."""

import json
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

import graphwsd as gw
from graphwsd.cli.options import (
    add_reading_arguments,
    connect_cluster,
    get_reading_options,
    open_corpus,
    resolve_corpus_path,
)
from graphwsd.cli.terminal import print_message
lazy from graphwsd.corpus.column_store import FORMAT_VERSION
lazy from graphwsd.corpus.deduplication import append_new_documents
lazy from graphwsd.fileio.storage import check_destination, has_saved_data, lock_destination


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="TEXTS", help="files or directories")
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="CORPUS", help="the directory to save to"
    )
    parser.add_argument(
        "--append", action="store_true", help="add the new documents to the corpus saved there"
    )
    parser.add_argument("--json", action="store_true", help="print the corpus's size as JSON")
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    output = options.output.expanduser().resolve()
    check_destination(options.output, "corpus", FORMAT_VERSION)
    checkpoints = output.with_name(f".{output.name}.shards")  # survives an interruption, to resume from
    # The lock spans the load and the save, so that concurrent appends keep each other's documents.
    with lock_destination(output, lambda: print_message(f"waiting for another run to save {options.output}")):
        reading_options = get_reading_options(options)
        previous = open_corpus(options.output, options) if options.append and has_saved_data(output) else None
        if previous is not None:
            previous.verify()
            reading_options |= {"language": previous.language, "pipeline": previous.annotator.pipeline}
        with connect_cluster(options):
            paths = list(map(resolve_corpus_path, options.paths))
            corpus = gw.Corpus.read(paths, checkpoints=checkpoints, **reading_options)
        corpus = corpus if previous is None else append_new_documents(previous, corpus)
        if corpus is not previous:
            corpus.save(output)
        shutil.rmtree(checkpoints, ignore_errors=True)

    sizes = {
        unit: getattr(corpus, f"n_{unit}") for unit in ("tokens", "sentences", "documents", "blank_documents")
    }
    if options.json:
        print(json.dumps({"path": str(options.output), **sizes, "left_out": corpus.left_out}))
    else:
        summary = ", ".join(f"{size:,} {unit.replace('_', ' ')}" for unit, size in sizes.items() if size)
        print(f"Saved {summary} to {options.output}")
