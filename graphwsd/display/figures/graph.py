"""A word's graph, coloured by sense."""

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.lines import Line2D

from graphwsd.clustering import choose_threshold, curvature_cuts
from graphwsd.display.figures.axes import MUTED_COLOR, get_figure, prepare_axes
from graphwsd.display.figures.network import Network, Nodes
from graphwsd.display.palette import GREY
from graphwsd.graphs import WordGraph
from graphwsd.senses import NO_SENSE, WordSenses
from graphwsd.senses.cue_words import assign_cue_words
from graphwsd.validation import check_integer, check_type

_MAX_NODES = 300


def plot_graph(entry: WordSenses, *, max_words: int = 70, ax: Axes | None = None) -> Figure:
    """Plot each sense's cue words as a group, linked to the target by an edge as wide as its share.

    Args:
        entry: The senses of one word, `inventory[word]`.
        max_words: The maximum number of words.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_entry(entry)
    check_integer("max_words", max_words)
    assignments = assign_cue_words(entry)
    # The fourth root gives a larger sense more words, and still leaves a rare sense several.
    scores = {word: entry[sense].share ** 0.25 / (1 + rank) for word, (sense, rank) in assignments.items()}
    words = sorted((word for word in assignments if word in entry.graph), key=lambda word: -scores[word])[
        :max_words
    ]
    senses, ranks = np.array([assignments[word] for word in words], int).reshape(-1, 2).T
    weights = 1 / np.sqrt(1 + ranks / 1.5)
    nodes = Nodes(
        entry.graph.subgraph(words), senses, 6.5 + 5 * weights, 3 + 5 * weights, np.zeros(len(words), bool)
    )
    scale = max(1, np.sqrt(len(entry) / 8))
    with prepare_axes(ax, 8.5 * scale, 5.6 * scale if len(entry) > 2 else 4) as ax:
        Network(ax, entry, nodes)
    return get_figure(ax)


def plot_curvature(
    entry: WordSenses, *, threshold: float | None = None, max_labels: int = 70, ax: Axes | None = None
) -> Figure:
    """Plot the graph with markers sized by curvature, and hollow below `threshold`.

    The target counts in triangles. A dropped word that was reattached has its sense's colour.

    Args:
        entry: The senses of one word, `inventory[word]`.
        threshold: The curvature threshold. By default, it is chosen as the curvature method does.
        max_labels: The maximum number of labelled words.
        ax: Axes to draw in. By default, a new figure is created.

    Returns:
        The figure.
    """
    check_entry(entry)
    check_integer("max_labels", max_labels)
    with_target, _, threshold = resolve_threshold(entry, threshold)
    curvature = dict(zip(with_target.words, with_target.curvature(), strict=True))
    assignments = assign_cue_words(entry)
    ranked = list(dict.fromkeys(word for word in [*assignments, *entry.graph.words] if word in entry.graph))
    kept = [word for word in ranked if curvature[word] >= threshold]
    dropped = [word for word in ranked if curvature[word] < threshold]
    n_kept_labels = max_labels - min(len(dropped), max_labels // 5)  # some dropped words are always labelled
    labelled = set((kept[:n_kept_labels] + dropped)[:max_labels])
    words = sorted(kept + dropped, key=lambda word: word not in labelled)[: max(_MAX_NODES, max_labels)]
    values = np.array([curvature[word] for word in words])
    senses = np.array([assignments.get(word, (NO_SENSE,))[0] for word in words], int)
    font_sizes = np.array([8.0 * (word in labelled) for word in words])
    nodes = Nodes(
        entry.graph.subgraph(words), senses, font_sizes, _compute_diameter(values), values < threshold
    )
    with prepare_axes(ax, 9, 6.4) as ax:
        _draw_curvature_legend(ax, threshold, bool(np.any((senses < 0) & ~nodes.hollow)))
        Network(ax, entry, nodes)
    return get_figure(ax)


def check_entry(entry: WordSenses) -> None:
    check_type("entry", entry, WordSenses, 'Pass the senses of one word, such as inventory["bank"].')


def resolve_threshold(entry: WordSenses, threshold: float | None) -> tuple[WordGraph, str, float]:
    """Return the graph with the target as hub, the target, and the validated or chosen `threshold`."""
    target = entry.target.lemma
    graph = entry.graph if target in entry.graph else entry.graph.with_hub(target)
    if threshold is None:
        threshold = choose_threshold(graph, target)
    return graph, target, curvature_cuts(graph, target, [threshold])[0].threshold


def _compute_diameter(curvature: np.ndarray) -> np.ndarray:
    return 2 + 9 * curvature


def _draw_curvature_legend(ax: Axes, threshold: float, has_unassigned: bool) -> None:
    keys = [("curvature 0.25", 0.25, MUTED_COLOR), ("0.5", 0.5, MUTED_COLOR), ("1", 1, MUTED_COLOR)]
    keys += [(f"dropped: below {threshold:.2f}", threshold, "white")]
    keys += [("kept, but in no sense", threshold, GREY)] * has_unassigned
    handles = [
        Line2D(
            [],
            [],
            ls="",
            marker="o",
            ms=float(_compute_diameter(np.array(value))),
            mfc=fill,
            mec=GREY,
            label=label,
        )
        for label, value, fill in keys
    ]
    ax.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=5,
        handletextpad=0,
        columnspacing=1,
    )
