"""Find the usages of one sense in a corpus."""

from collections.abc import Sequence

import numpy as np

from graphwsd.corpus import Corpus, Occurrences, Target, Tokens, Usage
from graphwsd.senses.sense import Sense, WordSenses
from graphwsd.senses.tagging.matcher import Matcher
from graphwsd.senses.tagging.scorer import score_occurrences
from graphwsd.senses.tagging.tag import TAGGED
from graphwsd.senses.tagging.tagger import Predictor
from graphwsd.validation import check_integer

_SHARD_TOKENS = 2**22
_ABSENT_TARGET = Target((" ",))  # white space is never a token


def find_sense_usages(
    entries: Sequence[WordSenses],
    predictor: Predictor,
    corpus: Corpus,
    sense: Sense,
    limit: int | None,
    abstain: bool,
) -> list[Usage]:
    """Return the usages that `predictor`, the tagger of `entries`, gives `sense`. See `find_usages`."""
    if limit is not None:
        check_integer("limit", limit, minimum=0)
    entry_index, sense_index, subsense_index = _locate_sense(entries, sense)
    target, tokens = entries[entry_index].target, corpus.tokens
    predictor = predictor._replace(matcher=_restrict_matcher(predictor.matcher, target, tokens))
    shard_ends = []
    with corpus.detect_damage():
        for start in range(0, len(tokens), _SHARD_TOKENS):
            usages, entry_indices = predictor.match_targets(tokens, start, start + _SHARD_TOKENS)
            rows = np.flatnonzero(entry_indices == entry_index)
            predictions = score_occurrences(predictor.scorer, usages[rows], entry_indices[rows])
            is_match = (predictions.senses == sense_index) & (
                (predictions.statuses == TAGGED) | (not abstain)
            )
            if subsense_index is not None:
                is_match &= predictions.subsenses == subsense_index
            shard_ends.append(usages.ends[rows[is_match]])
        ends = np.concatenate(shard_ends)
        usages = Occurrences(tokens, ends - len(target.words), ends)
        return usages.sample_evenly(limit).to_usages(target.lemma, target.pos)


def _locate_sense(entries: Sequence[WordSenses], sense: Sense) -> tuple[int, int, int | None]:
    """Return the indices of the entry, the main sense and any sub-sense that `sense` is."""
    return next(
        (entry_index, sense_index, index - 1 if index else None)
        for entry_index, entry in enumerate(entries)
        for sense_index, parent in enumerate(entry)
        for index, candidate in enumerate((parent, *parent.subsenses))
        if candidate.id == sense.id
    )


def _restrict_matcher(matcher: Matcher, target: Target, tokens: Tokens) -> Matcher:
    """Return `matcher` with only the targets that compete with `target` for a token, at their indices."""
    types = tokens.types[target.get_types(tokens)]
    words = {tokens.strings[index] for index in np.union1d(types["form"], types["lemma"]).tolist()}
    targets = [
        other if words.intersection([other.words[-1], *dict(other.forms)]) else _ABSENT_TARGET
        for other in matcher.targets
    ]
    return Matcher(targets, matcher.word_classes)
