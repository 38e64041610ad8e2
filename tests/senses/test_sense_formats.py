import csv

import numpy as np
import pytest

import graphwsd as gw
from graphwsd.methods.sensegram import read_sensegram


@pytest.mark.parametrize(("name", "delimiter"), [("senses.csv", ","), ("senses.tsv", "\t")])
def test_a_table_keeps_formulas_and_separators_as_text(banks, tmp_path, name, delimiter):
    banks.rename("bank.1", "=1+1")
    banks.rename("bank.2", 'a,\t"é"\nb')
    banks.write_table(tmp_path / name)
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=delimiter))
    assert [(row["label"], row["share"]) for row in rows[:2]] == [("'=1+1", "0.5"), ('a,\t"é"\nb', "0.3333")]
    assert rows[2]["example_1"] == banks.sense("bank.3").examples[0].text


def test_sensegram_senses_read_back_and_tag(banks, three_topics, topics, tmp_path):
    banks.drop("bank.2")
    banks.write_sensegram(tmp_path / "senses.tsv")
    header, first, *_ = (tmp_path / "senses.tsv").read_text().splitlines()
    assert header == "word\tcid\tcluster\tisas"
    assert first.startswith("bank\t1\t{}:1.0000, {}:0.5000, ".format(*banks.sense("bank.1").words))
    read = read_sensegram(tmp_path / "senses.tsv", three_topics)
    assert {s.id: s.words for s in read["bank"]} == {s.id: s.words for s in banks["bank"]}
    assert [topics.predict_sense(read, topic) for topic in ("money", "flight")] == ["bank.1", "bank.3"]


def test_foreign_senses_survive_even_if_the_corpus_never_uses_them(three_topics, topics, tmp_path):
    (tmp_path / "in.tsv").write_text(
        "nan\t0\tloan:0.2,Cash:0.9, c#:1e-2, a:b:0.005, 1,000 kg:0.001\t\n"
        "nan\t1\totter:1, mud:0.5\nbank\t1\tplasma:1, donor:1\nbank\t2\tloan:1\nwug\t1\tzxqv:1\n"
    )
    with pytest.warns(gw.GraphWsdWarning, match="'wug'"):
        read_sensegram(tmp_path / "in.tsv", three_topics).save(tmp_path / "senses")
    gw.Inventory.load(tmp_path / "senses").write_sensegram(tmp_path / "out.tsv")
    read = read_sensegram(tmp_path / "out.tsv", three_topics)
    assert read.sense("nan.0").words == ["Cash", "loan", "c#", "a:b", "1,000 kg"]
    assert [topics.predict_sense(read, "river", "nan"), topics.predict_sense(read, "blood")] == [
        "nan.1",
        "bank.1",
    ]


def test_foreign_senses_without_usages_can_be_edited_and_carried_over(three_topics, topics, tmp_path):
    (tmp_path / "in.tsv").write_text("shore\t1\tloan:1, cash:1, otter:1, mud:1\nshore\t2\tpilot:1, wing:1\n")
    read = read_sensegram(tmp_path / "in.tsv", three_topics)
    with pytest.raises(gw.GraphWsdError, match="too few to split"):
        read.split("shore.1")
    read.split(
        "shore.1", {"cash": topics.texts("money", 2, "shore"), "water": topics.texts("river", 2, "shore")}
    )
    read.add("shore", topics.texts("blood", 2, "shore"))
    for inventory in read, gw.induce(topics.corpus(money=20), "bank", topics.method(), previous=read):
        found = [
            topics.predict_sense(inventory, topic, "shore") for topic in ("flight", "money", "river", "blood")
        ]
        assert found == ["shore.2", "shore.3", "shore.4", "shore.5"]


@pytest.mark.parametrize("line", ["bank\tone\tloan:1", "bank", "bank\t-2\tloan:1", "bank\t1\tcash:1"])
def test_a_bad_sensegram_line_is_named(three_topics, tmp_path, line):
    (tmp_path / "in.tsv").write_text(f"bank\t1\tloan:1\n{line}\n")
    with pytest.raises(gw.GraphWsdError, match="line 2"):
        read_sensegram(tmp_path / "in.tsv", three_topics)


