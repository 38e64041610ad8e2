import json
import random
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import graphwsd as gw
from graphwsd.methods import UsageGraph
from graphwsd.methods.usage_graph import _separate_phrases

TWO_SENSES = {
    "bank": ("river", "loan"),
    "jaguar": ("rainforest", "engine"),
    "mouse": ("rodent", "computer"),
    "bass": ("lake", "guitar"),
    "crane": ("bird", "steel"),
    "plant": ("soil", "union"),
}


@pytest.fixture(scope="module")
def senses(sample):
    return gw.induce(sample, [*TWO_SENSES, "telescope"])


def test_it_is_the_default(senses):
    assert senses.method == "usage-graph"


@pytest.mark.parametrize("word", TWO_SENSES)
def test_each_homonym_of_the_sample_has_its_two_senses(senses, word):
    holders = [[sense.id for sense in senses[word] if cue in sense.words] for cue in TWO_SENSES[word]]
    assert sorted(holders) == [[f"{word}.1"], [f"{word}.2"]]
    assert len(senses[word]) == 2


def test_a_word_with_one_sense_gets_one(senses):
    assert len(senses["telescope"]) == 1


def test_each_sense_has_a_graph_of_its_cue_words(senses):
    for sense in senses["bank"]:
        assert sense.graph.words == sense.words
        assert sense.graph.n_edges >= len(sense.words)


def test_a_clear_context_is_tagged_with_its_sense_and_evidence(senses):
    river, money = senses.tag(
        "We fished from the muddy bank of the river.\nThe bank raised the interest on loans."
    )
    assert "river" in senses["bank"][river.sense].words
    assert "loan" in senses["bank"][money.sense].words
    assert "river" in river.evidence
    assert min(river.confidence, money.confidence) > 0.8


def test_a_mixed_context_is_tagged_less_confidently(senses):
    (clear,), (mixed,) = senses.tag("A muddy river bank."), senses.tag("A muddy bank loan.")
    assert mixed.confidence < clear.confidence


def test_a_minority_sense_is_found_beside_thousands_of_near_identical_lines():
    generator = random.Random(0)
    lines = [
        f"The bank {generator.choice(['raised', 'cut', 'held'])} its interest rate on loans to "
        f"{generator.randint(1, 900) / 100} percent on {generator.choice(['Monday', 'Friday'])}."
        for _ in range(1000)
    ]
    texts = [json.loads(line)["text"] for line in gw.corpus.sample_path().read_text("utf-8").splitlines()]
    money, river = gw.induce(gw.Corpus.from_texts(texts + lines), "bank")["bank"][:2]
    assert money.share > 0.94
    assert "river" in river.words
    assert river.share == pytest.approx(0.03, abs=0.01)


def test_a_phrase_takes_its_own_nodes_and_the_communities_that_it_dominates():
    communities = np.array([0, 0, 0, 1, 1, 1, 2, 2])
    phrases = np.array([0, 0, -1, 0, -1, -1, -1, -1])
    assert adjusted_rand_score([0, 0, 0, 0, 1, 1, 2, 2], _separate_phrases(communities, phrases)) == 1


def test_granularity_runs_from_few_senses_to_many(sample):
    counts = [
        sum(map(len, gw.induce(sample, None, UsageGraph(granularity), min_count=10).values()))
        for granularity in (0, 0.5, 1)
    ]
    assert counts[0] < counts[1] < counts[2]


@pytest.mark.parametrize("granularity", [-0.1, 2, "fine"])
def test_granularity_out_of_range_is_refused(granularity):
    with pytest.raises(gw.GraphWsdError, match="from 0"):
        UsageGraph(granularity)


def test_a_parse_is_used_when_the_corpus_has_one(parsed_sample):
    encoder = gw.BackgroundModel.fit(parsed_sample).encoder
    parsed = parsed_sample.find("bank")[:5]
    unparsed = gw.corpus.Occurrences.from_usages(parsed.to_usages("bank"), gw.corpus.Annotator())
    cosines = np.einsum("ij,ij->i", encoder.encode(parsed), encoder.encode(unparsed))
    assert 0.7 < cosines.mean() < 0.999


def encode_lengths(usages):
    """A stand-in for a neural model, which sees only whether a text's length is even."""
    return np.array([[len(usage.text) % 2, 1 - len(usage.text) % 2, 1] for usage in usages])


def test_an_encoder_of_the_users_own_shapes_the_senses(sample):
    usages = [usage for usage in sample.usages("telescope") if len(usage.text) < 240]
    inventory = gw.induce(sample, usages=usages, method=UsageGraph(neural=encode_lengths))
    found = [tag.sense for tag in inventory.tag_usages(usages, abstain=False)]
    assert adjusted_rand_score([len(usage.text) % 2 for usage in usages], found) == 1


def test_a_saved_inventory_names_the_encoder_that_it_needs(sample, tmp_path):
    inventory = gw.induce(sample, "bank", UsageGraph(neural=encode_lengths))
    inventory.save(tmp_path / "senses")
    text = "The river bank."
    with pytest.raises(gw.GraphWsdError, match="encode_lengths"):
        gw.Inventory.load(tmp_path / "senses").tag(text)
    with pytest.raises(gw.GraphWsdError, match="not the one"):
        gw.Inventory.load(tmp_path / "senses", neural=lambda usages: 1 - encode_lengths(usages)).tag(text)
    assert gw.Inventory.load(tmp_path / "senses", neural=encode_lengths).tag(text) == inventory.tag(text)


def test_an_encoder_that_gives_the_wrong_shape_is_refused(sample):
    with pytest.raises(gw.GraphWsdError, match="a row for each"):
        gw.induce(sample, "bank", UsageGraph(neural=lambda usages: np.zeros(3)))


def test_the_core_never_imports_transformers():
    program = "import sys, graphwsd as gw; gw.induce(gw.Corpus.sample(), 'bank'); print(*sys.modules)"
    assert "transformers" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
