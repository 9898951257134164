import re
import runpy
from string import Formatter

import polib

from engine.base import i18n
from engine.cli import main
from tests.helpers import ROOT

script = runpy.run_path(str(ROOT / "scripts" / "update_catalogue.py"))
catalogue = {entry.msgid: entry.msgstr for entry in polib.pofile(str(script["CATALOGUE"]))}


def fields(message):
    """Chinese has no plurals, so a count that names its noun is a plain count there."""
    parts = [part for part in Formatter().parse(message) if part[1] is not None]
    return sorted((name, "," if "|" in form else form) for _, name, form, _ in parts)


def test_a_count_agrees_with_its_noun():
    said = [f"{i18n.Count(n):step|steps}" for n in (0, 1, 1200)]
    assert said == ["0 steps", "1 step", "1,200 steps"]


def test_every_string_is_translated_and_none_is_stale():
    assert set(catalogue) == set(script["messages"]()), "run scripts/update_catalogue.py"
    han = re.compile("[\u4e00-\u9fff（“：，。]")
    assert [english for english, chinese in catalogue.items() if not han.search(chinese)] == [
        "Softmax"
    ]


def test_translations_keep_their_fields():
    assert [english for english in catalogue if fields(english) != fields(catalogue[english])] == []


def test_the_terms_are_those_of_chinese_courses():
    i18n.set_language("zh")
    assert (i18n.tr("Negative sampling"), i18n.tr("Cross-entropy")) == ("负采样", "交叉熵")
    assert "中心词" in i18n.tr("V  centre")
    assert "上下文词" in i18n.tr("U  outside")


def test_the_command_follows_the_system(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert main(["vocab", str(tmp_path / "absent.txt")]) == 2
    assert "找不到文件" in capsys.readouterr().err
