import re
from itertools import product

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.errors import InputError
from graphwsd.methods import ChineseWhispers, Curvature, Markov, MaxMax
from graphwsd.methods.hyperlex import HyperLex

CUES = {
    "bank": ("money", "river"),
    "jaguar": ("engine", "rainforest"),
    "mouse": ("computer", "rodent"),
    "bass": ("guitar", "angler"),
    "crane": ("steel", "bird"),
    "plant": ("worker", "flower"),
}
METHODS = [
    method(edges=edges)
    for method, edges in product(
        [Curvature, ChineseWhispers, MaxMax, Markov], ["lsa", "cooccurrence", "mixed"]
    )
]


@pytest.mark.parametrize("method", [*METHODS, HyperLex()], ids=repr)
def test_the_samples_two_senses_are_found_and_a_plain_word_has_one(sample, method):
    inventory = gw.induce(sample, [*CUES, "telescope"], method)
    assert len(inventory["telescope"]) == 1
    for word, cues in CUES.items():
        assert len(inventory[word]) == 2
        tags = inventory.tag_usages(sample.usages(word), abstain=False)
        one, other = ({t.sense for t in tags if re.search(rf"\b{cue}", t.text)} for cue in cues)
        assert (len(one), len(other), len(one | other)) == (1, 1, 2)


@pytest.mark.parametrize("edges", ["dependency", "lin"])
def test_syntactic_edges_serve_too(parsed_sample, edges):
    (sense, *_) = gw.induce(parsed_sample, "bank", ChineseWhispers(edges=edges))["bank"]
    assert sense.word_graph.n_edges


def test_a_methods_own_vectors_give_its_edges(sample):
    words = gw.counts.Vocabulary.of(sample).words
    vectors = gw.lsa.WordVectors.from_words(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    method = Curvature(vectors=vectors)
    graph = gw.induce(sample, "bank", method)["bank"].graph
    ((neighbor, weight),) = graph.neighbors("money", 1)
    assert weight == pytest.approx(
        gw.lsa.LsaSpace.from_vectors(sample, method.vectors).normalized.similarity("money", neighbor),
        abs=1e-5,
    )


def test_without_merging_the_senses_are_the_graphs_own_clusters(sample):
    senses = gw.induce(sample, "bank", MaxMax(merge=None))["bank"]
    clusters = [
        {word for word in cluster if not word.startswith("(rare")}
        for cluster in gw.clustering.maxmax(senses.graph)
    ]
    assert len(senses) > 2
    assert all(set(sense.words) in clusters for sense in senses)


def test_hyperlex_counts_in_the_targets_contexts_and_tags_by_votes(sample):
    texts = ["wug marsh heron"] * 4 + ["wug marsh"] * 2 + ["wug cable concrete"] * 5 + ["wug heron cable"]
    usages = [gw.Usage(id=str(n), lemma="wug", text=text, start=0, end=3) for n, text in enumerate(texts)]
    inventory = gw.induce(sample, usages=usages, method=HyperLex(min_neighbors=1, max_distance=0.5))
    assert sorted(sense.words for sense in inventory["wug"]) == [["cable", "concrete"], ["marsh", "heron"]]
    assert dict(inventory["wug"].graph.neighbors("heron")) == pytest.approx({"marsh": 4 / 5, "cable": 1 / 5})
    mixed = inventory.tag_usages(usages, abstain=False)[-1]
    heron, cable = 1 / (1 + 1 / 5), 1
    assert inventory["wug"][mixed.sense].words[0] == "cable"
    assert mixed.scores[mixed.sense] == pytest.approx(cable / (cable + heron))


@pytest.mark.parametrize(
    ("method", "setting"),
    [
        (Curvature, {"threshold": 2}),
        (Curvature, {"merge": "yes"}),
        (MaxMax, {"size": 0}),
        (ChineseWhispers, {"weighting": "cubic"}),
        (Markov, {"inflation": 1}),
        (HyperLex, {"max_distance": 9}),
    ],
)
def test_a_bad_setting_is_rejected_immediately(method, setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        method(**setting)
