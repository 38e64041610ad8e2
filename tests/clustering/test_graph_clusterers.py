from functools import partial
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.clustering import (
    chinese_whispers,
    choose_threshold,
    curvature_clusters,
    curvature_cuts,
    hyperlex,
    markov,
    markov_clusters,
    maxmax,
)
from graphwsd.errors import InputError, UnknownWordError
from graphwsd.graphs import WordGraph

SENSES = [{"ict", "os", "mac", "unix"}, {"feline", "tiger", "jungle"}, {"car", "engine"}]
CLUSTERERS = [partial(curvature_clusters, threshold=None), chinese_whispers, maxmax, markov_clusters]
quick = settings(derandomize=True, deadline=None, max_examples=40)
edge_lists = st.lists(
    st.tuples(st.integers(0, 5), st.integers(1, 6), st.integers(1, 3)).map(
        lambda e: (e[0], e[0] + e[1], e[2])
    ),
    min_size=1,
    max_size=30,
)


def build_networkx_graph(edges):
    graph = nx.Graph()
    graph.add_weighted_edges_from(edges)
    return graph


def build_word_graph(edges):
    return WordGraph.from_networkx(build_networkx_graph(edges))


def build_clique_edges(*groups):
    return [(a, b, 1) for group in groups for a, b in combinations(sorted(group), 2)]


def sort_clusters(clusters):
    return sorted(map(sorted, clusters))


JAGUAR = build_word_graph(build_clique_edges(*(sense | {"jaguar"} for sense in SENSES)))


@pytest.mark.parametrize("cluster", CLUSTERERS)
def test_separate_cliques_come_largest_first(cluster):
    assert cluster(build_word_graph(build_clique_edges(*SENSES[::-1]))) == SENSES


@pytest.mark.parametrize("cluster", CLUSTERERS)
@pytest.mark.parametrize("n", [0, 1, 3])
def test_words_without_edges_stand_alone(cluster, n):
    assert cluster(WordGraph.from_networkx(nx.empty_graph(n))) == [{node} for node in range(n)]


@pytest.mark.parametrize("threshold", [0.5, 0, None])
def test_the_lectures_jaguar_has_three_senses(threshold):
    assert curvature_clusters(JAGUAR, threshold, target="jaguar") == SENSES


def test_car_and_engine_need_the_target_in_their_triangle():
    assert curvature_clusters(JAGUAR.without("jaguar")) == SENSES[:2]


@quick
@given(edge_lists)
def test_every_cut_has_the_components_that_networkx_finds(edges):
    source, target = build_networkx_graph(edges), edges[0][0]
    curvature = nx.clustering(source)
    source.remove_node(target)
    cuts = curvature_cuts(build_word_graph(edges), target)
    assert [cut.threshold for cut in cuts] == sorted({curvature[node] for node in source})
    for cut in cuts:
        kept = source.subgraph(node for node in source if curvature[node] >= cut.threshold)
        assert sort_clusters(cut.clusters) == sort_clusters(nx.connected_components(kept))
        whole = curvature_clusters(build_word_graph(edges), cut.threshold, target, reattach=True)
        whole += [{node} for node in set(source).difference(*whole)]
        assert cut.modularity == pytest.approx(nx.community.modularity(source, whole) if source.edges else 0)


def test_dropped_words_rejoin_the_cluster_they_are_most_tied_to():
    ties = [("x", "a", 2), ("x", "b", 2), ("x", "e", 3), ("x", "y", 9), ("y", "z", 1), ("p", "q", 1)]
    graph = build_word_graph(build_clique_edges("abcd", "efgh") + ties)
    assert curvature_clusters(graph) == [set("abcd"), set("efgh")]
    assert curvature_clusters(graph, reattach=True) == [set("abcdxyz"), set("efgh")]


def test_the_chosen_threshold_cuts_a_bridge_that_one_half_would_leave():
    graph = build_word_graph([*build_clique_edges("abcde", "fghij"), ("e", "f", 1)])
    assert len(curvature_clusters(graph, 0.5)) == 1
    assert choose_threshold(graph) == 1
    assert curvature_clusters(graph, None, reattach=True) == [set("abcde"), set("fghij")]


@pytest.mark.parametrize("cluster", [chinese_whispers, partial(markov_clusters, inflation=1.6)])
@pytest.mark.parametrize("n_groups", [4, 40])
def test_planted_groups_are_recovered(cluster, n_groups):
    source = nx.planted_partition_graph(n_groups, 20, 0.8, 0.04 / n_groups, seed=0)
    assert sort_clusters(cluster(WordGraph.from_networkx(source))) == sort_clusters(source.graph["partition"])


@pytest.mark.parametrize(
    ("weighting", "weight", "joins"),
    [("plain", 1.1, "a"), ("log", 1.1, "p"), ("log", 1.6, "a"), ("degree", 1.6, "p"), ("degree", 2.1, "a")],
)
def test_whispers_discount_a_neighbour_by_its_degree(weighting, weight, joins):
    # x's neighbours have degrees 6 and 3, whose ratio is 2, or log 7 / log 4 = 1.4.
    strong = [(a, b, 10) for a, b, _ in build_clique_edges("abcdef", "pqr")]
    graph = build_word_graph([*strong, ("x", "a", weight), ("x", "p", 1)])
    assert any({"x", joins} <= cluster for cluster in chinese_whispers(graph, weighting))


