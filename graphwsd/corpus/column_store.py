"""The files that hold a corpus, in a temporary directory or a saved one."""

import shutil
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from graphwsd.corpus.annotation.annotator import Annotator
from graphwsd.corpus.annotation.language import load_stop_words
from graphwsd.corpus.column_checks import check_lengths, check_values
from graphwsd.corpus.diagnostics import validate_shards
from graphwsd.corpus.index import TypeIndex, write_index
from graphwsd.corpus.joining import join_shards
from graphwsd.corpus.model_cache import create_temporary_directory
from graphwsd.corpus.tokens import ARRAY_NAMES, Tokens
from graphwsd.errors import GraphWsdError, StorageError
from graphwsd.fileio import storage
from graphwsd.fileio.storage import Arrays, PathLike, SavedData

FORMAT_VERSION = 1
MAX_BYTES_VERIFIED_ON_LOAD = 8 * 2**20  # per file
# A language with no stop word list uses its most frequent lemmas, up to this count and share of the tokens.
_MAX_FREQUENT_LEMMAS = 150
_MAX_FREQUENT_SHARE = 0.5


class _TemporaryDirectory:
    def __init__(self) -> None:
        self.path = create_temporary_directory(self)


@dataclass(eq=False)
class ColumnStore:
    """A corpus's memory-mapped columns, and its description, the content of corpus.json."""

    directory: Path
    arrays: Arrays
    tokens: Tokens
    index: TypeIndex
    description: dict[str, Any]
    checksums: dict[str, int] = field(default_factory=dict)
    is_verified: bool = True
    temporary: _TemporaryDirectory | None = None  # the directory is deleted with this object
    # The corpus id last loaded from or saved to each path, and the same for the corpora joined into this one.
    saved_ids: dict[Path, str] = field(default_factory=dict)
    source_saved_ids: list[dict[Path, str]] = field(default_factory=list)

    @classmethod
    def build(
        cls,
        shards: Iterable[Tokens],
        annotator: Annotator,
        left_out: dict[str, str],
        sources: Sequence[ColumnStore] = (),
    ) -> Self:
        """Join `shards` in a temporary directory. `sources` are the stores that they come from, if any."""
        for source in sources:
            source.verify_once()
        try:
            temporary = _TemporaryDirectory()
            directory = temporary.path
            join_shards(validate_shards(shards, annotator.language, left_out), directory)
            write_index(storage.read_arrays(directory), directory)
            description = {
                "id": uuid.uuid4().hex,
                "annotator": {
                    "language": annotator.language,
                    "pipeline": annotator.pipeline,
                    "pipeline_version": annotator.pipeline_version,
                },
                "left_out": left_out,
                "stop_words": sorted(load_stop_words(annotator.language) or _find_frequent_lemmas(directory)),
            }
            storage.write_json(directory / "corpus.json", description)
        except OSError as error:
            raise StorageError(
                f"Cannot build the corpus in {tempfile.gettempdir()}: {error}. Set TMPDIR to a directory "
                "with free space for four times the text."
            ) from error
        store = cls.read(directory)
        store.temporary = temporary
        store.source_saved_ids = [ids for each in sources for ids in (each.saved_ids, *each.source_saved_ids)]
        return store

    @classmethod
    def read(cls, directory: Path) -> Self:
        """Map the columns in `directory`, without verifying their checksums."""
        arrays = storage.read_arrays(directory)
        tokens, index = Tokens.from_arrays(arrays), TypeIndex(arrays["type_counts"], arrays["positions"])
        check_lengths(tokens, index)
        return cls(directory, arrays, tokens, index, storage.read_json(directory / "corpus.json"))

    @classmethod
    def load(cls, path: PathLike) -> ColumnStore:
        """Open the corpus saved at `path`, and verify its files of up to `MAX_BYTES_VERIFIED_ON_LOAD`."""

        def read_saved(saved: SavedData) -> ColumnStore:
            files = saved.directory.iterdir()
            large = {file.name for file in files if file.stat().st_size > MAX_BYTES_VERIFIED_ON_LOAD}
            large -= {
                "corpus.json",
                "strings.npy",
                "types.npy",
                "type_counts.npy",
            }  # every search reads these
            small = {name: checksum for name, checksum in saved.checksums.items() if name not in large}
            storage.verify_checksums(saved.directory, small)
            store = cls.read(saved.directory)
            store.checksums, store.is_verified = saved.checksums, not large
            store.saved_ids[saved.directory.parent] = store.description["id"]
            if not saved.checksums and not large:
                check_values(store.tokens, store.index)
            return store

        return storage.load_saved(path, "corpus", FORMAT_VERSION, read_saved, verify=False)

    def verify(self) -> None:
        """Read every file, and raise `StorageError` if one is damaged."""
        with storage.wrap_read_errors(self.directory.parent):
            try:
                storage.verify_checksums(self.directory, self.checksums)
            except FileNotFoundError:
                if self.directory.exists():
                    raise
                storage.verify_mapped_arrays(self.arrays, self.checksums)  # replaced since it was loaded
            if not self.checksums:
                check_values(self.tokens, self.index)
        self.is_verified = True

    def verify_once(self) -> None:
        """Verify the files that loading skipped, before anything derived from them is stored."""
        if not self.is_verified:
            self.verify()

    @contextmanager
    def detect_damage(self) -> Iterator[None]:
        """Replace an unexpected exception in the block with `StorageError`, if a column is damaged."""
        try:
            yield
        except GraphWsdError, OSError:
            raise
        except Exception:
            self.verify_once()
            raise

    def save(self, path: PathLike) -> Path:
        """Save the columns to `path` atomically, and return its absolute path."""
        self.verify_once()
        destination = Path(path).expanduser().resolve()
        with storage.save_atomically(path, "corpus", FORMAT_VERSION) as directory:
            self._check_concurrent_save(destination)
            self._write_files(directory)
        for saved_ids in [self.saved_ids, *(ids for ids in self.source_saved_ids if destination in ids)]:
            saved_ids[destination] = self.description["id"]
        if not self.directory.exists():  # workers open the columns by path
            saved = storage.locate_saved_data(destination, "corpus", FORMAT_VERSION)
            self.directory, self.checksums = saved.directory, saved.checksums
        return destination

    def _check_concurrent_save(self, destination: Path) -> None:
        """Refuse to extend a save that another writer has replaced, which would discard its documents."""
        expected_ids = {ids[destination] for ids in self.source_saved_ids if destination in ids}
        current_id = None
        with suppress(StorageError, *storage.READ_ERRORS):  # a deleted or damaged save can be replaced
            saved = storage.locate_saved_data(destination, "corpus", FORMAT_VERSION)
            current_id = storage.read_json(saved.directory / "corpus.json")["id"]
        if expected_ids and current_id not in {None, self.description["id"], *expected_ids}:
            raise StorageError(
                f"Cannot save the corpus to {destination}: another corpus was saved there after this one was "
                "loaded, and its documents would be lost. Load it again and repeat the addition."
            )

    def _write_files(self, directory: Path) -> None:
        # Copying through the maps would make all the columns resident at once.
        for name in (*ARRAY_NAMES, "type_counts", "positions"):
            try:
                shutil.copyfile(self.directory / f"{name}.npy", directory / f"{name}.npy")
            except FileNotFoundError:  # replaced or deleted since it was loaded; the map is still valid
                storage.write_arrays(directory, {name: self.arrays[name]})
        storage.write_json(directory / "corpus.json", _strip_absolute_paths(self.description))


def _strip_absolute_paths(description: dict[str, Any]) -> dict[str, Any]:
    pipeline = description["annotator"]["pipeline"]
    annotator = description["annotator"] | {"pipeline": pipeline and storage.strip_absolute_path(pipeline)}
    left_out, name_counts = {}, Counter[str]()
    for path, reason in description["left_out"].items():
        name = storage.strip_absolute_path(path)
        name_counts[name] += 1
        left_out[name if name_counts[name] == 1 else f"{name} ({name_counts[name]})"] = reason
    return description | {"annotator": annotator, "left_out": left_out}


def _find_frequent_lemmas(directory: Path) -> list[str]:
    arrays = storage.read_arrays(directory)
    tokens = Tokens.from_arrays(arrays)
    counts = np.bincount(tokens.types["lemma"], arrays["type_counts"])
    lemmas = np.argsort(-counts, kind="stable")[:_MAX_FREQUENT_LEMMAS]
    lemmas = lemmas[np.cumsum(counts[lemmas]) <= _MAX_FREQUENT_SHARE * len(tokens)]
    return [tokens.strings[lemma] for lemma in lemmas]
