"""Graph files: tab-separated edge lists, GraphML and GEXF."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from scipy.sparse import csr_array
lazy import networkx as nx

from graphwsd.errors import InputError
from graphwsd.fileio.delimited import read_rows
from graphwsd.fileio.output import open_output
from graphwsd.fileio.percent_encoding import TAB_SEPARATED
from graphwsd.graphs.conversion import build_edge_matrix, convert_networkx_edges, get_edge_arrays
from graphwsd.validation import check_choice

SUFFIXES = (".tsv", ".graphml", ".gexf")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def iterate_named_edges(adjacency: csr_array, words: list[str]) -> Iterator[tuple[str, str, float]]:
    sources, targets, weights = (column.tolist() for column in get_edge_arrays(adjacency))
    return zip(map(words.__getitem__, sources), map(words.__getitem__, targets), weights, strict=True)


def build_networkx_graph(adjacency: csr_array, words: list[str]) -> Any:
    graph = nx.Graph()
    graph.add_nodes_from(words)
    graph.add_weighted_edges_from(iterate_named_edges(adjacency, words))
    return graph


def write_graph(path: Path, adjacency: csr_array, words: list[str], attributes: Mapping[str, Any]) -> None:
    """Write the graph atomically, in the format of the suffix of `path`."""
    suffix = _get_suffix(path)
    if attributes and suffix == ".tsv":
        raise InputError(f"attributes cannot be stored in the edge list {path}. Write .graphml or .gexf.")
    with open_output(path) as stream:
        if suffix == ".tsv":
            edges = iterate_named_edges(adjacency, [TAB_SEPARATED.encode(str(word)) for word in words])
            stream.writelines(f"{a}\t{b}\t{weight}\n".encode(errors="replace") for a, b, weight in edges)
            return
        graph = build_networkx_graph(adjacency, words)
        _check_xml_text(words)
        for name, values in attributes.items():
            nx.set_node_attributes(graph, _map_attribute(name, values, words), name)
        (nx.write_graphml if suffix == ".graphml" else nx.write_gexf)(graph, stream)


def read_graph(path: Path) -> tuple[csr_array, list[str]]:
    """Return the matrix of the edges as listed in the file, and the words."""
    suffix = _get_suffix(path)
    if suffix == ".tsv":
        return _read_edge_list(path)
    try:
        graph = nx.read_graphml(path) if suffix == ".graphml" else nx.read_gexf(path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ParseError, nx.NetworkXError, ValueError, KeyError) as error:
        raise InputError(f"{path} is not a valid {suffix} graph ({error}). Export it again.") from error
    return convert_networkx_edges(graph), list(graph)


def _get_suffix(path: Path) -> str:
    check_choice("graph file suffix", path.suffix.lower(), SUFFIXES)
    return path.suffix.lower()


def _read_edge_list(path: Path) -> tuple[csr_array, list[str]]:
    index: dict[str, int] = {}
    ends, weights = [], []
    for line, cells in read_rows(path):
        try:
            source, target, *rest = cells
            (weight,) = rest or [""]
            weights.append(float(weight or 1))
        except ValueError as error:
            raise InputError(
                f"{path}, line {line}: expected two words and an optional weight, got {cells[:4]}. "
                "Separate the fields by tabs, and remove any header."
            ) from error
        ends += [index.setdefault(source, len(index)), index.setdefault(target, len(index))]
    sources, targets = np.array(ends, dtype=np.int32).reshape(-1, 2).T
    return build_edge_matrix(len(index), sources, targets, np.array(weights)), [
        *map(TAB_SEPARATED.decode, index)
    ]


def _map_attribute(name: str, values: Any, words: list[str]) -> dict[str, Any]:
    if not hasattr(values, "items"):
        if len(values) != len(words):
            raise InputError(f"attributes[{name!r}] has {len(values)} values for {len(words)} words.")
        values = dict(zip(words, values, strict=True))
    plain = {
        word: value.item() if isinstance(value, np.generic) else value
        for word, value in values.items()
        if value is not None
    }
    if not all(isinstance(value, str | int | float) for value in plain.values()):
        raise InputError(f"attributes[{name!r}] must contain only strings or numbers.")
    _check_xml_text([name, *plain.values()])
    return plain


def _check_xml_text(values: Iterable[Any]) -> None:
    for text in filter(NOT_IN_XML.search, map(str, values)):
        raise InputError(f"XML cannot hold the control character in {text!r}. Remove it, or write .tsv.")
