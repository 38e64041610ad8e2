"""Versioned directories of JSON and .npy files, with atomic saves and checksums.

The manifest, `graphwsd.json`, names the data directory and lists its checksums. A save moves a new data
directory in and then replaces the manifest, because only the rename of a file is atomic on every system.
"""

import json
import math
import mmap
import os
import re
import shutil
import uuid
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from tokenize import TokenError
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from numpy.lib.format import open_memmap
from scipy import sparse

from graphwsd.errors import StorageError
from graphwsd.fileio.output import DATA_DIRECTORY, MANIFEST, sync_directory

Arrays = dict[str, np.ndarray]
PathLike = str | os.PathLike[str]
# What reading a missing, truncated or altered file raises. NumPy parses an array's header as Python.
READ_ERRORS = (
    *(OSError, ValueError, EOFError, LookupError, TypeError, AttributeError, ArithmeticError),
    *(SyntaxError, TokenError, RecursionError),
)
_SYSTEM_FILE = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")
_CHECKSUM_BLOCK_SIZE = 2**20


@dataclass(frozen=True)
class SavedData:
    """One save: its data directory, its format version, and the CRC-32 of each file, if it has any."""

    directory: Path
    version: int
    checksums: dict[str, int]


def has_saved_data(path: PathLike) -> bool:
    """Return whether `path` holds a manifest or a data directory, damaged or not."""
    directory = Path(path).expanduser()
    return (directory / MANIFEST).is_file() or bool(_list_orphaned_data(directory))


def get_saved_kind(path: PathLike) -> str | None:
    """Return the kind of the save at `path`, such as "corpus", or None if there is no manifest."""
    manifest = _read_manifest(path)
    return manifest["kind"] if manifest else None


def check_destination(path: PathLike, kind: str, version: int | None = None) -> None:
    """Raise `StorageError` unless `path` is new, empty, or a save of `kind` in a format <= `version`."""
    directory = Path(path).expanduser()
    if not directory.exists() or (
        directory.is_dir() and all(_SYSTEM_FILE.fullmatch(entry.name) for entry in directory.iterdir())
    ):
        return
    manifest = None
    with suppress(StorageError):
        manifest = _read_manifest(directory)
    if manifest is None:  # a damaged save can be replaced, and a file named after its kind identifies it
        if any((data / f"{kind}.json").exists() for data in _list_orphaned_data(directory)):
            return
        reason = f"holds no saved {kind}" if has_saved_data(path) else "was not written by graphwsd"
        reason = f"exists and {reason}"
    elif manifest["kind"] != kind:
        reason = f"holds a saved {manifest['kind']}"
    elif version is not None and manifest["format_version"] > version:
        reason = f"has format version {manifest['format_version']}, from a newer graphwsd"
    else:
        return
    raise StorageError(f"Cannot save the {kind} to {path}: it {reason}. Choose another path.")


@contextmanager
def lock_destination(path: PathLike, on_wait: Callable[[], None] | None = None) -> Iterator[None]:
    """Hold the reentrant lock that every save to `path` takes. Call `on_wait` first if it is contended."""
    destination = Path(path).expanduser().resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    lock_path = destination.with_name(f".{destination.name}.lock")
    lock = FileLock(lock_path, is_singleton=True)
    try:
        acquired = lock.acquire(blocking=False)
    except Timeout:
        if on_wait:
            on_wait()
        acquired = lock.acquire()
    with acquired:
        try:
            yield
        finally:
            if lock.lock_counter == 1:
                with suppress(OSError):  # Windows cannot delete an open file, and there FileLock deletes it
                    lock_path.unlink()


@contextmanager
def save_atomically(path: PathLike, kind: str, version: int) -> Iterator[Path]:
    """Yield an empty directory, which becomes the data at `path` if the block succeeds.

    The block holds the lock of `path`, so it can inspect the save that it replaces.
    """
    destination = Path(path).expanduser().resolve()
    try:
        if not destination.name:
            check_destination(path, kind, version)  # a root directory has no sibling for the lock
        with lock_destination(destination), _create_staging_directory(destination) as staging:
            check_destination(path, kind, version)
            data = staging / f"data-{uuid.uuid4().hex[:12]}"
            data.mkdir()
            yield data
            manifest = {"kind": kind, "format_version": version, "data": data.name}
            checked = manifest | {"checksums": compute_checksums(data)}
            write_json(staging / MANIFEST, checked | {"checksum": _compute_manifest_checksum(checked)})
            _sync_tree(staging)
            _publish_data(data, destination)
    except OSError as error:
        raise StorageError(
            f"Cannot save the {kind} to {path}: {error.strerror or error}. Any previous save is unchanged."
        ) from error


