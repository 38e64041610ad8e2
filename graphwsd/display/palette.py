"""Sense colours and number formatting, common to notebooks, reports and figures."""

from colorsys import hls_to_rgb

from graphwsd.senses import NO_SENSE
from graphwsd.similarity.tree import SimilarityTree

# Okabe and Ito's colours, without the black and the yellow that vanish on one theme, then two of Tol's.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#aa4499", "#999933")
GREY = "#8c939b"
MARKERS = "os^DvPX"
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def get_sense_color(sense_index: int) -> str:
    """Return a hex colour, or grey for a negative `sense_index`. Colours past `COLORS` are generated."""
    if sense_index < len(COLORS):
        return COLORS[sense_index] if sense_index >= 0 else GREY
    step = sense_index - len(COLORS)
    channels = hls_to_rgb((0.72 + step * _GOLDEN_RATIO) % 1, (0.58, 0.34, 0.46)[step % 3], 0.62)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def assign_branches(tree: SimilarityTree) -> dict[str, int]:
    """Map each word to the index of its branch, counting the root's branches of two or more words."""
    branches = [child for child in tree.children if child.children]
    branch_indices = {word: index for index, branch in enumerate(branches) for word in branch.words}
    return dict.fromkeys(tree.words, NO_SENSE) | branch_indices


def format_percent(share: float) -> str:
    """Format `share` as a percentage, without rounding it to 0% or 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def format_count(count: int, noun: str) -> str:
    """Return `count` and `noun`, pluralized unless `count` is 1."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
