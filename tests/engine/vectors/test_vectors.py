import numpy as np
import pytest

from engine.base.errors import UserError
from engine.vectors.expression import Term, parse
from engine.vectors.lookup import Lexicon
from engine.vectors.query import compare, complete, median_cosine, neighbours, neighbours_of_terms
from engine.vectors.table import WordVectors
from tests.helpers import public, reference

WORDS = [
    *["king", "man", "woman", "queen", "Paris", "apple", "Apple", "e-mail", "new york", "c++"],
    *["-", "-lrb-", "café", "don't", "国王", "男人", "女人", "中国", "人民", "los_angeles"],
]


def made(words, dimensions=8, **options):
    matrix = np.random.default_rng(0).normal(size=(len(words), dimensions))
    return WordVectors(words, matrix, **options)


@pytest.fixture
def vectors():
    return made(WORDS, counts=np.arange(len(WORDS), 0, -1))


@pytest.fixture(scope="module")
def twins(data):
    peer = reference("gensim.models").KeyedVectors.load_word2vec_format(
        data / "vectors/euclidean_vectors.bin", binary=True
    )
    return WordVectors(peer.index_to_key, peer.vectors), peer


def test_queries_agree_with_gensim(twins):
    ours, peer = twins
    for a, b, c, d in np.random.default_rng(1).choice(ours.words, (30, 4), replace=False):
        for plus, minus, top in ([a], [], 1), ([a], [], 10), ([a, c], [b], 10):
            found = public(ours).similar(*plus, minus=minus, top=top)
            expected = peer.most_similar(plus, minus, topn=top)
            assert dict(found) == pytest.approx(dict(expected), abs=1e-6)
            assert [c for _, c in found] == sorted((c for _, c in found), reverse=True)
        assert ours.similarity(a, b) == pytest.approx(peer.similarity(a, b), abs=1e-6)
        listed = compare(ours, [a, b, c, d])
        assert listed.words[listed.odd_one_out] == peer.doesnt_match([a, b, c, d])
        assert listed.cosines[1, 3] == pytest.approx(peer.similarity(b, d), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("king - man + woman", "+king -man +woman"),
        ("king-man+woman", "+king -man +woman"),
        (" king −man+ woman = ?", "+king -man +woman"),
        ("国王－男人＋女人", "+国王 -男人 +女人"),
        ("e-mail", "+e-mail"),
        ("e-mail-man", "+e-mail -man"),
        ("new york - c++ + -lrb-", "+new york -c++ +-lrb-"),
        ("- king + man", "-king +man"),
        ("-", "+-"),
        ("king - -", "+king --"),
        ("kinng-man", "+kinng -man"),
    ],
)
def test_parsing(text, expected):
    terms, _ = parse(text, Lexicon(WORDS))
    assert " ".join("+-"[term.sign < 0] + term.word for term in terms) == expected


@pytest.mark.parametrize(
    ("typed", "used", "note"),
    [
        ("apple", "apple", None),
        ("Apple", "Apple", None),
        (" Apple ", "Apple", None),
        ("cafe\u0301", "café", None),
        ("don’t", "don't", None),
        ("paris", "Paris", "Used “Paris” for “paris”."),
        ("Los Angeles", "los_angeles", "Used “los_angeles” for “Los Angeles”."),
        ("king-man", "king", "read as a minus"),
        ("king man", "king", "were added"),
    ],
)
def test_how_a_query_was_read_is_told(vectors, typed, used, note):
    result = neighbours(vectors, typed)
    assert result.terms[0].word == used
    assert note in result.notes[0] if note else not result.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("  ", "Type a word"),
        ("king +", "missing after"),
        ("king - king", "cancel out"),
        ("man + qeuen", "“qeuen” is not among these words. Near spellings: queen"),
        ("中国人民", "known parts: 中国, 人民"),
        ("a+" * 500, "too long"),
    ],
)
def test_bad_queries_are_explained(vectors, text, message):
    with pytest.raises(UserError, match=message):
        neighbours(vectors, text)


