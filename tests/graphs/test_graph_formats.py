from unittest.mock import Mock

import igraph
import networkx as nx
import numpy as np
import pytest

from graphwsd.errors import InputError, StorageError
from graphwsd.graphs import WordGraph

SPECIAL_WORDS = [
    "\ufeffa",
    "nan",
    "NA",
    "hot dog",
    "#tag",
    "a\tb",
    "c\nd",
    "e\rf",
    '"',
    '5"',
    " x,y: ",
    "<script>",
    "ёж",
    "1",
    "%09",
    "\\nu",
]


def build_chain(words):
    return WordGraph.from_scipy(np.diag(np.arange(1, len(words)) / 3, 1), words)


@pytest.mark.parametrize("suffix", [".tsv", ".graphml", ".gexf"])
@pytest.mark.parametrize("graph", [build_chain(SPECIAL_WORDS), WordGraph.from_networkx(nx.Graph())], ids=len)
def test_words_and_weights_survive_a_file(tmp_path, suffix, graph):
    graph.write(tmp_path / f"graph{suffix}")
    copy = WordGraph.read(tmp_path / f"graph{suffix}")
    assert copy.words == graph.words
    assert np.array_equal(copy.adjacency.toarray(), graph.adjacency.toarray())


def test_networkx_reads_an_edge_list(tmp_path):
    graph = build_chain(["nan", "hot dog", "#tag", '5"'])
    graph.write(tmp_path / "graph.tsv")
    copy = nx.read_weighted_edgelist(tmp_path / "graph.tsv", delimiter="\t", comments=None)
    assert nx.utils.graphs_equal(copy, graph.to_networkx())


@pytest.mark.parametrize(("suffix", "read"), [(".graphml", nx.read_graphml), (".gexf", nx.read_gexf)])
def test_networkx_reads_node_attributes(tmp_path, suffix, read):
    path = tmp_path / f"graph{suffix}"
    build_chain("abc").write(path, {"count": np.array([4, 5, 6]), "sense": {"a": "<b>", "b": None}})
    assert dict(read(path).nodes(data="count")) == {"a": 4, "b": 5, "c": 6}
    assert dict(read(path).nodes(data="sense")) == {"a": "<b>", "b": None, "c": None}


def test_igraph_reads_graphml(tmp_path):
    build_chain(["nan", "hot dog", "ёж"]).write(tmp_path / "graph.graphml", {"size": [0.5, 1.5, 2.5]})
    copy = igraph.Graph.Read_GraphML(str(tmp_path / "graph.graphml"))
    assert (copy.vs["id"], copy.vs["size"]) == (["nan", "hot dog", "ёж"], [0.5, 1.5, 2.5])
    assert copy.es["weight"] == pytest.approx([1 / 3, 2 / 3])


def test_an_edge_list_may_have_loops_blank_lines_and_no_weights(tmp_path):
    (tmp_path / "graph.tsv").write_bytes(b"\xef\xbb\xbfa\ta\t9\r\na\tb\t2\r\n\r\nb\ta\t3\r\nb\tc\r\n")
    assert WordGraph.read(tmp_path / "graph.tsv").neighbors("b") == [("a", 3), ("c", 1)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("graph.tsv", b"a\tb\t1\na b 1\n", "line 2"),
        ("graph.tsv", b"source\ttarget\tweight\n", "line 1"),
        ("graph.gexf", b"<gexf", "not a valid"),
        ("graph.graphml", b"<html/>", "not a valid"),
        ("graph.png", b"", "Choose from"),
    ],
)
def test_a_malformed_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        WordGraph.read(tmp_path / name)


def test_a_missing_file_or_directory_is_named(tmp_path):
    with pytest.raises(InputError, match="absent"):
        WordGraph.read(tmp_path / "absent.tsv")
    with pytest.raises(StorageError, match="absent"):
        build_chain("ab").write(tmp_path / "absent" / "graph.gexf")


@pytest.mark.parametrize(
    ("name", "words", "attributes", "message"),
    [
        ("graph.tsv", "ab", {"count": [1, 2]}, "cannot be stored"),
        ("graph.gexf", "ab", {"count": [1]}, "1 values for 2 words"),
        ("graph.graphml", "ab", {"senses": [{1}, {2}]}, "strings or numbers"),
        ("graph.gexf", "a\x00", {}, "control character"),
    ],
)
def test_what_a_format_cannot_hold_is_rejected_before_writing(tmp_path, name, words, attributes, message):
    with pytest.raises(InputError, match=message):
        build_chain(words).write(tmp_path / name, attributes)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_quotes_and_backslashes_in_an_edge_list_are_text(tmp_path, encoding):
    (tmp_path / "graph.tsv").write_text('"\t\\theta\t1\nx\ty\t2\n"a"\t"\t3\n', encoding)
    graph = WordGraph.read(tmp_path / "graph.tsv")
    assert (graph.n_edges, graph.neighbors('"')) == (3, [('"a"', 3), ("\\theta", 1)])


@pytest.mark.parametrize("suffix", [".tsv", ".graphml", ".gexf"])
def test_a_failed_write_keeps_the_previous_file(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("os.fsync", Mock(side_effect=OSError(28, "No space left on device")))
    path = tmp_path / f"graph{suffix}"
    path.write_text("previous")
    with pytest.raises(StorageError, match="No space"):
        build_chain("abc").write(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["previous"]
