"""Each kind of document gives its text, its titles and its fields."""

import io
import json
import re
import subprocess
import sys
import zipfile
from collections import Counter
from datetime import datetime

import openpyxl
import pytest

from engine import UserError
from engine.base import limits
from engine.text import read_corpus
from tests.engine.text import writers
from tests.helpers import ROOT, spelled


def counts(corpus):
    return Counter(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))


def about(result):
    documents = result.corpus.passages.documents
    return list(documents.titles), {name: list(values) for name, values in documents.fields.items()}


@pytest.mark.parametrize("kind", ["epub", "word", "pdf", "html", "tei", "json_lines"])
def test_alice_gives_the_plain_files_words(read, data, kind):
    path = data / "texts" / "alice.txt"
    paragraphs = [
        " ".join(p.split()) for p in re.split(r"\n\s*\n", path.read_text("utf-8")) if p.strip()
    ]
    plain = read_corpus([path]).corpus
    result = read(getattr(writers, kind)(paragraphs))
    if kind == "pdf":
        wrong = (counts(plain) - counts(result.corpus)) + (counts(result.corpus) - counts(plain))
        assert wrong.total() < 0.002 * len(plain)
        assert counts(result.corpus)["carroll"] == 1
        assert about(result)[1]["page"][:2] == ["1", "2"]
    else:
        assert spelled(result.corpus) == spelled(plain)
    if kind == "word":
        assert about(result)[0][1] == "Alice: CHAPTER I. Down the Rabbit-Hole"
        assert len(about(result)[0]) == 13
    if kind == "epub":
        assert about(result)[1]["author"] == ["Lewis Carroll"] * 2


SAID = "the café is open | so we sat down"
FIRST = "The café is open."
SECOND = "So we sat down."
SAMPLES = {
    "html": ("<p>The caf&eacute; is\nopen.</p><div hidden>Menu</div><p>So we <i>sat</i> down.", {}),
    "xml": (f"<notes>\n<note>{FIRST}</note><note><![CDATA[{SECOND}]]></note></notes>", {}),
    "tei": (
        "<TEI><teiHeader><author>Anon</author></teiHeader><p>The ca-<lb break='no'/>\nfé is "
        "<choice>"
        "<sic>opne</sic><corr>open</corr></choice>. So <name>we</name> sat down.</p></TEI>",
        {"author": ["Anon"]},
    ),
    "wiki": (
        f'<doc id="7" title="Cats">\nCats\n\n{FIRST}\n</doc>\n'
        f'<doc id="8" title="A &amp; B">\n{SECOND}\n</doc>',
        {"id": ["7", "8"]},
    ),
    "json lines": (
        '{"id": 1, "text": "The caf\\u00e9 is open."}\n\n{"id": 2, "text": "So we sat down."}\n',
        {"id": ["1", "2"]},
    ),
    "json in a fence": (f"// notes\n```json\n{json.dumps([FIRST, SECOND])}\n```\n", {}),
    "json list": (json.dumps([FIRST, SECOND], indent=1), {}),
    "json by column": (
        json.dumps({"n": {"0": 5, "1": 6}, "text": {"0": FIRST, "1": SECOND}}),
        {"n": ["5", "6"]},
    ),
    "json chat": (
        json.dumps(
            {
                "name": "Friends",
                "messages": [
                    {
                        "from": {"name": "A"},
                        "text": ["The ", {"type": "bold", "text": "café"}, " is open."],
                        "parts": [{"text": FIRST}],
                    },
                    {"from": {"name": "B"}, "text": SECOND, "parts": [{"text": SECOND}]},
                ],
            },
            indent=2,
        ),
        {"from.name": ["A", "B"], "parts.text": [FIRST, SECOND]},
    ),
    "srt": (
        "1\n00:00:01,000 --> 00:00:02,000\n<i>The café</i>\n\n2\n00:00:02,000 --> 00:00:03,000\n"
        f"{{\\an8}}is open.\n\n3\n01:02:03,000 --> 01:02:04,000\n{SECOND}\n",
        {"time": ["0:00:01", "1:02:03"]},
    ),
    "vtt": (
        f"WEBVTT\n\nNOTE by machine\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v A>{FIRST}\n\n"
        f"NOTE more\n\nsecond\n00:03.000 --> 00:04.000\n<v B>{SECOND}\n",
        {"time": ["0:00:01", "0:00:03"], "sender": ["A", "B"]},
    ),
    "chat": (
        f"1/2/20, 9:15 PM - Messages are encrypted\n1/2/20, 9:15 PM - A B: {FIRST}\n{SECOND}\n"
        "1/2/20, 9:16 PM - C: <Media omitted>\n",
        {"time": ["1/2/20, 9:15 PM"], "sender": ["A B"]},
    ),
    "chat in brackets": (
        f"[01.02.20, 21:15:03] A: {FIRST}\n[21:16] <b> {SECOND}\n",
        {"time": ["01.02.20, 21:15:03", "21:16"], "sender": ["A", "b"]},
    ),
    "chat with names above": (
        f"2020-01-02 9:15:00 A(123)\n{FIRST}\n\n2020-01-02 9:16:00 B\n{SECOND}\n",
        {"time": ["2020-01-02 9:15:00", "2020-01-02 9:16:00"], "sender": ["A(123)", "B"]},
    ),
    "gutenberg": (
        "The licence.\n\nTitle: Cafés\n\n*** START OF THE PROJECT GUTENBERG EBOOK CAFES ***\n\n"
        f"{FIRST}\n{SECOND}\n\n*** END OF THE PROJECT GUTENBERG EBOOK CAFES ***\nMore licence.",
        {},
    ),
}


