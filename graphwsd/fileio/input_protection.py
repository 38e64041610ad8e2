"""Refuse an output path that would replace an input."""

import os
from collections.abc import Iterable
from pathlib import Path

from graphwsd.errors import InputError

_REPORT_MARKER = b'<meta name="generator" content="graphwsd">'


def check_not_input(
    parameter: str, path: str | os.PathLike[str], input_paths: Iterable[str | Path | None]
) -> None:
    """Raise `InputError`, naming `parameter`, if `path` is one of `input_paths` or a file under one."""
    output = Path(path).expanduser()
    if output.exists() and not output.is_file() and not output.is_dir():
        return  # a pipe or a device has no content to lose
    for input_path in filter(None, input_paths):
        if _would_replace(output, Path(input_path).expanduser()):
            raise InputError(
                f"{parameter} {path} would overwrite data that is in use ({input_path}). Choose another path."
            )


def _would_replace(output: Path, protected: Path) -> bool:
    if not output.exists() or not protected.exists():
        return output.resolve() == protected.resolve()
    if output.samefile(protected):
        return True
    return protected.is_dir() and not _is_report(output) and _contains_file(protected, output)


def _is_report(file: Path) -> bool:
    """Return whether `file` is a report of an earlier run, which is never read as input."""
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return _REPORT_MARKER in stream.read(512)


def _contains_file(root: Path, file: Path) -> bool:
    """Return whether `file` is reachable from `root`, through any links."""
    visited = set()
    for directory, subdirectories, names in root.walk(follow_symlinks=True):
        if (resolved := directory.resolve()) in visited:
            subdirectories.clear()
        elif any((directory / name).exists() and file.samefile(directory / name) for name in names):
            return True
        visited.add(resolved)
    return False
