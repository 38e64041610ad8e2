"""Resolve the methods and keys that a study compares, and label them."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, fields
from os import PathLike
from pathlib import Path
from typing import Any

from graphwsd.clustering.clusterers import CLUSTERERS
from graphwsd.corpus import Corpus
from graphwsd.errors import InputError, MissingDependencyError
from graphwsd.evaluation.baselines import BASELINES, MOST_FREQUENT_SENSE
from graphwsd.evaluation.keys import Key, KeySource, as_key, read_key
from graphwsd.methods import UsageGraph
from graphwsd.methods.base import Method, named_methods, resolve_method
from graphwsd.methods.usage_clustering import Representation, UsageClustering
from graphwsd.senses import Tags
from graphwsd.validation import check_choice

type System = Method | type[Method] | KeySource
type Systems = System | Iterable[System] | Mapping[str, System]
type Representations = Representation | Iterable[Representation] | Mapping[str, Representation]


def label_systems(
    systems: Systems, golds: Iterable[Key] = (), product: Iterable[tuple[str, Method]] = ()
) -> dict[str, Method | Key]:
    """Return the methods and keys by unique label, then `product`, then the baselines that are methods.

    A mapping is one key, rather than labels, if it answers a usage of `golds`.
    """
    is_key = isinstance(systems, Key | Tags) or any(has_answers(systems, gold) for gold in golds)
    entries: Any = (
        [systems] if is_key or isinstance(systems, str) or not isinstance(systems, Iterable) else systems
    )
    labelled: dict[str, Method | Key] = {}
    pairs = entries.items() if isinstance(entries, Mapping) else ((None, entry) for entry in entries)
    for custom_label, entry in [*pairs, *product]:
        if isinstance(entry, str) and entry == MOST_FREQUENT_SENSE:
            continue  # every study includes it
        default_label, system = _resolve_system(entry)
        if custom_label is None and isinstance(system, Method) and system in BASELINES.values():
            continue
        label = stem = default_label if custom_label is None else str(custom_label)
        copy_count = 1
        while label in labelled or label in BASELINES or label == MOST_FREQUENT_SENSE:
            copy_count += 1
            label = f"{stem} ({copy_count})"
        labelled[label] = system
    return labelled | BASELINES


def build_product(
    representations: Representations | None,
    clusterers: str | Iterable[str] | None,
    merge: float | None,
    *,
    has_embeddings: bool,
) -> list[tuple[str, Method]]:
    """Return a label and a method for each representation and clusterer; nothing if both are None."""
    if representations is None and clusterers is None:
        if merge is not None:
            raise InputError(
                f"merge={merge!r} applies to representations and clusterers, and neither was given. "
                "For any other method, set its own merge parameter."
            )
        return []
    if representations is None:
        representations = ["default", "lsa", *["embeddings"] * has_embeddings]
    labelled = (
        list(representations.items())
        if isinstance(representations, Mapping)
        else [(_format_value(item), item) for item in _list_items("representations", representations)]
    )
    names = _list_items("clusterers", CLUSTERERS if clusterers is None else clusterers)
    return [
        (f"{label} / {name}", UsageClustering(name, representation, merge))
        for label, representation in labelled
        for name in names
    ]


def _list_items(name: str, value: Any) -> list:
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not items:
        raise InputError(f"{name} is empty. Give at least one, or None for the defaults.")
    return items


def has_answers(key: object, gold: Key) -> bool:
    """Return whether `key` is a mapping word -> usage id -> labels that shares a usage with `gold`."""
    return isinstance(key, Mapping) and any(
        isinstance(answers, Mapping) and not gold.get(word, {}).keys().isdisjoint(map(str, answers))
        for word, answers in key.items()
    )


def has_merging_step(system: Method | Key) -> bool:
    """Return whether graphwsd merges similar clusters after the system's clustering algorithm."""
    return getattr(system, "merge", None) is not None or isinstance(system, UsageGraph)


def find_missing_requirements(methods: Mapping[str, Method], background: Corpus) -> dict[str, str]:
    """Return, by label, why each method that lacks an annotation or a package cannot run."""
    reasons = {}
    for label, method in methods.items():
        try:
            method.check_requirements(background)
        except MissingDependencyError as error:
            reasons[label] = str(error)
    return reasons


def _resolve_system(system: System) -> tuple[str, Method | Key]:
    if isinstance(system, str) and system in BASELINES:
        return system, BASELINES[system]
    if isinstance(system, str) and system not in named_methods():
        if not Path(system).suffix and not Path(system).is_file():
            check_choice("method or key file", system, [*named_methods(), *BASELINES])
        system = Path(system)
    if isinstance(system, PathLike):
        return Path(system).stem, read_key(system)
    if isinstance(system, str | Method | type):
        method = resolve_method(system)
        return _format_label(method), method
    if not isinstance(system, Iterable):
        raise InputError(
            "methods must contain method names, Method instances, or keys as paths, mappings or tags, "
            f"got {type(system).__name__}."
        )
    return "key", as_key(system)


def _format_label(method: Method) -> str:
    """Return the method's name, with the parameters that differ from their defaults."""
    name = vars(type(method)).get("name", type(method).__name__)
    parameters = [
        f"{field.name}={_format_value(getattr(method, field.name))}"
        for field in fields(method)
        if field.repr and repr(getattr(method, field.name)) != repr(_get_default(field))
    ]
    return f"{name}({', '.join(parameters)})" if parameters else name


def _format_value(value: object) -> str:
    """Return `value` as text. A function or a model is given by its name, without its address."""
    if not callable(value):
        return str(value)
    return str(getattr(value, "name", None) or getattr(value, "__name__", type(value).__name__))


def _get_default(field: Field) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()
