from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from graphwsd.arrays.dense import sum_by_label
from graphwsd.clustering.agglomeration import (
    SAME_SOURCE_WEIGHT,
    compute_average_linkage,
    compute_cluster_similarity,
    compute_pair_sums,
    compute_pooled_linkage,
    cut_linkage,
    merge_clusters,
)
from graphwsd.clustering.centroids import compute_held_out_cosines
from graphwsd.clustering.leiden import build_neighbor_graph, find_leiden_communities
from graphwsd.lsa import unit_rows

quick = settings(derandomize=True, deadline=None, max_examples=25)


def generate_points(seed, n=12):
    return unit_rows(np.random.default_rng(seed).random((n, 5)) - 0.2)


@quick
@given(st.integers(0, 10**6))
def test_similarity_is_the_mean_across_over_the_means_within(seed):
    rows, labels = generate_points(seed), np.arange(12) % 3

    def compute_mean(a, b):
        return np.mean(
            [rows[i] @ rows[j] for i, j in permutations(range(12), 2) if (labels[i], labels[j]) == (a, b)]
        )

    expected = min(
        compute_mean(0, 1) / np.sqrt(max(compute_mean(0, 0), 1e-4) * max(compute_mean(1, 1), 1e-4)), 1.1
    )
    assert np.isclose(compute_cluster_similarity(rows, labels, np.arange(12))[0, 1], expected, atol=1e-5)


@quick
@given(st.integers(0, 10**6), st.floats(0.1, 0.9))
def test_merging_single_rows_is_scipys_average_link(seed, threshold):
    cosines = generate_points(seed) @ generate_points(seed).T
    expected = fcluster(linkage(squareform(1 - cosines, checks=False), "average"), 1 - threshold, "distance")
    assert adjusted_rand_score(expected, merge_clusters(cosines, np.ones(12), threshold, 1)) == 1


def test_small_clusters_join_a_large_one_rather_than_each_other():
    similarity = np.array([[1, 0.1, 0.1], [0.1, 1, 0.3], [0.1, 0.3, 1]])
    assert merge_clusters(similarity, np.array([50, 3, 3]), 0.5, min_size=5).tolist() == [0, 0, 0]


@quick
@given(st.integers(0, 10**6))
def test_a_row_is_left_out_of_its_own_centroid(seed):
    rows, labels = generate_points(seed), np.arange(12) % 3
    cosines = compute_held_out_cosines(rows, labels, sum_by_label(rows, labels, 3))
    assert np.allclose(
        cosines[0, :2], [rows[0] @ unit_rows(rows[s::3].sum(axis=0)) for s in (3, 1)], atol=1e-5
    )


def test_communities_of_the_neighbor_graph_never_span_two_distant_blobs():
    blobs = np.arange(120) % 3
    vectors = unit_rows(np.eye(8)[blobs] + np.random.default_rng(0).normal(0, 0.1, (120, 8)))
    coarse, fine = (
        find_leiden_communities(build_neighbor_graph(vectors, 10), resolution, 0) for resolution in (0.3, 3)
    )
    assert adjusted_rand_score(blobs, coarse) == 1
    assert len(set(zip(fine, blobs, strict=True))) == len(set(fine)) > 3


def test_pair_totals_equal_a_sum_over_pairs_that_discounts_shared_documents():
    random = np.random.default_rng(0)
    vectors = unit_rows(random.normal(size=(20, 4)))
    labels, documents = random.integers(3, size=(2, 20))
    expected = np.zeros((3, 3))
    for i, j in combinations(range(20), 2):
        weight = SAME_SOURCE_WEIGHT if (labels[i], documents[i]) == (labels[j], documents[j]) else 1
        expected[labels[i], labels[j]] += weight * vectors[i] @ vectors[j]
    assert compute_pair_sums(vectors, labels, documents, 3) == pytest.approx(expected + expected.T)


@quick
@given(st.integers(0, 10**6), st.floats(0.1, 0.9))
def test_the_complete_linkage_is_scipys_at_every_level(seed, threshold):
    cosines = generate_points(seed) @ generate_points(seed).T
    expected = linkage(squareform(1 - cosines, checks=False), "average")
    merges = compute_average_linkage(cosines, np.ones(12))
    assert merges[:, 2] == pytest.approx(1 - expected[:, 2])
    expected_labels = fcluster(expected, 1 - threshold, "distance")
    assert adjusted_rand_score(expected_labels, cut_linkage(merges, 12, threshold)) == 1


def test_pooled_linkage_joins_the_parts_of_a_blob_and_skips_tiny_clusters():
    labels = np.repeat([0, 1, 2, 3, 4], [20, 20, 20, 20, 2])
    rows = unit_rows(np.eye(8)[labels % 2] + np.random.default_rng(0).normal(0, 0.2, (82, 8)))
    merges = compute_pooled_linkage(rows, labels, np.arange(82), 6, min_size=3)
    assert cut_linkage(merges, 6, 0.6).tolist() == [0, 1, 0, 1, 4, 5]
    assert cut_linkage(merges, 6).tolist() == [0, 0, 0, 0, 4, 5]