@pytest.mark.parametrize(
    "saved", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")], ids=str
)
@pytest.mark.parametrize("kind", SAMPLES)
def test_text_formats_however_they_were_saved(read, kind, saved):
    text, fields = SAMPLES[kind]
    result = read(text.replace("\n", saved[1]).encode(saved[0]))
    assert (spelled(result.corpus), about(result)[1], result.notices) == (SAID, fields, ())
    assert len(read(text, column="*").corpus) > len(result.corpus) or kind == "json list"


def test_titles(read):
    assert about(read(SAMPLES["wiki"][0]))[0] == ["Cats", "A & B"]
    assert about(read(SAMPLES["gutenberg"][0]))[0] == ["Cafés"]


@pytest.mark.parametrize(
    "text",
    [
        "<s> one two </s>\n<s> three </s>",
        "<unk> rolls on",
        "[Laughter] we went on",
        "{ not json }",
        "1\n2 apples",
        "2020-01-02 10:00 was when we all met again",
    ],
)
def test_text_that_resembles_another_kind_is_plain(read, text):
    assert read(text).gathered.kinds == ("plain text",)


def test_excel(read):
    book = openpyxl.Workbook()
    file = io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Answers")
    for row in (
        ["Survey"],
        [],
        [None, "when", "answer"],
        [None, datetime(2020, 1, 2), FIRST],
        [],
        [None, 7, SECOND],
    ):
        sheet.append(row)
    book.save(file)
    result = read(file.getvalue())
    assert (spelled(result.corpus), about(result)[1]) == (SAID, {"when": ["2020-01-02", "7"]})
    assert result.notices[0].endswith("other columns: Sheet")


ENCRYPTION = '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'
PASSWORD = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<00><00>]" % (
    b"11" * 32,
    b"22" * 32,
)
UNREADABLE = {
    "drm": (
        writers.epub(["One.", "Two."], {"META-INF/encryption.xml": ENCRYPTION}),
        "is encrypted",
    ),
    "password": (writers.pdf_of([["Words."]], PASSWORD), "is encrypted"),
    "locked word": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
    "scan": (writers.pdf_of([[], []]), "is a scan"),
    "cut epub": (writers.epub(["One.", "Two."])[:-90], "is damaged"),
    "cut word": (writers.word(["One."])[:9000], "is damaged"),
    "cut pdf": (writers.pdf_of([["Words."]])[:40], "is damaged"),
    "cut xml": (writers.tei(["One.", "Two."])[:-20], "is damaged"),
    "cut json": (b'[{"text": "one two"},\n {"text": "thr', "is damaged"),
    "slides": (writers.zipped({"[Content_Types].xml": "", "ppt/slide1.xml": ""}), "is an office"),
}


@pytest.mark.parametrize("kind", UNREADABLE)
def test_an_unreadable_document_is_named_and_in_a_folder_only_counted(read, tmp_path, kind):
    with pytest.raises(UserError, match=f"^file {UNREADABLE[kind][1]}"):
        read(UNREADABLE[kind][0])
    (tmp_path / "good.txt").write_text(FIRST, "utf-8")
    result = read_corpus([tmp_path])
    assert spelled(result.corpus) == "the café is open"
    assert result.notices[0].endswith("1 (file).")


