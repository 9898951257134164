from itertools import permutations

import numpy as np
import pytest

from engine.analysis.evaluation import evaluate
from engine.analysis.evaluation_sets import SetItem, read_set
from engine.base.errors import Cancelled, UserError
from engine.vectors.table import WordVectors
from tests.helpers import reference

PAIRS = [
    SetItem("", ("cat", "dog"), 7.5),
    SetItem("", ("cat", "car"), 1),
    SetItem("", ("a", "b"), 2.25),
]


def ours_and_gensims(words, matrix):
    peer = reference("gensim.models").KeyedVectors(matrix.shape[1])
    peer.add_vectors(words, matrix)
    return WordVectors(words, peer.vectors), peer


@pytest.mark.parametrize(
    ("name", "count", "sections", "first_words", "first_score"),
    [
        ("questions-words.txt", 19_544, 14, "Athens Greece Baghdad Iraq", 0),
        ("wordsim353.tsv", 353, 1, "love sex", 6.77),
        ("simlex999.txt", 999, 1, "old new", 1.58),
        ("zh-wordsim-240.txt", 240, 1, "李白 诗", 9.2),
        ("zh-wordsim-297.txt", 297, 1, "足球 足球", 4.98),
        ("zh-analogy.txt", 953, 3, "雅典 希腊 巴格达 伊拉克", 0),
    ],
)
def test_published_sets_load_as_they_are(data, name, count, sections, first_words, first_score):
    items, notices = read_set(data / "benchmarks" / name)
    assert notices == []
    assert len(items) == count
    assert len({item.section for item in items}) == sections
    assert items[0].words == tuple(first_words.split())
    assert items[0].score == first_score


@pytest.mark.parametrize("name", ["wordsim353.tsv", "simlex999.txt", "zh-wordsim-240.txt"])
def test_pairs_agree_with_gensim(data, name):
    path = data / "benchmarks" / name
    items, _ = read_set(path)
    words = list(dict.fromkeys(word for item in items for word in item.words))
    in_capitals = [word.upper() for word in words[::7]]
    words = list(dict.fromkeys(in_capitals + words))
    matrix = np.random.default_rng(0).normal(size=(len(words), 5))
    ours, peer = ours_and_gensims(words, matrix)
    top = len(words) - 50

    _, spearman, percent_unknown = peer.evaluate_word_pairs(path, restrict_vocab=top)
    result = evaluate(ours, path, top=top)
    assert result.kind == "pairs"
    assert result.sections == ()
    assert result.total.value == pytest.approx(spearman.statistic, abs=1e-4)
    assert result.total.coverage == pytest.approx(1 - percent_unknown / 100)


@pytest.fixture
def analogy_vectors():
    """Words and a matrix in which a0 is to b0 as a1 is to b1, and so on, with some noise."""
    random = np.random.default_rng(0)
    stems = random.normal(size=(30, 12))
    offset = random.normal(size=12)
    paired_words = [f"{side}{i}" for i in range(30) for side in "ab"]
    paired = np.stack([stems, stems + offset], axis=1).reshape(60, 12)
    other_words = [f"other{i}" for i in range(2500)]
    others = random.normal(size=(2500, 12))
    # Near copies in another case, a block of rows away, must count as the same words.
    in_capitals = [word.upper() for word in paired_words]
    words = [*paired_words, *other_words, *in_capitals, "late"]
    matrix = np.vstack([paired, others, paired, np.ones(12)])
    return words, matrix + random.normal(0, 0.35, matrix.shape)


@pytest.fixture
def analogy_set(tmp_path):
    """871 questions in two sections. One of them needs the last word, “late”."""
    questions = [f"A{i} b{i} a{j} b{j}" for i, j in permutations(range(30), 2)]
    lines = [": one", *questions[:600], ": two", "a1 b1 a2 late", *questions[600:]]
    path = tmp_path / "set"
    path.write_text("\n".join(lines))
    return path


