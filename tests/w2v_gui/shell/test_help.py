import pytest

from engine.base.release import VERSION


@pytest.mark.parametrize(
    ("language", "entry", "expected"),
    [
        ("English", "Guide", "Press Play"),
        ("English", "Keys", "Ctrl+M"),
        ("English", "Symbols", "outside vector"),
        ("English", "Version", VERSION),
        ("简体中文", "指南", "课程"),
        ("简体中文", "符号", "中心词"),
    ],
)
def test_the_help_menu(user, language, entry, expected):
    user.menu(language)
    user.menu(entry)
    text = user.dialog().page.toPlainText()
    assert expected in text
    assert "](" not in text
