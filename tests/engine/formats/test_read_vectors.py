import gzip
import io
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base import limits
from engine.base.errors import Cancelled, UserError
from engine.base.progress import silent
from engine.formats import source
from engine.formats.format import WordsNeeded
from engine.formats.opening import read_vectors
from engine.formats.writing import write_vectors
from engine.vectors.table import WordVectors
from tests.helpers import public

CUT = r"\xe3\x83"
PANG = {0: ".", 2: "</s>", 148: r"\x97", 282: r"clich\xe9s", 1571: r"am\xe9lie's"}
EN = "EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt"
REAL = [
    ("euclidean_vectors.bin", (2747, 10), {0: "the", -1: "fly"}, 0.42145327, None),
    ("similarity.bin", (41, 100), {0: "Berlin"}, 1.4724287, None),
    ("utf8-incomplete.bin", (3, 3), {1: r"zee\xbfn", 2: "rivieren"}, None, "escaped: 1"),
    ("high_precision.kv.bin", (2, 2), {0: "kangaroo.n.01"}, -7.367134e-04, None),
    ("high_precision.kv.txt", (2, 2), {0: "kangaroo.n.01"}, -0.0007369244245224787, None),
    ("word2vec_pre_kv_c", (1750, 10), {0: "the", -1: "indonesian"}, -0.561106, None),
    ("test_glove.txt", (76, 50), {0: "the", 1: "ö", 3: "हु", -1: "into"}, 0.418, None),
    ("lee_fasttext.vec", (1762, 10), {0: "the", -1: "hundred"}, -0.65992, None),
    ("pang_lee_polarity_fasttext.vec", (1694, 100), PANG, None, "escaped: 5"),
    ("crime-and-punishment.vec", (291, 5), {0: "и", -1: "напротив;"}, -0.11189, None),
    ("w2v_keyedvectors_load_test.modeldata", (2, 3), {0: "ありがとう" + CUT}, 0.6, "escaped: 2"),
    (EN, (20, 300), {0: "one", -1: "mango"}, -0.016713, None),
    ("zh_sample_w2v.txt", (1000, 100), {0: "的", 2: "，", -1: "阳"}, -6.5913734, None),
    ("projector_tensors.tsv", (999, 16), {0: "<OOV>", -1: "management"}, 0.0863087, None),
    ("projector_metadata.tsv", (999, 16), {0: "<OOV>", -1: "management"}, 0.0863087, None),
    ("pretrained.vec", (1, 5), {0: "dummy"}, 0.069324, "promises: 3. Rows found: 1"),
]