@contextmanager
def _create_staging_directory(destination: Path) -> Iterator[Path]:
    staging = destination.with_name(f".{destination.name}.saving")
    shutil.rmtree(staging, ignore_errors=True)  # left by a killed process
    try:
        staging.mkdir()
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _sync_tree(root: Path) -> None:
    """Flush `root` to disk before it is renamed, or a power failure could publish empty files."""
    for directory, _, names in root.walk():
        for name in names:
            with (directory / name).open("rb+") as stream:
                os.fsync(stream.fileno())
        sync_directory(directory)


def _publish_data(data: Path, destination: Path) -> None:
    if not destination.exists():
        data.parent.rename(destination)
        sync_directory(destination.parent)
        return
    data.rename(destination / data.name)
    sync_directory(destination)
    (data.parent / MANIFEST).replace(destination / MANIFEST)
    sync_directory(destination)
    for previous in _list_data_directories(destination):
        if previous.name != data.name:
            with suppress(OSError):  # moved to the staging directory, so readers see all of it or none
                previous.rename(data.parent / previous.name)


def _list_data_directories(directory: Path) -> list[Path]:
    return [entry for entry in directory.glob("data-*") if DATA_DIRECTORY.fullmatch(entry.name)]


def _list_orphaned_data(directory: Path) -> list[Path]:
    """Return the data directories of a save with no valid manifest. A user's may have a similar name."""
    candidates = _list_data_directories(directory)
    files = [file for data in candidates for file in data.rglob("[!.]*") if file.is_file()]
    return candidates if {file.suffix for file in files} == {".json", ".npy"} else []


def load_saved[Result](
    path: PathLike, kind: str, version: int, read: Callable[[SavedData], Result], *, verify: bool = True
) -> Result:
    """Return `read(saved)` for the save at `path`. If another save replaces it meanwhile, read that one.

    Args:
        path: The directory that `save_atomically` wrote.
        kind: The expected kind.
        version: The newest format version that `read` supports.
        read: Opens the files. Its `READ_ERRORS` are reported as damage.
        verify: Whether to compare every file with its checksum first.

    Raises:
        StorageError: The save is missing, damaged, of another kind or of a newer format.
    """
    while True:
        saved = locate_saved_data(path, kind, version)
        try:
            with wrap_read_errors(path):
                if verify:
                    verify_checksums(saved.directory, saved.checksums)
                result = read(saved)
        except StorageError:
            if locate_saved_data(path, kind, version) == saved:
                raise
        else:  # listing a removed directory gives no files, and no error
            if locate_saved_data(path, kind, version) == saved:
                return result


def locate_saved_data(path: PathLike, kind: str, version: int) -> SavedData:
    """Return the current save at `path`, after checking its manifest, kind and format version."""
    directory = Path(path).expanduser().resolve()
    manifest = _read_manifest(directory)
    if manifest is None or manifest["kind"] != kind:
        reason = f"it holds a saved {manifest['kind']}" if manifest else f"it has no {MANIFEST}"
        reason = reason if directory.exists() else "there is no such directory"
        raise StorageError(
            f"Cannot load {path} as a saved {kind}: {reason}. Pass the path that `save` wrote."
        )
    if manifest["format_version"] > version:
        raise StorageError(
            f"The {kind} at {path} has format version {manifest['format_version']}, and this graphwsd "
            f"reads up to version {version}. Upgrade graphwsd."
        )
    with wrap_read_errors(path):
        data = directory / manifest["data"]
        if not DATA_DIRECTORY.fullmatch(manifest["data"]) or has_links(data):
            raise _build_link_error(path)
        has_checksums = manifest.keys() != {"kind", "format_version", "data"}
        if has_checksums and manifest.pop("checksum", None) != _compute_manifest_checksum(manifest):
            raise ValueError(f"{MANIFEST} does not match its checksum")
        checksums = manifest.get("checksums", {})
        if not all((data / name).resolve().is_relative_to(data) for name in checksums):
            raise _build_link_error(path)
        return SavedData(data, manifest["format_version"], checksums)


def _read_manifest(path: PathLike) -> dict[str, Any] | None:
    file = Path(path).expanduser() / MANIFEST
    if not file.is_file():
        return None
    if file.is_symlink():
        raise _build_link_error(path)
    with wrap_read_errors(path):
        match manifest := read_json(file):
            case {"kind": str(), "format_version": int()}:
                return manifest
        raise ValueError(f"{MANIFEST} has no kind or no format_version")


def _compute_manifest_checksum(manifest: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(manifest, sort_keys=True).encode())


def compute_checksums(directory: Path) -> dict[str, int]:
    """Return the CRC-32 of each file under `directory`, by relative path."""
    files = sorted(file for file in directory.rglob("[!.]*") if file.is_file())
    return {file.relative_to(directory).as_posix(): _compute_checksum(file) for file in files}


