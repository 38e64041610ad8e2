"""The default method's scores against gold senses. `--neural` adds a transformer."""

import numpy as np
import pandas as pd

import graphwsd as gw
from benchmarks.data import load_wikipedia, read_wsi_dataset
from benchmarks.options import Options
from benchmarks.quality.transformer_cache import CachedTransformer
from benchmarks.tables import print_header, print_row, print_table

# Words with one frequent sense each. None was used in tuning.
PSEUDOWORDS = [
    ("tuberculosis", "saxophone"),
    ("earthquake", "philosopher"),
    ("railway", "antibiotic"),
    ("monastery", "software"),
    ("submarine", "grammar"),
    ("inflation", "dinosaur"),
    ("painter", "electron"),
    ("referendum", "cheese"),
    ("tournament", "rainfall"),
    ("treaty", "insect"),
]


def run_benchmark(options: Options) -> None:
    corpus, method, n_jobs = load_wikipedia(options), gw.methods.UsageGraph(), -1
    if options.neural_model:
        model = CachedTransformer(options.neural_model, options.work_directory / "transformer-vectors")
        method, n_jobs = gw.methods.UsageGraph(neural=model), 1
    print_header(
        "Set", "ARI", "Tuning lemmas", "Other lemmas", "B-cubed F", "B-cubed F of one cluster", "Senses"
    )
    for name in options.datasets:
        if name == "pseudowords":
            dataset, background = gw.evaluation.pseudowords(corpus, PSEUDOWORDS, shares=[3, 1], n_usages=600)
        else:
            dataset, background = read_wsi_dataset(options, name), corpus
        results = gw.evaluation.study(
            dataset, {"default": method}, background, seeds=options.seeds, n_jobs=n_jobs
        )
        print_row(name, *summarize_lemmas(gw.evaluation.lemma_scores(results)))
    if "semeval2010-test" in options.datasets:
        print_official_semeval_scores(options, corpus, method, n_jobs)


def summarize_lemmas(scores: pd.DataFrame) -> list[object]:
    """Return a row's means. The tuning lemmas are those at even indices in alphabetical order."""
    lemmas = scores.query("method == 'default'").groupby("lemma").mean(numeric_only=True)
    half_aris = [lemmas.ari.iloc[start::2].mean() for start in (0, 1)]
    baseline = scores.query("method == 'all-in-one'").bcubed.mean()
    return [lemmas.ari.mean(), *half_aris, lemmas.bcubed.mean(), baseline, f"{lemmas.n_senses.mean():.1f}"]


def print_official_semeval_scores(
    options: Options, corpus: gw.Corpus, method: gw.methods.Method, n_jobs: int
) -> None:
    directory = options.data_directory / "native/semeval2010/evaluation"
    splits = directory / "sup_eval/80_20/all"
    folds = [(splits / f"mapping.{number}.key", splits / f"test.{number}.key") for number in range(1, 6)]
    usages, rows = read_wsi_dataset(options, "semeval2010-test").usages, []
    for seed in options.seeds:
        inventory = gw.induce(corpus, usages=usages, method=method, random_state=seed, n_jobs=n_jobs)
        tags = inventory.tag_usages(usages, abstain=False)
        rows.append(gw.evaluation.score_keys(directory / "unsup_eval/keys/all.key", tags, folds=folds))
    mean = pd.DataFrame(rows).mean()
    scores = [mean.v_measure, mean.paired_f, np.sqrt(mean.v_measure * mean.paired_f), mean.supervised_recall]
    print_table(
        ["Official definitions", "V-measure", "Paired F", "Geometric mean", "Supervised recall", "Senses"],
        [["SemEval-2010", *(f"{100 * score:.1f}" for score in scores), f"{mean.n_senses:.1f}"]],
    )
