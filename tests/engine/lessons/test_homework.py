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


def sheets_in(page):
    """For each student: the paragraphs, and the last value of each line, by name and sign."""
    found = []
    for part in re.split("(?=<h1>)", page)[1:]:
        tree = html.fromstring(part)
        rows = ([cell.text for cell in row] for row in tree.iter("tr"))
        found.append(
            ([p.text for p in tree.iter("p")], {f"{a} {b}": c.split(" = ")[-1] for a, b, c in rows})
        )
    return found


def numbers(text):
    return np.array(text.strip("[]").replace("−", "-").split(","), float)


def test_a_key_follows_from_its_own_sheet_and_each_student_has_other_numbers(make_trainer):
    trainer = make_trainer(BANKING)
    trainer.step(61)
    students = ["<b>=1+1", "甲", "甲"]
    sheets, keys = map(sheets_in, exercises(trainer.snapshot(), students))
    words = BANKING.split()
    for student, (said, given), (_, key) in zip(students, sheets, keys, strict=True):
        assert said[0] == f"Name: {student}"
        assert "From turning, predict problems, into. α = 0.2." in said[1]
        v = numbers(given["v[turning] ="])
        U = np.array([numbers(given[f"u[{w}] ="]) for w in words])
        y_hat = np.exp(U @ v) / np.exp(U @ v).sum()
        error = 2 * y_hat - np.array([1, 0, 1, 0, 0, 0])
        expected = {
            "J =": -np.log(y_hat[0] * y_hat[2]),
            "ŷ[as] =": y_hat[5],
            "v[turning] ←": v - 0.2 * error @ U,
        }
        for name, value in (expected | {"u[into] ←": U[2] - 0.2 * error[2] * v}).items():
            assert numbers(key[name]) == pytest.approx(value, abs=1e-4)
            assert not re.search(r"\d", given[name])
    assert len({key["J ="] for _, key in keys}) == 3


@pytest.mark.parametrize("variant", [v for v in variants() if v["model"] != "ppmi-svd"], ids=str)
def test_every_stepwise_model_makes_a_sheet_with_blanks(make_trainer, variant):
    trainer = make_trainer(BANKING, radius=2, **variant)
    trainer.step(20)
    [(_, given)], [(_, key)] = map(sheets_in, exercises(trainer.snapshot()))
    assert given.keys() == key.keys()
    assert "_" in given["J ="]
    window = trainer.schedule.next_window(trainer.cursor)
    assert float(key["J ="].replace("−", "-")) == pytest.approx(
        trainer.model.explain(trainer.tables, window).loss, rel=0.05, abs=1e-3
    )


def test_a_large_run_is_refused(make_trainer):
    with pytest.raises(UserError, match="small run"):
        exercises(make_trainer(dim=50).snapshot())


@pytest.mark.parametrize(
    "saved",
    [
        "A 1\nB 2",
        '\ufeffName;ID\r\nA;1\r\n;\r\n"B";2\r\n',
        "姓名\t学号\nA\t1\nB\t2\n",
        "sep=,\nWeek 3\nmail,First name,id\nx,A,1\ny,B,2\n",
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
