"""Graphs over the whole vocabulary of a corpus."""

import numpy as np
from scipy import sparse

from graphwsd.arrays.top_k import keep_top_k
from graphwsd.corpus import Corpus
from graphwsd.counts import Vocabulary, cooccurrences, dependency_counts, weigh
from graphwsd.counts.relations import COORDINATION
from graphwsd.counts.weighting import WEIGHTINGS
from graphwsd.errors import InputError
from graphwsd.fileio.storage import sparse_from_arrays, sparse_to_arrays
from graphwsd.graphs.word_graph import WordGraph
from graphwsd.lsa import WordVectors
from graphwsd.similarity import Thesaurus, top_k
from graphwsd.validation import check_choice, check_integer

_TOKENS_FOR_REPEATS = 1_000_000  # in less text than this, a pair seen once is still evidence


def associations(
    corpus: Corpus, unit: str = "window", weighting: str = "npmi", *, window: int = 5, n_jobs: int = -1
) -> sparse.csr_array:
    """Compute the weighted co-occurrences of all terms. The result is cached with the corpus.

    Args:
        corpus: The corpus, whose `Vocabulary.of(corpus)` indexes the rows and columns.
        unit: "window", "sentence" or "paragraph".
        weighting: A key of `counts.WEIGHTINGS`.
        window: The number of tokens on each side.
        n_jobs: The number of workers; -1 uses all cores.

    Returns:
        A CSR array of shape (term_count, term_count).
    """

    def build() -> sparse.csr_array:
        min_count = 1 if corpus.n_tokens < _TOKENS_FOR_REPEATS else 3
        return weigh(
            cooccurrences(corpus, unit, window=window, min_count=min_count, n_jobs=n_jobs), weighting
        )

    key = ("associations", unit, weighting, window)
    return corpus.store.get(key, lambda: sparse_to_arrays(build()), sparse_from_arrays)


def cooccurrence_graph(
    corpus: Corpus,
    unit: str = "window",
    weighting: str = "npmi",
    *,
    window: int = 5,
    k: int = 100,
    n_jobs: int = -1,
) -> WordGraph:
    """Return the graph that joins each content word to its `k` strongest co-occurring words.

    `corpus`, `unit`, `weighting`, `window` and `n_jobs` are as in `associations`.
    """
    weights = associations(corpus, unit, weighting, window=window, n_jobs=n_jobs)
    return _build_content_graph(corpus, weights, k)


def dependency_associations(
    corpus: Corpus, relation: str | None = None, weighting: str = "npmi", *, n_jobs: int = -1
) -> sparse.csr_array:
    """Compute the weighted dependencies of all terms. The result is cached with the corpus.

    Args:
        corpus: A parsed corpus, whose `Vocabulary.of(corpus)` indexes the rows and columns.
        relation: The relation to count; by default all.
        weighting: A key of `counts.WEIGHTINGS`.
        n_jobs: The number of threads; -1 uses all cores.

    Returns:
        A CSR array of shape (term_count, term_count).
    """
    corpus.require("dependencies", f"A {'coordination' if relation == COORDINATION else 'dependency'} graph")
    check_choice("weighting", weighting, WEIGHTINGS)

    def build() -> sparse.csr_array:
        return weigh(dependency_counts(corpus, relation, n_jobs=n_jobs), weighting)

    key = ("dependency-associations", relation, weighting)
    return corpus.store.get(key, lambda: sparse_to_arrays(build()), sparse_from_arrays)


def dependency_graph(
    corpus: Corpus, relation: str | None = None, weighting: str = "npmi", *, k: int = 100, n_jobs: int = -1
) -> WordGraph:
    """Return the graph that joins each content word to its `k` strongest syntactic neighbours.

    `corpus`, `relation`, `weighting` and `n_jobs` are as in `dependency_associations`.
    """
    return _build_content_graph(
        corpus, dependency_associations(corpus, relation, weighting, n_jobs=n_jobs), k
    )


def coordination_graph(
    corpus: Corpus, weighting: str = "npmi", *, k: int = 100, n_jobs: int = -1
) -> WordGraph:
    """Return the graph that joins each content word to its `k` strongest conjuncts.

    `corpus`, `weighting` and `n_jobs` are as in `dependency_associations`.
    """
    return dependency_graph(corpus, COORDINATION, weighting, k=k, n_jobs=n_jobs)


def thesaurus_graph(thesaurus: Thesaurus, k: int = 20) -> WordGraph:
    """Return the graph that joins each word of `thesaurus` to its `k` nearest in each part of speech."""
    if thesaurus.is_distance:
        raise InputError(f"thesaurus must hold similarities, got measure={thesaurus.measure!r}. Use 'lin'.")
    check_integer("k", k)
    words, nodes = np.unique(thesaurus.entries.words, return_inverse=True)
    nearest = keep_top_k(thesaurus.scores, k).tocoo()
    order = np.argsort(-nearest.data, kind="stable")  # a pair joined as nouns and as verbs keeps the heavier
    pairs, first = np.unique((nodes[nearest.row] * len(words) + nodes[nearest.col])[order], return_index=True)
    entries = nearest.data[order[first]], np.divmod(pairs, len(words))
    return WordGraph.from_scipy(sparse.csr_array(entries, (len(words), len(words))), words)


def similarity_graph(vectors: WordVectors, k: int = 20, *, n_jobs: int = -1) -> WordGraph:
    """Build the graph that joins each content word to its nearest by cosine.

    Args:
        vectors: The word vectors; `space.normalized` for LSA edges.
        k: The number of neighbours.
        n_jobs: The number of threads; -1 uses all cores.

    Returns:
        The graph, without edges of negative cosine.
    """
    rows = np.flatnonzero((vectors.lengths > 0) & vectors.vocabulary.is_content)
    nearest = top_k(vectors.vectors[rows], k, "cosine", n_jobs=n_jobs)
    return WordGraph.from_scipy(nearest.maximum(0), [vectors.words[row] for row in rows])


def _build_content_graph(corpus: Corpus, weights: sparse.csr_array, k: int) -> WordGraph:
    check_integer("k", k)
    vocabulary = Vocabulary.of(corpus)
    rows = np.flatnonzero(vocabulary.is_content)
    words = [vocabulary.words[row] for row in rows]
    return WordGraph.from_scipy(keep_top_k(weights[rows][:, rows], k), words)
