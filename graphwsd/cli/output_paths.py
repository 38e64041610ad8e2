"""Check a command's output files before it starts to work."""

from collections.abc import Iterable
from pathlib import Path

from graphwsd.fileio.input_protection import check_not_input
from graphwsd.fileio.output import check_output


def check_output_file(
    option: str, path: str, protected_paths: Iterable[str | Path | None], *, creates_parents: bool = False
) -> None:
    """Raise unless `path` is writable, and is neither one of `protected_paths` nor a file under one.

    Args:
        option: The option that names `path`, for the message.
        path: The file that the command will write.
        protected_paths: The files and directories that the command reads or saves. None is ignored.
        creates_parents: Whether the writer creates missing parent directories.
    """
    check_not_input(option, path, protected_paths)
    if Path(path).expanduser().parent.exists() or not creates_parents:
        check_output(path)
