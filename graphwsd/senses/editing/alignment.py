"""Transfer ids and edits to senses that were induced again.

A previous sense is identified by its kept usages, encoded again, so the method and the encoder may differ.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from graphwsd.arrays.dense import unit_rows
from graphwsd.clustering.agglomeration import compute_cluster_similarity
from graphwsd.contexts import Encoder
from graphwsd.corpus import Corpus, Occurrences
from graphwsd.senses.builder import USAGES_PER_SENSE
from graphwsd.senses.classifier import NO_SENSE, Classifier
from graphwsd.senses.description.describer import Describer
from graphwsd.senses.editing import operations
from graphwsd.senses.sense import Sense, WordSenses, format_sense_id, replace_sense_id
from graphwsd.senses.word_sample import WordSample

AlignedEntry = tuple[WordSenses, list[str]]  # an entry, and the warnings about it

_MIN_SIMILARITY = 0.75  # below it, usages went to a new sense only because no better one exists
_MIN_SUBSET_SIMILARITY = 0.85  # higher, since the subset is selected for its similarity
_MIN_OVERLAP = 0.3  # of a previous sense's usages
_MIN_COVERAGE = 0.2  # of a new sense's share, that a previous sense must account for to be its origin


def align_with_previous(
    previous: WordSenses, entry: WordSenses, word: WordSample, corpus: Corpus
) -> AlignedEntry:
    """Return `entry`, which was induced from `word`, with the ids and the edits of `previous`."""
    previous_senses, describer = previous.all_senses, Describer(word, corpus.language, USAGES_PER_SENSE)
    anchors = _encode_kept_usages(previous, previous_senses, word.encoder, corpus)
    labels = entry.classifier.classify(word.vectors)
    overlap = _compute_overlap(anchors, entry, word, labels)
    matches = _match_senses(previous_senses, overlap, np.array([sense.share for sense in entry]))
    entry, successor_ids = _split_shared_senses(entry, matches, anchors, describer, labels)

    # A curated sense is kept even without usages, and a word is never left with dropped senses alone.
    all_dropped = len(entry) == sum(
        len(ids) for index, ids in successor_ids.items() if index >= len(previous)
    )
    warnings = []
    for index, sense in enumerate(previous_senses):
        if ids := successor_ids.get(index):
            entry = _inherit_edits(operations.merge_senses(entry, ids), ids[0], sense)
        elif sense.has_custom_label or sense.is_edited or all_dropped:
            absent = replace(sense, share=0.0, usage_count=0, collocations=[], word_graph=entry.graph)
            entry = operations.add_sense(
                entry, absent, entry.classifier.add_sense(anchors[index], len(entry))
            )
            warnings += [_format_unmatched_warning(sense, anchors[index])] * (index < len(previous))
    for sense in previous.history.dropped:
        entry = operations.remove_sense(entry, sense.id)

    previous_ids, numbers = {sense.id for sense in previous_senses}, count(previous.last_number + 1)
    senses = [
        s if s.id in previous_ids else replace_sense_id(s, format_sense_id(previous.word, next(numbers)))
        for s in entry
    ]
    history = replace(previous.history, last_number=previous.last_number)
    entry = replace(entry, senses=_disambiguate_labels(senses), history=history)
    entry, subsense_warnings = _inherit_subsense_labels(previous, entry, word, corpus)
    return operations.relabel_senses(entry, []), warnings + subsense_warnings


def transfer_entries(
    entries: Sequence[WordSenses], previous_encoder: Encoder, encoder: Encoder, corpus: Corpus
) -> list[AlignedEntry]:
    """Make `entries`, which are not induced again, tag with `encoder`."""
    if not entries or _is_same_encoder(previous_encoder, encoder):
        return [(entry, []) for entry in entries]
    return [_refit_entry(entry, encoder, corpus) for entry in entries]


def _encode_kept_usages(
    entry: WordSenses, senses: list[Sense], encoder: Encoder, corpus: Corpus
) -> list[np.ndarray]:
    """Return the non-zero usage vectors of each of `senses` of `entry`.

    Only sentences were kept. Those that are still in `corpus` get their full context back. A document's index
    changes when a corpus is rebuilt, so they are found by their offset and confirmed by their text.
    """

    usages = [usage for sense in senses for usage in sense.usages]
    starts = [usage.offset + usage.start for usage in usages if usage.offset is not None]
    candidates = corpus.find(entry.target)
    candidates = candidates[np.isin(candidates.compute_spans()[0], starts)]
    indices = {(u.text, u.start): i for i, u in enumerate(candidates.to_usages(entry.word, sentence=True))}
    rows = np.array([indices.get((usage.text, usage.start), -1) for usage in usages], np.int64)

    vectors = np.zeros((len(usages), encoder.dimensions), np.float32)
    if (rows >= 0).any():
        vectors[rows >= 0] = encoder.encode(candidates[rows[rows >= 0]])
    if missing := [usage for usage, row in zip(usages, rows, strict=True) if row < 0]:
        vectors[rows < 0] = encoder.encode(Occurrences.from_usages(missing, corpus.annotator))
    blocks = np.split(vectors, np.cumsum([len(sense.usages) for sense in senses])[:-1])
    return [
        block[block.any(axis=1)] if sense.usages else encoder.encode_words(sense.words)[None]
        for block, sense in zip(blocks, senses, strict=True)
    ]


def _compute_overlap(
    anchors: list[np.ndarray], entry: WordSenses, word: WordSample, labels: np.ndarray
) -> np.ndarray:
    """Return the fraction of each previous sense's usages (rows) that belong to each new sense (columns)."""
    overlap = np.zeros((len(anchors), len(entry)))
    for index, vectors in enumerate(anchors):
        predicted = entry.classifier.classify(vectors)
        for sense in np.unique(predicted[predicted >= 0]):
            if _is_similar(vectors[predicted == sense], word.vectors[labels == sense]):
                overlap[index, sense] = np.mean(predicted == sense)
    return overlap


