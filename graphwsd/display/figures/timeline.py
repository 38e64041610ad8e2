"""The shares of a word's senses over periods, or in the groups of a comparison."""

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from graphwsd.display.figures.axes import (
    FONT_SIZE,
    GRID_COLOR,
    MUTED_COLOR,
    TEXT_COLOR,
    get_figure,
    label_axes,
    measure_text_width,
    prepare_axes,
    register_resize_callback,
    truncate_label,
)
from graphwsd.display.palette import MARKERS, get_sense_color
from graphwsd.display.shares import describe_trend, describe_verdict, get_share_arrays
from graphwsd.senses.comparison.changes import WordChange
from graphwsd.senses.comparison.results import WordComparison
from graphwsd.validation import check_type

_MAX_SPARSE_PERIODS = 8  # with more, the figure is wider and its marks are smaller
_TICK_LABEL_GAP = 8  # points


def plot_timeline(word: WordChange | WordComparison, *, ax: Axes | None = None) -> Figure:
    """Plot each sense's share and 95% interval by period, with the change point if the word changed.

    Args:
        word: A word of a result of `detect_change`, or of `compare`, whose groups replace the periods.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_type("word", word, (WordChange, WordComparison), 'Pass one word, such as changes["energy"].')
    is_temporal = isinstance(word, WordChange)
    if isinstance(word, WordChange):
        xs = np.array([(period.start + period.end) / 2 for period in word.periods])
    else:
        xs = np.arange(len(word.n_usages), dtype=float)
    spacing = np.diff(xs).min() if len(xs) > 1 else 1
    is_dense = len(xs) > _MAX_SPARSE_PERIODS
    sense_count = len(word.senses)
    center_index = (sense_count - 1) / 2
    with prepare_axes(ax, 10.5 if is_dense else 7.5, max(4, 0.45 * sense_count)) as ax:
        handles, labels = [], []
        for index, (sense, shares, lows, highs) in enumerate(
            zip(word.senses, *get_share_arrays(word), strict=True)
        ):
            color, trend = get_sense_color(index), describe_trend(sense)
            offset = spacing * min(0.14 if is_dense else 0.05, 0.6 / sense_count) * (index - center_index)
            ax.vlines(xs + offset, lows, highs, color=color, alpha=0.35, lw=1.2 if is_dense else 2.5)
            width = (2.6 if trend.startswith(("gained", "lost")) else 1.4) * is_temporal
            marker, size = MARKERS[index % len(MARKERS)], 5 if is_dense else 7
            handles += ax.plot(
                xs + offset, shares, marker=marker, color=color, lw=width, ms=size, mec="white", mew=0.6
            )
            number = sense.id.rpartition(".")[2]
            labels.append(f"{number}  {truncate_label(sense.label, 30)}" + (f"\n{trend}" if trend else ""))
        if isinstance(word, WordChange) and word.changed and word.change_point is not None:
            handles.append(ax.axvline(word.change_point, color=TEXT_COLOR, lw=1, ls=(0, (4, 3)), zorder=1))
            labels.append(f"change point, {truncate_label(word.change_date)}")
        ax.set(xlim=(xs[0] - spacing / 2, xs[-1] + spacing / 2), ylim=(-0.03, 1.03))
        ax.set_yticks(np.linspace(0, 1, 5), ["0%", "25%", "50%", "75%", "100%"])
        ax.grid(axis="y", color=GRID_COLOR, lw=0.6)
        ax.set_axisbelow(True)
        _label_periods(ax, xs, word.n_usages, is_temporal)
        ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), labelspacing=0.9)
        title = f"{truncate_label(word.word)}: {truncate_label(describe_verdict(word), 60)}"
        label_axes(ax, title, word.format_test(), "Share of usages, with its 95% interval")
    return get_figure(ax)


def _label_periods(ax: Axes, xs: np.ndarray, usage_counts: dict[str, int], is_temporal: bool) -> None:
    """Label each of `xs` with its name and usage count. On overlap, skip periods or rotate groups."""
    names = [truncate_label(name, 24) for name in usage_counts]
    labels = [f"{name}\nn={count:,}" for name, count in zip(names, usage_counts.values(), strict=True)]
    lines = [line for label in labels for line in label.split("\n")]
    label_width = max(measure_text_width(line, FONT_SIZE, "normal") for line in lines) + _TICK_LABEL_GAP
    ax.set_xticks(xs, minor=True)
    ax.tick_params(axis="x", which="minor", color=MUTED_COLOR)

    def update_ticks(size: np.ndarray) -> None:
        min_distance = label_width * np.ptp(ax.get_xlim()) / size[0]
        indices = [0]
        for index, x in enumerate(xs):
            if x - xs[indices[-1]] >= min_distance:
                indices.append(index)
        if is_temporal or len(indices) == len(xs):
            texts, rotation = [labels[index] for index in indices], 0
        else:
            indices, texts, rotation = list(range(len(xs))), names, 90
        ax.set_xticks(xs[indices], texts, parse_math=False, usetex=False, rotation=rotation)

    register_resize_callback(ax, update_ticks)
