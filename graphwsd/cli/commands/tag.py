"""Tag the usages in new text with saved senses."""

import json
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

import graphwsd as gw
from graphwsd.cli.options import (
    add_file_arguments,
    add_worker_arguments,
    connect_cluster,
    load_corpus,
    resolve_corpus_path,
)
from graphwsd.cli.output_paths import check_output_file
from graphwsd.cli.terminal import decode_argument, format_concordance
from graphwsd.display.concordance import collapse_whitespace
from graphwsd.errors import GraphWsdWarning, InputError
lazy from graphwsd.corpus.diagnostics import describe_left_out
lazy from graphwsd.corpus.document import Document
lazy from graphwsd.corpus.readers import read_documents
lazy from graphwsd.corpus.readers.plain_text import read_standard_input
lazy from graphwsd.fileio.storage import has_saved_data
lazy from graphwsd.senses.tagging.tag import Tags


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("senses", metavar="SENSES", help="a directory saved by `graphwsd induce -o`")
    parser.add_argument(
        "paths", nargs="*", metavar="TEXTS", help="files, directories or a saved corpus (default: stdin)"
    )
    parser.add_argument("-t", "--text", type=decode_argument, help="tag this text")
    parser.add_argument("--guess", action="store_true", help="always output the best-scoring sense")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each tag")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write the text with its sense ids: .txt, .jsonl or .conllu"
    )
    parser.add_argument("--output-format", metavar="NAME", help="with -o: text, jsonl or conllu")
    parser.add_argument("--subsenses", action="store_true", help="with -o: write sub-sense ids in plain text")
    parser.add_argument(
        "--pipeline", metavar="PATH", help="the senses' spaCy pipeline, if it is not a package"
    )
    add_file_arguments(parser)
    add_worker_arguments(parser)


def run(options: Namespace) -> None:
    _check_output(options)
    inventory = gw.Inventory.load(options.senses, trusted_pipeline=options.pipeline)
    left_out: dict[str, str] = {}
    with connect_cluster(options):
        texts = _open_texts(options, left_out)
        settings = {"abstain": not options.guess, "n_jobs": options.jobs}
        if options.output:
            settings |= {"format": options.output_format, "subsenses": options.subsenses}
            inventory.write_tagged(texts, options.output, **settings)
        else:
            for index, tags in enumerate(inventory.tag_all(texts, **settings)):
                lines = _format_json_lines(index, tags) if options.json else map(_format_tag, tags)
                sys.stdout.write("".join(f"{line}\n" for line in lines))
    if left_out:
        warnings.warn(describe_left_out(left_out), GraphWsdWarning, stacklevel=1)


def _check_output(options: Namespace) -> None:
    if not options.output:
        if options.output_format or options.subsenses:
            raise InputError("--output-format and --subsenses apply to tagged text. Add -o FILE.")
    elif options.json:
        raise InputError("--json prints tags, and -o writes tagged text. For JSON Lines, use -o FILE.jsonl.")
    else:
        reads_stdin = options.text is None and options.paths in ([], ["-"])
        inputs = ["/dev/stdin"] if reads_stdin else map(resolve_corpus_path, options.paths)
        check_output_file("-o", options.output, [*inputs, options.pipeline])


def _open_texts(options: Namespace, left_out: dict[str, str]) -> Iterable[str | Document] | gw.Corpus:
    if options.text is not None:
        if options.paths:
            raise InputError("Both --text and files were given. Pass one or the other.")
        return [options.text]
    if options.paths in ([], ["-"]):
        if options.format not in (None, "text", "txt"):
            raise InputError(
                f"Standard input is read as plain text. Pass a file for --format {options.format}."
            )
        return read_standard_input(options.encoding)
    if len(options.paths) == 1 and has_saved_data(options.paths[0]):
        return load_corpus(options.paths[0], options)
    paths = list(map(resolve_corpus_path, options.paths))
    return read_documents(
        paths,
        format=options.format,
        text_field=options.text_field,
        encoding=options.encoding,
        left_out=left_out,
    )


def _format_json_lines(document_index: int, tags: Tags) -> Iterator[str]:
    """Yield a record for each tag. The offsets in a part of a long file count from the start of the file."""
    metadata = tags.metadata
    location = {"document": document_index, "source": metadata.get("source")}
    location |= {name: metadata[name] for name in ("id", "part") if name in metadata}
    offset = metadata.get("part_offset") if "part" in metadata else None
    offset = offset if isinstance(offset, int) else 0
    for tag in tags:
        yield json.dumps(location | tag.to_dict() | {"start": offset + tag.start, "end": offset + tag.end})


def _format_tag(tag: gw.Tag) -> str:
    prediction = f"{tag.sense} ({tag.label})" if tag.sense else f"{tag.word}: {tag.status}"
    columns = [
        prediction,
        f"{tag.confidence:.2f}",
        ", ".join(tag.evidence),
        format_concordance(tag.text, tag.start, tag.end),
    ]
    return "\t".join(map(collapse_whitespace, columns))
