"""Parse the arguments, run the command, and report any error as one message."""

import argparse
import io
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from graphwsd.cli import commands
from graphwsd.cli.terminal import print_message
from graphwsd.errors import GraphWsdError

INTERRUPT_STATUS = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments` (default: `sys.argv[1:]`), and return its exit status."""
    options = _build_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings(), ExitStack() as options.exit_stack:
            warnings.showwarning = lambda message, *_: print_message(f"warning: {message}")
            options.run(options)
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (GraphWsdError, OSError) as error:
        print_message(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        print_message("interrupted")
        return INTERRUPT_STATUS
    return 0


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="graphwsd",
        description="Find the senses that words have in a corpus, and tag new usages with them.",
        epilog="Try: graphwsd induce sample jaguar bank",
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for info in pkgutil.iter_modules([str(Path(commands.__file__).parent)]):
        command = import_module(f"{commands.__name__}.{info.name}")
        subparser = subparsers.add_parser(info.name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
