"""The four questions about a text in the window, their figures, and the bundle."""

import json
import runpy
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

import engine
from engine.base.i18n import tr
from w2v_gui.widgets.passage_table import WATCH
from w2v_gui.widgets.table import Table


@pytest.fixture
def town(user):
    user.tab("text")
    user.click(user.space.text.example)
    user.until(lambda: user.space.text.questions.cards["trend"].card.answer)
    return user.space.text


def topical_sentences(count):
    """Sentences that take turns among three topics, whose words are a0…a19, b0…b19 and c0…c19."""
    rng = np.random.default_rng(0)
    sentences = []
    for index in range(count):
        topic = "abc"[index % 3]
        words = [f"{topic}{number}" for number in rng.integers(20, size=8)]
        sentences.append(" ".join(words))
    return sentences


def swap_words(text, first, second):
    return text.replace(first, "X").replace(second, first).replace("X", second)


def page_of(user, key):
    pages = user.space.text.questions
    user.turn_to(pages, key)
    return pages.cards[key]


@pytest.mark.parametrize(
    ("language", "size"), [("English", (1280, 720)), ("简体中文", (1920, 1080))]
)
def test_the_example_answers_every_question_cleanly(user, town, language, size):
    user.menu(language)
    user.window.resize(*size)
    for key in ("search", "shift", "trend", "score"):
        assert page_of(user, key).card.answer.rows, key
        assert user.faults() == [], key


def test_the_window_the_command_and_the_api_agree(user, town, w2v, tmp_path):
    answers = {key: page_of(user, key).card.answer for key in ("search", "shift", "trend", "score")}
    user.save(tmp_path / "town.w2v")
    run = engine.load_run("town.w2v")
    weather, computers = (answers["trend"].asked.arguments[end] for end in ("start", "end"))
    cases = {
        "search": (
            ["school", "--without", "school"],
            engine.search(run, "school", without="school"),
        ),
        "shift": (["--by", "party=Valley"], engine.shift(run, by="party=Valley")),
        "trend": (
            ["cloud", "--by", "year", "--step", 10, "--axis", weather, computers],
            engine.trend(run, "cloud", "year", step=10, axis=(weather, computers)),
        ),
        "score": (
            ["farm, barley, sheep, plough", computers],
            engine.score(run, "farm, barley, sheep, plough", computers),
        ),
    }
    for key, (arguments, returned) in cases.items():
        _, lines, _ = w2v(key, "town.w2v", *arguments, "--json")
        printed = json.loads(lines[0][0])
        assert printed["rows"] == answers[key].rows[: len(returned)], key
        assert printed["verdict"] == answers[key].verdict, key
        first_cells = [tuple(row.values())[:3] for row in printed["rows"]]
        assert [row[:3] for row in returned] == first_cells, key


def test_a_period_leads_to_its_passages_and_those_to_the_text(user, town):
    page = page_of(user, "trend")
    user.click(page.card.canvas, user.spot(page.card.canvas, "2010–2019 (30)"))
    assert page.quotes.title.text == "2010-2019"
    first = page.quotes.table.listed[0]
    assert first.document.startswith("Report of 201")
    user.click_row(page.quotes.table, 0, 2)
    assert town.reading.passage.caption.text == first.document
    page = page_of(user, "trend")
    user.type(page.card.boxes["word"], "server")
    assert any(text.startswith("too few uses") for text in user.read(page.card.canvas))


def test_the_sides_follow_any_word_that_is_typed(user, town):
    page = page_of(user, "shift")
    assert [side.title.text for side in page.sides] == ["Valley", "Market"]
    last = page.card.table.rows[-1][0]
    user.type(page.card.sought, last)
    assert all(last in side.table.listed[0].text.lower() for side in page.sides)
    user.type(page.card.sought, "nobody")
    assert not page.sides[0].table.listed
    assert "is not in the text" in page.sides[0].near.text()
    user.type(page.card.by.lineEdit(), "year<1990")
    assert page.card.table.rows[0][0] == "cloud"


def test_a_copied_table_is_fit_to_paste(user, town):
    card = page_of(user, "shift").card
    card.table.copy()
    headings, first, *_ = QApplication.clipboard().text().splitlines()
    assert headings.split("\t")[-2:] == ["Valley per million", "Market per million"]
    assert first.split("\t")[:2] == ["bank", f"{card.answer.rows[0]['distance']:.3f}"]
    found = page_of(user, "search").card.found
    found.copy()
    assert "more like this" not in QApplication.clipboard().text()


def test_a_search_goes_on_from_a_passage(user, town):
    card = page_of(user, "search").card
    first = card.found.listed[0].text
    user.click_row(card.found, 0, WATCH)
    assert card.boxes["text"].text() == first
    assert first not in card.answer.table["passage"]


