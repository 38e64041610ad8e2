"""Senses from a small corpus: 80 usages of each lemma among about 130,000 words, under each background."""

import random
from collections import defaultdict

import numpy as np
from sklearn.metrics import adjusted_rand_score

import graphwsd as gw
from benchmarks.data import get_gold_label, load_wikipedia, read_articles, read_wsi_dataset
from benchmarks.options import Options
from benchmarks.tables import print_table

DATASETS = ["coarsewsd20-train", "senseval4"]
USAGES_PER_LEMMA = 80
CORPUS_WORDS = 130_000
STATIC_MODEL = "minishlab/potion-base-8M"


def run_benchmark(options: Options) -> None:
    path = options.work_directory / "wiki.background"
    gw.BackgroundModel.fit(load_wikipedia(options)).save(path)
    size = sum(file.stat().st_size for file in path.rglob("*"))
    systems = {
        "None": {},
        STATIC_MODEL: {"background": gw.BackgroundModel.from_pretrained(STATIC_MODEL)},
        f"Wikipedia, saved in {size / 1e6:.0f} MB": {"background": path},
    }
    if options.neural_model:
        systems["None, with neural"] = {"method": gw.methods.UsageGraph(neural=options.neural_model)}
    rows = []
    for name in DATASETS:
        dataset = read_wsi_dataset(options, name)
        samples = [build_small_corpus(options, dataset, seed) for seed in options.seeds]
        for label, arguments in systems.items():
            ari, senses = np.mean([score_sample(dataset, *sample, arguments) for sample in samples], axis=0)
            rows.append([name, label, f"{ari:.2f}", f"{senses:.1f}"])
    print_table(["Data set", "Background", "ARI", "Senses"], rows)


def build_small_corpus(
    options: Options, dataset: gw.evaluation.Dataset, seed: int
) -> tuple[gw.Corpus, list[list[gw.Usage]]]:
    """Return a corpus of sampled usages, padded with Wikipedia paragraphs, and the usages of each lemma."""
    by_lemma, rng = defaultdict(list), random.Random(seed)
    for usage in dataset.usages:
        by_lemma[usage.target].append(usage)
    groups = [rng.sample(usages, min(USAGES_PER_LEMMA, len(usages))) for usages in by_lemma.values()]
    texts = [usage.text for usages in groups for usage in usages]
    word_count = sum(len(text.split()) for text in texts)
    paragraphs = [line for article in read_articles(options.parts[:1]) for line in article.split("\n")]
    rng.shuffle(paragraphs)
    while paragraphs and word_count < CORPUS_WORDS:
        texts.append(paragraphs.pop())
        word_count += len(texts[-1].split())
    return gw.Corpus.from_texts(texts), groups


def score_sample(
    dataset: gw.evaluation.Dataset, corpus: gw.Corpus, groups: list[list[gw.Usage]], arguments: dict
) -> tuple[float, float]:
    """Return the mean ARI and the mean sense count over the lemmas."""
    inventory = gw.induce(corpus, usages=[usage for usages in groups for usage in usages], **arguments)
    scores = [
        adjusted_rand_score(
            [get_gold_label(dataset, usage) for usage in usages],
            [str(tag.sense) for tag in inventory.tag_usages(usages, abstain=False)],
        )
        for usages in groups
    ]
    return float(np.mean(scores)), float(np.mean([len(entry) for entry in inventory.values()]))