def test_a_run_says_why_a_word_is_missing():
    vectors = made(WORDS, dropped=lambda word: "is not in the text")
    with pytest.raises(UserError, match="“zebra” is not in the text"):
        vectors.with_matrix(vectors.matrix)["zebra"]


def test_rows_without_a_direction_are_explained_and_never_ranked():
    matrix = np.array([[1, 0], [0, 0], [-1e25, 0], [np.nan, 1], [np.inf, 1]], np.float32)
    vectors = WordVectors(["a", "zero", "opposite", "nan", "inf"], matrix)
    assert public(vectors).similar("a") == [("opposite", pytest.approx(-1))]
    with pytest.raises(UserError, match="“zero” is all zeros"):
        vectors.similarity("a", "zero")
    with pytest.raises(UserError, match="“nan” is not finite"):
        public(vectors).similar("nan")
    listed = compare(vectors, "a, zero, opposite")
    assert (listed.words, listed.odd_one_out) == (("a", "opposite"), None)
    assert "all zeros" in listed.notes[0]


def test_inputs_can_be_kept(vectors):
    kept = neighbours_of_terms(vectors, [Term(1, "king")], keep_inputs=True)
    assert (kept.words[0], kept.cosines[0], kept.counts[0]) == ("king", pytest.approx(1), 20)
    assert kept.words[1:] == neighbours(vectors, "king", top=9).words


def test_the_parallelogram_keeps_true_distances(vectors):
    figure = neighbours(vectors, "king - man + woman").parallelogram
    a, b, c, best = (vectors[word] / np.linalg.norm(vectors[word]) for word in figure.words)
    assert figure.words[:3] == ("king", "man", "woman")
    drawn = np.vstack([figure.points[:3], figure.target])
    true = np.array([a, b, c, a - b + c])
    for i in range(4):
        distances = np.linalg.norm(true - true[i], axis=1)
        assert np.linalg.norm(drawn - drawn[i], axis=1) == pytest.approx(distances)
    miss = np.hypot(np.linalg.norm(figure.points[3] - figure.target), figure.off_plane)
    assert miss == pytest.approx(np.linalg.norm(best - true[3]))
    assert np.isfinite(neighbours(made(WORDS, 1), "king - man + woman").parallelogram.points).all()


def test_a_typed_list_keeps_phrases_and_names_the_unknown(vectors):
    listed = compare(vectors, "king queen，new york\nKING, q1 q2 q3 q4")
    assert listed.words == ("king", "queen", "new york")
    assert all(word in " ".join(listed.notes) for word in ("q1", "q2", "q3", "q4"))


def test_completion_is_in_row_order_across_blocks():
    vectors = made(["a\nzb", "Zebra", *map(str, range(45_000)), "zoo"], 1)
    assert complete(vectors, "z") == ["Zebra", "zoo"]
    assert complete(vectors, "4499", 3) == ["4499", "44990", "44991"]


def test_a_twin_shares_the_index_and_takes_a_view(vectors):
    theta = np.random.default_rng(2).normal(size=(len(WORDS), 16)).astype(np.float32)
    twin = vectors.with_matrix(theta[:, ::2])
    assert twin.lexicon is vectors.lexicon
    assert np.shares_memory(twin.matrix, theta)
    copy = WordVectors(WORDS, theta[:, ::2].copy())
    assert dict(public(twin).similar("king")) == pytest.approx(
        dict(public(copy).similar("king")), abs=1e-6
    )
    with pytest.raises(ValueError, match="read-only"):
        twin["king"][0] = 1


def test_median_cosine_tells_collapse():
    noise = np.random.default_rng(0).normal(size=(5000, 50))
    assert abs(median_cosine(noise)) < 0.02
    assert median_cosine(noise + 10) == pytest.approx(100 / 101, abs=0.002)
    assert median_cosine(np.zeros((4, 3))) == 0
