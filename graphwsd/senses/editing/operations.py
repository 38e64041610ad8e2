"""The steps of edits. Each returns a new entry whose senses, prototypes and assignments agree."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, repeat, zip_longest
from operator import attrgetter

import numpy as np

from graphwsd.arrays.dense import sum_by_label
from graphwsd.corpus import Usage
from graphwsd.corpus.usage import compute_fingerprints
from graphwsd.senses.builder import attach_graph, draft_sense
from graphwsd.senses.classifier import NO_SENSE, Classifier
from graphwsd.senses.cue_words import build_cue_graph
from graphwsd.senses.description.describer import MIN_CLASS_SHARE, Describer
from graphwsd.senses.description.labels import label_senses
from graphwsd.senses.description.patterns import MIN_PHRASE_SHARE, N_COLLOCATIONS
from graphwsd.senses.description.synonyms import N_SYNONYMS
from graphwsd.senses.sense import Assignments, Sense, WordSenses, apportion, format_subsense_id
from graphwsd.senses.word_sample import WordSample

_MIN_SHARE = 1e-12


def replace_sense(entry: WordSenses, sense_id: str, sense: Sense) -> WordSenses:
    """Put `sense` at the index of the sense or sub-sense `sense_id`."""

    def replace_among(senses: Iterable[Sense]) -> list[Sense]:
        return [
            sense if s.id == sense_id else replace(s, subsenses=tuple(replace_among(s.subsenses)))
            for s in senses
        ]

    return replace(entry, senses=replace_among(entry))


def resize_sense(sense: Sense, share: float, usage_count: int) -> Sense:
    """Return `sense` with `share` and `usage_count`, which its sub-senses divide as before."""
    sizes = np.array([max(subsense.share, _MIN_SHARE) for subsense in sense.subsenses])
    counts = (
        [s.usage_count for s in sense.subsenses]
        if usage_count == sense.usage_count
        else apportion(usage_count, sizes)
    )
    subsenses = map(
        resize_sense, sense.subsenses, (share * sizes / sizes.sum()).tolist(), counts, strict=True
    )
    return replace(sense, share=share, usage_count=usage_count, subsenses=tuple(subsenses))


def normalize_weights(usages: Sequence[Usage], usage_weights: Mapping[Usage, float]) -> np.ndarray:
    """Return the fraction of a sample that each of `usages` represents. See `Sense.usage_weights`."""
    weights = np.array([usage_weights.get(usage, 1) for usage in usages]) + 1e-9
    return weights / weights.sum()


def pool_weights(senses: Iterable[Sense]) -> dict[Usage, float]:
    """Return weights under which the usages of different senses can be mixed."""
    weights: dict[Usage, float] = {}
    for sense in senses:
        shares = max(sense.share, _MIN_SHARE) * normalize_weights(sense.usages, sense.usage_weights)
        weights.update(zip(sense.usages, shares.tolist(), strict=True))
        weights.update(dict.fromkeys(sense.custom_examples, 0))
    return weights


def prepend_examples(sense: Sense, examples: list[Usage]) -> Sense:
    """Make the user's `examples` the first usages of `sense`."""
    usages = examples + [usage for usage in sense.usages if usage not in examples]
    return replace(sense, usages=usages, usage_weights={**sense.usage_weights, **dict.fromkeys(examples, 0)})


def merge_senses(entry: WordSenses, ids: Sequence[str], label: str | None = None) -> WordSenses:
    """Merge senses under the first id and any `label`. They, or their sub-senses, become its sub-senses."""
    if len(ids) == 1:
        return entry
    parts = [entry[sense_id] for sense_id in ids]
    merged = replace(_combine_senses(parts), id=ids[0], is_edited=parts[0].is_edited)
    if label is not None:
        merged = replace(merged, label=label, label_words=(label,), has_custom_label=True)
    used_ids = {s.id for s in parts[0].subsenses}.union(*(edit["before"] for edit in entry.history.edits))
    new_ids = (i for i in map(format_subsense_id, repeat(ids[0]), count()) if i not in used_ids)
    leaves = [leaf for part in parts for leaf in part.subsenses or [part]]
    successors = {leaf.id: leaf.id if leaf in parts[0].subsenses else next(new_ids) for leaf in leaves}
    merged = replace(merged, subsenses=tuple(replace(leaf, id=successors[leaf.id]) for leaf in leaves))
    senses = [merged, *(sense for sense in entry if sense.id not in ids)]
    entry = _reorder_senses(entry, senses, dict.fromkeys(ids, ids[0]) | successors)
    return relabel_senses(entry, [] if merged.label else ids[:1])


