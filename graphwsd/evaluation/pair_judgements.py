"""Write blind sheets of word pairs, and score the copies that judges fill in."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from graphwsd.errors import InputError
from graphwsd.evaluation.datasets.tabular import normalize_cell
from graphwsd.fileio.output import open_output
from graphwsd.fileio.records import read_records
from graphwsd.fileio.spreadsheet import format_csv
from graphwsd.notebook import Displayable, Frame
from graphwsd.validation import check_integer

PAIR, JUDGEMENT, ANSWER = "pair", "same_sense", "same_cluster"
WORDS_PER_SENSE = 10
JUDGEMENT_VALUES = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "1.0", "1,0", "same"], 1.0),
    **dict.fromkeys(["no", "n", "false", "f", "0", "0.0", "0,0", "different"], 0.0),
    **dict.fromkeys(["?", "-", "n/a", "unsure"], np.nan),
}


class Pair(NamedTuple):
    word: str
    first: str
    second: str
    first_sense: str
    second_sense: str

    @property
    def id(self) -> str:
        """A hash of the words alone, which hides the answer and is independent of row order."""
        words = repr((self.word, *sorted([self.first, self.second])))
        return "p" + hashlib.sha256(words.encode()).hexdigest()[:12]


def write_pair_sheet(
    senses: Mapping[str, Iterable[Any]],
    sheet_path: str | PathLike[str],
    answers_path: str | PathLike[str],
    *,
    pairs_per_word: int = 10,
    random_state: int = 0,
) -> int:
    """Write a shuffled sheet of word pairs for judges, and its answer key.

    Args:
        senses: An inventory, or a mapping from words to their senses.
        sheet_path: The CSV file for the judges.
        answers_path: The CSV file of the answers.
        pairs_per_word: Half come from one sense and half from two, as far as the senses allow.
        random_state: The seed of the sample and the order.

    Returns:
        The number of pairs.

    Raises:
        InputError: A file exists with other content.
    """
    check_integer("pairs_per_word", pairs_per_word, 2)
    sheet_path, answers_path = Path(sheet_path).expanduser(), Path(answers_path).expanduser()
    if sheet_path.resolve() == answers_path.resolve():
        raise InputError(f"sheet_path and answers_path must differ, got {sheet_path} for both.")
    generator = random.Random(random_state)
    pairs = [
        pair
        for word in sorted(senses)
        for pair in _sample_pairs(word, senses[word], pairs_per_word, generator)
    ]
    if not pairs:
        raise InputError("senses has no pairs to judge. Pass senses that have at least two words.")
    generator.shuffle(pairs)
    sheet = [(pair.id, pair.word, pair.first, pair.second, "") for pair in pairs]
    answers = [(pair.id, *pair, "yes" if pair.first_sense == pair.second_sense else "no") for pair in pairs]
    sheet_content = format_csv([(PAIR, "word", "first", "second", JUDGEMENT), *sheet])
    answers_content = format_csv([(PAIR, *Pair._fields, ANSWER), *answers])
    _write_new_files({answers_path: answers_content, sheet_path: sheet_content})
    return len(pairs)


def _sample_pairs(word: str, senses: Iterable[Any], n_pairs: int, generator: random.Random) -> list[Pair]:
    words = {str(sense.id): dict.fromkeys(sense.words) for sense in senses}
    # A word in two senses has no correct answer.
    n_senses = Counter(member for members in words.values() for member in members)
    sense_ids = {
        member: sense
        for sense, members in words.items()
        for member in [each for each in members if n_senses[each] == 1][:WORDS_PER_SENSE]
    }
    candidates = list(combinations(sense_ids, 2))
    sampled = []
    for same, count in [(True, n_pairs - n_pairs // 2), (False, n_pairs // 2)]:
        pool = [(a, b) for a, b in candidates if (sense_ids[a] == sense_ids[b]) == same]
        sampled += [generator.sample(pair, 2) for pair in generator.sample(pool, min(count, len(pool)))]
    return [Pair(word, a, b, sense_ids[a], sense_ids[b]) for a, b in sampled]


def _write_new_files(contents: Mapping[Path, bytes]) -> None:
    for path, content in contents.items():
        if path.is_file() and path.read_bytes() != content:
            raise InputError(f"{path} exists, and judgements may depend on it. Remove it, or use a new path.")
    with ExitStack() as stack:  # no file appears until all are written
        for path, content in contents.items():
            stream = stack.enter_context(open_output(path))
            stream.write(content)
            stream.flush()


@dataclass(frozen=True)
class Judgements(Displayable):
    """The scores of the judges' pair sheets.

    Attributes:
        accuracy: The share of judgements that match the clustering.
        agreement: The share of pairs of judgements on one item that match each other.
        alpha: Krippendorff's alpha.
    """

    accuracy: float
    agreement: float
    alpha: float
    table: Frame = field(repr=False)

    @property
    def headline(self) -> str:
        return f"Accuracy {self.accuracy:.3f}, agreement {self.agreement:.3f}, alpha {self.alpha:.3f}"

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each judge: n_judged, n_skipped, and accuracy on all, same and different pairs."""
        return self.table.copy()


