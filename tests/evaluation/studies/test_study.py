import json
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import graphwsd as gw
from graphwsd import evaluation as ev
from graphwsd.cli import main
from graphwsd.corpus import Annotator
from graphwsd.errors import InputError, MissingDependencyError
from graphwsd.evaluation.studies.results import compute_bootstrap_intervals
from graphwsd.methods import ChineseWhispers, Curvature, Method
from graphwsd.senses import Discovery

BASELINES = ["all-in-one", "one-per-usage", "random", "most-frequent-sense"]


@dataclass(frozen=True)
class ByLength(Method):
    def discover(self, word, corpus):
        return Discovery(labels=np.array([len(usage.text) % 2 for usage in word.given_usages]))


class NeedsParse(ByLength):
    name = "needs-parse"

    def check_requirements(self, corpus):
        corpus.require("dependencies", "'needs-parse'")


@pytest.fixture(scope="module")
def dataset(sample):
    """Sorted by a label that the ids reveal, and that `ByLength` finds."""
    usages = [*sample.usages("bank"), *sample.usages("crane", 50), *sample.usages("mouse", 40)]
    usages.sort(key=lambda usage: len(usage.text) % 2)
    usages = [replace(usage, id=f"sense{len(usage.text) % 2}-{n}") for n, usage in enumerate(usages)]
    gold = {u.lemma: {v.id: v.id[:6] for v in usages if v.lemma == u.lemma} for u in usages}
    return ev.Dataset("toy", usages, ev.as_key(gold))


@pytest.fixture(scope="module")
def results(dataset, sample):
    return ev.study(dataset, [ByLength(), "curvature", Curvature(threshold=0.4)], sample, seeds=2)


def test_each_method_setting_and_seed_has_a_row_beside_the_baselines(results, dataset):
    labels = ["ByLength", "curvature", "curvature(threshold=0.4)", *BASELINES]
    assert list(zip(results.method, results.seed, strict=True)) == [(m, s) for m in labels for s in (0, 1)]
    first = results[results.seed == 0].set_index("method")
    assert first.ari[["ByLength", "all-in-one", "one-per-usage"]].tolist() == [1, 0, 0]
    assert first.n_senses[BASELINES].tolist() == [1, len(dataset.usages) / 3, 4, 1]
    assert (first.coverage == 1).all()
    assert results[results.method == "random"].ari.nunique() == 2


def test_means_are_plain_and_weighted_and_lie_in_their_intervals(results):
    run = results[(results.method == "random") & (results.seed == 1)]
    lemmas, (row,) = ev.lemma_scores(run), run.itertuples()
    assert row.ari == row.ari_plain == pytest.approx(lemmas.ari.mean())
    assert row.v_measure == pytest.approx(np.average(lemmas.v_measure, weights=lemmas.n_usages))
    assert row.v_measure == row.v_measure_weighted != row.v_measure_plain
    assert row.ari_low < row.ari < row.ari_high


def test_methods_see_shuffled_usages_without_ids_annotated_once(dataset, sample, monkeypatch):
    received, annotated, annotate = [], [], Annotator.annotate

    class Spy(ByLength):
        def discover(self, word, corpus):
            received.append(word.given_usages)
            return super().discover(word, corpus)

    def count_annotations(self, documents, spans=None):
        annotated.extend(spans or [])
        return annotate(self, documents, spans)

    monkeypatch.setattr(Annotator, "annotate", count_annotations)
    table = ev.study(dataset, [Spy(), Spy()], sample, seeds=[3, 4])
    assert table.method.unique()[:2].tolist() == ["Spy", "Spy (2)"]
    assert len(annotated) == len(dataset.usages)
    for usages in received:
        assert all(usage.id.isdigit() and not usage.source for usage in usages)
        for ordered in (usages, sorted(usages, key=lambda usage: int(usage.id))):
            assert np.count_nonzero(np.diff([len(usage.text) % 2 for usage in ordered])) > 5


