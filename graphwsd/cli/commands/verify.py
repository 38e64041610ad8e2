"""Check every file of a saved corpus, inventory or background model against its checksum."""

import sys
from argparse import ArgumentParser, Namespace

import graphwsd as gw
lazy from graphwsd.corpus.column_store import ColumnStore
lazy from graphwsd.fileio import storage


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="DIRECTORY", help="a directory that graphwsd saved")


def run(options: Namespace) -> None:
    kind = storage.get_saved_kind(options.path) or "corpus"
    if kind == "corpus":
        store = ColumnStore.load(options.path)
        store.verify_once()
        checksums = store.checksums
    else:
        checksums = storage.load_saved(options.path, kind, sys.maxsize, lambda saved: saved.checksums)
        if not checksums:
            gw.Inventory.load(options.path)
    if checksums:
        print(f"{options.path}: all {len(checksums)} files of the {kind} match their checksums.")
    else:
        print(f"{options.path}: the {kind} is consistent, but has no checksums. Save it again to add them.")
