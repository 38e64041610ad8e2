"""Node-link drawing of a word graph around its target, with an outline for each sense."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from contourpy import contour_generator
lazy from matplotlib.axes import Axes
lazy from matplotlib.collections import PathCollection
lazy from matplotlib.colors import to_rgba
lazy from matplotlib.path import Path
lazy from matplotlib.text import Text
lazy from scipy.ndimage import gaussian_filter

from graphwsd.display.figures.axes import (
    MUTED_COLOR,
    TEXT_COLOR,
    blend_colors,
    darken_color,
    measure_texts,
    register_resize_callback,
    truncate_label,
)
from graphwsd.display.figures.layout import compute_stress_layout, fit_to_frame, position_boxes, repel_boxes
from graphwsd.display.palette import GREY, format_percent, get_sense_color
from graphwsd.graphs import WordGraph
from graphwsd.graphs.conversion import get_edge_arrays
from graphwsd.senses import WordSenses

# Ideal edge lengths for the layout.
_WITHIN_SENSE, _BETWEEN_SENSES, _TO_HEADING, _TO_TARGET, _UNASSIGNED = 1.0, 4.5, 1.05, 2.6, 1.5
_MAX_LABEL_COVERAGE = 0.36  # fraction of the frame that labels may cover before font sizes are reduced
_OUTLINE_PADDING = 15.0  # points between a label and the outline of its sense
_PADDING, _GRID = 3.0, 3.0


@dataclass(frozen=True)
class Nodes:
    """The words to draw. `senses` is negative for an unassigned word; `font_sizes` is 0 for no label."""

    graph: WordGraph
    senses: np.ndarray
    font_sizes: np.ndarray
    diameters: np.ndarray
    hollow: np.ndarray


class Network:
    """The artists of the drawing. Its boxes are the target, then the senses' headings, then the words."""

    def __init__(self, ax: Axes, entry: WordSenses, nodes: Nodes) -> None:
        self.nodes, self.n_senses = nodes, len(entry)
        self.first_word = 1 + self.n_senses
        self.layout = compute_stress_layout(_compute_edge_lengths(nodes, self.n_senses))
        self.texts = _draw_headings(ax, entry) + _draw_labels(ax, nodes)
        self.font_sizes = np.array([text.get_fontsize() for text in self.texts], float)
        self.text_boxes = measure_texts(self.texts)
        colors = [get_sense_color(sense_index) for sense_index in range(self.n_senses)]
        self.outlines = PathCollection(
            [], facecolors=[blend_colors(c, "white", 0.89) for c in colors], lw=0, zorder=0
        )
        widths = [1 + 9 * sense.share**0.7 for sense in entry]
        self.target_edges = PathCollection(
            [], facecolors="none", edgecolors=colors, lw=widths, alpha=0.4, zorder=-1
        )
        self.edges = PathCollection([], facecolors="none", zorder=1, **_compute_edge_style(nodes))
        for collection in (self.outlines, self.target_edges, self.edges):
            ax.add_collection(collection, autolim=False)
        self.markers = _draw_markers(ax, nodes)
        ax.set(xlim=(0, 1), ylim=(0, 1))
        ax.set_axis_off()
        register_resize_callback(ax, self.update_layout)

    def update_layout(self, frame: np.ndarray) -> None:
        words = slice(self.first_word, None)
        full = self._compute_boxes(1)
        scale = min(1, np.sqrt(_MAX_LABEL_COVERAGE * frame.prod() / full.prod(axis=1).sum()))
        boxes, padding = self._compute_boxes(scale), _OUTLINE_PADDING * scale
        inner = frame - 2 * padding
        preferred = repel_boxes(fit_to_frame(self.layout, inner, np.array([24, 12]) * scale), boxes, inner)
        centers = position_boxes(preferred, boxes, inner) + padding
        for text, size, center in zip(self.texts, self.font_sizes, centers, strict=True):
            text.set(fontsize=size * scale, visible=not np.isnan(center[0]))
        centers = np.where(np.isnan(centers), preferred + padding, centers)

        # A word's marker is at the top of its box, above its label.
        diameters = self.nodes.diameters
        markers, labels = centers[words].copy(), centers.copy()
        markers[:, 1] += (boxes[words, 1] - diameters) / 2 - _PADDING / 2
        labels[words, 1] -= diameters / 2
        for text, label in zip(self.texts, labels / frame, strict=True):
            text.set_position(label)
        self.markers.set(offsets=markers / frame, sizes=diameters**2)
        sources, targets, _ = get_edge_arrays(self.nodes.graph.adjacency)
        self.edges.set_paths(_build_arcs(markers[sources], markers[targets], frame))
        self.target_edges.set_paths(
            _build_arcs(centers[[0] * self.n_senses], centers[1 : self.first_word], frame)
        )
        sense_indices = np.r_[-1, np.arange(self.n_senses), self.nodes.senses]
        self.outlines.set_paths(_compute_outlines(centers, boxes, sense_indices, frame, padding))

    def _compute_boxes(self, scale: float) -> np.ndarray:
        boxes = self.text_boxes * scale
        boxes[: self.first_word] += self.font_sizes[: self.first_word, None] * scale * 1.2
        words, diameters = boxes[self.first_word :], self.nodes.diameters
        words[:] = np.column_stack([np.maximum(words[:, 0], diameters), words[:, 1] + diameters]) + _PADDING
        return boxes


