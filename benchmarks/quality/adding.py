"""The recall of a sense added from three examples: each word's rarest sense in CoarseWSD-20, held out."""

from collections import Counter

import numpy as np

import graphwsd as gw
from benchmarks.data import get_gold_label, load_wikipedia, read_wsi_dataset
from benchmarks.options import Options

EXAMPLE_COUNT = 3
NEGATIVE_COUNT = 600


def run_benchmark(options: Options) -> None:
    corpus, dataset = load_wikipedia(options), read_wsi_dataset(options, "coarsewsd20-train")
    shuffled = [dataset.usages[index] for index in np.random.default_rng(0).permutation(len(dataset.usages))]
    rates = []
    for word in dataset.gold:
        labelled = [(usage, get_gold_label(dataset, usage)) for usage in shuffled if usage.target == word]
        rarest_label = Counter(label for _, label in labelled).most_common()[-1][0]
        positives = [usage for usage, label in labelled if label == rarest_label]
        negatives = [usage for usage, label in labelled if label != rarest_label][:NEGATIVE_COUNT]
        inventory = gw.induce(corpus, usages=negatives[::2])
        added_id = inventory.add(word, positives[:EXAMPLE_COUNT]).id
        test_sets = (positives[EXAMPLE_COUNT:], negatives[1::2])
        tag_lists = (inventory.tag_usages(usages, abstain=False) for usages in test_sets)
        rates.append([np.mean([tag.sense == added_id for tag in tags]) for tags in tag_lists])
    recall, false_positive_rate = np.mean(rates, axis=0)
    print(f"\nAn added sense: recall {recall:.0%}, false positive rate {false_positive_rate:.1%}.")
