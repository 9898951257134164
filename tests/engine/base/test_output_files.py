import codecs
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
    assert earlier.read_bytes() == b"later"
    assert earlier.stat().st_mode & 0o777 == 0o640


def test_bad_outputs_are_refused(earlier, tmp_path):
    (tmp_path / "hard").hardlink_to(earlier)
    messages = {
        "out": "input",
        "hard": "input",
        ".": "is a folder",
        "no/out": "does not exist",
    }
    if os.name == "posix":  # on Windows, only an administrator may make a soft link
        (tmp_path / "soft").symlink_to(earlier)
        messages["soft"] = "input"
        messages["x" * 300] = "too long"
    for name, message in messages.items():
        with pytest.raises(UserError, match=message):
            check_output(tmp_path / name, [earlier])
    assert not list(tmp_path.glob(".*"))


def test_an_input_folder_takes_a_new_file_but_none_of_its_files_is_overwritten(earlier, tmp_path):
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
    risky = ["=1+1", "-lrb-", "@a", "007", "1/2"]  # a spreadsheet would change these
    safe = ["1990", 'a,"b"', "国王"]
    path = tmp_path / "table.csv"
    write_csv(path, [(word, np.float32(-0.1), None) for word in risky + safe])

    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    escaped = ["'" + word for word in risky]
    assert rows == [[word, "-0.1", ""] for word in escaped + safe]


def test_copied_cells_are_escaped_too():
    assert copy_text([("=1+1", -2), ("a\tb", 3)]) == '\'=1+1\t-2\n"a\tb"\t3\n'


@pytest.mark.parametrize("failing_rename", range(4))
@pytest.mark.parametrize("failure", [KeyboardInterrupt, UserError], ids=["Ctrl-C", "disk error"])
def test_a_pair_of_files_is_all_old_or_all_new(tmp_path, monkeypatch, failing_rename, failure):
    old = engine.Vectors(list("abc"), np.eye(3) + 0.25)
    new = engine.Vectors(list("xyz"), np.eye(3) + 0.5)
    engine.save_vectors(old, tmp_path / "pair.tsv")
    real_replace = os.replace
    renames = itertools.count()

    def failing_replace(source, target):
        if next(renames) == failing_rename:
            if failure is UserError:
                raise OSError(errno.EIO, "Input/output error")
            signal.raise_signal(signal.SIGINT)
        real_replace(source, target)

    monkeypatch.setattr(os, "replace", failing_replace)
    with pytest.raises(failure):
        engine.save_vectors(new, tmp_path / "pair.tsv")

    # An error undoes the renames so far, whereas Ctrl-C waits until all of them are done.
    expected = old if failure is UserError else new
    found = engine.load_vectors(tmp_path / "pair.tsv")
    assert found.words == expected.words
    assert np.array_equal(found.matrix, expected.matrix)
    assert len(list(tmp_path.iterdir())) == 2
