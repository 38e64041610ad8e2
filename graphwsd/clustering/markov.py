"""Markov clustering (van Dongen, 2000). Row i of the flow says where a walk from node i ends."""

from functools import partial
from numbers import Real

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack
from scipy.sparse.csgraph import connected_components

from graphwsd.arrays.sparse import keep_entries
from graphwsd.arrays.top_k import keep_top_k
from graphwsd.clustering.label_propagation import group_words
from graphwsd.errors import InputError
from graphwsd.graphs.word_graph import WordGraph
from graphwsd.parallel import limit_blas_threads
from graphwsd.validation import check_integer

DEFAULT_EXPANSION = 2
DEFAULT_INFLATION = 2
MAX_ROUNDS = 100
TOLERANCE = 1e-7  # the largest change in a flow that has converged
MIN_RELATIVE_FLOW = 1e-4  # of a row's largest flow
MAX_DENSE_NODES = 600
PRODUCTS_PER_STEP = 5e8  # a larger graph keeps as many destinations for each node as this allows
MIN_DESTINATIONS = 100
ROWS_PER_BLOCK = 1000


def markov_clusters(
    graph: WordGraph, expansion: int = DEFAULT_EXPANSION, inflation: float = DEFAULT_INFLATION
) -> list[set[str]]:
    """Cluster a graph by alternating random walks with inflation (van Dongen, 2000).

    Each word gets a loop as heavy as its heaviest edge, so the scale of the weights does not matter. From
    about a thousand words, only each word's most probable destinations are followed. That keeps time and
    memory linear, and gives finer clusters than the exact flow at low inflation.

    Args:
        graph: The graph.
        expansion: The number of steps of a walk, at least 2.
        inflation: The exponent of the probabilities, above 1. Higher values give smaller clusters.

    Returns:
        Disjoint sets of words, largest first.
    """
    check_integer("expansion", expansion, minimum=2)
    if not isinstance(inflation, Real) or not 1 < float(inflation) < np.inf:
        raise InputError(f"inflation must be a finite number above 1, got {inflation!r}.")
    if len(graph) == 0:
        return []
    graph = graph.sort_words()
    loops = graph.adjacency.max(axis=1).toarray().ravel()
    flow = _inflate_flow(graph.adjacency + diags_array(np.where(loops > 0, loops, 1)), 1)
    if len(graph) <= MAX_DENSE_NODES:
        flow, step = flow.toarray(), partial(_update_dense_flow, expansion=expansion, inflation=inflation)
    else:
        flow, step = (
            _prune_flow(flow, 1),
            partial(_update_sparse_flow, expansion=expansion, inflation=inflation),
        )
    with limit_blas_threads():
        for _ in range(MAX_ROUNDS):
            previous, flow = flow, step(flow)
            if abs(flow - previous).max() < TOLERANCE:
                break
    attractors = keep_top_k(csr_array(flow).sorted_indices(), 1)
    return group_words(graph.words, connected_components(attractors, directed=False)[1])


def _update_dense_flow(flow: np.ndarray, expansion: int, inflation: float) -> np.ndarray:
    flow = np.linalg.matrix_power(flow, expansion)
    flow /= flow.max(axis=1, keepdims=True)
    flow **= inflation
    flow *= flow >= MIN_RELATIVE_FLOW
    return flow / flow.sum(axis=1, keepdims=True)


def _update_sparse_flow(flow: csr_array, expansion: int, inflation: float) -> csr_array:
    blocks = []
    for start in range(0, flow.shape[0], ROWS_PER_BLOCK):
        block = flow[start : start + ROWS_PER_BLOCK]
        for _ in range(expansion - 2):
            block = _prune_flow(block @ flow, 1)
        blocks.append(_prune_flow(block @ flow, inflation))
    return vstack(blocks, format="csr")


def _prune_flow(flow: csr_array, inflation: float) -> csr_array:
    n_destinations = max(MIN_DESTINATIONS, int((PRODUCTS_PER_STEP / flow.shape[1]) ** 0.5))
    return _inflate_flow(keep_top_k(flow, n_destinations), inflation)


def _inflate_flow(flow: csr_array, inflation: float) -> csr_array:
    flow.data = _divide_rows(flow, np.maximum) ** inflation
    flow = keep_entries(flow, flow.data >= MIN_RELATIVE_FLOW)
    flow.data = _divide_rows(flow, np.add)
    return flow


def _divide_rows(flow: csr_array, reduction: np.ufunc) -> np.ndarray:
    return flow.data / np.repeat(reduction.reduceat(flow.data, flow.indptr[:-1]), np.diff(flow.indptr))