@pytest.mark.parametrize("method", ["curvature", "usage-graph", "context"])
def test_a_study_scores_as_induce_and_tag_usages_do(dataset, sample, method):
    inventory = gw.induce(sample, usages=dataset.usages, method=method, random_state=3)
    for abstain in (False, True):
        expected = ev.score_lemmas(dataset.gold, inventory.tag_usages(dataset.usages, abstain=abstain))
        scores = ev.lemma_scores(ev.study(dataset, method, sample, seeds=[3], abstain=abstain))
        columns = ["ari", "v_measure", "n_senses", "coverage"]
        assert scores[scores.method == method][columns].to_numpy() == pytest.approx(
            expected[columns].to_numpy()
        )


def test_results_do_not_depend_on_workers(dataset, sample, results, monkeypatch):
    monkeypatch.setattr("graphwsd.evaluation.studies.runner._USAGES_PER_BATCH", 100)
    parallel_results = ev.study(dataset, "curvature", sample, seeds=2, n_jobs=2)
    assert parallel_results.ari.tolist() == results[results.method.isin(parallel_results.method)].ari.tolist()


def test_a_key_file_is_scored_on_the_data_sets_that_it_answers(dataset, sample, tmp_path):
    ev.write_key({"bank": dataset.gold["bank"]}, tmp_path / "mine.key")
    other = ev.Dataset("other", sample.usages("bass", 1), {"bass": {sample.usages("bass")[0].id: "a"}})
    table = ev.study([dataset, other], [str(tmp_path / "mine.key")], sample)
    (row,) = table[table.method == "mine"].itertuples()
    assert (row.dataset, row.coverage) == ("toy", len(dataset.gold["bank"]) / len(dataset.usages))
    with pytest.raises(InputError, match="answers no usage"):
        ev.study(other, tmp_path / "mine.key", sample)


def test_a_missing_parse_is_reported_before_any_model_is_built(dataset, monkeypatch):
    corpus = gw.Corpus.sample()
    monkeypatch.setattr(corpus.store, "get", lambda *_: pytest.fail("built a model"))
    with pytest.raises(MissingDependencyError, match=r"needs-parse.*pipeline="):
        ev.study(dataset, ["curvature", NeedsParse()], corpus)


def test_a_mapping_or_tags_are_scored_as_a_key(dataset, sample):
    mapping = {word: dict(labels) for word, labels in dataset.gold.first_labels.items()}
    weighted = {word: dict(weights) for word, weights in dataset.gold.items()}
    for methods, label in [
        (mapping, "key"),
        (weighted, "key"),
        ([mapping], "key"),
        ({"bank": mapping}, "bank"),
    ]:
        assert ev.study(dataset, methods, sample).loc[0, ["method", "ari"]].tolist() == [label, 1]
    tags = gw.induce(sample, usages=dataset.usages, method=ByLength()).tag_usages(
        dataset.usages, abstain=False
    )
    assert ev.study(dataset, tags, sample).loc[0, ["method", "ari"]].tolist() == ["key", 1]


def test_a_row_says_whether_it_includes_merging(dataset, sample):
    results = ev.study(
        dataset, {"ours": "chinese-whispers", "published": ChineseWhispers(merge=None)}, sample
    )
    assert results.merging.tolist() == [True] + [False] * 5
    summary = ev.summarize(ev.lemma_scores(results))
    for text in (str(summary), summary.to_markdown(), summary.to_latex(columns="ari")):
        assert "ours + merging" in text
        assert "published + merging" not in text


@pytest.mark.parametrize(("method", "n_senses"), [(ev.AllInOne(), 1), (ev.RandomSenses(3), 3)])
def test_baselines_are_ordinary_methods(sample, method, n_senses):
    assert len(gw.induce(sample, "bank", method)["bank"]) == n_senses


def test_the_most_frequent_sense_is_each_words_own():
    key = ev.most_frequent_sense({"a": {"1": "x", "2": "y", "3": "y"}, "b": {"1": "x"}})
    assert key.first_labels == {"a": dict.fromkeys("123", "y"), "b": {"1": "x"}}


