import io
import json
from typing import NamedTuple

import pytest

from graphwsd.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def has_error(self, message):
        """Return whether the status is 1 and the only output is one error line with `message`."""
        (line,) = self.err.splitlines()
        return self.status == 1 and not self.out and line.startswith("graphwsd: error:") and message in line


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in an empty directory, as if the locale were ASCII."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin), "ascii"))
        return Run(main(list(map(str, arguments))), *capsys.readouterr())

    return run_command


@pytest.fixture(scope="session")
def senses(inventory, tmp_path_factory):
    directory = tmp_path_factory.mktemp("senses")
    inventory.save(directory)
    return directory


@pytest.fixture(scope="session")
def indexed(sample, tmp_path_factory):
    directory = tmp_path_factory.mktemp("corpus")
    (sample + sample.from_texts("The end.")).save(directory)
    return directory
