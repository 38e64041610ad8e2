"""Write saved senses as a TEI Lex-0 dictionary, JSON, a table or vectors."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import graphwsd as gw
from graphwsd.cli.output_paths import check_output_file
from graphwsd.cli.terminal import decode_argument
from graphwsd.errors import InputError

# Each format's extensions, and the options that its `Inventory.write_*` method takes.
_FORMATS = {
    "tei": ((".xml", ".tei"), ("title",)),
    "json": ((".json",), ()),
    "table": ((".csv", ".tsv"), ("subsenses",)),
    "vectors": ((".vec",), ("subsenses", "words")),
    "sensegram": ((), ()),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("senses", metavar="SENSES", help="a directory saved by `graphwsd induce -o`")
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help=".xml (TEI Lex-0), .json, .csv, .tsv or .vec"
    )
    parser.add_argument("--format", choices=_FORMATS, help="overrides the extension")
    parser.add_argument("--title", type=decode_argument, help="tei: the title of the dictionary")
    parser.add_argument("--subsenses", action="store_true", help="table, vectors: add the sub-senses")
    parser.add_argument("--words", action="store_true", help="vectors: add the word vectors")
    parser.add_argument(
        "--pipeline", metavar="PATH", help="the senses' spaCy pipeline, if it is not a package"
    )


def run(options: Namespace) -> None:
    format = options.format or _infer_format(options.output)
    settings = {name: value for name in ("title", "subsenses", "words") if (value := getattr(options, name))}
    for name in settings:
        if name not in _FORMATS[format][1]:
            raise InputError(f"--{name} does not apply to the format {format!r}. Remove it.")
    check_output_file("-o", options.output, [options.pipeline])
    inventory = gw.Inventory.load(options.senses, trusted_pipeline=options.pipeline)
    getattr(inventory, f"write_{format}")(options.output, **settings)


def _infer_format(path: str) -> str:
    for format, (extensions, _) in _FORMATS.items():
        if Path(path).suffix.lower() in extensions:
            return format
    raise InputError(
        f"-o {path} must end in .xml, .json, .csv, .tsv or .vec. Or pass --format with one of "
        f"{', '.join(_FORMATS)}."
    )
