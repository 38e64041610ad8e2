import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from graphwsd.errors import InputError, UnknownWordError
from graphwsd.graphs import WordGraph

quick = settings(derandomize=True, deadline=None, max_examples=60)
nodes = st.sampled_from(["a", "b", "c", "d", 1, 2, (3, 4), frozenset()])
edge_lists = st.lists(st.tuples(nodes, nodes, st.integers(0, 3)), max_size=30)
kinds = st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])


def get_weights(graph):
    return {frozenset([a, b]): weight for a, b, weight in graph.to_networkx().edges(data="weight")}


@pytest.fixture
def bank():
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        [("loan", "bank", 3), ("bank", "river", 2), ("bank", "money", 5), ("loan", "money", 4)]
    )
    graph.add_edge("river", "fish")
    return WordGraph.from_networkx(graph)


@quick
@given(edge_lists, kinds)
def test_curvature_is_exactly_the_clustering_of_the_simple_graph(edges, kind):
    source = kind()
    source.add_weighted_edges_from(edges)
    graph = WordGraph.from_networkx(source)
    assert dict(zip(graph.words, graph.curvature(), strict=True)) == nx.clustering(nx.Graph(source))


def test_a_view_of_a_networkx_graph_converts():
    view = nx.karate_club_graph().subgraph([33, 0, 1, 2, 8, 13])
    assert nx.utils.edges_equal(WordGraph.from_networkx(view).to_networkx().edges, view.edges)


def test_a_hub_of_100_000_neighbours_does_not_overflow():
    n = 100_000
    rim = np.arange(1, n + 1)
    wheel = csr_array((np.ones(2 * n), (np.r_[rim, rim], np.r_[rim * 0, np.roll(rim, 1)])))
    curvature = WordGraph.from_scipy(wheel, range(n + 1)).curvature()
    assert curvature[0] == 2 / (n - 1)
    assert (curvature[1:] == 2 / 3).all()


def test_parallel_edges_add_up_and_the_heavier_reciprocal_edge_stays():
    source = nx.MultiDiGraph([("a", "a"), ("a", "c"), ("a", "c")])
    source.add_weighted_edges_from([("a", "b", 2), ("b", "a", 5), ("b", "c", None)])
    expected = {frozenset("ab"): 5, frozenset("ac"): 2, frozenset("bc"): 1}
    assert get_weights(WordGraph.from_networkx(source)) == expected


def test_from_scipy_drops_loops_and_stored_zeros_and_leaves_its_input_alone():
    matrix = csr_array(([7.0, 2.0, 0.0], [0, 1, 2], [0, 3, 3, 3]), shape=(3, 3))
    graph = WordGraph.from_scipy(matrix, "abc")
    assert get_weights(graph) == {frozenset("ab"): 2}
    assert matrix.data.tolist() == [7, 2, 0]


@quick
@given(st.integers(0, 999), st.integers(1, 9), st.booleans())
def test_each_word_keeps_its_heaviest_edges_with_ties_to_the_earlier(seed, k, mutual):
    dense = np.random.default_rng(seed).integers(-1, 4, (8, 8))
    dense = dense + dense.T
    best = [
        sorted((j for j in range(8) if j != i and dense[i, j] > 0), key=lambda j: -dense[i, j])[:k]
        for i in range(8)
    ]
    expected = {
        frozenset([i, j]): dense[i, j] for i in range(8) for j in best[i] if not mutual or i in best[j]
    }
    assert get_weights(WordGraph.from_dense(dense, range(8), k, mutual)) == expected
    assert get_weights(WordGraph.from_scipy(dense.clip(0), range(8)).sparsified(k, mutual)) == expected


def test_neighbours_come_heaviest_first_without_padding(bank):
    assert bank.neighbors("bank", 10) == [("money", 5), ("loan", 3), ("river", 2)]


def test_an_ego_graph_holds_the_word_and_the_edges_among_its_neighbours(bank):
    ego = bank.ego("bank", 2)
    assert ego.words == ["bank", "money", "loan"]
    assert ego.adjacency.toarray().tolist() == [[0, 5, 3], [5, 0, 4], [3, 4, 0]]
    assert "fish" not in bank.ego("bank")


def test_a_subgraph_of_a_set_follows_the_graphs_order(bank):
    assert bank.subgraph(set(bank.words)).words == bank.words
    assert repr(bank.subgraph([])) == "<WordGraph: 0 words, 0 edges>"


def test_igraph_and_pandas_get_the_same_edges(bank):
    other = bank.to_igraph()
    assert {frozenset(other.vs[edge.tuple]["name"]): edge["weight"] for edge in other.es} == get_weights(bank)
    assert {frozenset([a, b]): weight for a, b, weight in bank.to_frame().to_numpy()} == get_weights(bank)


def test_an_unknown_word_gets_near_spellings(bank):
    with pytest.raises(UnknownWordError, match="Near spellings: bank"):
        bank.ego("banc")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: WordGraph.from_scipy(np.ones((2, 3)), "ab"), "shape"),
        (lambda: WordGraph.from_scipy(np.ones((2, 2)), "abc"), "3 words"),
        (lambda: WordGraph.from_scipy(np.ones((2, 2)), "aa"), "names 2 nodes"),
        (lambda: WordGraph.from_scipy(-np.ones((2, 2)), "ab"), "negative"),
        (lambda: WordGraph.from_dense(np.ones((2, 2)), "ab", 0), "k must be"),
        (lambda: WordGraph.from_networkx(nx.Graph([(1, 2, {"weight": "heavy"})])), "not a number"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(InputError, match=message):
        build()
