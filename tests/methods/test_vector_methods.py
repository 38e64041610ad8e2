"""A hand-built space in which *bank* lies between money and rivers, so that the right answers are known."""

from itertools import combinations

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.clustering.standard import ALGORITHMS
from graphwsd.lsa import LsaSpace, WordVectors, word_space
from graphwsd.methods.context_clustering import Context
from graphwsd.methods.sentclustering import Sentclustering
from graphwsd.methods.synclustering import Synclustering
from graphwsd.senses.tagging.lsa_scorers import context_comparison, synonym_replacement

MONEY = ["money", "loan", "cash", "teller", "vault"]
RIVER = ["river", "mud", "reed", "ferry", "canoe"]
SKY = ["cloud", "rain"]
TAGGERS = [context_comparison, synonym_replacement]


def texts(words):
    return [f"The {a} and the {b} of the bank." for a, b in combinations(words, 2)]


@pytest.fixture(scope="module")
def corpus():
    return gw.Corpus.from_texts([*texts(MONEY), *texts(RIVER), "The cloud and the rain.", "The bank."])


@pytest.fixture(scope="module")
def vectors():
    """Each topic's first word is at its centre."""
    offsets = [[0, 0], [0.2, 0], [-0.2, 0], [0, 0.2], [0, -0.2]]
    rows = [[*np.eye(3)[topic], *offset] for topic in range(3) for offset in offsets][:12]
    return WordVectors.from_words([*MONEY, *RIVER, *SKY, "bank"], [*rows, [0.8, 0.56, 0.2, 0, 0]])


@pytest.fixture(scope="module")
def synclusters(corpus, vectors):
    return Synclustering(threshold=0.5, neighbors=100, vectors=vectors).candidates(corpus, "bank")


def compute_partition(inventory, corpus):
    senses = [tag.sense for tag in inventory.tag_usages(corpus.usages("bank")[:20], abstain=False)]
    return [senses.index(sense) for sense in senses]


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        *((Context, {"algorithm": algorithm}) for algorithm in ALGORITHMS),
        (Sentclustering, {}),
        (Sentclustering, {"normalized": True}),
        (Synclustering, {}),
    ],
)
def test_money_and_river_are_told_apart(corpus, vectors, method, settings):
    inventory = gw.induce(corpus, "bank", method(**settings, vectors=vectors))
    assert compute_partition(inventory, corpus) == [0] * 10 + [10] * 10


def test_the_word_space_joins_words_with_the_same_company():
    space = word_space(gw.Corpus.from_texts(texts(MONEY) + texts(RIVER)))
    assert {word for word, _ in space.neighbors("loan", 4)} == set(MONEY) - {"loan"}


@pytest.mark.parametrize("n_senses", [1, 3])
def test_context_takes_a_number_of_senses(sample, n_senses):
    assert len(gw.induce(sample, "bank", Context(n_senses=n_senses))["bank"]) == n_senses


def test_a_mixture_gives_each_usage_probabilities(sample):
    usages = sample.usages("bank")
    tags = gw.induce(sample, usages=usages, method=Context("mixture", 2)).tag_usages(usages, abstain=False)
    assert [sum(tag.scores.values()) for tag in tags] == pytest.approx([1] * len(usages))
    assert all(tag.sense == max(tag.scores, key=tag.scores.get) for tag in tags)


def test_the_linkage_parts_the_topics_last(corpus, vectors):
    from scipy.cluster.hierarchy import fcluster

    matrix, usages = Context(vectors=vectors).linkage(corpus, "bank", limit=12)
    is_money = [usage.text.split()[1] in MONEY for usage in usages]
    assert len(set(zip(fcluster(matrix, 2, "maxclust"), is_money, strict=True))) == 2


def test_the_second_pass_splits_a_mixed_cluster(corpus, vectors):
    mixed = gw.induce(corpus, "bank", Sentclustering(threshold=-1, split=False, vectors=vectors))
    assert compute_partition(mixed, corpus) == [0] * 20
    split = gw.induce(corpus, "bank", Sentclustering(threshold=-1, vectors=vectors))
    assert compute_partition(split, corpus) == [0] * 10 + [10] * 10


def test_seeds_start_and_name_senses(corpus, vectors):
    seeds = {"bank": {"finance": ["Banks give a loan."], "shore": ["Mud on the bank.", "A canoe by a bank."]}}
    inventory = gw.induce(corpus, "bank", Sentclustering(-1, split=False, seeds=seeds, vectors=vectors))
    tags = inventory.tag("The bank has cash.\n\nThe ferry left the bank.")
    assert [tag.label.split(", ")[0] for tag in tags] == ["finance", "shore"]
    with pytest.raises(gw.GraphWsdError, match="No seed for 'shore'"):
        gw.induce(corpus, "bank", Sentclustering(seeds={"bank": {"shore": ["Mud and reeds."]}}))


