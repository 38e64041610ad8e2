"""Merge the communities of a usage graph into a tree, and cut it into senses and sub-senses."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from graphwsd.arrays.dense import sum_by_label, unit_rows
from graphwsd.clustering.agglomeration import compute_cluster_similarity, merge_clusters
from graphwsd.methods.usage_views import UsageViews

MIN_SHARE = 0.02
MIN_USAGES = 4
SUBSENSE_MARGIN = 0.15  # added to the threshold of the main senses
MIN_SUBSENSE_SHARE = 0.1  # of its sense
MIN_SUBSENSE_USAGES = 15
FULLY_COUNTED_USAGES = 3  # per document; the usages of a document with more are down-weighted
_FORM_PRIOR_COUNT = 3
_ISOLATION_PENALTY = 3.0  # exceeds the margin of any similarity over any threshold


@dataclass(frozen=True)
class MergeRule:
    """The weights of the views in the similarity of two communities, and the threshold for one sense."""

    relevance: float = 0.35  # beside 1 for the context
    contrast: float = 0.2
    forms: float = 0.4
    classes: float = 1.5
    threshold: float = 0.405
    adaptation: float = 0.3  # the threshold rises where all communities are similar, as in one domain
    size_effect: float = 0.065  # it falls with the log of the usage count, as communities get narrower,
    small_sample_effect: float = 0.5  # for a few usages, whose differences are mostly noise,
    unreliability_effect: float = 0.24  # and for word vectors from little text, which exaggerate differences


@dataclass(frozen=True, eq=False)
class SenseTree:
    """The average-link tree over communities. Every cut is a set of its subtrees."""

    similarity: np.ndarray  # of shape (n_communities, n_communities)
    sizes: np.ndarray
    threshold: float  # at the default granularity

    @classmethod
    def build(cls, views: UsageViews, communities: np.ndarray, rule: MergeRule) -> Self:
        """Compare the `communities`, which hold an index for each row of `views`, under `rule`."""
        context, contrast, relevance = (
            compute_cluster_similarity(view, communities, views.documents)
            for view in (views.context, views.contrast, views.relevance)
        )
        weights = (np.bincount(views.documents)[views.documents] / FULLY_COUNTED_USAGES).clip(1) ** -0.5
        sizes = np.bincount(communities, weights / weights.mean())
        forms = np.eye(views.forms.max() + 1, dtype=np.float32)[views.forms]
        form_counts = sum_by_label(forms, communities, len(sizes)) + _FORM_PRIOR_COUNT * forms.mean(axis=0)
        class_counts = sum_by_label(views.classes, communities, len(sizes)) + 1e-4
        form_distances, class_distances = map(_compute_hellinger_distances, (form_counts, class_counts))

        # What is typical for this word is measured between communities of the same word class.
        pair_weights = (np.outer(sizes, sizes) - np.diag(sizes**2)) * (1 - class_distances) ** 2
        pair_weights /= max(pair_weights.sum(), 1e-9)
        meaning = context + rule.relevance * relevance
        relative = rule.contrast * contrast - rule.forms * form_distances
        similarity = meaning + relative - (relative * pair_weights).sum() - rule.classes * class_distances
        threshold = (
            rule.threshold
            + rule.adaptation * ((meaning * pair_weights).sum() - rule.threshold)
            - rule.size_effect * np.log(len(views) / 300)
            - rule.small_sample_effect * (12 / len(views)) ** 2
            - rule.unreliability_effect * (1 - views.reliability)
        )
        return cls(similarity, sizes, float(threshold))

    def isolate_communities(self, indices: np.ndarray) -> Self:
        """Return a tree in which the communities at `indices` merge only if below the minimum size."""
        is_isolated = np.isin(np.arange(len(self.sizes)), indices)
        penalties = _ISOLATION_PENALTY * (is_isolated[:, None] | is_isolated)
        return replace(self, similarity=self.similarity - penalties)

    def cut_senses(self, granularity: float = 0.5) -> np.ndarray:
        """Return the sense index of each community."""
        min_size = max(MIN_USAGES, MIN_SHARE * self.sizes.sum())
        return merge_clusters(self.similarity, self.sizes, self._get_threshold(granularity), min_size)

    def cut_subsenses(self, senses: np.ndarray, granularity: float) -> np.ndarray:
        """Return the sub-sense index of each community, nested in `senses` and unique in the word."""
        subsenses, threshold = np.zeros_like(senses), self._get_threshold(granularity) + SUBSENSE_MARGIN
        for sense in range(senses.max() + 1):
            members = np.flatnonzero(senses == sense)
            similarity, sizes = self.similarity[np.ix_(members, members)], self.sizes[members]
            min_size = max(MIN_SUBSENSE_USAGES, MIN_SUBSENSE_SHARE * sizes.sum())
            subsenses[members] = subsenses.max() + 1 + merge_clusters(similarity, sizes, threshold, min_size)
        return subsenses - 1

    def _get_threshold(self, granularity: float) -> float:
        return self.threshold + float(np.interp(granularity, [0, 0.5, 1], [-0.17, 0, 0.3]))


def _compute_hellinger_distances(counts: np.ndarray) -> np.ndarray:
    """Return the squared Hellinger distance between the distributions of each two rows of `counts`."""
    roots = unit_rows(np.sqrt(counts))
    return 1 - roots @ roots.T
