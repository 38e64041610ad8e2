"""Word importance along a sentence."""

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from graphwsd.display.figures.axes import (
    FONT_SIZE,
    GRID_COLOR,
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
from graphwsd.display.palette import COLORS, GREY
from graphwsd.errors import InputError
from graphwsd.lsa.importance import IMPORTANT_BELOW, Importance
from graphwsd.validation import check_type

MAX_WORDS = 300
_LINE_WIDTH, _MARGIN, _SPACE, _BAR_WIDTH, _MAX_BAR_HEIGHT, _ROW_HEIGHT = (
    520.0,
    46.0,
    5.0,
    13.0,
    60.0,
    98.0,
)  # points
_SMALL_FONT_SIZE = FONT_SIZE - 2


def plot_importance(importance: Importance, *, ax: Axes | None = None) -> Figure:
    """Plot a text with a bar of height 1 - CIV over each word, and the importance threshold.

    Args:
        importance: The result of `gw.lsa.word_importance`, for 1 to 300 tokens.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_type("importance", importance, Importance, "Pass the result of gw.lsa.word_importance.")
    words = [truncate_label(word) for word in importance.words]
    if not 0 < len(words) <= MAX_WORDS:
        raise InputError(
            f"importance must have 1 to {MAX_WORDS} tokens, got {len(words):,}. Pass one sentence."
        )
    widths = np.array([measure_text_width(word, FONT_SIZE + 1) for word in words])
    widths = (
        np.maximum(widths, np.where(importance.civ < 1, measure_text_width("0.00", _SMALL_FONT_SIZE), 0))
        + _SPACE
    )
    lines, ends = _wrap_words(widths)
    xs, baselines = _MARGIN + ends - widths / 2, _ROW_HEIGHT * lines + _MAX_BAR_HEIGHT + 14
    scale = _MAX_BAR_HEIGHT / max(1 - importance.civ.min(), 1.5 * (1 - IMPORTANT_BELOW))
    width, height = _MARGIN + ends.max(), _ROW_HEIGHT * (lines[-1] + 1)
    with prepare_axes(ax, width / POINTS_PER_INCH + 0.1, height / POINTS_PER_INCH + 0.1) as ax:
        for baseline in np.unique(baselines):
            _draw_scale(
                ax,
                baseline,
                baseline - scale * (1 - IMPORTANT_BELOW),
                _MARGIN + ends[baselines == baseline].max(),
            )
        colors = np.where(importance.is_important, COLORS[1], GREY)
        ax.bar(xs, -scale * (1 - importance.civ), _BAR_WIDTH, baselines, color=colors.tolist(), zorder=2)
        for word, x, baseline, civ in zip(words, xs, baselines, importance.civ, strict=True):
            _draw_word(ax, word, float(civ), x, baseline, baseline - scale * (1 - civ))
        scale_to_fit(ax, width, height)
    return get_figure(ax)


def _wrap_words(widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's line index and the x coordinate at which it ends."""
    lines, ends, line, end = [], [], 0, 0.0
    for width in widths:
        line, end = (line + 1, width) if end and end + width > _LINE_WIDTH else (line, end + width)
        lines.append(line)
        ends.append(end)
    return np.array(lines), np.array(ends)


def _draw_scale(ax: Axes, baseline: float, level: float, end: float) -> None:
    ax.plot([_MARGIN, end], [baseline, baseline], color=GRID_COLOR, lw=0.8, zorder=1)
    ax.plot([_MARGIN, end], [level, level], color=GREY, lw=0.7, ls=(0, (4, 3)), zorder=1)
    label = f"CIV {IMPORTANT_BELOW:.2f}"
    ax.text(_MARGIN - _SPACE, level, label, size=_SMALL_FONT_SIZE, color=MUTED_COLOR, ha="right", va="center")


def _draw_word(ax: Axes, word: str, civ: float, x: float, baseline: float, top: float) -> None:
    style = (
        {"color": darken_color(COLORS[1]), "weight": "bold"}
        if civ < IMPORTANT_BELOW
        else {"color": TEXT_COLOR}
    )
    ax.text(x, baseline + 13, word, style, size=FONT_SIZE + 1, ha="center", va="baseline")
    if civ < 0.995:
        background = {"fc": "white", "ec": "none", "pad": 0.5}
        ax.text(
            x, top - 2, f"{civ:.2f}", style, size=_SMALL_FONT_SIZE, ha="center", va="bottom", bbox=background
        )
