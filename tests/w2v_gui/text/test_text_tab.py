"""The Text tab, in both languages."""

import csv
import zipfile

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

import engine
from engine.base.i18n import tr
from tests.helpers import ROOT

PROSE = "The Café was shut. The café is\nopen now, and the cat sleeps there.\n"
TICKETS = [
    ("id", "team", "text"),
    *((n, "cards", f"My <b>card</b> number {n} has not arrived. Please help!") for n in range(6)),
    *((n, "loans", f"How large a loan can I get in year {n}?") for n in range(6, 10)),
]


BOTH_LANGUAGES = pytest.mark.parametrize("tab", ["English", "简体中文"], indirect=True)


@pytest.fixture
def tab(request, user, monkeypatch):
    """The Text tab's first page."""

    def open_in_this_language(*files):
        user.will_open(*files)
        user.menu(tr("Open…"))

    if hasattr(request, "param"):
        user.menu(request.param)
    monkeypatch.setattr(user, "open", open_in_this_language)
    user.tab("text")
    return user.space.text.reading


@pytest.fixture
def tickets(tmp_path):
    with (tmp_path / "tickets.csv").open("w", newline="") as file:
        csv.writer(file).writerows(TICKETS)
    return tmp_path / "tickets.csv"


def tokens_shown(tab):
    """The words that the model sees in the open passage, without their label."""
    return tab.passage.words.toPlainText().split(": ", 1)[1]


@BOTH_LANGUAGES
def test_each_option_shows_its_effect_at_once(user, tab, tmp_path):
    (tmp_path / "a.txt").write_text(PROSE, encoding="utf-16")
    user.open(tmp_path / "a.txt")
    fields = tab.options.fields
    words = tab.page["words"].table
    assert "utf-16" in tab.options.summary.text()
    assert words.rows[:2] == [["the", 3, 3e6 / 14, ""], ["café", 2, 2e6 / 14, ""]]
    user.type(tab.concordance.box, "is")
    assert tokens_shown(tab).startswith("the · café · is · open")
    user.choose(fields["lines_end_sentences"], "yes")
    assert tokens_shown(tab) == "the · café · is"

    user.type(fields["stop_words"], "the, and")
    user.tick(fields["fold_case"])
    assert ["and", 1, 1e6 / 14, tr("stop word")] in words.rows[:3]
    assert "Café" in user.frame.vocabulary.words
    assert "and" not in user.frame.vocabulary

    user.choose(fields["split"], "spaces")
    assert "shut." in user.frame.vocabulary.words
    assert "--split words" in tab.options.notices.text()

    user.choose(fields["encoding"], "utf-8")
    assert "a.txt" in tab.options.problem.text()
    assert not tab.options.train.isEnabled()
    assert user.faults() == []
    user.choose(fields["encoding"], None)
    user.click(tab.options.train, settle=False)
    user.until(lambda: user.frame.steps)
    assert user.space.tab == "train"


def test_a_run_that_has_begun_waits_for_train(user, tab):
    user.go(50)
    user.type(tab.options.fields["stop_words"], "as")
    assert user.frame.steps == 50
    assert tab.options.state.isVisible()
    user.tab("train")
    assert user.space.advice.isVisible()
    user.click(user.space.advice.button)
    user.click(tab.options.undo)
    assert tab.options.fields["stop_words"].text() == ""
    user.type(tab.options.fields["stop_words"], "as")
    user.click(user.space.transport.play, settle=False)
    user.until(lambda: "as" not in user.frame.vocabulary and user.controller.playing)


def test_a_column_is_chosen_where_two_could_be_the_text(user, tab, tmp_path):
    rows = [f"{i};red wine number {i} is good;white bread number {i} is fine" for i in range(9)]
    (tmp_path / "a.csv").write_text("\n".join(["id;drink;food", *rows]))
    user.open(tmp_path / "a.csv")
    assert "drink, food" in tab.options.problem.text()
    assert user.frame.corpus.name == "banking"
    user.choose(tab.options.fields["column"], "food")
    assert "bread" in user.frame.vocabulary
    assert "wine" not in user.frame.vocabulary


