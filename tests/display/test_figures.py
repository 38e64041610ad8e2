import io
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text

import graphwsd as gw
from graphwsd import display
from graphwsd.display.figures.layout import position_boxes
from graphwsd.display.palette import get_sense_color
from graphwsd.errors import InputError
from graphwsd.graphs import WordGraph
from graphwsd.lsa.importance import Importance
from graphwsd.methods.context_clustering import Context, Linkage
from graphwsd.similarity.tree import SimilarityTree

FIGURES = [name for name in display.__all__ if name.startswith("plot_")]


@pytest.fixture(scope="module")
def arguments(sample, inventory, thesaurus, study):
    sentence = "The bank raised the interest rate on a loan, and a crane waded in the marsh. " * 2
    return {
        "plot_graph": [inventory["jaguar"]],
        "plot_curvature": [gw.induce(sample, "jaguar", "curvature")["jaguar"]],
        "plot_thresholds": [inventory["jaguar"]],
        "plot_dendrogram": [inventory, "jaguar"],
        "plot_linkage": [Context().linkage(sample, "jaguar")],
        "plot_usages": [inventory, "jaguar"],
        "plot_tree": [thesaurus.tree("bank")],
        "plot_importance": [gw.lsa.word_importance(gw.lsa.LsaSpace.fit(sample), sentence)],
        "plot_study": [study],
        "plot_timeline": [gw.detect_change(sample, "bank", "genre", ["essay", "news"], n_jobs=1)["bank"]],
    }


@pytest.fixture(scope="module")
def jaguar(inventory):
    """The three cliques of the jaguar example, and a word that bridges two of them."""
    cliques = [["ict", "os", "mac", "unix"], ["car", "engine"], ["feline", "tiger", "jungle"]]
    graph = nx.compose_all(map(nx.complete_graph, cliques))
    graph.add_edges_from(("speed", word) for word in ["os", "car", "tiger", "loose"])
    entry = inventory["jaguar"]
    senses = [replace(entry[0], id=f"jaguar.{n}", words=words) for n, words in enumerate(cliques, 1)]
    return replace(entry, senses=senses, graph=WordGraph.from_networkx(graph))


