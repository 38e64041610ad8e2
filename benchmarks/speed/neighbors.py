"""`top_k` against sparse_dot_topn, and `largest_per_row` against NumPy's partition."""

from os import process_cpu_count

import numpy as np
from scipy import sparse

from benchmarks.measurement import time_call
from benchmarks.options import Options
from benchmarks.tables import print_timing
from graphwsd.similarity import largest_per_row, top_k

FEATURE_COUNT, NEIGHBOR_COUNT = 100_000, 200


def build_zipf_matrix(options: Options) -> sparse.csr_array:
    """Return unit rows of about 300 entries, over features that follow a Zipf-Mandelbrot law."""
    row_count, draw_count = options.scale_size(20_000), options.scale_size(6_300_000)
    random = np.random.default_rng(0)
    frequencies = 1 / (np.arange(FEATURE_COUNT) + 50)
    rows = random.integers(row_count, size=draw_count, dtype=np.int32)
    columns = random.choice(FEATURE_COUNT, draw_count, p=frequencies / frequencies.sum()).astype(np.int32)
    matrix = sparse.csr_array(
        (random.random(draw_count, np.float32), (rows, columns)), (row_count, FEATURE_COUNT)
    )
    return sparse.diags_array(matrix.power(2).sum(axis=1) ** -0.5) @ matrix


def sort_scores(neighbors: sparse.csr_array) -> np.ndarray:
    return np.sort(neighbors.data.reshape(neighbors.shape[0], -1), axis=1)


def compare_top_k(options: Options) -> None:
    from sparse_dot_topn import sp_matmul_topn

    matrix = build_zipf_matrix(options)
    job = f"{NEIGHBOR_COUNT} neighbours of {matrix.shape[0]:,} rows ({matrix.nnz:,} entries)"
    rows, columns = sparse.csr_matrix(matrix), sparse.csr_matrix(matrix.T)
    # The peer's result includes each row itself.
    peer_result, peer_seconds = time_call(
        lambda: sp_matmul_topn(rows, columns, NEIGHBOR_COUNT + 1, n_threads=process_cpu_count())
    )
    result, seconds = time_call(lambda: top_k(matrix, NEIGHBOR_COUNT, "cosine"), repeat_count=2)
    difference = np.abs(sort_scores(result) - sort_scores(peer_result)[:, :-1]).max()
    print_timing(
        f"{job}, cosine",
        seconds,
        "sparse_dot_topn",
        peer_seconds,
        f"scores differ by at most {difference:.0e}",
    )
    _, lin_seconds = time_call(lambda: top_k(matrix, NEIGHBOR_COUNT, "lin"), repeat_count=2)
    print_timing(f"{job}, Lin", lin_seconds, note=f"{lin_seconds / seconds:.2f} times the cosine's time")


def compare_selection() -> None:
    scores = np.random.default_rng(0).random((2000, 5000), np.float32)
    _, seconds = time_call(lambda: largest_per_row(scores, 10), repeat_count=3)
    _, peer_seconds = time_call(lambda: np.argpartition(scores, -10, axis=1), repeat_count=3)
    print_timing("10 largest in each of 2,000 rows of 5,000", seconds, "numpy.argpartition", peer_seconds)


def run_benchmark(options: Options) -> None:
    compare_top_k(options)
    compare_selection()
