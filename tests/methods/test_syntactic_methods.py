import numpy as np
import pytest

import graphwsd as gw
from graphwsd.errors import GraphWsdWarning, InputError, MissingDependencyError
from graphwsd.graphs import coordination_graph, dependency_graph, thesaurus_graph
from graphwsd.methods import Curvature
from graphwsd.methods.committee import Committee
from graphwsd.methods.edges import DependencyEdges
from graphwsd.similarity import Thesaurus

LIVING = ["fern", "flower", "shrub", "tree", "bush", "vine", "herb", "tulip", "orchid", "cactus", "oak"]
WORKS = [
    "factory",
    "mill",
    "refinery",
    "workshop",
    "foundry",
    "brewery",
    "bakery",
    "depot",
    "quarry",
    "dock",
    "lab",
]
GARDEN = ["The gardener watered the green {}.", "Sunlight warmed a leafy {}.", "Bees visited the wild {}."]
INDUSTRY = ["The company closed the noisy {}.", "Engineers built a modern {}.", "Workers left the dirty {}."]


def generate_sentences(living, works):
    return [
        frame.format(word)
        for frames, words in ((GARDEN, living), (INDUSTRY, works))
        for frame in frames
        for word in words
    ]


def build_list(words):
    return f"We saw the {words[0]}, the {words[1]}, the {words[2]} and the {words[3]}."


@pytest.fixture(scope="module")
def corpus(pipeline):
    texts = [
        *generate_sentences([*LIVING, "plant"], [*WORKS, "plant"]),
        build_list(LIVING),
        build_list(WORKS),
    ]
    return gw.Corpus.from_texts(texts * 3, pipeline=pipeline)


def build_usages(texts):
    starts = [text.index("wug") for text in texts]
    return [
        gw.Usage(id=str(number), lemma="wug", text=text, start=start, end=start + 3)
        for number, (text, start) in enumerate(zip(texts, starts, strict=True))
    ]


@pytest.mark.parametrize("merge", [0.6, None])
def test_committees_part_the_factory_from_the_living_plant(corpus, merge):
    inventory = gw.induce(corpus, "plant", Committee(merge=merge))
    tags = [inventory.tag(frames[0].format("plant"), abstain=False)[0] for frames in (GARDEN, INDUSTRY)]
    words = {sense.id: set(sense.words) for sense in inventory["plant"]}
    assert words[tags[0].sense] <= set(LIVING)
    assert words[tags[1].sense] <= set(WORKS)


def test_committees_can_be_read(corpus):
    committees = Committee().committees(corpus)
    (committee,) = [committee for committee in committees if set(committee.words) <= set(WORKS)]
    assert committee in committees.containing(committee.words[0].title())
    assert {word for _, word in committee.contexts} & {"noisy", "modern", "dirty"}
    assert committees.to_frame().loc[committee.number, "words"] == committee.words


def test_lin_edges_take_the_target_from_its_usages(corpus):
    usages = build_usages(generate_sentences(["wug"], ["wug"]) * 3)
    graph = gw.induce(corpus, usages=usages, method=Curvature(edges="lin"))["wug"].graph
    assert {*LIVING, *WORKS} <= set(graph.words)
    assert {word for word, _ in graph.neighbors("mill", 3)} == set(WORKS[:4]) - {"mill"}


def test_coordination_edges_take_the_target_from_its_usages(corpus):
    usages = build_usages([f"We saw the {word} and the wug." for word in LIVING[1:4] + WORKS[1:4]] * 3)
    senses = gw.induce(corpus, usages=usages, method=Curvature(edges="coordination"))["wug"]
    assert set(senses.graph.words) == {*LIVING[1:4], *WORKS[1:4]}
    assert senses.graph.n_edges == 6


def test_dependency_edges_join_what_the_parse_joins(corpus):
    edges = DependencyEdges()
    weights = edges.compute_weights(["mill", "noisy", "leafy"], edges.fit_model(None, corpus, 1))
    assert (weights > 0).tolist() == [[False, True, False], [True, False, False], [False] * 3]
    assert np.array_equal(weights, weights.T)
    assert {"noisy", "leafy"} <= set(
        gw.induce(corpus, "plant", Curvature(edges="dependency"))["plant"].graph.words
    )


def test_whole_vocabulary_graphs(corpus):
    others = set(WORKS[:4]) - {"mill"}
    assert set(dict(coordination_graph(corpus).neighbors("mill"))) == others
    assert others | {"noisy"} <= set(dict(dependency_graph(corpus).neighbors("mill")))
    thesaurus = Thesaurus.build(corpus)
    assert dict(thesaurus_graph(thesaurus).neighbors("mill", 3)) == pytest.approx(
        dict(thesaurus.neighbors("mill", 3))
    )


@pytest.mark.parametrize(
    "method", ["committee", Curvature(edges="dependency"), Curvature(edges="coordination")]
)
def test_without_a_parse_the_remedy_comes_before_any_model_is_built(method, monkeypatch):
    monkeypatch.delattr("graphwsd.lsa.LsaSpace.fit")
    with pytest.raises(MissingDependencyError, match='pipeline="en_core_web_sm"'):
        gw.induce(gw.Corpus.from_texts(generate_sentences(["plant"], ["plant"])), "plant", method)


def test_lin_edges_without_a_parse_say_that_they_use_windows():
    with pytest.warns(GraphWsdWarning, match="no parse") as caught:
        gw.induce(
            gw.Corpus.from_texts(generate_sentences([*LIVING, "plant"], ["plant"])),
            "plant",
            Curvature(edges="lin"),
        )
    assert len(caught) == 1


def test_a_threshold_must_be_a_cosine():
    with pytest.raises(InputError, match=r"floor must be .* got 18"):
        Committee(floor=18)
