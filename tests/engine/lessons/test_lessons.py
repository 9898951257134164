from contextlib import suppress
from dataclasses import replace
from inspect import signature
from pathlib import Path

import pytest

from engine.base import i18n
from engine.base.errors import UserError
from engine.lessons import versions
from engine.lessons.fields import NAMES, fields_in
from engine.lessons.playing import rehearse
from engine.lessons.quantities import Quantities
from engine.lessons.reading import built_in_lessons, parse_lesson, read_lesson
from engine.watch.observer import Observer

GOOD = """\
# Mine

What it is about.

## One

```set
text: a <b> c*d a_e
rate: 0.1
vary-radius: no
step: 1
```

The centre is {centre}, beside {outside}; a set is {1, 2}.

- [ ] wrong
- [x] {words} words

```reveal
step: end
check: {mean_loss} < {start_loss}
```

It fell to {mean_loss}.
"""


def test_numbers_come_from_the_run_and_words_stay_text():
    lesson = parse_lesson(GOOD, "mine.md")
    question, answer = rehearse(lesson)
    assert (lesson.title, lesson.summary, lesson.pages[0].right) == ("Mine", "What it is about.", 1)
    assert question.markdown == r"The centre is \<b\>, beside a, c; a set is {1, 2}."
    assert question.options == ("wrong", "5 words")
    assert 0.6 * 0.693 < float(answer.markdown.split()[-1][:-1]) < 1


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("# Mine", "Mine", 1, "title"),
        ("text: a <b> c*d a_e", "", 5, "needs a ```set block"),
        ("text: a <b> c*d a_e", "example: bank", 8, "banking, chinese, world"),
        ("text: a <b> c*d a_e", "text: alone", 7, "two different words"),
        ("rate: 0.1", "rate: 99", 9, "Learning rate α cannot be"),
        ("rate: 0.1", "rate 0.1", 9, "a colon"),
        ("rate: 0.1", "speed: 0.1", 9, "“speed” is not known"),
        ("rate: 0.1", "cards: bars", 9, "prediction"),
        ("rate: 0.1", "pin: z", 7, "not in the text"),
        ("rate: 0.1", "rate: 9", 19, "diverged"),
        ("step: 1", "step: -1", 11, "whole number"),
        ("step: 1\n```", "step: 1\n## Two", 7, "not closed"),
        ("```set", "```python", 7, "```set"),
        ("{centre}", "{center}", 14, "not a quantity"),
        ("{centre}", "{yhat a}", 14, "after its name: 2"),
        ("{centre}", "{yhat a z}", 14, "“z” is not in the text"),
        ("{centre}", "{__class__}", 14, "not a quantity"),
        ("- [ ]", "- [x]", 16, "exactly one"),
        ("} < {", "} > {", 21, "check fails"),
        ("rate: 0.1", "hide: everything", 9, "marks"),
        ("rate: 0.1", "hide: {yhat a z}", 9, "not in the text"),
        ("rate: 0.1", "against: rate", 9, "a setting and its value"),
        ("rate: 0.1", "pair: d", 7, "not listed"),
        ("rate: 0.1", "why: a", 9, "two words"),
        ("step: end", "answer: {loss}", 20, "no options"),
        ("{centre}", "{cell}", 14, "no such quantity"),
        ("} < {", "} {", 21, "compares two things"),
    ],
)
def test_a_mistake_is_reported_with_its_line(old, new, line, said):
    with pytest.raises(UserError, match=f"mine.md, line {line}: ") as raised:
        rehearse(parse_lesson(GOOD.replace(old, new), "mine.md", ["prediction", "loss"]))
    assert said in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_lesson_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = GOOD.replace(
        "What it is about.", "这一课讲的是窗口怎样在句子上滑动，以及损失为什么会下降。"
    )
    (tmp_path / "mine.md").write_bytes(
        text.replace("\n", "  \r\n").replace("# ", "#\u3000").encode(encoding)
    )
    assert read_lesson(tmp_path / "mine.md") == parse_lesson(text, "mine.md")


def test_both_languages_have_the_same_lessons():
    def outline():
        return [
            (
                lesson.name,
                page.right,
                replace(part.moment, line=0),
                [line.text for line in (*part.hidden, part.number) if line],
                sorted(field for line in part.lines for field in fields_in(line.text)),
                [c.text for c in part.checks],
            )
            for lesson in built_in_lessons()
            for page in lesson.pages
            for part in (page.question, page.answer)
        ]

    english = outline()
    i18n.set_language("zh")
    assert outline() == english
    assert len(built_in_lessons()) == 13


def test_lessons_written_for_release_1_play_as_before():
    """Their own checks hold, and they quote the numbers that they did then."""
    told = {
        path.name[0]: rehearse(read_lesson(path))
        for path in (Path(__file__).parent / "fixtures").glob("*.md")
    }
    assert len(told) == 8
    assert "ln 6 = 1.792" in told["4"][1].markdown
    assert "with 6 rows" in told["5"][-1].markdown


@pytest.mark.parametrize("model", ["cbow", "glove", "ppmi-svd", "skipgram\nobjective: tree"])
def test_every_quantity_has_a_value_or_a_refusal_with_every_model(model):
    lesson = parse_lesson(f"# T\n## P\n```set\nexample: banking\nmodel: {model}\n```", "t.md")
    trainer = lesson.pages[0].question.moment.trainer()
    trainer.step(5)
    quantities = Quantities(Observer(trainer, 0))
    answered = 0
    for name in NAMES:
        method = getattr(quantities, name)
        with suppress(UserError):
            answered += (
                method(*["turning", "into"][: len(signature(method).parameters)]) is not None
            )
    assert answered > 5


def test_a_lesson_without_a_version_keeps_the_defaults_that_it_was_written_for():
    page = "## A page\n```set\ntext: " + "one two three four. " * 2500 + "\n```\n"
    old = parse_lesson(f"# Old\n{page}", "old").pages[0].question.moment
    new = parse_lesson(f"# New\n{versions.declaration()}\n{page}", "new").pages[0].question.moment
    assert old.trainer().settings.dim == 50
    assert new.trainer().settings.dim == 32
    with pytest.raises(UserError, match=r"line 2: .* later release"):
        parse_lesson(f"# Later\n<!-- format: 99 -->\n{page}", "later")