def binary(header, *rows):
    return header + b"".join(word + b" " + np.array(v, "<f4").tobytes() for word, v in rows)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="file", **options):
        (tmp_path / name).write_bytes(content)
        return read_vectors(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(("name", "shape", "words", "first", "notice"), REAL)
def test_real_files(data, name, shape, words, first, notice):
    vectors = read_vectors(data / "vectors" / name)
    assert vectors.matrix.shape == shape
    assert {row: vectors.words[row] for row in words} == words
    assert first is None or vectors.matrix[0, 0] == pytest.approx(first, rel=1e-6)
    assert [notice in told for told in vectors.notices] == ([True] if notice else [])


def test_twins_and_their_published_neighbours(data):
    one, other = (read_vectors(data / f"vectors/similarity.{end}") for end in ("bin", "txt"))
    assert one.words == other.words
    assert np.array_equal(one.matrix, other.matrix)
    expected = {"Potsdam": 0.8849, "Hamburg": 0.8758, "Leipzig": 0.8551}
    assert dict(public(one).similar("Berlin", top=3)) == pytest.approx(expected, abs=5e-5)


def test_the_cs224n_checkpoint(data):
    path = data / "cs224n/saved_params_40000.npy"
    vectors = read_vectors(path)
    rows = {0: "the", 1: "rock", 90: "great", 5701: "king", 19537: "muttering", 19538: "UNK"}
    assert {row: vectors.words[row] for row in rows} == rows
    assert np.array_equal(np.vstack([vectors.matrix, vectors.outside]), np.load(path))
    assert (vectors.counts.sum(), "cliché" in vectors.words) == (227_246, True)
    expected = {"lector": 0.999673, "instinct": 0.9995, "xtc": 0.999486}
    assert dict(public(vectors).similar("king", top=3)) == pytest.approx(expected, abs=1e-6)


def test_a_checkpoint_asks_for_its_sentences(read, tmp_path):
    theta = npy(np.arange(12.0).reshape(6, 2))
    with pytest.raises(WordsNeeded, match="datasetSentences"):
        read(theta)
    sentences = tmp_path / "sentences"
    sentences.write_text("sentence_index\tsentence\n1\tB a b\n")
    vectors = read(theta, words=sentences, limit=2)
    assert (vectors.words, vectors.outside.tolist()) == (("b", "a"), [[6, 7], [8, 9]])
    with pytest.raises(UserError, match="does not go with"):
        read(npy(np.ones((8, 2))), words=sentences)
    with pytest.raises(UserError, match="not a matrix"):
        read(npy(np.array([[{}], [{}]])))


@pytest.mark.parametrize(
    "labels",
    [
        b"a b\nc",
        b"\xef\xbb\xbfa b\r\n\r\nc\r\n\r\n",
        b"id\ttext\n0\ta b\n1\tc\n",
        b"Word\na b\nc\n",
        b'"a b"\n"c"\n',
        b'"kind"\t"word"\t"n"\n"x"\t"a b"\t1\n"y"\t"c"\t2\n',
    ],
)
def test_projector_metadata(read, tmp_path, labels):
    with pytest.raises(WordsNeeded, match="metadata"):
        read(b"1\t2\n3\t4\n", "vecs.tsv")
    assert read(labels, "meta.tsv").words == ("a b", "c")
    assert read_vectors(tmp_path / "vecs.tsv", limit=1).words == ("a b",)
    with pytest.raises(UserError, match="does not go with"):
        read(b"1\t2\n" * 5, "vecs.tsv", limit=1)


def test_metadata_of_several_columns_is_told_to_have_a_header(read):
    with pytest.raises(WordsNeeded):
        read(b"1\t2\n3\t4\n", "vecs.tsv")
    with pytest.raises(UserError, match="needs a header row"):
        read(b"a\t9\nb\t8\n", "meta.tsv")


@pytest.mark.parametrize("words", [('"a"', '"b""c"'), ('"a"', "b"), ('"', '""')])
def test_words_keep_their_own_quotation_marks(tmp_path, words):
    path = write_vectors(WordVectors(words, np.eye(2)), tmp_path / "out.tsv")[0]
    assert read_vectors(path).words == words


@pytest.mark.parametrize("cell", [b"n/a", b"#DIV/0!"])
def test_a_stray_cell_does_not_turn_the_first_dimension_into_words(read, tmp_path, cell):
    (tmp_path / "words").write_text("\n".join("abcdef"))
    rest = b"\t0.5" * 7 + b"\n"
    vectors = read(cell + rest + (b"0.25" + rest) * 5, words=tmp_path / "words")
    assert (vectors.words, vectors["b"].tolist()) == (tuple("bcdef"), [0.25] + [0.5] * 7)
    assert "unreadable: 1. The first is row 1" in vectors.notices[0]


@pytest.mark.parametrize(
    "row", ["0.25,-0.5,0.75", "cat;0.25;-0.5", '"0.25"\t"-0.5"', "0.25\t−0.5", "0.25\t(0.5)"]
)
def test_numbers_in_a_spreadsheet_s_form_are_not_called_text(read, row):
    with pytest.raises(UserError, match="Write each number plainly"):
        read(f"{row}\n".encode() * 5)


def test_projector_rows_keep_their_labels_past_a_bad_one(read, tmp_path):
    (tmp_path / "words").write_bytes(b"\na\nb\nc\nd\n")
    vectors = read(b"0\t1\n1\t2\n2\n3\t4\n4\t5\n", words=tmp_path / "words")
    assert (vectors.words, vectors.matrix[:, 0].tolist()) == (("a", "c", "d"), [1, 3, 4])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text.replace("\n", "  \n\n")).encode(),
        lambda text: text.replace(".", ",").encode(),
        lambda text: gzip.compress(text.strip().encode()),
    ],
)
@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_text_as_people_save_it(read, save, header):
    words = ("the", "at home", "a\xa0b\x85\u3000", "1990")
    vectors = read(save(header + "".join(f"{word} 0.5 -1e-2\n" for word in words)))
    assert (vectors.words, vectors.notices) == (words, ())
    assert (vectors.matrix == np.float32([0.5, -0.01])).all()


