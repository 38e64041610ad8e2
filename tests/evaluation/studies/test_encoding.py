"""Studies of representations and clusterers."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import graphwsd as gw
from graphwsd import evaluation as ev
from graphwsd.cli import main
from graphwsd.contexts import BagEncoder, DiscriminantEncoder
from graphwsd.errors import InputError
from graphwsd.methods import UsageClustering, UsageGraph

GROUPS = np.random.default_rng(0).permutation(80) % 2  # unrelated to the texts
EMBEDDINGS = np.eye(8)[GROUPS] + np.random.default_rng(1).normal(0, 0.05, (80, 8))


@pytest.fixture(scope="module")
def dataset(sample):
    usages = [*sample.usages("bank", 40), *sample.usages("crane", 40)]
    usages[0] = replace(usages[0], text="Qux bank.", start=4, end=8)  # no known context word
    usages = [replace(usage, id=str(index)) for index, usage in enumerate(usages)]
    gold = {w: {u.id: str(GROUPS[int(u.id)]) for u in usages if u.lemma == w} for w in ("bank", "crane")}
    return ev.Dataset("toy", usages, ev.as_key(gold))


def test_methods_without_a_representation_use_the_embeddings(dataset, sample):
    methods = ["context", "usage-graph", UsageClustering("kmeans", "lsa")]
    ari = ev.study([dataset], methods, sample, embeddings={"toy": EMBEDDINGS}).ari.tolist()
    assert ari[:2] == [1, 1]
    assert ari[2] < 0.2


def test_the_product_has_a_row_for_each_pair_and_shows_merging(dataset, sample):
    options = {"background": sample, "embeddings": EMBEDDINGS, "clusterers": ["kmeans", "leiden"]}
    results = ev.study(dataset, **options)
    labels = [f"{r} / {c}" for r in ("default", "lsa", "embeddings") for c in ("kmeans", "leiden")]
    assert results.method[:6].tolist() == labels
    assert (results.ari[:6] == 1).tolist() == [False] * 4 + [True] * 2
    assert not results.merging.any()
    merged = ev.study(dataset, representations={"mine": "embeddings"}, merge=0.6, **options)
    assert "mine / leiden + merging" in str(ev.summarize(merged))


def test_each_representation_encodes_each_usage_once(dataset, sample, monkeypatch):
    model_calls, encoded = Counter(), Counter()

    def count_vowels(usages):
        model_calls.update((usage.text, usage.start) for usage in usages)
        return [[1 + usage.text.count(vowel) for vowel in "aeiou"] for usage in usages]

    def count_calls(encode):
        def encode_and_count(self, occurrences):
            encoded[type(self)] += len(occurrences)
            return encode(self, occurrences)

        return encode_and_count

    gw.induce(sample, "bank", UsageGraph(neural=count_vowels))  # caches what is fitted on the corpus
    model_calls.clear()
    for encoder in (BagEncoder, DiscriminantEncoder):
        monkeypatch.setattr(encoder, "encode", count_calls(encoder.encode))
    results = ev.study(
        dataset,
        [UsageGraph(neural=count_vowels)],
        sample,
        representations=["lsa", count_vowels],
        clusterers=["kmeans", "chinese-whispers", "hdbscan"],
        seeds=2,
        graded=True,
        n_jobs=1,
    )
    assert {"usage-graph(neural=count_vowels)", "count_vowels / hdbscan"} < set(results.method)
    assert encoded == {BagEncoder: 80, DiscriminantEncoder: 80}
    assert model_calls.total() == 79 + 2  # the usages with evidence, and two probes that identify the model


@pytest.mark.parametrize("clusterer", ["affinity-propagation", "curvature"])
def test_a_row_scores_as_induction_and_tagging_do(dataset, sample, clusterer):
    method = UsageClustering(clusterer)
    tags = gw.induce(sample, usages=dataset.usages, method=method).tag_usages(dataset.usages, abstain=False)
    assert ev.study(dataset, method, sample).ari[0] == pytest.approx(ev.score_keys(dataset.gold, tags)["ari"])


@pytest.mark.parametrize("method", ["context", UsageClustering("kmeans", "lsa")])
def test_a_background_model_supplies_the_word_vectors(sample, method, tmp_path):
    """Each context word occurs once in the usages, so only the background relates them."""
    topics = {"money": "loan cash interest deposit account", "river": "river water muddy willow stream"}
    usages = [
        gw.Usage(id=f"{topic} {word}", lemma="zork", text=f"zork {word}", start=0, end=4)
        for topic, words in topics.items()
        for word in words.split()
    ]
    dataset = ev.Dataset("zork", usages, ev.as_key({"zork": {u.id: u.id[:5] for u in usages}}))
    rows = np.eye(2).repeat(5, axis=0) + np.random.default_rng(0).normal(0, 0.05, (10, 2))
    vectors = gw.lsa.WordVectors.from_words(" ".join(topics.values()).split(), rows)
    gw.BackgroundModel.from_pretrained(vectors).save(tmp_path / "model")
    assert ev.study(dataset, method, tmp_path / "model").ari[0] == 1
    small_corpus = gw.Corpus.from_texts([usage.text for usage in usages])
    inventory = gw.induce(small_corpus, usages=usages, method=method, background=sample)
    assert "teller" in inventory.encoder.vectors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": "curvature", "embeddings": EMBEDDINGS}, "cannot use embeddings"),
        ({"methods": "context", "embeddings": {"other": EMBEDDINGS}}, "no array for the data set 'toy'"),
        ({"methods": "context", "embeddings": EMBEDDINGS[1:]}, r"embeddings\['toy'\] must be"),
        ({"representations": "lsa", "embeddings": EMBEDDINGS}, "No method uses embeddings"),
        ({"representations": "embeddings"}, "Pass embeddings="),
        ({"clusterers": "k-means"}, "kmeans"),
        ({"clusterers": []}, "clusterers is empty"),
        ({"methods": "curvature", "merge": 0.5}, "its own merge"),
    ],
)
def test_invalid_arguments_name_their_cause(dataset, sample, arguments, message):
    with pytest.raises(InputError, match=message):
        ev.study(dataset, background=sample, **arguments)


def test_the_command_takes_two_lists_and_a_npy_file(dataset, tmp_path, capsys):
    rows = [(u.lemma, u.text, u.start, u.end, GROUPS[int(u.id)]) for u in dataset.usages]
    table = pd.DataFrame(rows, columns=["word", "text", "start", "end", "sense"])
    table.to_csv(tmp_path / "toy.csv", index=False)
    np.save(tmp_path / "toy.npy", EMBEDDINGS)
    command = ["evaluate", str(tmp_path / "toy.csv"), "--json", "--embeddings", str(tmp_path / "toy.npy")]
    assert main([*command, "--representations", "lsa", "embeddings", "--clusterers", "hdbscan"]) == 0
    scores = {row["method"]: row["ari"] for row in json.loads(capsys.readouterr().out)}
    assert scores["embeddings / hdbscan"] == 1 > scores["lsa / hdbscan"]
    assert main([*command, "second.npy"]) != 0
    assert "a file for each data set" in capsys.readouterr().err
