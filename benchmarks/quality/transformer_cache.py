"""A transformer with a disk cache of its vectors, so that further seeds and runs encode nothing."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from graphwsd import Usage
from graphwsd.contexts import Transformer


@dataclass(frozen=True)
class CachedTransformer:
    name: str
    directory: Path

    def __call__(self, usages: Sequence[Usage]) -> np.ndarray:
        cached = _read_cache(self.directory)
        keys = [
            hashlib.sha1(f"{self.name} {usage.start} {usage.text}".encode()).hexdigest() for usage in usages
        ]
        if missing := {key: usage for key, usage in zip(keys, usages, strict=True) if key not in cached}:
            vectors = Transformer(self.name)(list(missing.values()))
            np.savez(self.directory / f"{next(iter(missing))}.npz", keys=list(missing), vectors=vectors)
            cached.update(zip(missing, vectors, strict=True))
        return np.array([cached[key] for key in keys])


@cache
def _read_cache(directory: Path) -> dict[str, np.ndarray]:
    directory.mkdir(parents=True, exist_ok=True)
    files = [np.load(file) for file in directory.glob("*.npz")]
    return {
        key: row for file in files for key, row in zip(file["keys"].tolist(), file["vectors"], strict=True)
    }