@pytest.mark.parametrize(
    ("content", "words", "notice"),
    [
        (b"1 2\na 1 2\nb 3 4\n", "ab", "promises: 1. Rows found: 2"),
        (b"2 99999999999\na 0.1 2\nb 3 4\n", "ab", "In the rows, as used: 2"),
        (b"3 2\na 1 2\na 5 6\nb 3 4\n", "ab", "first time: 1. The first is “a”"),
        (b"4 2\na 1 2\nx nan 1\ny 1e99 1\nb 3 4\n", "ab", "NaN or infinity: 2"),
        (b"2 2\na 0 0\nb 3 4\n", "ab", "all zeros"),
        (b"3 2\na 1 2\nb 3 4\nc 5", "ab", "unreadable: 1. The first is row 3"),
        (b"3 2\na 1 2\n 1 2\nb 3 4\n", "ab", "no word: 1"),
        (b"3 2\na 1 2\n  1 2\nb 3 4\n", "a b", None),
        (b"3 2\na 1 2\nc 0.5 1 2\nb 3 4\n", ["a", "c 0.5", "b"], "too long: 1"),
        (binary(b"3 2\n", (b"a", [1, 2]), (b"b", [3, 4]), (b"c", [5])), "ab", "is row 3"),
        (binary(b"9" * 15 + b" 2\n", (b"a", [1, 2]), (b"b", [3, 4])), "ab", "Rows found: 2"),
    ],
)
def test_repairs_are_counted(read, content, words, notice):
    vectors = read(content)
    assert (vectors.words, vectors["b"].tolist()) == (tuple(words), [3, 4])
    assert [notice in told for told in vectors.notices] == ([True] if notice else [])


@pytest.mark.parametrize("dimensions", [b"9", b"5", b"20", b"99999999999"])
def test_binary_rows_that_do_not_fit_the_header(data, read, dimensions):
    content = (data / "vectors/euclidean_vectors.bin").read_bytes()
    with pytest.raises(UserError, match="do not fit its header"):
        read(content.replace(b"10", dimensions, 1))


@pytest.mark.parametrize("name", ["out.txt", "out.bin", "out.tsv", "out.bin.gz"])
def test_many_chunks_limits_and_cancelling(tmp_path, monkeypatch, name):
    original = WordVectors(
        [f"字{i}" for i in range(900)], np.random.default_rng(0).random((900, 4), "f")
    )
    path = write_vectors(original, tmp_path / name)[0]
    monkeypatch.setattr(source, "CHUNK", 1000)
    monkeypatch.setattr(source, "HEAD", 500)
    whole = read_vectors(path)
    assert (whole.words, whole.notices) == (original.words, ())
    assert np.array_equal(whole.matrix, original.matrix)

    def cancel(fraction):
        if fraction > 0.9:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_vectors(path, progress=cancel)
    monkeypatch.setattr(limits, "VOCABULARY", 500)
    with pytest.raises(UserError, match="first 500 words"):
        read_vectors(path)
    # gzip may take in a file this small at one go.
    first = read_vectors(path, limit=70, progress=silent if name.endswith("gz") else cancel)
    assert first.words == original.words[:70]
    assert first.notices == ("Only the first words were read, as asked: 70.",)


