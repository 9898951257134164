import pytest

from engine.base import i18n
from engine.base.errors import UserError
from engine.lessons.playing import rehearse
from engine.lessons.reading import built_in_lessons, parse_lesson, read_lesson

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


def test_both_languages_have_the_same_eight_lessons():
    def outline():
        return [
            (
                lesson.name,
                page.right,
                part.moment.step,
                part.moment.settings,
                [c.text for c in part.checks],
            )
            for lesson in built_in_lessons()
            for page in lesson.pages
            for part in (page.question, page.answer)
        ]

    english = outline()
    i18n.set_language("zh")
    assert outline() == english and len(built_in_lessons()) == 8
