"""Share encoders and usage vectors among the methods and seeds of a study."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace

import numpy as np

from graphwsd.contexts import BackgroundModel, Encoder
from graphwsd.contexts.embeddings import Embeddings, validate_embeddings
from graphwsd.corpus import Corpus, Occurrences
from graphwsd.errors import InputError
from graphwsd.evaluation.baselines import Baseline
from graphwsd.evaluation.datasets import Dataset
from graphwsd.methods.base import Method
from graphwsd.methods.context_clustering import Context
from graphwsd.methods.embeddings import check_accepts_embeddings, has_own_representation
from graphwsd.methods.pipeline import WordPipeline
from graphwsd.methods.usage_clustering import UsageClustering
from graphwsd.methods.usage_graph import UsageGraph

type StudyEmbeddings = Mapping[str, Embeddings] | Embeddings


def fit_pipelines(
    methods: Mapping[str, Method], corpus: Corpus, model: BackgroundModel | None, n_jobs: int
) -> dict[str, WordPipeline]:
    """Return a pipeline for each of `methods` but the baselines. One representation has one encoder."""
    pipelines: dict[str, WordPipeline] = {}
    fitted: dict[tuple, WordPipeline] = {}
    for label, method in methods.items():
        if isinstance(method, Baseline):
            continue
        key = _get_encoder_key(method)
        if key not in fitted:
            fitted[key] = WordPipeline.fit(method, corpus, background=model, n_jobs=n_jobs)
        without_vectors = method if method.vectors is None else replace(method, vectors=None)
        pipelines[label] = replace(fitted[key], method=without_vectors)
    return pipelines


def _get_encoder_key(method: Method) -> tuple:
    """Return a key that is equal for methods that fit the same encoder, and no other model."""
    source = method.encoding_method if type(method) is UsageClustering else method
    if type(source) is UsageGraph:
        is_hashable = type(source.neural).__hash__ is not None
        return UsageGraph, id(source.vectors), source.neural if is_hashable else id(source.neural)
    return (type(method), id(method.vectors)) if type(method) in (Context, UsageClustering) else (id(method),)


def cache_vectors(encoder: Encoder, occurrences: Occurrences) -> Encoder:
    """Encode `occurrences`, the result of `from_usages`. Return a copy of `encoder` that looks them up."""
    vectors = encoder.encode(occurrences)

    def look_up_vectors(subset: Occurrences) -> np.ndarray:
        if subset.tokens is not occurrences.tokens:
            return encoder.encode(subset)
        rows = subset.tokens.locate_documents(subset.starts)
        is_cached = (occurrences.starts[rows] == subset.starts) & (occurrences.ends[rows] == subset.ends)
        return vectors[rows] if is_cached.all() else encoder.encode(subset)

    cached = copy(encoder)  # not a wrapper, because methods depend on the encoder's class
    vars(cached)["encode"] = look_up_vectors
    return cached


def uses_embeddings(method: Method) -> bool:
    """Return whether a study's embeddings, if it has any, are the representation of `method`."""
    return not isinstance(method, Baseline) and not has_own_representation(method)


def resolve_study_embeddings(
    embeddings: StudyEmbeddings | None, datasets: Mapping[str, Dataset], methods: Mapping[str, Method]
) -> dict[str, np.ndarray]:
    """Check that `embeddings` suit `datasets` and `methods`, and return unit rows by data set."""
    if embeddings is None:
        for label, method in methods.items():
            if getattr(method, "representation", None) == "embeddings":
                raise InputError(f"{label!r} requires your vectors. Pass embeddings= (--embeddings) as well.")
        return {}
    consumers = list(filter(uses_embeddings, methods.values()))
    if not consumers:
        raise InputError('No method uses embeddings. Add "embeddings" to representations, or omit them.')
    for method in consumers:
        check_accepts_embeddings(method)
    if not isinstance(embeddings, Mapping):
        if len(datasets) > 1:
            raise InputError(f"embeddings must map the name of each data set to an array: {list(datasets)}.")
        embeddings = dict.fromkeys(datasets, embeddings)
    arrays = {}
    for name, dataset in datasets.items():
        key = name if name in embeddings else dataset.name
        if key not in embeddings:
            raise InputError(f"embeddings has no array for the data set {name!r}, only {list(embeddings)}.")
        arrays[name] = validate_embeddings(embeddings[key], dataset.usages, f"embeddings[{key!r}]")
    return arrays
