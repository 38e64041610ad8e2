"""WordNet's similarity measures, through NLTK, and the mapping of induced senses to synsets."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from statistics import fmean
from typing import Any

lazy import pandas as pd
lazy from nltk.corpus.reader.wordnet import WordNetError, information_content

from graphwsd.corpus.targets import normalize_pos, split_pos
from graphwsd.errors import InputError, MissingDependencyError, UnknownWordError
from graphwsd.notebook import Displayable, Frame
from graphwsd.validation import check_choice, check_type, import_extra

type Synset = Any  # NLTK's

MEASURES = ("path", "leacock-chodorow", "wu-palmer", "resnik", "lin", "jiang-conrath")
TOTAL_KEY = 0  # the key of a part of speech's total in NLTK's tables of counts


class WordNet:
    """WordNet's similarity measures, with information content from a corpus.

    A concept is a synset, its name ("bank.n.01"), or a word ("bank", "bank.n"), meaning all its synsets.

    Args:
        counts: A `Corpus` or a mapping lemma -> count. Required for information content.
    """

    def __init__(self, counts: Any = None) -> None:
        self._counts = counts.word_counts() if hasattr(counts, "word_counts") else counts
        if counts is not None:
            check_type("counts", self._counts, Mapping, "Pass a Corpus, or a mapping lemma -> count.")
        self.reader = _load_reader()
        self._ancestors: dict[Synset, frozenset[Synset]] = {}

    def synsets(self, word: str) -> list[Synset]:
        """Return the synsets of `word` ("bank", "bank.n", "hot dog"), most frequent first."""
        lemma, pos = split_pos(word)
        return list(dict.fromkeys(self.reader.synsets("_".join(lemma.split()), normalize_pos(pos or ""))))

    def similarity(self, a: Synset | str, b: Synset | str, measure: str = "lin") -> float:
        """Return `measure` for the closest synsets of concepts `a` and `b`. "jiang-conrath" is a distance."""
        check_choice("measure", measure, MEASURES)
        values = [self._compute_measure(x, y, measure) for x, y in self._list_pairs(a, b)]
        closest = min if measure == "jiang-conrath" else max
        return closest((value for value in values if value is not None), default=math.nan)

    def path_length(self, a: Synset | str, b: Synset | str) -> int | None:
        """Return the minimum edge count between `a` and `b` through a common ancestor, or None."""
        lengths = [x.shortest_path_distance(y) for x, y in self._list_pairs(a, b)]
        return min((length for length in lengths if length is not None), default=None)

    def lowest_common_subsumer(self, a: Synset | str, b: Synset | str) -> Synset | None:
        """Return the deepest common ancestor of concepts `a` and `b`, or None."""
        subsumers = [each for x, y in self._list_pairs(a, b) for each in x.lowest_common_hypernyms(y)]
        return max(subsumers, key=lambda synset: synset.max_depth(), default=None)

    def information_content(self, synset: Synset | str) -> float:
        """Return −ln of the probability of `synset` or a hyponym. A word means its first synset."""
        return abs(information_content(self._resolve_concept(synset)[0], self._frequencies))

    def ancestors(self, synset: Synset) -> frozenset[Synset]:
        """Return `synset` and its transitive hypernyms."""
        if synset not in self._ancestors:
            self._ancestors[synset] = frozenset([synset])  # ends the recursion: WordNet has a cycle of verbs
            inherited = map(self.ancestors, synset.hypernyms() + synset.instance_hypernyms())
            self._ancestors[synset] = self._ancestors[synset].union(*inherited)
        return self._ancestors[synset]

    @cached_property
    def _frequencies(self) -> dict[str, dict[int, float]]:
        # NLTK's counter iterates over tokens, and counts an ancestor twice if two paths reach it.
        if self._counts is None:
            raise InputError("Information content requires counts. Pass a corpus: WordNet(corpus).")
        shares: dict[Synset, float] = defaultdict(float)
        for word, count in self._counts.items():
            for synset in (synsets := self.synsets(word)):
                shares[synset] += count / len(synsets)
        if not any(shares.values()):
            raise InputError("No word of counts is in WordNet. Pass an English corpus.")
        # Every count starts at one, so that a synset the corpus lacks has a finite content.
        frequencies: dict[str, dict[int, float]] = {pos: defaultdict(lambda: 1.0) for pos in "nvar"}
        for synset, share in shares.items():
            table = frequencies[str(normalize_pos(synset.pos()))]
            table[TOTAL_KEY] += share
            for ancestor in self.ancestors(synset):
                table[ancestor.offset()] += share
        return frequencies

    def _compute_measure(self, a: Synset, b: Synset, measure: str) -> float | None:
        match measure:
            case "path":
                return a.path_similarity(b)
            case "leacock-chodorow":
                return a.lch_similarity(b)
            case "wu-palmer":
                return a.wup_similarity(b)
            case "resnik":
                return abs(a.res_similarity(b, self._frequencies))
        content_sum = self.information_content(a) + self.information_content(b)
        if measure == "lin":
            return abs(a.lin_similarity(b, self._frequencies)) if content_sum else float(a == b)
        # NLTK gives the reciprocal, with special values from which the distance cannot be recovered.
        return content_sum - 2 * a.res_similarity(b, self._frequencies)

    def _list_pairs(self, a: Synset | str, b: Synset | str) -> list[tuple[Synset, Synset]]:
        pairs = [
            (x, y) for x in self._resolve_concept(a) for y in self._resolve_concept(b) if x.pos() == y.pos()
        ]
        if not pairs:
            raise InputError(f"{a!r} and {b!r} share no part of speech. Compare two nouns, or two verbs.")
        return pairs

    def _resolve_concept(self, concept: Synset | str) -> list[Synset]:
        if not isinstance(concept, str):
            return [concept]
        word, _, number = concept.rpartition(".")
        if word and number.isdecimal():
            with suppress(WordNetError, ValueError):
                return [self.reader.synset(concept)]
        if synsets := self.synsets(concept):
            return synsets
        raise UnknownWordError(
            f'{concept!r} is not in WordNet. Pass an English word, or a synset name such as "bank.n.01".'
        )


def _load_reader() -> Any:
    corpora = import_extra("nltk.corpus", "wordnet")
    # We use no other language, so the reader needs neither that data nor its slow table of other versions.
    english_only = type("EnglishWordNet", (corpora.WordNetCorpusReader,), {"map_wn": lambda *_: None})
    reader = corpora.LazyCorpusLoader("wordnet", english_only, omw_reader=False)
    try:
        reader.ensure_loaded()
    except (LookupError, OSError) as error:
        raise MissingDependencyError(
            "WordNet's data was not found, or cannot be read. Install it with: "
            "python -m nltk.downloader wordnet (or set NLTK_DATA to a directory with corpora/wordnet)."
        ) from error
    return reader


@dataclass(frozen=True)
class SynsetMapping(Displayable):
    """The synset of each induced sense.

    Attributes:
        precision: The share of senses that reach the threshold.
        distinct_precision: The same, counting each synset of a word once.
        unknown_words: The targets that are not in WordNet, which are excluded.
    """

    precision: float
    distinct_precision: float
    unknown_words: list[str]
    table: Frame = field(repr=False)

    @property
    def headline(self) -> str:
        return f"Precision {self.precision:.3f}; counting each synset once, {self.distinct_precision:.3f}"

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each sense: word, sense, synset, definition, similarity, correct."""
        return self.table.copy()


