"""How often the default method splits names and one-sense words of single novels, with no background."""

import gzip
import json

import graphwsd as gw
from benchmarks.options import Options
from benchmarks.tables import print_header, print_row

NAME_COUNT = 10
MIN_USAGES = 20
MIN_NAME_SHARE = 0.95  # of a word's usages that begin with a capital
# Words that have one frequent sense in fiction.
WORDS = (
    "door window chair father mother sister brother wife husband evening morning dinner horse letter money"
)


def run_benchmark(options: Options) -> None:
    totals = {"Names": [0, 0], "One-sense words": [0, 0]}
    for path in sorted((options.data_directory / "text" / "en-novels").glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                corpus = gw.Corpus.from_texts(json.loads(line)["text"])
                words = [word for word in WORDS.split() if corpus.count(word) >= MIN_USAGES]
                for total, targets in zip(totals.values(), [list_names(corpus), words], strict=True):
                    entries = gw.induce(corpus, targets).values() if targets else []
                    total[0] += len(entries)
                    total[1] += sum(len(entry) > 1 for entry in entries)
    print_header("Words", "Count", "Share split")
    for name, (count, split_count) in totals.items():
        print_row(name, count, split_count / count)


def list_names(corpus: gw.Corpus) -> list[str]:
    """Return the most frequent content words that are nearly always capitalized."""
    vocabulary, names = gw.counts.Vocabulary.of(corpus), []
    for word, count, is_content in zip(
        vocabulary.words, vocabulary.counts, vocabulary.is_content, strict=True
    ):
        if count < MIN_USAGES or len(names) == NAME_COUNT:
            break
        usages = corpus.usages(word, 100) if is_content and word.isalpha() else []
        if usages and sum(usage.form.istitle() for usage in usages) >= MIN_NAME_SHARE * len(usages):
            names.append(word)
    return names
