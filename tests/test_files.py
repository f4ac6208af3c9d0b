import os
import stat

import pytest

from saga.engine.common.errors import FileError
from saga.engine.common.files import read_styled, read_text, without_folders, write_text
from saga.grammar.limits import MOST_CHARACTERS


@pytest.fixture
def path(tmp_path):
    return tmp_path / "plan.rules"


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_file_is_saved_in_its_own_style(path, mark, line_end):
    path.write_bytes(mark + b"caf\xc3\xa9" + line_end + b"two")
    text, style = read_styled(path)
    assert text == "café\ntwo"
    write_text(path, text + "\nthree", style)
    assert path.read_bytes() == mark + line_end.join([b"caf\xc3\xa9", b"two", b"three"])


@pytest.mark.parametrize(
    ("data", "place"),
    [
        ("one\r\n# café".encode("cp1252"), "2:6"),
        (b"\xef\xbb\xbf\xc3\xa9\xff", "1:2"),
        ("world".encode("utf-16"), "1:1"),
        ("world".encode("utf-16-le"), "1:2"),
        (b"SQLite format 3\0", "1:16"),
    ],
)
def test_what_is_not_utf8_text_is_refused_at_its_place(path, data, place):
    path.write_bytes(data)
    with pytest.raises(FileError, match=f"plan.rules:{place}: error: This is not UTF-8 text"):
        read_text(path)


def test_a_missing_file_a_folder_and_a_huge_file_are_named(path):
    with pytest.raises(FileError, match=r"plan\.rules.*No such file"):
        read_text(path)
    with pytest.raises(FileError, match="Cannot read"):
        read_text(path.parent)
    path.write_bytes(b" " * (MOST_CHARACTERS + 1))
    with pytest.raises(FileError, match=r"plan\.rules.*too large"):
        read_text(path)


def test_saving_keeps_permissions_and_links(path):
    path.write_text("old")
    path.chmod(0o640)
    link = path.with_name("link.rules")
    link.symlink_to(path.name)
    write_text(link, "new")
    assert link.is_symlink()
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o640)


def test_a_failed_save_leaves_the_old_text_and_nothing_else(path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FileError, match=r"plan\.rules.*No space"):
        write_text(path, "new")
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("/home/al/my work/w.py:3: error: no '/srv/a.csv'", "w.py:3: error: no 'a.csv'"),
        (r"C:\Users\Al B\w.py:3: table:/data/t.csv", "w.py:3: table:t.csv"),
        ("sim/w.py:3: 1 / 2 / 3, a/b/c and km/h", "sim/w.py:3: 1 / 2 / 3, a/b/c and km/h"),
    ],
)
def test_only_absolute_paths_lose_their_folders(text, short):
    assert without_folders(text) == short
