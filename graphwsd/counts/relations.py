"""One set of relations for spaCy's English labels and for Universal Dependencies."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from graphwsd.corpus import Tokens

COORDINATION = "conj"  # the one relation that reads the same in both directions

# The roles that only shape other relations, and the labels that give each.
_LINKS = {
    "none": "root punct aux auxpass cc preconj mark dep det:predet predet expl intj discourse meta parataxis "
    "fixed goeswith reparandum orphan list vocative dislocated quantmod pcomp",
    "preposition": "prep",
    "agent": "agent",
    "prepositional object": "pobj",
    "case": "case",
    "copula": "cop",
    "predicate": "attr acomp",
    "oblique": "obl",
    "nominal": "nmod",
}
_RELATIONS = {
    "subj": "nsubj csubj obl:agent",
    "obj": "obj dobj nsubjpass csubjpass nsubj:pass csubj:pass",
    "iobj": "iobj dative",
    "adj-mod": "amod",
    "noun-mod": "compound flat",
    "adv-mod": "advmod npadvmod neg",
    "num-mod": "nummod",
    "clause-mod": "acl relcl advcl",
    "det": "det",
    "poss": "poss nmod:poss det:poss",
    "appos": "appos",
    "particle": "prt compound:prt",
    "comp": "xcomp ccomp oprd",
    "pred": "",
    COORDINATION: "conj",
}
ROLES = {name: encode_strings for encode_strings, name in enumerate(_LINKS | _RELATIONS)}
FIRST_RELATION = len(_LINKS)
_ROLE_OF_LABEL = {label: role for role, labels in (_LINKS | _RELATIONS).items() for label in labels.split()}


@dataclass(frozen=True, eq=False)
class RelationTable:
    """The syntactic role of each token type, as an index into `names`, which starts with `ROLES`."""

    names: list[str]
    roles: np.ndarray
    prepositions: np.ndarray  # the relation that a type names when it is collapsed, such as "prep-in"

    @classmethod
    def of(cls, tokens: Tokens) -> RelationTable:
        if tokens not in _TABLES:
            _TABLES[tokens] = cls._read(tokens)
        return _TABLES[tokens]

    @classmethod
    def _read(cls, tokens: Tokens) -> RelationTable:
        indices, types = dict(ROLES), tokens.types

        def encode_strings(strings: np.ndarray, name: Callable[[str], str]) -> np.ndarray:
            table = np.zeros(len(tokens.strings), np.int32)
            for string in np.flatnonzero(np.bincount(strings)):
                table[string] = indices.setdefault(name(tokens.strings[string]), len(indices))
            return table[strings]

        roles = encode_strings(types["relation"], _get_role)
        is_adposition = types["pos"] == tokens.string_ids.get("ADP", -1)
        roles[(roles == ROLES["iobj"]) & is_adposition] = ROLES["preposition"]  # "gave it to her"
        marks = (roles == ROLES["preposition"]) | (roles == ROLES["case"])
        prepositions = np.zeros(len(types), np.int32)
        prepositions[marks] = encode_strings(types["lemma"][marks], "prep-{}".format)
        prepositions[roles == ROLES["agent"]] = ROLES["subj"]
        return cls(list(indices), roles, prepositions)


_TABLES: WeakKeyDictionary[Tokens, RelationTable] = WeakKeyDictionary()


def _get_role(label: str) -> str:
    """Return the role of `label`. A label of another scheme is a relation of its own."""
    label = label.lower() or "dep"
    general = label.partition(":")[0]
    return _ROLE_OF_LABEL.get(label) or _ROLE_OF_LABEL.get(general, general)
