"""Algorithms from a graph or a matrix to clusters."""

from graphwsd.clustering._chinese_whispers import chinese_whispers
from graphwsd.clustering._hyperlex import hyperlex
from graphwsd.clustering._maxmax import maxmax
from graphwsd.clustering.centroids import silhouette
from graphwsd.clustering.clusterers import CLUSTERERS, find_clusters
from graphwsd.clustering.committees import CommitteeSet, find_committees
from graphwsd.clustering.curvature import Cut, choose_threshold, curvature_clusters, curvature_cuts
from graphwsd.clustering.markov import markov_clusters
from graphwsd.clustering.semantic_mean import semantic_mean_clusters
from graphwsd.clustering.standard import cluster_vectors

__all__ = [
    "CLUSTERERS",
    "CommitteeSet",
    "Cut",
    "chinese_whispers",
    "choose_threshold",
    "cluster_vectors",
    "curvature_clusters",
    "curvature_cuts",
    "find_clusters",
    "find_committees",
    "hyperlex",
    "markov_clusters",
    "maxmax",
    "semantic_mean_clusters",
    "silhouette",
]