def promote_subsenses(entry: WordSenses, parent: Sense, new_ids: Mapping[str, str]) -> WordSenses:
    """Make sub-senses of `parent` main senses. `new_ids` maps their ids to new ones. Any others stay."""
    senses = [replace(s, id=new_ids[s.id], is_edited=True) for s in parent.subsenses if s.id in new_ids]
    if siblings := tuple(s for s in parent.subsenses if s.id not in new_ids):
        remainder = replace(_combine_senses(siblings), id=parent.id, subsenses=siblings, is_edited=True)
        if parent.has_custom_label:
            remainder = replace(
                remainder, label=parent.label, label_words=parent.label_words, has_custom_label=True
            )
        moved = {usage for sense in senses for usage in sense.usages}
        senses.append(prepend_examples(remainder, [u for u in parent.custom_examples if u not in moved]))
    others = [sense for sense in entry if sense.id != parent.id]
    successors = {parent.id: senses[-1].id, **new_ids}  # for a prototype of the user's example
    entry = _reorder_senses(clear_assignments(entry, entry.get_index(parent.id)), senses + others, successors)
    for sense in senses:
        entry = set_assignments(entry, sense.id, sense.usages)
    return entry


def remove_sense(entry: WordSenses, sense_id: str) -> WordSenses:
    """Remove a sense. Its prototypes are kept, so that its usages do not go to another sense."""
    return _reorder_senses(entry, [sense for sense in entry if sense.id != sense_id])


def build_new_senses(
    entry: WordSenses, describer: Describer, labels: np.ndarray, ids: Sequence[str], parent: Sense
) -> list[Sense]:
    """Return a sense for each of `ids`, given their `labels`. They divide the share and count of `parent`."""
    word, is_labelled = describer.word, labels >= 0
    weights = (
        np.ones(len(word))
        if word.given_usages is None
        else normalize_weights(word.given_usages, parent.usage_weights)
    )
    masses = np.bincount(labels[is_labelled], weights[is_labelled], len(ids)) + _MIN_SHARE
    drafts = map(
        draft_sense,
        ids,
        parent.share * masses / masses.sum(),
        apportion(parent.usage_count, masses),
        strict=False,
    )
    senses = describer.describe(list(drafts), labels, np.full(len(word), NO_SENSE))
    senses = [replace(s, word_graph=entry.graph, usage_weights=parent.usage_weights) for s in senses]
    return label_senses(senses, _collect_labels(sense for sense in entry if sense.id != parent.id))


def split_sense(
    entry: WordSenses, sense_id: str, parts: list[Sense], word: WordSample, labels: np.ndarray
) -> WordSenses:
    """Replace a sense by `parts`. `labels` holds the part of each usage in `word`, or NO_SENSE."""
    index, is_usable = entry.get_index(sense_id), (labels >= 0) & word.has_evidence
    classifier = entry.classifier.split_sense(index, word.vectors[is_usable], labels[is_usable] + len(entry))
    entry = replace(clear_assignments(entry, index), senses=[*entry, *parts], classifier=classifier)
    for label, part in enumerate(parts):
        usages = word.get_usages(np.flatnonzero(labels == label)) if word.given_usages else []
        entry = set_assignments(entry, part.id, usages + part.usages)
    return remove_sense(entry, sense_id)


def add_sense(entry: WordSenses, sense: Sense, classifier: Classifier) -> WordSenses:
    """Add `sense`, the last sense of `classifier`, without its sub-senses, which have no prototypes."""
    assignments = Assignments(entry.assignments.fingerprints, entry.assignments.senses)
    entry = replace(
        entry, senses=[*entry, replace(sense, subsenses=())], classifier=classifier, assignments=assignments
    )
    return _reorder_senses(set_assignments(entry, sense.id, sense.usages), entry.senses)


def remove_usages(entry: WordSenses, sense_id: str, usages: Collection[Usage], fraction: float) -> WordSenses:
    """Remove `usages` from a sense and its sub-senses, and `fraction` of its share and count."""

    def filter_usages(sense: Sense) -> Sense:
        remaining = [usage for usage in sense.usages if usage not in usages] or sense.usages[:1]
        return replace(sense, usages=remaining, subsenses=tuple(map(filter_usages, sense.subsenses)))

    sense = filter_usages(entry[sense_id])
    sense = resize_sense(sense, sense.share * (1 - fraction), round(sense.usage_count * (1 - fraction)))
    entry = replace_sense(clear_assignments(entry, entry.get_index(sense_id)), sense_id, sense)
    return set_assignments(entry, sense_id, [usage for usage in sense.usages if usage not in usages])


