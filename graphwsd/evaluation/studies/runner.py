"""`study`: run methods on data sets under several seeds, and score them."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from numbers import Integral
from os import PathLike

import numpy as np
lazy import pandas as pd

from graphwsd.contexts import BackgroundModel, Encoder
from graphwsd.contexts.background import Background
from graphwsd.contexts.sharing import SharedTask
from graphwsd.corpus import Annotator, Corpus, Occurrences, Usage
from graphwsd.errors import InputError, MissingDependencyError
from graphwsd.evaluation.baselines import MOST_FREQUENT_SENSE, Baseline, most_frequent_sense
from graphwsd.evaluation.datasets import Dataset, read_dataset
from graphwsd.evaluation.keys import Key, Weights, as_key
from graphwsd.evaluation.metrics.scores import score_lemmas
from graphwsd.evaluation.studies.encoding import (
    StudyEmbeddings,
    cache_vectors,
    fit_pipelines,
    resolve_study_embeddings,
    uses_embeddings,
)
from graphwsd.evaluation.studies.results import RUN, build_run_table
from graphwsd.evaluation.studies.systems import (
    Representations,
    Systems,
    build_product,
    find_missing_requirements,
    has_answers,
    has_merging_step,
    label_systems,
)
from graphwsd.fileio.storage import get_saved_kind, has_saved_data
from graphwsd.methods.base import Method
from graphwsd.methods.embeddings import attach_embeddings, get_counts_weight
from graphwsd.methods.pipeline import WordPipeline
from graphwsd.methods.requests import Request, build_usage_requests
from graphwsd.methods.usage_clustering import UsageClustering
from graphwsd.parallel import batch_by_size, map_shards
from graphwsd.senses import NO_SENSE
from graphwsd.validation import check_type

type DatasetSource = Dataset | str | PathLike[str]
type DatasetSources = DatasetSource | Iterable[DatasetSource] | Mapping[str, DatasetSource]
type _Result = tuple[str, int, str, dict[str, Weights], float]  # label, seed, lemma, answers, seconds

_USAGES_PER_BATCH = 2500


@dataclass(frozen=True)
class _Plan:
    """What a worker needs to run every method on a lemma."""

    pipelines: Mapping[str, WordPipeline]
    baselines: Mapping[str, Baseline]
    annotator: Annotator
    seeds: list[int]
    abstain: bool
    graded: bool


@dataclass
class _Run:
    """One system's answers under one seed, and the time that each lemma took."""

    key: Key = field(default_factory=Key)
    seconds: dict[str, float] = field(default_factory=dict)


