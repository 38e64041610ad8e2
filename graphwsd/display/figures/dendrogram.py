"""Dendrograms of a word's cue words, and of its usages."""

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.lines import Line2D
lazy from scipy.cluster.hierarchy import dendrogram, leaves_list, linkage, to_tree

from graphwsd.corpus import Usage
from graphwsd.display.concordance import build_concordance_line
from graphwsd.display.figures.axes import (
    ROW_INCHES,
    darken_color,
    get_figure,
    label_axes,
    label_rows,
    prepare_axes,
    truncate_label,
)
from graphwsd.display.palette import COLORS, get_sense_color
from graphwsd.errors import InputError
from graphwsd.methods.context_clustering import Linkage
from graphwsd.senses import NO_SENSE, Inventory
from graphwsd.senses.cue_words import assign_cue_words
from graphwsd.validation import check_integer, check_type

_SNIPPET_CHARACTERS = 21


def plot_dendrogram(
    inventory: Inventory, word: str, *, max_words: int = 30, ax: Axes | None = None
) -> Figure:
    """Plot the average-link clustering of a word's cue words by cosine distance, coloured by sense.

    Args:
        inventory: The induced senses.
        word: A word of `inventory`.
        max_words: The maximum number of cue words.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_type("inventory", inventory, Inventory, "Pass the result of gw.induce.")
    check_integer("max_words", max_words, 2)
    entry, space = inventory[word], inventory.encoder.vectors
    assignments = assign_cue_words(entry)
    words = [cue for cue in assignments if cue in space][:max_words]
    if len(words) < 2:
        raise InputError(f"{word!r} has fewer than two cue words with vectors. Induce it from more text.")
    merges = linkage([space[cue] for cue in words], "average", "cosine", optimal_ordering=True)
    order, senses = leaves_list(merges), [assignments[cue][0] for cue in words]
    names = words
    if len(entry) > len(COLORS):  # colour alone no longer identifies a sense
        names = [f"{cue} ({entry[index].number})" for cue, index in zip(words, senses, strict=True)]
    with prepare_axes(ax, 6.5, 1 + ROW_INCHES * max(len(words), 1.2 * len(set(senses)))) as ax:
        _draw_merges(ax, merges, np.argsort(order).tolist(), senses)
        for label, leaf in zip(label_rows(ax, [names[leaf] for leaf in order]), order, strict=True):
            label.set_color(darken_color(get_sense_color(senses[leaf])))
        handles = [
            Line2D([], [], color=get_sense_color(s), label=truncate_label(entry[s].id))
            for s in sorted(set(senses))
        ]
        ax.legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1), handlelength=1.2)
        ax.set_xlim(left=0)
        label_axes(ax, truncate_label(entry.word), "cosine distance, by average link")
    return get_figure(ax)


def plot_linkage(linkage: Linkage, *, max_leaves: int = 20, ax: Axes | None = None) -> Figure:
    """Plot the last merges of a word's usages, with an example and a usage count at each leaf.

    Args:
        linkage: The result of `gw.methods.Context().linkage`.
        max_leaves: The maximum number of leaves.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_type("linkage", linkage, Linkage, "Pass the result of gw.methods.Context().linkage.")
    check_integer("max_leaves", max_leaves, 2)
    if not len(linkage.matrix):
        raise InputError("linkage has fewer than two usages. Choose a more frequent word.")
    drawing = dendrogram(linkage.matrix, max_leaves, "lastp", no_plot=True)
    clusters = to_tree(linkage.matrix, rd=True)[1]
    leaves = [clusters[leaf].pre_order() for leaf in drawing["leaves"]]
    labels = [f"{_format_snippet(linkage.usages[leaf[len(leaf) // 2]])}  ({len(leaf):,})" for leaf in leaves]
    with prepare_axes(ax, 8.5, 1 + ROW_INCHES * len(labels)) as ax:
        for heights, positions in zip(drawing["dcoord"], drawing["icoord"], strict=True):
            rows = (np.array(positions) - 5) / 10  # SciPy's leaves are at 5, 15, …
            ax.plot(heights, rows, color=get_sense_color(0), lw=1.3)
        label_rows(ax, labels)
        ax.set_xlim(left=0)
        label_axes(ax, truncate_label(linkage.usages[0].target), "distance between merged clusters")
    return get_figure(ax)


def _format_snippet(usage: Usage) -> str:
    return "".join(build_concordance_line(usage.text, usage.start, usage.end, _SNIPPET_CHARACTERS))


def _draw_merges(ax: Axes, merges: np.ndarray, rows: list[float], senses: list[int]) -> None:
    clusters = [(0.0, row, sense) for row, sense in zip(rows, senses, strict=True)]
    for first, second, distance, _ in merges:
        a, b = clusters[int(first)], clusters[int(second)]
        middle = (a[1] + b[1]) / 2
        for height, row, sense in (a, b):
            ax.plot([height, distance, distance], [row, row, middle], color=get_sense_color(sense), lw=1.3)
        clusters.append((distance, middle, a[2] if a[2] == b[2] else NO_SENSE))
