"""Read benchmarks and labelled tables as usages and a separate gold key."""

from graphwsd.evaluation.datasets.dataset import Dataset, read_dataset

__all__ = ["Dataset", "read_dataset"]
