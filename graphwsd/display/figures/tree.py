"""Lin's similarity tree, from left to right."""

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from graphwsd.display.figures.axes import (
    FONT_SIZE,
    MUTED_COLOR,
    POINTS_PER_INCH,
    TEXT_COLOR,
    darken_color,
    get_figure,
    measure_text_width,
    prepare_axes,
    scale_to_fit,
    truncate_label,
)
from graphwsd.display.palette import assign_branches, get_sense_color
from graphwsd.similarity.tree import SimilarityTree
from graphwsd.validation import check_type

_ROW_HEIGHT, _LINK_WIDTH, _GAP = 27.0, 36.0, 4.0  # points
_WORD_SIZE, _SCORE_SIZE = FONT_SIZE + 1, FONT_SIZE - 2


def plot_tree(tree: SimilarityTree, *, ax: Axes | None = None) -> Figure:
    """Plot a similarity tree, coloured by branch, with each word's similarity to the root.

    Args:
        tree: The result of `Thesaurus.tree`.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_type("tree", tree, SimilarityTree, "Pass the result of Thesaurus.tree.")
    nodes, rows, branches = list(tree.walk()), _assign_rows(tree), assign_branches(tree)
    widths = np.zeros(1 + max(depth for _, _, depth in nodes))
    for node, _, depth in nodes:
        widths[depth] = max(widths[depth], _measure_node(node))
    columns = np.r_[0, np.cumsum(widths + _LINK_WIDTH)]
    width, height = columns[-1] - _LINK_WIDTH + _GAP, _ROW_HEIGHT * (max(rows.values()) + 1.2)
    with prepare_axes(ax, width / POINTS_PER_INCH + 0.1, height / POINTS_PER_INCH + 0.1) as ax:
        for node, parent, depth in nodes:
            x, y, color = (
                columns[depth],
                _ROW_HEIGHT * (rows[node.word] + 0.4),
                get_sense_color(branches[node.word]),
            )
            style = {"color": darken_color(color)} if parent else {"color": TEXT_COLOR, "weight": "bold"}
            ax.text(x, y, truncate_label(node.word), style, size=_WORD_SIZE, va="center")
            if parent is not None:
                ax.text(x, y + 7.5, f"{node.score:.3f}", size=_SCORE_SIZE, color=MUTED_COLOR, va="top")
                start = (columns[depth - 1] + _measure_node(parent), _ROW_HEIGHT * (rows[parent.word] + 0.4))
                _draw_link(ax, start, (x - _GAP, y), color)
        scale_to_fit(ax, width, height)
    return get_figure(ax)


def _measure_node(node: SimilarityTree) -> float:
    return max(
        measure_text_width(truncate_label(node.word), _WORD_SIZE, "bold" if node.score is None else "normal"),
        measure_text_width(f"{node.score or 0:.3f}", _SCORE_SIZE),
    )


def _assign_rows(tree: SimilarityTree) -> dict[str, float]:
    """Assign a row to each leaf, and centre each parent between its first and last child."""
    nodes = [node for node, _, _ in tree.walk()]
    leaves = [node for node in nodes if not node.children]
    rows = {node.word: float(row) for row, node in enumerate(leaves)}
    for node in reversed(nodes):
        if node.children:
            rows[node.word] = (rows[node.children[0].word] + rows[node.children[-1].word]) / 2
    return rows


def _draw_link(ax: Axes, start: tuple[float, float], end: tuple[float, float], color: str) -> None:
    """Draw a horizontal line to the end of the parent's column, then a smoothstep curve."""
    steps = np.linspace(0, 1, 24)
    xs = end[0] - (_LINK_WIDTH - 2 * _GAP) * (1 - 1.5 * steps + 1.5 * steps**2 - steps**3)
    ys = start[1] + (end[1] - start[1]) * steps**2 * (3 - 2 * steps)
    ax.plot([start[0] + _GAP, *xs], [start[1], *ys], color=color, lw=1.2)
