"""Turn a method's `Discovery` into described senses with a classifier."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from graphwsd.arrays.dense import unit_rows
from graphwsd.contexts import NeuralEncoder
from graphwsd.contexts.reliability import estimate_reliability
from graphwsd.corpus.usage import compute_fingerprints
from graphwsd.errors import InputError
from graphwsd.graphs import WordGraph
from graphwsd.senses.classifier import NO_SENSE, Classifier
from graphwsd.senses.cue_words import build_cue_graph, filter_cue_words
from graphwsd.senses.description.describer import Describer
from graphwsd.senses.description.labels import label_senses
from graphwsd.senses.sense import (
    Assignments,
    Sense,
    WordSenses,
    apportion,
    format_sense_id,
    format_subsense_id,
)
from graphwsd.senses.word_sample import Discovery, Word, WordSample

USAGES_PER_SENSE = 50
MIN_RELIABLE_USAGES = 10
_SMALL_CORPUS_NOTE = (
    "little text to learn from, so only clear distinctions are made; "
    "pass background= (--background) for finer senses"
)
_EMPTY_GRAPH = WordGraph(np.zeros((0, 0)), [])


def build_word_senses(
    word: Word, discovery: Discovery, usages_per_sense: int = USAGES_PER_SENSE
) -> WordSenses:
    """Return the senses of `discovery`, largest first, each with up to `usages_per_sense` usages."""
    discovery, labels, note = _normalize_clustering(word, discovery)
    sizes = np.bincount(labels[labels >= 0], minlength=len(discovery.sense_numbers or ()))
    is_usable = (labels >= 0) & word.has_evidence
    sublabels = normalize_sublabels(np.where(is_usable, labels, NO_SENSE), discovery.sublabels)
    parts = discovery.sublabels if discovery.parts is None else discovery.parts
    classifier = Classifier.fit(
        word.vectors[is_usable],
        labels[is_usable],
        len(sizes),
        discovery.prototypes,
        None if parts is None else parts[is_usable],
        sublabels[is_usable],
    )

    shares = sizes / sizes.sum() if sizes.any() else np.full(len(sizes), 1 / len(sizes))
    numbers, drafts = discovery.sense_numbers or range(1, len(sizes) + 1), []
    for index, count in enumerate(apportion(word.n_usages, shares)):
        draft = draft_sense(
            format_sense_id(word.key, numbers[index]),
            shares[index],
            count,
            np.bincount(sublabels[labels == index] + 1)[1:],
        )
        if discovery.clusters:
            cluster = discovery.clusters[index]
            draft = replace(
                draft, words=cluster if discovery.sense_numbers else filter_cue_words(word, cluster)
            )
        if discovery.stabilities is not None:
            draft = replace(draft, stability=round(float(discovery.stabilities[index]), 3))
        drafts.append(draft)
    describer = Describer(word, word.background.annotator.language, usages_per_sense)
    senses = label_senses(describer.describe(drafts, labels, sublabels))
    graph = build_cue_graph(word, [s.words for s in senses]) if discovery.graph is None else discovery.graph
    return WordSenses(
        word.key,
        word.target,
        [attach_graph(sense, graph) for sense in senses],
        word.n_usages,
        note,
        graph,
        classifier,
        _build_assignments(describer, labels, discovery.memberships),
        form_counts=describer.count_forms(),
    )


def draft_sense(
    sense_id: str, share: float, usage_count: int, subsense_sizes: Sequence[float] | np.ndarray = ()
) -> Sense:
    """Return an undescribed sense, with a sub-sense for each of the relative `subsense_sizes`."""
    sizes = np.asarray(subsense_sizes)
    subsenses = tuple(
        draft_sense(format_subsense_id(sense_id, index), share * sizes[index] / sizes.sum(), count)
        for index, count in enumerate(apportion(usage_count, sizes))
    )
    return Sense(
        sense_id, "", [], float(share), [], _EMPTY_GRAPH, usage_count=usage_count, subsenses=subsenses
    )


def attach_graph(sense: Sense, graph: WordGraph) -> Sense:
    """Return `sense` and its sub-senses with `graph` as the graph of their word."""
    return replace(sense, word_graph=graph, subsenses=tuple(attach_graph(s, graph) for s in sense.subsenses))


def _build_assignments(
    describer: Describer, labels: np.ndarray, memberships: np.ndarray | None
) -> Assignments:
    """Return the senses of all usages if the user gave them, and otherwise those of the kept usages."""
    given = describer.word.given_usages
    usages = (
        describer.kept_usages
        if given is None
        else {i: given[i] for i in np.flatnonzero(labels >= 0).tolist()}
    )
    fingerprints, first = np.unique(compute_fingerprints(usages.values()), return_index=True)
    indices = np.array(list(usages), np.int64)[first]
    assignments = Assignments(fingerprints, labels[indices])
    return (
        assignments
        if memberships is None
        else replace(assignments, memberships=memberships[indices].astype(np.float32))
    )


def normalize_sublabels(labels: np.ndarray, sublabels: np.ndarray | None) -> np.ndarray:
    """Return each usage's sub-sense index within its sense, largest first, or NO_SENSE if it has only one."""
    indices = np.full(len(labels), NO_SENSE)
    for label in range(labels.max(initial=NO_SENSE) + 1) if sublabels is not None else ():
        members = np.flatnonzero(labels == label)
        _, inverse, sizes = np.unique(np.asarray(sublabels)[members], return_inverse=True, return_counts=True)
        if len(sizes) > 1:
            indices[members] = np.argsort(np.argsort(-sizes, kind="stable"))[inverse]
    return indices


