"""Induction from precomputed usage vectors."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import graphwsd as gw
from graphwsd.clustering import CLUSTERERS
from graphwsd.errors import InputError
from graphwsd.methods import Curvature, Method, UsageClustering, UsageGraph
from graphwsd.senses import Discovery

GROUPS = np.random.default_rng(0).permutation(60) % 3  # unrelated to the texts
EMBEDDINGS = np.eye(16)[GROUPS] + np.random.default_rng(1).normal(0, 0.05, (60, 16))
METHODS = ["usage-graph", "context", "usage-clustering"]


@pytest.fixture(scope="module")
def usages(sample):
    return [replace(usage, id=str(index)) for index, usage in enumerate(sample.usages("bank", 60))]


def tag_senses(inventory, usages):
    return [tag.sense for tag in inventory.tag_usages(usages)]


def induce_labels(corpus, usages, method, embeddings=EMBEDDINGS):
    return tag_senses(gw.induce(corpus, usages=usages, embeddings=embeddings, method=method), usages)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("offset", [0, 2], ids=["centred", "with a common direction"])
def test_embeddings_decide_the_senses(sample, usages, method, offset):
    assert adjusted_rand_score(GROUPS, induce_labels(sample, usages, method, EMBEDDINGS + offset)) == 1


@pytest.mark.parametrize("clusterer", CLUSTERERS)
def test_every_clusterer_separates_the_groups_and_merging_restores_them(sample, usages, clusterer):
    labels = induce_labels(sample, usages, UsageClustering(clusterer, merge=0.6))
    assert adjusted_rand_score(GROUPS, labels) == 1


def test_clusters_are_merged_only_on_request(sample, usages):
    similar = EMBEDDINGS + 2 * np.eye(16)[3] * (GROUPS < 2)[:, None]  # a cosine of 0.8 between groups 0 and 1
    unmerged, merged = (UsageClustering("leiden", merge=merge) for merge in (None, 0.6))
    assert adjusted_rand_score(GROUPS, induce_labels(sample, usages, unmerged, similar)) == 1
    assert adjusted_rand_score(GROUPS < 2, induce_labels(sample, usages, merged, similar)) == 1


@pytest.mark.parametrize("method", METHODS)
def test_usages_with_one_text_and_no_known_word_keep_their_own_rows(sample, method):
    usages = [gw.Usage(id=str(n), lemma="zork", text="Qux zork blorp.", start=4, end=8) for n in range(60)]
    assert adjusted_rand_score(GROUPS, induce_labels(sample, usages, method)) == 1


def test_rows_follow_usages_of_several_words_from_an_iterator(sample, usages):
    mixed = [u for pair in zip(usages[:30], sample.usages("crane", 30), strict=True) for u in pair]
    inventory = gw.induce(sample, usages=iter(mixed), embeddings=EMBEDDINGS.tolist(), method="context")
    assert adjusted_rand_score(GROUPS + 3 * (np.arange(60) % 2), tag_senses(inventory, mixed)) == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_loaded_inventory_tags_its_usages_and_refuses_other_text(sample, usages, method, tmp_path):
    inventory = gw.induce(sample, usages=usages, embeddings=EMBEDDINGS + 2, method=method)
    inventory.save(tmp_path / "senses")
    loaded = gw.Inventory.load(tmp_path / "senses")
    assert tag_senses(loaded, usages[::-1]) == tag_senses(inventory, usages)[::-1]
    with pytest.raises(InputError, match="induced from precomputed embeddings"):
        loaded.tag("The bank refused the loan.")
    with pytest.raises(InputError, match="'new' has no row in embeddings"):
        loaded.tag_usages([replace(usages[0], id="new")])
    loaded.merge("bank.1", "bank.2")
    assert len(set(tag_senses(loaded, usages))) == 2


def test_a_zero_row_is_a_usage_without_evidence(sample, usages):
    embeddings = EMBEDDINGS * (np.arange(60) > 0)[:, None]
    tags = gw.induce(sample, usages=usages, embeddings=embeddings, method="context").tag_usages(usages)
    assert [tag.status for tag in tags] == ["no-evidence"] + ["tagged"] * 59


def test_a_custom_method_sees_the_embeddings(sample, usages):
    @dataclass(frozen=True)
    class ByLargestColumn(Method):
        def discover(self, word, corpus):
            return Discovery(word.vectors.argmax(axis=1))

    assert adjusted_rand_score(GROUPS, induce_labels(sample, usages, ByLargestColumn())) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"embeddings": EMBEDDINGS.T}, r"shape \(60, dimensions\), got shape \(16, 60\)"),
        ({"embeddings": GROUPS}, r"shape \(60,\)"),
        ({"embeddings": EMBEDDINGS[:, :0]}, r"shape \(60, 0\)"),
        ({"embeddings": [[1], [1, 2]]}, "real numbers"),
        ({"embeddings": EMBEDDINGS.astype(str)}, "real numbers"),
        ({"embeddings": sparse.csr_array(EMBEDDINGS)}, "dense"),
        ({"embeddings": np.where(np.arange(60)[:, None] == 7, np.nan, EMBEDDINGS)}, "first in row 7"),
        ({"embeddings": "absent.npy"}, "absent.npy"),
        ({"embeddings": __file__}, "numpy.save"),
        ({"method": "chinese-whispers"}, "cannot use embeddings"),
        ({"method": "hyperlex"}, "cannot use embeddings"),
        ({"method": type("Custom", (Curvature,), {})()}, "cannot use embeddings"),
        ({"method": UsageGraph(neural=len)}, "Omit one"),
        ({"method": UsageClustering(representation="lsa")}, "Omit one"),
        ({"method": UsageClustering(representation="embeddings"), "embeddings": None}, "Pass embeddings="),
        ({"usages": None, "words": "bank"}, "requires usages"),
    ],
)
def test_invalid_arguments_name_their_cause(sample, usages, arguments, message):
    with pytest.raises(InputError, match=message):
        gw.induce(sample, **{"usages": usages, "embeddings": EMBEDDINGS} | arguments)


def test_a_repeated_usage_must_have_one_vector(sample, usages):
    with pytest.raises(InputError, match="given twice"):
        gw.induce(sample, usages=usages[:1] * 60, embeddings=EMBEDDINGS)


def test_a_misspelled_representation_is_not_taken_for_a_model():
    with pytest.raises(InputError, match="representation"):
        UsageClustering(representation="lsaa")
