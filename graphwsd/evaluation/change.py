"""Score detected semantic change against human judgements."""

from collections.abc import Iterable, Mapping
from itertools import product

import numpy as np
lazy import pandas as pd
lazy from sklearn.metrics import f1_score

from graphwsd.contexts.background import Background
from graphwsd.corpus import Corpus
from graphwsd.errors import InputError
from graphwsd.evaluation.datasets import Dataset
from graphwsd.evaluation.studies.runner import (
    DatasetSources,
    collect_usage_texts,
    name_datasets,
    validate_seeds,
)
from graphwsd.methods.base import Method, get_method_name, resolve_method
from graphwsd.methods.change import detect_change
from graphwsd.methods.induction import DEFAULT_METHOD
from graphwsd.senses.comparison.changes import Changes
from graphwsd.senses.comparison.scores import MEASURES


def study_change(
    datasets: DatasetSources,
    methods: str | Method | Iterable[str | Method] | Mapping[str, str | Method] = DEFAULT_METHOD,
    background: Background | None = None,
    *,
    seeds: int | Iterable[int] = (0,),
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Score `detect_change` against gold change: a row for each data set, method and seed.

    Args:
        datasets: Paths or `Dataset` objects that have gold change, or a mapping from names to them.
        methods: Method names or `Method` objects, or a mapping from labels to them.
        background: A corpus, a `BackgroundModel` or the path of either. Default: the data set's texts.
        seeds: The seeds, or their count.
        n_jobs: The number of cores, or -1 for all.

    Returns:
        Spearman's correlation with graded change in the columns "score", "jsd", "apd" and "prt", and the
        "accuracy" and "f1" of `changed` against binary change. A measure without gold is NaN.

    Raises:
        InputError: A data set has no gold change.
    """
    seeds, named_datasets, rows = validate_seeds(seeds), name_datasets(datasets), []
    if isinstance(methods, Mapping):
        labelled = list(methods.items())
    else:
        items = [methods] if isinstance(methods, str | Method) else methods
        labelled = [(get_method_name(resolve_method(method)), method) for method in items]
    for name, dataset in named_datasets.items():
        if not (dataset.graded_change or dataset.binary_change):
            raise InputError(f"The data set {name!r} has no gold change. Use study to score its senses.")
    for name, dataset in named_datasets.items():
        corpus = background if isinstance(background, Corpus) else collect_usage_texts([dataset], n_jobs)
        for (label, method), seed in product(labelled, seeds):
            changes = detect_change(
                corpus,
                by="period",
                background=None if background is corpus else background,
                usages=dataset.usages,
                method=method,
                random_state=seed,
                n_jobs=n_jobs,
            )
            rows.append({"dataset": name, "method": label, "seed": seed, **_score_changes(changes, dataset)})
    return pd.DataFrame(rows)


def _score_changes(changes: Changes, dataset: Dataset) -> dict[str, float]:
    frame = changes.to_frame().set_index("word")
    graded = frame[["score", *MEASURES]].assign(gold=pd.Series(dataset.graded_change, dtype=float))
    words = [word for word in dataset.binary_change if word in changes]
    gold, predicted = [dataset.binary_change[word] for word in words], frame.loc[words, "changed"].tolist()
    return graded.corr("spearman")["gold"].drop("gold").to_dict() | {
        "accuracy": float(np.mean(np.equal(gold, predicted))) if words else np.nan,
        "f1": float(f1_score(gold, predicted, zero_division=np.nan)) if words else np.nan,
    }