def _normalize_clustering(word: WordSample, discovery: Discovery) -> tuple[Discovery, np.ndarray, str]:
    """Sort the senses by size and remove empty ones. Return them, the label of each usage, and a note."""
    note, caveat, labels, prototypes = "", "", discovery.labels, discovery.prototypes
    if 0 < word.n_usages < MIN_RELIABLE_USAGES:
        note = f"only {word.n_usages} usages, too few to be sure of its senses"
    elif not word.n_usages:
        note = "the corpus has no usage to judge, so shares and confidences mean little"
    elif not word.has_evidence.any():
        note = "no usage has a known content word near it, so nothing tells its senses apart"
    elif not isinstance(word.encoder, NeuralEncoder) and estimate_reliability(word.vocabulary) < 0.5:
        caveat = _SMALL_CORPUS_NOTE
    if labels is None and discovery.clusters:
        if prototypes is None:
            prototypes = np.array([word.encoder.encode_words(cluster) for cluster in discovery.clusters])
        nearest = (word.vectors @ unit_rows(np.asarray(prototypes)).T).argmax(axis=1)
        labels = np.where(word.has_evidence, nearest, NO_SENSE)
    if labels is not None and len(labels) != len(word):
        raise InputError(f"The method gave {len(labels)} labels for {len(word)} usages. Give one for each.")
    numbers = discovery.sense_numbers
    if labels is None or (not numbers and np.max(labels) < 0):
        note = note or "the method found no clusters, so all usages are given as one sense"
        return Discovery(graph=discovery.graph), np.zeros(len(word), np.int64), note

    labels = np.asarray(labels, np.int64)
    sizes = np.bincount(labels[labels >= 0], minlength=len(numbers or ()))
    order = np.argsort(-sizes, kind="stable")[: len(numbers) if numbers else np.count_nonzero(sizes)]
    new_labels = np.full(len(sizes) + 1, NO_SENSE)  # the last item maps NO_SENSE to itself
    new_labels[order] = np.arange(len(order))
    discovery = replace(
        discovery,
        clusters=discovery.clusters and [discovery.clusters[sense] for sense in order],
        prototypes=None if prototypes is None else prototypes[order],
        memberships=None if discovery.memberships is None else discovery.memberships[:, order],
        stabilities=None if discovery.stabilities is None else np.asarray(discovery.stabilities)[order],
        sense_numbers=numbers and [numbers[sense] for sense in order],
    )
    return discovery, new_labels[labels.clip(NO_SENSE)], note or caveat
