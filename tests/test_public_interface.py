"""The calls whose names and arguments are fixed, each as a user would first write it."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import spacy
from scipy import sparse

import graphwsd as gw

STRINGS = ["The bank lent us money.", "We fished from the bank."]
METHODS = "usage-graph curvature chinese-whispers maxmax markov hyperlex committee context"


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texts").mkdir()
    for index, text in enumerate(STRINGS):
        (tmp_path / "texts" / f"{index}.txt").write_text(text)


@pytest.fixture(scope="module")
def senses(sample):
    return gw.induce(sample, ["bank", "line"], method="curvature", random_state=0, n_jobs=-1)


def test_corpus_constructors_give_equal_counts(texts):
    gw.Corpus.read("texts/").save("wiki.corpus")
    corpora = [
        gw.Corpus.load("wiki.corpus"),
        gw.Corpus.read(["texts/0.txt", "texts/1.txt"], n_jobs=1),
        gw.Corpus.from_texts(STRINGS, language="nl", n_jobs=1),
        gw.Corpus.from_docs(spacy.blank("en").pipe(STRINGS), n_jobs=1),
    ]
    assert {(corpus.n_tokens, corpus.n_documents) for corpus in corpora} == {(12, 2)}


def test_part_of_speech_works_with_and_without_a_pipeline(texts, pipeline):
    assert gw.Corpus.read("texts/", pipeline=pipeline).count("bank.n") == 2
    assert gw.Corpus.read("texts/").count("bank.n") == 2


def test_senses_and_tags_have_their_fields(senses):
    for sense in senses["bank"]:
        assert sense.id.startswith("bank.")
        assert set(sense.label.split(", ")) <= set(sense.words)
        assert 0 < sense.share <= 1
        assert sense.examples
    (tag,) = senses.tag("We fished from the muddy bank.")
    assert (tag.word, tag.start, tag.end, tag.status, tag.usage_id) == ("bank", 25, 29, "tagged", None)
    assert tag.sense == max(tag.scores, key=tag.scores.get)
    assert 0 < tag.confidence <= 1
    assert set(tag.evidence) & {"fish", "muddy"}


def test_previous_inventory_preserves_edits(sample):
    inventory = gw.induce(sample, ["bank"])
    inventory.rename("bank.2", "mine")
    assert gw.induce(sample, ["bank"], previous=inventory)["bank"]["bank.2"].label == "mine"


def test_saved_inventory_loads_in_python_and_in_spacy(senses, texts):
    senses.save("senses")
    assert gw.Inventory.load("senses") == senses
    nlp = spacy.blank("en")
    nlp.add_pipe("graphwsd", config={"path": "senses"})
    text = "We fished from the muddy bank."
    assert nlp(text)[5]._.sense == senses.tag(text)[0].sense


def test_supplied_usages_get_one_tag_each(sample):
    usages = [gw.Usage(id="1", lemma="bank", pos="n", text="the muddy bank", start=10, end=14)]
    tags = gw.induce(sample, usages=usages).tag_usages(usages, abstain=False)
    assert [(tag.usage_id, tag.sense) for tag in tags] == [("1", "bank.n.1")]


def test_method_is_accepted_as_name_or_instance(sample):
    assert {*METHODS.split(), "sentclustering", "synclustering"} <= set(gw.methods.named_methods())
    assert gw.induce(sample, ["bank"]).method == "usage-graph"
    assert gw.induce(sample, ["bank"], gw.methods.Curvature(edges="lsa", threshold=0.4)).method == "curvature"


def test_graphs_convert_and_cluster():
    cats, cars = {"lion", "tiger", "puma"}, {"ford", "audi", "fiat"}
    source = nx.compose(nx.complete_graph([*cats, "jaguar"]), nx.complete_graph([*cars, "jaguar"]))
    graph = gw.graphs.WordGraph.from_networkx(source)
    assert graph.curvature() == pytest.approx([nx.clustering(source, word) for word in graph.words])
    clusters = gw.clustering.curvature_clusters(graph, threshold=0.5, target="jaguar")
    assert sorted(map(sorted, clusters)) == [sorted(cars), sorted(cats)]
    from_matrix = gw.graphs.WordGraph.from_scipy(nx.to_scipy_sparse_array(source), list(source))
    assert set(map(frozenset, from_matrix.to_networkx().edges)) == set(map(frozenset, source.edges))
    assert from_matrix.to_igraph().ecount() == 12


def test_top_k_and_svd_accept_a_sparse_matrix():
    matrix = sparse.random_array((320, 310), density=0.3, format="csr", random_state=0)
    nearest = gw.similarity.top_k(matrix, k=200, measure="cosine")
    assert set(np.diff(nearest.indptr)) == {200}
    assert not nearest.diagonal().any()
    u, s, vt = gw.lsa.truncated_svd(matrix, 300, random_state=0)
    assert (u.shape, vt.shape) == ((320, 300), (300, 310))
    assert s == pytest.approx(np.linalg.svd(matrix.toarray(), compute_uv=False)[:300], rel=0.02)


def test_thesaurus_returns_neighbors_in_descending_order(parsed_sample):
    neighbors = gw.similarity.Thesaurus.build(parsed_sample, measure="lin").neighbors("bank", 10)
    scores = [score for _, score in neighbors]
    assert len(scores) == 10
    assert scores == sorted(scores, reverse=True)


def test_a_space_compares_words_and_projects_text(sample):
    space = gw.lsa.LsaSpace.fit(sample, dimensions=300)
    word, score = space.neighbors("bank", 5)[0]
    assert space.similarity("bank", word) == pytest.approx(score, abs=1e-4)
    assert space.project("the muddy bank").shape == (space.dimensions,)


def test_keys_are_scored_and_methods_studied(sample, tmp_path):
    usages = sample.usages("crane")
    gold = {"crane": {usage.id: "bird" if "bird" in usage.text else "other" for usage in usages}}
    gw.evaluation.write_key(gold, path := tmp_path / "gold.key")
    scores = gw.evaluation.score_keys(path, path)
    for metric in ("v_measure", "paired_f", "fuzzy_bcubed", "fuzzy_nmi"):
        assert scores[metric] == pytest.approx(1)
    datasets = [gw.evaluation.Dataset("cranes", usages, gold)]
    table = gw.evaluation.study(datasets, ["curvature"], background=sample)
    assert isinstance(table, pd.DataFrame)
    assert {"curvature", "all-in-one"} <= set(table["method"])


def test_every_public_name_resolves_without_loading_the_slow_libraries():
    program = "import sys; from graphwsd import *; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "graphwsd.display" in loaded
    assert not loaded & {"igraph", "matplotlib", "networkx", "pandas", "sklearn", "spacy"}