def test_gensim_reads_a_vector_for_each_sense(gensim, banks, tmp_path):
    banks.merge("bank.1", "bank.3")
    banks.drop("seal.4")
    banks.write_vectors(tmp_path / "senses.txt")
    ids, rows, nearest = gensim(
        "keyed = KeyedVectors.load_word2vec_format('senses.txt');"
        "show(keyed.index_to_key, keyed.vectors.tolist(), keyed.most_similar('bank.2')[0][0])"
    )
    assert ids == ["bank.1", "bank.2", "seal.1", "seal.2", "seal.3"]
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert nearest == "seal.2"  # both are of rivers


def test_networkx_igraph_and_chinese_whispers_read_a_words_graph(banks, tmp_path):
    import igraph
    import networkx as nx
    from chinese_whispers import aggregate_clusters, chinese_whispers

    for suffix in ("graphml", "gexf", "tsv"):
        banks.write_graph("bank", tmp_path / f"bank.{suffix}")
    senses = {word: sense.id for sense in banks["bank"] for word in sense.words}
    for graph in nx.read_graphml(tmp_path / "bank.graphml"), nx.read_gexf(tmp_path / "bank.gexf"):
        assert dict(graph.nodes("sense")) == senses
        assert dict(graph.nodes("curvature")) == pytest.approx(nx.clustering(graph))
    nodes = igraph.Graph.Read_GraphML(str(tmp_path / "bank.graphml")).vs
    assert dict(zip(nodes["id"], nodes["sense"], strict=True)) == senses
    graph = chinese_whispers(nx.read_weighted_edgelist(tmp_path / "bank.tsv", delimiter="\t"), seed=0)
    assert {len({senses[word] for word in cluster}) for cluster in aggregate_clusters(graph).values()} == {1}


def test_an_export_that_cannot_be_written_says_why(banks, tmp_path):
    with pytest.raises(gw.GraphWsdError, match=r"\.csv, \.tsv"):
        banks.write_table(tmp_path / "senses.xlsx")
    with pytest.raises(gw.GraphWsdError, match="Cannot write"):
        banks.write_sensegram(tmp_path / "no" / "senses.tsv")


def test_foreign_senses_tag_with_the_users_vectors(three_topics, tmp_path):
    (tmp_path / "in.tsv").write_text("bank\t1\tloan:1\nbank\t2\totter:1\n")
    words = ["loan", "pilot", "otter", "cash", "mud", "vein"]
    vectors = gw.lsa.WordVectors.from_words(words, np.eye(3)[[0, 0, 1, 1, 2, 2]])
    read = read_sensegram(tmp_path / "in.tsv", three_topics, vectors=vectors)
    assert [read.tag(f"The {cue} bank.")[0].sense for cue in ("pilot", "cash")] == ["bank.1", "bank.2"]


@pytest.mark.parametrize(
    "text",
    [
        'bank\t1\t":2, loan:1\nbank\t2\totter:1\n',
        'word\tcid\tkeyword\tcluster\nbank\t1\tcash\t", loan\nbank\t2\tmud\totter\n',
        'Cluster\tWord\tCID\r\n":2, loan:1\t bank \t1\r\n\r\notter:1\tbank\t2\r\n',
    ],
)
def test_sensegram_files_are_read_by_header_and_without_quoting(three_topics, tmp_path, text):
    (tmp_path / "in.tsv").write_bytes(text.encode())
    inventory = read_sensegram(tmp_path / "in.tsv", three_topics)
    inventory.write_sensegram(tmp_path / "out.tsv")
    for entry in inventory["bank"], read_sensegram(tmp_path / "out.tsv", three_topics)["bank"]:
        assert {sense.id: sense.words for sense in entry} == {"bank.1": ['"', "loan"], "bank.2": ["otter"]}


def test_a_sensegram_header_without_the_required_columns_is_named(three_topics, tmp_path):
    (tmp_path / "in.tsv").write_text("lemma\tsense\tterms\nbank\t1\tloan\n")
    with pytest.raises(gw.GraphWsdError, match="its columns are lemma, sense, terms"):
        read_sensegram(tmp_path / "in.tsv", three_topics)