def map_to_synsets(
    senses: Mapping[str, Iterable[Any]], wordnet: WordNet, *, threshold: float = 0.25
) -> SynsetMapping:
    """Map each sense to the most similar synset of its word (Pantel and Lin, 2002).

    Args:
        senses: An inventory, or a mapping from words to their senses.
        wordnet: A `WordNet` with counts.
        threshold: The minimum mean Lin similarity of a correct sense's words to its synset.

    Returns:
        The mapping and its precision.
    """
    similarity = _build_lin_similarity(wordnet)
    rows, unknown = [], []
    for word in senses:
        if not (synsets := wordnet.synsets(word)):
            unknown.append(word)
            continue
        for sense in senses[word]:
            # The word itself is in every one of its synsets, and would make any sense correct.
            members = [member for member in sense.words if member not in (word, split_pos(word)[0])]
            means = [fmean([similarity(synset, member) for member in members] or [0]) for synset in synsets]
            best = synsets[means.index(max(means))]
            description = (best.name(), best.definition()) if max(means) else (None, None)
            rows.append((word, sense.id, *description, max(means), max(means) >= threshold))
    if not rows:
        raise UnknownWordError("senses has no word that is in WordNet and has a sense. Pass English words.")
    table = pd.DataFrame(rows, columns=["word", "sense", "synset", "definition", "similarity", "correct"])
    distinct = table[table["correct"]].drop_duplicates(["word", "synset"])
    return SynsetMapping(float(table["correct"].mean()), len(distinct) / len(table), unknown, table)


def _build_lin_similarity(wordnet: WordNet) -> Callable[[Synset, str], float]:
    """Return a function for the maximum Lin similarity of a synset to any synset of a word.

    Under a given ancestor the word's least informative synset scores best, so only that one is compared.
    """
    content = cache(wordnet.information_content)

    @cache
    def get_ancestor_contents(synset: Synset) -> dict[str, float]:
        return {ancestor.name(): content(ancestor) for ancestor in wordnet.ancestors(synset)}

    @cache
    def compute_min_contents(word: str) -> dict[str, float]:
        descending = sorted(wordnet.synsets(word), key=content, reverse=True)
        return {name: content(synset) for synset in descending for name in get_ancestor_contents(synset)}

    def compute_similarity(synset: Synset, word: str) -> float:
        contents, min_contents = get_ancestor_contents(synset), compute_min_contents(word)
        synset_content = contents[synset.name()]
        shared = contents.keys() & min_contents.keys()
        return max(
            (2 * contents[name] / (synset_content + min_contents[name]) for name in shared if contents[name]),
            default=0.0,
        )

    return compute_similarity
