"""The default method on German and Russian, with `text/de` and `text/ru` as backgrounds."""

import numpy as np

import graphwsd as gw
from benchmarks.data import read_wsi_dataset
from benchmarks.options import Options
from benchmarks.tables import print_header, print_row

DATASETS = {"de": ["dwug-de-sense"], "ru": ["russe-bts-rnc", "russe-active-dict"]}


def run_benchmark(options: Options) -> None:
    print_header("Set", "ARI", "Tuning lemmas", "Other lemmas", "ARI weighted by usages", "Senses")
    for language, names in DATASETS.items():
        corpus = load_language_corpus(options, language)
        for name in names:
            results = gw.evaluation.study(
                read_wsi_dataset(options, name), {"default": "usage-graph"}, corpus, seeds=options.seeds
            )
            scores = gw.evaluation.lemma_scores(results).query("method == 'default'")
            lemmas = scores.groupby("lemma").mean(numeric_only=True)
            half_aris = [lemmas.ari.iloc[start::2].mean() for start in (0, 1)]
            weighted_ari = np.average(lemmas.ari, weights=lemmas.n_usages)
            print_row(name, lemmas.ari.mean(), *half_aris, weighted_ari, f"{lemmas.n_senses.mean():.1f}")


def load_language_corpus(options: Options, language: str) -> gw.Corpus:
    """Return the saved corpus of `text/LANGUAGE`, which is read on the first run."""
    path = options.work_directory / f"{language}.corpus"
    if not path.exists():
        gw.Corpus.read(options.data_directory / "text" / language, language=language).save(path)
    return gw.Corpus.load(path)
