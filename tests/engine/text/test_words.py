"""The reading options, phrases, and asking for words as the text spells them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import UserError
from engine.text import Reading, corpus_from_text, layout, read_corpus
from engine.text.concordance import concordance
from engine.text.suggestions import suggest
from engine.training import advice
from engine.vectors.query import neighbours
from tests.helpers import public, spelled


def split(text, **options):
    return spelled(corpus_from_text(text, "text", Reading(**options)))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Işık ışık İyi iyi", {"language": "tr"}, "ışık ışık iyi iyi"),
        (
            "L’élève qu'il aime aujourd'hui",
            {"language": "fr-CA"},
            "l' élève qu' il aime aujourd'hui",
        ),
        ("dell'arte un'amica", {"language": "it"}, "dell' arte un' amica"),
        (
            "c++ and c# _URL_ run/VB\n猫が魚 .",
            {"split": "spaces"},
            "c++ and c# _url_ run/vb | 猫が魚 .",
        ),
        ("東京都", {"language": "ja"}, "東京 都"),
    ],
)
def test_options(text, options, expected):
    assert split(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "options", "advised"),
    [
        ("c++ and c# and c", {}, "--split spaces"),
        ("see _URL_ now", {}, "--split spaces"),
        ("run/VB dog/NN", {}, "--split spaces"),
        ("l'élève et l'école", {}, "--language fr"),
        ("la storia dell'arte", {}, "--language it"),
        ("Işık ve ışık", {}, "--language tr"),
        ("Well, yes. It is.", {"split": "spaces"}, "--split words"),
        ("a " + "x" * 300_000, {}, "over 200 letters"),
        ("some words", {"phrases": ["Mr. Nobody"]}, "“Mr. Nobody”"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_split_gets_a_notice_that_names_the_option(read, text, options, advised):
    (notice,) = read(text, **options).notices
    assert advised in notice


def test_ordinary_books_get_no_notice(data):
    for path in data.glob("texts/*"):
        assert read_corpus([path]).notices == () or "gbk" in path.name


def test_stop_words_of_a_language():
    for options in (
        {"stop_words": "@french"},
        {"stop_words": "@common"},
        {"stop_words": "le, l', et"},
    ):
        corpus = corpus_from_text("le chat et l'élève", "text", Reading(language="fr", **options))
        assert corpus.words[: corpus.vocabulary_size(1)] == ("chat", "élève")
    for name in ("@klingon", "@common"):
        with pytest.raises(UserError, match=name):
            split("some words", stop_words=name)


def test_a_stray_byte_is_counted_and_ascii_gets_no_remark(read, data):
    book = (data / "texts" / "alice.txt").read_bytes()
    early, late = (book.replace(word, b"\xff " + word, 1) for word in (b"Dinah", b"Gryphon"))
    for content, options in ((late, {}), (early, {"encoding": "utf-8"})):
        result = read(content, **options)
        assert result.notices == ("file: bytes that are not utf-8, and were left out: 1",)
        assert "don't" in result.corpus.words
    assert "is a guess" in read(book.decode().encode("cp1252")).notices[0]
    result = read(b"a \x1b[1;32mgreen\x1b[0m word")
    assert spelled(result.corpus) == "a green word"
    assert advice.understood(result).startswith("Read as plain text. ")


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        (
            "Mr. Bennet and Mrs. Bennet's Miss. Bennet",
            "Mr. Bennet|Mrs. Bennet|Miss Bennet",
            "mr_bennet and mrs_bennet's miss | bennet",
        ),
        (
            "Lizzy, Eliza and Miss Eliza Bennet",
            "Elizabeth = Lizzy = Eliza = Miss Eliza Bennet",
            "elizabeth elizabeth and elizabeth",
        ),
        (
            "new york city in new york",
            "New York|New York City|york city",
            "new_york_city in new_york",
        ),
        ("a a a a a", "a a", "a_a a_a a"),
        ("a top-up", "top-up", "a top_up"),
        ("那镇元子道：沙和尚来了", "镇元子|沙僧 ＝ 沙和尚", "那 镇元子 道 沙僧 来 了"),
        ("沙 和尚 来 了", "沙僧 = 沙和尚", "沙僧 来 了"),
    ],
)
def test_phrases_and_names(text, terms, expected):
    corpus = corpus_from_text(text, "text", Reading(phrases=terms.split("|")))
    assert spelled(corpus) == expected
    assert corpus.tokeniser.words(text) == expected.replace("| ", "").split()
    assert np.array_equal(np.bincount(corpus.tokens), corpus.counts)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_of_phrases_as_people_save_it(tmp_path, encoding):
    (tmp_path / "names").write_text(
        '# People\r\n"MR. BENNET",\r\n\r\nElizabeth\tLizzy\r\n', encoding, newline=""
    )
    assert split("Mr. Bennet met Lizzy", phrases=tmp_path / "names") == "mr_bennet met elizabeth"


def test_the_three_bennets_are_found_from_the_counts(data):
    path = data / "texts" / "pride-and-prejudice.txt"
    found = {each.text: each.count for each in suggest(read_corpus([path]).corpus)}
    assert {"Mr. Bennet", "Mrs. Bennet", "Miss Bennet", "Lady Catherine"} <= set(found)
    assert found["Lady Catherine"] == " ".join(path.read_text("utf-8").split()).replace(
        "Catherine's", ""
    ).count("Lady Catherine")
    assert not any(text.lower().startswith(("of ", "the ")) for text in found)
    run = engine.train(path, phrases="auto", epochs=1)
    assert run.vectors["Mrs. Bennet"] is not None
    assert "mrs_bennet" in run.vectors.words


def test_any_word_can_be_asked_for_as_the_text_spells_it():
    vectors = engine.train(
        text="İstanbul büyük. Mr. Darcy has a card, a top-up. Işık", steps=0
    ).vectors._table
    assert "İstanbul" in vectors
    assert np.array_equal(vectors["card,"], vectors["card"])
    for typed, words in (("Mr. Darcy", "mr + darcy"), ("top-up", "top + up")):
        assert neighbours(vectors, typed).notes == (
            f"“{typed}” was split as the text was: {words}.",
        )
        assert public(vectors).similar(typed) == public(vectors).similar(*words.split(" + "))
    assert [term.sign for term in neighbours(vectors, "Mr. Darcy - card, + has").terms] == [
        1,
        1,
        -1,
        1,
    ]
    with pytest.raises(UserError, match="“wickham” is not in the text"):
        neighbours(vectors, "Mr. Wickham")
    turkish = engine.train(text="ışık ve isik", language="tr", steps=0).vectors._table
    assert neighbours(turkish, "IŞIK").terms[0].word == "ışık"


def test_imported_words_are_found_in_the_nearest_case_and_under_tags():
    vectors = engine.Vectors(["masse", "maße", "dog_NOUN", "/c/en/dog", "dogma", "c"], np.eye(6))
    assert vectors["Maße"][1] == vectors["MASSE"][0] == 1
    with pytest.raises(UserError, match=r"Words that hold it: dog_NOUN, /c/en/dog\."):
        vectors["dog"]
    with pytest.raises(UserError, match="not among"):
        vectors["c++"]


def lines(corpus):
    return [corpus.line(passage) for passage in range(len(corpus.passages))]


def test_passages_are_kept_as_written():
    text = "“Oh!” said Mr. Bennet.—“No,\r\nnever.”\n\n* * *\n\n- It's (so).\n\n"
    text += "行者道：“走吧。”八\n戒笑了。"
    corpus = corpus_from_text(text, "text", Reading(lines_end_sentences=False))
    assert lines(corpus) == [
        "“Oh!”",
        "said Mr. Bennet.",
        "—“No, never.”",
        "- It's (so).",
        "行者道：“走吧。”",
        "八戒笑了。",
    ]
    parts = concordance(corpus, "mr. bennet").aligned(0)
    assert (parts.before, parts.found, parts.after) == ("said ", "Mr. Bennet", ".")
    assert concordance(corpus, "八戒").aligned(0).after == "笑了。"


def test_a_long_sentence_is_one_sentence_in_several_passages(monkeypatch):
    monkeypatch.setattr(layout, "BLOCK", 333)
    words = [f"W{number}" for number in range(450)]
    corpus = corpus_from_text(" ".join(words), "text")
    assert corpus.starts.tolist() == [0, 450]
    assert lines(corpus) == [" ".join(words[at : at + 200]) for at in (0, 200, 400)]


PIECES = [
    "Cat",
    "dog,",
    "Mr. Fox",
    "end.",
    "“Go!”",
    "\n",
    "\n\n",
    "é",
    "—",
    "猫が魚を食べる。",
    "a.b",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.booleans(), st.booleans())
def test_each_passage_holds_just_its_own_words(pieces, by_line, phrases):
    reading = Reading(lines_end_sentences=by_line, phrases=["Mr. Fox", "cat dog"] * phrases)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "BLOCK", 25)
        corpus = corpus_from_text(" ".join(["first", *pieces]), "text", reading)
    starts = corpus.passages.starts
    for passage, line in enumerate(lines(corpus)):
        rows = corpus.tokens[starts[passage] : starts[passage + 1]]
        assert corpus.tokeniser.words(line) == [corpus.words[row] for row in rows]