def collect_drawn_texts(figure, monkeypatch):
    """Return the bounding box of each text that is drawn."""
    drawn, draw = {}, Text.draw

    def record_draw(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            drawn[text] = Text.get_window_extent(text, renderer)  # without an annotation's arrow

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", record_draw)
        FigureCanvasAgg(figure).draw()
    return drawn


def check_labels(figure, monkeypatch):
    drawn = collect_drawn_texts(figure, monkeypatch)
    assert len(drawn) > 2
    assert [(a, b) for a, b in combinations(drawn, 2) if drawn[a].overlaps(drawn[b])] == []
    page = figure.bbox.padded(1)
    assert [text for text, box in drawn.items() if page.count_contains(box.corners()) < 4] == []
    return drawn


@pytest.mark.parametrize("name", FIGURES)
def test_labels_do_not_overlap_or_leave_the_figure_even_when_it_is_resized(name, arguments, monkeypatch):
    figure = getattr(display, name)(*arguments[name])
    assert pyplot.get_fignums() == []
    check_labels(figure, monkeypatch)
    figure.set(size_inches=figure.get_size_inches() * 0.8, dpi=200)
    check_labels(figure, monkeypatch)


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_keeps_to_the_axes_it_is_given(name, arguments, monkeypatch):
    figure = Figure((7, 7), layout="constrained")
    other, ax = figure.subplots(2)
    other.set_axis_off()
    assert getattr(display, name)(*arguments[name], ax=ax) is figure
    assert ax.has_data() and not other.has_data()
    check_labels(figure, monkeypatch)


@pytest.mark.parametrize("name", FIGURES)
def test_the_wrong_kind_of_result_is_an_error(name, arguments):
    with pytest.raises(InputError, match="must be of type"):
        getattr(display, name)("jaguar", *arguments[name][1:])


def test_dollar_signs_stay_text(marked, markup, inventory, with_entries, study, monkeypatch):
    text, bank = r"$\nosuch{$ $x$", inventory["bank"]
    named = with_entries(
        [replace(bank, word=text, senses=[replace(s, id=text + s.id, label=text) for s in bank])]
    )
    usage = gw.Usage(id="1", lemma=text, text=text, start=0, end=3)
    figures = [
        display.plot_graph(marked[markup]),
        display.plot_curvature(marked[markup]),
        display.plot_thresholds(named[text]),
        display.plot_dendrogram(named, text),
        display.plot_linkage(Linkage(np.array([[0, 1, 0.5, 2]]), [usage, usage])),
        display.plot_usages(named, text),
        display.plot_tree(SimilarityTree(text, children=[SimilarityTree(text + "s", 0.5, 0.5)])),
        display.plot_importance(Importance(text, np.array([0, 11]), np.array([10, 14]), np.array([0.5, 1]))),
        display.plot_study(study),
    ]
    for figure in figures:
        dollars = [text for text in collect_drawn_texts(figure, monkeypatch) if "$" in text.get_text()]
        assert dollars and not any(text.get_parse_math() for text in dollars)


def test_each_word_of_the_graph_is_inside_its_sense_outline(jaguar, monkeypatch):
    figure = display.plot_graph(jaguar)
    positions = {text.get_text(): text.get_position() for text in check_labels(figure, monkeypatch)}
    for outline, sense in zip(figure.axes[0].collections[0].get_paths(), jaguar, strict=True):
        enclosed = {
            word
            for word in jaguar.graph.words
            if word in positions and outline.contains_point(positions[word])
        }
        assert enclosed == set(sense.words)


def test_dots_grow_with_curvature_and_dropped_words_are_hollow(jaguar):
    graph = jaguar.graph.to_networkx()
    graph.add_edges_from(("jaguar", word) for word in jaguar.graph.words)
    expected = nx.clustering(graph)
    ax = display.plot_curvature(jaguar, threshold=0.5).axes[0]
    words, dots = [text.get_text() for text in ax.texts[4:]], ax.collections[-1]
    assert np.corrcoef(np.sqrt(dots.get_sizes()), [expected[word] for word in words])[0, 1] == pytest.approx(
        1
    )
    assert [word for word, fill in zip(words, dots.get_facecolors(), strict=True) if fill.min() == 1] == [
        "speed"
    ]


def test_bands_split_where_the_bridge_is_dropped(jaguar):
    ax = display.plot_thresholds(jaguar, min_size=2).axes[0]
    boxes = [path.get_extents() for path in ax.collections[0].get_paths()]

    def get_sizes(threshold):
        return sorted(round(box.height + 0.8) for box in boxes if box.x0 < threshold < box.x1)

    assert get_sizes(0.39) == [11]  # 4 of the 10 pairs around "speed" are adjacent
    assert get_sizes(0.41) == [1, 2, 3, 4]  # "loose" reaches min_size once "speed" is reattached
    graph = jaguar.graph.with_hub("jaguar")
    assert {"loose", "speed"} in gw.clustering.curvature_clusters(graph, None, "jaguar", reattach=True)


def test_a_study_shows_the_summarys_means_and_intervals(study):
    summary = gw.evaluation.summarize(study, "bcubed")
    rows = summary.table.query("dataset == 'other'")
    ax = display.plot_study(study, "bcubed").axes[0]
    names, dots = [label.get_text() for label in ax.get_yticklabels()], ax.lines[1]
    assert names[0] == "<b>$x$"
    assert [names[round(y)] for y in dots.get_ydata()] == list(summary.method_labels[rows.index])
    np.testing.assert_allclose(dots.get_xdata(), rows["bcubed"])
    intervals = np.array(ax.collections[1].get_segments())[:, :, 0]
    np.testing.assert_allclose(intervals, rows[["bcubed_low", "bcubed_high"]])


def test_importance_bars_rise_as_the_civ_falls():
    importance = Importance("a b c", np.array([0, 2, 4]), np.array([1, 3, 5]), np.array([1, 0.8, 0.6]))
    heights = np.array([bar.get_height() for bar in display.plot_importance(importance).axes[0].patches])
    np.testing.assert_allclose(heights / heights[-1], [0, 0.5, 1])


def test_the_leaves_of_a_linkage_count_all_its_usages(arguments):
    (linkage,) = arguments["plot_linkage"]
    labels = display.plot_linkage(linkage, max_leaves=5).axes[0].get_yticklabels()
    counts = [int(label.get_text().rpartition("(")[2][:-1]) for label in labels]
    assert (len(counts), sum(counts)) == (5, len(linkage.usages))


@pytest.mark.parametrize("plot", [display.plot_graph, display.plot_curvature, display.plot_thresholds])
@pytest.mark.parametrize("words", [[], ["alone"]])
def test_a_graph_without_edges_is_still_drawn(plot, words, jaguar, monkeypatch):
    graph = WordGraph.from_scipy(np.zeros((len(words),) * 2), words)
    figure = plot(replace(jaguar, senses=jaguar[:1], graph=graph))
    assert "jaguar" in [text.get_text() for text in collect_drawn_texts(figure, monkeypatch)]


def test_a_graph_saves_as_vectors_and_is_the_same_each_time(jaguar):
    def save_figure(kind):
        display.plot_graph(jaguar).savefig(file := io.BytesIO(), format=kind)
        return file.getvalue()

    assert save_figure("png") == save_figure("png")
    assert save_figure("pdf").startswith(b"%PDF") and b"<image" not in save_figure("svg")


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 1000), st.integers(1, 40))
def test_placed_boxes_never_overlap_however_crowded(seed, count):
    random, frame = np.random.default_rng(seed), np.array([150.0, 100.0])
    sizes = random.uniform(5, 50, (count, 2))
    centers = position_boxes(random.uniform(40, 60, (count, 2)), sizes, frame)
    boxes = [(c - s / 2, c + s / 2) for c, s in zip(centers, sizes, strict=True) if not np.isnan(c[0])]
    assert boxes and all((low >= 0).all() and (high <= frame).all() for low, high in boxes)
    assert all((a[1] <= b[0]).any() or (b[1] <= a[0]).any() for a, b in combinations(boxes, 2))


