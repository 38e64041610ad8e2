import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import jensenshannon

import graphwsd as gw
from graphwsd.cli import main
from graphwsd.methods.change import sample_periods_evenly
from graphwsd.methods.drift import measure_baseline
from graphwsd.methods.requests import Request
from graphwsd.senses.comparison.permutation import DocumentTable, run_permutation_test
from graphwsd.senses.comparison.scores import compute_divergence

pytestmark = pytest.mark.filterwarnings("ignore:The text was read as English")

YEARS = range(1900, 2020)


@pytest.fixture
def records(topics):
    """From 1963 on, "bank" has the flight sense instead of the river sense. "seal" does not change."""
    texts = {
        (t, w): topics.texts(t, len(YEARS), w) for t in ("money", "river", "flight") for w in ("bank", "seal")
    }
    return [
        {"text": column[index], "year": year}
        for (topic, word), column in texts.items()
        for index, year in enumerate(YEARS)
        if (topic, word) != ("flight" if year < 1963 else "river", "bank")
    ]


@pytest.fixture
def corpus(records):
    return gw.Corpus.from_texts([r["text"] for r in records], metadata=[{"year": r["year"]} for r in records])


def test_a_replaced_sense_is_found_and_dated(corpus, topics):
    changes = gw.detect_change(corpus, ["seal", "bank"], method=topics.method())
    frame = changes.to_frame()
    assert list(frame)[:6] == ["word", "score", "p_value", "q_value", "changed", "change_point"]
    assert (frame["word"].tolist(), frame["changed"].tolist()) == (["bank", "seal"], [True, False])
    bank = changes["bank"]
    assert (bank.change_point, bank.periods[0].name) == (1963, "1900–1904")
    assert [(s.trend, s.first.time, s.last.time) for s in bank.senses] == [
        ("stable", 1900, 2019),
        ("lost", 1900, 1962),
        ("gained", 1963, 2019),
    ]
    assert (bank.senses[2].share_before, bank.senses[2].share_after) == (0, 0.5)
    assert len(bank.to_frame()) == 3 * 24
    for fields, expected in [
        ({"baseline": 1}, ["stable", "falling", "rising"]),
        ({"q_value": 1}, ["stable"] * 3),
    ]:
        unchanged = type(changes)([replace(bank, **fields)], "year", changes.periods, changes.inventory)
        assert [sense.trend for sense in unchanged["bank"].senses] == expected


def test_usages_give_the_same_result_in_any_order_and_can_be_scored(corpus, records, topics):
    usages = [
        gw.Usage(
            id=str(index),
            lemma=word,
            text=text,
            start=text.index(word),
            end=text.index(word) + 4,
            source={"period": 1 + (year >= 1963)},
        )
        for index, (text, year) in enumerate(record.values() for record in records)
        for word in ("bank", "seal")
        if word in text
    ]
    first, second = (
        gw.detect_change(corpus, usages=items, by="period", method=topics.method()).to_frame()
        for items in (usages, usages[::-1])
    )
    assert first.equals(second)
    assert first.loc[0, ["word", "change_point", "jsd"]].tolist() == ["bank", 2, pytest.approx(0.5**0.5)]
    dataset = gw.evaluation.Dataset(
        "planted", usages, {}, {"bank": 0.7, "seal": 0}, {"bank": True, "seal": True}
    )
    row = gw.evaluation.study_change(dataset, topics.method(), corpus).iloc[0]
    assert (row["score"], row["accuracy"], row["f1"]) == pytest.approx((1, 0.5, 2 / 3))
    with pytest.raises(gw.GraphWsdError, match="no gold change"):
        gw.evaluation.study_change(replace(dataset, graded_change={}, binary_change={}))


def test_a_comparison_names_the_groups_that_differ(topics):
    parts = {"a": ("money", "river"), "b": ("money", "money"), "c": ("river", "river")}
    pairs = [
        (g, text)
        for g, names in parts.items()
        for i, t in enumerate(names)
        for text in topics.texts(t, 30, seed=f"{g}{i}")
    ]
    corpus = gw.Corpus.from_texts([text for _, text in pairs], metadata=[{"genre": g} for g, _ in pairs])
    bank = gw.compare(corpus, words="bank", by="genre", method=topics.method())["bank"]
    assert (bank.changed, bank.differing_groups) == (True, ("b", "c"))
    assert not replace(bank, baseline=1.0).changed