WHOLE = [
    b"3 2\na 0.1 0.2\nb 0.3 0.4\nc 0.5 0.6\n",
    b"a 0.1 0.2\nb 0.3 0.4\nc 0.5 0.6\n",
    b"0.1\t0.2\n0.3\t0.4\n0.5\t0.6\n",
    binary(b"3 2\n", (b"a", [1, 2]), (b"b", [3, 4]), (b"c", [5, 6])),
    gzip.compress(b"2 2\na 0.1 0.2\nb 0.3 0.4\n", mtime=0),
    npy(np.ones((6, 2))),
]
SPLICES = st.binary(max_size=4) | st.sampled_from([b"99999999", b"\n", b" ", b"\r", b"nan", b"-"])


@settings(max_examples=150)
@given(
    st.sampled_from(WHOLE),
    st.lists(st.tuples(st.integers(0, 230), st.sampled_from([0, 1, 3, 999]), SPLICES), max_size=3),
)
def test_mangled_files_load_or_are_explained(tmp_path_factory, content, edits):
    for at, length, splice in edits:
        at %= len(content) + 1
        content = content[:at] + splice + content[at + length :]
    path, words = (tmp_path_factory.getbasetemp() / name for name in ("mangled", "words"))
    path.write_bytes(content)
    words.write_text("first\n1 a\n2 b\n")
    try:
        vectors = read_vectors(path, words=words)
    except UserError as error:
        assert "mangled" in str(error)
    else:
        assert len(set(vectors.words)) == len(vectors) > 0
        assert np.isfinite(vectors.matrix).all()


@pytest.mark.parametrize(
    "content",
    [
        b"4000000 300\n",
        binary(b"4000000 300\n", (b"a", [1, 2])),
        binary(b"1 400000000\n", (b"a", [1, 2])),
        npy(np.ones((6, 2))).replace(b"(6, 2), }        ", b"(600000000, 2), }"),
    ],
    ids=["text", "rows", "dimensions", "npy"],
)
def test_a_lying_header_allocates_nothing(read, content):
    tracemalloc.start()
    with pytest.raises(UserError, match="fresh copy"):
        read(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.mark.parametrize("rows", [3, 4])
def test_a_plain_matrix_opens_with_a_file_of_words(tmp_path, rows):
    matrix = np.arange(2.0 * rows).reshape(rows, 2) + 1
    words = ["a", "b", "new york", "d"][:rows]
    np.save(tmp_path / "matrix.npy", matrix)
    (tmp_path / "words.txt").write_bytes(("\r\n".join(words) + "\r\r\n").encode())
    with pytest.raises(WordsNeeded, match="a word for each row"):
        read_vectors(tmp_path / "matrix.npy")
    vectors = read_vectors(tmp_path / "matrix.npy", words=tmp_path / "words.txt")
    assert list(vectors.words) == words
    assert np.array_equal(vectors.matrix, matrix)


@pytest.mark.parametrize("separator", ",;")
def test_numbers_with_commas_between_them_are_not_taken_for_binary(read, separator):
    with pytest.raises(UserError, match="commas or semicolons"):
        read("2 3\ncat 0.1,0.2,0.3\ndog 0.4,0.5,0.6\n".replace(",", separator).encode())


@pytest.mark.parametrize("words", [("cat", "dog"), ("猫", "狗")])
def test_short_rows_with_tabs_load(read, words):
    vectors = read("{}\t0.1\t0.2\n{}\t0.3\t0.4\n".format(*words).encode())
    assert vectors.words == words
    assert vectors.matrix[1] == pytest.approx([0.3, 0.4])
