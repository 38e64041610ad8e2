"""Distinct labels for the senses of one word."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace

from graphwsd.senses.sense import Sense

LABEL_WORDS = 3


def label_senses(senses: Sequence[Sense], used_labels: Set[str] = frozenset()) -> list[Sense]:
    """Return `senses` and their sub-senses with labels that differ from each other and from `used_labels`.

    A label is the sense's phrase, or the first of its `label_words` and then of its cue words, with any
    collocations among them in parentheses. A word goes to the sibling that ranks it highest. Custom labels
    stay.
    """
    used = {
        *used_labels,
        *(s.label for sense in senses for s in (sense, *sense.subsenses) if s.has_custom_label),
    }
    return [
        replace(sense, subsenses=tuple(_label_siblings(sense.subsenses, used)))
        for sense in _label_siblings(senses, used)
    ]


def is_combining_form(phrase: str) -> bool:
    """Return whether `phrase` is one end of hyphenated words, such as "post-" or "-scale"."""
    return phrase != phrase.strip("-")


def _label_siblings(senses: Sequence[Sense], used: set[str]) -> list[Sense]:
    """Label `senses`, and add their labels to `used`."""
    candidates = [[] if s.has_custom_label else _list_candidates(s) for s in senses]
    phrase_counts, labelled = Counter(sense.phrase for sense in senses), []
    for number, (sense, words) in enumerate(zip(senses, _select_words(candidates), strict=True), 1):
        if not sense.has_custom_label:
            label = _format_label(sense, words)
            if sense.phrase:
                is_bare = is_combining_form(sense.phrase) or (sense.kind == "name" and sense.phrase.isalpha())
                is_distinctive = not is_bare and phrase_counts[sense.phrase] == 1 and sense.phrase not in used
                label = sense.phrase if is_distinctive else f"{sense.phrase} ({label or number})"
            elif label in used and (spare := next((word for word in sense.words if word not in words), None)):
                words = [*words[: LABEL_WORDS - 1], spare]
                label = _format_label(sense, words)
            while not label or label in used:
                label = f"{label} ({number})" if label else f"unlabelled-{number}"
            used.add(label)
            sense = replace(sense, label=label, label_words=tuple(words))
        labelled.append(sense)
    return labelled


def _format_label(sense: Sense, words: list[str]) -> str:
    """Return `words` as in "pond, water (hot springs)". The names of a group of names are a plain list."""
    collocations = dict(sense.collocations) if sense.kind == "word" else {}
    inner = ", ".join(word for word in words if word in collocations)
    outer = ", ".join(word for word in words if word not in collocations)
    return f"{outer} ({inner})" if outer and inner else outer or inner


def _list_candidates(sense: Sense) -> list[str]:
    preferred = {word.casefold() for word in sense.label_words}
    return [*dict.fromkeys(sense.label_words), *(word for word in sense.words if word not in preferred)]


def _select_words(candidates: list[list[str]]) -> list[list[str]]:
    labels: list[list[str]] = [[] for _ in candidates]
    used = set()
    for rank in range(max(map(len, candidates), default=0)):
        for words, label in zip(candidates, labels, strict=True):
            if rank < len(words) and len(label) < LABEL_WORDS and words[rank] not in used:
                label.append(words[rank])
                used.add(words[rank])
    return labels