def test_a_filter_chooses_the_documents(user, tab, tickets):
    user.open(tickets)
    user.turn_to(tab.pages, "documents")
    card = tab.page["documents"]
    assert card.table.rows[6] == ["tickets.csv #7", 10, "6", "loans"]
    assert user.faults() == []
    user.click_row(card.table, 6)
    assert tab.passage.caption.text.startswith("tickets.csv #7")
    user.choose(card.field, "team")
    user.type(card.value.lineEdit(), "shares")
    assert "cards, loans" in card.problem.text()
    user.type(card.value.lineEdit(), "Loans")
    assert len(card.table.rows) == 4
    assert "card" not in user.frame.vocabulary
    user.click(card.all)
    assert len(card.table.rows) == 10
    assert "card" in user.frame.vocabulary


def test_the_concordance_aligns_a_word_and_opens_its_passages(user, tab, tickets, tmp_path):
    user.open(tickets)
    card = tab.concordance
    user.type(card.box, "Number")
    assert card.table.rows[2] == [
        "tickets.csv #3, ¶1",
        "My <b>card</b> ",
        "number",
        " 2 has not arrived.",
    ]
    user.click_row(card.table, 2, 2)
    passage = tab.passage.page.toPlainText()
    assert passage == "My <b>card</b> number 2 has not arrived. Please help!"
    assert tokens_shown(tab).endswith("number · 2 · has · not · arrived")
    assert user.faults() == []
    user.click(tab.passage.later)
    assert tokens_shown(tab) == "please · help"

    left, _, right, *_ = card.strip.regions[-1]
    user.click(card.strip, QPoint(round(left + right) // 2, 5))
    assert card.table.currentIndex().row() == 5

    user.will_save(tmp_path / "lines.csv")
    card.table.save()
    user.settle()
    assert len((tmp_path / "lines.csv").read_text("utf-8").splitlines()) == 7
    user.type(card.box, "mortgage")
    assert "mortgage" in card.empty.text()


def test_suggested_phrases_are_ticked_edited_and_saved(user, tab, data, tmp_path):
    user.open(data / "texts" / "alice.txt")
    user.turn_to(tab.pages, "phrases")
    card = tab.page["phrases"]
    lines = [card.list.item(line).text() for line in range(card.list.count())]
    assert {"Mock Turtle", "March Hare", "White Rabbit"} <= set(lines[:6])
    first_line = card.list.visualItemRect(card.list.item(0))
    check_box = QPoint(9, first_line.center().y())
    user.click(card.list.viewport(), check_box)
    assert "mock_turtle" in user.frame.vocabulary.words
    card.list.item(lines.index("White Rabbit")).setText("White Rabbit = Rabbit")
    user.settle()
    user.type(card.box, "Cheshire Cat")
    assert "rabbit" not in user.frame.corpus.words
    assert user.faults() == []
    user.will_save(tmp_path / "phrases.txt")
    user.click(card.save)
    saved = (tmp_path / "phrases.txt").read_text().splitlines()
    assert sorted(saved) == ["Cheshire Cat", "Mock Turtle", "White Rabbit = Rabbit"]
    user.type(tab.concordance.box, "white rabbit")
    assert {row[2] for row in tab.concordance.table.rows} >= {"White Rabbit", "Rabbit"}


def test_a_word_in_any_tab_leads_to_its_passages(user):
    user.start("world", 2000)
    user.type(user.space.nearest.box, "rice")
    user.press(Qt.Key_L, Qt.ControlModifier)
    box = user.space.text.reading.concordance.box
    assert user.space.tab == "text"
    assert box.text() == "rice"

    for name, canvas in (
        ("train", user.cards["window"].canvas),
        ("explore", user.space.explore.map.scatter.canvas),
    ):
        user.tab(name)
        word = next(text for text in user.read(canvas) if text in user.frame.vocabulary.words)
        place = canvas.mapTo(user.window, user.spot(canvas, word))
        user.qtbot.mouseClick(user.window.windowHandle(), Qt.RightButton, pos=place)
        menu = QApplication.activePopupWidget()
        menu.actions()[0].trigger()
        menu.close()
        user.settle()
        assert user.space.tab == "text"
        assert box.text() == word

    user.menu("Keep this run for comparison")
    table = user.space.compare.runs.word.table
    user.click_row(table, 1, 4)
    table.actions()[-1].trigger()
    user.settle()
    assert user.space.tab == "text"
    assert box.text() == table.rows[1][4]


def test_a_run_says_that_it_holds_its_text_and_can_be_saved_without(user, tickets, tmp_path):
    user.open(tickets)
    user.will_save(tmp_path / "whole.w2v")
    user.menu("Save the study…")
    assert "holds the whole text" in user.banner
    user.will_save(tmp_path / "bare.w2v", "Study, with only its words")
    user.menu("Save the study…")
    assert "whole text" not in user.banner
    assert "text.npy" not in zipfile.ZipFile(tmp_path / "bare.w2v").namelist()
    whole = engine.load_run(tmp_path / "whole.w2v")
    assert whole.passages("help", 1) == [("tickets.csv #1", "Please help!")]


def test_a_version_1_run_shows_its_stored_words(user):
    user.open(ROOT / "tests/engine/formats/fixtures/version-1.w2v")
    user.tab("text")
    tab = user.space.text.reading
    user.type(tab.concordance.box, "苹果")
    assert tab.concordance.table.rows[0][1:3] == ["我想吃", "苹果"]
    assert "stored words" in tab.options.summary.text()
    assert not tab.options.fields["split"].isEnabled()


@pytest.fixture
def talks(tmp_path):
    (tmp_path / "talks").mkdir()
    sheet = ["file,speaker"]
    for year in range(1990, 1996):
        name = f"{year}_{'ab'[year % 2]}"
        text = f"The Marsh Courier\nThe tide{year} rose {'high ' * (year - 1989)}.\nPrinted: {year}"
        (tmp_path / "talks" / f"{name}.txt").write_text(
            text.replace(f"tide{year}", "abcdef"[year - 1990])
        )
        sheet.append(f"{name},{'xy'[year > 1992]}")
    (tmp_path / "about.csv").write_text("\n".join(sheet))
    return tmp_path / "talks"


@BOTH_LANGUAGES
def test_fields_are_chosen_by_pointing(user, tab, talks):
    user.open(talks)
    user.turn_to(tab.pages, "documents")
    card = tab.page["documents"]
    user.click(card.sources.names)
    assert card.table.rows[1][2:] == ["1991", "b"]
    user.type(card.sources.pattern, "{year}_{party}")
    user.will_open(talks.parent / "about.csv")
    user.click(card.sources.sheet)
    assert card.table.model().headings[2:] == ["speaker", "year", "party"]
    user.choose(card.field, "year")
    user.choose(card.sign, ">=")
    user.type(card.value.lineEdit(), "1993")
    assert [row[2] for row in card.table.rows] == ["y", "y", "y"]
    assert tab.passage.caption.text.startswith("y, 1993, ¶")
    assert user.faults() == []


def test_a_notice_has_its_way_out_and_a_line_can_be_brought_back(user, tab, talks):
    user.open(talks)
    (button,) = tab.options.notices.buttons
    user.click(button)
    assert "courier" not in user.frame.corpus.words
    assert "“The Marsh Courier Printed: 1990”" in tab.options.notices.text()
    user.turn_to(tab.pages, "lines")
    card = tab.page["lines"]
    assert card.table.rows[0] == ["The Marsh Courier", 6, tr("left out")]
    user.click_row(card.table, 0)
    user.click(card.drop)
    assert "courier" in user.frame.corpus.words
    assert "printed" not in user.frame.corpus.words
