"""Print a concordance of one sense in a corpus."""

import json
from argparse import ArgumentParser, Namespace

lazy from wcwidth import rjust

import graphwsd as gw
from graphwsd.cli.options import (
    CORPUS_HELP,
    add_file_arguments,
    add_worker_arguments,
    connect_cluster,
    load_corpus,
    open_corpus,
)
from graphwsd.cli.terminal import CONTEXT_CHARACTERS, decode_argument, print_message
from graphwsd.display.concordance import build_concordance_line, collapse_whitespace, format_citation
from graphwsd.validation import check_integer
lazy from graphwsd.fileio.storage import has_saved_data
lazy from graphwsd.senses.serialization import serialize_usage


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("senses", metavar="SENSES", help="a directory saved by `graphwsd induce -o`")
    parser.add_argument("corpus", metavar="CORPUS", help=CORPUS_HELP)
    parser.add_argument("sense", type=decode_argument, metavar="ID", help="such as bank.2, or bank.2a")
    parser.add_argument("-n", "--limit", type=int, metavar="N", help="at most N usages, evenly spread")
    parser.add_argument("--guess", action="store_true", help="include the usages whose sense is uncertain")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each usage")
    parser.add_argument(
        "--pipeline", metavar="PATH", help="the senses' spaCy pipeline, if it is not a package"
    )
    add_file_arguments(parser)
    add_worker_arguments(parser)


def run(options: Namespace) -> None:
    inventory = gw.Inventory.load(options.senses, trusted_pipeline=options.pipeline)
    sense = inventory.sense(options.sense)
    if options.limit is not None:
        check_integer("--limit", options.limit)
    with connect_cluster(options):
        corpus = _open_corpus(inventory, options)
    usages = inventory.find_usages(corpus, sense, options.limit, abstain=not options.guess)
    for usage in usages:
        print(
            json.dumps({"sense": sense.id} | serialize_usage(usage)) if options.json else _format_line(usage)
        )
    if not usages:
        print_message(f"{options.corpus} has no usage of {sense.id}.")


def _open_corpus(inventory: gw.Inventory, options: Namespace) -> gw.Corpus:
    """Load a saved corpus, or read raw text with the language and pipeline of the senses."""
    if has_saved_data(options.corpus):
        return load_corpus(options.corpus, options)
    annotator = inventory.annotator
    return open_corpus(
        options.corpus,
        Namespace(**vars(options) | {"language": annotator.language, "pipeline": annotator.pipeline}),
    )


def _format_line(usage: gw.Usage) -> str:
    """Return the usage in its context, aligned on the word, then a tab and its source."""
    before, form, after = build_concordance_line(usage.text, usage.start, usage.end, CONTEXT_CHARACTERS)
    citation = collapse_whitespace(format_citation(usage.source, usage.document))
    return f"{rjust(before, CONTEXT_CHARACTERS + 1)}[{form}]{after}\t{citation}"
