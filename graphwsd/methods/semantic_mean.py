"""What Martin's two methods share."""

from dataclasses import dataclass

import numpy as np

from graphwsd.clustering.semantic_mean import compute_typical_cosines
from graphwsd.contexts import BackgroundModel
from graphwsd.lsa import WordVectors
from graphwsd.methods.base import Method
from graphwsd.validation import check_range


@dataclass(frozen=True)
class SemanticMeanMethod(Method):
    """An item joins a cluster if its cosine with the mean reaches `threshold`.

    Args:
        threshold: A cosine, or None to choose one for each word.
        normalized: Whether to use centred unit term vectors instead of Martin's raw ones.
    """

    threshold: float | None = None  # None: chosen for each word
    normalized: bool = False

    def __post_init__(self) -> None:
        if self.threshold is not None:
            check_range("threshold", self.threshold, -1, 1)

    def get_term_vectors(self, background: BackgroundModel) -> WordVectors:
        """Return the raw or the normalized LSA vectors of `background`."""
        return background.space.normalized if self.normalized else background.space

    def list_thresholds(self, items: np.ndarray, quantiles: list[float]) -> list[float]:
        """Return `threshold` or, if it is None, the `quantiles` of the cosines among `items`."""
        return compute_typical_cosines(items, quantiles) if self.threshold is None else [self.threshold]
