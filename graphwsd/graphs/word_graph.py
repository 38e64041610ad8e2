"""`WordGraph`: a sparse adjacency matrix with a vocabulary."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import block_array, csr_array
lazy import igraph
lazy import networkx as nx
lazy import pandas as pd

from graphwsd.arrays.top_k import keep_top_k
from graphwsd.errors import InputError, UnknownWordError
from graphwsd.graphs.adjacency import build_top_k_adjacency, compute_curvature, simplify_adjacency
from graphwsd.graphs.conversion import build_igraph, convert_networkx_edges, get_edge_arrays
from graphwsd.graphs.formats import build_networkx_graph, iterate_named_edges, read_graph, write_graph
from graphwsd.validation import check_integer, suggest_spellings


class WordGraph:
    """An undirected, weighted graph of distinct words.

    The constructor shares `adjacency` and trusts it to be symmetric, with positive weights and no loops,
    stored zeros or repeated entries. `from_scipy` makes any matrix so.

    >>> graph = WordGraph.from_scipy([[0, 2, 1], [2, 0, 0], [1, 0, 0]], ["bank", "loan", "river"])
    >>> graph.neighbors("bank", 1)
    [('loan', 2.0)]
    """

    def __init__(self, adjacency: Any, words: Iterable[str]) -> None:
        self.words = words.tolist() if isinstance(words, np.ndarray) else list(words)
        _check_shape(adjacency.shape, len(self.words))
        self.adjacency: csr_array = csr_array(adjacency, dtype=np.float64)
        self.adjacency.sort_indices()  # so that ties break the same way however the matrix was made

    @classmethod
    def from_scipy(cls, matrix: Any, words: Iterable[str]) -> Self:
        """Build a graph from a matrix. Loops are dropped, and the heavier reciprocal edge is kept.

        Args:
            matrix: Sparse or dense non-negative weights, of shape (len(words), len(words)).
            words: Distinct node names.

        Returns:
            The graph.
        """
        matrix = csr_array(matrix, dtype=np.float64)
        _check_shape(matrix.shape, matrix.shape[0])
        graph = cls(simplify_adjacency(matrix), words)
        if len(graph._positions) < len(graph):
            word, count = Counter(graph.words).most_common(1)[0]
            raise InputError(f"words must be distinct, but {word!r} names {count} nodes.")
        return graph

    @classmethod
    def from_dense(cls, weights: np.ndarray, words: Iterable[str], k: int, mutual: bool = False) -> Self:
        """Return the graph of `words` and positive symmetric `weights`, sparsified by `k` and `mutual`."""
        weights = np.asarray(weights)
        _check_shape(weights.shape, len(weights))
        check_integer("k", k)
        return cls(build_top_k_adjacency(weights, k, mutual), words)

    @classmethod
    def from_networkx(cls, graph: nx.Graph) -> Self:
        """Convert a networkx graph.

        Loops are dropped, parallel edges are summed, and the heavier reciprocal edge is kept.

        Args:
            graph: Any networkx graph. A missing `weight` is 1, and a weight of 0 is kept as a negligible one.

        Returns:
            The graph, whose words are the nodes of `graph`.
        """
        return cls.from_scipy(convert_networkx_edges(graph), graph)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a `.tsv` edge list, `.graphml` or `.gexf` at `path`. Edges are as in `from_networkx`."""
        return cls.from_scipy(*read_graph(Path(path).expanduser()))

    def write(self, path: str | Path, attributes: Mapping[str, Any] | None = None) -> None:
        """Write the graph atomically.

        Args:
            path: A `.graphml` or `.gexf` file, or a `.tsv` edge list, which omits isolated words.
            attributes: Node attributes by name: each a sequence in the order of `words`, or a mapping from
                words.
        """
        write_graph(Path(path).expanduser(), self.adjacency, self.words, attributes or {})

    def to_networkx(self) -> nx.Graph:
        """Return a networkx graph with a `weight` on each edge."""
        return build_networkx_graph(self.adjacency, self.words)

    def to_igraph(self) -> igraph.Graph:
        """Return an igraph graph with the words as `name` and a `weight` on each edge."""
        sources, targets, weights = get_edge_arrays(self.adjacency)
        graph = build_igraph(len(self), sources, targets)
        graph.vs["name"] = self.words
        graph.es["weight"] = weights.tolist()
        return graph

    def to_frame(self) -> pd.DataFrame:
        """Return a row per edge: source, target, weight."""
        return pd.DataFrame(
            iterate_named_edges(self.adjacency, self.words), columns=["source", "target", "weight"]
        )

    @property
    def n_edges(self) -> int:
        return self.adjacency.nnz // 2

    def index(self, word: str) -> int:
        """Return the index of `word` in `words`."""
        if word not in self:
            raise UnknownWordError(
                f"{word!r} is not in this graph.{suggest_spellings(str(word), map(str, self.words))}"
            )
        return self._positions[word]

    def curvature(self) -> np.ndarray:
        """Return, for each of `words`, the fraction of its neighbour pairs that are adjacent."""
        return compute_curvature(self.adjacency)

    def neighbors(self, word: str, k: int | None = None) -> list[tuple[str, float]]:
        """Return the `k` heaviest (word, weight) neighbours of `word`, or all, heaviest first."""
        if k is not None:
            check_integer("k", k)
        node = self.index(word)
        row = slice(*self.adjacency.indptr[node : node + 2])
        nodes, weights = self.adjacency.indices[row], self.adjacency.data[row]
        return [(self.words[nodes[i]], float(weights[i])) for i in np.argsort(-weights, kind="stable")[:k]]

    def subgraph(self, words: Iterable[str]) -> Self:
        """Return the subgraph induced by `words`, in their order; a set takes this graph's order."""
        nodes = [self.index(word) for word in dict.fromkeys([words] if isinstance(words, str) else words)]
        if isinstance(words, Set):
            nodes.sort()
        return type(self)(self.adjacency[nodes][:, nodes], [self.words[node] for node in nodes])

    def ego(self, word: str, size: int | None = None) -> Self:
        """Return the subgraph of `word`, which comes first, and its `size` heaviest neighbours, or all."""
        if size is not None:
            check_integer("size", size)
        return self.subgraph([word, *(neighbor for neighbor, _ in self.neighbors(word, size))])

    def without(self, word: str) -> Self:
        """Return the subgraph of all words except `word`."""
        node = self.index(word)
        return self.subgraph(self.words[:node] + self.words[node + 1 :])

    def with_hub(self, word: str) -> Self:
        """Return the graph with `word` added first and joined to all other words."""
        spokes = csr_array(np.ones((1, len(self))))
        return type(self)(block_array([[None, spokes], [spokes.T, self.adjacency]]), [word, *self.words])

    def sparsified(self, k: int, mutual: bool = False) -> Self:
        """Keep the edges that are among the `k` heaviest of either end or, if `mutual`, of both."""
        check_integer("k", k)
        chosen = keep_top_k(self.adjacency, k)
        return type(self)(chosen.minimum(chosen.T) if mutual else chosen.maximum(chosen.T), self.words)

    def argsort_words(self) -> np.ndarray:
        """Return the node indices in a canonical order, which depends only on the words."""
        keys = [*map(repr, self.words)]  # networkx nodes of different types cannot be compared
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp)

    def sort_words(self) -> Self:
        """Return the graph in canonical node order, so that ties do not depend on the input order."""
        order = self.argsort_words()
        return type(self)(self.adjacency[order].T.tocsr()[order], [self.words[node] for node in order])

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._positions

    def __repr__(self) -> str:
        return f"<WordGraph: {len(self):,} words, {self.n_edges:,} edges>"


def _check_shape(shape: tuple[int, ...], word_count: int) -> None:
    if shape != (word_count, word_count):
        raise InputError(
            f"matrix must have a row and a column for each of {word_count} words, got shape {shape}."
        )
