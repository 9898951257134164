"""The same inputs go through the command, the API and the window, and get the same answers."""

import json
import warnings
from pathlib import Path

import pytest

import engine
from engine.text.examples import EXAMPLES

# The command's name and arguments; the API's own function; the window's page and what is typed.
CASES = {
    "a sum": (
        ["similar", "king - man + woman"],
        lambda v: v.similar("king - man + woman"),
        ("near", {"words": "king - man + woman"}),
    ),
    "a sum with no spaces": (
        ["similar", "King-man+woman"],
        lambda v: v.similar("King-man+woman"),
        ("near", {"words": "King-man+woman"}),
    ),
    "a sum and a minus": (
        ["similar", "king - man", "--minus", "boy"],
        lambda v: v.similar("king - man", minus="boy"),
        ("near", {"words": "king - man - boy"}),
    ),
    "a sum that the shell has parted": (
        ["similar", "king", "-", "man"],
        lambda v: v.similar("king", minus=["man"]),
        ("near", {"words": "king − man"}),
    ),
    "U": (
        ["similar", "rice", "--matrix", "U"],
        lambda v: v.using("U").similar("rice"),
        ("near", {"words": "rice", "matrix": "U"}),
    ),
    "an axis with a missing word": (
        ["axis", "male: man, boy", "woman，girl", "king", "nobody", "QUEEN", "--matrix", "V+U"],
        lambda v: engine.axis(
            v.using("V+U"), "male: man, boy", ["woman", "girl"], "king nobody QUEEN"
        ),
        (
            "axis",
            {
                "start": "male: man, boy",
                "end": "woman，girl",
                "words": "king, nobody, QUEEN",
                "matrix": "V+U",
            },
        ),
    ),
    "WEAT": (
        ["weat", "king,boy,<b>", "queen,girl", "man", "woman"],
        lambda v: [engine.weat(v, "king,boy,<b>", "queen girl", "man", ["woman"])],
        ("bias", {"x": "king,boy,<b>", "y": "queen,girl", "a": "man", "b": "woman"}),
    ),
    "the odd one out": (
        ["odd", "king, queen, rice, prince, rice"],
        lambda v: [
            tuple(row.values()) for row in engine.ask(v, "odd", words="king queen rice prince").rows
        ],
        ("list", {"words": "king, queen, rice, prince, rice"}),
    ),
    "groups": (
        ["groups"],
        lambda v: [(name, word) for name, words in engine.groups(v).items() for word in words],
        ("groups", {}),
    ),
    "scores": (["evaluate", "set.txt"], lambda v: engine.evaluate(v, "set.txt"), ("scores", {})),
    "why": (
        ["why", "Paris", "rome"],
        lambda v: engine.load_run("run.w2v").why("Paris", "rome").passages,
        ("why", {"a": "Paris", "b": "rome"}),
    ),
}


@pytest.fixture
def explore(user, w2v, tmp_path):
    (tmp_path / "set.txt").write_text(
        "king queen 9\nking rice 1\nman woman oops\nboy girl 8\nking nobody 2\n"
    )
    world = EXAMPLES["world"]
    settings = {**world.settings, "backend": "compiled"}
    engine.train(text=world.text(), **settings).save("run.w2v")
    user.open(tmp_path / "run.w2v")
    user.tab("explore")
    return user.space.explore


def by_command(w2v, name, *arguments):
    status, lines, err = w2v(name, "run.w2v", *arguments, "--json")
    return json.loads(lines[0][0]) if status == 0 else err.removeprefix("w2v: ").strip()


def by_window(user, explore, page, typed):
    typed = dict(typed)
    user.turn_to(explore.pages, "near")
    user.choose(explore.query.matrix, typed.pop("matrix", "V"))
    user.turn_to(explore.pages, page)
    card = explore.page[page]
    for name, text in typed.items():
        user.type(card.box if page == "near" else card.boxes[name], text)
    if page == "scores":
        user.will_open(Path("set.txt"))
        user.click(card.choose)
    return card


def test_rows_and_notices_agree(user, w2v, explore):
    for name, (command, call, (page, typed)) in CASES.items():
        printed = by_command(w2v, *command)
        rows = [tuple(row.values()) for row in printed["rows"]]
        assert rows, name

        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            returned = call(engine.load_vectors("run.w2v"))
        assert [tuple(row[: len(rows[0])]) for row in returned] == rows, name
        assert [str(each.message) for each in warned] == printed["notices"], name

        card = by_window(user, explore, page, typed)
        assert card.answer.rows[: len(rows)] == printed["rows"], name
        assert list(card.answer.notices) == printed["notices"], name
        verdict = card.tie.verdict if page == "why" else card.verdict
        assert verdict.text() == printed["verdict"], name
        assert all(notice in card.note.text() for notice in printed["notices"]), name
    assert by_command(w2v, *CASES["a sum"][0])["rows"][0]["word"] == "queen"


def test_refusals_agree(user, w2v, explore):
    for typed in ("kingg", "king - king", "king +", "<i>苹果"):
        with pytest.raises(engine.UserError) as raised:
            engine.load_vectors("run.w2v").similar(typed)
        assert by_command(w2v, "similar", typed) == str(raised.value)
        assert by_window(user, explore, "near", {"words": typed}).empty.text() == str(raised.value)


def test_the_comparison_of_models_agrees(user, w2v, explore):
    keys = ["cbow", "ppmi-svd"]
    printed = by_command(w2v, "models", "--models", ",".join(keys), "--word", "king")
    returned = engine.compare_models(engine.load_run("run.w2v"), keys, word="king")
    user.tab("compare")
    user.turn_to(user.space.compare.pages, "models")
    card = user.space.compare.models
    for key in set(card.ticks) - set(keys):
        user.tick(card.ticks[key])
    user.type(card.box, "king")
    user.click(card.train)
    expected = [(each.model, each.steadiness, ", ".join(each.nearest)) for each in returned]
    for rows in (printed["rows"], card.answer.rows):
        assert [(row["model"], row["steadiness"], row["nearest"]) for row in rows] == expected
