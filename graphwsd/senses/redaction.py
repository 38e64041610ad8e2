"""Keep the words that occur once in a corpus out of an inventory, unless its own usages show them.

A small corpus's vocabulary includes such words, and they may be names or diagnoses from unrelated documents.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from graphwsd.contexts import Encoder
from graphwsd.corpus import fold
from graphwsd.counts import Vocabulary
from graphwsd.graphs import WordGraph
from graphwsd.senses.description.labels import label_senses
from graphwsd.senses.sense import Sense, WordSenses

IMPORTED_METHOD = "sensegram"  # its cue words come from the user's file, and not from the corpus
_PLACEHOLDER = " "  # white space is never a token, so nothing matches it
_WORD = re.compile(r"\w+(?:[-'’.]\w+)*")
_MAX_TERM_LENGTH = 40


def redact_rare_words(
    entries: Sequence[WordSenses], encoder: Encoder, method: str
) -> tuple[list[WordSenses], Encoder]:
    """Remove the words that occur once, and in no kept usage, from the vocabulary, cue words and graphs."""
    vocabulary = encoder.vectors.vocabulary
    rare_rows = [
        row for row in np.flatnonzero(vocabulary.counts == 1) if vocabulary.words[row] != _PLACEHOLDER
    ]
    if not rare_rows:
        return list(entries), encoder
    visible = _collect_visible_words(entries, method == IMPORTED_METHOD)
    hidden = {vocabulary.words[row] for row in rare_rows} - visible
    words = [_PLACEHOLDER if word in hidden else word for word in vocabulary.words]
    is_kept = np.array([word != _PLACEHOLDER for word in words])
    # Numbers are aliases of their shape, such as "0000", so their own counts are unknown.
    aliases = {
        alias: row
        for alias, row in vocabulary.aliases.items()
        if is_kept[row] and (alias in visible or any(map(str.isalpha, alias)))
    }
    form_rows = {form: row for form, row in vocabulary.form_rows.items() if is_kept[row]}
    redacted = Vocabulary(words, vocabulary.counts, vocabulary.is_content & is_kept, aliases, form_rows)
    return [_remove_words(entry, hidden) for entry in entries], encoder.replace_vocabulary(redacted)


def _collect_visible_words(entries: Sequence[WordSenses], include_cue_words: bool) -> set[str]:
    """Return the words of the kept usages, with their prefixes, which include most of their lemmas."""
    senses = _list_senses(entries)
    text = fold(" ".join({usage.text for sense in senses for usage in sense.usages}))
    words = {*_WORD.findall(text), *re.findall(r"\w+", text), *text.split()}
    visible = {word[:end] for word in words for end in range(1, min(len(word), _MAX_TERM_LENGTH) + 1)}
    return visible.union(*(sense.words for sense in senses if include_cue_words))


def _remove_words(entry: WordSenses, hidden: set[str]) -> WordSenses:
    graph = entry.graph
    if hidden.intersection(graph.words):  # the nodes stay, since the clusters depend on their edges
        numbers = count(1)
        graph = WordGraph(
            graph.adjacency, [f"(rare {next(numbers)})" if w in hidden else w for w in graph.words]
        )
    labels = {sense.label for sense in _list_senses([entry])}

    def redact_sense(sense: Sense) -> Sense:
        subsenses = tuple(map(redact_sense, sense.subsenses))
        redacted = replace(
            sense, words=[word for word in sense.words if word not in hidden], word_graph=graph, subsenses=()
        )
        if not sense.has_custom_label and hidden.intersection(sense.label_words):
            label_words = tuple(word for word in sense.label_words if word not in hidden)
            (redacted,) = label_senses([replace(redacted, label_words=label_words)], labels)
            labels.add(redacted.label)
        return replace(redacted, subsenses=subsenses)

    senses = list(map(redact_sense, entry.all_senses))
    history = replace(entry.history, dropped=tuple(senses[len(entry) :]))
    return replace(entry, senses=senses[: len(entry)], graph=graph, history=history)


def _list_senses(entries: Sequence[WordSenses]) -> list[Sense]:
    return [
        sense for entry in entries for parent in entry.all_senses for sense in (parent, *parent.subsenses)
    ]
