"""List the words most similar to some words, and their shared contexts."""

import json
import warnings
from argparse import ArgumentParser, Namespace
from typing import Any

import graphwsd as gw
from graphwsd.cli.options import (
    CORPUS_HELP,
    add_reading_arguments,
    connect_cluster,
    open_corpus,
    resolve_corpus_path,
)
from graphwsd.cli.output_paths import check_output_file
from graphwsd.cli.terminal import decode_argument
from graphwsd.display.concordance import collapse_whitespace
from graphwsd.errors import GraphWsdWarning, InputError, UnknownWordError
from graphwsd.validation import check_choice, check_integer
lazy from graphwsd.similarity import MEASURES, Thesaurus

SHARED_CONTEXT_COUNT = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help=CORPUS_HELP)
    parser.add_argument(
        "words",
        nargs="*",
        type=decode_argument,
        metavar="WORD",
        help="such as plant, or plant.v for the verb",
    )
    parser.add_argument(
        "-k", type=int, default=10, metavar="N", help="neighbours for each word (default: 10)"
    )
    parser.add_argument("-m", "--measure", default="lin", help="such as cosine or jaccard (default: lin)")
    parser.add_argument(
        "--contexts", choices=["dependency", "window"], help="default: dependency if the corpus is parsed"
    )
    parser.add_argument("--tree", action="store_true", help="arrange the neighbours as a similarity tree")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each word")
    parser.add_argument("-o", "--output", metavar="FILE", help="write the whole thesaurus as JoBimText")
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    if not options.words and not options.output:
        raise InputError("Pass at least one WORD, or -o FILE for the whole thesaurus.")
    check_choice("measure", options.measure, MEASURES)
    check_integer("k", options.k, minimum=0)
    if options.output:
        check_output_file("-o", options.output, [resolve_corpus_path(options.corpus), options.pipeline])
    with connect_cluster(options):
        corpus = open_corpus(options.corpus, options)
        thesaurus = Thesaurus.build(corpus, options.measure, contexts=options.contexts, n_jobs=options.jobs)
    if options.output:
        thesaurus.write(options.output)
    for word in _resolve_entries(thesaurus, options.words):
        if options.json:
            print(json.dumps(_build_record(thesaurus, word, options.k)))
        elif options.tree:
            print(thesaurus.tree(word, options.k))
        else:
            print(*_format_record(_build_record(thesaurus, word, options.k)), sep="\n")


def _resolve_entries(thesaurus: gw.similarity.Thesaurus, words: list[str]) -> list[str]:
    """Return the entries of `words`. Warn for each word without one, and raise if none has one."""
    entries, reasons = [], []
    for word in words:
        try:
            entries.append(thesaurus.entry(word))
        except UnknownWordError as error:
            reasons.append(str(error))
    if reasons and not entries:
        raise UnknownWordError(" ".join(reasons))
    for reason in reasons:
        warnings.warn(reason, GraphWsdWarning, stacklevel=1)
    return entries


def _build_record(thesaurus: gw.similarity.Thesaurus, word: str, k: int) -> dict[str, Any]:
    parents = {node.word: parent.word for node, parent, _ in thesaurus.tree(word, k).walk() if parent}
    neighbors = [
        {
            "word": neighbor,
            "score": score,
            "parent": parents[neighbor],
            "shared": [
                context[:2] for context in thesaurus.shared_contexts(word, neighbor, SHARED_CONTEXT_COUNT)
            ],
        }
        for neighbor, score in thesaurus.neighbors(word, k)
    ]
    return {"word": word, "measure": thesaurus.measure, "contexts": thesaurus.source, "neighbors": neighbors}


def _format_record(record: dict[str, Any]) -> list[str]:
    width = max((len(neighbor["word"]) for neighbor in record["neighbors"]), default=0)
    lines = [f"{collapse_whitespace(record['word'])} ({record['measure']}, {record['contexts']} contexts)"]
    for neighbor in record["neighbors"]:
        shared = collapse_whitespace(", ".join(map(" ".join, neighbor["shared"])))
        lines.append(f"  {collapse_whitespace(neighbor['word']):{width}}  {neighbor['score']:.3f}  {shared}")
    return lines