def test_analogies_agree_with_gensim(analogy_vectors, analogy_set):
    ours, peer = ours_and_gensims(*analogy_vectors)
    top = len(ours) - 1
    accuracy, sections = peer.evaluate_word_analogies(analogy_set, restrict_vocab=top)
    result = evaluate(ours, analogy_set, top=top)
    assert 0.1 < accuracy < 0.9
    assert result.total.value == accuracy
    assert result.total.items == 871
    assert result.total.covered == 870
    expected = [(section["section"], len(section["correct"])) for section in sections[:2]]
    assert [(section.name, section.correct) for section in result.sections] == expected


def test_analogies_can_be_cancelled_part_way(analogy_vectors, analogy_set):
    def cancel(fraction):
        if 0 < fraction < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        evaluate(WordVectors(*analogy_vectors), analogy_set, cancel)


SAVED_PAIRS = {
    "uneven spaces": "cat dog 7.5\ncat  car 1\n\na b 2.25",
    "header and empty row": (
        "Word 1,Word 2,Human (mean)\r\ncat,dog,7.5\r\n,,\r\ncat,car,1\r\na,b,2.25\r\n"
    ),
    "decimal commas": 'My pairs;;\nfirst;second;score\n"cat";"dog";7,5\ncat;car;1\na;b;2,25\n',
    "extra columns": ",word1,word2,POS,score\n0,cat,dog,N,7.5\n1,cat,car,N,1\n2,a,b,N,2.25\n",
    "score before words": "id,score,word1,word2\n1,7.5,cat,dog\n2,1,cat,car\n3,2.25,a,b\n",
    "full-width digits": "cat\tdog\t７．５\ncat\tcar\t１\na\tb\t2.25\n",
}


@pytest.mark.parametrize("form", SAVED_PAIRS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_pairs_as_people_save_them(tmp_path, form, encoding):
    (tmp_path / "set").write_bytes(SAVED_PAIRS[form].encode(encoding))
    items, notices = read_set(tmp_path / "set")
    assert items == PAIRS
    assert notices == []


@pytest.mark.parametrize("score", ["", "NaN", "n/a", "#DIV/0!", "about 7"])
@pytest.mark.parametrize("header", ["word1,word2,score", "# pairs"])
def test_a_bad_first_pair_is_not_taken_for_a_header(tmp_path, header, score):
    (tmp_path / "set").write_text(f"{header}\nx,y,{score}\ncat,dog,7.5\ncat,car,1\na,b,2.25\n")
    items, notices = read_set(tmp_path / "set")
    assert items == PAIRS
    assert notices == ["Lines left out as unreadable: 1. The first is line 2."]


def test_a_bad_first_question_is_not_taken_for_a_title(tmp_path):
    (tmp_path / "set").write_text("My set\n: one\na b c\na b c d\nb a d c\n")
    items, notices = read_set(tmp_path / "set")
    assert len(items) == 2
    assert notices == ["Lines left out as unreadable: 1. The first is line 3."]


def test_row_numbers_are_not_scores(tmp_path):
    (tmp_path / "set").write_text("1,cat,dog\n2,cat,car\n3,a,b\n")
    with pytest.raises(UserError, match="two words and a score"):
        read_set(tmp_path / "set")


def test_unreadable_lines_and_zero_vectors_are_counted(tmp_path):
    (tmp_path / "set").write_text("a b 1\na c\na zero 3\n")
    vectors = WordVectors(["a", "b", "zero"], np.eye(3, 2))
    result = evaluate(vectors, tmp_path / "set")
    assert result.total.items == 2
    assert result.total.covered == 1
    assert result.total.value is None
    assert "The first is line 2" in result.notices[0]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("texts/alice.txt", "not an evaluation set"),
        ("vectors/test_glove.txt", "not an evaluation set"),
        ("benchmarks/zh-analogy.txt", "these vectors lack"),
        ("benchmarks/missing.txt", "no file"),
    ],
)
def test_the_wrong_file_is_explained(data, name, message):
    with pytest.raises(UserError, match=message):
        evaluate(WordVectors(["a", "b"], np.eye(2)), data / name)
