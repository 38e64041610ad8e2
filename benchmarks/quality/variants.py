"""The rows of the method comparison that need non-default settings or a parse."""

import graphwsd as gw
from benchmarks.data import PARSED_PARTS, load_wikipedia, read_wsi_dataset
from benchmarks.options import Options
from benchmarks.tables import print_header, print_row
from graphwsd.methods import ChineseWhispers, Committee, Curvature, Markov, MaxMax, Method, UsageGraph


def run_benchmark(options: Options) -> None:
    unmerged = [method(merge=None) for method in (Curvature, ChineseWhispers, MaxMax, Markov)]
    print_study(options, "unparsed", load_wikipedia(options), unmerged)
    by_edges = [ChineseWhispers(edges=edges) for edges in ("lsa", "lin", "dependency", "coordination")]
    syntactic = [UsageGraph(), Committee(), Committee(merge=None), *by_edges]
    print_study(options, "parsed", load_wikipedia(options, parsed=True), syntactic)
    print_study(
        options, "the same text unparsed", gw.Corpus.read(options.parts[PARSED_PARTS]), [UsageGraph()]
    )


def print_study(options: Options, description: str, background: gw.Corpus, methods: list[Method]) -> None:
    """Print the mean ARI and sense count of each method on each data set."""
    datasets = {name: read_wsi_dataset(options, name) for name in options.datasets if name != "pseudowords"}
    results = gw.evaluation.study(datasets, methods, background, seeds=options.seeds)
    means = results.groupby(["method", "dataset"], sort=False)[["ari", "n_senses"]].mean()
    print_header(f"{background.n_tokens:,} tokens, {description}", *datasets)
    for method, rows in means.groupby("method", sort=False):
        print_row(method, *(f"{row.ari:.3f} ({row.n_senses:.1f})" for row in rows.itertuples()))