def test_a_document_is_chosen_in_the_plot(user, town):
    page = page_of(user, "score")
    card = page.card
    user.choose(card.marked_by, "party")
    assert {"Market", "Valley", "1990"} <= set(user.read(card.canvas))
    left, top, right, bottom, line, _ = card.canvas.regions[-1]
    user.click(card.canvas, QPoint(int(left + right) // 2, int(top + bottom) // 2))
    assert page.ranked.chosen.text().startswith(f"Report of {1960 + line}")
    assert "Towards “computers”" in page.ranked.carriers.text()
    user.choose(card.against, "party")
    assert user.faults() == []


@pytest.mark.parametrize("key", ["shift", "trend", "score"])
def test_a_figure_is_drawn_afresh_for_paper(user, town, tmp_path, key):
    card = page_of(user, key).card
    for kind in ("PNG", "SVG", "PDF"):
        user.click(card.picture_button)
        dialog = user.dialog()
        user.type(dialog.title, "My <title>", enter=False)
        dialog.across.setValue(127)
        dialog.rows.setValue(5)
        user.tick(dialog.grey)
        image = QImage(9, 9, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            drawn = dialog.paper.paint(painter)
        assert len(drawn.regions) == 5
        assert [text.text for text in drawn.drawn if text.cut] == []
        user.will_save(tmp_path / f"figure.{kind.lower()}", kind)
        user.click(dialog.save)
    with Image.open(tmp_path / "figure.png") as picture:
        assert picture.width == 1500
        assert picture.convert("HSV").getchannel("S").getextrema() == (0, 0)
    assert "My <title>" in "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())
    with pypdfium2.PdfDocument(tmp_path / "figure.pdf") as document:
        assert document[0].get_width() == pytest.approx(360, abs=1)
        assert "My<title>" in "".join(document[0].get_textpage().get_text_range().split())


def test_a_bundle_from_the_window_repeats_with_borrowed_vectors(
    user, town, tmp_path, monkeypatch, capsys
):
    engine.save_vectors(engine.Vectors(*town_vectors(town)), tmp_path / "lent.bin")
    user.will_open(tmp_path / "lent.bin")
    user.click(town.borrow)
    page_of(user, "score")
    page_of(user, "shift")
    page_of(user, "search")
    card = page_of(user, "trend").card
    assert "The borrowed vectors cover 9" in card.note.text()
    monkeypatch.setattr("w2v_gui.dialogs.paths.folder_to_open", lambda *_: [tmp_path])
    user.menu(tr("Export a bundle…"))
    user.tick(user.dialog().with_text)
    user.dialog().questions.item(0).setCheckState(Qt.Unchecked)
    user.click(user.dialog().save)
    assert "3 tables" in user.banner
    monkeypatch.setattr("sys.argv", ["repeat.py", str(tmp_path)])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(tmp_path / "lent-bundle" / "repeat.py"), run_name="__main__")
    assert capsys.readouterr().out.count(".csv: agrees") == 3


def test_an_exported_answer_stays_on_record_when_its_question_is_refined(user, town):
    card = page_of(user, "trend").card
    user.click(card.picture_button)
    user.click(user.dialog().cancel)
    for step in ("20", "30"):
        user.type(card.step.lineEdit(), step)
    assert [each.asked.arguments["step"] for each in user.study.history] == [10, 30]


def test_the_example_asks_its_own_questions_and_keeps_the_users_lists(user, town):
    user.type(page_of(user, "score").card.boxes["start"], "war, enemy")
    user.click(town.example)
    if QApplication.activeModalWidget():
        user.answer("Discard")
    user.until(lambda: page_of(user, "score").card.answer)
    assert user.study.lists == {"war": "war, enemy"}


def test_numbers_further_down_a_table_are_not_cut_short(user):
    table = Table("numbers")
    user.qtbot.addWidget(table)
    table.fill(["word", "n"], [["word", 1 if row < 300 else -(10**9)] for row in range(400)])
    table.show()
    table.scrollToBottom()
    needed = table.fontMetrics().horizontalAdvance("−1,000,000,000")
    user.until(lambda: table.columnWidth(1) > needed)


def test_new_fields_cost_a_trained_run_nothing(user, tmp_path):
    folder = tmp_path / "speeches"
    folder.mkdir()
    for year in range(1990, 1996):
        (folder / f"{year}_ann.txt").write_text(". ".join(topical_sentences(12)))
    user.open(folder)
    user.tab("text")
    user.go(500)
    before = user.controller.snapshot().result().vectors.matrix
    user.space.text.reading.options._model.read_again(name_fields="{year}_{speaker}")
    user.settle()
    assert user.study.draft is None
    assert user.frame.corpus.passages.documents.fields["year"][0] == "1990"
    assert user.frame.steps == 500
    assert (user.controller.snapshot().result().vectors.matrix == before).all()


def town_vectors(town):
    vectors = town.poller.vectors
    rows = [row for row, word in enumerate(vectors.words) if word != "bank"]
    return [vectors.words[row] for row in rows], vectors.matrix[rows]


def test_an_untrained_run_asks_nothing_and_another_text_can_be_compared(user, tmp_path):
    sentences = topical_sentences(1800)
    swapped = [swap_words(sentence, "a7", "c9") for sentence in sentences[900:]]
    (tmp_path / "old.txt").write_text(".\n".join(sentences[:900]))
    (tmp_path / "new.txt").write_text(".\n".join(swapped))
    user.open(tmp_path / "old.txt")
    page = page_of(user, "shift")
    user.choose(page.card.by, "passage=1-450")
    assert page.card.answer is None
    user.go(10**9)
    assert "none is shown to differ" in page.card.verdict.text()
    user.will_open(tmp_path / "new.txt")
    page.card.other.trigger()
    user.settle()
    assert {row[0] for row in page.card.table.rows[:2]} == {"a7", "c9"}
    assert page.sides[1].table.listed[0].document.startswith("new.txt, ¶")
