import math
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from graphwsd.errors import InputError
from graphwsd.evaluation import mean_scores, score_keys, score_lemmas, supervised_recall

quick = settings(derandomize=True, deadline=None, max_examples=60)


def build_key(**words):
    return {word: {str(n): label for n, label in enumerate(labels)} for word, labels in words.items()}


def compute_harmonic_mean(a, b):
    return 2 * a * b / (a + b) if a + b else 0


def list_pairs(labels):
    together = {(i, j) for i, j in combinations(range(len(labels)), 2) if labels[i] == labels[j]}
    return together | {(i, i) for i, label in enumerate(labels) if labels.count(label) == 1}


hard_word = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*"wxyz", None])), min_size=1)


@quick
@given(st.dictionaries(st.sampled_from(["bank", "line", "bass"]), hard_word, min_size=1))
def test_hard_metrics_match_sklearn_and_their_definitions(words):
    table = score_lemmas(
        *(build_key(**{w: [p[side] for p in ps] for w, ps in words.items()}) for side in (0, 1))
    )
    for word, both in words.items():
        gold, system, row = [g for g, _ in both], [s or "" for _, s in both], table.loc[word]
        cells = metrics.cluster.contingency_matrix(gold, system)
        precision = np.mean([both.count(each) / system.count(each[1] or "") for each in both])
        recall = np.mean([both.count(each) / gold.count(each[0]) for each in both])
        left = metrics.mutual_info_score(gold, gold) - metrics.mutual_info_score(gold, system)
        in_gold, in_system = list_pairs(gold), list_pairs(system)
        expected = {
            "v_measure": metrics.v_measure_score(gold, system),
            "ari": metrics.adjusted_rand_score(gold, system),
            "paired_f": 2 * len(in_gold & in_system) / (len(in_gold) + len(in_system)),
            "bcubed": compute_harmonic_mean(precision, recall),
            "purity": cells.max(axis=0).sum() / len(gold),
            "entropy": left / math.log(2),
            "coverage": 1 - system.count("") / len(gold),
            "n_senses": len(set(system) - {""}),
        }
        assert row[list(expected)].to_dict() == pytest.approx(expected, abs=1e-9)


def scale_weights(usages):
    return {i: {k: w / (max(ws.values()) or 1) for k, w in ws.items()} for i, ws in usages.items()}


def compute_reference_bcubed(key_usages, other):
    def compute_agreement(usages, i, j):
        a, b = usages.get(i, {}), usages.get(j, {})
        return sum(1 - abs(a[k] - b[k]) for k in a.keys() & b.keys())

    total = 0
    for i in key_usages:
        partners = [j for j in key_usages if j != i and key_usages[i].keys() & key_usages[j].keys()]
        for j in partners:
            if agreement := compute_agreement(key_usages, i, j):
                total += min(agreement, compute_agreement(other, i, j)) / agreement / len(partners)
    return total


def compute_reference_nmi(gold, system):
    ids = sorted(gold | system)

    def build_vectors(usages):
        return [[usages.get(i, {}).get(k, 0) for i in ids] for k in set().union(*usages.values())]

    def compute_entropy_term(count):
        return -count / len(ids) * math.log(count / len(ids)) if count else 0

    def compute_entropy(*columns):
        bins = [[sum(w > k / 10 for k in range(1, 10)) for w in column] for column in columns]
        return sum(map(compute_entropy_term, Counter(zip(*bins, strict=True)).values()))

    def is_eligible(x, y):
        n = Counter((a > 0, b > 0) for a, b in zip(x, y, strict=True))
        return compute_entropy_term(n[1, 1]) + compute_entropy_term(n[0, 0]) >= compute_entropy_term(
            n[1, 0]
        ) + compute_entropy_term(n[0, 1])

    def sum_residuals(xs, ys):
        return sum(
            min(
                (compute_entropy(x, y) - compute_entropy(y) for y in ys if is_eligible(x, y)),
                default=compute_entropy(x),
            )
            for x in xs
        )

    xs, ys = build_vectors(gold), build_vectors(system)
    totals = sum(map(compute_entropy, xs)), sum(map(compute_entropy, ys))
    return (
        (sum(totals) - sum_residuals(xs, ys) - sum_residuals(ys, xs)) / (2 * max(totals))
        if max(totals)
        else math.nan
    )


weights = st.dictionaries(st.sampled_from("abcd"), st.sampled_from([0, 0.5, 1, 3, 7, 10]), min_size=1)
soft_word = st.dictionaries(st.sampled_from("0123456789"), weights, min_size=1)


