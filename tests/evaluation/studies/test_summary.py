import numpy as np
import pandas as pd
import pytest

from graphwsd import evaluation as ev
from graphwsd.errors import InputError
from graphwsd.evaluation.studies.results import adjust_p_values


@pytest.fixture(scope="module")
def lemmas():
    """Six lemmas, on each of which the methods rank alike."""
    scores = {
        ("nouns", "a"): 0.5,
        ("nouns", "b"): 0.25,
        ("nouns", "c"): -0.1,
        ("verbs", "a"): 0.1,
        ("verbs", "b"): 0.2,
    }
    constants = {"seed": 0, "n_usages": 5, "n_gold_senses": 2, "n_senses": 2, "coverage": 1, "seconds": 1}
    return pd.DataFrame(
        {"dataset": dataset, "method": method, "lemma": lemma, "ari": ari, "entropy": ari + 1} | constants
        for (dataset, method), ari in scores.items()
        for lemma in range(6)
    )


def test_holm_adjustment_matches_a_worked_example():
    adjusted = adjust_p_values(pd.Series([0.04, np.nan, 0.01, 0.03, 0.6]))
    assert adjusted.tolist() == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.6], nan_ok=True)


def test_p_values_are_corrected_within_each_data_set(lemmas):
    table = ev.summarize(lemmas, "ari").to_frame()
    assert table.p_value.dropna().tolist() == [2 / 64] * 3
    assert table.p_adjusted.dropna().tolist() == [4 / 64, 4 / 64, 2 / 64]
    assert ev.paired_test(lemmas).p_adjusted.tolist() == [6 / 64] * 3 + [2 / 64]


def test_latex_has_the_caption_label_columns_and_best_scores(lemmas):
    summary = ev.summarize(lemmas, ["ari", "entropy"])
    latex = summary.to_latex(caption="50% of a_b", label="tab:a_b", columns=["entropy", "ari", "p_value"])
    lines = latex.splitlines()
    assert (lines[0], lines[-1]) == (r"\begin{table}", r"\end{table}")
    assert lines[2:4] == [r"\caption{50\% of a\_b}", r"\label{tab:a_b}"]
    assert lines[lines.index(r"\toprule") + 1 : lines.index(r"\bottomrule")] == [
        r"Data set & Method & Entropy & ARI & $p$ \\",
        r"\midrule",
        r"nouns & a & 1.500 & \textbf{0.500} &  \\",
        r" & b & 1.250 & 0.250 & 0.062 \\",
        r" & c & \textbf{0.900} & $-$0.100 & 0.062 \\",
        r"\midrule",
        r"verbs & a & \textbf{1.100} & 0.100 & 0.031 \\",
        r" & b & 1.200 & \textbf{0.200} &  \\",
    ]
    assert "Holm" in latex
    assert "bootstrap" not in latex


def test_latex_without_a_caption_is_a_tabular_that_explains_its_intervals(lemmas):
    latex = ev.summarize(lemmas, "ari").to_latex()
    assert latex.startswith(r"\begin{tabular}")
    assert latex.endswith(r"\end{tabular}")
    assert "10,000 bootstrap resamples" in latex


@pytest.mark.parametrize(
    ("options", "message"), [({"columns": ["bcubed"]}, "'bcubed'.*ari"), ({"label": "a}b"}, "label")]
)
def test_invalid_latex_options_are_rejected(lemmas, options, message):
    with pytest.raises(InputError, match=message):
        ev.summarize(lemmas, "ari").to_latex(**options)
