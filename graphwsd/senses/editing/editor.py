"""A user's edits to the senses of one word: validated, applied to a copy, and recorded."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
lazy from sklearn.cluster import KMeans

from graphwsd.arrays.dense import renumber_labels
from graphwsd.contexts import Encoder, NeuralEncoder
from graphwsd.corpus import Annotator, Corpus, Occurrences, Usage
from graphwsd.corpus.document import build_documents
from graphwsd.errors import InputError
from graphwsd.senses.builder import USAGES_PER_SENSE, draft_sense
from graphwsd.senses.classifier import NO_SENSE
from graphwsd.senses.description.describer import Describer
from graphwsd.senses.description.patterns import Patterns
from graphwsd.senses.editing import operations
from graphwsd.senses.editing.generalization import divide_usages, find_similar_usages
from graphwsd.senses.sense import Sense, WordSenses, format_sense_id
from graphwsd.senses.tagging.matcher import Matcher
from graphwsd.senses.word_sample import WordSample, find_target_occurrences
from graphwsd.validation import check_type

Examples = str | Usage | Iterable[str | Usage]
EditResult = tuple[WordSenses, list[str]]  # the new entry, and the ids of the resulting senses

_MAX_USAGES = 20_000
_MAX_NEURAL_USAGES = 1000


@dataclass(frozen=True)
class Editor:
    """The edits of `Inventory`, on one entry. Each returns a new entry.

    Attributes:
        source: The corpus or the usages that the entry was induced from, or None to use its kept usages.
    """

    entry: WordSenses
    encoder: Encoder
    annotator: Annotator
    source: Corpus | list[Usage] | None = None

    def rename(self, sense: str | Sense, label: str) -> EditResult:
        sense_id = self.entry[get_sense_id(sense)].id
        entry = _set_label(self.entry, sense_id, label)
        return self._record_edit(entry, "rename", [sense_id], [sense_id], label=entry[sense_id].label)

    def merge(self, senses: Sequence[str | Sense], label: str | None) -> EditResult:
        ids = list(dict.fromkeys(self._get_main_sense(sense).id for sense in senses))
        custom_labels = [self.entry[i].label for i in ids if self.entry[i].has_custom_label]
        if len(ids) < 2:
            raise InputError(f"Only {ids[0]} was given to merge. Give two or more senses of one word.")
        label = next(iter(custom_labels), None) if label is None else _validate_label(label)
        entry = self._update_descriptions(operations.merge_senses(self.entry, ids, label), ids[:1])
        entry = operations.replace_sense(entry, ids[0], replace(entry[ids[0]], is_edited=True))
        entry = entry if label is None else _set_label(entry, ids[0], label)
        return self._record_edit(entry, "merge", ids, ids[:1], label=entry[ids[0]].label)

    def promote(self, subsense: str | Sense, label: str | None) -> EditResult:
        subsense, (sense_id,) = self.entry[get_sense_id(subsense)], self._allocate_ids(1)
        parent = next((sense for sense in self.entry if subsense in sense.subsenses), None)
        if parent is None:
            raise InputError(
                f"{subsense.id} is already a main sense. Give a sub-sense, such as '{subsense.id}a'."
            )
        entry = operations.promote_subsenses(self.entry, parent, {subsense.id: sense_id})
        entry = operations.relabel_senses(
            self._update_descriptions(entry, [parent.id, sense_id]), [parent.id, sense_id]
        )
        entry = entry if label is None else _set_label(entry, sense_id, label)
        retired = [s.id for s in parent.subsenses if s is subsense or len(parent.subsenses) == 2]
        return self._record_edit(entry, "promote", retired, [sense_id], label=entry[sense_id].label)

    def drop(self, sense: str | Sense) -> EditResult:
        sense, history = self._get_main_sense(sense), self.entry.history
        if len(self.entry) == 1:
            raise InputError(
                f"{sense.id} is the only sense of {self.entry.word!r}. Add or split off another first."
            )
        history = replace(history, dropped=(*history.dropped, replace(sense, is_edited=True)))
        entry = replace(operations.remove_sense(self.entry, sense.id), history=history)
        return self._record_edit(entry, "drop", [sense.id], [], label=sense.label)

    def split(self, sense: str | Sense, into: int | Mapping[str, Examples]) -> EditResult:
        sense = self._get_main_sense(sense)
        n_parts, labelled = (len(into), into) if isinstance(into, Mapping) else (into, {})
        if not isinstance(n_parts, Integral) or n_parts < 2:
            raise InputError(
                f"Cannot split {sense.id} into {into!r}. Give 2 or more, or examples for two or more "
                'labels, such as {"money": [...], "river": [...]}.'
            )
        seeds = {label: self._parse_examples(examples) for label, examples in labelled.items()}
        examples = [usage for usages in seeds.values() for usage in usages]
        if len(set(examples)) < len(examples):
            raise InputError("One example was given for two labels. Give each to one.")
        ids = self._allocate_ids(n_parts)
        if not seeds and len(sense.subsenses) == n_parts:
            new_ids = {subsense.id: new_id for subsense, new_id in zip(sense.subsenses, ids, strict=True)}
            entry = self._update_descriptions(operations.promote_subsenses(self.entry, sense, new_ids), ids)
            return self._record_edit(
                operations.relabel_senses(entry, ids), "split", [sense.id], ids, examples={}
            )

        describer = self._load_usages([sense])
        word = describer.word
        is_member = operations.label_usages(self.entry, word)[0] == self.entry.get_index(sense.id)
        if self._all_usages and is_member.sum() < n_parts:  # as for an added sense that the corpus lacks
            return replace(self, source=None).split(sense, into)
        labels = np.full(len(word), NO_SENSE)
        if seeds:
            patterns = [Patterns(self.build_sample(usages), describer.language) for usages in seeds.values()]
            matches = np.array([describer.patterns.find_shared_pattern(p)[is_member] for p in patterns])
            labels[is_member] = divide_usages(
                word.vectors[is_member], [p.word.vectors for p in patterns], matches
            )
        else:
            is_member &= word.has_evidence
            labels[is_member] = self._cluster_usages(word, is_member, sense, n_parts)

        parent = replace(sense, usage_weights={} if self._all_usages else sense.usage_weights)
        parts = operations.build_new_senses(self.entry, describer, labels, ids, parent)
        parts = list(map(self._complete_sense, parts, seeds.values() or [[]] * n_parts, strict=True))
        entry, texts = operations.split_sense(self.entry, sense.id, parts, word, labels), {}
        for sense_id, (label, usages) in zip(ids, seeds.items(), strict=False):
            classifier = entry.classifier.add_sense(
                self.build_sample(usages).vectors, entry.get_index(sense_id)
            )
            entry = _set_label(replace(entry, classifier=classifier), sense_id, label)
            texts[entry[sense_id].label] = [usage.text for usage in usages]
        return self._record_edit(
            operations.rebuild_graph(entry, word), "split", [sense.id], ids, examples=texts
        )

    def add(self, examples: Examples, label: str | None) -> EditResult:
        seeds, (sense_id,) = self._parse_examples(examples), self._allocate_ids(1)
        describer, seed_sample = self._load_usages(self.entry), self.build_sample(seeds)
        word, entry, classifier = describer.word, self.entry, self.entry.classifier
        labels = operations.label_usages(entry, word)[0]
        matches = describer.patterns.find_shared_pattern(Patterns(seed_sample, describer.language))
        is_moved = find_similar_usages(word.vectors, seed_sample.vectors, matches, classifier) & (labels >= 0)
        usage_weights = {} if self._all_usages else operations.pool_weights(entry)
        weights = (
            np.array([usage_weights.get(usage, 1) for usage in word.given_usages])
            if word.given_usages
            else np.ones(len(word))
        )
        is_moved &= weights > 0  # examples that the user gave for other senses never move

        moved, donors = {*seeds, *word.get_usages(np.flatnonzero(is_moved))}, list[str]()
        for index, donor in enumerate(self.entry):
            rows = np.flatnonzero((labels == index) & word.has_evidence)
            is_moved[rows[:1]] &= not is_moved[rows].all()  # a sense keeps a usage, and so a prototype
            if is_moved[rows].any() or moved.intersection(donor.usages):
                fraction = weights[rows[is_moved[rows]]].sum() / max(weights[rows].sum(), 1e-12)
                entry, donors = (
                    operations.remove_usages(entry, donor.id, moved, fraction),
                    [*donors, donor.id],
                )
            if is_moved[rows].any():
                classifier = classifier.split_sense(
                    index, word.vectors[rows], np.where(is_moved[rows], len(entry), index)
                )

        share = max(sum(sense.share for sense in self.entry) - sum(sense.share for sense in entry), 0)
        count = sum(sense.usage_count for sense in self.entry) - sum(sense.usage_count for sense in entry)
        parent = replace(draft_sense(sense_id, share, count), usage_weights=usage_weights)
        if is_moved.sum() >= len(seeds):
            new_labels = np.where(is_moved, 0, NO_SENSE)
        else:
            describer, new_labels = replace(describer, word=seed_sample), np.zeros(len(seeds), np.int64)
        (sense,) = operations.build_new_senses(entry, describer, new_labels, [sense_id], parent)
        if describer.word is seed_sample:
            sense = replace(sense, collocations=[], stability=None)
        classifier = classifier.add_sense(seed_sample.vectors, len(entry))
        entry = operations.add_sense(entry, self._complete_sense(sense, seeds), classifier)
        if self._all_usages and donors:
            entry = operations.recompute_descriptions(entry, self._all_usages, donors, resize=True)
            entry = operations.relabel_senses(entry, [*donors, sense_id])
        entry = operations.rebuild_graph(entry if label is None else _set_label(entry, sense_id, label), word)
        texts = [usage.text for usage in seeds]
        return self._record_edit(entry, "add", [], [sense_id], label=entry[sense_id].label, examples=texts)

    def build_sample(self, usages: list[Usage]) -> WordSample:
        """Annotate `usages`, and encode them as the entry's senses were."""
        entry, occurrences = self.entry, Occurrences.from_usages(usages, self.annotator)
        return WordSample(
            entry.word,
            entry.target,
            occurrences,
            self.encoder,
            len(usages),
            given_usages=usages,
        )

    @cached_property
    def _all_usages(self) -> Describer | None:
        """The usages of the word in `source`, or a large sample of them. None if there are none."""
        if not isinstance(self.source, Corpus):
            return self._create_describer(self.build_sample(self.source)) if self.source else None
        entry = self.entry
        population = find_target_occurrences(self.source, entry.target, self.encoder)
        sample = population.sample_by_hash(
            _MAX_NEURAL_USAGES if isinstance(self.encoder, NeuralEncoder) else _MAX_USAGES
        )
        word = WordSample(
            entry.word,
            entry.target,
            sample,
            self.encoder,
            len(population),
            population=population if len(sample) < len(population) else None,
        )
        return self._create_describer(word) if len(word) else None

    def _create_describer(self, word: WordSample) -> Describer:
        return Describer(word, self.annotator.language, USAGES_PER_SENSE)

    def _load_usages(self, senses: Iterable[Sense]) -> Describer:
        """Return all of the word's usages, or without them the usages that `senses` keep."""
        kept = list(dict.fromkeys(usage for sense in senses for usage in sense.usages))
        return self._all_usages or self._create_describer(self.build_sample(kept))

    def _update_descriptions(self, entry: WordSenses, ids: list[str]) -> WordSenses:
        """Describe the senses `ids` by all their usages, unless encoding those would take minutes."""
        if isinstance(self.encoder, NeuralEncoder) or not self._all_usages:
            return entry
        described = operations.recompute_descriptions(entry, self._all_usages, ids, resize=False)
        return operations.relabel_senses(
            described, [i for i in ids if described[i].phrase != entry[i].phrase]
        )

    def _complete_sense(self, sense: Sense, examples: list[Usage]) -> Sense:
        """Return a new sense with the user's `examples`. Counts from the kept usages alone would mislead."""
        sense = replace(sense, is_edited=True, collocations=sense.collocations if self._all_usages else [])
        return operations.prepend_examples(sense, examples)

    def _get_main_sense(self, sense: str | Sense) -> Sense:
        found = self.entry[get_sense_id(sense)]
        if found not in self.entry.senses:
            raise InputError(
                f"{found.id} is a sub-sense. Make it a main sense first, with promote({found.id!r})."
            )
        return found

    def _cluster_usages(
        self, word: WordSample, is_member: np.ndarray, sense: Sense, n_parts: int
    ) -> np.ndarray:
        """Label the members by the sense's prototypes if it has `n_parts`, else by k-means."""
        vectors, classifier, index = (
            word.vectors[is_member],
            self.entry.classifier,
            self.entry.get_index(sense.id),
        )
        if (n_distinct := len(np.unique(vectors, axis=0))) < n_parts:
            raise InputError(
                f"{sense.id} has {n_distinct} different usages, too few to split into {n_parts}. "
                "Give example sentences for each part."
            )
        labels = classifier.decide(vectors @ classifier.prototypes.T, np.full(len(vectors), index)).prototypes
        labels = renumber_labels(labels)
        if labels.max() + 1 != n_parts:
            labels = KMeans(n_parts, n_init=20, random_state=0).fit_predict(vectors)
        weights = (
            None
            if self._all_usages
            else operations.normalize_weights(sense.usages, sense.usage_weights)[is_member]
        )
        return np.argsort(np.argsort(-np.bincount(labels, weights), kind="stable"))[labels]

    def _parse_examples(self, examples: Examples) -> list[Usage]:
        """Return the distinct `examples` as usages, each checked to have a non-zero vector."""
        items = examples if isinstance(examples, Iterable) and not isinstance(examples, str) else [examples]
        usages = [item if isinstance(item, Usage) else self._find_usage(item) for item in items]
        if not usages:
            raise InputError(f"No example was given. Give a few sentences that use {self.entry.word!r}.")
        for usage, has_evidence in zip(usages, self.build_sample(usages).has_evidence, strict=True):
            if not has_evidence:
                raise InputError(
                    f"The inventory knows no content word around {usage.form!r} in {usage.text!r}. "
                    "Give a fuller sentence, with words that its corpus had."
                )
        return list(dict.fromkeys(usages))

    def _find_usage(self, text: str) -> Usage:
        target, tokens = self.entry.target, self.annotator.annotate(list(build_documents([text])))
        occurrences, _ = Matcher([replace(target, pos=None)]).find(tokens)
        if not len(occurrences):
            raise InputError(f"{text!r} has no usage of {target.lemma!r}. Give sentences that use the word.")
        start, end = (int(offsets[0]) for offsets in occurrences.compute_spans())
        return Usage(id="example", lemma=target.lemma, pos=target.pos, text=text, start=start, end=end)

    def _allocate_ids(self, count: int) -> list[str]:
        return [
            format_sense_id(self.entry.word, self.entry.last_number + 1 + index) for index in range(count)
        ]

    def _record_edit(
        self, entry: WordSenses, edit: str, before: list[str], after: list[str], **details: Any
    ) -> EditResult:
        edits = (*entry.history.edits, {"edit": edit, "before": before, "after": list(after), **details})
        history = replace(entry.history, edits=edits, last_number=self.entry.last_number)
        return replace(entry, history=history), after


def get_sense_id(sense: str | Sense) -> str:
    """Return the id of `sense`, which may already be an id."""
    check_type("sense", sense, (str, Sense), "Give an id such as 'bank.1'.")
    return sense if isinstance(sense, str) else sense.id


def _validate_label(label: str) -> str:
    if not isinstance(label, str) or not label.strip():
        raise InputError(f"label must be a non-empty string, got {label!r}.")
    return label.strip()


def _set_label(entry: WordSenses, sense_id: str, label: str) -> WordSenses:
    label = _validate_label(label)
    is_main = entry[sense_id] in entry.senses  # its label takes precedence over that of its sub-sense
    for other in [
        *entry,
        *(s for parent in entry for s in parent.subsenses if not is_main or parent.id != sense_id),
    ]:
        if other.id != sense_id and other.label == label:
            raise InputError(
                f"{other.id} is already labelled {label!r}. Merge the two, or choose another label."
            )
    sense = replace(entry[sense_id], label=label, label_words=(label,), has_custom_label=True)
    return operations.relabel_senses(operations.replace_sense(entry, sense_id, sense), [])
