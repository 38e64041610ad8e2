"""Results as HTML for notebooks: no scripts, no network, and colours that suit any theme."""

from functools import singledispatch
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np
lazy import pandas as pd
lazy from pandas.api.types import is_numeric_dtype

from graphwsd.corpus import Corpus
from graphwsd.display.palette import assign_branches
from graphwsd.display.rendering import load_template
from graphwsd.display.tagged_text import build_passages, get_sense_index
from graphwsd.evaluation.studies.summary import HEADINGS, Summary
from graphwsd.senses import Inventory, Sense, Tags, WordSenses
from graphwsd.senses.comparison.changes import Changes, WordChange
from graphwsd.senses.comparison.results import Comparison, WordComparison
from graphwsd.similarity.thesaurus import Thesaurus
from graphwsd.similarity.tree import SimilarityTree

MAX_ROWS = 30
MAX_WORDS_AS_CARDS = 3
_MAX_CELL_LENGTH = 160
_DISPLAYED_DOCUMENTS = 5
_FREQUENT_WORDS = 20
_DISPLAYED_ENTRIES = 10
_DISPLAYED_NEIGHBORS = 6


@singledispatch
def render_html(result: Any) -> str:
    """Return `result` as an HTML fragment. An unregistered type shows the head of `to_frame()`."""
    frame = result.to_frame() if hasattr(result, "to_frame") else None
    return load_template("frame").render(
        title=type(result).__name__,
        summary=getattr(result, "headline", ""),
        table=None if frame is None else _format_table(frame),
        text=repr(result),
    )


@render_html.register
def _render_corpus(corpus: Corpus) -> str:
    counts, strings = corpus.lemma_counts, corpus.tokens.strings
    by_frequency = ((strings[lemma], int(counts[lemma])) for lemma in np.argsort(-counts, kind="stable"))
    content = (
        (word, count)
        for word, count in by_frequency
        if count and word.isalpha() and word not in corpus.stop_words
    )
    with corpus.detect_damage():
        sizes = np.diff(corpus.tokens.document_starts[: _DISPLAYED_DOCUMENTS + 1])
        documents = pd.DataFrame(map(corpus.tokens.get_document_metadata, range(len(sizes)))).assign(
            n_tokens=sizes
        )
    return load_template("corpus").render(
        corpus=corpus,
        n_lemmas=int(np.count_nonzero(counts)),
        frequent=list(islice(content, _FREQUENT_WORDS)),
        documents=_format_table(documents),
    )


@render_html.register
def _render_inventory(inventory: Inventory) -> str:
    return load_template("inventory").render(
        inventory=inventory,
        entries=list(islice(inventory.values(), MAX_ROWS)),
        sense_count=sum(map(len, inventory.values())),
        as_cards=len(inventory) <= MAX_WORDS_AS_CARDS,
    )


@render_html.register
def _render_word(entry: WordSenses) -> str:
    return load_template("word").render(entry=entry)


@render_html.register
def _render_sense(sense: Sense) -> str:
    return load_template("sense").render(sense=sense)


@render_html.register
def _render_tags(tags: Tags) -> str:
    displayed = tags[:MAX_ROWS]
    return load_template("tags").render(
        tags=tags,
        passages=build_passages(displayed),
        omitted_count=len(tags) - len(displayed),
        get_sense_index=get_sense_index,
    )


@render_html.register
def _render_thesaurus(thesaurus: Thesaurus) -> str:
    rows = range(0, len(thesaurus), len(thesaurus) // _DISPLAYED_ENTRIES + 1)
    names = map(thesaurus.entries.name, rows)
    entries = [(name, thesaurus.neighbors(name, _DISPLAYED_NEIGHBORS)) for name in names]
    return load_template("thesaurus").render(thesaurus=thesaurus, entries=entries)


@render_html.register
def _render_tree(tree: SimilarityTree) -> str:
    return load_template("tree").render(tree=tree, branches=assign_branches(tree))


@render_html.register
def _render_study(summary: Summary) -> str:
    main_metric = summary.metrics[0]
    datasets = [
        (name, table.astype(object).where(table.notna(), None).to_dict("records"), table[main_metric])
        for name, table in summary.table.assign(method=summary.method_labels).groupby("dataset", sort=False)
    ]
    return load_template("study").render(
        datasets=[
            (name, rows, means.min() if main_metric == "entropy" else means.max())
            for name, rows, means in datasets
        ],
        metrics=summary.metrics,
        notes=summary.notes,
        headings=HEADINGS,
    )


@render_html.register
def _render_ranking(result: Changes | Comparison) -> str:
    return load_template("ranking").render(
        result=result,
        words=list(islice(result.values(), MAX_ROWS)),
        expanded_count=MAX_WORDS_AS_CARDS if len(result) <= MAX_WORDS_AS_CARDS else 0,
    )


@render_html.register
def _render_word_shares(word: WordChange | WordComparison) -> str:
    return load_template("word_shares").render(word=word)


def _format_table(frame: Any) -> dict[str, Any]:
    head = frame.head(MAX_ROWS)
    if any(head.index.names) or not is_numeric_dtype(head.index):
        head = head.reset_index(allow_duplicates=True)
    return {
        "columns": [(_format_cell(name), is_numeric_dtype(dtype)) for name, dtype in head.dtypes.items()],
        "rows": [list(map(_format_cell, row)) for row in head.itertuples(index=False)],
        "n_rows": len(frame),
    }


def _format_cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        text = ", ".join(map(_format_cell, value))
    elif isinstance(value, Real) and not isinstance(value, Integral):
        text = "" if np.isnan(float(value)) else f"{value:.3f}"
    else:
        text = "" if value is None else str(value)
    return text if len(text) <= _MAX_CELL_LENGTH else text[:_MAX_CELL_LENGTH] + "…"
