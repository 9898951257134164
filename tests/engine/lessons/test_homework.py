import re

import numpy as np
import pytest
from lxml import html

from engine.base.errors import UserError
from engine.lessons.exercise import exercises, read_class_list
from engine.lessons.homework import typed_number
from engine.text.examples import EXAMPLES
from tests.helpers import variants

BANKING = EXAMPLES["banking"].text()


STEPWISE_VARIANTS = [variant for variant in variants() if variant["model"] != "ppmi-svd"]


class Sheet:
    """One student's worksheet or answer key."""

    def __init__(self, markup):
        tree = html.fromstring(markup)
        self.paragraphs = [paragraph.text for paragraph in tree.iter("p")]
        self.results = {}  # the last value of each line, by its name and sign, such as "J ="
        for row in tree.iter("tr"):
            name, sign, working = (cell.text for cell in row)
            self.results[f"{name} {sign}"] = working.split(" = ")[-1]


def sheets_in(page):
    _, *parts = re.split("(?=<h1>)", page)
    return [Sheet(part) for part in parts]


def numbers(text):
    return np.array(text.strip("[]").replace("−", "-").split(","), float)


def solve(sheet):
    """Some of the answers, worked out from the numbers that the sheet gives."""
    v = numbers(sheet.results["v[turning] ="])
    U = np.array([numbers(sheet.results[f"u[{word}] ="]) for word in BANKING.split()])
    y_hat = np.exp(U @ v) / np.exp(U @ v).sum()
    error = 2 * y_hat - np.array([1, 0, 1, 0, 0, 0])
    return {
        "J =": -np.log(y_hat[0] * y_hat[2]),
        "ŷ[as] =": y_hat[5],
        "v[turning] ←": v - 0.2 * error @ U,
        "u[into] ←": U[2] - 0.2 * error[2] * v,
    }


def test_a_key_follows_from_its_own_sheet_and_each_student_has_other_numbers(make_trainer):
    trainer = make_trainer(BANKING)
    trainer.step(61)
    students = ["<b>=1+1", "甲", "甲"]
    sheets, keys = map(sheets_in, exercises(trainer.snapshot(), students))
    for student, sheet, key in zip(students, sheets, keys, strict=True):
        assert sheet.paragraphs[0] == f"Name: {student}"
        assert "From turning, predict problems, into. α = 0.2." in sheet.paragraphs[1]
        for name, answer in solve(sheet).items():
            assert numbers(key.results[name]) == pytest.approx(answer, abs=1e-4)
            assert not re.search(r"\d", sheet.results[name])
    losses = {key.results["J ="] for key in keys}
    assert len(losses) == 3


@pytest.mark.parametrize("variant", STEPWISE_VARIANTS, ids=str)
def test_every_stepwise_model_makes_a_sheet_with_blanks(make_trainer, variant):
    trainer = make_trainer(BANKING, radius=2, **variant)
    trainer.step(20)
    sheet_page, key_page = exercises(trainer.snapshot())
    (sheet,) = sheets_in(sheet_page)
    (key,) = sheets_in(key_page)
    assert sheet.results.keys() == key.results.keys()
    assert "_" in sheet.results["J ="]

    window = trainer.schedule.next_window(trainer.cursor)
    loss = trainer.model.explain(trainer.tables, window).loss
    assert numbers(key.results["J ="]).item() == pytest.approx(loss, rel=0.05, abs=1e-3)


def test_a_large_run_is_refused(make_trainer):
    with pytest.raises(UserError, match="small run"):
        exercises(make_trainer(dim=50).snapshot())


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param("A 1\nB 2", id="plain lines"),
        pytest.param('\ufeffName;ID\r\nA;1\r\n;\r\n"B";2\r\n', id="semicolons"),
        pytest.param("姓名\t学号\nA\t1\nB\t2\n", id="Chinese header"),
        pytest.param("sep=,\nWeek 3\nmail,First name,id\nx,A,1\ny,B,2\n", id="title and mail"),
    ],
)
def test_a_class_list_as_it_is_saved(tmp_path, saved):
    (tmp_path / "class.csv").write_bytes(saved.encode())
    assert read_class_list(tmp_path / "class.csv") == ["A 1", "B 2"]


@pytest.mark.parametrize(
    "typed", ["-0.25", " −0,25 ", "－０．２５", "-1/4", "-25%", "-.25", "-0。25"]
)
def test_a_number_as_it_is_typed(typed):
    assert typed_number(typed) == -0.25


@pytest.mark.parametrize("typed", ["", "a half", "1/0", "nan", "1,000.5"])
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(UserError):
        typed_number(typed)
