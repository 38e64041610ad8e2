"""Write tables for spreadsheets, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence


def format_csv(rows: Iterable[Sequence[str | float]], delimiter: str = ",") -> bytes:
    """Return `rows` as UTF-8 CSV in which no cell is a formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_escape_formula, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents


def _escape_formula(cell: str | float) -> str | float:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