def _is_similar(vectors: np.ndarray, members: np.ndarray) -> bool:
    """Test whether `vectors` resemble a sense's `members` or, as it may be a mixture, the nearest tenth."""
    nearest = members[np.argsort(-members @ vectors.sum(axis=0))[: max(3, len(members) // 10)]]
    return (
        _compute_similarity(vectors, members) >= _MIN_SIMILARITY
        or _compute_similarity(vectors, nearest) >= _MIN_SUBSET_SIMILARITY
    )


def _compute_similarity(vectors: np.ndarray, others: np.ndarray) -> float:
    if min(len(vectors), len(others)) < 2:  # no pair from which to estimate the noise
        return float(unit_rows(vectors.sum(axis=0)) @ unit_rows(others.sum(axis=0)))
    labels = np.repeat([0, 1], [len(vectors), len(others)])
    return float(
        compute_cluster_similarity(np.vstack([vectors, others]), labels, np.arange(len(labels)))[0, 1]
    )


def _match_senses(previous_senses: list[Sense], overlap: np.ndarray, new_shares: np.ndarray) -> np.ndarray:
    """Return whether each new sense (columns) is, wholly or in part, each previous sense (rows).

    Senses are paired one to one. An edited sense also takes every new sense that derives from it. A curated
    sense that the method has merged with others gets its part back, as do they. A custom label follows only
    senses that hold most of its usages.
    """
    is_edited = np.array([sense.is_edited for sense in previous_senses])[:, None]
    has_custom_label = np.array([sense.has_custom_label for sense in previous_senses])[:, None]
    is_curated = is_edited | has_custom_label
    masses = overlap * np.array([max(sense.share, 1e-3) for sense in previous_senses])[:, None]
    is_origin = (masses > masses.sum(axis=0) / 2) & (masses >= _MIN_COVERAGE * new_shares)
    is_related = is_origin | (overlap >= _MIN_OVERLAP)
    # The successors of an edited sense are merged, so together they must hold the majority.
    held = np.where(is_edited, (overlap * is_related).sum(axis=1, keepdims=True), overlap)
    is_related &= ~has_custom_label | (held > 0.5)

    matches = np.zeros(overlap.shape, bool)
    matches[linear_sum_assignment(masses * is_related, maximize=True)] = True
    matches = is_related & (matches | is_edited)
    is_main = (overlap > 0) & (overlap == overlap.max(axis=1, keepdims=True)) & is_related
    matches |= is_main & is_curated & ~matches.any(axis=1, keepdims=True)
    is_absorbed = (is_main & ~matches.any(axis=1, keepdims=True)) | (is_origin & (overlap >= _MIN_OVERLAP))
    return matches | (is_absorbed & is_related & (matches & is_curated).any(axis=0))


def _split_shared_senses(
    new: WordSenses, matches: np.ndarray, anchors: list[np.ndarray], describer: Describer, labels: np.ndarray
) -> tuple[WordSenses, dict[int, list[str]]]:
    """Split each sense with several matches. Also return the temporary ids of each previous sense's parts."""
    word, entry = (
        describer.word,
        replace(new, senses=[replace_sense_id(sense, str(index)) for index, sense in enumerate(new)]),
    )
    successor_ids: dict[int, list[str]] = {}
    for index in np.flatnonzero(matches.any(axis=0)).tolist():
        candidates, is_member = np.flatnonzero(matches[:, index]), labels == index
        sums = [anchors[i][new.classifier.classify(anchors[i]) == index].sum(axis=0) for i in candidates]
        nearest = np.argmax(word.vectors[is_member] @ unit_rows(np.array(sums)).T, axis=1)
        winners, parts = np.unique(nearest, return_inverse=True)
        ids = [str(index)]
        if len(winners) > 1:
            ids, part_labels = [f"{index}-{part}" for part in winners], np.full(len(word), NO_SENSE)
            part_labels[is_member] = parts
            senses = operations.build_new_senses(entry, describer, part_labels, ids, entry[str(index)])
            entry = operations.split_sense(entry, str(index), senses, word, part_labels)
        for previous_index, successor_id in zip(candidates[winners].tolist(), ids, strict=True):
            successor_ids.setdefault(previous_index, []).append(successor_id)
    return entry, successor_ids


def _inherit_edits(entry: WordSenses, successor_id: str, previous: Sense) -> WordSenses:
    sense = replace(replace_sense_id(entry[successor_id], previous.id), is_edited=previous.is_edited)
    if previous.has_custom_label:
        sense = replace(sense, label=previous.label, label_words=previous.label_words, has_custom_label=True)
    examples = previous.custom_examples
    entry = operations.replace_sense(entry, successor_id, operations.prepend_examples(sense, examples))
    return operations.set_assignments(entry, previous.id, examples)


def _inherit_subsense_labels(
    previous: WordSenses, entry: WordSenses, word: WordSample, corpus: Corpus
) -> AlignedEntry:
    """Give the custom label of each previous sub-sense to the sub-sense that holds most of its usages."""
    renamed = [subsense for sense in previous for subsense in sense.subsenses if subsense.has_custom_label]
    anchors = _encode_kept_usages(previous, renamed, word.encoder, corpus) if renamed else []
    warnings = []
    for subsense, vectors in zip(renamed, anchors, strict=True):
        votes = Counter(zip(*entry.classifier.classify_subsenses(vectors), strict=True))
        (index, subindex), size = votes.most_common(1)[0] if votes else ((NO_SENSE, NO_SENSE), 0)
        successor = entry[index].subsenses[subindex] if subindex >= 0 and 2 * size > len(vectors) else None
        if successor and not successor.has_custom_label:
            labelled = replace(
                successor, label=subsense.label, label_words=subsense.label_words, has_custom_label=True
            )
            entry = operations.replace_sense(entry, successor.id, labelled)
        else:
            warnings.append(
                f"No new sub-sense matches {subsense.id} ({subsense.label}), so its label is not used. "
                "To keep it in any corpus, promote it in the previous inventory."
            )
    return entry, warnings


def _disambiguate_labels(senses: list[Sense]) -> list[Sense]:
    """Append its number to a generated label that equals a custom one."""
    custom = {sense.label for sense in senses if sense.has_custom_label}
    return [
        replace(s, label=f"{s.label} ({s.number})") if s.label in custom and not s.has_custom_label else s
        for s in senses
    ]


def _format_unmatched_warning(sense: Sense, vectors: np.ndarray) -> str:
    effect = (
        "tags from its previous usages" if len(vectors) else "cannot tag, as the corpus has none of its words"
    )
    return f"{sense.id} ({sense.label}) was not found in this corpus. It is kept, and {effect}."


def _is_same_encoder(first: Encoder, second: Encoder) -> bool:
    """Test whether the encoders are equal, apart from which rare words are redacted."""
    a, b = first.to_arrays(), second.to_arrays()
    return a.keys() == b.keys() and all(
        np.array_equal(a[name], b[name]) for name in a.keys() - {"terms", "is_content"}
    )


def _refit_entry(entry: WordSenses, encoder: Encoder, corpus: Corpus) -> AlignedEntry:
    """Fit the classifier again, from the kept usages."""
    senses = entry.all_senses
    leaves = [
        (
            leaf,
            index if index < len(entry) else NO_SENSE,
            subindex if leaf is not sense and index < len(entry) else NO_SENSE,
        )
        for index, sense in enumerate(senses)
        for subindex, leaf in enumerate(sense.subsenses or [sense])
    ]
    anchors = _encode_kept_usages(entry, [leaf for leaf, *_ in leaves], encoder, corpus)
    sizes, indices = np.array([len(vectors) for vectors in anchors]), np.array([leaf[1:] for leaf in leaves])
    fitted = Classifier.fit(np.concatenate(anchors), np.repeat(np.arange(len(leaves)), sizes), len(leaves))
    # Every sense keeps about as many usages, so its prior must come from its share.
    priors = np.array([max(leaf.share, 0.02) for leaf, *_ in leaves]) * max(sizes.sum(), 1) / sizes.clip(1)
    classifier = replace(
        fitted,
        sense_indices=indices[:, 0].copy(),
        subsense_indices=indices[:, 1].copy(),
        biases=fitted.biases + np.log(priors) / 2,
    )
    warnings = [
        _format_unmatched_warning(leaf, vectors)
        for (leaf, index, _), vectors in zip(leaves, anchors, strict=True)
        if index >= 0 and not len(vectors)
    ]
    return replace(entry, classifier=classifier), warnings