def study(
    datasets: DatasetSources,
    methods: Systems = (),
    background: Background | None = None,
    *,
    representations: Representations | None = None,
    clusterers: str | Iterable[str] | None = None,
    merge: float | None = None,
    embeddings: StudyEmbeddings | None = None,
    seeds: int | Iterable[int] = (0,),
    abstain: bool = False,
    graded: bool = False,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Score `methods` and the baselines: a row for each data set, method and seed.

    Args:
        datasets: Paths or `Dataset` objects, or a mapping from names to them.
        methods: Method names, `Method` objects and keys (paths, mappings or tags), or a mapping from
            labels to them.
        background: The corpus that models are fitted on, a `BackgroundModel`, or the path of either.
            Default: the data sets' texts.
        representations: Values of `UsageClustering.representation`, or a mapping from labels to them. Each
            is run with each of `clusterers`. Default, with those: "default", "lsa" and any `embeddings`.
        clusterers: Names from `clustering.CLUSTERERS`. Default, with `representations`: all.
        merge: `UsageClustering.merge` for that product. Default: no merging, as published.
        embeddings: A mapping from each data set's name to an array or a .npy file, with a row for each of
            its usages. Every method that names no other representation uses them.
        seeds: The seeds, or their count: 3 means 0, 1 and 2.
        abstain: Whether a method may leave a usage unanswered.
        graded: Whether a method answers with a weight for each sense.
        n_jobs: Worker processes; -1 for all cores.

    Returns:
        The table of runs, for `summarize`, `paired_test` and `lemma_scores`.

    Raises:
        MissingDependencyError: A method requires an annotation or a package. No model was fitted.
    """
    seeds, named_datasets = validate_seeds(seeds), name_datasets(datasets)
    golds = [dataset.gold for dataset in named_datasets.values()]
    combinations = build_product(representations, clusterers, merge, has_embeddings=embeddings is not None)
    systems = label_systems(methods, golds, combinations)
    runnable = {label: system for label, system in systems.items() if isinstance(system, Method)}
    vectors = resolve_study_embeddings(embeddings, named_datasets, runnable)
    for label, key in systems.items():
        if isinstance(key, Key) and not any(has_answers(key, gold) for gold in golds):
            raise InputError(f"The key {label!r} answers no usage of the data sets. Check its words and ids.")
    corpus, model = _resolve_background(background, named_datasets.values(), n_jobs)
    _check_requirements(runnable, corpus)
    baselines = {label: method for label, method in runnable.items() if isinstance(method, Baseline)}
    pipelines = fit_pipelines(runnable, corpus, model, n_jobs)
    plan = _Plan(pipelines, baselines, corpus.annotator, seeds, abstain, graded)
    tables = []
    for name, dataset in named_datasets.items():
        runs = _run_methods(dataset, vectors.get(name), plan, corpus, n_jobs)
        for label, system in (systems | {MOST_FREQUENT_SENSE: most_frequent_sense(dataset.gold)}).items():
            if isinstance(system, Key) and not has_answers(system, dataset.gold):
                continue  # it is a key to another data set
            for seed in seeds:
                run = _Run(system) if isinstance(system, Key) else runs[label, seed]
                table = score_lemmas(dataset.gold, run.key)
                table["seconds"] = table.index.map(run.seconds).astype(float)
                tables.append(
                    table.assign(dataset=name, method=label, seed=seed, merging=has_merging_step(system))
                )
    return build_run_table(pd.concat(tables).reset_index().set_index([*RUN, "lemma"]).reset_index())


def collect_usage_texts(
    datasets: Iterable[Dataset], n_jobs: int, language: str | None = None, pipeline: str | None = None
) -> Corpus:
    """Return the usages' texts as a corpus, in an order that is independent of their senses."""
    texts = sorted({usage.text for dataset in datasets for usage in dataset.usages})
    return Corpus.from_texts(texts, language=language, pipeline=pipeline, n_jobs=n_jobs)


def validate_seeds(seeds: int | Iterable[int]) -> list[int]:
    values = list(
        seeds if isinstance(seeds, Iterable) else range(seeds) if isinstance(seeds, Integral) else ()
    )
    if not values or not all(isinstance(seed, Integral) for seed in values):
        raise InputError(f"seeds must be integers such as [0, 1, 2], or their count, got {seeds!r}.")
    return list(dict.fromkeys(map(int, values)))


def name_datasets(sources: DatasetSources) -> dict[str, Dataset]:
    if isinstance(sources, Mapping):
        pairs = [(str(name), _resolve_dataset(source)) for name, source in sources.items()]
    else:
        sequence = [sources] if isinstance(sources, str) or not isinstance(sources, Iterable) else sources
        pairs = [(dataset.name, dataset) for dataset in map(_resolve_dataset, sequence)]
    if not pairs:
        raise InputError("datasets is empty. Pass at least one path or Dataset.")
    name, count = Counter(name for name, _ in pairs).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} data sets are named {name!r}. Pass a mapping from names to data sets.")
    return dict(pairs)


def _resolve_dataset(source: DatasetSource) -> Dataset:
    dataset = read_dataset(source) if isinstance(source, str | PathLike) else source
    check_type("An item of datasets", dataset, Dataset, "A path is accepted too.")
    if len({(usage.target, usage.id) for usage in dataset.usages}) < max(len(dataset.usages), 1):
        raise InputError(f"The data set {dataset.name!r} must have usages, with unique ids for each word.")
    return replace(dataset, gold=as_key(dataset.gold))


def _resolve_background(
    background: Background | None, datasets: Iterable[Dataset], n_jobs: int
) -> tuple[Corpus, BackgroundModel | None]:
    """Return the corpus to fit on, which is the usages' texts unless one is given, and any fitted model."""
    if isinstance(background, str | PathLike):
        if not has_saved_data(background):
            return Corpus.read(background, n_jobs=n_jobs), None
        is_model = get_saved_kind(background) == "background"
        background = BackgroundModel.load(background) if is_model else Corpus.load(background)
    if isinstance(background, Corpus):
        return background, None
    if background is None:
        return collect_usage_texts(datasets, n_jobs), None
    check_type("background", background, (Corpus, BackgroundModel), "A path of either also serves.")
    return collect_usage_texts(datasets, n_jobs, background.annotator.language), background