def verify_checksums(directory: Path, checksums: Mapping[str, int]) -> None:
    """Raise `ValueError` or `OSError` unless each file of `checksums` is in `directory`, unchanged."""
    for name, checksum in checksums.items():
        if _compute_checksum(directory / name) != checksum:
            raise ValueError(f"{name} does not match its checksum")


def verify_mapped_arrays(arrays: Arrays, checksums: Mapping[str, int]) -> None:
    """Verify the result of `read_arrays` through its maps, which outlive the deletion of their files."""
    for name, array in arrays.items():
        mapped: Any = array.base
        if zlib.crc32(mapped.base) != checksums[f"{name}.npy"]:
            raise ValueError(f"{name}.npy does not match its checksum")


def _compute_checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb", buffering=0) as stream:
        while block := stream.read(_CHECKSUM_BLOCK_SIZE):
            checksum = zlib.crc32(block, checksum)
    return checksum


def has_links(directory: Path) -> bool:
    """Return whether reading or writing under `directory` could follow a symbolic link."""
    # Path.walk lists links among the files, and ignores what another process deletes meanwhile.
    return directory.is_symlink() or any(
        (parent / name).is_symlink() for parent, _, names in directory.walk() for name in names
    )


def _build_link_error(path: PathLike) -> StorageError:
    return StorageError(f"Cannot use {path}: it points to files outside itself. Use a copy without links.")


@contextmanager
def wrap_read_errors(path: PathLike) -> Iterator[None]:
    """Raise `StorageError` for a missing, truncated or altered file of the save at `path`."""
    try:
        yield
    except PermissionError as error:
        raise StorageError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
    except READ_ERRORS as error:
        raise StorageError(
            f"The data saved at {path} is damaged or incomplete ({error}). Restore it, or build it again."
        ) from error


def strip_absolute_path(name: str) -> str:
    """Return "./NAME" for an absolute path, which would disclose the user's directories, or else `name`."""
    is_absolute = PurePosixPath(name).is_absolute() or PureWindowsPath(name).is_absolute()
    return f"./{PureWindowsPath(name).name}" if is_absolute else name


def write_json(file: Path, value: Any, indent: int | None = 1) -> None:
    file.write_text(
        json.dumps(value, ensure_ascii=False, indent=indent, default=to_json_value),
        "utf-8",
        "backslashreplace",
    )


def to_json_value(value: Any) -> Any:
    """Convert a metadata value to JSON types: missing values to None, dates and other objects to text."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = None if np.isnat(value) else str(value)
    elif isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): to_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(to_json_value, value))
    if isinstance(value, set | frozenset):
        return sorted(map(to_json_value, value), key=str)
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)  # pandas's missing values


def read_json(file: Path) -> Any:
    return json.loads(file.read_bytes())


def write_arrays(directory: Path, arrays: Mapping[str, np.ndarray]) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(directory / f"{name}.npy", array, allow_pickle=False)


def read_arrays(directory: Path) -> Arrays:
    """Map the .npy files of `directory` read-only, except hidden ones such as macOS's `._*`."""
    return {file.stem: _map_array(file) for file in sorted(directory.glob("[!.]*.npy"))}


def _map_array(file: Path) -> np.ndarray:
    # NumPy validates the header, but its map keeps a file descriptor open.
    layout = open_memmap(file, "r")
    with file.open("rb") as stream:
        buffer = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ, trackfd=False)
    if layout.offset + layout.nbytes != len(buffer):
        raise ValueError(f"the size of {file.name} does not match its header")
    order: Any = "F" if np.isfortran(layout) else "C"
    mapped: Any = np.ndarray.__new__(
        np.memmap, layout.shape, layout.dtype, buffer, layout.offset, order=order
    )
    mapped.filename, mapped.offset, mapped.mode = layout.filename, layout.offset, "r"
    return np.asarray(mapped)  # indexing an np.memmap is slower


def pack_json(value: Any) -> np.ndarray:
    """Encode a JSON value as a uint8 array."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpack_json(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())


def sparse_to_arrays(matrix: sparse.csr_array) -> Arrays:
    matrix.sum_duplicates()  # SciPy would later try this in place, on a read-only map
    return {
        "data": matrix.data,
        "indices": matrix.indices,
        "indptr": matrix.indptr,
        "shape": np.array(matrix.shape),
    }


def sparse_from_arrays(arrays: Arrays) -> sparse.csr_array:
    """Build a CSR matrix, or raise `ValueError` for indices that compiled code would read out of bounds."""
    matrix = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), tuple(arrays["shape"]))
    indices, indptr = matrix.indices, matrix.indptr
    if (indptr[1:] < indptr[:-1]).any() or (
        len(indices) and (indices.min() < 0 or indices.max() >= matrix.shape[1])
    ):
        raise ValueError("a sparse matrix has an index out of bounds")
    return matrix
