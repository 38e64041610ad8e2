"""Our scores against those of the SemEval scorers, and our speed against scikit-learn's."""

import csv
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import metrics

from benchmarks.measurement import time_call
from benchmarks.options import Options
from benchmarks.tables import print_timing
from graphwsd.evaluation import read_key, score_keys, score_lemmas, supervised_recall

TOLERANCE = 0.001
METRIC_NAMES = {
    "vmeasure.all": "v_measure",
    "fscore.all": "paired_f",
    "fuzzy-bcubed.f-score": "fuzzy_bcubed",
    "fuzzy-bcubed.precision": "fuzzy_bcubed_precision",
    "fuzzy-bcubed.recall": "fuzzy_bcubed_recall",
    "fuzzy-nmi": "fuzzy_nmi",
}


def run_benchmark(options: Options) -> None:
    task_2010, task_2013 = (
        options.data_directory / "native/semeval2010",
        options.data_directory / "native/semeval2013",
    )
    gold_2010 = task_2010 / "evaluation/unsup_eval/keys/all.key"
    compare_with_official(task_2010, gold_2010, task_2010 / "evaluation/sup_eval/80_20/all")
    compare_with_official(task_2013, task_2013 / "keys/gold/all.key")
    compare_with_sklearn(gold_2010, sorted((task_2010 / "evaluation/systems").glob("[0-9]*")))
    score_one_large_lemma()


def compare_with_official(task: Path, gold_path: Path, fold_directory: Path | None = None) -> None:
    differences, seconds = time_call(lambda: measure_differences(task, gold_path, fold_directory))
    note = "; ".join(f"{name} {max(values):.1g} ({len(values)})" for name, values in differences.items())
    print_timing(
        f"Score every {task.name} key", seconds, note=f"largest differences (values compared): {note}"
    )
    if not differences or not all(
        difference <= TOLERANCE for values in differences.values() for difference in values
    ):
        raise SystemExit(f"The scores of {task.name} are not all within {TOLERANCE} of the official ones.")


def measure_differences(task: Path, gold_path: Path, fold_directory: Path | None) -> dict[str, list[float]]:
    gold = read_key(gold_path)
    folds = {
        number: (
            read_key(fold_directory / f"mapping.{number}.key"),
            read_key(fold_directory / f"test.{number}.key"),
        )
        for number in range(1, 6)
        if fold_directory
    }
    differences = defaultdict(list)
    for path, official in read_official_scores(task).items():
        system = read_key(path)
        scores = score_keys(gold, system)
        for name in sorted(METRIC_NAMES.keys() & official.keys()):
            differences[METRIC_NAMES[name]].append(abs(scores[METRIC_NAMES[name]] - official[name]))
        for number, fold in folds.items():
            expected = official[f"supervised.80_20.{number}.recall"]
            differences["supervised_recall"].append(abs(supervised_recall(system, [fold]) - expected))
    return differences


def read_official_scores(task: Path) -> dict[Path, dict[str, float]]:
    scores = defaultdict(dict)
    with (task / "official-scores.tsv").open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            path = task / row["system"].removesuffix(" (unlabelled lines removed)")
            scores[path][row["metric"]] = float(row["value"])
    return scores


def compare_with_sklearn(gold_path: Path, paths: list[Path]) -> None:
    _, seconds = time_call(lambda: [score_keys(gold_path, path) for path in paths])
    _, peer_seconds = time_call(lambda: [score_with_sklearn(gold_path, path) for path in paths])
    note = "we compute every metric; the peer V-measure, ARI and pair counts"
    print_timing(f"Score {len(paths)} key files", seconds, "scikit-learn, lemma by lemma", peer_seconds, note)


def score_with_sklearn(gold_path: Path, system_path: Path) -> list[list]:
    gold, system = defaultdict(dict), defaultdict(dict)
    for path, key in [(gold_path, gold), (system_path, system)]:
        for fields in map(str.split, path.read_text(encoding="utf-8").splitlines()):
            if len(fields) > 2:
                key[fields[0]].setdefault(fields[1], fields[2].partition("/")[0])
    scorers = [metrics.v_measure_score, metrics.adjusted_rand_score, metrics.pair_confusion_matrix]
    labels = [
        (list(gold[word].values()), [system[word].get(item, "") for item in gold[word]]) for word in gold
    ]
    return [[scorer(*pair) for scorer in scorers] for pair in labels]


def score_one_large_lemma(usage_count: int = 30_000) -> None:
    random = np.random.default_rng(0)
    gold = {"word": dict(enumerate(random.integers(5, size=usage_count).tolist()))}
    clusters = random.integers(10, size=usage_count).tolist()
    systems = {
        "10 hard clusters": clusters,
        "a cluster item": range(usage_count),
        "two graded labels item": [{item: 1, (item + 1) % 10: random.random()} for item in clusters],
    }
    for name, labels in systems.items():
        _, seconds = time_call(partial(score_lemmas, gold, {"word": dict(enumerate(labels))}))
        print_timing(f"Score one lemma of {usage_count:,} usages, {name}", seconds)
