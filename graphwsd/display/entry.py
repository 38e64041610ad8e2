"""The content of a dictionary entry, which the terminal, notebooks and the report lay out."""

import re
from typing import NamedTuple

from graphwsd.corpus import Usage
from graphwsd.display.palette import format_count, format_percent
from graphwsd.senses import Sense

_WORD_CLASSES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


class SenseSummary(NamedTuple):
    """The printed fields of a sense. A field that the sense lacks is empty."""

    id: str
    number: str  # "2", or "2a" for a sub-sense
    label: str
    category: str  # "noun", "phrase", "name", ...
    share: str
    statistics: list[str]
    synonyms: list[str]  # those not in the label
    collocations: list[tuple[str, int]]
    cues: list[str]  # of a main sense: those in neither the label nor the synonyms


def summarize_sense(sense: Sense, item_count: int = 6) -> SenseSummary:
    """Return the printed fields of `sense`, with up to `item_count` items in each list."""
    label = sense.label
    if sense.phrase and sense.phrase not in label:
        label = f"{sense.phrase}: {label}"
    statistics = [format_count(sense.usage_count, "usage")] if sense.usage_count else []
    if sense.stability is not None:
        statistics.append(f"stability {sense.stability:.2f}")
    printed = set(re.split(r", | ?[()]", label.casefold()))
    synonyms = [word for word in sense.synonyms if word.casefold() not in printed][:item_count]
    printed.update(synonyms)
    number = sense.id.rpartition(".")[2]
    is_main_sense = number.isdecimal()
    return SenseSummary(
        id=sense.id,
        number=number,
        label=label,
        category=_WORD_CLASSES.get(sense.pos or "", "") if sense.kind == "word" else sense.kind,
        share=format_percent(sense.share),
        statistics=statistics,
        synonyms=synonyms,
        collocations=sense.collocations[:item_count],
        cues=[word for word in sense.words if word not in printed][: item_count if is_main_sense else 0],
    )


def select_new_usages(sense: Sense, count: int, printed: list[Usage]) -> list[Usage]:
    """Return the first `count` usages of `sense` whose text is not that of a usage in `printed`."""
    texts = {usage.text for usage in printed}
    return [usage for usage in sense.usages[: count + len(printed)] if usage.text not in texts][:count]
