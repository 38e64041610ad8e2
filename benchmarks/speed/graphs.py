"""Curvature against networkx, and Chinese Whispers against chinese-whispers, on generated graphs."""

import chinese_whispers as peer
import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

from benchmarks.measurement import time_call
from benchmarks.options import Options
from benchmarks.tables import print_timing
from graphwsd.clustering import chinese_whispers
from graphwsd.graphs import WordGraph


def run_benchmark(options: Options) -> None:
    compare_curvature(build_zipf_graph(options.scale_size(30_000), options.scale_size(2_200_000)))
    compare_whispers("200 ego graphs of 200 words", [build_ego_graph(seed) for seed in range(200)])
    compare_whispers("one large graph", [build_planted_graph(options)])


def generate_words(word_count: int) -> list[str]:
    return [f"word{number}" for number in range(word_count)]


def build_zipf_graph(word_count: int, pair_count: int) -> nx.Graph:
    """Return a graph of words with skewed frequencies, as in a co-occurrence graph without stop words.

    Edges are added in random order, which scatters them in memory and makes conversion slowest.
    """
    random = np.random.default_rng(0)
    frequencies = random.permutation(np.arange(20, word_count + 20) ** -0.7)
    pairs = random.choice(word_count, (2, pair_count), p=frequencies / frequencies.sum())
    sources, targets = np.array(generate_words(word_count), dtype=object)[pairs[:, pairs[0] != pairs[1]]]
    graph = nx.Graph()
    graph.add_weighted_edges_from(zip(sources, targets, random.random(len(sources)).tolist(), strict=True))
    return graph


def build_ego_graph(seed: int) -> tuple[WordGraph, np.ndarray]:
    """Return the 20-nearest-neighbour graph of noisy vectors around four senses, and their senses."""
    random = np.random.default_rng(seed)
    senses = random.choice(4, 200, p=[0.4, 0.3, 0.2, 0.1])
    vectors = random.normal(size=(4, 50))[senses] + random.normal(scale=1.5, size=(200, 50))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors @ vectors.T - np.eye(200)
    cosines[cosines < np.sort(cosines, axis=1)[:, [-20]]] = 0
    return WordGraph.from_scipy(csr_array(cosines.clip(0)), generate_words(200)), senses


def build_planted_graph(options: Options) -> tuple[WordGraph, np.ndarray]:
    """Return a graph with 10 edges from each word, half of them within its group, and the groups."""
    group_size, word_count = 100, 100 * options.scale_size(500)
    random = np.random.default_rng(0)
    sources = np.repeat(np.arange(word_count), 10)
    group_members = sources // group_size * group_size + random.integers(group_size, size=len(sources))
    targets = np.where(
        random.random(len(sources)) < 0.5, group_members, random.integers(word_count, size=len(sources))
    )
    matrix = csr_array(
        (random.uniform(0.5, 1, len(sources)), (sources, targets)), shape=(word_count, word_count)
    )
    return WordGraph.from_scipy(matrix, generate_words(word_count)), np.arange(word_count) // group_size


def compare_curvature(graph: nx.Graph) -> None:
    result, seconds = time_call(lambda: WordGraph.from_networkx(graph).curvature(), repeat_count=3)
    peer_result, peer_seconds = time_call(lambda: nx.clustering(graph))
    difference = np.abs(result - [peer_result[word] for word in graph]).max()
    job = f"Curvature of {graph.number_of_edges():,} edges, conversion included"
    print_timing(job, seconds, "networkx", peer_seconds, f"largest difference {difference:g}")


def cluster_with_peer(graph: nx.Graph) -> list[set[str]]:
    return list(peer.aggregate_clusters(peer.chinese_whispers(graph, seed=0)).values())


def compare_whispers(job: str, cases: list[tuple[WordGraph, np.ndarray]]) -> None:
    copies = [graph.to_networkx() for graph, _ in cases]
    result, seconds = time_call(lambda: [chinese_whispers(graph) for graph, _ in cases], repeat_count=3)
    peer_result, peer_seconds = time_call(lambda: [cluster_with_peer(copy) for copy in copies])
    note = f"{describe_scores(result, cases, copies)}, against {describe_scores(peer_result, cases, copies)}"
    word_count = sum(len(copy) for copy in copies)
    print_timing(
        f"Chinese Whispers, {job}, {word_count:,} nodes in all",
        seconds,
        "chinese-whispers",
        peer_seconds,
        note,
    )


def describe_scores(results: list, cases: list[tuple[WordGraph, np.ndarray]], copies: list[nx.Graph]) -> str:
    scores = []
    for clusters, (graph, groups), copy in zip(results, cases, copies, strict=True):
        labels = {word: label for label, cluster in enumerate(clusters) for word in cluster}
        ari = adjusted_rand_score(groups, [labels[word] for word in graph.words])
        scores.append((nx.community.modularity(copy, clusters), ari))
    return "modularity {:.3f} and ARI {:.3f}".format(*np.mean(scores, axis=0))
