"""Read word usage graphs (DWUG and its relatives) and gold semantic change."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from graphwsd.errors import InputError
from graphwsd.evaluation.datasets.record import Record
from graphwsd.evaluation.datasets.tabular import normalize_cell, read_tabular, split_usage_graph_lemma
from graphwsd.fileio.delimited import read_table

USES_FILES = ("uses.csv", "uses.tsv")
CHANGE_SUFFIX = "-change.tsv"
_NOISE_CLUSTER = "-1"


def get_usage_graph_root(path: Path) -> Path | None:
    """Return ROOT if `path` is ROOT/data/LEMMA/uses.csv."""
    data_directory = path.absolute().parent.parent
    return data_directory.parent if path.name in USES_FILES and data_directory.name == "data" else None


def read_usage_graph(path: Path, encoding: str | None) -> list[Record]:
    """Return the records of one lemma's uses file. A usage in the noise cluster has no sense."""
    records = read_tabular(path, encoding)
    root = get_usage_graph_root(path)
    if root and (clusters_path := _find_table(root / "clusters", path.absolute().parent.name)):
        clusters = {}
        for _, row in read_table(clusters_path, columns=["identifier", "cluster"], encoding=encoding):
            if not {"identifier", "cluster"} <= row.keys():
                raise InputError(f"{clusters_path} must have the columns identifier and cluster.")
            clusters[normalize_cell(row["identifier"])] = normalize_cell(row["cluster"])
        for record in records:
            if (cluster := clusters.get(record.id)) and cluster != _NOISE_CLUSTER:
                record.senses = {cluster: 1.0}
    return records


def find_change_table(path: Path) -> Path | None:
    """Return the table of gold change that belongs to the usages in `path`, if there is one."""
    if root := get_usage_graph_root(path):
        return _find_table(root / "stats", "stats_groupings")
    siblings = path.parent.glob("*" + CHANGE_SUFFIX)
    return next((p for p in siblings if path.name.startswith(p.name.removesuffix(CHANGE_SUFFIX) + ".")), None)


def read_change_scores(
    paths: Sequence[Path], records: Sequence[Record], encoding: str | None, measure: str
) -> dict[str, float]:
    """Return the "graded" or "binary" change of each target, between its first and last period."""
    targets, periods = defaultdict(set), defaultdict(set)
    for record in records if paths else ():
        targets[record.lemma].add(record.target)
        targets[record.target].add(record.target)
        periods[record.target].add(record.source.get("period", ""))
    scores: dict[str, float] = {}
    for path in paths:
        columns = ["lemma", "grouping", measure, f"change_{measure}"]
        for line, row in read_table(path, columns=columns, encoding=encoding):
            name = normalize_cell(row.get("lemma"))
            if name not in targets:
                name = ".".join(filter(None, split_usage_graph_lemma(name)))
            cell = row.get(measure, row.get(f"change_{measure}", "")).strip()
            for target in sorted(targets.get(name, ())) if cell else ():
                ordered = sorted(periods[target], key=lambda period: (len(period), period))
                if target not in scores or row.get("grouping") == f"{ordered[0]}_{ordered[-1]}":
                    scores[target] = _parse_score(f"{path}, line {line}", cell)
    return scores


def _parse_score(location: str, cell: str) -> float:
    try:
        return float({"true": "1", "false": "0"}.get(cell.lower(), cell).replace(",", "."))
    except ValueError as error:
        raise InputError(f"{location}: a change score must be a number, got {cell!r:.60}.") from error


def _find_table(directory: Path, stem: str) -> Path | None:
    paths = (
        parent / (stem + suffix) for parent in (directory / "opt", directory) for suffix in (".csv", ".tsv")
    )
    return next(filter(Path.is_file, paths), None)
