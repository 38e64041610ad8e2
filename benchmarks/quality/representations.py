"""Each usage clusterer on each usage representation. `--neural` adds a transformer."""

import numpy as np

import graphwsd as gw
from benchmarks.data import load_wikipedia, read_wsi_dataset
from benchmarks.options import Options
from benchmarks.quality.transformer_cache import CachedTransformer
from benchmarks.tables import print_table

DATASETS = ["coarsewsd20-test", "semeval2010-test"]
MERGE = 0.8  # usage vectors are more similar than the word-graph methods' bags, which merge at 0.6


def run_benchmark(options: Options) -> None:
    corpus = load_wikipedia(options)
    for name in DATASETS:
        dataset, embeddings = read_wsi_dataset(options, name), None
        if options.neural_model:
            model = CachedTransformer(options.neural_model, options.work_directory / "transformer-vectors")
            embeddings = model(dataset.usages)
        for merge in (None, MERGE):
            print_product(dataset, corpus, embeddings, merge, options.seeds)


def print_product(
    dataset: gw.evaluation.Dataset,
    corpus: gw.Corpus,
    embeddings: np.ndarray | None,
    merge: float | None,
    seeds: list[int],
    n_jobs: int = -1,
) -> None:
    """Print the ARI and the number of senses, with a row for each clusterer."""
    clusterers = gw.clustering.CLUSTERERS
    representations = ["default", "lsa", *["embeddings"] * (embeddings is not None)]
    results = gw.evaluation.study(
        dataset,
        background=corpus,
        representations=representations,
        embeddings=embeddings,
        merge=merge,
        seeds=seeds,
        n_jobs=n_jobs,
    )
    means = results.groupby("method")[["ari", "n_senses"]].mean()
    cells = means.ari.map("{:z.3f}".format) + means.n_senses.map(" ({:.1f})".format)
    print_table(
        [f"{dataset.name}: ARI (senses), merge={merge}", *representations],
        ([name, *(cells[f"{column} / {name}"] for column in representations)] for name in clusterers),
    )