def _check_requirements(methods: Mapping[str, Method], background: Corpus) -> None:
    if reasons := find_missing_requirements(methods, background):
        raise MissingDependencyError(
            " ".join(f"Cannot run {label}: {text}" for label, text in reasons.items())
        )


def _attach_to_plan(plan: _Plan, usages: list[Usage], embeddings: np.ndarray) -> _Plan:
    """Give `embeddings` to the pipelines that use them. Those that join them alike share an encoder."""
    pipelines, encoders = dict(plan.pipelines), {}
    for label, pipeline in plan.pipelines.items():
        if uses_embeddings(pipeline.method):
            key = pipeline.encoder, get_counts_weight(pipeline)
            if key not in encoders:
                encoders[key] = attach_embeddings(pipeline, usages, embeddings).encoder
            pipelines[label] = replace(pipeline, encoder=encoders[key])
    return replace(plan, pipelines=pipelines)


def _run_methods(
    dataset: Dataset, embeddings: np.ndarray | None, plan: _Plan, background: Corpus, n_jobs: int
) -> dict[tuple[str, int], _Run]:
    """Return the run of each label and seed."""
    # Files are often sorted by sense, and ids often name it.
    order = np.random.default_rng(0).permutation(len(dataset.usages))
    shuffled = [dataset.usages[index] for index in order]
    anonymous = [replace(usage, id=str(index), source={}) for index, usage in enumerate(shuffled)]
    if embeddings is not None:
        plan = _attach_to_plan(plan, anonymous, embeddings[order])
    requests = build_usage_requests(background, anonymous)
    batches = list(batch_by_size(requests, lambda request: len(request.usages or ()), _USAGES_PER_BATCH))
    runs: dict[tuple[str, int], _Run] = defaultdict(_Run)
    task = SharedTask(partial(_run_batch, plan))
    for batch in map_shards(task, batches, n_jobs=n_jobs, description=dataset.name):
        for label, seed, lemma, answers, seconds in batch:
            run = runs[label, seed]
            run.seconds[lemma] = seconds
            for index, weights in answers.items():
                run.key.add(lemma, shuffled[int(index)].id, weights)
    return runs


def _run_batch(plan: _Plan, requests: list[Request]) -> list[_Result]:
    results = []
    for request in requests:
        usages = request.usages or []
        for (label, baseline), seed in product(plan.baselines.items(), plan.seeds):
            start = time.perf_counter()
            answers = _build_answers(usages, baseline.assign_labels(len(usages), request.derive_seed(seed)))
            results.append((label, seed, request.key, answers, time.perf_counter() - start))
        if plan.pipelines:
            results += _run_pipelines(plan, request, Occurrences.from_usages(usages, plan.annotator))
    return results


def _run_pipelines(plan: _Plan, request: Request, occurrences: Occurrences) -> Iterator[_Result]:
    """Yield a result for each method and seed. Each encoder runs once, and its time counts in each result."""
    encodings: dict[Encoder, tuple[Encoder, float]] = {}
    for label, pipeline in plan.pipelines.items():
        if pipeline.encoder not in encodings:
            start = time.perf_counter()
            encodings[pipeline.encoder] = (
                cache_vectors(pipeline.encoder, occurrences),
                time.perf_counter() - start,
            )
        encoder, encoding_seconds = encodings[pipeline.encoder]
        for seed in plan.seeds:
            start = time.perf_counter()
            answers = _answer_usages(plan, replace(pipeline, encoder=encoder), request, occurrences, seed)
            yield label, seed, request.key, answers, encoding_seconds + time.perf_counter() - start


def _answer_usages(
    plan: _Plan, pipeline: WordPipeline, request: Request, occurrences: Occurrences, seed: int
) -> dict[str, Weights]:
    if type(pipeline.method) is not UsageClustering or plan.abstain or plan.graded:
        tags = pipeline.induce_and_tag(request, occurrences, request.derive_seed(seed), plan.abstain)
        return as_key(tags, graded=plan.graded).get(request.key, {})
    # Tagging would return these labels, after describing what may be hundreds of senses.
    word = pipeline.build_word(request, occurrences, request.derive_seed(seed))
    labels = np.asarray(pipeline.method.discover(word, pipeline.corpus).labels)
    largest = np.bincount(labels[labels != NO_SENSE], minlength=1).argmax()
    return _build_answers(word.given_usages or [], np.where(labels == NO_SENSE, largest, labels))


def _build_answers(usages: list[Usage], labels: np.ndarray) -> dict[str, Weights]:
    return {usage.id: {str(label): 1.0} for usage, label in zip(usages, labels.tolist(), strict=True)}
