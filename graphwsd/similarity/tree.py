"""Lin's (1998) similarity tree, whose branches suggest a word's senses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
lazy import pandas as pd

from graphwsd.notebook import Displayable


@dataclass(frozen=True, repr=False)
class SimilarityTree(Displayable):
    """A word, its scores against the root and against its parent (None for the root), and its subtrees."""

    word: str
    score: float | None = None
    parent_score: float | None = None
    children: list[SimilarityTree] = field(default_factory=list)

    @classmethod
    def grow(cls, words: Sequence[str], scores: np.ndarray, is_distance: bool = False) -> SimilarityTree:
        """Attach each word to the most similar word before it.

        Args:
            words: The root, then its neighbours, nearest first.
            scores: Shape (len(words), len(words)).
            is_distance: Whether a lower score is more similar.

        Returns:
            The root.
        """
        nodes = [cls(words[0])]
        for index, word in enumerate(words[1:], 1):
            earlier = scores[:index, index]
            parent = earlier.argmin() if is_distance else earlier.argmax()
            nodes.append(cls(word, float(earlier[0]), float(earlier[parent])))
            nodes[parent].children.append(nodes[-1])
        return nodes[0]

    def walk(self) -> Iterator[tuple[SimilarityTree, SimilarityTree | None, int]]:
        """Yield (node, parent, depth) in pre-order."""
        pending: list[tuple[SimilarityTree, SimilarityTree | None, int]] = [(self, None, 0)]
        while pending:
            node, parent, depth = pending.pop()
            yield node, parent, depth
            pending += [(child, node, depth + 1) for child in reversed(node.children)]

    @property
    def words(self) -> list[str]:
        return [node.word for node, _, _ in self.walk()]

    def to_frame(self) -> pd.DataFrame:
        """Return a row per word: word, parent, depth, score, parent_score."""
        rows = [
            (node.word, parent.word if parent else None, depth, node.score, node.parent_score)
            for node, parent, depth in self.walk()
        ]
        return pd.DataFrame(rows, columns=["word", "parent", "depth", "score", "parent_score"])

    def __repr__(self) -> str:
        lines, prefixes = [], [""]
        for node, parent, depth in self.walk():
            word = node.word if node.word.isprintable() else repr(node.word)
            if parent is None:
                lines.append(word)
                continue
            is_last = node is parent.children[-1]
            lines.append(f"{''.join(prefixes[:depth])}{'└─' if is_last else '├─'} {word} {node.score:.3f}")
            prefixes[depth:] = ["   " if is_last else "│  "]
        return "\n".join(lines)
