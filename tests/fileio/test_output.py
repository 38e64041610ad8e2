import errno
import io
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphwsd.errors import StorageError
from graphwsd.fileio.output import open_output


def write_bytes(path, content):
    with open_output(path) as stream:
        stream.write(content)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    return tmp_path / "file"


@pytest.mark.parametrize(
    ("error", "expected"),
    [(OSError(errno.ENOSPC, "No space"), StorageError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_keeps_the_previous_file_and_leaves_no_other(file, error, expected):
    with pytest.raises(expected), open_output(file) as stream:
        stream.write(b"new")
        raise error
    assert [path.read_bytes() for path in file.parent.iterdir()] == [b"old"]


def test_the_caller_may_close_the_stream(file):
    with open_output(file) as stream, io.TextIOWrapper(stream, "utf-8") as text:
        text.write("é")
    assert file.read_bytes() == b"\xc3\xa9"


def test_a_private_file_stays_private_during_and_after_the_write(file):
    file.chmod(0o600)
    with open_output(file) as stream:
        assert stat.S_IMODE(os.fstat(stream.fileno()).st_mode) == 0o600
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_read_only_file_is_not_replaced(file, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not restrict root
    with pytest.raises(StorageError, match="read-only"):
        write_bytes(file, b"new")


def test_a_link_is_written_through(file):
    file.with_name("link").symlink_to(file)
    write_bytes(file.with_name("link"), b"new")
    assert (file.with_name("link").is_symlink(), file.read_bytes()) == (True, b"new")


@pytest.mark.parametrize(("name", "message"), [(".", "is a directory"), ("absent/file", "no directory")])
def test_an_invalid_path_is_an_error(tmp_path, name, message):
    with pytest.raises(StorageError, match=message):
        write_bytes(tmp_path / name, b"")


def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as executor:
        content = executor.submit(pipe.read_bytes)
        write_bytes(pipe, b"new")
    assert (content.result(), pipe.is_fifo()) == (b"new", True)


def test_standard_output_keeps_its_order_when_it_is_a_file(capfd):
    print("before")
    write_bytes("/dev/stdout", b"export\n")
    print("after")
    assert capfd.readouterr().out == "before\nexport\nafter\n"


def test_a_descriptor_is_appended_to(file):
    with file.open("ab") as stream:
        write_bytes(f"/dev/fd/{stream.fileno()}", b" new")
    assert file.read_bytes() == b"old new"