@pytest.mark.parametrize("is_ordered", [True, False])
def test_p_values_are_uniform_when_each_document_keeps_to_one_sense(is_ordered):
    generator, p_values = np.random.default_rng(0), []
    entry = SimpleNamespace(classifier=SimpleNamespace(biases=np.zeros(2)))
    for seed in range(200):
        documents = np.repeat(np.arange(40), generator.geometric(0.15, 40))
        labels, groups = (generator.integers(count, size=40)[documents] for count in (2, 5))
        vectors = generator.normal(size=(40, 6))[documents]
        usages = SimpleNamespace(
            entry=entry, sense_count=2, labels=labels, prototypes=labels, groups=groups, vectors=vectors
        )
        p_values.append(
            run_permutation_test(DocumentTable.build(usages, documents), 5, is_ordered, seed).p_value
        )
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


def test_the_divergence_is_jensen_shannons_unless_categories_are_similar():
    weights = np.array([[6.0, 3, 0], [1, 1, 2]])
    assert compute_divergence(weights, np.eye(3)) == pytest.approx(jensenshannon(*weights, base=2) ** 2)
    assert compute_divergence(weights, np.ones((3, 3))) == pytest.approx(0)


def test_the_baseline_ignores_a_few_words_that_changed():
    scores = dict(zip("abcdefghijklm", [0.1] * 6 + [0.3] * 4 + [0.9] * 3, strict=True))
    requests = [Request(word, gw.corpus.Target((word,)), 50) for word in scores]
    assert measure_baseline(lambda request: scores[request.key], requests, 1) == pytest.approx(0.4)
    assert measure_baseline(lambda request: scores[request.key], requests[:5], 1) == 0


def test_only_the_largest_periods_are_thinned():
    periods = np.repeat([0, 2, 3], [5, 100, 400])
    assert np.bincount(periods[sample_periods_evenly(periods, 65)]).tolist() == [5, 0, 30, 30]


def test_commands_fit_80_columns_with_24_periods(records, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    path = tmp_path / "dated.jsonl"
    path.write_text("\n".join(json.dumps(r | {"period": r["year"] // 5 * 5}) for r in records), "utf-8")
    assert main(["change", str(path), "bank"]) == main(["compare", str(path), "bank", "--by", "period"]) == 0
    output = capsys.readouterr().out
    assert "bank: changed around 1963" in output
    assert max(map(len, output.splitlines())) <= 80
    assert main(["change", str(path), "bank", "--bins", "1900,1960,2020", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["change_point"] == 1960


def test_a_word_class_is_judged_by_the_backgrounds_tagger_as_in_induction(sample):
    records = list(map(json.loads, gw.corpus.sample_path().read_text("utf-8").splitlines()))[::2]
    corpus = gw.Corpus.from_texts(
        [r["text"] for r in records], metadata=[{"year": i % 2} for i in range(len(records))]
    )
    options = {"words": "bank.n", "background": sample}
    expected = gw.induce(corpus, **options)["bank.n"].n_usages
    assert sum(gw.detect_change(corpus, **options)["bank.n"].n_usages.values()) == expected
    assert sum(gw.compare(corpus, by="year", **options)["bank.n"].n_usages.values()) == expected


@pytest.mark.parametrize("command", ["change", "compare"])
def test_a_report_is_written_but_never_over_the_input(command, records, tmp_path):
    path, report = tmp_path / "dated.jsonl", tmp_path / "report.html"
    path.write_text("\n".join(json.dumps(r | {"year": r["year"] // 60}) for r in records), "utf-8")
    arguments = [command, str(path), "bank", "--by", "year", "-m", "context", "--html"]
    assert (main([*arguments, str(path)]), main([*arguments, str(report)])) == (1, 0)
    assert "bank" in report.read_text("utf-8")
