"""`truncated_svd` against gensim and scikit-learn, on a log-entropy matrix of Wikipedia's paragraphs."""

import tempfile

import numpy as np
from scipy import sparse

from benchmarks.data import read_paragraphs
from benchmarks.measurement import time_call, time_gensim_peer
from benchmarks.options import Options
from benchmarks.tables import print_timing
from graphwsd.lsa import truncated_svd

TERM_COUNT, PARAGRAPH_COUNT, RANK = 47_000, 109_000, 300


def build_term_paragraph_matrix(options: Options) -> sparse.csr_array:
    from sklearn.feature_extraction.text import CountVectorizer

    vectorizer = CountVectorizer(max_features=TERM_COUNT, dtype=np.float32)
    counts = sparse.csr_array(
        vectorizer.fit_transform(read_paragraphs(options, options.scale_size(PARAGRAPH_COUNT))).T
    )
    shares = sparse.diags_array(1 / counts.sum(axis=1)) @ counts
    shares.data *= np.log(shares.data)
    weights = 1 + shares.sum(axis=1) / np.log(counts.shape[1])
    return sparse.csr_array(sparse.diags_array(weights) @ counts.log1p(), dtype=np.float32)


def describe_job(matrix: sparse.csr_array) -> str:
    return f"SVD of {matrix.shape[0]:,} × {matrix.shape[1]:,} ({matrix.nnz:,} entries), rank {RANK}"


def time_gensim_lsi(matrix: sparse.csr_array) -> tuple[list[float], float]:
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        sparse.save_npz(file.name, matrix, compressed=False)
        return time_gensim_peer("compute_singular_values", file.name, RANK)[:2]


def run_benchmark(options: Options) -> None:
    from sklearn.utils.extmath import randomized_svd

    matrix = build_term_paragraph_matrix(options)
    (_, singular_values, _), seconds = time_call(lambda: truncated_svd(matrix, RANK), repeat_count=2)
    peers = {
        "scikit-learn randomized_svd": time_call(
            lambda: randomized_svd(matrix, RANK, n_iter=5, random_state=0)[1]
        ),
        "gensim LsiModel": time_gensim_lsi(matrix),
    }
    for name, (peer_values, peer_seconds) in peers.items():
        share = np.sum(singular_values**2) / np.sum(np.square(peer_values))
        print_timing(
            describe_job(matrix), seconds, name, peer_seconds, f"{share:.2%} of its squared singular values"
        )
