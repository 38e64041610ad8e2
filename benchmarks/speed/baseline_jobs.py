"""The jobs of the topic `baseline`. Each returns the seconds of its measured step.

This script runs against either checkout, so it uses only names that version 0.1.0 documents, and imports no
other benchmark module. It prints the path of the package and the seconds, as JSON.
"""

import json
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

from scipy import sparse

import graphwsd as gw

SENTENCE = "We fished from the muddy bank."


def time_call(function: Callable[[], object], repeat_count: int = 1) -> float:
    return min(timeit.repeat(function, "gc.enable()", number=1, repeat=repeat_count))


def read_json(path: str) -> list[str]:
    return json.loads(Path(path).read_text("utf-8"))


def compile_kernels() -> float:
    """Fill numba's cache, so that no later job includes compilation."""
    return time_call(lambda: gw.induce(gw.Corpus.sample(), ["bank", "crane"]).tag(SENTENCE))


def load_corpus(path: str) -> float:
    return time_call(lambda: gw.Corpus.load(path).count("bank"), 5)


def induce_words(corpus_path: str, words_path: str, output_path: str) -> float:
    corpus, words = gw.Corpus.load(corpus_path), read_json(words_path)
    return time_call(lambda: gw.induce(corpus, words).save(output_path))


def induce_neural_word(corpus_path: str, model: str) -> float:
    corpus, method = gw.Corpus.load(corpus_path), gw.methods.UsageGraph(neural=model)
    gw.induce(corpus, "jaguar", method)  # builds the models that all words share
    return time_call(lambda: gw.induce(corpus, "bank", method))


def load_inventory(path: str) -> float:
    return time_call(lambda: gw.Inventory.load(path), 2)


def tag_long_text(inventory_path: str, texts_path: str) -> float:
    inventory, text = gw.Inventory.load(inventory_path), "\n".join(read_json(texts_path))
    inventory.tag(SENTENCE)  # loads the libraries
    return time_call(lambda: inventory.tag(text))


def tag_stream(inventory_path: str, texts_path: str) -> float:
    inventory, texts = gw.Inventory.load(inventory_path), read_json(texts_path)
    inventory.tag(SENTENCE)
    return time_call(lambda: sum(map(len, inventory.tag_all(texts))))


def parse_texts(texts_path: str, pipeline: str) -> float:
    texts = read_json(texts_path)
    return time_call(lambda: gw.Corpus.from_texts(texts, pipeline=pipeline))


def compute_svd(matrix_path: str, rank: str) -> float:
    matrix = sparse.load_npz(matrix_path)
    return time_call(lambda: gw.lsa.truncated_svd(matrix, int(rank)), 2)


def find_neighbors(matrix_path: str, neighbor_count: str) -> float:
    matrix = sparse.load_npz(matrix_path)
    return time_call(lambda: gw.similarity.top_k(matrix, int(neighbor_count)), 2)


def cluster_graph(matrix_path: str) -> float:
    matrix = sparse.load_npz(matrix_path)
    graph = gw.graphs.WordGraph.from_scipy(matrix, [f"word{index}" for index in range(matrix.shape[0])])
    return time_call(lambda: gw.clustering.chinese_whispers(graph), 3)


if __name__ == "__main__":
    print(json.dumps([gw.__file__, globals()[sys.argv[1]](*sys.argv[2:])]))
