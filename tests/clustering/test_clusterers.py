import random
import subprocess
import sys

import igraph
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from graphwsd.arrays.dense import unit_rows
from graphwsd.clustering import CLUSTERERS, cluster_vectors, find_clusters
from graphwsd.clustering.clusterers import GRAPH_CLUSTERERS
from graphwsd.clustering.leiden import build_neighbor_graph
from graphwsd.errors import InputError

TRUTH = np.repeat([0, 1, 2], [30, 25, 20])
VECTORS = unit_rows(np.eye(16)[TRUTH] + np.random.default_rng(0).normal(0, 0.08, (75, 16)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", CLUSTERERS)
def test_separated_blobs_are_recovered(algorithm):
    labels = find_clusters(VECTORS, algorithm)
    assert (adjusted_rand_score(TRUTH, labels), set(labels)) == (1, {0, 1, 2})


@pytest.mark.parametrize("algorithm", GRAPH_CLUSTERERS)
def test_vectors_and_their_graph_give_the_same_labels_for_a_seed(algorithm):
    expected = find_clusters(build_neighbor_graph(VECTORS, 3), algorithm, 1)
    assert np.array_equal(find_clusters(VECTORS, algorithm, 1, neighbor_count=3), expected)


@pytest.mark.parametrize("algorithm", CLUSTERERS)
@pytest.mark.parametrize("row_count", [0, 1, 2, 12])
def test_identical_rows_form_one_cluster(algorithm, row_count):
    assert find_clusters(VECTORS[[0] * row_count], algorithm).tolist() == [0] * row_count


@pytest.mark.parametrize("algorithm", GRAPH_CLUSTERERS)
def test_isolated_nodes_are_singletons(algorithm):
    assert sorted(find_clusters(sparse.csr_array((3, 3)), algorithm)) == [0, 1, 2]


def test_correlation_clustering_cuts_the_edges_below_the_mean():
    weights = np.kron([[0.9, 0.4], [0.4, 0.9]], np.ones((4, 4)))
    assert find_clusters(sparse.csr_array(weights), "correlation").tolist() == [0] * 4 + [1] * 4


def test_unsupported_arguments_are_named():
    with pytest.raises(InputError, match="dense unit vectors"):
        find_clusters(build_neighbor_graph(VECTORS, 3), "kmeans")
    with pytest.raises(InputError, match="n_clusters must be None"):
        cluster_vectors(VECTORS, "hdbscan", 2)


@pytest.mark.parametrize("algorithm", GRAPH_CLUSTERERS)
def test_the_users_igraph_generator_is_unchanged(algorithm):
    try:
        igraph.set_random_number_generator(random.Random(1))
        expected = igraph.Graph.Erdos_Renyi(20, 0.3).get_edgelist()
        igraph.set_random_number_generator(random.Random(1))
        find_clusters(VECTORS, algorithm)
        assert igraph.Graph.Erdos_Renyi(20, 0.3).get_edgelist() == expected
    finally:
        igraph.set_random_number_generator(random)


@pytest.mark.parametrize("seed", range(3))
def test_leiden_finds_the_optimal_modularity_of_the_karate_club(seed):
    graph = igraph.Graph.Famous("Zachary")
    labels = find_clusters(sparse.csr_array(np.array(graph.get_adjacency().data)), "leiden", seed)
    assert graph.modularity(labels.tolist()) == pytest.approx(0.4198, abs=1e-4)


def test_importing_clustering_does_not_load_the_corpus_package():
    code = "import sys, graphwsd.clustering; sys.exit('graphwsd.corpus' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
