"""A language's seed words: the subclasses that a tagger distinguishes, and what is known of each.

A file in `seeds/` has a table for each subclass, with these optional keys:

- `class`: one of `WORD_CLASSES`. Function words have none.
- `words`: forms of this subclass alone, and typical endings: "-ness" for base forms, "+ed" for inflected
  forms, and "^-ian" for capitalized ones. Only a subclass with endings is open to unlisted forms.
- `ambiguous`: forms that have this subclass or another one that lists them.
- `lemma_endings`: endings, one of which the lemma of its forms nearly always has.
- `next`: the subclasses that typically follow. By default, any.
- `modifier_ratio`: its forms' tokens as modifiers of a noun, for each of their other tokens. The position
  does not tell "kidney disease" from "chronic disease", so such tokens have the one subclass `modifier`, and
  take their class from the other tokens of their form.
"""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from graphwsd.corpus.annotation.normalization import fold

WORD_CLASSES = ("n", "v", "a", "r", "name")
NO_CLASS = len(WORD_CLASSES)
MODIFIER = -3  # the index of the subclass
CAPITAL_MARK = "^"
UNEXPECTED_TRANSITION = 0.1  # the relative probability of a subclass that `next` does not list
_DEFAULT_SUBCLASSES = {name: {"class": name, "words": "- + ^-"} for name in WORD_CLASSES} | {
    "function": {"words": "- + ^-"},
    "modifier": {},
    "number": {},
    "punctuation": {},
}


@dataclass(frozen=True, eq=False)
class Seeds:
    """The seeds of one language. The last three subclasses are modifiers, numbers and punctuation."""

    classes: np.ndarray  # each subclass's index in `WORD_CLASSES`, or `NO_CLASS`
    modifier_ratios: np.ndarray
    lemma_endings: dict[int, tuple[str, ...]]
    transitions: np.ndarray  # of shape (n_subclasses, n_subclasses)
    forms: dict[str, list[int]]  # the subclasses of each form's key
    endings: dict[str, list[int]]  # the subclasses of each ending's key


def has_seeds(language: str) -> bool:
    """Return whether word classes can be learned from untagged text of `language`."""
    return bool(load_seeds(language).forms)


@cache
def load_seeds(language: str, is_cased: bool = True) -> Seeds:
    """Return the seeds of `language`, or subclasses without forms if it has no file.

    Unless the text `is_cased`, seeds other than names lose their capitals.
    """
    path = files(__package__) / "seeds" / f"{language}.toml"
    tables = tomllib.loads(path.read_text("utf-8")) if path.is_file() else _DEFAULT_SUBCLASSES
    indices = {name: index for index, name in enumerate(tables)}
    forms, endings = defaultdict(list), defaultdict(list)
    transitions = np.ones((len(tables), len(tables)), np.float32)
    for index, table in enumerate(tables.values()):
        for word in f"{table.get('words', '')} {table.get('ambiguous', '')}".split():
            if not is_cased and table.get("class") != "name":
                word = word.removeprefix(CAPITAL_MARK).lower()
            if word[0] in "-+^":
                endings[word].append(index)
            else:
                forms[CAPITAL_MARK * word[0].isupper() + fold(word, language)].append(index)
        if "next" in table:
            transitions[index] = UNEXPECTED_TRANSITION
            transitions[index, [indices[name] for name in table["next"].split()]] = 1
    return Seeds(
        np.array([(*WORD_CLASSES, None).index(table.get("class")) for table in tables.values()]),
        np.array([table.get("modifier_ratio", 0) for table in tables.values()], np.float32),
        {
            indices[name]: tuple(t["lemma_endings"].split())
            for name, t in tables.items()
            if "lemma_endings" in t
        },
        transitions,
        dict(forms),
        dict(endings),
    )
