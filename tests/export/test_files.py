import errno
import os
import stat

import pytest

from kpc_core.errors import KpcError
from kpc_core.export import open_output, write_output

ALBUM = "/albums/made"


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "out.csv").write_bytes(b"earlier")
    return tmp_path / "out.csv"


@pytest.mark.parametrize("name", ["out.csv", "new.csv"])
@pytest.mark.parametrize(
    ("fault", "seen"),
    [(OSError(errno.ENOSPC, "No space"), KpcError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_an_export_that_stops_midway_changes_nothing(earlier, name, fault, seen):
    with pytest.raises(seen), open_output(earlier.with_name(name), ALBUM) as file:
        file.write(b"half")
        file.flush()
        raise fault
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_bytes() == b"earlier"


def test_a_new_file_has_ordinary_permissions_and_an_earlier_one_keeps_its_own(earlier):
    write_output(new := earlier.with_name("n." + "e" * 250), b"data", ALBUM)
    assert new.stat().st_mode == earlier.stat().st_mode
    earlier.chmod(0o640)
    os.utime(earlier, (0, 0))
    write_output(earlier, b"data", ALBUM)
    assert stat.S_IMODE(earlier.stat().st_mode) == 0o640
    assert earlier.stat().st_mtime > 0


@pytest.mark.parametrize("name", ["out.csv", "new.csv"])
def test_a_link_is_written_through(earlier, name):
    (link := earlier.with_name("link")).symlink_to(name)
    write_output(link, b"data", ALBUM)
    assert link.is_symlink()
    assert earlier.with_name(name).read_bytes() == b"data"


def test_a_named_pipe_gets_the_data(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_output(pipe, b"data", ALBUM)
        assert reader.read() == b"data"


def test_a_stream_that_leads_to_a_file_gets_the_data(earlier, capfdbinary):
    write_output("/dev/stdout", b"data", ALBUM)
    assert capfdbinary.readouterr().out == b"data"
    with earlier.open("rb+") as stream:
        write_output(f"/dev/fd/{stream.fileno()}", b"data", ALBUM)
        assert stream.read() == b"data"


@pytest.mark.parametrize(("call", "answer"), [("access", False), ("geteuid", -1)])
def test_a_file_that_is_not_ours_to_swap_is_written_in_place(earlier, monkeypatch, call, answer):
    monkeypatch.setattr(os, call, lambda *_: answer)
    with earlier.open("rb") as same_file:
        write_output(earlier, b"data", ALBUM)
        assert same_file.read() == b"data"
