"""The user's precomputed usage vectors, as an encoder that looks them up."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from graphwsd.arrays.dense import unit_rows
from graphwsd.contexts.encoder import ENCODERS, Encoder
from graphwsd.contexts.neural import NeuralEncoder
from graphwsd.corpus import Occurrences, Usage
from graphwsd.corpus.usage import compute_fingerprints
from graphwsd.errors import InputError
from graphwsd.fileio.storage import Arrays, pack_json, unpack_json

MAX_MEAN_COSINE = 0.45  # between usages of one word, as for the whitened vectors that thresholds were set on
_TABLE_FIELDS = ("fingerprints", "embeddings", "word_indices", "offsets")

type Embeddings = ArrayLike | str | PathLike[str]  # a row for each usage, or the path of a .npy file


@dataclass(frozen=True, eq=False)
class EmbeddingEncoder(NeuralEncoder):
    """A count-based encoder joined with given vectors. It has no model, so it encodes no other usage."""

    kind = "embeddings"

    fingerprints: np.ndarray  # of the usages, ascending
    embeddings: np.ndarray  # a unit or zero row for each fingerprint
    word_indices: np.ndarray  # the row of `offsets` for each fingerprint
    offsets: np.ndarray  # for each word, what `encode` subtracts from its embeddings

    @classmethod
    def join(cls, counts: Encoder, counts_weight: float, table: Arrays) -> Self:
        """Return an encoder of `counts` times `counts_weight`, then embeddings. `table` has their fields."""
        unused = np.empty(0, np.float32)
        return cls(
            vectors=counts.vectors,
            word_classes=counts.word_classes,
            counts=counts,
            counts_weight=counts_weight,
            model=None,
            model_name=cls.kind,
            probe=unused,
            mean=unused,
            whitening=unused,
            fingerprints=table["fingerprints"],
            embeddings=table["embeddings"],
            word_indices=table["word_indices"],
            offsets=table["offsets"],
        )

    @property
    def dimensions(self) -> int:
        return self.counts.dimensions + self.embeddings.shape[1]

    def encode(self, occurrences: Occurrences) -> np.ndarray:
        rows = self._find_rows(occurrences)
        embeddings = unit_rows(self.embeddings[rows] - self.offsets[self.word_indices[rows]])
        vectors = unit_rows(np.hstack([self.counts_weight * self.counts.encode(occurrences), embeddings]))
        return vectors * self.embeddings[rows].any(axis=1, keepdims=True)

    def get_embeddings(self, occurrences: Occurrences) -> np.ndarray:
        """Return the given unit or zero row of each of `occurrences`, without subtracting an offset."""
        return self.embeddings[self._find_rows(occurrences)]

    def _find_rows(self, occurrences: Occurrences) -> np.ndarray:
        """Return the row of `embeddings` for each of `occurrences`."""
        remedy = (
            "These senses were induced from precomputed embeddings, so only those usages can be tagged, with "
            "tag_usages. To tag other text, induce with the function that computes the vectors: "
            "UsageGraph(neural=function) or UsageClustering(representation=function)."
        )
        if len(occurrences) and not occurrences.given_usages:
            raise InputError(f"The text has no embeddings. {remedy}")
        usages = [
            occurrences.given_usages[i] for i in occurrences.tokens.locate_documents(occurrences.starts)
        ]
        fingerprints = compute_fingerprints(usages)
        rows = np.searchsorted(self.fingerprints[:-1], fingerprints)
        if len(missing := np.flatnonzero(self.fingerprints[rows] != fingerprints)):
            raise InputError(f"Usage {usages[missing[0]].id!r} has no row in embeddings. {remedy}")
        return rows

    def to_arrays(self) -> Arrays:
        return self.counts.to_arrays() | {
            "model": pack_json({"counts_kind": self.counts.kind, "counts_weight": self.counts_weight}),
            **{name: getattr(self, name) for name in _TABLE_FIELDS},
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        record = unpack_json(arrays["model"])
        if (
            not arrays["embeddings"].shape[:-1]
            == arrays["fingerprints"].shape
            == arrays["word_indices"].shape
        ):
            raise ValueError("the encoder's arrays disagree on the number of usages")
        counts = ENCODERS[record["counts_kind"]].from_arrays(arrays)
        return cls.join(counts, record["counts_weight"], arrays)


def compute_offset(embeddings: np.ndarray) -> np.ndarray:
    """Return the part of the mean of one word's unit rows to subtract, for `MAX_MEAN_COSINE`.

    Many models give all usages of a word nearly one direction, and every sense would look alike.
    """
    mean = embeddings.sum(axis=0, dtype=float) / max(embeddings.any(axis=1).sum(), 1)
    mean_cosine, kept_share = mean @ mean, 1.0
    if MAX_MEAN_COSINE < mean_cosine < 1 - 1e-6:
        kept_share = np.sqrt((1 / mean_cosine - 1) / (1 / MAX_MEAN_COSINE - 1))
    return ((1 - kept_share) * mean).astype(np.float32)


def validate_embeddings(
    embeddings: Embeddings, usages: Sequence[Usage], name: str = "embeddings"
) -> np.ndarray:
    """Return `embeddings` as a float32 unit or zero row for each of `usages`. Errors call them `name`."""
    expected = f"{name} must be an array of real numbers, of shape ({len(usages)}, dimensions)"
    try:
        if isinstance(embeddings, str | PathLike):
            expected += f", in a file from numpy.save. For {embeddings}"
            embeddings = np.lib.format.open_memmap(Path(embeddings).expanduser(), mode="r")
        array = np.asarray(embeddings)
    except (OSError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{expected}, reading it failed: {error}") from error
    if array.dtype.kind not in "biuf" or array.ndim != 2 or len(array) != len(usages) or not array.shape[1]:
        raise InputError(
            f"{expected}, got shape {array.shape} and dtype {array.dtype}. "
            "Give a dense row for each usage, in the order of the usages."
        )
    if len(invalid := np.flatnonzero(~np.isfinite(array).all(axis=1))):
        raise InputError(
            f"{name} must be finite, got NaN or infinity in {len(invalid)} of its rows, first in row "
            f"{invalid[0]} (usage {usages[invalid[0]].id!r}). Give zeros for a usage without a vector."
        )
    scales = np.abs(array, dtype=float).max(axis=1, keepdims=True)  # so that no square overflows
    return unit_rows((array / np.where(scales > 0, scales, 1)).astype(np.float32))
