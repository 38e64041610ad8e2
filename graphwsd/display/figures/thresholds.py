"""The connected components of a word graph as the curvature threshold rises."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.collections import PatchCollection
lazy from matplotlib.figure import Figure
lazy from matplotlib.patches import Patch, Rectangle

from graphwsd.clustering import Cut, curvature_clusters, curvature_cuts
from graphwsd.display.figures.axes import (
    GRID_COLOR,
    MUTED_COLOR,
    TEXT_COLOR,
    darken_color,
    get_figure,
    label_axes,
    measure_texts,
    prepare_axes,
    register_resize_callback,
    truncate_label,
)
from graphwsd.display.figures.graph import check_entry, resolve_threshold
from graphwsd.display.figures.layout import position_boxes
from graphwsd.display.palette import get_sense_color
from graphwsd.display.rendering import format_count
from graphwsd.senses import NO_SENSE, WordSenses
from graphwsd.senses.cue_words import assign_cue_words
from graphwsd.validation import check_integer

_X_MARGIN = 0.03


class Band(NamedTuple):
    """A component that exists for thresholds in (`start`, `end`]. Its height is its word count."""

    start: float
    end: float
    center: float
    words: set[str]


def plot_thresholds(
    entry: WordSenses, *, threshold: float | None = None, min_size: int = 3, ax: Axes | None = None
) -> Figure:
    """Plot the clusters of a word's graph as bands that shrink and split as the threshold rises.

    The line at `threshold` crosses the clusters that the curvature method merges into senses.

    Args:
        entry: The senses of one word, `inventory[word]`.
        threshold: The curvature threshold. By default, it is chosen as the curvature method does.
        min_size: The minimum cluster size. At `threshold`, reattached words count, as in the method.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_entry(entry)
    check_integer("min_size", min_size)
    graph, target, threshold = resolve_threshold(entry, threshold)
    reattached = [
        c for c in curvature_clusters(graph, threshold, target, reattach=True) if len(c) >= min_size
    ]
    cores = [
        c for c in curvature_clusters(graph, threshold, target) if any(c <= other for other in reattached)
    ]
    assignments = assign_cue_words(entry)

    def is_drawn(cluster: set[str]) -> bool:
        return len(cluster) >= min_size or any(core <= cluster for core in cores)

    def find_sense(words: set[str]) -> int:
        # A component within a core takes the sense of the core's whole cluster.
        if any(words <= core for core in cores):
            words = next(cluster for cluster in reattached if words <= cluster)
        indices = {assignments[word][0] for word in words if word in assignments}
        return indices.pop() if len(indices) == 1 else NO_SENSE

    bands = list(_build_bands(curvature_cuts(graph, target), set(graph.words), is_drawn))
    crossed = [band for band in bands if band.start < threshold <= band.end]
    bands_by_sense = [[band for band in crossed if find_sense(band.words) == i] for i in range(len(entry))]
    with prepare_axes(ax, 9.5, max(4.8, 1.4 + 0.2 * len(entry))) as ax:
        _draw_bands(ax, bands, [find_sense(band.words) for band in bands])
        _draw_cluster_counts(ax, bands)
        label = f"threshold {threshold:.2f}: {format_count(len(crossed), 'cluster')}"
        handles: list[Any] = [ax.axvline(threshold, color=TEXT_COLOR, lw=1, ls=(0, (4, 3)), label=label)]
        for index, (sense, sense_bands) in enumerate(zip(entry, bands_by_sense, strict=True)):
            label = f"{sense.number}. {truncate_label(sense.label)} ({len(sense_bands)})"
            handles.append(Patch(color=get_sense_color(index), label=label))
        unassigned_count = len(crossed) - sum(map(len, bands_by_sense))
        handles.append(Patch(color=GRID_COLOR, label=f"several senses, or none ({unassigned_count})"))
        ax.legend(handles=handles, loc="upper left", bbox_to_anchor=(1.02, 1), handlelength=1.2)
        label_axes(ax, truncate_label(entry.word), "curvature threshold", "words")
        _draw_sense_numbers(ax, entry, bands_by_sense, threshold)
    return get_figure(ax)


