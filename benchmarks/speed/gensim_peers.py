"""The peers that need gensim. This script runs in gensim's older Python, and prints its result as JSON."""

import gzip
import json
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from os import process_cpu_count
from pathlib import Path

import chinese_whispers
import networkx as nx
import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import KeyedVectors, LsiModel, Word2Vec
from scipy import sparse

NEIGHBOR_COUNT, DEGREE = 200, 20


def compute_singular_values(path: str, rank: str) -> list[float]:
    matrix = sparse.load_npz(path)
    terms = {term: str(term) for term in range(matrix.shape[0])}
    return LsiModel(Sparse2Corpus(matrix), int(rank), terms, random_seed=0).projection.s.tolist()


def count_senses(text_directory: str, work_directory: str, *words: str) -> list[int]:
    """Return the number of senses of each word, by spaCy, word2vec and Chinese Whispers."""
    parts, core_count = sorted(Path(text_directory).glob("*.jsonl.gz")), process_cpu_count()
    with tempfile.TemporaryDirectory(dir=work_directory) as directory:
        path = Path(directory) / "tokens.txt"
        with ProcessPoolExecutor(core_count) as pool, path.open("w", encoding="utf-8") as lines:
            lines.writelines(
                pool.map(tokenize_files, [parts[core::core_count] for core in range(core_count)])
            )
        vectors = Word2Vec(corpus_file=str(path), vector_size=300, epochs=5, workers=core_count).wv
    return [len(cluster_ego_graph(vectors, word)) for word in words if word in vectors]


def tokenize_files(paths: list[Path]) -> str:
    import spacy

    texts = (
        json.loads(line)["text"] for path in paths for line in gzip.decompress(path.read_bytes()).splitlines()
    )
    docs = spacy.blank("en").tokenizer.pipe(line for text in texts for line in text.splitlines() if line)
    return "".join(" ".join([token.lower_ for token in doc]) + "\n" for doc in docs)


def cluster_ego_graph(vectors: KeyedVectors, word: str) -> dict:
    words = [neighbor for neighbor, _ in vectors.most_similar(word, topn=NEIGHBOR_COUNT)]
    unit_vectors = np.array([vectors.get_vector(neighbor, norm=True) for neighbor in words])
    graph = nx.Graph()
    for source, cosines in zip(words, unit_vectors @ unit_vectors.T, strict=True):
        nearest = np.argsort(-cosines)[1 : DEGREE + 1]
        graph.add_weighted_edges_from((source, words[other], cosines[other]) for other in nearest)
    return chinese_whispers.aggregate_clusters(chinese_whispers.chinese_whispers(graph, seed=0))


if __name__ == "__main__":
    start = time.perf_counter()
    result = globals()[sys.argv[1]](*sys.argv[2:])
    print(json.dumps([result, time.perf_counter() - start]))
