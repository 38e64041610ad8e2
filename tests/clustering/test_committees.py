from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from graphwsd.clustering import CommitteeSet, committees, find_committees
from graphwsd.clustering.candidates import find_tightest_clusters
from graphwsd.clustering.committees import compute_discounted_pmi

seeds = given(st.integers(0, 2**30))
quick = settings(derandomize=True, deadline=None, max_examples=15)


def find_reference_tightest(similarities):
    clusters = [[item] for item in range(len(similarities))]
    for a, b, _, _ in linkage(squareform(1 - similarities, checks=False), "average"):
        clusters.append(clusters[int(a)] + clusters[int(b)])
    return max(
        (len(cluster) * np.mean([similarities[pair] for pair in combinations(cluster, 2)]), sorted(cluster))
        for cluster in clusters[len(similarities) :]
    )


def compute_reference_vectors(counts, totals):
    words = counts.sum(axis=1, keepdims=True)
    rarer = np.minimum(words, totals)
    pmi = np.log(np.maximum(counts * totals.sum() / (words * totals), 1))
    weights = pmi * counts / (counts + 1) * rarer / (rarer + 1)
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


def find_reference_committees(counts, overlap, coverage):
    totals = counts.sum(axis=0)
    vectors, residues, actual, centroids = (
        compute_reference_vectors(counts, totals),
        np.arange(len(counts)),
        [],
        [],
    )
    while len(residues) > 2:
        candidates, n_before = [], len(actual)
        for word in residues:
            others = [other for other in residues if other != word and vectors[other] @ vectors[word] > 0]
            near = np.array(sorted(others, key=lambda other: -vectors[other] @ vectors[word])[:10])
            if len(near) > 1 and (best := find_reference_tightest(vectors[near] @ vectors[near].T))[0] > 0:
                candidates.append((best[0], sorted(near[best[1]])))
        for _, cluster in sorted(candidates, reverse=True):
            centroid = compute_reference_vectors(counts[cluster].mean(axis=0, keepdims=True), totals)[0]
            if all(centroid @ other < overlap for other in centroids):
                actual.append(cluster)
                centroids.append(centroid)
        if len(actual) == n_before:
            break
        residues = residues[(vectors[residues] @ np.array(centroids).T).max(axis=1) < coverage]
    return actual


@quick
@seeds
def test_the_tightest_cluster_is_scipys(seed):
    halves = np.random.default_rng(seed).random((3, 10, 10)) ** 8 / 2
    stack = halves + halves.swapaxes(1, 2)
    for square, mask, score in zip(stack, *find_tightest_clusters(stack), strict=True):
        expected_score, expected = find_reference_tightest(square)
        assert (score, np.flatnonzero(mask).tolist()) == (pytest.approx(expected_score), expected)


@pytest.mark.parametrize("seed", range(3))
def test_committees_are_those_of_a_plain_reading_of_the_paper(seed, monkeypatch):
    monkeypatch.setattr(committees, "_CANDIDATE_BATCH_SIZE", 7)
    random = np.random.default_rng(seed)
    counts = random.integers(1, 30, (60, 80)) * (random.random((60, 80)) < 0.15)
    actual = find_committees(sparse.csr_array(counts), 0.35, 0.4)
    assert [row[row >= 0].tolist() for row in actual.members] == find_reference_committees(counts, 0.35, 0.4)
    assert actual.rounds.max() > 1


def test_discounted_pmi_by_hand():
    weights = compute_discounted_pmi(sparse.csr_array([[3.0, 1.0]]), np.array([5.0, 15.0]))
    assert weights.toarray()[0] == pytest.approx([np.log(3 * 20 / (4 * 5)) * 3 / 4 * 4 / 5, 0])


def build_committees(counts, members):
    counts, members = sparse.csr_array(counts, dtype=np.float32), np.array(members)
    means = np.array([counts[row[row >= 0]].mean(axis=0) for row in members])
    centroids = sparse.csr_array(compute_reference_vectors(means, counts.sum(axis=0)), dtype=np.float32)
    return CommitteeSet(members, np.ones(len(members)), np.ones(len(members), int), centroids, counts)


def test_removing_features_uncovers_a_rare_sense():
    actual = build_committees(np.diag([50, 50, 50, 5000]), [[0], [1], [2]])
    word = np.array([[40, 2, 0, 0]])
    first, second = compute_reference_vectors(word + 1e-9, actual.counts.sum(axis=0))[0, :2]
    assert second < 0.3
    assert actual.assign(sparse.csr_array(word), 0.3, 0.35) == [
        (0, pytest.approx(first)),
        (1, pytest.approx(1)),
    ]
    assert actual.assign(sparse.csr_array((1, 4)), 0.3, 0.35) == []


@pytest.mark.parametrize(("overlap", "expected"), [(0.35, [0]), (0.99, [0, 1])])
def test_a_committee_like_one_already_joined_is_skipped(overlap, expected):
    actual = build_committees([[50, 50, 0, 0], [0, 50, 50, 0], [0, 0, 0, 5000]], [[0], [1]])
    assert [
        number for number, _ in actual.assign(sparse.csr_array([[40, 40, 5, 0]]), 0.1, overlap)
    ] == expected


def test_a_word_does_not_contribute_features_to_its_own_committee():
    actual = build_committees([[90, 40, 0], [30, 0, 0], [0, 30, 0], [0, 0, 5000]], [[0, 1], [2, -1]])
    assert len(actual.assign(actual.counts[[0]], 0.1, 0.99)) == 1
    assert [number for number, _ in actual.assign(actual.counts[[0]], 0.1, 0.99, own=[0])] == [0, 1]


@pytest.mark.parametrize("n", [0, 2, 5])
def test_elements_that_share_nothing_form_no_committee(n):
    actual = find_committees(sparse.eye_array(n, 5, format="csr"))
    assert len(actual) == 0
    assert actual.assign(actual.counts[:1] if n else sparse.csr_array((1, 5)), 0.1, 0.35) == []
