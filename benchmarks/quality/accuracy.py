"""Tagging accuracy by confidence: senses induced on CoarseWSD-20's training set tag its test set."""

import numpy as np
import pandas as pd

import graphwsd as gw
from benchmarks.data import get_gold_label, load_wikipedia, read_wsi_dataset
from benchmarks.options import Options
from benchmarks.tables import print_table

CONFIDENCE_BINS = [-0.01, 0.5, 0.7, 0.85, 0.95, 1]


def run_benchmark(options: Options) -> None:
    corpus, frames, sense_counts = load_wikipedia(options), [], []
    train, test = (read_wsi_dataset(options, f"coarsewsd20-{split}") for split in ("train", "test"))
    for seed in options.seeds:
        inventory = gw.induce(corpus, usages=train.usages, random_state=seed)
        train_tags, test_tags = tag_dataset(inventory, train), tag_dataset(inventory, test)
        majority_labels = train_tags.groupby("sense").gold.agg(lambda labels: labels.mode()[0])
        frames.append(test_tags.assign(correct=test_tags.sense.map(majority_labels) == test_tags.gold))
        sense_counts += map(len, inventory.values())
    tags = pd.concat(frames)
    accepted = tags[tags.status == "tagged"]
    print(
        f"\nAccuracy {tags.groupby('word').correct.mean().mean():.1%}, {np.mean(sense_counts):.1f} senses; "
        f"with abstention, {accepted.groupby('word').correct.mean().mean():.1%} on "
        f"{len(accepted) / len(tags):.1%} of the usages"
    )
    bins = tags.groupby(pd.cut(tags.confidence, CONFIDENCE_BINS), observed=True)
    print_table(
        ["Confidence", "Share of tags", "Accuracy"],
        ([interval, f"{len(rows) / len(tags):.1%}", f"{rows.correct.mean():.1%}"] for interval, rows in bins),
    )


def tag_dataset(inventory: gw.Inventory, dataset: gw.evaluation.Dataset) -> pd.DataFrame:
    gold = [get_gold_label(dataset, usage) for usage in dataset.usages]
    return inventory.tag_usages(dataset.usages, abstain=False).to_frame().assign(gold=gold)
