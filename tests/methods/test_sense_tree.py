from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from graphwsd.methods.sense_tree import MergeRule, SenseTree
from graphwsd.methods.usage_views import UsageViews

COMMUNITIES = np.repeat([0, 1], 150)


def build_views(cosine):
    """Return views of `COMMUNITIES` in which usages of different communities have the given `cosine`."""
    vectors = np.array([[1, 0], [cosine, np.sqrt(1 - cosine**2)]], np.float32)[COMMUNITIES]
    classes = np.ones((len(vectors), 1), np.float32)
    return UsageViews(vectors, vectors, vectors, classes, 0 * COMMUNITIES, np.arange(len(vectors)), 1.0)


def count_senses(views):
    return SenseTree.build(views, COMMUNITIES, MergeRule()).cut_senses().max() + 1


def build_random_tree(seed):
    generator = np.random.default_rng(seed)
    vectors = generator.normal(0.4, size=(12, 4))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return SenseTree(vectors @ vectors.T, generator.integers(30, 100, len(vectors)).astype(float), 0.4)


def is_nested(fine, coarse):
    return len(set(zip(fine, coarse, strict=True))) == len(set(fine))


def test_similar_communities_merge_and_dissimilar_ones_do_not():
    assert [count_senses(build_views(cosine)) for cosine in (0.9, 0.0)] == [1, 2]


def test_similar_communities_of_different_word_classes_do_not_merge():
    assert count_senses(replace(build_views(0.9), classes=np.eye(2, dtype=np.float32)[COMMUNITIES])) == 2


def test_vectors_from_little_text_give_fewer_senses():
    views = build_views(0.2)
    assert [count_senses(replace(views, reliability=value)) for value in (1.0, 0.0)] == [2, 1]


def test_a_community_below_the_minimum_share_joins_the_most_similar_sense():
    similarity = np.array([[1, 0, 0.1], [0, 1, 0.2], [0.1, 0.2, 1]])
    first, second, small = SenseTree(similarity, np.array([500.0, 490, 10]), 0.4).cut_senses()
    assert small == second != first


def test_an_isolated_community_is_a_sense_unless_it_is_below_the_minimum_share():
    similarity = np.array([[1, 0.9, 0, 0], [0.9, 1, 0, 0], [0, 0, 1, 0.9], [0, 0, 0.9, 1]])
    tree = SenseTree(similarity, np.array([400.0, 190, 400, 10]), 0.4).isolate_communities(np.array([1, 3]))
    first, isolated, second, small = tree.cut_senses(granularity=0)
    assert len({first, isolated, second}) == 3
    assert small == second


def test_a_sense_has_the_subsenses_that_a_higher_threshold_separates():
    similarity = np.array([[1, 0.9, 0.45, 0], [0.9, 1, 0.45, 0], [0.45, 0.45, 1, 0], [0, 0, 0, 1]])
    tree = SenseTree(similarity, np.full(4, 50.0), 0.4)
    senses = tree.cut_senses()
    assert senses.tolist() == [0, 0, 0, 1]
    assert tree.cut_subsenses(senses, 0.5).tolist() == [0, 0, 1, 2]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.floats(0, 1))
def test_subsenses_are_consecutive_and_nested_in_senses(seed, granularity):
    tree = build_random_tree(seed)
    senses = tree.cut_senses(granularity)
    subsenses = tree.cut_subsenses(senses, granularity)
    assert is_nested(subsenses, senses)
    assert set(subsenses) == set(range(subsenses.max() + 1))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.floats(0, 1), st.floats(0, 1))
def test_a_higher_granularity_only_subdivides_senses(seed, first, second):
    tree = build_random_tree(seed)
    assert is_nested(tree.cut_senses(max(first, second)), tree.cut_senses(min(first, second)))