def test_a_zip_is_a_folder(read):
    members = {
        "b/two.docx": writers.word([SECOND]),
        "a/one.txt": FIRST,
        "a/vectors.txt": "a 0.1 0.2\nb 0.3 0.4\n",
    }
    result = read(writers.zipped(members | {"__MACOSX/a/._one.txt": "x y", "a/Thumbs.db": "x y"}))
    assert spelled(result.corpus) == SAID
    assert result.notices[0].endswith("1 (a/vectors.txt).")
    assert about(result)[1]["path"] == ["a/one.txt", "b/two.docx"]
    assert spelled(read(writers.zipped(members), where="folder=B").corpus) == "so we sat down"


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("team=a", "0 2"),
        (["team=a", "TEAM = b"], "0 1 2"),
        (["team=a", "id=2"], "2"),
        ("document=2-3", "1 2"),
        ({"team": "c*"}, "3"),
    ],
    ids=str,
)
def test_where_chooses_documents(read, where, ids):
    rows = [
        f"{n},{team},this is row number {n} here" for n, team in enumerate(["a", "b", "A", "c d"])
    ]
    result = read("\n".join(["id,team,text", *rows]), where=where)
    assert about(result)[1]["id"] == ids.split()
    assert len(result.gathered.documents) == 4
    assert [result.corpus.line(n) for n in range(len(ids.split()))] == [
        f"this is row number {n} here" for n in ids.split()
    ]


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("team", "FIELD=VALUE"),
        ("x=1", "no field “x”"),
        ("id=9", "values are: 1, 2"),
        ("document=3", "1 to 2"),
    ],
)
def test_a_condition_that_cannot_be_met_says_what_can(read, where, said):
    with pytest.raises(UserError, match=said):
        read(SAMPLES["json lines"][0], where=where)


def test_no_entity_is_fetched(read, tmp_path):
    (tmp_path / "other.txt").write_text("fetched")
    entities = f'<!ENTITY own "café"><!ENTITY far SYSTEM "{(tmp_path / "other.txt").as_uri()}">'
    assert (
        spelled(read(f"<!DOCTYPE a [{entities}]><a>the &own; &far; opens</a>").corpus)
        == "the café opens"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is set the Linux way")
@pytest.mark.parametrize("kind", ["zip", "word", "xml"])
def test_what_unpacks_past_the_limit_is_refused_under_a_cap_on_memory(tmp_path, kind):
    path = tmp_path / "large"
    if kind == "xml":
        levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(11))
        path.write_text(
            f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e0 "word ">{levels}]><a>&e11;</a>'
        )
    else:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.txt" if kind == "zip" else "word/document.xml", "words")
            archive.filelist[0].file_size = 1 + (
                limits.TEXT_BYTES if kind == "zip" else limits.MARKUP_BYTES
            )
    code = "import resource as r, sys; r.setrlimit(r.RLIMIT_DATA, (2**29, 2**29))\n"
    code += "import engine.cli as c; sys.exit(c.main())"
    ended = subprocess.run(
        [sys.executable, "-c", code, "vocab", path],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ended.returncode == 2
    assert re.search("large (holds more|unpacks to|defines)", ended.stderr)


def test_a_running_head_goes_though_its_section_changes(read):
    pages = [
        [f"CHAPTER 4. A SIMPLE CASE 4.{n} {name}", f"Words on {name.lower()}."]
        for n, name in enumerate(["TEA", "JAM", "OIL"])
    ]
    assert set(read(writers.pdf_of(pages)).corpus.words) == {"words", "on", "tea", "jam", "oil"}


def test_a_chat_may_have_no_break_spaces(read):
    lines = [f"12/03/2024,\xa010:0{n}\xa0-\xa0A:\xa0good day" for n in range(3)]
    assert read("\n".join(lines)).corpus.words == ("good", "day")


def test_what_a_workbook_hides_is_read_only_when_named(read):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [
        ["name", "answer", "ward"],
        ["Ann Lee", "we slept well all night", "a"],
        ["Bo Li", "it was far too loud", "b"],
    ]:
        sheet.append(row)
    sheet.column_dimensions["A"].hidden = True
    notes = book.create_sheet("notes")
    for row in [["id", "remark"], [1, "a very long and private remark about someone in the ward"]]:
        notes.append(row)
    notes.sheet_state = "hidden"
    saved = io.BytesIO()
    book.save(saved)
    result = read(saved.getvalue())
    assert list(result.gathered.documents.fields) == ["ward"]
    assert "private" not in result.corpus.words
    assert "left out: name, notes" in " ".join(result.notices)
    assert "ann" in read(saved.getvalue(), column="name").corpus.words
    assert "private" in read(saved.getvalue(), column="remark").corpus.words
