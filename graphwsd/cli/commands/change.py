"""Find which words changed meaning in dated text, when, and how."""

from argparse import ArgumentParser, Namespace
from itertools import islice
from math import ceil, isnan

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
    print_styled,
    print_wrapped,
    style_text,
)
lazy from graphwsd.methods.induction import DEFAULT_METHOD
lazy from graphwsd.senses.comparison.changes import STABLE, SenseChange, WordChange, format_trend

_BARS = "_▁▂▃▄▅▆▇█"  # the first is a share of 0
_BARS_PER_LINE = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help=CORPUS_HELP)
    parser.add_argument("words", nargs="*", metavar="WORD", help="default: every frequent content word")
    parser.add_argument(
        "--by", default="year", metavar="FIELD", help="a field of numbers or dates (default: year)"
    )
    parser.add_argument(
        "--bins",
        help="a count; century, decade, year, quarter, month or day; or, with commas, the periods' edges or "
        "the field's values in order (default: from the data)",
    )
    parser.add_argument("-m", "--method", metavar="NAME", help=f"{METHOD_HELP} (default: usage-graph)")
    parser.add_argument(
        "--min-count", type=int, default=50, metavar="N", help="with no WORD: skip rarer words"
    )
    parser.add_argument(
        "--top", type=int, default=20, metavar="N", help="with no WORD: print N (default: 20)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--html", metavar="FILE", help="write a report to browse offline")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each word")
    add_background_option(parser)
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    method = parse_method(options.method or DEFAULT_METHOD)
    if options.html:
        protected = [resolve_corpus_path(options.corpus), options.pipeline, options.background]
        check_output_file("--html", options.html, protected, creates_parents=True)
    with connect_cluster(options):
        changes = gw.detect_change(
            open_corpus(options.corpus, options),
            list(map(decode_argument, options.words)) or None,
            options.by,
            _parse_bins(options.bins),
            options.background,
            method=method,
            min_count=options.min_count,
            random_state=options.seed,
            n_jobs=options.jobs,
        )
    if options.html:
        gw.display.write_report(changes, options.html)
    if options.json:
        frame = changes.to_frame().assign(senses=[word.to_records() for word in changes.values()])
        print(frame.to_json(orient="records", lines=True), end="")
        return
    print_wrapped(
        f"{changes.headline}. General drift reaches a score of {changes.baseline:.2f}. A bar is a sense's "
        "share in one period; a dot means no usage."
    )
    for word in islice(changes.values(), None if options.words else max(options.top, 0)):
        _print_word(word)


def _parse_bins(text: str | None) -> int | str | list[str] | None:
    if text is None:
        return None
    return int(text) if text.isdecimal() else decode_argument(text).split(",") if "," in text else text


def _print_word(word: WordChange) -> None:
    print()
    print_styled(style_text(word.heading, BOLD), hanging_indent=2)
    for sense in word.senses:
        print_wrapped(sense.label, 2, f"{sense.id}  ")
        print_wrapped(f"{_format_bars(sense)} {format_trend(sense)}", 4)
        name, attestation = ("last", sense.last) if sense.lost else ("first", sense.first)
        if attestation and word.changed and sense.trend != STABLE:
            print_example(attestation.usage, 4, f"{name}, {attestation.date}: ")


def _format_bars(sense: SenseChange) -> str:
    shares = [side.share for side in sense.sides.values()]
    bars = "".join("·" if isnan(share) else _BARS[ceil(share * (len(_BARS) - 1))] for share in shares)
    return " ".join(bars[start : start + _BARS_PER_LINE] for start in range(0, len(bars), _BARS_PER_LINE))
