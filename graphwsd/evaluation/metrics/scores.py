"""A system's key against a gold key: one row of metrics for each lemma, and their means."""

import numpy as np
lazy import pandas as pd

from graphwsd.errors import InputError
from graphwsd.evaluation.keys import Key, KeySource, as_key
from graphwsd.evaluation.metrics.contingency import compute_hard_metrics
from graphwsd.evaluation.metrics.fuzzy_bcubed import compute_fuzzy_bcubed
from graphwsd.evaluation.metrics.fuzzy_nmi import compute_fuzzy_nmi
from graphwsd.evaluation.metrics.label_arrays import (
    build_graded_memberships,
    build_memberships,
    build_partition,
    compute_harmonic_mean,
    divide_safely,
)
from graphwsd.evaluation.metrics.supervised import Folds, cross_validate_recall, supervised_recall
from graphwsd.validation import check_choice

AVERAGES = ("official", "plain", "weighted")
OFFICIALLY_WEIGHTED = ("v_measure", "paired_f", "supervised_recall")


def score_keys(
    gold_path: KeySource,
    system_path: KeySource,
    *,
    average: str = "official",
    folds: Folds | None = None,
    random_state: int = 0,
) -> dict[str, float]:
    """Score a system's key on every metric, averaged over lemmas.

    Args:
        gold_path: The gold key: a path, a mapping word -> usage id -> labels, or tags.
        system_path: The system's key, likewise.
        average: As in `mean_scores`.
        folds: Pairs of mapping and test keys for supervised recall. Default: five random 80/20 folds.
        random_state: The seed of the default folds.

    Returns:
        Each metric's mean, and the counts of missing, extra and repeated ids.

    >>> gold = {"bank.n": {"1": "money", "2": "money", "3": "river", "4": "river"}}
    >>> score_keys(gold, {"bank.n": dict.fromkeys("1234", "a")})["paired_f"]
    0.5
    """
    gold, system = as_key(gold_path), as_key(system_path)
    scores = mean_scores(score_lemmas(gold, system, random_state=random_state), average)
    if folds is not None:
        scores["supervised_recall"] = supervised_recall(system, folds)
    return scores | {
        "n_missing": _count_absent(gold, system),
        "n_extra": _count_absent(system, gold),
        "n_repeated": system.n_repeated,
        "n_repeated_gold": gold.n_repeated,
    }


def score_lemmas(gold: KeySource, system: KeySource, *, random_state: int = 0) -> pd.DataFrame:
    """Score a system's key on every metric, lemma by lemma.

    Args:
        gold: The gold key: a path, a mapping word -> usage id -> labels, or tags.
        system: The system's key, likewise.
        random_state: The seed of supervised recall's folds.

    Returns:
        A table with a row for each gold lemma and a column for each metric.
    """
    gold, system = as_key(gold), as_key(system)
    if not gold:
        raise InputError("The gold key has no labelled usages. Expected lines of: word usage_id label.")
    senses, weights = build_partition(gold, gold), build_memberships(system, gold).matrix
    n_usages = np.bincount(senses.usage_words)
    answers = [
        [label for usage_id, label in system.first_labels.get(word, {}).items() if usage_id in usages]
        for word, usages in gold.items()
    ]
    columns = {
        "n_usages": n_usages,
        "n_gold_senses": np.bincount(senses.label_words),
        "n_senses": [len(set(labels)) for labels in answers],
        "coverage": np.array([len(labels) for labels in answers]) / n_usages,
        **compute_hard_metrics(senses, build_partition(system, gold)),
        **_compute_fuzzy_metrics(gold, system, n_usages),
        "supervised_recall": cross_validate_recall(senses, weights, random_state),
    }
    return pd.DataFrame(columns, index=pd.Index(list(gold), name="lemma"))


def mean_scores(table: pd.DataFrame, average: str = "official") -> dict[str, float]:
    """Average rows of `score_lemmas`.

    Args:
        table: Any rows of `score_lemmas`.
        average: "plain", "weighted" by gold usages, or "official": each metric as its shared task did.

    Returns:
        Each column's mean, with the totals `n_lemmas` and `n_usages`.
    """
    unit_counts = np.ones((1, len(table)))
    return {"n_lemmas": len(table), "n_usages": int(table["n_usages"].sum())} | {
        name: float(compute_resampled_means(table, name, average, unit_counts)[0])
        for name in table.columns.drop("n_usages")
    }


def compute_resampled_means(table: pd.DataFrame, name: str, average: str, draws: np.ndarray) -> np.ndarray:
    """Return the mean of column `name` for each row of `draws`, of shape (n_resamples, n_lemmas)."""
    check_choice("average", average, AVERAGES)
    if average == "official" and name == "fuzzy_bcubed":
        names = (f"{name}_precision", f"{name}_recall")
        return compute_harmonic_mean(*(compute_resampled_means(table, n, "plain", draws) for n in names))
    official = average == "official" and name in OFFICIALLY_WEIGHTED
    is_weighted = official or average == "weighted" or name == "coverage"
    values = table[name].to_numpy(float)
    weights = ~np.isnan(values) * (table["n_usages"].to_numpy(float) if is_weighted else 1.0)
    return divide_safely(draws @ (weights * np.nan_to_num(values)), draws @ weights, np.nan)


def _compute_fuzzy_metrics(gold: Key, system: Key, n_gold_usages: np.ndarray) -> dict[str, np.ndarray]:
    ids = {word: usages | system.get(word, {}) for word, usages in gold.items()}
    n_rows = np.array([len(usages) for usages in ids.values()])
    words = np.repeat(np.arange(len(ids)), n_rows)
    senses, clusters = build_graded_memberships(gold, ids), build_graded_memberships(system, ids)
    usage_scores = compute_fuzzy_bcubed(senses, clusters)
    precision, recall = (np.bincount(words, scores) / n_gold_usages for scores in usage_scores)
    return {
        "fuzzy_bcubed": compute_harmonic_mean(precision, recall),
        "fuzzy_bcubed_precision": precision,
        "fuzzy_bcubed_recall": recall,
        "fuzzy_nmi": compute_fuzzy_nmi(senses, clusters, n_rows),
    }


def _count_absent(key: Key, other: Key) -> int:
    return sum(len(usages.keys() - other.get(word, {}).keys()) for word, usages in key.items())
