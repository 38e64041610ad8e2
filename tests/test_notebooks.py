"""The example notebooks. `python tests/test_notebooks.py` executes them and stores their outputs."""

import hashlib
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from nbclient import NotebookClient

PATHS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))
MACHINE_PATH = re.compile(r"(?<![\w.<])/(?:home|Users|tmp|work|var|usr|opt|root)/|site-packages")

pytestmark = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def get_code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def hash_code(notebook):
    return hashlib.sha256(repr([cell.source for cell in get_code_cells(notebook)]).encode()).hexdigest()


def has_figure(notebook):
    outputs = [output for cell in get_code_cells(notebook) for output in cell.outputs]
    return any("image/png" in output.get("data", {}) for output in outputs)


def execute_notebook(path, working_directory):
    """Return the executed notebook, without timestamps, progress bars, warnings or kernel details."""
    notebook = nbformat.read(path, as_version=4)
    resources = {"metadata": {"path": working_directory}}
    NotebookClient(notebook, resources=resources, record_timing=False, coalesce_streams=True).execute()
    for cell in get_code_cells(notebook):
        cell.outputs = [
            output
            for output in cell.outputs
            if output.get("name") != "stderr"
            and "application/vnd.jupyter.widget-view+json" not in output.get("data", {})
        ]
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(language_info={"name": "python"}, executed_code_sha256=hash_code(notebook))
    return notebook


def test_notebook_runs_draws_and_leaves_no_files(path, tmp_path):
    notebook = execute_notebook(path, tmp_path)
    assert has_figure(notebook)
    assert MACHINE_PATH.findall(nbformat.writes(notebook)) == []
    assert list(tmp_path.iterdir()) == []


def test_stored_outputs_belong_to_the_current_code(path):
    notebook = nbformat.read(path, as_version=4)
    assert notebook.metadata.get("executed_code_sha256") == hash_code(notebook), "Run tests/test_notebooks.py"
    assert has_figure(notebook)
    assert MACHINE_PATH.findall(path.read_text("utf-8")) == []


def test_only_the_first_cell_names_the_corpus_and_its_words(path):
    first, *others = (cell.source for cell in get_code_cells(nbformat.read(path, as_version=4)))
    words = re.findall(r'"(\w+)"', first)
    assert words
    assert "gw.Corpus." in first
    assert re.findall(rf"\b(?:{'|'.join(words)}|Corpus)\b", "\n".join(others)) == []


if __name__ == "__main__":
    for notebook_path in PATHS:
        with TemporaryDirectory() as directory:
            nbformat.write(execute_notebook(notebook_path, directory), notebook_path)
