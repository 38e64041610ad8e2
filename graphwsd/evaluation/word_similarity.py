"""Rank correlation between a model's similarities and people's."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Protocol

lazy import pandas as pd

from graphwsd.errors import InputError, UnknownWordError
from graphwsd.fileio.delimited import read_rows
from graphwsd.notebook import Displayable, Frame

RatedPair = tuple[str, str, float]


class Similarities(Protocol):
    def similarity(self, a: str, b: str) -> float: ...


@dataclass(frozen=True)
class RankCorrelation(Displayable):
    """A model's agreement with human similarity ratings.

    Attributes:
        spearman: Spearman's correlation on the pairs whose words the model knows.
        coverage: The share of such pairs.
    """

    spearman: float
    coverage: float
    table: Frame = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each pair: word1, word2, rating, and the model's score or NaN."""
        return self.table.copy()


def rank_correlation(model: Similarities, pairs: str | PathLike | Iterable[RatedPair]) -> RankCorrelation:
    """Correlate the similarities of a thesaurus or a space with rated word pairs.

    Args:
        model: An object with `similarity(a, b)`. Distances are negated, so higher is always better.
        pairs: Tuples (word, word, rating), or a delimited file of them.

    Returns:
        The correlation and its coverage.
    """
    rated = read_rated_pairs(Path(pairs)) if isinstance(pairs, str | PathLike) else list(pairs)
    table = pd.DataFrame(rated, columns=["word1", "word2", "rating"])
    table["score"] = [_score_pair(model, a, b) for a, b, _ in rated]
    known = table.dropna()
    if min(known["score"].nunique(), known["rating"].nunique()) < 2:
        raise InputError(
            f"The model knows {len(known)} of {len(table)} pairs, and they cannot be ranked. "
            "Pass a larger corpus, or pairs in its language."
        )
    spearman = float(known["rating"].corr(known["score"], method="spearman"))
    sign = -1 if getattr(model, "is_distance", False) else 1
    return RankCorrelation(sign * spearman, len(known) / len(table), table)


def read_rated_pairs(path: Path) -> list[RatedPair]:
    """Read rows of two words and a rating, the first number after them. A header is skipped."""
    pairs = []
    for line, cells in read_rows(path, delimiters="\t;, ", quoted=True):
        if (rating := _find_first_number(cells[2:])) is not None:
            pairs.append((cells[0].strip(), cells[1].strip(), rating))
        elif pairs and not cells[0].startswith("#"):
            raise InputError(f"{path}, line {line} must be two words and a rating, got {cells!r:.80}.")
    if not pairs:
        raise InputError(f"{path} has no rated pairs. Expected lines of two words and a number.")
    return pairs


def _find_first_number(cells: list[str]) -> float | None:
    for cell in cells:
        with suppress(ValueError):
            return float(cell.replace(",", "."))
    return None


def _score_pair(model: Similarities, a: str, b: str) -> float:
    try:
        return model.similarity(a, b)
    except UnknownWordError:
        return math.nan
