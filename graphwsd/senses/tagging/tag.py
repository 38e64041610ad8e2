"""The result of tagging."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from types import MappingProxyType
from typing import Any

lazy import pandas as pd

from graphwsd.notebook import Displayable

STATUSES: tuple[str, ...] = ("tagged", "ambiguous", "unknown-sense", "no-evidence")
TAGGED, AMBIGUOUS, UNKNOWN_SENSE, NO_EVIDENCE = range(len(STATUSES))
_SHOWN_FIELDS = (
    "word",
    "start",
    "end",
    "sense",
    "label",
    "confidence",
    "status",
    "evidence",
    "scores",
    "usage_id",
    "subsense",
)
_get_shown_values = attrgetter(*_SHOWN_FIELDS)


@dataclass(slots=True)
class Tag:
    """A usage of `word` at `text[start:end]`, and the id of its sense, or None if the tagger declined.

    Attributes:
        status: "tagged"; "ambiguous" if two senses fit about equally; "unknown-sense" if none fits; or
            "no-evidence" if the context has no known word.
        confidence: A number from 0 to 1.
        evidence: The context words that support the best sense.
        scores: A weight for each sense id.
        subsense: The id of the sub-sense, or None if there is no sense or the sense has no sub-senses.
        usage_id: The id of the usage, in the result of `tag_usages`.
    """

    word: str
    start: int
    end: int
    sense: str | None
    label: str | None
    confidence: float
    status: str
    evidence: list[str]
    scores: dict[str, float]
    text: str = field(repr=False)
    subsense: str | None = None
    usage_id: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return every field except `text`."""
        return dict(zip(_SHOWN_FIELDS, _get_shown_values(self), strict=True))


class Tags(list[Tag], Displayable):
    """A list of tags. Where they are a document's, `metadata` is that document's."""

    metadata: Mapping[str, Any] = MappingProxyType({})

    def to_frame(self) -> pd.DataFrame:
        """Return a table with a row for each tag."""
        return pd.DataFrame([tag.to_dict() for tag in self], columns=list(_SHOWN_FIELDS))
