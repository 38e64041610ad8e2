"""Send fitted models to workers: large arrays are passed by path, and each worker maps them into memory."""

import io
import pickle
import uuid
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from graphwsd.corpus.model_cache import create_temporary_directory
from graphwsd.errors import StorageError

MAX_INLINE_BYTES = 2**22


class SharedTask[Shard, Result]:
    """A function for `map_shards`, with the models that it holds.

    It is serialized once, and only if a worker needs it. Each worker deserializes it once.
    """

    def __init__(self, function: Callable[[Shard], Result]) -> None:
        self._function = function

    def __call__(self, shard: Shard) -> Result:
        return self._function(shard)

    def __reduce__(self) -> tuple:
        return _load_task, (self._payload,)

    @cached_property
    def _payload(self) -> bytes:
        stream = io.BytesIO()
        _ArrayPathPickler(stream, create_temporary_directory(self)).dump(self._function)
        return stream.getvalue()


class _ArrayPathPickler(cloudpickle.Pickler):
    def __init__(self, stream: io.BytesIO, directory: Path) -> None:
        super().__init__(stream)
        self._directory = directory

    def reducer_override(self, value: Any) -> Any:
        if type(value) is not np.ndarray or value.nbytes <= MAX_INLINE_BYTES or value.dtype.hasobject:
            return super().reducer_override(value)
        path = _find_mapped_file(value)
        if path is None:
            path = self._directory / f"{uuid.uuid4().hex}.npy"
            np.save(path, value)
        return _map_array, (path,)


def _find_mapped_file(array: np.ndarray) -> Path | None:
    """Return the existing .npy file that `array` maps in full, if there is one."""
    base: Any = array
    while type(base) is np.ndarray:
        base = base.base
    if not isinstance(base, np.memmap) or base.__array_interface__ != array.__array_interface__:
        return None
    path = Path(base.filename or "")
    is_whole_file = path.is_file() and path.stat().st_size == base.offset + base.nbytes
    return path if is_whole_file and path.suffix == ".npy" else None


def _map_array(path: Path) -> np.ndarray:
    if not path.is_file():
        raise StorageError(
            f"A worker cannot read the model array {path}. On a cluster, load corpora and inventories from "
            "shared storage, and set TMPDIR to a shared directory."
        )
    return np.asarray(np.load(path, mmap_mode="r"))


@lru_cache(1)
def _load_task(payload: bytes) -> Callable:
    return pickle.loads(payload)
