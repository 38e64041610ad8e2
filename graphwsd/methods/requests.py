"""Turn the arguments of `induce` and `compare` into one request for each word."""

import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress
from numbers import Integral, Real

import numpy as np

from graphwsd.corpus import Corpus, Target, Usage
from graphwsd.corpus.usage import validate_usages
from graphwsd.counts import Vocabulary
from graphwsd.errors import GraphWsdWarning, InputError, MissingDependencyError, UnknownWordError
from graphwsd.senses import Inventory, WordSenses
from graphwsd.senses.comparison.groups import Group
from graphwsd.validation import suggest_spellings

MIN_USAGES = 3


@dataclass(frozen=True)
class Request:
    """One word to induce senses for."""

    key: str  # the entry's key, and the prefix of its sense ids
    target: Target
    n_usages: int
    usages: list[Usage] | None = None  # None: those of the corpus
    previous: WordSenses | None = None
    note: str = ""

    def derive_seed(self, random_state: int) -> int:
        """Return a seed that depends on this word and on no other."""
        return zlib.crc32(f"{random_state} {self.target}".encode("utf-8", "replace"))


def resolve_random_state(random_state: int | None) -> int:
    """Return `random_state` as an integer, drawing one if it is None."""
    if random_state is None:
        return int(np.random.default_rng().integers(2**31))
    if not isinstance(random_state, Integral):
        raise InputError(f"random_state must be an integer or None, got {random_state!r}.")
    return int(random_state)


def _normalize_key(word: str) -> str:
    """Return `word` without surrounding or repeated white space."""
    return " ".join(word.split())


def build_word_requests(
    corpus: Corpus, words: str | Iterable[str], count_usages: Callable[[Target], int] | None = None
) -> tuple[list[Request], dict[str, str]]:
    """Return a request for each of `words` that is frequent enough, and the reason for each other word."""
    try:
        items = [words] if isinstance(words, str) else words
        keys = list(dict.fromkeys(_normalize_key(w) or w if isinstance(w, str) else w for w in items))
    except TypeError:
        raise InputError(f"words must be a word or a list of words, got {words!r:.60}.") from None
    requests, skipped = [], {}
    for key in keys:
        try:
            target = corpus.resolve(key)
        except MissingDependencyError as error:
            raise MissingDependencyError(f"{error} Or ask for the word without its part of speech.") from None
        except InputError as error:
            skipped[str(key)] = str(error)
            continue
        n_usages = count_usages(target) if count_usages else len(corpus.find(target))
        if n_usages >= MIN_USAGES:
            requests.append(Request(key, target, n_usages, note=corpus.describe_inflection(target)))
        else:
            skipped[key] = _format_rare_word_reason(corpus, key, target, n_usages)
    return requests, skipped


def build_vocabulary_requests(corpus: Corpus, min_count: int) -> list[Request]:
    """Return a request for every content word that occurs `min_count` times, most frequent first."""
    if not isinstance(min_count, Real):
        raise InputError(f"min_count must be a number of usages, got {min_count!r}.")
    vocabulary = Vocabulary.of(corpus)
    rows = np.flatnonzero(vocabulary.is_content & (vocabulary.counts >= max(min_count, MIN_USAGES)))
    if not len(rows):
        raise InputError(f"No content word occurs {min_count} times. Lower min_count, or name the words.")
    counts = {vocabulary.words[row]: int(vocabulary.counts[row]) for row in rows}
    return [Request(word, corpus.attach_forms(Target((word,))), count) for word, count in counts.items()]


def build_usage_requests(corpus: Corpus, usages: Iterable[Usage]) -> list[Request]:
    """Return a request for each distinct `Usage.target`, with its usages."""
    groups = defaultdict(list)
    for usage in validate_usages(usages):
        groups[usage.target].append(usage)
    requests = []
    for key, group in groups.items():
        target = Target(Target.parse(group[0].lemma, corpus.language).words, group[0].pos)
        requests.append(Request(key, corpus.attach_forms(target), len(group), group))
    return requests


def build_group_requests(
    groups: Sequence[Group], words: str | Iterable[str] | None, min_count: int
) -> tuple[list[Request], dict[str, str]]:
    """Return requests for `words` or else for those that occur `min_count` times in two groups."""
    corpora = sorted(dict.fromkeys(group.corpus for group in groups), key=lambda corpus: corpus.n_tokens)

    def merge_forms(target: Target) -> Target:
        return reduce(Target.merge_forms, (corpus.attach_forms(target) for corpus in corpora))

    def count_by_group(target: Target) -> list[int]:
        return sorted(len(group.find(target)) for group in groups)

    if words is not None:
        requests, skipped = build_word_requests(
            corpora[-1], words, lambda t: sum(count_by_group(merge_forms(t)))
        )
        return [replace(request, target=merge_forms(request.target)) for request in requests], skipped
    requests = []
    for request in build_vocabulary_requests(corpora[0], min_count):
        counts = count_by_group(target := merge_forms(request.target))
        if counts[-2] >= max(min_count, MIN_USAGES):
            requests.append(Request(request.key, target, sum(counts)))
    if not requests:
        raise InputError(
            f"No content word occurs {min_count} times in two groups. Lower min_count, or name the words."
        )
    return requests, {}


def attach_previous_entries(
    requests: list[Request], previous: Inventory
) -> tuple[list[Request], list[WordSenses]]:
    """Pair each request with its previous entry, by key or else by target. Also return the other entries."""
    keys, entries = {request.key for request in requests}, dict(previous.items())
    other_keys = {entry.target: word for word, entry in entries.items() if word not in keys}
    paired = [
        replace(
            request,
            previous=entries.pop(request.key, None) or entries.pop(other_keys.get(request.target, ""), None),
        )
        for request in requests
    ]
    return paired, list(entries.values())


def report_skipped(requests: list[Request], skipped: dict[str, str]) -> None:
    """Warn of each skipped word, or raise if no request is left."""
    if skipped and not requests:
        raise UnknownWordError(" ".join(skipped.values()))
    if not requests:
        raise InputError("The list of words or usages is empty. Give at least one.")
    for reason in skipped.values():
        warnings.warn(reason, GraphWsdWarning, stacklevel=3)


def report_spellings(requests: list[Request]) -> None:
    """Warn of lemmas that differ only in case. They stay apart, since "Turkey" need not be "turkey"."""
    spellings = defaultdict(list)
    for request in requests:
        spellings[request.target].append(repr(request.key))
    for keys in spellings.values():
        if len(keys) > 1:
            message = (
                f"The usages of {' and '.join(keys)} get separate senses. Spell them alike to pool them."
            )
            warnings.warn(message, GraphWsdWarning, stacklevel=4)


def _format_rare_word_reason(corpus: Corpus, key: str, target: Target, n_usages: int) -> str:
    reason = f"{key!r} occurs {n_usages} times in the corpus, and senses need at least {MIN_USAGES} usages."
    if target.pos and (total := len(corpus.find(replace(target, pos=None)))) > n_usages:
        return f"{reason} With any part of speech, {target.lemma!r} occurs {total:,} times."
    vocabulary = Vocabulary.of(corpus)  # the reason is saved, so it must not disclose a word that occurs once
    return reason + suggest_spellings(target.lemma, compress(vocabulary.words, vocabulary.counts > 1))
