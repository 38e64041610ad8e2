"""Run a method on the user's precomputed usage vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.contexts.embeddings import EmbeddingEncoder, Embeddings, compute_offset, validate_embeddings
from graphwsd.contexts.neural import COUNTS_WEIGHT, MIN_COUNTS_WEIGHT, NeuralEncoder
from graphwsd.contexts.reliability import estimate_reliability
from graphwsd.corpus import Usage
from graphwsd.corpus.usage import compute_fingerprints, validate_usages
from graphwsd.errors import InputError
from graphwsd.methods.base import Method, get_method_name
from graphwsd.methods.pipeline import WordPipeline
from graphwsd.methods.usage_graph import UsageGraph
from graphwsd.senses import Word

USAGE_METHODS = ("usage-graph", "context", "usage-clustering")
DESCRIPTIVE_WEIGHT = 1e-3  # of counts that only describe senses; they add at most 1e-6 to a cosine


def has_own_representation(method: Method) -> bool:
    """Return whether `method` names a representation other than precomputed embeddings."""
    representation = getattr(method, "representation", None)
    return representation not in (None, "embeddings") or bool(getattr(method, "neural", None))


def check_accepts_embeddings(method: Method) -> None:
    """Raise `InputError` if `method` is or extends a built-in method that works on word vectors or graphs."""
    classes = [
        c for c in type(method).__mro__ if c is not Method and c.__module__.startswith(f"{__package__}.")
    ]
    if any(vars(method_class).get("name") not in USAGE_METHODS for method_class in classes):
        raise InputError(
            f"method={get_method_name(method)!r} works on a graph or a space of words, so it cannot use "
            f"embeddings of usages. Use one of {', '.join(USAGE_METHODS)}. The last runs graph algorithms "
            "on the usages, as in UsageClustering(clusterer='chinese-whispers')."
        )


def resolve_embeddings(
    method: Method, usages: Iterable[Usage] | None, embeddings: Embeddings
) -> tuple[list[Usage], np.ndarray]:
    """Validate the arguments of `induce`. Return `usages` as a list, and a unit row for each."""
    if usages is None:
        raise InputError("embeddings requires usages, with a row for each. Pass usages= instead of words.")
    check_accepts_embeddings(method)
    if has_own_representation(method):
        raise InputError("Both embeddings and the method's representation or neural were given. Omit one.")
    usages = validate_usages(usages)
    return usages, validate_embeddings(embeddings, usages)


def get_counts_weight(pipeline: WordPipeline) -> float:
    """Return the weight of the pipeline's own usage vectors, beside 1 for embeddings."""
    if not isinstance(pipeline.method, UsageGraph):
        return DESCRIPTIVE_WEIGHT
    return max(MIN_COUNTS_WEIGHT, COUNTS_WEIGHT * estimate_reliability(pipeline.encoder.vectors.vocabulary))


def attach_embeddings(pipeline: WordPipeline, usages: Sequence[Usage], vectors: np.ndarray) -> WordPipeline:
    """Return `pipeline` with an encoder that gives each of `usages` its unit row of `vectors`."""
    fingerprints, first, inverse = np.unique(
        compute_fingerprints(usages), return_index=True, return_inverse=True
    )
    for index in np.flatnonzero(first[inverse] != np.arange(len(usages))).tolist():
        if not np.allclose(vectors[index], vectors[first[inverse[index]]], atol=0.01):
            raise InputError(
                f"Usage {usages[index].id!r} is given twice, with different embeddings. Give unique ids."
            )
    _, word_indices, counts = np.unique(
        [usages[index].target for index in first.tolist()], return_inverse=True, return_counts=True
    )
    word_rows = np.split(first[np.argsort(word_indices, kind="stable")], np.cumsum(counts)[:-1])
    table = {
        "fingerprints": fingerprints,
        "embeddings": vectors[first],
        "word_indices": word_indices,
        "offsets": np.array([compute_offset(vectors[rows]) for rows in word_rows]),
    }
    return replace(
        pipeline, encoder=EmbeddingEncoder.join(pipeline.encoder, get_counts_weight(pipeline), table)
    )


def select_representation(word: Word, *, is_adapted: bool = False) -> np.ndarray:
    """Return a unit row for each usage with evidence: only a transformer's or the user's vector, if any.

    The user's vectors are as given or, if `is_adapted`, on the scale that similarity thresholds assume.
    """
    encoder = word.encoder
    if isinstance(encoder, EmbeddingEncoder) and not is_adapted:
        return encoder.get_embeddings(word.occurrences[word.has_evidence])
    vectors = word.vectors[word.has_evidence]
    return (
        unit_rows(vectors[:, encoder.counts.dimensions :]) if isinstance(encoder, NeuralEncoder) else vectors
    )