def label_usages(entry: WordSenses, word: WordSample) -> tuple[np.ndarray, np.ndarray]:
    """Return the sense index and the sub-sense index of each usage. A given usage keeps its assignment."""
    stored, assigned, is_stored = entry.assignments, np.full(len(word), NO_SENSE), np.zeros(len(word), bool)
    if word.given_usages:
        fingerprints = compute_fingerprints(word.given_usages)
        is_stored = np.isin(fingerprints, stored.fingerprints)
        assigned[is_stored] = stored.senses[np.searchsorted(stored.fingerprints, fingerprints[is_stored])]
    labels, sublabels = entry.classifier.classify_subsenses(word.vectors, assigned)
    return np.where(is_stored, assigned, labels), sublabels


def recompute_descriptions(
    entry: WordSenses, describer: Describer, ids: Collection[str], resize: bool
) -> WordSenses:
    """Describe the senses `ids` by the usages that the classifier gives them. Labels stay.

    With `resize`, the share of each sense is also divided anew among its sub-senses.
    """
    labels, sublabels = label_usages(entry, describer.word)
    drafts = []
    for index, sense in enumerate(entry):
        sizes = np.bincount(sublabels[labels == index] + 1, minlength=len(sense.subsenses) + 1)[1:]
        if resize and sense.id in ids and sizes.any():
            draft = draft_sense(sense.id, sense.share, sense.usage_count, sizes).subsenses
            pairs = zip(sense.subsenses, draft, strict=True)
            sense = replace(sense, subsenses=tuple(resize_sense(s, d.share, d.usage_count) for s, d in pairs))
        drafts.append(sense)

    def clear_description(sense: Sense) -> Sense:
        subsenses = tuple(map(clear_description, sense.subsenses))
        return replace(sense, words=[], stability=None, usage_weights={}, subsenses=subsenses)

    def restore_edits(old: Sense, new: Sense) -> Sense:
        if not new.usages:
            return old
        subsenses = tuple(
            s
            for s in map(restore_edits, old.subsenses, new.subsenses, strict=True)
            if s.share or s.has_custom_label
        )
        label_words = old.label_words if old.has_custom_label else new.label_words
        return prepend_examples(
            replace(new, subsenses=subsenses, label_words=label_words), old.custom_examples
        )

    described = describer.describe(list(map(clear_description, drafts)), labels, sublabels)
    senses = [
        restore_edits(old, new) if old.id in ids else old for old, new in zip(drafts, described, strict=True)
    ]
    entry = _reorder_senses(entry, senses)
    for sense_id in ids:
        entry = set_assignments(entry, sense_id, entry[sense_id].usages)
    return entry


def relabel_senses(entry: WordSenses, ids: Collection[str]) -> WordSenses:
    """Generate the labels of the senses `ids` again, and of any sub-sense that repeats a sense's label."""
    used = _collect_labels(sense for sense in entry if sense.id not in ids)
    for sense in label_senses([entry[sense_id] for sense_id in ids], used):
        entry = replace_sense(entry, sense.id, sense)
    main_labels = {sense.label for sense in entry}
    for subsense in [s for sense in entry for s in sense.subsenses if s.label in main_labels]:
        (relabelled,) = label_senses(
            [replace(subsense, has_custom_label=False, label_words=())], _collect_labels(entry)
        )
        entry = replace_sense(entry, subsense.id, relabelled)
    return entry


def set_assignments(entry: WordSenses, sense_id: str, usages: Sequence[Usage]) -> WordSenses:
    """Make `tag_usages` give `usages` the sense `sense_id`."""
    stored = entry.assignments
    fingerprints = np.concatenate([compute_fingerprints(usages), stored.fingerprints])
    senses = np.concatenate([np.full(len(usages), entry.get_index(sense_id)), stored.senses])
    fingerprints, first = np.unique(fingerprints, return_index=True)
    if np.array_equal(senses[first], stored.senses):
        return entry
    return replace(entry, assignments=Assignments(fingerprints, senses[first]))


def clear_assignments(entry: WordSenses, sense_index: int) -> WordSenses:
    """Leave the usages of one sense to the prototypes when they are tagged."""
    stored, is_other = entry.assignments, entry.assignments.senses != sense_index
    return replace(entry, assignments=Assignments(stored.fingerprints[is_other], stored.senses[is_other]))


