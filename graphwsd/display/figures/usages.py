"""A t-SNE projection of a word's usages."""

from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.textpath import TextPath
lazy from sklearn.manifold import TSNE

from graphwsd.display.figures.axes import (
    GRID_COLOR,
    blend_colors,
    darken_color,
    get_figure,
    label_axes,
    measure_texts,
    prepare_axes,
    register_resize_callback,
    truncate_label,
)
from graphwsd.display.figures.layout import fit_to_frame, position_boxes
from graphwsd.display.palette import COLORS, MARKERS, format_percent, get_sense_color
from graphwsd.errors import InputError
from graphwsd.senses import Inventory, WordSenses
from graphwsd.validation import check_type

_MIN_USAGES = 3


def plot_usages(inventory: Inventory, word: str, *, ax: Axes | None = None) -> Figure:
    """Plot a t-SNE projection of a word's stored usages. The projection does not use their senses.

    Args:
        inventory: The induced senses.
        word: A word of `inventory`.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_type("inventory", inventory, Inventory, "Pass the result of gw.induce.")
    entry = inventory[word]
    usages = [usage for sense in entry for usage in sense.usages]
    senses = np.repeat(np.arange(len(entry)), [len(sense.usages) for sense in entry])
    vectors = inventory.encode_usages(word, usages)
    has_vector = vectors.any(axis=1)
    if len(np.unique(vectors[has_vector], axis=0)) < _MIN_USAGES:
        raise InputError(
            f"{word!r} has fewer than {_MIN_USAGES} distinct usages to plot. Induce it from more text."
        )
    scale = max(1, np.sqrt(len(entry) / len(COLORS)))
    with prepare_axes(ax, 7 * scale, 5 * scale) as ax:
        _draw_map(
            ax,
            entry,
            fit_to_frame(_project_vectors(vectors[has_vector]), np.ones(2), np.full(2, 0.08)),
            senses[has_vector],
        )
        ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=GRID_COLOR)
        label_axes(
            ax, truncate_label(entry.word), f"t-SNE of {has_vector.sum():,} of {entry.n_usages:,} usages"
        )
    return get_figure(ax)


def _project_vectors(vectors: np.ndarray) -> np.ndarray:
    perplexity = min(30, len(vectors) / 4)
    return TSNE(perplexity=perplexity, metric="cosine", max_iter=500, random_state=0).fit_transform(vectors)


def _draw_map(ax: Axes, entry: WordSenses, points: np.ndarray, senses: np.ndarray) -> None:
    labels, medians = [], []
    for sense_index in np.unique(senses).tolist():
        sense_points, color, sense = (
            points[senses == sense_index],
            get_sense_color(sense_index),
            entry[sense_index],
        )
        style: dict[str, Any] = {
            "marker": MARKERS[sense_index % len(MARKERS)],
            "s": 28,
            "ec": "white",
            "lw": 0.5,
        }
        if len(entry) > len(COLORS):  # colour alone no longer identifies a sense, so its number is the marker
            digits = TextPath((-3.2 * len(str(sense.number)), -3.6), str(sense.number), size=10, usetex=False)
            style = {"marker": digits, "s": 2.6 * np.abs(digits.vertices).max() ** 2, "lw": 0.4}
        ax.scatter(sense_points[:, 0], sense_points[:, 1], color=color, **style)
        medians.append(np.median(sense_points, axis=0))
        box = {"boxstyle": "round,pad=0.3", "fc": blend_colors(color, "white", 0.9), "ec": color, "lw": 0.8}
        text = f"{truncate_label(sense.label)}\n{truncate_label(sense.id)} · {format_percent(sense.share)}"
        labels.append(
            ax.text(
                0,
                0,
                text,
                size=8,
                color=darken_color(color),
                ha="center",
                va="center",
                bbox=box,
                in_layout=False,
            )
        )

    def update_layout(frame: np.ndarray) -> None:
        centers = position_boxes(
            np.array(medians) * frame, measure_texts(labels) + 10, frame, avoided=points * frame
        )
        for label, center in zip(labels, centers / frame, strict=True):
            label.set(position=np.nan_to_num(center), visible=not np.isnan(center[0]))

    register_resize_callback(ax, update_layout)
