import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import graphwsd as gw
from graphwsd.cli import main
from graphwsd.corpus.excerpts import excerpt
from graphwsd.senses.comparison.groups import Group, build_balanced_background
from graphwsd.senses.comparison.shares import compute_share_intervals

pytestmark = pytest.mark.filterwarnings("ignore:The text was read as English")


def get_sides(comparison, topics, topic, word="bank"):
    sense_id = topics.predict_sense(comparison.inventory, topic, word)
    return next(sense.sides for sense in comparison[word].senses if sense.id == sense_id)


def compute_share_interval(is_sense, documents):
    counts = np.column_stack([np.bincount(documents, is_sense), np.bincount(documents, ~is_sense)])
    return tuple(compute_share_intervals(counts, np.zeros(len(counts), int), 1)[:, 0, 0])


def test_senses_align_with_their_shares_and_examples_from_each_side(topics):
    a, b = topics.corpus(money=90, river=30), topics.corpus(seed=1, money=50, flight=150)
    comparison = gw.compare(a, b, ["seal", "bank"], names=("old", "new"), method=topics.method())
    money, river = get_sides(comparison, topics, "money"), get_sides(comparison, topics, "river")
    assert {group: (side.share, side.count) for group, side in money.items()} == {
        "old": (0.75, 90),
        "new": (0.25, 50),
    }
    assert (river["old"].status, river["new"].status, river["new"].examples) == ("present", "absent", [])
    assert {example.text for example in money["new"].examples} <= set(topics.texts("money", 50, seed=1))
    assert list(comparison) == ["bank", "seal"]
    assert [word.difference for word in comparison.values()] == pytest.approx([0.75, 0])
    assert len(comparison.to_frame()) == 2 * (3 + 4)
    assert "absent" in repr(comparison)


def test_a_few_usages_are_too_little_data_and_rank_below_a_sure_difference(topics):
    a = topics.texts("money", 100) + topics.texts("river", 100) + topics.texts("blood", 4, "cell")
    b = topics.texts("money", 190) + topics.texts("river", 10) + topics.texts("flight", 3, "cell")
    comparison = gw.compare(*map(gw.Corpus.from_texts, [a, b]), ["cell", "bank"], method=topics.method())
    assert get_sides(comparison, topics, "blood", "cell")["b"].status == "too little data"
    assert comparison["cell"].difference > comparison["bank"].difference
    assert list(comparison) == ["bank", "cell"]


@pytest.mark.parametrize(("n_texts", "status"), [(2, "too little data"), (200, "absent")])
def test_a_word_that_a_corpus_lacks_is_absent_only_if_the_corpus_is_large(topics, n_texts, status):
    a, b = (
        gw.Corpus.from_texts(t) for t in (topics.texts("money", 50), topics.texts("river", n_texts, "shore"))
    )
    with pytest.warns(gw.GraphWsdWarning, match="'bnak' occurs 0 times"):
        comparison = gw.compare(a, b, ["bank", "bnak"], method=topics.method())
    side = comparison["bank"].senses[0].sides["b"]
    assert (math.isnan(side.share), side.status, comparison["bank"].difference) == (True, status, 0)


def test_a_large_corpus_does_not_drown_a_small_ones_sense(topics):
    large, small = topics.texts("money", 6000) + topics.texts("river", 2000), topics.texts("blood", 25)
    comparison = gw.compare(gw.Corpus.from_texts(large), gw.Corpus.from_texts(small), "bank")
    blood = get_sides(comparison, topics, "blood")
    assert (blood["a"].status, blood["b"].share) == ("absent", 1)
    assert comparison["bank"].n_usages == {"a": len(set(large)), "b": 25}


def test_one_sense_in_two_genres_stays_one(topics):
    class ByGenre(gw.methods.Method):
        name = "by-genre"

        def discover(self, word, corpus):
            return gw.senses.Discovery(
                labels=np.array(
                    ["said" in usage.text for usage in word.get_usages(np.arange(len(word)))], int
                )
            )

    def corpus(style):
        texts = [
            t for topic in ("money", "river", "flight") for t in topics.texts(topic, 60, topic, seed=style)
        ]
        return gw.Corpus.from_texts([f"{text[:-1]} {style}." for text in texts])

    a, b = corpus("spokesman said tuesday"), corpus("ancient chronicle century")
    assert len(gw.compare(a, b, "river", method=ByGenre())["river"].senses) == 1


def test_senses_that_go_with_their_genres_stay_apart(topics):
    a, b = (gw.Corpus.from_texts(topics.texts(topic, 80)) for topic in ("money", "river"))
    assert gw.compare(a, b, "bank", method=topics.method())["bank"].difference == 1


