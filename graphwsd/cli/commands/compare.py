"""Compare the senses of words in two corpora, or in the groups of one."""

from argparse import ArgumentParser, Namespace
from math import isnan
from pathlib import Path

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
from graphwsd.cli.terminal import (
    BOLD,
    decode_argument,
    print_example,
    print_list,
    print_styled,
    print_wrapped,
    style_text,
)
from graphwsd.errors import InputError
lazy from graphwsd.methods.induction import DEFAULT_METHOD
lazy from graphwsd.senses.comparison.results import WordComparison

_MAX_DETAILED_GROUPS = 6


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s CORPUS OTHER [WORD ...] [options]\n       %(prog)s CORPUS [WORD ...] --by FIELD [options]"
    )
    parser.add_argument("corpus", metavar="CORPUS", help=CORPUS_HELP)
    parser.add_argument(
        "rest",
        nargs="*",
        metavar="OTHER, WORD",
        help="the second corpus, then words (default: all shared words)",
    )
    parser.add_argument("--by", metavar="FIELD", help="compare groups of CORPUS, such as by genre or author")
    parser.add_argument("-m", "--method", metavar="NAME", help=f"{METHOD_HELP} (default: usage-graph)")
    parser.add_argument(
        "--min-count", type=int, default=50, metavar="N", help="with no WORD: skip rarer words"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--examples", type=int, default=1, metavar="N", help="up to 3 for a sense in a group")
    parser.add_argument("--html", metavar="FILE", help="write a report to browse offline")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each sense and group")
    add_background_option(parser)
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    if not options.by and not options.rest:
        raise InputError(
            "There is nothing to compare with. Pass a second corpus, or --by and a metadata field."
        )
    method = parse_method(options.method or DEFAULT_METHOD)
    other, words = (None, options.rest) if options.by else (options.rest[0], options.rest[1:])
    if options.html:
        protected = [
            resolve_corpus_path(options.corpus),
            other and resolve_corpus_path(other),
            options.pipeline,
            options.background,
        ]
        check_output_file("--html", options.html, protected, creates_parents=True)
    with connect_cluster(options):
        comparison = gw.compare(
            open_corpus(options.corpus, options),
            None if other is None else open_corpus(other, options),
            list(map(decode_argument, words)) or None,
            by=options.by,
            names=_choose_corpus_names(options.corpus, other or ""),
            method=method,
            background=options.background,
            min_count=options.min_count,
            random_state=options.seed,
            n_jobs=options.jobs,
        )
    if options.html:
        gw.display.write_report(comparison, options.html)
    if options.json:
        print(comparison.to_frame().to_json(orient="records", lines=True), end="")
    else:
        for word in comparison.values():
            _print_word(word, options.examples)


def _choose_corpus_names(first: str, second: str) -> tuple[str, str]:
    """Return the shortest distinct names of the two corpus paths."""
    for names in [(Path(first).stem, Path(second).stem), (first, second)]:
        if all(names) and names[0] != names[1]:
            return names
    return "a", "b"


def _print_word(word: WordComparison, example_count: int) -> None:
    print_styled(style_text(word.heading, BOLD), hanging_indent=2)
    print_list("usages", (f"{count:,} in {group}" for group, count in word.n_usages.items()), 2)
    for sense in word.senses:
        print_wrapped(sense.label, 2, f"{sense.id}  ")
        is_long = len(sense.sides) > _MAX_DETAILED_GROUPS
        for group in word.differing_groups if is_long else sense.sides:
            print_wrapped(f"{group}: {sense.sides[group]}", 4)
            for example in sense.sides[group].examples[: max(example_count, 0)]:
                print_example(example, 6)
        if is_long:
            sides = sense.sides.items()
            print_list(
                "all", (f"{group} {side.share:.0%}" for group, side in sides if not isnan(side.share)), 4
            )
    print()
