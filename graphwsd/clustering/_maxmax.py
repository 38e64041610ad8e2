"""MaxMax (Hope and Keller, 2013)."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from graphwsd.arrays.sparse import compute_entry_rows, keep_entries
from graphwsd.graphs.conversion import build_igraph
from graphwsd.graphs.word_graph import WordGraph


def maxmax(graph: WordGraph) -> list[set[str]]:
    """Cluster a graph by arcs to each word from its heaviest neighbours (Hope and Keller, 2013).

    Args:
        graph: The graph.

    Returns:
        Each root with its descendants, largest set first. Sets overlap where the heaviest edges tie.
    """
    if len(graph) == 0:
        return []
    graph = graph.sort_words()
    adjacency = graph.adjacency
    heaviest = adjacency.max(axis=1).toarray().ravel()
    arcs = keep_entries(adjacency, adjacency.data == heaviest[adjacency.indices])
    parents, children = compute_entry_rows(arcs), arcs.indices
    # The paper's unmarking leaves one root in each cycle that no arc enters from outside.
    _, cycles = connected_components(arcs, connection="strong")
    entered = cycles[children[cycles[parents] != cycles[children]]]
    _, first_members = np.unique(cycles, return_index=True)
    roots = np.sort(np.delete(first_members, entered)).tolist()
    families = build_igraph(len(graph), parents, children, directed=True).neighborhood(
        roots, len(graph), "out"
    )
    return sorted(({graph.words[node] for node in family} for family in families), key=len, reverse=True)
