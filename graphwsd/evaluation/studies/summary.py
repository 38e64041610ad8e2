"""Format a study as a plain-text, Markdown or LaTeX table."""

import math
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

lazy import pandas as pd

from graphwsd.errors import InputError
from graphwsd.evaluation.metrics.scores import OFFICIALLY_WEIGHTED
from graphwsd.evaluation.studies.results import (
    METRICS,
    N_RESAMPLES,
    adjust_p_values,
    average_seeds,
    compute_mean_row,
    run_permutation_test,
)
from graphwsd.notebook import Displayable, Frame
from graphwsd.validation import check_choice

DEFAULT_METRICS = ("ari", "bcubed", "v_measure", "paired_f")
HEADINGS = {
    "dataset": "Data set",
    "method": "Method",
    "ari": "ARI",
    "bcubed": "B-cubed",
    "v_measure": "V-measure",
    "paired_f": "Paired F",
    "fuzzy_bcubed": "Fuzzy B-cubed",
    "fuzzy_nmi": "Fuzzy NMI",
    "supervised_recall": "Supervised recall",
    "purity": "Purity",
    "entropy": "Entropy",
    "interval": "95% CI",
    "p_value": "p",
    "n_lemmas": "Lemmas",
    "n_usages": "Usages",
    "n_senses": "Senses",
    "coverage": "Coverage",
    "seconds": "Seconds",
}
_TEXT_COLUMNS = ("dataset", "method")
_DECIMALS = {"n_lemmas": 0, "n_usages": 0, "n_senses": 1, "seconds": 1}
_WHITESPACE = re.compile(r"[\x00-\x1f\x7f-\x9f\s]+")
_MARKDOWN_ESCAPES = str.maketrans({mark: "\\" + mark for mark in "\\`*_[]<>|$~&"})
# pandas' escape="latex" leaves <, > and |, which print as other glyphs, and a row's leading [ or *.
_LATEX_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
_LATEX_FLOAT_STYLE = r"\smallskip\footnotesize\setlength{\tabcolsep}{4pt}"


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Displayable):
    """A study's mean scores, with a row for each data set and method.

    Attributes:
        table: The scores. `p_value` compares a row with its data set's best on the first metric,
            `p_adjusted` is its Holm correction, and `merging` says whether the method merges clusters.
        metrics: The metrics in `table`.
        average: How lemmas were averaged, as in `mean_scores`.
    """

    table: Frame
    metrics: tuple[str, ...]
    average: str = "official"

    @property
    def method_labels(self) -> pd.Series:
        """Each row's method, followed by "+ merging" if it includes the merging step."""
        labels = self.table["method"].astype(str)
        return labels.mask(self.table["merging"], labels + " + merging")

    @property
    def notes(self) -> str:
        """The explanation of the means, intervals, tests and merging step."""
        return self._build_notes(self._select_columns(None))

    def to_frame(self) -> pd.DataFrame:
        """Return a copy of `table`."""
        return self.table.copy()

    def to_markdown(self, columns: str | Iterable[str] | None = None) -> str:
        """Return a Markdown table, followed by its notes. `columns` is as in `to_latex`."""
        columns = self._select_columns(columns)
        header, *rows = _pad_cells(self._format_cells(columns, _MARKDOWN_ESCAPES))
        rule = [
            "-" * max(len(cell) - 1, 1) + ("-" if column in _TEXT_COLUMNS else ":")
            for column, cell in zip(columns, header, strict=True)
        ]
        lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
        return "\n".join([*lines, "", self._build_notes(columns)])

    def to_latex(
        self, caption: str | None = None, label: str | None = None, columns: str | Iterable[str] | None = None
    ) -> str:
        """Return a LaTeX table with the best scores in bold and a note that explains it. It needs booktabs.

        Args:
            caption: Plain text, which is escaped. With a caption or a label, the result is a `table`
                float; otherwise it is a bare `tabular`.
            label: The name for `\\ref`.
            columns: The columns after the method, in order: any of `metrics`, "interval" and "p_value"
                (of the first metric), "n_lemmas", "n_usages", "n_senses", "coverage" and "seconds". The
                data set comes first if there are several, or if "dataset" is listed.

        Raises:
            InputError: A column is unknown, or `label` has a character that LaTeX does not allow there.
        """
        if label is not None and re.search(r"[\\{}%#~$&^\n]", label):
            raise InputError(f"label must not contain any of \\{{}}%#~$&^, got {label!r}.")
        if columns is None:  # those that fit a page
            omitted = ["seconds", "coverage"] if (self.table["coverage"] == 1).all() else ["seconds"]
            columns = [column for column in self._select_columns(None) if column not in omitted]
        columns = self._select_columns(columns)
        is_float = bool(caption or label)
        latex = (
            self._format_latex_cells(columns)
            .style.hide(axis="index")
            .to_latex(
                column_format="".join("l" if column in _TEXT_COLUMNS else "r" for column in columns),
                hrules=True,
                caption=_escape_text(caption or " ", _LATEX_ESCAPES) if is_float else None,
                position_float="centering" if is_float else None,
            )
        )
        # The note spans the table, whose width in em is estimated low so that the note does not stretch it.
        width = sum(0.43 * len(cell) + 0.7 for cell in _pad_cells(self._format_cells(columns, {}))[0])
        note = _escape_text(f"Bold: best on its data set. {self._build_notes(columns)}", _LATEX_ESCAPES)
        footer = rf"\multicolumn{{{len(columns)}}}{{p{{{width:.0f}em}}}}{{\scriptsize {note}}} \\"
        preamble = f"\\label{{{label}}}\n" * bool(label) + f"{_LATEX_FLOAT_STYLE}\n" * is_float
        latex = latex.replace(r"\begin{tabular}", preamble + r"\begin{tabular}")
        return latex.replace("\\bottomrule\n", f"\\bottomrule\n{footer}\n").rstrip()

    def __repr__(self) -> str:
        rows = _pad_cells(self._format_cells(self._select_columns(None), {}))
        return "\n".join([*("  ".join(row).rstrip() for row in rows), "", textwrap.fill(self.notes, 100)])

    def _select_columns(self, columns: str | Iterable[str] | None) -> list[str]:
        if columns is None:
            first, *others = self.metrics
            columns = ["dataset", first, "interval", "p_value", *others, "n_senses", "coverage", "seconds"]
        columns = [columns] if isinstance(columns, str) else list(columns)
        for column in columns:
            check_choice("column", column, [c for c in HEADINGS if c in self.metrics or c not in METRICS])
        has_dataset = "dataset" in columns or self.table["dataset"].nunique() > 1
        return list(dict.fromkeys([*["dataset"] * has_dataset, "method", *columns]))

    def _format_cells(self, columns: list[str], escapes: dict[int, str]) -> pd.DataFrame:
        table = self.table.assign(method=self.method_labels, p_value=self.table["p_adjusted"])
        cells = {}
        for column in columns:
            if column in _TEXT_COLUMNS:
                cells[column] = [_escape_text(name, escapes) for name in table[column]]
            elif column == "interval":
                bounds = table[[f"{self.metrics[0]}_low", f"{self.metrics[0]}_high"]].to_numpy()
                cells[column] = ["" if math.isnan(a) else f"[{a:z.3f}, {b:z.3f}]" for a, b in bounds]
            else:
                cells[column] = [_format_number(value, column) for value in table[column]]
        return pd.DataFrame(cells, index=table.index)

    def _format_latex_cells(self, columns: list[str]) -> pd.DataFrame:
        cells, datasets = self._format_cells(columns, _LATEX_ESCAPES), self.table["dataset"]
        for column in cells.columns.difference(_TEXT_COLUMNS):
            cells[column] = cells[column].str.replace("-", "$-$").str.replace("<", "$<$")
        for metric in cells.columns.intersection(self.metrics):
            scores = self.table[metric].round(3)
            best = scores.groupby(datasets).transform("min" if metric == "entropy" else "max")
            cells[metric] = cells[metric].mask(scores == best, r"\textbf{" + cells[metric] + "}")
        if "dataset" in cells:
            cells["dataset"] = ("\\midrule\n" + cells["dataset"]).mask(datasets.duplicated(), "")
            cells.iloc[0, 0] = cells.iloc[0, 0].removeprefix("\\midrule\n")
        return cells.rename(columns=HEADINGS | {"p_value": "$p$", "interval": r"95\% CI"})

    def _build_notes(self, columns: list[str]) -> str:
        metric = HEADINGS[self.metrics[0]]
        weighted = {"weighted": METRICS, "official": OFFICIALLY_WEIGHTED}.get(self.average, ())
        names = ", ".join(HEADINGS[column] for column in columns if column in weighted)
        weighting = f" ({names}: weighted by usages)" if names else ""
        notes = [f"Scores are means over seeds, then over lemmas{weighting}."]
        if "interval" in columns:
            notes += [f"CI: percentile interval of {metric}, {N_RESAMPLES:,} bootstrap resamples of lemmas."]
        if "p_value" in columns:
            notes.append(
                f"p: two-sided paired permutation test over lemmas against the best {metric}, with Holm's "
                "correction for multiple comparisons within a data set."
            )
        if self.table["merging"].any():
            notes.append("+ merging: the clustering is followed by graphwsd's merging of similar clusters.")
        return " ".join(notes)


