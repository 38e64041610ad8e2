"""How many of a gold lemma's inflected tokens a target finds in the raw text of UD treebanks."""

from collections import Counter, defaultdict
from pathlib import Path

import graphwsd as gw
from benchmarks.options import Options
from benchmarks.tables import print_table

TREEBANKS = {"en": "UD_English-EWT", "nl": "UD_Dutch-Alpino"}
CONTENT_TAGS = ("NOUN", "VERB", "ADJ")
MIN_TOKEN_COUNT = 5


def run_benchmark(options: Options) -> None:
    rows = []
    for language, name in TREEBANKS.items():
        counts = count_matches(options.data_directory / "conllu" / name, language)
        recalls = [f"{counts[f'{kind} found'] / counts[kind]:.1%}" for kind in ("inflected", "well-spelled")]
        rows.append([name, counts["inflected"], *recalls, counts["unrelated"]])
    print_table(["Treebank", "Inflected tokens", "Found", "Found, without typos", "Unrelated tokens"], rows)


def read_gold_tokens(directory: Path) -> tuple[list[str], dict[tuple[int, int], tuple[str, str, str, bool]]]:
    """Return the sentences, and the form, lemma, tag and typo flag at each (sentence index, offset)."""
    texts, tokens, offset = [], {}, 0
    for path in sorted(directory.glob("*.conllu")):
        for line in path.read_text("utf-8").splitlines():
            cells = line.split("\t")
            if line.startswith("# text = "):
                texts.append(line.removeprefix("# text = "))
                offset = 0
            elif cells[0].isdigit() and (start := texts[-1].find(cells[1], offset)) >= 0:
                is_typo = "Typo=Yes" in cells[5]
                tokens[len(texts) - 1, start] = cells[1].lower(), cells[2].lower(), cells[3], is_typo
                offset = start + len(cells[1])
    return texts, tokens


def count_matches(directory: Path, language: str) -> Counter[str]:
    """Count inflected tokens, those found, and the found tokens of a form that the lemma never has."""
    texts, tokens = read_gold_tokens(directory)
    corpus = gw.Corpus.from_texts(texts, language=language, n_jobs=1)
    keys_by_lemma, forms_by_lemma = defaultdict(list), defaultdict(set)
    for key, (form, lemma, tag, _) in tokens.items():
        forms_by_lemma[lemma].add(form)
        if tag in CONTENT_TAGS and lemma.isalpha():
            keys_by_lemma[lemma].append(key)
    counts = Counter[str]()
    for lemma, keys in keys_by_lemma.items():
        if len(keys) < MIN_TOKEN_COUNT:
            continue
        usages = corpus.find(lemma)
        documents, starts = corpus.tokens.locate_documents(usages.starts), usages.compute_spans()[0]
        matches = set(zip(documents.tolist(), starts.tolist(), strict=True))
        for key in keys:
            form, _, _, is_typo = tokens[key]
            for kind in ["inflected"] * (form != lemma) + ["well-spelled"] * (form != lemma and not is_typo):
                counts[kind] += 1
                counts[f"{kind} found"] += key in matches
        for form, *_ in (tokens[key] for key in matches & tokens.keys()):
            counts["unrelated"] += form != lemma and form not in forms_by_lemma[lemma]
    return counts
