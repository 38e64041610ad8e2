"""The command line: one module per command, with heavy imports deferred until a command runs."""

from graphwsd.cli.main import main

__all__ = ["main"]
