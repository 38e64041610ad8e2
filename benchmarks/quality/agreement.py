"""For ambiguous words of Wikipedia: agreement between seeds, and with en_core_web_sm's word classes."""

from itertools import combinations

import numpy as np
import pandas as pd
import spacy
from sklearn.metrics import adjusted_rand_score

import graphwsd as gw
from benchmarks.data import PIPELINE, TEN_WORDS, load_wikipedia
from benchmarks.options import Options
from benchmarks.tables import print_table

WORDS = [*TEN_WORDS, *"charge fire lead light pitch match train fine bear rock".split()]  # noqa: SIM905
USAGE_COUNT = 300  # for each word
WORD_CLASSES = {"NOUN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r", "PROPN": "name"}


def run_benchmark(options: Options) -> None:
    corpus, nlp = load_wikipedia(options), spacy.load(PIPELINE, exclude=["parser", "ner", "lemmatizer"])
    inventories = [gw.induce(corpus, WORDS, random_state=seed) for seed in options.seeds]
    rows = {}
    for word in inventories[0]:
        usages = corpus.usages(word, USAGE_COUNT)
        runs = [
            [inventory.sense(tag.sense) for tag in inventory.tag_usages(usages, abstain=False)]
            for inventory in inventories
        ]
        sense_counts = [len(inventory[word]) for inventory in inventories]
        rows[word] = row = {"Senses": np.mean(sense_counts)}
        if len(runs) > 1:
            labels = [[sense.id for sense in senses] for senses in runs]
            row["ARI between seeds"] = np.mean(
                [adjusted_rand_score(*pair) for pair in combinations(labels, 2)]
            )
            row["Same number of senses"] = np.mean([a == b for a, b in combinations(sense_counts, 2)])
        predicted = [["name" if sense.kind == "name" else sense.pos for sense in senses] for senses in runs]
        row["Word class agreement"] = np.mean(np.array(predicted, object) == tag_word_classes(nlp, usages))
    table = pd.DataFrame.from_dict(rows, orient="index")
    print_table(["Word", *table.columns], [*table.itertuples(), ["Mean", *table.mean()]])


def tag_word_classes(nlp: spacy.Language, usages: list[gw.Usage]) -> np.ndarray:
    """Return the pipeline's word class for each usage: a value of WORD_CLASSES, or "other"."""
    docs = nlp.pipe(usage.text for usage in usages)
    spans = (
        doc.char_span(usage.start, usage.end, alignment_mode="expand")
        for usage, doc in zip(usages, docs, strict=True)
    )
    return np.array([WORD_CLASSES.get(span[0].pos_, "other") for span in spans], object)