def test_a_figure_shows_once_in_jupyter():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    code = "import graphwsd as gw\ngw.display.plot_tree(gw.similarity.SimilarityTree('duty'))"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    (cell,) = nbclient.execute(notebook).cells
    assert sum("image/png" in output.get("data", {}) for output in cell.outputs) == 1


def test_senses_past_the_eighth_have_their_own_colour_and_number(twelve_senses):
    assert len(set(map(get_sense_color, range(-1, 100)))) == 101
    labels = display.plot_dendrogram(twelve_senses, "bank").axes[0].get_yticklabels()
    expected = {f"{sense.words[0]} ({sense.number})" for sense in twelve_senses["bank"]}
    assert {label.get_text() for label in labels} == expected
    markers = display.plot_usages(twelve_senses, "bank").axes[0].collections
    assert len({marker.get_paths()[0].vertices.tobytes() for marker in markers}) == 12


@pytest.mark.parametrize("word", ["jaguar", "bank", "crane"])
def test_threshold_line_crosses_one_cluster_for_each_unmerged_sense(word, sample):
    entry = gw.induce(sample, word, gw.methods.Curvature(merge=None))[word]
    ax = display.plot_thresholds(entry).axes[0]
    threshold, bands = ax.lines[0].get_xdata()[0], ax.collections[0]
    colors = [
        to_hex(color)
        for path, color in zip(bands.get_paths(), bands.get_facecolors(), strict=True)
        if path.get_extents().x0 < threshold - 1e-9 < path.get_extents().x1
    ]
    assert [colors.count(get_sense_color(index)) for index in range(len(entry))] == [1] * len(entry)
    assert [text.get_text() for text in ax.texts] == [str(sense.number) for sense in entry]
