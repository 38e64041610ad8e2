"""JoBimText's thesaurus format: tab-separated word, neighbour and score, with no header or quoting."""

import math
from array import array
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from graphwsd.errors import InputError
from graphwsd.fileio.delimited import read_rows
from graphwsd.fileio.output import open_output
from graphwsd.fileio.percent_encoding import TAB_SEPARATED


def write_jobimtext(path: Path, rows: Iterable[tuple[str, str, float]]) -> None:
    """Write (word, neighbour, score) `rows` atomically."""
    encode = cache(lambda word: TAB_SEPARATED.encode(word).encode(errors="replace"))
    with open_output(path) as stream:
        stream.writelines(b"%s\t%s\t%.6g\n" % (encode(a), encode(b), score) for a, b, score in rows)


def read_jobimtext(path: Path) -> tuple[list[str], sparse.csr_array]:
    """Return the words in order of appearance, and their square score matrix. A pair's first score counts."""
    index: dict[str, int] = {}
    pairs, scores = array("q"), array("f")
    for line, cells in read_rows(path):
        try:
            score = float(cells[2])
        except IndexError, ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise InputError(
                f"{path}, line {line}: expected a word, a neighbour and a finite score, got {cells[:4]}. "
                "Separate the fields by tabs, and remove any header."
            )
        pairs.append(index.setdefault(cells[0], len(index)) << 32 | index.setdefault(cells[1], len(index)))
        scores.append(score)
    if not index:
        raise InputError(f"{path} is empty. Each line must hold a word, a neighbour and a score.")
    distinct, first = np.unique(pairs, return_index=True)
    entries = np.asarray(scores)[first], np.divmod(distinct, 2**32)
    return [*map(TAB_SEPARATED.decode, index)], sparse.csr_array(entries, (len(index), len(index)))