def rebuild_graph(entry: WordSenses, word: WordSample) -> WordSenses:
    """Replace the graph by one of the cue words, if it has no word of some sense."""
    if all(any(term in entry.graph for term in sense.words) for sense in entry):
        return entry
    graph = build_cue_graph(word, [sense.words for sense in entry])
    return replace(entry, graph=graph, senses=[attach_graph(sense, graph) for sense in entry])


def _combine_senses(senses: Iterable[Sense]) -> Sense:
    """Return the union of `senses`, under the label of the largest unless that is a phrase of only a part."""
    parts = sorted(senses, key=lambda sense: -sense.share)
    weights = np.array([max(part.share, _MIN_SHARE) for part in parts])

    def find_dominant[Value](name: str, min_share: float, default: Value) -> Value:
        values = list(map(attrgetter(name), parts))
        shares = [weights[[other == value for other in values]].sum() / weights.sum() for value in values]
        return values[np.argmax(shares)] if max(shares) >= min_share else default

    phrase, kind = find_dominant("phrase", MIN_PHRASE_SHARE, None), find_dominant("kind", 0.5, "word")
    stabilities = [part.stability for part in parts if part.stability is not None]
    return replace(
        parts[0],
        label=parts[0].label if phrase == parts[0].phrase or parts[0].has_custom_label else "",
        pos=find_dominant("pos", MIN_CLASS_SHARE, None),
        kind="word" if kind == "phrase" and not phrase else kind,  # type: ignore[arg-type]
        phrase=phrase,
        words=_interleave(part.words for part in parts),
        synonyms=_interleave(part.synonyms for part in parts)[:N_SYNONYMS],
        collocations=sum((Counter(dict(part.collocations)) for part in parts), Counter()).most_common(
            N_COLLOCATIONS
        ),
        stability=round(float(np.average(stabilities, weights=weights)), 3)
        if len(stabilities) == len(parts)
        else None,
        share=sum(part.share for part in parts),
        usage_count=sum(part.usage_count for part in parts),
        usages=_interleave(part.usages for part in parts),
        usage_weights=pool_weights(parts),
    )


def _reorder_senses(entry: WordSenses, senses: list[Sense], successors: Mapping[str, str] = {}) -> WordSenses:
    """Set `senses`, largest first. `successors` maps the ids of current senses and sub-senses to new ones."""

    def normalize_sense(sense: Sense) -> Sense:
        subsenses = sorted(sense.subsenses, key=lambda s: -s.share) if len(sense.subsenses) > 1 else []
        share = sense.share / total if total else 1 / len(senses)
        return resize_sense(replace(sense, subsenses=tuple(subsenses)), share, sense.usage_count)

    total = sum(sense.share for sense in senses)
    senses = sorted(map(normalize_sense, senses), key=lambda sense: -sense.share)
    indices = {
        sense.id: (index, subindex)
        for index, parent in enumerate(senses)
        for subindex, sense in enumerate((parent, *parent.subsenses), NO_SENSE)
    }

    def locate_successor(index: int, subindex: int = NO_SENSE) -> tuple[int, int]:
        if index == NO_SENSE:
            return NO_SENSE, NO_SENSE
        ids = [entry[index].subsenses[subindex].id] if subindex >= 0 else []
        ids = [successors.get(sense_id, sense_id) for sense_id in (*ids, entry[index].id)]
        return next((indices[sense_id] for sense_id in ids if sense_id in indices), (NO_SENSE, NO_SENSE))

    classifier = entry.classifier
    located = np.array(
        list(map(locate_successor, classifier.sense_indices, classifier.subsense_indices, strict=True))
    )
    # The last item maps NO_SENSE to itself.
    new_indices = np.array([*(locate_successor(index)[0] for index in range(len(entry))), NO_SENSE])
    stored, memberships = entry.assignments, entry.assignments.memberships
    if memberships.size:
        memberships = sum_by_label(memberships.T, new_indices[:-1], len(senses)).T
    return replace(
        entry,
        senses=senses,
        classifier=replace(
            classifier, sense_indices=located[:, 0].copy(), subsense_indices=located[:, 1].copy()
        ),
        assignments=Assignments(stored.fingerprints, new_indices[stored.senses], memberships),
    )


def _collect_labels(senses: Iterable[Sense]) -> set[str]:
    return {sense.label for parent in senses for sense in (parent, *parent.subsenses)}


def _interleave[Item](lists: Iterable[list[Item]]) -> list[Item]:
    return [item for item in dict.fromkeys(chain.from_iterable(zip_longest(*lists))) if item is not None]
