import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import adjusted_rand_score, silhouette_score

from graphwsd.clustering.centroids import reassign_small_clusters, silhouette
from graphwsd.clustering.semantic_mean import semantic_mean_clusters
from graphwsd.clustering.standard import cluster_vectors, compute_ward_linkage
from graphwsd.lsa import unit_rows


def generate_blobs(sizes, seed=0, noise=0.1):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.eye(8)[truth] + noise * np.random.default_rng(seed).standard_normal((len(truth), 8))
    return unit_rows(rows).astype(np.float32), truth


def build_angle_vectors(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def test_silhouette_equals_scikit_learns():
    rows, truth = generate_blobs([20, 9, 1], noise=0.5)
    assert silhouette(rows, truth * 2) == pytest.approx(
        silhouette_score(rows, truth, metric="cosine"), abs=1e-5
    )


def test_linkage_equals_scipys():
    rows, _ = generate_blobs([10, 10])
    assert compute_ward_linkage(rows) == pytest.approx(linkage(rows, "ward"), abs=1e-4)


@pytest.mark.parametrize("algorithm", ["kmeans", "agglomerative", "divisive", "mixture"])
def test_the_number_of_clusters_is_found_or_given(algorithm):
    rows, truth = generate_blobs([1500, 700, 300])
    assert adjusted_rand_score(truth, cluster_vectors(rows, algorithm).argmax(axis=1)) > 0.99
    assert cluster_vectors(rows, algorithm, 2).shape == (2500, 2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", ["kmeans", "agglomerative", "divisive", "mixture"])
def test_there_are_no_more_clusters_than_distinct_rows(algorithm):
    rows, truth = generate_blobs([30, 30], noise=0)
    assert adjusted_rand_score(truth, cluster_vectors(rows, algorithm, 5).argmax(axis=1)) == 1
    assert cluster_vectors(rows[:30], algorithm).shape == (30, 1)


def test_an_item_moves_once_a_nearer_mean_exists():
    # 35° first joins 0°. The three at 65° then start a cluster, which is nearer to it than its own.
    labels = semantic_mean_clusters(
        build_angle_vectors(0, 0, 0, 0, 0, 0, 0, 35, 65, 65, 65), np.cos(np.radians(40))
    )
    assert list(labels) == [0] * 7 + [1] * 4


def test_seeds_keep_their_clusters_apart():
    rows = build_angle_vectors(0, 20, 2, 18)
    assert list(semantic_mean_clusters(rows, 0.5)) == [0, 0, 0, 0]
    assert list(semantic_mean_clusters(rows, 0.5, np.array([-1, -1, 1, 0]))) == [1, 0, 1, 0]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 1000), st.floats(-1, 1))
def test_every_item_ends_at_its_nearest_mean_and_within_the_threshold(seed, threshold):
    rows, _ = generate_blobs([15, 10, 5], seed, noise=0.4)
    labels = semantic_mean_clusters(rows, threshold)
    means = np.array([rows[labels == label].mean(axis=0) for label in range(labels.max() + 1)])
    cosines = rows @ unit_rows(means).T
    assert list(cosines.argmax(axis=1)) == list(labels)
    assert cosines.max(axis=1).min() > threshold - 1e-4


def test_a_small_cluster_is_reassigned_unless_spared():
    rows, labels = build_angle_vectors(0, 1, 90, 91, 80, 10), np.array([0, 0, 1, 1, 2, 3])
    assert list(reassign_small_clusters(rows, labels, 2, spared=np.array([3]))) == [0, 0, 1, 1, 1, 2]