def test_the_importance_filter_leaves_out_sentences_that_the_word_does_not_change():
    corpus = gw.Corpus.from_texts(["A loan at the bank.", "Mud at the bank."] * 5 + ["Rain."] * 500)
    vectors = WordVectors.from_words(["bank", "loan", "mud", "rain"], [[1, 0], [1, 0], [0, 1], [1, 1]])
    methods = [Sentclustering(0.5, important_only=only, vectors=vectors) for only in (False, True)]
    assert [len(gw.induce(corpus, "bank", method)["bank"]) for method in methods] == [2, 1]


def test_synclusters_have_descriptors_and_are_cut_by_their_cosine(synclusters):
    frame = synclusters.to_frame()
    assert list(frame["descriptor"][:2]) == ["money", "river"]
    assert list(frame["size"]) == [5, 5, 2]
    assert list(frame["cosine"]) == pytest.approx([0.8, 0.56, 0.2], abs=0.01)
    assert list(frame["kept"]) == [True, True, False]


def test_refining_changes_one_setting_and_keeps_the_result(synclusters):
    assert [found.kept for found in synclusters.refine(min_cosine=0.1).clusters] == [True] * 3
    assert not synclusters.refine(min_cosine=0.1, min_size=3).clusters[2].kept
    assert len(synclusters.refine(threshold=-1).clusters) == 1
    (sense,) = synclusters.refine(min_cosine=0.7).keep()["bank"]
    assert sorted(sense.words) == sorted(MONEY)


def test_settings_chosen_from_the_data_give_the_same_clusters_again(sample):
    found = Synclustering().candidates(sample, "jaguar")
    assert found.refine().clusters == found.clusters
    assert found.method.threshold is not None


@pytest.mark.parametrize("tagger", TAGGERS)
def test_martins_taggers_find_the_sense_or_admit_no_evidence(synclusters, tagger):
    text = "The bank gave a loan. Reeds line the bank. Zxqv blorf bank. Bank!"
    tags = tagger(synclusters.keep(), text)
    assert [(tag.label or tag.status).split(", ")[0] for tag in tags] == [
        "money",
        "river",
        *["no-evidence"] * 2,
    ]
    assert [tag.evidence for tag in tags] == [["loan"], ["reed"], [], []]
    assert [tag.confidence for tag in tags[2:]] == [0, 0]
    assert [sum(tag.scores.values()) for tag in tags] == pytest.approx([1] * 4)
    assert tagger(synclusters.keep(), "Nothing to tag.") == []


def test_context_comparison_declines_between_senses_and_away_from_them(synclusters, corpus, vectors):
    inventory, space = synclusters.keep(), LsaSpace.from_vectors(corpus, vectors)
    tags = context_comparison(inventory, "Money at the river bank. A cloud over the bank.", space)
    assert [(tag.status, tag.sense) for tag in tags] == [("ambiguous", None), ("unknown-sense", None)]


def test_martins_taggers_equal_their_definitions_on_any_inventory(sample, inventory):
    def compute_cosine(a, b):
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    space, frame = LsaSpace.fit(sample), "The {} manager said the manager had approved it"
    usage = gw.Usage(id="7", lemma="bank", text=frame.format("bank"), start=4, end=8)
    senses = inventory["bank"]
    means = [sum(space[w] / np.linalg.norm(space[w]) for w in sense.words if w in space) for sense in senses]
    fits = [compute_cosine(space.project(frame.format("")), mean) for mean in means]
    (tag,) = context_comparison(inventory, [usage], space, abstain=False)
    assert (tag.usage_id, tag.sense) == ("7", senses[int(np.argmax(fits))].id)
    assert tag.confidence == pytest.approx(max(fits), abs=1e-5)

    fits = [
        compute_cosine(space.project(usage.text), space.project(frame.format(s.words[0]))) for s in senses
    ]
    inverse = 1 / (1 - np.array(fits))
    (tag,) = synonym_replacement(inventory, [usage], space, abstain=False)
    assert list(tag.scores.values()) == pytest.approx(inverse / inverse.sum(), abs=1e-3)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        (Context, {"algorithm": "pam"}),
        (Context, {"n_senses": 0}),
        (Sentclustering, {"threshold": 35}),
        (Sentclustering, {"seeds": {"river": ["The muddy bank."]}}),
        (Synclustering, {"neighbors": 0}),
        (Synclustering, {"min_cosine": "high"}),
    ],
)
def test_bad_settings_are_errors(method, settings):
    with pytest.raises(gw.GraphWsdError):
        method(**settings)