def _compute_edge_lengths(nodes: Nodes, n_senses: int) -> np.ndarray:
    senses, first = nodes.senses, 1 + n_senses
    is_unassigned = (senses[:, None] < 0) | (senses < 0)
    among_words = np.where(
        is_unassigned, _UNASSIGNED, np.where(senses[:, None] == senses, _WITHIN_SENSE, _BETWEEN_SENSES)
    )
    lengths = np.zeros((first + len(senses),) * 2)
    lengths[first:, first:] = among_words * (nodes.graph.adjacency.toarray() > 0)
    lengths[0, 1:first] = _TO_TARGET
    # An unassigned word is linked to the target, at row 0, so that the graph is connected.
    lengths[senses + 1, first + np.arange(len(senses))] = np.where(senses < 0, 1.6 * _TO_TARGET, _TO_HEADING)
    return lengths


def _draw_text(ax: Axes, text: str, **style: Any) -> Text:
    return ax.text(0.5, 0.5, text, ha="center", va="center", zorder=4, in_layout=False, **style)


def _draw_headings(ax: Axes, entry: WordSenses) -> list[Text]:
    def draw_heading(text: str, fill: Any, size: float) -> Text:
        box = {"boxstyle": "round,pad=0.42,rounding_size=0.85", "fc": fill, "ec": "white", "lw": 1.2}
        return _draw_text(ax, text, size=size, weight="bold", color="white", bbox=box)

    headings = [draw_heading(truncate_label(entry.word), TEXT_COLOR, 16)]
    for sense_index, sense in enumerate(entry):
        # A label made of cue words would only repeat the words around it.
        name = sense.label if sense.has_custom_label else sense.id
        fill = blend_colors(get_sense_color(sense_index), "black", 0.25)
        headings.append(draw_heading(f"{truncate_label(name)} · {format_percent(sense.share)}", fill, 9))
    return headings


def _draw_labels(ax: Axes, nodes: Nodes) -> list[Text]:
    return [
        _draw_text(
            ax,
            truncate_label(word, 24) if size else "",
            size=size or 8,
            color=darken_color(get_sense_color(sense)) if sense >= 0 else MUTED_COLOR,
            style="italic" if hollow else "normal",
        )
        for word, sense, size, hollow in zip(
            nodes.graph.words, nodes.senses, nodes.font_sizes, nodes.hollow, strict=True
        )
    ]


def _draw_markers(ax: Axes, nodes: Nodes) -> Any:
    colors = np.array(list(map(get_sense_color, nodes.senses)), str)
    return ax.scatter(
        *np.zeros((2, len(colors))),
        facecolors=np.where(nodes.hollow, "#ffffff", colors).tolist(),
        edgecolors=np.where(nodes.hollow, colors, "#ffffff").tolist(),
        linewidths=0.7,
        zorder=3,
    )


def _compute_edge_style(nodes: Nodes) -> dict[str, Any]:
    """Return edge colours and widths. Opacity decreases with the density of the graph."""
    sources, targets, weights = get_edge_arrays(nodes.graph.adjacency)
    senses = np.where(nodes.senses[sources] == nodes.senses[targets], nodes.senses[sources], -1)
    alpha = np.clip(0.7 * len(nodes.graph) / max(len(sources), 1), 0.16, 0.34)
    return {
        "edgecolors": [
            to_rgba(get_sense_color(s), alpha) if s >= 0 else to_rgba(GREY, 0.75 * alpha) for s in senses
        ],
        "linewidths": np.where(senses >= 0, 0.4 + 0.8 * weights / weights.max(initial=1e-30), 0.5),
    }


def _build_arcs(starts: np.ndarray, ends: np.ndarray, frame: np.ndarray) -> list[Any]:
    control_points = (starts + ends) / 2 + 0.1 * (ends - starts)[:, ::-1] * [1, -1]
    codes = [Path.MOVETO, Path.CURVE3, Path.CURVE3]
    return [Path(points, codes) for points in np.stack([starts, control_points, ends], axis=1) / frame]


def _compute_outlines(
    centers: np.ndarray, boxes: np.ndarray, sense_indices: np.ndarray, frame: np.ndarray, padding: float
) -> list[Any]:
    """Return each sense's contour of the region in which the density of its boxes dominates."""
    xs, ys = (np.linspace(0, side, int(side / _GRID) + 2) for side in frame)
    densities = np.zeros((sense_indices.max() + 1, len(ys), len(xs)))
    for (x, y), (width, height), sense_index in zip(centers, boxes, sense_indices, strict=True):
        if sense_index >= 0:
            densities[sense_index][
                np.ix_(abs(ys - y) < (height + padding) / 2, abs(xs - x) < (width + padding) / 2)
            ] = 1
    densities = gaussian_filter(densities, padding / _GRID, mode="constant", axes=(1, 2))
    border_distance = np.minimum.outer(np.minimum(ys, frame[1] - ys), np.minimum(xs, frame[0] - xs)) / padding
    outlines = []
    for density in densities:
        dominance = (density - 1.1 * (densities.sum(axis=0) - density)) * np.tanh(2 * border_distance)
        contours = contour_generator(xs / frame[0], ys / frame[1], dominance, fill_type="OuterCode")
        outlines.append(Path.make_compound_path(*map(Path, *contours.filled(0.2, 2), strict=True)))
    return outlines
