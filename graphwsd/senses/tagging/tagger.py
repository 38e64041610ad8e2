"""The one tagging path: `match_targets`, then `score_occurrences`, then `Tagger.build_tags`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np

from graphwsd.arrays.ragged import compute_offsets
from graphwsd.corpus import Occurrences, Tokens, Usage
from graphwsd.corpus.targets import require_pos_tags
from graphwsd.corpus.usage import compute_fingerprints
from graphwsd.parallel import disable_gc
from graphwsd.senses.classifier import NO_SENSE
from graphwsd.senses.sense import WordSenses
from graphwsd.senses.tagging.matcher import Matcher
from graphwsd.senses.tagging.scorer import (
    DROPPED_SENSE,
    Predictions,
    Scorer,
    group_by_entry,
    score_occurrences,
)
from graphwsd.senses.tagging.tag import STATUSES, TAGGED, Tag, Tags

_TAG_BATCH_SIZE = 4096
_STATUSES = np.array(STATUSES, object)


class TagBatch(NamedTuple):
    """The tags of some texts as arrays, which is how workers return them."""

    counts: np.ndarray  # of the usages in each text
    starts: np.ndarray
    ends: np.ndarray
    predictions: Predictions


class Predictor(NamedTuple):
    """The stages of tagging that work on arrays alone, and that workers run."""

    matcher: Matcher
    scorer: Scorer
    requires_pos: bool  # whether a target's part of speech was checked at induction, and so must be now

    def predict_documents(self, tokens: Tokens, start: int, end: int) -> TagBatch:
        """Match and score the usages in the documents `start:end`."""
        bounds = tokens.document_starts[start : end + 1]
        occurrences, entry_indices = self.match_targets(tokens, bounds[0], bounds[-1])
        predictions = score_occurrences(self.scorer, occurrences, entry_indices)
        offsets = np.searchsorted(occurrences.ends, bounds, "right")
        return TagBatch(offsets[1:] - offsets[:-1], *occurrences.compute_spans(), predictions)

    def match_targets(self, tokens: Tokens, start: int, end: int) -> tuple[Occurrences, np.ndarray]:
        """Return the usages among the tokens `start:end`, and the entry index of each.

        A usage that matches several targets goes to the one with the most similar sense.
        """
        occurrences, entry_indices = self.matcher.find(tokens, start, end)
        if self.requires_pos and not self.matcher.word_classes.is_trained:
            require_pos_tags([self.matcher.targets[index] for index in np.unique(entry_indices)], tokens)
        repeats = np.flatnonzero(occurrences.ends[1:] == occurrences.ends[:-1])
        if not len(repeats):
            return occurrences, entry_indices
        shared, similarities = np.union1d(repeats, repeats + 1), np.zeros(len(occurrences))
        predictions = score_occurrences(self.scorer, occurrences[shared], entry_indices[shared])
        similarities[shared] = predictions.similarities
        order = np.lexsort((-similarities, occurrences.ends))
        best = order[np.diff(occurrences.ends[order], prepend=-1) > 0]
        return occurrences[best], entry_indices[best]


class Tagger:
    """Tags text with the senses of `entries`, a mapping from each word to its senses, using `scorer`."""

    def __init__(self, entries: Mapping[str, WordSenses], scorer: Scorer, requires_pos: bool = False) -> None:
        self._entries = list(entries.values())
        self._entry_indices = {word: index for index, word in enumerate(entries)}
        matcher = Matcher([entry.target for entry in self._entries], scorer.word_classes)
        self.predictor = Predictor(matcher, scorer, requires_pos)
        # Object arrays look up a whole column at once. Sense index -1 gives None.
        self._words = np.array(list(entries), object)
        self._ids_by_entry = np.fromiter(([sense.id for sense in entry] for entry in self._entries), object)
        self._ids = np.array([*chain.from_iterable(self._ids_by_entry), None], object)
        self._labels = np.array([*(sense.label for entry in self._entries for sense in entry), None], object)
        # Each sense's sub-senses follow a None, which sub-sense index -1 gives.
        subsense_ids = [
            [None, *(s.id for s in sense.subsenses)] for entry in self._entries for sense in entry
        ]
        self._subsense_ids = np.array([*chain.from_iterable(subsense_ids), None], object)
        self._subsense_starts = compute_offsets(np.array(list(map(len, subsense_ids))))
        self._terms = np.array(scorer.vectors.words, object)
        self._sense_counts = np.array([len(entry) for entry in self._entries])
        self._sense_starts = compute_offsets(self._sense_counts)

    @disable_gc()
    def tag_documents(self, tokens: Tokens, texts: Sequence[str], abstain: bool) -> list[Tags]:
        """Return the tags of each document in `tokens`, whose texts are `texts`."""
        return list(self.build_tags(self.predictor.predict_documents(tokens, 0, len(texts)), texts, abstain))

    @disable_gc()
    def tag_usages(
        self,
        usages: Sequence[Usage],
        occurrences: Occurrences,
        words: Sequence[str],
        abstain: bool,
        use_assignments: bool = True,
    ) -> Tags:
        """Return a tag for each usage, given its position in `occurrences` and its entry's key in `words`.

        With `use_assignments`, a usage that a method or an edit assigned to a sense keeps that sense.
        """
        entry_indices = np.array([self._entry_indices[word] for word in words], np.int64)
        assigned, memberships = (
            self._get_assignments(usages, entry_indices) if use_assignments else (None, {})
        )
        predictions = score_occurrences(self.predictor.scorer, occurrences, entry_indices, assigned)
        starts, ends = np.array([(usage.start, usage.end) for usage in usages], np.int64).reshape(-1, 2).T
        batch = TagBatch(np.ones(len(usages), np.int64), starts, ends, predictions)
        tags = Tags(chain.from_iterable(self._build_blocks(batch, [usage.text for usage in usages], abstain)))
        for tag, usage in zip(tags, usages, strict=True):
            tag.usage_id = usage.id
        for index, weights in memberships.items():
            tags[index].scores = dict(zip(tags[index].scores, weights, strict=True))
        return tags

    def build_tags(self, batch: TagBatch, texts: Sequence[str], abstain: bool) -> Iterator[Tags]:
        """Yield the tags of each of `texts`. Tag objects are created on demand."""
        all_tags = chain.from_iterable(self._build_blocks(batch, texts, abstain))
        for count in batch.counts.tolist():
            with disable_gc():
                tags = Tags(islice(all_tags, count))
            yield tags

    def _get_assignments(
        self, usages: Sequence[Usage], entry_indices: np.ndarray
    ) -> tuple[np.ndarray, dict[int, list[float]]]:
        """Return the stored sense of each usage, and any soft memberships by usage index."""
        fingerprints, assigned = compute_fingerprints(usages), np.full(len(usages), NO_SENSE)
        memberships: dict[int, list[float]] = {}
        for entry_index, indices in group_by_entry(entry_indices):
            stored = self._entries[entry_index].assignments
            known = indices[np.isin(fingerprints[indices], stored.fingerprints, kind="sort")]
            rows = np.searchsorted(stored.fingerprints, fingerprints[known])
            assigned[known] = np.where(stored.senses[rows] == NO_SENSE, DROPPED_SENSE, stored.senses[rows])
            if stored.memberships.size:
                memberships.update(zip(known.tolist(), stored.memberships[rows].tolist(), strict=True))
        return assigned, memberships

    def _build_blocks(self, batch: TagBatch, texts: Sequence[str], abstain: bool) -> Iterator[Iterator[Tag]]:
        predictions = batch.predictions
        tag_texts = chain.from_iterable(map(repeat, texts, batch.counts.tolist(), strict=True))
        senses = self._sense_starts[predictions.entry_indices] + predictions.senses
        if abstain:
            senses[predictions.statuses != TAGGED] = -1
        subsenses = np.where(senses < 0, -1, self._subsense_starts[senses] + predictions.subsenses + 1)
        score_starts = compute_offsets(self._sense_counts[predictions.entry_indices])
        for start in range(0, len(senses), _TAG_BATCH_SIZE):
            block = slice(start, min(start + _TAG_BATCH_SIZE, len(senses)))
            entry_indices = predictions.entry_indices[block]
            scores = iter(predictions.scores[score_starts[start] : score_starts[block.stop]].tolist())
            ids = self._ids_by_entry[entry_indices].tolist()
            yield map(
                Tag,
                self._words[entry_indices].tolist(),
                batch.starts[block].tolist(),
                batch.ends[block].tolist(),
                self._ids[senses[block]].tolist(),
                self._labels[senses[block]].tolist(),
                predictions.confidences[block].tolist(),
                _STATUSES[predictions.statuses[block]].tolist(),
                self._get_evidence_words(predictions.evidence[block]),
                # Each tag consumes as many scores as its word has senses.
                map(dict, map(zip, ids, repeat(scores), strict=False)),
                tag_texts,
                self._subsense_ids[subsenses[block]].tolist(),
                strict=False,  # the texts continue in the next block
            )

    def _get_evidence_words(self, rows: np.ndarray) -> list[list[str]]:
        words = self._terms[rows].tolist()
        padded = np.flatnonzero(rows[:, -1] < 0)
        for usage, length in zip(padded.tolist(), (rows[padded] >= 0).sum(axis=1).tolist(), strict=True):
            del words[usage][length:]
        return words