@pytest.mark.parametrize("n_lemmas", [8, 30])
def test_the_paired_test_and_the_interval_agree_with_scipy(n_lemmas):
    a, b = np.random.default_rng(1).random((2, n_lemmas)) + np.array([[0.1], [0]])
    tables = [
        pd.DataFrame(
            {"dataset": "d", "method": m, "seed": 0, "lemma": range(n_lemmas), "n_usages": 5, "ari": v}
        )
        for m, v in (("b", b), ("a", a))
    ]
    (row,) = ev.paired_test(pd.concat(tables), "a", "b").itertuples()
    expected = stats.permutation_test((a - b,), np.mean, permutation_type="samples", rng=0)
    assert row.difference == pytest.approx(expected.statistic)
    assert row.p_value == pytest.approx(expected.pvalue, abs=1e-9 if n_lemmas == 8 else 0.02)
    interval = stats.bootstrap((a,), np.mean, method="percentile", rng=0).confidence_interval
    assert compute_bootstrap_intervals(tables[1], ("ari",), "plain")["ari"] == pytest.approx(
        interval, abs=0.01
    )


def test_a_summary_averages_seeds_and_tests_against_the_best(results):
    frame = ev.summarize(results).to_frame().set_index("method")
    assert frame.ari["random"] == pytest.approx(results[results.method == "random"].ari.mean())
    assert np.isnan(frame.p_value["ByLength"])
    assert frame.p_value["random"] == 2 / 2**3


def test_names_stay_text_in_markdown_and_latex(results):
    lemmas = ev.lemma_scores(results).assign(dataset="[a]_b|<i>\n$5 & 10%\\x")
    summary = ev.summarize(lemmas, "ari")
    assert r"| \[a\]\_b\|\<i\> \$5 \& 10%\\x | ByLength " in summary.to_markdown()
    assert (
        r"{[}a{]}\_b\textbar{}\textless{}i\textgreater{} \$5 \& 10\%\textbackslash{}x &" in summary.to_latex()
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d, c: ev.study(d, "curvatur", c), "Choose from.*curvature"),
        (lambda d, c: ev.study(d, [3], c), "methods must contain"),
        (lambda d, c: ev.study([d, d], [], c), "named 'toy'"),
        (lambda d, c: ev.study([], [], c), "datasets is empty"),
        (lambda d, c: ev.study(d, [], ["a text"]), "BackgroundModel"),
        (lambda d, c: ev.study(d, [], c, seeds=0), "seeds"),
        (lambda d, c: ev.summarize(pd.DataFrame({"ari": [1]})), "lemma_scores"),
    ],
)
def test_bad_arguments_name_their_remedy(dataset, sample, call, message):
    with pytest.raises(InputError, match=message):
        call(dataset, sample)


def test_the_command_scores_a_directory_and_reports_skipped_methods(dataset, tmp_path, capsys, monkeypatch):
    for word in ("bank", "crane"):
        rows = [(u.lemma, u.text, u.id[:6]) for u in dataset.usages if u.lemma == word]
        pd.DataFrame(rows, columns=["word", "text", "sense"]).to_csv(tmp_path / f"{word}.csv", index=False)
    monkeypatch.setattr(gw.methods, "named_methods", lambda: {"curvature": Curvature, "parsing": NeedsParse})
    assert main(["evaluate", str(tmp_path), "-b", "sample", "--json"]) == 0
    output = capsys.readouterr()
    assert [(row["dataset"], row["method"]) for row in json.loads(output.out)] == [
        (name, method) for name in ("bank", "crane") for method in ["curvature", *BASELINES]
    ]
    assert "Left out parsing" in output.err
    assert main(["evaluate", str(tmp_path / "bank.csv"), "-m", "curvature", "--markdown"]) == 0
    assert "| bank     | curvature " in capsys.readouterr().out
