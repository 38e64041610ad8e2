"""Write a result as one HTML file."""

from contextlib import suppress
from pathlib import Path

from graphwsd.display.rendering import load_template
from graphwsd.display.report.entries import build_inventory_page
from graphwsd.display.report.shares import build_shares_page
from graphwsd.fileio.output import open_output
from graphwsd.fileio.storage import PathLike
from graphwsd.senses import Inventory
from graphwsd.senses.comparison.changes import Changes
from graphwsd.senses.comparison.results import Comparison
from graphwsd.validation import check_type


def write_report(inventory: Inventory | Changes | Comparison, path: PathLike) -> Path:
    """Write an offline HTML page with dictionary entries, or with a ranking and each word's shares.

    Args:
        inventory: The result of `induce`, `detect_change` or `compare`.
        path: The output file. Missing parent directories are created.

    Returns:
        The path of the report.

    Raises:
        StorageError: The file cannot be written. A previous file at `path` is unchanged.
    """
    check_type(
        "inventory",
        inventory,
        (Inventory, Changes, Comparison),
        "Pass the result of gw.induce, gw.detect_change or gw.compare.",
    )
    page = (
        build_inventory_page(inventory) if isinstance(inventory, Inventory) else build_shares_page(inventory)
    )
    chunks = load_template("report/page").generate(page, skipped=inventory.skipped)
    path = Path(path).expanduser()
    with suppress(OSError):  # `open_output` reports a directory that could not be created
        path.parent.mkdir(parents=True, exist_ok=True)
    with open_output(path) as stream:
        stream.writelines(chunk.encode("utf-8", "replace") for chunk in chunks)
    return path
