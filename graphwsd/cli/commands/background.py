"""Fit a background model on a large corpus, or convert pretrained vectors, for use with --background."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import graphwsd as gw
from graphwsd.cli.options import CORPUS_HELP, add_reading_arguments, connect_cluster, open_corpus
lazy from graphwsd.contexts.background import FORMAT_VERSION
lazy from graphwsd.fileio.storage import check_destination


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("corpus", nargs="?", metavar="CORPUS", help=CORPUS_HELP)
    source.add_argument(
        "--pretrained",
        metavar="MODEL",
        help="a hub id such as minishlab/potion-base-8M, a model's directory, or a word2vec or fastText file",
    )
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="BACKGROUND", help="the directory to save to"
    )
    add_reading_arguments(parser)


def run(options: Namespace) -> None:
    check_destination(options.output, "background", FORMAT_VERSION)
    if options.pretrained is not None:
        background = gw.BackgroundModel.from_pretrained(options.pretrained, language=options.language or "en")
    else:
        with connect_cluster(options):
            background = gw.BackgroundModel.fit(open_corpus(options.corpus, options), n_jobs=options.jobs)
    background.save(options.output)
    print(f"Saved a background of {len(background.vocabulary):,} terms to {options.output}")
