"""A count-based encoder joined with a neural model's view of the same usages."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.contexts.discriminant import DiscriminantEncoder
from graphwsd.contexts.encoder import ENCODERS, Encoder
from graphwsd.contexts.reliability import estimate_reliability
from graphwsd.contexts.transformer import ENGLISH_MODEL, MULTILINGUAL_MODEL, Transformer
from graphwsd.corpus import Corpus, Occurrences, Usage
from graphwsd.corpus.word_classes.tagger import WordClassTagger
from graphwsd.counts import Vocabulary
from graphwsd.errors import InputError, MissingDependencyError
from graphwsd.fileio.storage import Arrays, pack_json, strip_absolute_path, unpack_json
from graphwsd.lsa import WordVectors

UsageModel = Callable[[Sequence[Usage]], np.ndarray]  # a vector for each usage

COUNTS_WEIGHT = 0.5  # beside 1 for the model's vector
MIN_COUNTS_WEIGHT = 0.1  # for counts from a tiny corpus, which then serve only to rank cue words
BACKGROUND_TOKENS = 2500
RIDGE = 3.0  # times the mean variance, so that only the strongest directions are damped
_MODEL_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")
_PROBE = [Usage(id="probe", lemma="word", text="One word in a short sentence.", start=4, end=8)]


@dataclass(frozen=True, eq=False)
class NeuralEncoder(Encoder):
    """A count-based encoder joined with a neural model's vectors, centred and whitened on the corpus."""

    kind = "neural"

    counts: Encoder
    model: UsageModel | None  # None after loading, until a function or directory is passed again
    model_name: str
    probe: np.ndarray  # the model's vector for a fixed usage, which identifies the model
    mean: np.ndarray
    whitening: np.ndarray
    counts_weight: float

    @classmethod
    def fit(cls, corpus: Corpus, counts: Encoder, model: UsageModel) -> Self:
        """Join `counts` with `model`, whitening the model's vectors on a sample of `corpus`."""
        name = getattr(model, "name", None) or getattr(model, "__qualname__", type(model).__qualname__)
        probe = _run_model(model, _PROBE)
        key = ("whitening", name, hashlib.sha256(probe.round(2) + 0).hexdigest())
        arrays = corpus.store.get(key, lambda: _fit_whitening(corpus, counts, model), dict)
        weight = max(MIN_COUNTS_WEIGHT, COUNTS_WEIGHT * estimate_reliability(counts.vectors.vocabulary))
        return cls(counts.vectors, counts, model, name, probe, arrays["mean"], arrays["whitening"], weight)

    def replace_model(self, model: str | os.PathLike | UsageModel) -> Self:
        """Return a copy that uses `model`: a name, a directory or a function."""
        return replace(self, model=resolve_usage_model(model))

    def replace_vocabulary(self, vocabulary: Vocabulary) -> Self:
        counts = self.counts.replace_vocabulary(vocabulary)
        return replace(self, vectors=counts.vectors, counts=counts)

    def replace_word_classes(self, word_classes: WordClassTagger) -> Self:
        return replace(self, word_classes=word_classes, counts=self.counts.replace_word_classes(word_classes))

    @property
    def dimensions(self) -> int:
        return self.counts.dimensions + len(self.mean)

    def encode(self, occurrences: Occurrences) -> np.ndarray:
        counts = self.counts.encode(occurrences)
        neural = np.zeros((len(counts), len(self.mean)), np.float32)
        if len(known := np.flatnonzero(counts.any(axis=1))):
            raw = _run_model(self._checked_model, _build_usages(occurrences[known]))
            neural[known] = unit_rows((raw - self.mean) @ self.whitening)
        return unit_rows(np.hstack([self.counts_weight * counts, neural]))

    @cached_property
    def _checked_model(self) -> UsageModel:
        remedy = f"These senses need the encoder {self.model_name!r}: use Inventory.load(path, neural=...)."
        if self.model is None:
            raise MissingDependencyError(remedy)
        probe = _run_model(self.model, _PROBE)
        if probe.shape != self.probe.shape or np.abs(probe - self.probe).max() > 0.02:
            raise InputError(f"This encoder is not the one that the senses were induced with. {remedy}")
        return self.model

    def get_substitutes(self) -> WordVectors:
        return self.counts.get_substitutes()

    def to_arrays(self) -> Arrays:
        is_function = not isinstance(self.model, Transformer)
        model = pack_json(
            {
                "name": strip_absolute_path(self.model_name),
                "own": is_function,
                "counts_kind": self.counts.kind,
                "counts_weight": self.counts_weight,
            }
        )
        return self.counts.to_arrays() | {
            "model": model,
            "probe": self.probe,
            "mean": self.mean,
            "whitening": self.whitening,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        record = unpack_json(arrays["model"])
        # A stored name is trusted only as a model in Hugging Face's cache, never as a path.
        is_named = (
            not record["own"] and _MODEL_NAME.fullmatch(record["name"]) and not Path(record["name"]).exists()
        )
        model = Transformer(record["name"], download=False) if is_named else None
        counts = ENCODERS[record.get("counts_kind", DiscriminantEncoder.kind)].from_arrays(arrays)
        return cls(
            counts.vectors,
            counts,
            model,
            record["name"],
            arrays["probe"],
            arrays["mean"],
            arrays["whitening"],
            record.get("counts_weight", COUNTS_WEIGHT),  # absent in format version 1
        )


def resolve_usage_model(model: bool | str | os.PathLike | UsageModel, language: str = "en") -> UsageModel:
    """Return the function that `model` names. True selects the default model of `language`."""
    if callable(model):
        return model
    if isinstance(model, bool):
        return Transformer(ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL)
    directory = Path(model).expanduser()
    return Transformer(str(directory.resolve() if directory.is_dir() else model))


def _build_usages(occurrences: Occurrences) -> list[Usage]:
    lemmas = occurrences.tokens.get_field("lemma", occurrences.ends - 1).tolist()
    usages = occurrences.to_usages("")
    return [
        replace(u, lemma=occurrences.tokens.strings[lemma]) for u, lemma in zip(usages, lemmas, strict=True)
    ]


def _run_model(model: UsageModel, usages: Sequence[Usage]) -> np.ndarray:
    vectors = np.asarray(model(usages), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(usages) or not np.isfinite(vectors).all():
        raise InputError(
            f"neural must return a finite array of shape ({len(usages)}, dimensions), a row for each usage, "
            f"got shape {vectors.shape}."
        )
    return unit_rows(vectors)


def _fit_whitening(corpus: Corpus, counts: Encoder, model: UsageModel) -> Arrays:
    vocabulary = counts.vectors.vocabulary
    positions = np.unique(np.random.default_rng(0).integers(corpus.n_tokens, size=BACKGROUND_TOKENS))
    rows = vocabulary.get_token_rows(corpus.tokens, positions)
    positions = (
        positions[(rows >= 0) & vocabulary.is_content[rows]]
        if vocabulary.is_content[rows].any()
        else positions
    )
    sample = _run_model(model, _build_usages(Occurrences(corpus.tokens, positions, positions + 1)))
    mean = sample.mean(axis=0)
    variances, axes = np.linalg.eigh((sample - mean).T @ (sample - mean) / len(sample))
    return {
        "mean": mean,
        "whitening": axes / np.sqrt(variances.clip(0) + RIDGE * max(variances.mean(), 1e-9)),
    }
