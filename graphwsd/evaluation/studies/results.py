"""A study's table of runs, its per-lemma scores, and their bootstrap intervals and permutation tests."""

import json
from itertools import combinations

import numpy as np
lazy import pandas as pd

from graphwsd.errors import InputError
from graphwsd.evaluation.metrics.scores import compute_resampled_means, mean_scores
from graphwsd.validation import check_choice

RUN = ["dataset", "method", "seed"]
METRICS = (
    "ari",
    "bcubed",
    "v_measure",
    "paired_f",
    "fuzzy_bcubed",
    "fuzzy_nmi",
    "supervised_recall",
    "purity",
    "entropy",
)
_COUNTS = ("n_lemmas", "n_usages", "n_gold_senses", "n_senses", "coverage")
N_RESAMPLES = 10_000
CONFIDENCE = 0.95


def build_run_table(lemmas: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each run, with the per-lemma rows `lemmas` stored in its `attrs`."""
    rows = []
    for run, group in lemmas.groupby(RUN, sort=False):
        table = group.drop(columns=[*RUN, "lemma", "merging"])
        row = dict(zip(RUN, run, strict=True), merging=group["merging"].any())
        row |= compute_mean_row(table, METRICS, "official")
        for average in ("plain", "weighted"):
            means = mean_scores(table, average)
            row |= {f"{metric}_{average}": means[metric] for metric in METRICS}
        rows.append(row)
    results = pd.DataFrame(rows)
    # As one string, because pandas copies and compares `attrs` in nearly every operation.
    results.attrs["lemmas"] = json.dumps(lemmas.to_dict("list"))
    return results


def compute_mean_row(table: pd.DataFrame, metrics: tuple[str, ...], average: str) -> dict[str, float]:
    """Return the counts, the time, and each metric's mean and interval over the lemmas in `table`."""
    means = mean_scores(table, average)
    row = {name: means[name] for name in _COUNTS} | {"seconds": table["seconds"].sum(min_count=1)}
    for metric, (low, high) in compute_bootstrap_intervals(table, metrics, average).items():
        row |= {metric: means[metric], f"{metric}_low": low, f"{metric}_high": high}
    return row


def lemma_scores(results: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each lemma of each run. Unlike `results`, it can be joined and saved without loss.

    Args:
        results: The result of `study`, or some of its rows.
    """
    if "lemma" in results:
        return results
    if "lemmas" not in results.attrs:
        raise InputError(
            "results has no per-lemma scores, which are lost when studies are joined or saved as CSV. "
            "Join or save lemma_scores(results) instead."
        )
    return results[RUN].drop_duplicates().merge(pd.DataFrame(json.loads(results.attrs["lemmas"])), on=RUN)


def average_seeds(results: pd.DataFrame) -> dict[str, dict[str, pd.DataFrame]]:
    """Return each lemma's scores averaged over the seeds, by data set and method."""
    tables: dict[str, dict[str, pd.DataFrame]] = {}
    for (dataset, method), group in lemma_scores(results).groupby(RUN[:2], sort=False):
        tables.setdefault(dataset, {})[method] = group.drop(columns=RUN).groupby("lemma", sort=False).mean()
    if not tables:
        raise InputError("results has no rows. Pass the result of study(), or some of its rows.")
    return tables


def paired_test(
    results: pd.DataFrame,
    a: str | None = None,
    b: str | None = None,
    *,
    metric: str = "ari",
    average: str = "official",
) -> pd.DataFrame:
    """Compare methods on each data set by a two-sided paired permutation test over lemmas.

    Args:
        results: The result of `study` or of `lemma_scores`.
        a: A method's label. Default: every method.
        b: Another method's label. Default: every other method.
        metric: The metric to compare.
        average: As in `mean_scores`.

    Returns:
        A row for each data set and pair, with `difference` (a - b), `p_value`, and `p_adjusted`: Holm's
        correction over that data set's rows.
    """
    check_choice("metric", metric, METRICS)
    datasets = average_seeds(results)
    named = [label for label in (a, b) if label is not None]
    for label in named:
        check_choice("method", label, dict.fromkeys(m for tables in datasets.values() for m in tables))
    rows = []
    for dataset, tables in datasets.items():
        for pair in combinations(tables, 2):
            if set(named) <= set(pair):
                first, second = pair[::-1] if pair[1] == a or pair[0] == b else pair
                outcome = run_permutation_test(tables[first], tables[second], metric, average)
                rows.append((dataset, first, second, metric, len(tables[first]), *outcome))
    tests = pd.DataFrame(rows, columns=["dataset", "a", "b", "metric", "n_lemmas", "difference", "p_value"])
    return tests.assign(p_adjusted=tests.groupby("dataset")["p_value"].transform(adjust_p_values))


def adjust_p_values(p_values: pd.Series) -> pd.Series:
    """Return Holm's step-down adjustment of one family of `p_values`. NaN is not a test, and stays NaN."""
    ascending = p_values.dropna().sort_values()
    return (ascending * np.arange(len(ascending), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def compute_bootstrap_intervals(
    table: pd.DataFrame, metrics: tuple[str, ...], average: str
) -> dict[str, tuple[float, float]]:
    """Return the percentile interval of each metric's mean over the lemmas; NaN for one lemma."""
    n = len(table)
    indices = np.random.default_rng(0).integers(n, size=(N_RESAMPLES, n))
    indices += n * np.arange(N_RESAMPLES)[:, None]
    draws = np.bincount(indices.ravel(), minlength=indices.size).reshape(indices.shape).astype(float)
    intervals = dict.fromkeys(metrics, (np.nan, np.nan))
    for metric in metrics:
        means = compute_resampled_means(table, metric, average, draws)
        if n > 1 and not np.isnan(means).all():
            low, high = np.nanquantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
            intervals[metric] = float(low), float(high)
    return intervals


def run_permutation_test(a: pd.DataFrame, b: pd.DataFrame, metric: str, average: str) -> tuple[float, float]:
    """Return the difference of two methods' means over the same lemmas, and its two-sided p-value.

    Scores are swapped lemma by lemma: exhaustively for few lemmas, otherwise at random.
    """
    n = len(a)
    if 2**n <= N_RESAMPLES:
        swaps = np.arange(2**n)[:, None] >> np.arange(n) & 1
    else:
        swaps = np.random.default_rng(0).integers(2, size=(N_RESAMPLES, n))
        swaps[0] = 0  # the observed assignment is one of the permutations
    both, draws = pd.concat([a, b.loc[a.index]]), np.hstack([1 - swaps, swaps])
    differences = compute_resampled_means(both, metric, average, draws)
    differences -= compute_resampled_means(both, metric, average, 1 - draws)
    if np.isnan(differences[0]):
        return np.nan, np.nan
    return float(differences[0]), float(np.mean(np.abs(differences) >= abs(differences[0]) - 1e-12))
