"""The same jobs on this checkout and on an earlier release, each in a new process."""

import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from scipy import sparse

import graphwsd as gw
from benchmarks import data
from benchmarks.measurement import PeakMemory, time_command, time_script
from benchmarks.options import Options
from benchmarks.speed import graphs, neighbors, parsing, svd
from benchmarks.tables import print_header, print_row


@dataclass(frozen=True)
class Checkout:
    source_directory: Path
    output_directory: Path

    def time_job(self, job: list[object]) -> tuple[float, PeakMemory]:
        """Time a function of `baseline_jobs.py`, or `graphwsd ARGUMENTS`. `{}` is the output directory."""
        name, *arguments = (str(word).replace("{}", str(self.output_directory)) for word in job)
        environment = {
            "PYTHONPATH": str(self.source_directory),
            "NUMBA_CACHE_DIR": str(self.output_directory / "numba"),
        }
        if name == "graphwsd":
            return time_command(*arguments, **environment)
        script = Path(__file__).with_name("baseline_jobs.py")
        package_path, seconds, peak = time_script(sys.executable, script, name, *arguments, **environment)
        if Path(package_path).parents[1] != self.source_directory:
            sys.exit(f"{name} imported {package_path}, expected the package in {self.source_directory}.")
        return seconds, peak

    def measure_megabytes(self, name: str) -> float:
        paths = (self.output_directory / name).rglob("*")
        return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6


def run_benchmark(options: Options) -> None:
    with tempfile.TemporaryDirectory(dir=options.work_directory) as name:
        directory = Path(name)
        checkouts = [
            Checkout(options.baseline_directory, directory / "baseline"),
            Checkout(Path(__file__).resolve().parents[2], directory / "current"),
        ]
        for checkout in checkouts:
            checkout.time_job(["compile_kernels"])
        print_header("Job", "Baseline", "Current", "Baseline ÷ current", "Baseline's peak", "Current peak")
        for description, job in generate_jobs(options, directory):
            seconds, peaks = zip(*(checkout.time_job(job) for checkout in checkouts), strict=True)
            print_comparison(description, *seconds, "s", *peaks)
        sizes = [checkout.measure_megabytes("ten.senses") for checkout in checkouts]
        print_comparison("A saved inventory of ten words", *sizes, "MB", "", "")


def print_comparison(description: str, baseline: float, current: float, unit: str, *cells: object) -> None:
    print_row(
        description, f"{baseline:.3g} {unit}", f"{current:.3g} {unit}", f"{baseline / current:.2f}×", *cells
    )


def generate_jobs(options: Options, directory: Path) -> Iterator[tuple[str, list[object]]]:
    """Yield each job's description and arguments. A job may read what the preceding jobs saved."""

    def write_json(name: str, value: object) -> Path:
        (directory / name).write_text(json.dumps(value), "utf-8")
        return directory / name

    def write_matrix(name: str, matrix: sparse.csr_array) -> Path:
        sparse.save_npz(directory / name, matrix, compressed=False)
        return directory / name

    corpus, inventory, parts = "{}/wiki.corpus", "{}/vocabulary.senses", options.parts
    yield "`graphwsd index`: raw text to a saved corpus", ["graphwsd", "index", *parts, "-o", corpus]
    yield "Load the corpus", ["load_corpus", corpus]
    yield (
        "`graphwsd induce`: ten words, models and saving included",
        ["graphwsd", "induce", corpus, *data.TEN_WORDS, "-o", "{}/ten.senses"],
    )
    yield "`graphwsd induce`: one further word", ["graphwsd", "induce", corpus, "pitch"]
    if options.neural_model:
        yield "One further word with `neural`", ["induce_neural_word", corpus, options.neural_model]

    word_count = options.scale_size(data.VOCABULARY_SIZE)
    words = data.list_frequent_words(gw.Corpus.load(directory / "current/wiki.corpus"), word_count)
    yield (
        f"The {len(words):,} most frequent words, saving included",
        ["induce_words", corpus, write_json("words.json", words), inventory],
    )
    yield "Load their senses", ["load_inventory", inventory]
    articles = write_json("articles.json", list(data.read_articles(parts[:1])))
    yield "`inventory.tag`, one long text", ["tag_long_text", inventory, articles]
    yield "`inventory.tag_all`, the same text by articles", ["tag_stream", inventory, articles]

    paragraphs = data.read_paragraphs(options, options.scale_size(parsing.PARAGRAPH_COUNT))
    yield (
        f"Parse {len(paragraphs):,} paragraphs",
        ["parse_texts", write_json("paragraphs.json", paragraphs), data.PIPELINE],
    )
    matrix = svd.build_term_paragraph_matrix(options)
    yield svd.describe_job(matrix), ["compute_svd", write_matrix("terms.npz", matrix), svd.RANK]
    matrix = neighbors.build_zipf_matrix(options)
    yield (
        f"`top_k` of {matrix.shape[0]:,} rows",
        ["find_neighbors", write_matrix("zipf.npz", matrix), neighbors.NEIGHBOR_COUNT],
    )
    graph, _ = graphs.build_planted_graph(options)
    yield (
        f"Chinese Whispers on {len(graph.words):,} words",
        ["cluster_graph", write_matrix("graph.npz", graph.adjacency)],
    )
    yield (
        "`graphwsd induce`: raw text to ten words",
        ["graphwsd", "induce", data.ensure_text_directory(options), *data.TEN_WORDS],
    )
