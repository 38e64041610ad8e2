"""A study's scores with their intervals."""

import numpy as np
lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from graphwsd.display.figures.axes import (
    GRID_COLOR,
    get_figure,
    label_axes,
    label_rows,
    prepare_axes,
    truncate_label,
)
from graphwsd.display.palette import MARKERS, get_sense_color
from graphwsd.evaluation.studies.summary import HEADINGS, Summary, summarize
from graphwsd.validation import check_choice, check_type


def plot_study(
    results: pd.DataFrame | Summary, metric: str | None = None, *, ax: Axes | None = None
) -> Figure:
    """Plot each method's mean score and 95% interval on each data set.

    Args:
        results: The result of `gw.evaluation.study`, or its summary.
        metric: The score to plot. By default ARI, or a summary's first metric.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    table, metric = _get_summary_table(results, metric)
    means = table.groupby("method", sort=False)[metric].mean()
    methods = means.sort_values(ascending=metric == "entropy", kind="stable").index
    datasets = list(table.groupby("dataset", sort=False))
    with prepare_axes(ax, 7.5, 1.1 + len(methods) * (0.16 + 0.11 * len(datasets))) as ax:
        handles = []
        for index, (_, rows) in enumerate(datasets):
            ys = methods.get_indexer(rows["method"]) + 0.8 * ((index + 0.5) / len(datasets) - 0.5)
            color, marker = get_sense_color(index), MARKERS[index % len(MARKERS)]
            ax.hlines(ys, rows[f"{metric}_low"], rows[f"{metric}_high"], color=color, lw=1.5)
            handles += ax.plot(rows[metric], ys, marker, color=color, ms=6, mec="white", mew=0.6)
        for row in np.arange(0, len(methods), 2):
            ax.axhspan(row - 0.5, row + 0.5, color=GRID_COLOR, alpha=0.25, lw=0, zorder=0)
        label_rows(ax, list(methods))
        ax.grid(axis="x", color=GRID_COLOR, lw=0.6)
        ax.set_axisbelow(True)
        names = [truncate_label(name) for name, _ in datasets]
        ax.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, handletextpad=0.1)
        label_axes(ax, "", f"{HEADINGS[metric]}, with its 95% interval over lemmas")
    return get_figure(ax)


def _get_summary_table(results: pd.DataFrame | Summary, metric: str | None) -> tuple[pd.DataFrame, str]:
    check_type("results", results, (pd.DataFrame, Summary), "Pass the result of gw.evaluation.study.")
    if isinstance(results, pd.DataFrame):
        results = summarize(results, metric or "ari")
    metric = metric or results.metrics[0]
    check_choice("metric", metric, results.metrics)
    return results.table.assign(method=results.method_labels), metric
