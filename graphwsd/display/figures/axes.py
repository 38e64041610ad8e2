"""Axes creation, styling and text measurement for all figures."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
lazy from matplotlib import pyplot, rc_context
lazy from matplotlib.artist import Artist
lazy from matplotlib.axes import Axes
lazy from matplotlib.colors import to_rgb
lazy from matplotlib.figure import Figure
lazy from matplotlib.font_manager import FontProperties
lazy from matplotlib.text import Text
lazy from matplotlib.textpath import text_to_path

TEXT_COLOR, MUTED_COLOR, GRID_COLOR = "#1c2127", "#5c6570", "#d5d9de"
FONT_SIZE = 9.0
ROW_INCHES = 0.19
POINTS_PER_INCH = 72
_LINE_HEIGHT = 1.2
_HINTING_FACTOR = 1.05  # font hinting widens glyphs
_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": TEXT_COLOR,
    "font.size": FONT_SIZE,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "legend.frameon": False,
}


@contextmanager
def prepare_axes(ax: Axes | None, width: float, height: float) -> Iterator[Axes]:
    """Yield `ax`, or new axes of `width` by `height` inches. TeX parsing is disabled within the block."""
    if ax is None:
        # pyplot activates Jupyter's inline backend, which would display an open figure twice.
        figure, ax = pyplot.subplots(figsize=(width, height), layout="constrained", facecolor="white")
        pyplot.close(figure)
        ax.set_facecolor("white")
    with rc_context(_STYLE):
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_color(MUTED_COLOR)
        ax.tick_params(color=MUTED_COLOR, labelcolor=TEXT_COLOR, labelsize=FONT_SIZE)
        yield ax


def get_figure(ax: Axes) -> Figure:
    return cast("Figure", ax.figure.figure)  # `ax.figure` may be a subfigure


def label_axes(ax: Axes, title: str, x: str = "", y: str = "") -> None:
    ax.set_title(title, loc="left", parse_math=False, usetex=False, color=TEXT_COLOR)
    ax.set_xlabel(x, parse_math=False, usetex=False, color=MUTED_COLOR, size=FONT_SIZE)
    ax.set_ylabel(y, parse_math=False, usetex=False, color=MUTED_COLOR, size=FONT_SIZE)


def register_resize_callback(ax: Axes, update_layout: Callable[[np.ndarray], None]) -> None:
    """Call `update_layout` with the size of `ax` in points, now and before any drawing at another size.

    Labels are measured in points, and a layout engine or the user may yet resize the axes.
    """

    def measure_axes() -> np.ndarray:
        return np.array(ax.bbox.size) * POINTS_PER_INCH / ax.figure.dpi

    class ResizeListener(Artist):
        zorder = -np.inf
        previous_size = np.zeros(2)

        def draw(self, renderer: Any) -> None:
            if not np.allclose(size := measure_axes(), self.previous_size, atol=0.1):
                self.previous_size = size
                update_layout(size)

    ax.add_artist(ResizeListener()).set_in_layout(False)
    update_layout(measure_axes())


def measure_texts(texts: Sequence[Text]) -> np.ndarray:
    """Return the width and height of `texts` in points, of shape (len(texts), 2)."""
    sizes = []
    for text in texts:
        lines, size = text.get_text().split("\n"), float(text.get_fontsize())
        width = max(measure_text_width(line, size, text.get_fontweight()) for line in lines)
        sizes.append((width, _LINE_HEIGHT * size * len(lines) * bool(width)))
    return np.array(sizes).reshape(-1, 2)


def measure_text_width(text: str, size: float, weight: Any = "bold") -> float:
    font = FontProperties(size=size, weight=weight)
    return _HINTING_FACTOR * text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def scale_to_fit(ax: Axes, width: float, height: float) -> None:
    """Set data coordinates to points from the top left, and reduce font sizes if `ax` is smaller."""
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    sizes = [(text, float(text.get_fontsize())) for text in ax.texts]

    def update_layout(frame: np.ndarray) -> None:
        for text, size in sizes:
            text.set(fontsize=size * min(1, *(frame / (width, height))), in_layout=False)

    register_resize_callback(ax, update_layout)


def label_rows(ax: Axes, labels: Sequence[str]) -> list[Text]:
    """Label rows 0, 1, … from the top, reducing the font size to fit. Return the tick labels."""
    ax.set_yticks(
        range(len(labels)), [truncate_label(label, 64) for label in labels], parse_math=False, usetex=False
    )
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    register_resize_callback(
        ax, lambda size: ax.tick_params(axis="y", labelsize=_compute_row_font_size(size[1], len(labels)))
    )
    ax.tick_params(axis="y", labelsize=FONT_SIZE)  # so that the layout leaves room for the full size
    return ax.get_yticklabels()


def _compute_row_font_size(height: float, n_rows: int) -> float:
    return min(FONT_SIZE, 0.72 * height / (n_rows + 0.2))


def truncate_label(text: str, length: int = 32) -> str:
    """Return `text` on one line, truncated to `length` characters."""
    text = " ".join(str(text).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def blend_colors(color: str, other: str, amount: float) -> tuple[float, float, float]:
    """Interpolate from `color` to `other` by the fraction `amount`."""
    red, green, blue = (1 - amount) * np.array(to_rgb(color)) + amount * np.array(to_rgb(other))
    return red, green, blue


def darken_color(color: str) -> tuple[float, float, float]:
    """Darken `color` for use as a text colour."""
    return blend_colors(color, "black", 0.35)
