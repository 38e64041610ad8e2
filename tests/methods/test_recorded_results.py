"""Every method reproduces its recorded senses and tags on the sample.

A commit that changes results on purpose records them again: `python tests/methods/test_recorded_results.py`.
"""

import json
from pathlib import Path

import pytest

import graphwsd as gw

RECORDED_PATH = Path(__file__).with_name("recorded_results.json")
WORDS = ["bank", "bass", "crane", "jaguar", "mouse", "plant", "telescope"]
CASES = [
    (annotation, method)
    for annotation in ("plain", "parsed")
    for method in sorted(gw.methods.named_methods())
    if (annotation, method) != ("plain", "committee")
]


def compute_results(corpus, method):
    """Return each word's senses, and the sense number of each of its tags ("-" for an abstention)."""
    inventory = gw.induce(corpus, WORDS, method, n_jobs=1)
    tags = [tag for document_tags in inventory.tag_all(corpus, n_jobs=1) for tag in document_tags]
    return {
        word: {
            "senses": " | ".join(f"{sense.id} {sense.share:.3f} {sense.label}" for sense in inventory[word]),
            "tags": " ".join((tag.sense or "-").rpartition(".")[2] for tag in tags if tag.word == word),
        }
        for word in WORDS
    }


@pytest.mark.parametrize(("annotation", "method"), CASES)
def test_method_reproduces_recorded_results(request, annotation, method):
    corpus = request.getfixturevalue("sample" if annotation == "plain" else "parsed_sample")
    expected = json.loads(RECORDED_PATH.read_text("utf-8"))[f"{annotation} {method}"]
    assert compute_results(corpus, method) == expected


if __name__ == "__main__":
    corpora = {"plain": gw.Corpus.sample(), "parsed": gw.Corpus.sample(pipeline="en_core_web_sm")}
    results = {f"{name} {method}": compute_results(corpora[name], method) for name, method in CASES}
    RECORDED_PATH.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", "utf-8")