def summarize(
    results: pd.DataFrame, metrics: str | Iterable[str] = DEFAULT_METRICS, average: str = "official"
) -> Summary:
    """Average a study over the seeds and then over the lemmas, and test each method against the best.

    Args:
        results: The result of `study` or of `lemma_scores`.
        metrics: The metrics to report. The first one is tested.
        average: As in `mean_scores`.

    Returns:
        A row for each data set and method.
    """
    metrics = (metrics,) if isinstance(metrics, str) else tuple(metrics)
    if not metrics:
        raise InputError(f"metrics is empty. Choose from: {', '.join(METRICS)}.")
    for metric in metrics:
        check_choice("metric", metric, METRICS)
    first, rows = metrics[0], []
    for dataset, tables in average_seeds(results).items():
        means = {method: compute_mean_row(table, metrics, average) for method, table in tables.items()}
        scores = pd.Series({method: row[first] for method, row in means.items()})
        best = (-scores if first == "entropy" else scores).fillna(-math.inf).idxmax()
        for method, table in tables.items():
            merging = "merging" in table and bool(table["merging"].any())
            row = {"dataset": dataset, "method": method, "merging": merging, **means[method]}
            _, p_value = run_permutation_test(table, tables[best], first, average)
            rows.append(row | {"p_value": math.nan if method == best else p_value})
    summary = pd.DataFrame(rows)
    summary["p_adjusted"] = summary.groupby("dataset")["p_value"].transform(adjust_p_values)
    return Summary(summary, metrics, average)


def _escape_text(text: object, escapes: dict[int, str]) -> str:
    return _WHITESPACE.sub(" ", str(text)).translate(escapes)


def _format_number(value: float, column: str) -> str:
    if column == "p_value" and value < 0.001:
        return "<0.001"
    return "" if math.isnan(value) else f"{value:z.{_DECIMALS.get(column, 3)}f}"


def _pad_cells(cells: pd.DataFrame) -> list[tuple[str, ...]]:
    """Return the header and the rows, padded to their columns' widths."""
    columns = []
    for name in cells:
        column = [HEADINGS[name], *cells[name]]
        width = max(map(len, column))
        columns.append([cell.ljust(width) if name in _TEXT_COLUMNS else cell.rjust(width) for cell in column])
    return list(zip(*columns, strict=True))