def test_edited_senses_are_measured_again(topics):
    a, b = topics.corpus(money=60, river=30, blood=30), topics.corpus(seed=1, money=30, flight=90)
    senses = gw.compare(a, b, "bank", method=topics.method()).inventory
    senses.merge(topics.predict_sense(senses, "river"), topics.predict_sense(senses, "flight"))
    senses.drop(topics.predict_sense(senses, "blood"))
    with pytest.raises(gw.GraphWsdError, match="words is empty"):
        gw.compare(a, b, [], senses=senses)
    outdoors = get_sides(gw.compare(a, b, pd.Series(["bank"]), senses=senses), topics, "river")
    assert [side.share for side in outdoors.values()] == pytest.approx([1 / 3, 3 / 4])


def test_one_corpus_is_compared_by_a_metadata_field(topics):
    by_year = {999: "money", 2000: "money", 2010: "river", None: "flight"}
    texts = [text for topic in by_year.values() for text in topics.texts(topic, 60)]
    corpus = gw.Corpus.from_texts(texts, metadata=[{"year": year} for year in by_year for _ in range(60)])
    with pytest.warns(gw.GraphWsdWarning, match="60 documents that have no 'year'"):
        comparison = gw.compare(corpus, by="year", method=topics.method(), min_count=60)
    assert (comparison.groups, list(comparison)) == (["999", "2000", "2010"], ["bank"])
    assert [side.share for side in get_sides(comparison, topics, "river").values()] == [0, 0, 1]


def test_usages_in_separate_documents_give_nearly_wilsons_interval():
    expected = binomtest(150, 500).proportion_ci(method="wilson")
    assert compute_share_interval(np.arange(500) < 150, np.arange(500)) == pytest.approx(
        (0.3, *expected), abs=3e-4
    )


def test_intervals_cover_the_true_share_when_usages_cluster_by_document():
    generator, covered = np.random.default_rng(0), []
    for _ in range(400):
        documents = np.repeat(np.arange(30), generator.geometric(0.1, 30))
        is_sense = generator.random(len(documents)) < generator.beta(0.15, 0.35, 30)[documents]
        _, low, high = compute_share_interval(is_sense, documents)
        covered.append(low <= 0.3 <= high)
    assert 0.92 <= np.mean(covered) <= 0.99


def test_an_excerpt_keeps_its_paragraphs_text_words_and_metadata():
    corpus = gw.Corpus.from_texts(
        ["Één.\n\nBanks lend.", "Skipped.", "Geese flew."], metadata=[{"n": n} for n in range(3)]
    )
    tokens = excerpt(corpus.tokens, np.array([1, 3]))
    assert [tokens.get_paragraph_text(number) for number in (0, 1)] == ["Banks lend.", "Geese flew."]
    assert [tokens.strings[lemma] for lemma in tokens.get_field("lemma", np.array([0, 3]))] == [
        "bank",
        "goose",
    ]
    assert tokens.get_document_metadata(1) == {"n": 2}


def test_the_background_has_all_of_the_small_corpus_and_part_of_the_large(topics, monkeypatch):
    monkeypatch.setattr("graphwsd.senses.comparison.groups._BACKGROUND_TOKENS", (100, 10_000))
    large, small = (
        gw.Corpus.from_texts(topics.texts("money", 900)),
        gw.Corpus.from_texts(topics.texts("blood", 30, "cell")),
    )
    background = build_balanced_background([Group.from_corpus("a", large), Group.from_corpus("b", small)])
    assert (background.count("bank"), background.count("cell")) == (90, 30)


def test_a_comparison_that_cannot_be_made_says_why(sample):
    dutch = gw.Corpus.from_texts(["De bank."], language="nl")
    for arguments, options, message in [
        ([sample], {}, "either a second corpus"),
        ([sample, ["bank"]], {"by": "genre"}, "words=words"),
        ([sample], {"by": "year"}, "genre, source, title"),
        ([sample, dutch], {}, "same language"),
        ([sample, sample], {"names": ("x", "x")}, "two different names"),
    ]:
        with pytest.raises(gw.GraphWsdError, match=message):
            gw.compare(*arguments, **options)


def test_the_command_prints_each_side(capsys):
    assert main(["compare", "sample", "bank", "--by", "genre"]) == 0
    assert "usages: 45 in essay, 15 in news" in capsys.readouterr().out
    assert main(["compare", "sample", "sample", "bank", "--json"]) == 0
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert {(row["group"], row["difference"]) for row in rows} == {("a", 0), ("b", 0)}


def test_a_small_sense_is_counted_in_full(topics):
    a, b = topics.corpus(money=90, river=10), topics.corpus(seed=1, money=80, river=20)
    senses = gw.induce(a, "bank", topics.method())
    river = gw.compare(a, b, senses=senses)["bank"].senses[1]
    assert [side.count for side in river.sides.values()] == [10, 20]


def test_strays_of_another_sense_do_not_make_a_sense_present(topics):
    strays = [f"The donor pilot nurse bank radar {cue} vein." for cue in ("otter", "mud", "trout")]
    a, b = topics.corpus(money=60, river=60), gw.Corpus.from_texts(topics.texts("money", 300) + strays)
    senses = gw.induce(a, "bank", topics.method())
    river = get_sides(gw.compare(a, b, senses=senses), topics, "river")["b"]
    assert river.count > 0
    assert river.status == "absent"