@quick
@given(st.lists(st.tuples(soft_word, soft_word), min_size=1, max_size=3))
def test_fuzzy_metrics_match_their_definitions(words):
    table = score_lemmas(*({str(n): both[side] for n, both in enumerate(words)} for side in (0, 1)))
    for (gold, system), row in zip(words, table.itertuples(), strict=True):
        gold, system = scale_weights(gold), scale_weights(system)
        assert row.fuzzy_bcubed_precision == pytest.approx(compute_reference_bcubed(gold, system) / len(gold))
        assert row.fuzzy_bcubed_recall == pytest.approx(compute_reference_bcubed(system, gold) / len(gold))
        assert row.fuzzy_nmi == pytest.approx(compute_reference_nmi(gold, system), nan_ok=True, abs=1e-9)


@quick
@given(soft_word, st.text("pqr", min_size=10, max_size=10))
def test_supervised_recall_matches_its_definition(system, senses):
    gold = build_key(w=senses)["w"]
    mapping, test = dict(list(gold.items())[:6]), dict(list(gold.items())[6:])
    counts = defaultdict(Counter)
    for usage, sense in mapping.items():
        for cluster, weight in system.get(usage, {}).items():
            counts[cluster][sense] += weight

    def predict_sense(usage):
        seen = [(counts[k], w) for k, w in system.get(usage, {}).items() if counts[k].total()]
        votes = {sense: sum(w * (row[sense] / row.total()) for row, w in seen) for sense in "pqr"}
        return max(votes, key=votes.get) if any(votes.values()) else None

    expected = np.mean([predict_sense(usage) == sense for usage, sense in test.items()])
    assert supervised_recall({"w": system}, [({"w": mapping}, {"w": test})]) == expected


def test_a_supervised_tie_goes_to_the_first_sense_in_string_order():
    folds = [({"w": {"0": "2", "1": "10"}}, {"w": {"2": "10"}})]
    assert (
        score_keys(build_key(w=["2", "10", "10"]), build_key(w="aaa"), folds=folds)["supervised_recall"] == 1
    )


@pytest.mark.parametrize(("system", "recall"), [("x" * 16 + "y" * 4, 1), ("x" * 20, 0.8), (range(20), 0)])
def test_seeded_folds_never_learn_from_the_usage_they_test(system, recall):
    assert score_keys(build_key(w="a" * 16 + "b" * 4), build_key(w=system))[
        "supervised_recall"
    ] == pytest.approx(recall)


def test_each_metric_is_averaged_as_its_task_did():
    table = score_lemmas(build_key(big="aaabbb", small="aabb"), build_key(big="xxxyyy", small="xxxx"))
    official, plain, weighted = (mean_scores(table, each) for each in ("official", "plain", "weighted"))
    assert (official["v_measure"], plain["v_measure"]) == pytest.approx((0.6, 0.5))
    assert (official["fuzzy_nmi"], weighted["fuzzy_nmi"]) == pytest.approx((0.5, 0.6))
    assert (official["fuzzy_bcubed"], plain["fuzzy_bcubed"]) == pytest.approx(
        (compute_harmonic_mean(1, 2 / 3), 0.75)
    )


def test_repeated_and_unweighted_lines_are_read_as_each_official_scorer_reads_them(tmp_path):
    gold = build_key(w="aabb", absent="ab")
    path = tmp_path / "system.key"
    path.write_text("w 0 x/0.1 y/0.9\nw 1 x\nw 2 y\nw 3 y\nw 3 x/0.2 y\nw 9 x\nw 8\nother 1 x\n")
    last_lines = {"w": build_key(w=[{"x": 1, "y": 9}, "x", "y", ["x", "y"]])["w"] | {"9": "x"}}
    table, scores = score_lemmas(gold, path), score_keys(gold, path)
    assert table.loc["w", "v_measure"] == pytest.approx(1)
    assert table.filter(like="fuzzy").to_numpy() == pytest.approx(
        score_lemmas(gold, last_lines).filter(like="fuzzy").to_numpy()
    )
    assert table.loc["absent", ["fuzzy_nmi", "fuzzy_bcubed", "coverage"]].tolist() == [0, 0, 0]
    assert [scores[name] for name in ("n_missing", "n_extra", "n_repeated", "coverage")] == [2, 2, 1, 4 / 6]


def test_a_lemma_of_fifty_thousand_singletons_is_scored():
    scores = score_keys(build_key(w="ab" * 25_000), build_key(w=range(50_000)))
    assert (scores["purity"], scores["bcubed_recall"]) == pytest.approx((1, 1 / 25_000))


def test_an_empty_gold_key_is_an_error():
    with pytest.raises(InputError, match="no labelled usages"):
        score_keys({}, build_key(w="ab"))
