"""The data of an inventory's report, which `templates/report/entry_view.js` lays out."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from graphwsd.display.concordance import build_example
from graphwsd.display.entry import select_new_usages, summarize_sense
from graphwsd.display.palette import format_count, get_sense_color
from graphwsd.graphs.conversion import get_edge_arrays
from graphwsd.senses import NO_SENSE, Inventory, Sense, WordSenses
from graphwsd.senses.cue_words import assign_cue_words

_DISPLAYED_CUE_COUNT = 20
_SEARCHED_CUE_COUNT = 10
_MAX_EXAMPLES_PER_REPORT = 30_000  # divided among the senses, so that a large report loads quickly
_MIN_EXAMPLES_PER_SENSE = 3


def build_inventory_page(inventory: Inventory) -> dict[str, Any]:
    """Return the variables of `report/page.html`. `details` is lazy."""
    entries = sorted(inventory.values(), key=lambda entry: entry.word.casefold())
    index = list(map(_build_index_record, entries))
    id_count = sum(len(record["ids"]) for record in index)
    example_count = max(_MIN_EXAMPLES_PER_SENSE, _MAX_EXAMPLES_PER_REPORT // max(id_count, 1))
    counts = f"{format_count(sum(map(len, entries)), 'sense')} of {format_count(len(entries), 'word')}"
    return {
        "title": "Word senses",
        "subtitle": f"{counts} · {inventory.method}",
        "overview": None,
        "colors": list(map(get_sense_color, range(max(map(len, entries), default=0)))),
        "index": index,
        "details": (_build_word_record(entry, example_count) for entry in entries),
    }


def build_search_record(word: str, senses: Sequence[Sense]) -> dict[str, Any]:
    """Return what the search and the URL resolver need of a word. The page parses it on load."""
    return {
        "word": word,
        "ids": [sense.id for sense in senses],
        "labels": [sense.label for sense in senses],
        "synonyms": [sense.synonyms for sense in senses],
        "collocations": [[text for text, _ in sense.collocations] for sense in senses],
        "cues": [" ".join(sense.words[:_SEARCHED_CUE_COUNT]) for sense in senses],
        "successors": [],
    }


def _walk_senses(entry: WordSenses) -> Iterator[tuple[str, Sense, Sense]]:
    """Yield the heading of the section, the main sense, and that sense or a sub-sense, in printed order."""
    for heading, senses in entry.sections.items():
        for parent in senses:
            for sense in (parent, *parent.subsenses):
                yield heading, parent, sense


def _build_index_record(entry: WordSenses) -> dict[str, Any]:
    return build_search_record(entry.word, [sense for _, _, sense in _walk_senses(entry)]) | {
        "shares": [round(sense.share, 3) for sense in entry],
        "successors": list(_find_successors(entry).items()),
    }


def _find_successors(entry: WordSenses) -> dict[str, list[str]]:
    """Map each id that an edit removed to the current ids that replace it: none if it was dropped."""
    current = {sense.id: [sense.id] for _, _, sense in _walk_senses(entry)}
    successors: dict[str, list[str]] = {}
    for edit in reversed(entry.history.edits):
        resolved = successors | current
        ids = list(dict.fromkeys(final for after in edit["after"] for final in resolved.get(after, [])))
        successors |= {before: ids for before in edit["before"] if before not in resolved}
    return successors


def _build_word_record(entry: WordSenses, example_count: int) -> dict[str, Any]:
    """Return the data of the word's entry. The page parses it when the word is opened."""
    senses, previous_heading = [], None
    for heading, parent, sense in _walk_senses(entry):
        has_heading = heading != previous_heading and (heading or len(entry.sections) > 1)
        senses.append(
            _build_sense_record(sense, parent, example_count)
            | {"rank": entry.get_index(parent.id), "heading": (heading or "other") if has_heading else ""}
        )
        previous_heading = heading
    record = {"usageCount": entry.n_usages, "note": entry.note, "forms": list(entry.form_counts.items())}
    return record | {"senses": senses} | _build_graph_record(entry)


def _build_sense_record(sense: Sense, parent: Sense, example_count: int) -> dict[str, Any]:
    record = summarize_sense(sense, _DISPLAYED_CUE_COUNT)._asdict()
    del record["cues"]
    examples = select_new_usages(sense, 1, [] if sense is parent else parent.usages[:1])
    return record | {
        "isSubsense": sense is not parent,
        "words": sense.words[:_DISPLAYED_CUE_COUNT],
        "lines": list(map(build_example, sense.usages[:example_count])),
        "exampleIndex": sense.usages.index(examples[0]) if examples else None,
    }


def _build_graph_record(entry: WordSenses) -> dict[str, Any]:
    """Return the subgraph of the displayed cue words, with edges in descending order of weight."""
    graph, assignments = entry.graph, assign_cue_words(entry)
    ranks = [assignments.get(word, (NO_SENSE, _DISPLAYED_CUE_COUNT)) for word in graph.words]
    is_displayed = np.array([rank < _DISPLAYED_CUE_COUNT for _, rank in ranks], bool)
    sources, targets, weights = get_edge_arrays(graph.adjacency)
    edges = np.column_stack([sources, targets])[np.argsort(-weights, kind="stable")]
    return {
        "nodes": [(graph.words[node], ranks[node][0]) for node in np.flatnonzero(is_displayed).tolist()],
        "edges": (is_displayed.cumsum() - 1)[edges[is_displayed[edges].all(axis=1)]].tolist(),
    }