def score_pair_sheets(
    sheets: str | PathLike[str] | Iterable[str | PathLike[str]],
    answers_path: str | PathLike[str],
    *,
    encoding: str | None = None,
) -> Judgements:
    """Score one filled sheet for each judge.

    Args:
        sheets: The judges' files: delimited text or xlsx.
        answers_path: The answer key that `write_pair_sheet` wrote.
        encoding: The files' encoding. Default: detected.

    Returns:
        The scores. `agreement` and `alpha` are NaN unless two judges judged the same pair.
    """
    paths = [Path(path) for path in ([sheets] if isinstance(sheets, str | PathLike) else sheets)]
    if not paths or len({path.resolve() for path in paths}) < len(paths):
        raise InputError("sheets must list one path for each judge, without duplicates.")
    answers = _read_judgements(Path(answers_path), ANSWER, None, encoding)
    expected = pd.Series(answers)
    judgements = pd.DataFrame(
        {str(path): _read_judgements(path, JUDGEMENT, answers, encoding) for path in paths},
        index=expected.index,
    )
    correct = judgements.eq(expected, axis=0).astype(float).where(judgements.notna())
    columns = {
        "n_judged": judgements.count(),
        "n_skipped": judgements.isna().sum(),
        "accuracy": correct.mean(),
        "accuracy_same": correct[expected == 1].mean(),
        "accuracy_different": correct[expected == 0].mean(),
    }
    table = pd.DataFrame(columns).rename_axis("judge")
    return Judgements(float(np.nanmean(correct)), *_compute_agreement(judgements.to_numpy()), table)


def _read_judgements(
    path: Path, column: str, answers: dict[str, float] | None, encoding: str | None
) -> dict[str, float]:
    remedy = "Pass the sheets first and the answer key second, with their headers unchanged."
    judgements: dict[str, float] = {}
    for line, row in read_records(path, columns=[PAIR, column], encoding=encoding, remedy=remedy):
        location = f"{path}, line {line}"
        if not isinstance(row, dict) or PAIR not in row or column not in row:
            raise InputError(f"{path} must have the columns {PAIR} and {column}, got {row!r:.80}. {remedy}")
        pair, cell = (normalize_cell(row[name]).lower().rstrip(".!") for name in (PAIR, column))
        if not cell:
            continue  # skipped, or a row of notes
        if answers is not None and pair not in answers:
            raise InputError(f"{location}: the answer key has no pair {pair!r}. Pass this sheet's key.")
        if cell not in JUDGEMENT_VALUES:
            raise InputError(f"{location}: {row[column]!r} is not a judgement. Write yes, no, or nothing.")
        if not np.isnan(value := JUDGEMENT_VALUES[cell]) and judgements.setdefault(pair, value) != value:
            raise InputError(f"{location}: the pair {pair} has a conflicting judgement above. Keep one row.")
    if not judgements:
        raise InputError(f"{path} has no judgements. Write yes or no under {column}.")
    return judgements


def _compute_agreement(judgements: np.ndarray) -> tuple[float, float]:
    """Return observed agreement and Krippendorff's alpha of an (n_pairs, n_judges) array."""
    shared = judgements[np.isfinite(judgements).sum(axis=1) > 1]
    if not len(shared):
        return np.nan, np.nan
    yes, no = (shared == 1).sum(axis=1), (shared == 0).sum(axis=1)
    total = (yes + no).sum()
    observed = (2 * yes * no / (yes + no - 1)).sum() / total
    expected = 2 * yes.sum() * no.sum() / (total * (total - 1))
    return float(1 - observed), float(1 - observed / expected) if expected else np.nan
