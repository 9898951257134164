import csv
import errno
import itertools
import os
import signal
from pathlib import Path

import numpy as np
import pytest

import engine
from engine.base.atomic import atomic_write, check_output
from engine.base.errors import UserError
from engine.formats.spreadsheet import copy_text, write_csv
from tests.helpers import posix_only


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "out").write_bytes(b"earlier")
    return tmp_path / "out"


def test_a_full_disk_leaves_the_earlier_file(earlier, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"), atomic_write(earlier) as file:
        file.write(b"later")
    assert [path.read_bytes() for path in earlier.parent.iterdir()] == [b"earlier"]


@posix_only
def test_writing_keeps_permissions_and_links(earlier):
    earlier.chmod(0o640)
    link = earlier.with_name("link")
    link.symlink_to(earlier)
    with atomic_write(link) as file:
        file.write(b"later")
        file.flush()
        assert earlier.read_bytes() == b"earlier"
    assert (earlier.read_bytes(), earlier.stat().st_mode & 0o777) == (b"later", 0o640)


def test_bad_outputs_are_refused(earlier, tmp_path):
    (tmp_path / "hard").hardlink_to(earlier)
    cases = {"out": "input", "hard": "input", ".": "is a folder", "no/out": "does not exist"}
    if os.name == "posix":  # on Windows, only an administrator may make a soft link
        (tmp_path / "soft").symlink_to(earlier)
        cases |= {"soft": "input", "x" * 300: "too long"}
    for name, message in cases.items():
        with pytest.raises(UserError, match=message):
            check_output(tmp_path / name, [earlier])
    with pytest.raises(UserError, match="input"):
        check_output(earlier, [tmp_path])
    check_output(tmp_path / "new", [earlier, tmp_path])
    assert not list(tmp_path.glob(".*"))


def test_what_the_system_will_not_open_is_refused(earlier, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError  # as for a file that Excel holds; root may write anywhere

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(UserError, match="may not write"):
        check_output(tmp_path / "new")
    with pytest.raises(UserError, match="such as Excel"):
        check_output(earlier)
    with pytest.raises(UserError, match="such as Excel"):
        engine.train(earlier)


def test_words_stay_text_and_numbers_stay_numbers(tmp_path):
    words = ["=1+1", "-lrb-", "@a", "007", "1/2", "1990", 'a,"b"', "国王"]
    write_csv(tmp_path / "table.csv", [(word, np.float32(-0.1), None) for word in words])
    assert (tmp_path / "table.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()))
    assert rows == [[word, "-0.1", ""] for word in ["'" + w for w in words[:5]] + words[5:]]
    assert copy_text([("=1+1", -2), ("a\tb", 3)]) == '\'=1+1\t-2\n"a\tb"\t3\n'


@pytest.mark.parametrize("rename", range(4))
@pytest.mark.parametrize("mishap", ["Ctrl-C", "error"])
def test_a_pair_of_files_is_all_old_or_all_new(tmp_path, monkeypatch, rename, mishap):
    old, new = (engine.Vectors(list(w), np.eye(3) + n) for w, n in (("abc", 0.25), ("xyz", 0.5)))
    engine.save_vectors(old, tmp_path / "pair.tsv")
    replace = os.replace
    renames = itertools.count()

    def interrupted(source, target):
        if next(renames) == rename:
            if mishap == "error":
                raise OSError(errno.EIO, "Input/output error")
            signal.raise_signal(signal.SIGINT)
        replace(source, target)

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(UserError if mishap == "error" else KeyboardInterrupt):
        engine.save_vectors(new, tmp_path / "pair.tsv")
    found = engine.load_vectors(tmp_path / "pair.tsv")
    expected = old if mishap == "error" else new
    assert found.words == expected.words
    assert np.array_equal(found.matrix, expected.matrix)
    assert len(list(tmp_path.iterdir())) == 2
