"""A cache of the models computed from a corpus."""

import hashlib
import os
import shutil
import tempfile
import uuid
import weakref
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from graphwsd.fileio import storage
from graphwsd.fileio.storage import Arrays, write_arrays

# Increment this with any change to how a cached model is computed, to invalidate existing entries.
REVISION = 4
_CHECKSUMS = "checksums.json"


def create_temporary_directory(referent: object) -> Path:
    """Create a private directory that is deleted when `referent` is garbage-collected."""
    directory = Path(tempfile.mkdtemp(prefix="graphwsd-"))
    weakref.finalize(referent, _delete_directory, directory, os.getpid())
    return directory


def _delete_directory(directory: Path, creator_pid: int) -> None:
    if os.getpid() == creator_pid:  # a forked child inherits the finalizer
        shutil.rmtree(directory, ignore_errors=True)


class ModelStore:
    """Models by key, in memory and as arrays on disk. A missing or damaged entry is built again.

    Args:
        corpus_id: Identifies the text that the models are computed from.
        directory: The cache directory. If it is not writable, new entries go to a temporary one.
        verify_corpus: Called before a model is built, so that damaged columns never produce an entry.
    """

    def __init__(
        self, corpus_id: str, directory: Path, verify_corpus: Callable[[], None] | None = None
    ) -> None:
        self.corpus_id = corpus_id
        self._directories = [self._replace_if_linked(directory)]  # all are read, and the first is written
        self._models: dict[str, Any] = {}
        self._prefix = f"{corpus_id}-{version('graphwsd')}-{REVISION}"
        self._namespace = ""
        self._verify_corpus = verify_corpus

    def get[Model](self, key: tuple, build: Callable[[], Arrays], load: Callable[[Arrays], Model]) -> Model:
        """Return `load(build())`, calling `build` only on a miss. `key` is a name, then every parameter."""
        name = f"{self._namespace}{key[0]}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"
        if name not in self._models:
            arrays = self._read_entry(name)
            if arrays is None:
                if self._verify_corpus:
                    self._verify_corpus()
                arrays = build()
                self._write_entry(name, arrays)
                arrays = self._read_entry(name) or arrays  # workers share the mapped copy
            self._models[name] = load(arrays)
        return self._models[name]

    def keep[Model](self, key: tuple, build: Callable[[], Model]) -> Model:
        """Return `build()`, memoized in memory only."""
        if repr(key) not in self._models:
            self._models[repr(key)] = build()
        return self._models[repr(key)]

    def move_to(self, directory: Path) -> None:
        """Copy the entries to `directory`, delete other corpora's entries there, and write there from now."""
        directory = self._replace_if_linked(directory)
        for stale in directory.glob("*"):
            if stale.name != self._prefix:
                shutil.rmtree(stale, ignore_errors=True)
        previous, self._directories = self._directories, list(dict.fromkeys([directory, *self._directories]))
        for name in {entry.name for source in previous for entry in (source / self._prefix).glob("[!.]*")}:
            if not (directory / self._prefix / name).exists() and (arrays := self._read_entry(name)):
                self._write_entry(name, arrays)

    def share_directories(self, other: ModelStore, namespace: str = "") -> None:
        """Read and write the entries of `other`, or those of a corpus derived from it in `namespace`."""
        self._directories, self._prefix = list(other._directories), other._prefix
        self._namespace = other._namespace + namespace

    def _replace_if_linked(self, directory: Path) -> Path:
        """Return a temporary directory if `directory` has a link, which could lead to the user's files."""
        return create_temporary_directory(self) if storage.has_links(directory) else directory

    def _read_entry(self, name: str) -> Arrays | None:
        for directory in self._directories:
            entry = directory / self._prefix / name
            with suppress(*storage.READ_ERRORS):
                arrays, checksums = storage.read_arrays(entry), storage.read_json(entry / _CHECKSUMS)
                if len(arrays) == len(checksums):
                    storage.verify_checksums(entry, {f"{key}.npy": checksums[f"{key}.npy"] for key in arrays})
                    return arrays
        return None

    def _write_entry(self, name: str, arrays: Arrays) -> None:
        if not self._try_write_entry(name, arrays):  # a read-only corpus, or a full disk
            self._directories.insert(0, create_temporary_directory(self))
            self._try_write_entry(name, arrays)

    def _try_write_entry(self, name: str, arrays: Arrays) -> bool:
        entry = self._directories[0] / self._prefix / name
        staging = entry.with_name(f".{uuid.uuid4().hex}")
        try:
            self._directories[0].mkdir(exist_ok=True)  # without parents: the corpus may have been deleted
            write_arrays(staging, arrays)
            storage.write_json(staging / _CHECKSUMS, storage.compute_checksums(staging))
            shutil.rmtree(entry, ignore_errors=True)
            staging.rename(entry)
        except OSError:
            shutil.rmtree(staging, ignore_errors=True)
            return False
        return True

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_models": {}, "_verify_corpus": None}
