"""The atomic writer that every export uses."""

import os
import re
import stat
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO
lazy from compression import bz2, gzip, lzma, zstd

from graphwsd.errors import StorageError

MANIFEST = "graphwsd.json"
DATA_DIRECTORY = re.compile(r"data-[0-9a-f]{12}")
_COMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    ".bz2": lambda stream: bz2.open(stream, "wb"),
    ".xz": lambda stream: lzma.open(stream, "wb"),
    ".zst": lambda stream: zstd.open(stream, "wb"),
    ".zstd": lambda stream: zstd.open(stream, "wb"),
}


@contextmanager
def open_output(path: str | os.PathLike[str], *, compress: bool = False) -> Iterator[BinaryIO]:
    """Yield a binary stream whose content replaces the file at `path` if the block succeeds.

    A replaced file keeps its permissions. A pipe, a device or standard output is written directly.
    With `compress`, a name that ends in .gz, .bz2, .xz or .zst is compressed accordingly.

    Raises:
        StorageError: The file cannot be written. A previous file at `path` is unchanged.
    """
    check_output(path)
    destination = Path(path).expanduser()
    try:
        with (
            _open_stream(destination) or _replace_file(destination.resolve()) as file,
            _COMPRESSORS.get(destination.suffix.lower() if compress else "", nullcontext)(file) as stream,
        ):
            yield stream
    except BrokenPipeError:  # the reader has closed the pipe, as `head` does
        raise
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror or error}.") from error


def check_output(path: str | os.PathLike[str]) -> None:
    """Raise `StorageError` if `path` is a directory, read-only or saved data, or has no parent directory."""
    destination = Path(path).expanduser()
    if destination.is_dir():
        raise StorageError(f"Cannot write {path}: it is a directory. Pass a file name.")
    if not destination.parent.is_dir():
        raise StorageError(f"Cannot write {path}: there is no directory {destination.parent}. Create it.")
    if destination.is_file() and not os.access(destination, os.W_OK):
        raise StorageError(f"Cannot write {path}: it is read-only. Choose another path.")
    resolved = destination.resolve()
    if resolved.name == MANIFEST or any(
        DATA_DIRECTORY.fullmatch(parent.name) and (parent.parent / MANIFEST).exists()
        for parent in resolved.parents
    ):
        raise StorageError(f"Cannot write {path}: it is part of saved data. Choose another path.")


def sync_directory(directory: Path) -> None:
    """Flush the entries of `directory` to disk, on the systems that support it."""
    with suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _open_stream(destination: Path) -> BinaryIO | None:
    """Open `destination` if a rename cannot replace it, or would disconnect it from its reader."""
    if not destination.exists():
        return None
    status = destination.stat()
    for descriptor, stream in ((1, sys.stdout), (2, sys.stderr)):
        with suppress(OSError):  # a closed descriptor
            if os.path.samestat(status, os.fstat(descriptor)):
                stream.flush()
                return open(descriptor, "wb", closefd=False)
    is_descriptor = destination.parent.resolve() == Path("/dev/fd").resolve()
    return destination.open("ab") if is_descriptor or not stat.S_ISREG(status.st_mode) else None


@contextmanager
def _replace_file(destination: Path) -> Iterator[BinaryIO]:
    staging_path = destination.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with staging_path.open("xb", buffering=0) as file:
            _copy_permissions(destination, staging_path)
            # The caller may close this stream, as a TextIOWrapper does, and `file` stays open.
            with open(file.fileno(), "wb", closefd=False) as stream:
                yield stream
            os.fsync(file.fileno())
        staging_path.replace(destination)
        sync_directory(destination.parent)
    finally:
        with suppress(OSError):
            staging_path.unlink()


def _copy_permissions(source: Path, target: Path) -> None:
    with suppress(OSError):  # a new file, a file system without modes, or an owner that only root may set
        status = source.stat()
        target.chmod(stat.S_IMODE(status.st_mode))
        if hasattr(os, "chown"):
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)