def _build_bands(cuts: list[Cut], words: set[str], is_drawn: Callable[[set[str]], bool]) -> Iterator[Band]:
    """Yield the components of `cuts`, each evenly spaced within its parent in the previous cut."""
    parents = [Band(0, cuts[0].threshold - _X_MARGIN, len(words) / 2, words)] if cuts else []
    for cut in cuts:
        bands, clusters = [], list(filter(is_drawn, cut.clusters))
        for parent in parents:
            children = [cluster for cluster in clusters if cluster <= parent.words]
            gap = (len(parent.words) - sum(map(len, children))) / max(len(children) - 1, 2)
            top = parent.center - (sum(map(len, children)) + gap * (len(children) - 1)) / 2
            for child in children:
                bands.append(Band(parent.end, cut.threshold, top + len(child) / 2, child))
                top += len(child) + gap
        yield from bands
        parents = bands


def _draw_bands(ax: Axes, bands: list[Band], sense_indices: list[int]) -> None:
    colors = [get_sense_color(index) if index >= 0 else GRID_COLOR for index in sense_indices]
    rectangles = [  # inset by 0.4 words, to separate adjacent bands
        Rectangle((start, center - len(words) / 2 + 0.4), end - start, len(words) - 0.8)
        for start, end, center, words in bands
    ]
    ax.add_collection(PatchCollection(rectangles, facecolors=colors, edgecolors=colors, linewidths=0.6))
    ax.margins(x=0, y=0.02)
    ax.autoscale_view()
    ax.invert_yaxis()


def _draw_sense_numbers(
    ax: Axes, entry: WordSenses, bands_by_sense: list[list[Band]], threshold: float
) -> None:
    """Label the largest band of each sense at `threshold` with the sense's number."""
    labels, anchors = [], []
    for index, bands in enumerate(bands_by_sense):
        if bands:
            anchors.append((threshold, max(bands, key=lambda band: len(band.words)).center))
            color = get_sense_color(index)
            style: dict[str, Any] = {
                "bbox": {"boxstyle": "round,pad=0.2", "fc": "white", "ec": color},
                "arrowprops": {"arrowstyle": "-", "color": TEXT_COLOR, "lw": 0.6, "shrinkB": 0},
                "textcoords": "axes fraction",
                "color": darken_color(color),
                "ha": "center",
                "va": "center",
            }
            labels.append(
                ax.annotate(str(entry[index].number), anchors[-1], (0, 0), in_layout=False, **style)
            )
    sizes = measure_texts(labels) + 6

    def update_layout(frame: np.ndarray) -> None:
        preferred = ax.transLimits.transform(np.reshape(anchors, (-1, 2))) * frame + (18, 0)
        for label, center in zip(labels, position_boxes(preferred, sizes, frame) / frame, strict=True):
            label.set(position=np.nan_to_num(center), visible=not np.isnan(center[0]))

    register_resize_callback(ax, update_layout)


def _draw_cluster_counts(ax: Axes, bands: list[Band]) -> None:
    low, high = max(0, ax.get_xlim()[0]), min(1, ax.get_xlim()[1] + _X_MARGIN)
    ax.set_xlim(low, high)
    ticks = [tick for tick in ax.get_xticks().round(6) if low <= tick <= high]
    ax.set_xticks(ticks)
    top = ax.secondary_xaxis("top")
    top.set_xticks(ticks, [str(sum(band.start < tick <= band.end for band in bands)) for tick in ticks])
    top.set_xlabel("clusters", color=MUTED_COLOR)
    top.tick_params(color=MUTED_COLOR, labelcolor=TEXT_COLOR)
    top.spines[:].set_visible(False)
