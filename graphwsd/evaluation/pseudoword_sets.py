"""Pseudowords: join unambiguous words into one, and the words themselves are its gold senses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from graphwsd.corpus import Corpus, Occurrences, Target
from graphwsd.counts import Vocabulary
from graphwsd.errors import InputError, UnknownWordError
from graphwsd.evaluation.datasets import Dataset
from graphwsd.evaluation.keys import Key
from graphwsd.evaluation.token_replacement import replace_words
from graphwsd.validation import check_integer, suggest_spellings


def pseudowords(
    corpus: Corpus,
    groups: Iterable[Sequence[str]],
    *,
    shares: Sequence[float] | None = None,
    n_usages: int = 500,
    name: str = "pseudowords",
    random_state: int = 0,
) -> tuple[Dataset, Corpus]:
    """Build a data set with a pseudoword for each group of words, and the background to use with it.

    Args:
        corpus: The corpus to draw usages from.
        groups: Sequences of two or more words. Every form of "pizza" and "blog" becomes "pizzablog".
        shares: The relative frequency of each word of a group. Default: equal.
        n_usages: The usages of a pseudoword; fewer if a word is too rare for its share.
        name: The data set's name.
        random_state: The seed of the sample.

    Returns:
        The data set, whose gold senses are the real words, and a copy of `corpus` with the words replaced.

    >>> dataset, background = pseudowords(Corpus.sample(), [("telescope", "loan")], n_usages=10)
    >>> len(dataset.gold["telescopeloan"]), background.count("telescope")
    (10, 0)
    """
    check_integer("n_usages", n_usages)
    members = _name_groups(corpus, groups)
    generator = np.random.default_rng(random_state)
    background = replace_words(corpus, {target: word for word in members for target in members[word]})
    usages, gold = [], Key()
    for pseudoword, targets in members.items():
        positions, senses = _sample_usages(corpus, targets, shares, n_usages, generator)
        sampled_usages = Occurrences(background.tokens, positions, positions + 1).to_usages(pseudoword)
        for number, (usage, sense) in enumerate(zip(sampled_usages, senses, strict=True), 1):
            usages.append(replace(usage, id=f"{pseudoword}.{number}", source={}))
            gold.add(pseudoword, usages[-1].id, {sense: 1.0})
    return Dataset(name, usages, gold), background


def _name_groups(corpus: Corpus, groups: Iterable[Sequence[str]]) -> dict[str, list[Target]]:
    members: dict[str, list[Target]] = {}
    for group in groups:
        if isinstance(group, str) or len(group) < 2:
            raise InputError(f"groups must contain sequences of >= 2 words, got {group!r}.")
        words = [_resolve_target(corpus, typed) for typed in group]
        pseudoword = "".join(filter(str.isalpha, "".join(map(str, words))))
        while not pseudoword or pseudoword in corpus.tokens.string_ids or pseudoword in members:
            pseudoword += "x"  # "foot" + "ball" must not be a real word
        members[pseudoword] = words
    if not members:
        raise InputError("groups is empty. Pass groups such as [('pizza', 'blog')].")
    types = [(str(t), t.get_types(corpus.tokens).tolist()) for t in chain.from_iterable(members.values())]
    type_counts = Counter(index for _, indices in types for index in indices)
    if shared := [word for word, indices in types if any(type_counts[index] > 1 for index in indices)]:
        raise InputError(
            f"{', '.join(map(repr, dict.fromkeys(shared)))} would belong to two senses. Use each word once, "
            "and no two words that share a form."
        )
    return members


def _resolve_target(corpus: Corpus, typed: str) -> Target:
    target = corpus.resolve(typed)
    if len(target.words) > 1 or target.pos:
        raise InputError(f"groups must contain single words without a part of speech, got {typed!r}.")
    if not len(corpus.find(target)):
        suggestions = suggest_spellings(target.lemma, Vocabulary.of(corpus).words)
        raise UnknownWordError(f"{typed!r} does not occur in the corpus. Choose another word.{suggestions}")
    return target


def _sample_usages(
    corpus: Corpus,
    targets: list[Target],
    shares: Sequence[float] | None,
    n_usages: int,
    generator: np.random.Generator,
) -> tuple[np.ndarray, list[str]]:
    """Return the shuffled positions of a pseudoword's usages, and the real word at each."""
    words = list(map(str, targets))
    weights = np.ones(len(words)) if shares is None else np.asarray(shares, float)
    if weights.shape != (len(words),) or not (np.isfinite(weights) & (weights > 0)).all():
        raise InputError(f"shares must be a positive number for each of {words}, got {shares!r}.")
    weights = weights / weights.sum()
    pools = [corpus.find(target).starts for target in targets]
    available = np.array([len(pool) for pool in pools])
    total = min(n_usages, int((available / weights).min() + 1e-6))
    sizes = np.minimum(np.diff(np.rint(np.cumsum(weights) * total), prepend=0).astype(int), available)
    if not sizes.all():
        raise InputError(
            f"{words[sizes.argmin()]!r} would get none of {total} usages. Raise its share or n_usages, or "
            "choose more frequent words."
        )
    positions = np.concatenate(
        [generator.choice(p, n, replace=False) for p, n in zip(pools, sizes, strict=True)]
    )
    order = generator.permutation(len(positions))
    return positions[order], np.repeat(words, sizes)[order].tolist()