def test_chinese_whispers_depends_only_on_the_seed():
    ring = WordGraph.from_networkx(nx.cycle_graph(60))
    assert chinese_whispers(ring) == chinese_whispers(ring) != chinese_whispers(ring, random_state=1)


def test_a_word_tied_between_two_maxmax_clusters_is_in_both():
    graph = build_word_graph([("a", "b", 3), ("c", "d", 3), ("x", "b", 1), ("x", "c", 1)])
    assert maxmax(graph) == [set("abx"), set("cdx")]


@quick
@given(edge_lists)
def test_maxmax_equals_marking_roots_one_by_one(edges):
    source, arcs = build_networkx_graph(edges), nx.DiGraph()
    for node, near in source.adjacency():
        heaviest = max(edge["weight"] for edge in near.values())
        arcs.add_edges_from((other, node) for other in near if near[other]["weight"] == heaviest)
    roots = set(source)
    for node in source:
        if node in roots:
            roots -= nx.descendants(arcs, node)
    expected = [nx.descendants(arcs, root) | {root} for root in roots]
    assert sort_clusters(maxmax(build_word_graph(edges))) == sort_clusters(expected)


@pytest.mark.parametrize("max_dense_nodes", [0, 1000])
@pytest.mark.parametrize(("expansion", "inflation"), [(2, 2), (3, 2), (2, 3.5)])
def test_markov_clusters_equal_those_of_the_unpruned_flow(monkeypatch, max_dense_nodes, expansion, inflation):
    monkeypatch.setattr(markov, "MAX_DENSE_NODES", max_dense_nodes)
    source = nx.les_miserables_graph()
    flow = nx.to_numpy_array(source)
    flow += np.diag(flow.max(axis=0))
    for _ in range(60):
        flow = np.linalg.matrix_power(flow / flow.sum(axis=0), expansion) ** inflation
    expected = nx.connected_components(nx.from_numpy_array(flow > 1e-6, nodelist=list(source)))
    actual = markov_clusters(WordGraph.from_networkx(source), expansion, inflation)
    assert sort_clusters(actual) == sort_clusters(expected)


def test_hyperlex_votes_fall_with_distance_along_the_tree():
    river = [("river", word, 0.5) for word in "abcdef"] + [("a", "far", 0.1), ("b", "too far", 0.09)]
    money = [("money", word, 0.75) for word in "ghijkl"] + [("g", "f", 0.9), ("h", "twin", 1)]
    weak = [("weak", word, 0.2) for word in "mnopqr"]
    graph = build_word_graph(river + money + weak)
    frequencies = dict.fromkeys(graph.words, 1) | {"weak": 9, "river": 8, "money": 7}
    first, second = hyperlex(graph, frequencies)
    assert (next(iter(first)), next(iter(second))) == ("money", "river")
    assert first == pytest.approx({"money": 1, "f": 1 / 1.35} | dict.fromkeys([*"ghijkl", "twin"], 0.8))
    assert second == pytest.approx({"river": 1, "far": 1 / 2.4} | dict.fromkeys("abcde", 1 / 1.5))


def test_a_hub_excludes_its_neighbours_from_the_candidates():
    graph = build_word_graph(build_clique_edges("abcdefgh"))
    assert [next(iter(votes)) for votes in hyperlex(graph, range(8))] == ["h"]
    assert hyperlex(graph, range(8), min_neighbors=8) == []


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: curvature_clusters(JAGUAR, 50), InputError, "from 0 to 1"),
        (lambda: curvature_clusters(JAGUAR, target="jagaur"), UnknownWordError, "jaguar"),
        (lambda: chinese_whispers(JAGUAR, "top"), InputError, "plain, degree, log"),
        (lambda: markov_clusters(JAGUAR, inflation=1), InputError, "above 1"),
        (lambda: markov_clusters(JAGUAR, expansion=1.5), InputError, "an integer"),
        (lambda: hyperlex(JAGUAR, {"car": 1}), InputError, "1 frequencies for 10 words"),
        (lambda: hyperlex(build_word_graph([("a", "b", 2)]), [1, 1]), InputError, "above 1"),
    ],
)
def test_bad_parameters_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "cluster",
    [
        *CLUSTERERS,
        partial(chinese_whispers, weighting="degree"),
        partial(curvature_clusters, threshold=None, reattach=True),
        lambda graph: hyperlex(graph, np.ones(len(graph)), min_neighbors=2),
    ],
)
@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.integers(0, 999))
def test_the_order_of_edges_does_not_change_the_clusters(cluster, seed):
    random = np.random.default_rng(seed)
    source = nx.gnm_random_graph(40, 90, seed)
    edges = [(f"w{a}", f"w{b}", random.choice([0.3, 0.6])) for a, b in source.edges]
    shuffled = [(b, a, weight) for a, b, weight in map(edges.__getitem__, random.permutation(len(edges)))]
    assert cluster(build_word_graph(edges)) == cluster(build_word_graph(shuffled))


def test_hyperlex_lists_equal_votes_by_descending_frequency():
    graph = build_word_graph(build_clique_edges("abcdefgh"))
    assert list(hyperlex(graph, range(8))[0]) == list("hgfedcba")
