"""Print results as Markdown tables."""

from collections.abc import Iterable

TIMING_COLUMNS = ["Job", "Time", "Peer", "Peer's time", "Peer ÷ ours", "Note"]
TIMING_PREFIX = "timing: "  # marks the rows to which `__main__` adds a header and the peak memory


def print_row(*cells: object, prefix: str = "") -> None:
    """Print one row, with three decimals for each float."""
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"{prefix}| {' | '.join(texts)} |", flush=True)


def print_header(*columns: object) -> None:
    print_row(*columns, prefix="\n")
    print("|---" * len(columns) + "|")


def print_table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    print_header(*header)
    for row in rows:
        print_row(*row)


def print_timing(job: str, seconds: float, peer: str = "", peer_seconds: float = 0, note: str = "") -> None:
    """Print a row with the cells of TIMING_COLUMNS."""
    comparison = [f"{peer_seconds:.3g} s", f"{peer_seconds / seconds:.1f}×"] if peer else ["", ""]
    print_row(job, f"{seconds:.3g} s", peer, *comparison, note, prefix=TIMING_PREFIX)
