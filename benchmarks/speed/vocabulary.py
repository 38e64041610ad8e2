"""The senses of the most frequent content words, and Chinese Whispers on their graphs against its peer."""

from pathlib import Path

import graphwsd as gw
from benchmarks.data import VOCABULARY_SIZE, copy_without_models, ensure_corpus, list_frequent_words
from benchmarks.measurement import time_call, time_in_new_process
from benchmarks.options import Options
from benchmarks.speed.graphs import cluster_with_peer
from benchmarks.tables import print_timing

SAMPLE_SIZE = 250  # words, evenly spaced over the frequency ranks


def run_benchmark(options: Options) -> None:
    corpus = gw.Corpus.load(corpus_path := ensure_corpus(options))
    words = list_frequent_words(corpus, options.scale_size(VOCABULARY_SIZE))
    for method in ("usage-graph", "chinese-whispers"):
        output_path = options.work_directory / f"{method}.senses"
        with copy_without_models(corpus_path) as path:
            word_count, seconds, peak = time_in_new_process(induce_and_save, path, words, method, output_path)
        print_timing(
            f"{method}: {word_count:,} words, models and saving included", seconds, note=f"peak {peak}"
        )
    compare_whispers(corpus, words[:: max(1, len(words) // SAMPLE_SIZE)])


def induce_and_save(corpus_path: Path, words: list[str], method: str, output_path: Path) -> int:
    inventory = gw.induce(gw.Corpus.load(corpus_path), words, method)
    inventory.save(output_path)
    return len(inventory)


def compare_whispers(corpus: gw.Corpus, words: list[str]) -> None:
    gw.induce(corpus, "bank", "chinese-whispers")  # builds the models
    inventory, total_seconds = time_call(lambda: gw.induce(corpus, words, "chinese-whispers", n_jobs=1))
    graphs = [entry.graph for entry in inventory.values()]
    _, seconds = time_call(lambda: [gw.clustering.chinese_whispers(graph) for graph in graphs])
    _, peer_seconds = time_call(lambda: [cluster_with_peer(graph.to_networkx()) for graph in graphs])
    edge_count = sum(graph.adjacency.nnz for graph in graphs) // 2 // len(graphs)
    note = f"{edge_count:,} edges a graph; all steps of induction take {total_seconds:.3g} s on one core"
    job = f"chinese-whispers: {len(graphs)} words' graphs to clusters"
    print_timing(job, seconds, "networkx and chinese-whispers", peer_seconds, note)
