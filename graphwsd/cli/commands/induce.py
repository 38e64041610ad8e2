"""Find and print the senses of words."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

import graphwsd as gw
from graphwsd.cli.method_specification import METHOD_HELP, parse_method
from graphwsd.cli.options import (
    CORPUS_HELP,
    add_background_option,
    add_reading_arguments,
    connect_cluster,
    open_corpus,
    resolve_corpus_path,
)
from graphwsd.cli.output_paths import check_output_file
from graphwsd.cli.terminal import decode_argument
from graphwsd.errors import InputError
lazy from graphwsd.cli.entry_printer import print_entry
lazy from graphwsd.fileio.storage import check_destination
lazy from graphwsd.methods.induction import DEFAULT_METHOD
lazy from graphwsd.senses.serialization import FORMAT_VERSION, check_saved_edits


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help=CORPUS_HELP)
    parser.add_argument(
        "words",
        nargs="*",
        type=decode_argument,
        metavar="WORD",
        help='bank, plant.n, "hot dog" (default: all words)',
    )
    parser.add_argument("-m", "--method", metavar="NAME", help=f"{METHOD_HELP} (default: usage-graph)")
    parser.add_argument(
        "--granularity", type=float, metavar="0..1", help="from homonyms to fine senses (default: 0.5)"
    )
    parser.add_argument(
        "--min-count", type=int, default=50, metavar="N", help="with no WORD: skip rarer words"
    )
    add_background_option(parser)
    parser.add_argument("--previous", metavar="DIRECTORY", help="saved senses whose ids and edits to keep")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("-o", "--output", metavar="DIRECTORY", help="save the senses, for `graphwsd tag`")
    parser.add_argument("--overwrite", action="store_true", help="with -o: discard the edits saved there")
    parser.add_argument(
        "--metadata-fields",
        nargs="+",
        action="extend",
        metavar="FIELD",
        help="with -o: metadata to save beside the fields that cite an example",
    )
    parser.add_argument("--html", metavar="FILE", help="write a report to browse offline")
    parser.add_argument("--examples", type=int, default=2, metavar="N", help="examples to print for a sense")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    method = _build_method(options)
    previous = (
        gw.Inventory.load(options.previous, trusted_pipeline=options.pipeline) if options.previous else None
    )
    _check_outputs(options, previous)
    with connect_cluster(options):
        inventory = gw.induce(
            open_corpus(options.corpus, options),
            options.words or None,
            method,
            min_count=options.min_count,
            background=options.background,
            previous=previous,
            random_state=options.seed,
            n_jobs=options.jobs,
        )
    if options.output:
        inventory.save(options.output, overwrite=options.overwrite, metadata_fields=options.metadata_fields)
    if options.html:
        gw.display.write_report(inventory, options.html)
    if options.json:
        print(json.dumps(inventory.to_dict(metadata_fields=None), indent=1))
    else:
        for entry in inventory.values():
            print_entry(entry, max(options.examples, 0))


def _check_outputs(options: Namespace, previous: gw.Inventory | None) -> None:
    if options.html:
        protected = [
            resolve_corpus_path(options.corpus),
            options.previous,
            options.pipeline,
            options.output,
            options.background,
        ]
        check_output_file("--html", options.html, protected, creates_parents=True)
    if options.output:
        check_destination(options.output, "inventory", FORMAT_VERSION)
        if not options.overwrite:
            check_saved_edits(options.output, previous)
    elif options.overwrite or options.metadata_fields:
        raise InputError("--overwrite and --metadata-fields apply to saved senses. Add -o DIRECTORY.")


def _build_method(options: Namespace) -> gw.methods.Method:
    method: Any = parse_method(options.method or DEFAULT_METHOD)
    if options.granularity is None:
        return method
    if method.name != DEFAULT_METHOD:
        raise InputError(
            f"--granularity is a parameter of {DEFAULT_METHOD}, not of {method.name}. Remove one option."
        )
    return replace(method, granularity=options.granularity)
