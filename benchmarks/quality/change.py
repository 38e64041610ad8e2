"""Semantic change: word usage graphs, changes planted in Wikipedia, and the State of the Union messages."""

import re
import time
from collections import Counter
from importlib.util import find_spec

import numpy as np
import pandas as pd
from scipy import stats

import graphwsd as gw
from benchmarks.data import list_frequent_words, load_wikipedia, read_articles
from benchmarks.options import Options
from benchmarks.quality.transformer_cache import CachedTransformer
from benchmarks.tables import print_table
from graphwsd.contexts.transformer import ENGLISH_MODEL

PLANTED_COUNT = 20
CONTROL_COUNT = 100
PLANTED_PARTS = 4  # files of Wikipedia


def run_benchmark(options: Options) -> None:
    data, wikipedia = options.data_directory, load_wikipedia(options)
    german = gw.Corpus.read(data / "text" / "de", language="de")
    for language, background in [("en", wikipedia), ("de", german)]:
        dataset = gw.evaluation.read_dataset(data / "change" / f"dwug-{language}.jsonl.gz")
        methods = {"usage-graph": gw.methods.UsageGraph()}
        if language == "en" and find_spec("transformers"):
            model = CachedTransformer(ENGLISH_MODEL, options.work_directory / "transformer")
            methods["neural"] = gw.methods.UsageGraph(neural=model)
        table = gw.evaluation.study_change(dataset, methods, background, seeds=3)
        means = table.drop(columns="seed").groupby(["dataset", "method"], as_index=False).mean()
        print_table(means.columns, means.itertuples(index=False))
    score_planted_changes(list(read_articles(options.parts[:PLANTED_PARTS])), wikipedia)
    read_messages(gw.Corpus.read(data / "text" / "sotu.jsonl.gz"))


def score_planted_changes(articles: list[str], background: gw.Corpus, n_jobs: int = -1) -> None:
    """Date `articles` at random, and respell a donor word as each target from a random year on."""
    generator = np.random.default_rng(0)
    years = generator.integers(1900, 2020, len(articles)).tolist()
    # By the number of articles with this very form, since a donor that is seldom respelled plants no change.
    article_counts = Counter(
        word for text in articles for word in sorted(set(re.findall(r"\b[a-z]{3,}\b", text)))
    )
    lemmas = set(list_frequent_words(background, 5000))
    ranked = [word for word, _ in article_counts.most_common() if word in lemmas]
    words = generator.permutation(ranked[200:1000]).tolist()
    targets, donors = words[:PLANTED_COUNT], words[PLANTED_COUNT : 2 * PLANTED_COUNT]
    controls = words[2 * PLANTED_COUNT :][:CONTROL_COUNT]
    starts = pd.Series(generator.integers(1930, 1990, PLANTED_COUNT), targets)
    target_by_donor = dict(zip(donors, targets, strict=True))
    pattern = re.compile(rf"\b({'|'.join(donors)})\b")

    def respell_donors(text: str, year: int) -> str:
        respelled = {donor: target for donor, target in target_by_donor.items() if year >= starts[target]}
        return pattern.sub(lambda match: respelled.get(match[0], match[0]), text)

    texts, metadata = (
        list(map(respell_donors, articles, years, strict=True)),
        [{"year": year} for year in years],
    )
    corpus = gw.Corpus.from_texts(texts, metadata=metadata, n_jobs=n_jobs)
    changes = gw.detect_change(corpus, targets + controls, background=background, n_jobs=n_jobs)
    frame = changes.to_frame().set_index("word")
    planted, others = frame[frame.index.isin(targets)], frame[frame.index.isin(controls)]
    errors = (planted["change_point"] - starts).abs()[planted.index[planted["changed"]]]
    uniformity = stats.kstest(others["p_value"], "uniform").pvalue
    print_table(
        ["Planted, flagged", "Median error in years", "Others, flagged", "Others, p < 0.05", "KS test's p"],
        [
            [
                planted["changed"].mean(),
                errors.median(),
                others["changed"].mean(),
                (others["p_value"] < 0.05).mean(),
                uniformity,
            ]
        ],
    )


def read_messages(corpus: gw.Corpus, min_count: int = 50) -> None:
    """Print the most changed words, and the CPU time beside that of inducing the same words' senses."""
    gw.induce(corpus, "energy")  # fits the models
    start = time.process_time()
    changes = gw.detect_change(corpus, min_count=min_count, n_jobs=1)
    middle = time.process_time()
    gw.induce(corpus, min_count=min_count, n_jobs=1)
    flagged = changes.to_frame().nlargest(300, "n_usages")["changed"].mean()
    print_table(
        ["Words", "300 most frequent, flagged", "Baseline", "detect_change, CPU s", "induce, CPU s"],
        [[len(changes), flagged, changes.baseline, middle - start, time.process_time() - middle]],
    )
    print(changes.headline, *list(changes.values())[:20], sep="\n")
