"""A bundle holds what it says, and its script can tell agreement from disagreement."""

import json
import runpy

import pytest

import engine
from engine.text.examples import TOWN


@pytest.fixture
def saved(w2v, tmp_path):
    (tmp_path / "town.tsv").write_text(TOWN.text())
    run = engine.train("town.tsv", where="year>=1970", phrases=["grey sky"], **TOWN.settings)
    engine.shift(run, by="party=Valley", words="bank, cloud")
    engine.trend(run, "cloud", "year", step=10, axis=("rain, fog", "server, data"))
    engine.score(run, "farm, barn", "server, data")
    engine.search(run, "school")
    run.vectors.similar("river")
    run.save("run.w2v")
    return run


@pytest.fixture
def repeat(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["repeat.py", *arguments])
        with pytest.raises(SystemExit) as ended:
            runpy.run_path("out/repeat.py", run_name="__main__")
        return ended.value.code, capsys.readouterr().out

    return run


def test_it_repeats_from_the_original_files_and_holds_no_passage(w2v, saved, repeat, tmp_path):
    assert w2v("bundle", "run.w2v", "-o", "out")[0] == 0
    everything = "".join(path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.*"))
    assert engine.search(saved, "school")[0].passage not in everything
    assert str(tmp_path) not in everything
    assert (tmp_path / "out" / "phrases.txt").read_text() == "grey sky\n"
    assert (tmp_path / "out" / "lists" / "list-score-start.txt").read_text() == "farm\nbarn\n"
    assert "repeat.py FOLDER" in repeat()[0]
    status, said = repeat(".")
    assert status == 0
    assert said.count(": agrees") == 7

    changed = TOWN.text().replace("cloud", "bank", 100)
    (tmp_path / "town.tsv").write_text(changed)
    status, said = repeat(".")
    assert status == 1
    assert "the text: differs" in said
    assert "tables/trend.csv: differs: row 1 has uses" in said


def test_with_its_text_it_needs_nothing_else_and_sees_a_changed_figure(saved, repeat, tmp_path):
    saved.bundle("out", text=True)
    (tmp_path / "town.tsv").unlink()
    assert repeat()[0] == 0
    path = tmp_path / "out" / "bundle.json"
    bundle = json.loads(path.read_text("utf-8"))
    bundle["questions"][0]["rows"][0]["cosine"] += 0.01
    path.write_text(json.dumps(bundle))
    status, said = repeat()
    assert status == 1
    assert "bundle.json: differs" in said
    assert "similar.csv: differs: row 1 has cosine" in said


def test_it_never_writes_into_a_folder_that_is_in_use(w2v, saved, tmp_path):
    status, _, said = w2v("bundle", "run.w2v", "-o", ".")
    assert status == 2
    assert "exists already" in said


def test_the_methods_cover_the_questions_that_were_asked(saved):
    said = saved.methods()
    for source in ("Mikolov", "Khodak", "Benjamini", "Watanabe", "Arora"):
        assert said.count(source) == 1
    assert "party=Valley" in said
    assert "(unit: document)" in said
    assert "Khodak" not in engine.train("town.tsv", steps=0).methods()


def test_every_test_stays_on_record_and_a_refined_one_takes_its_place(saved, repeat, tmp_path):
    engine.shift(saved, by="year<1995")
    engine.trend(saved, "cloud", "year", step=20)
    said = saved.methods()
    assert "party=Valley" in said
    assert "year<1995" in said
    assert "spans of 20" in said
    assert "spans of 10" not in said
    saved.bundle("out")
    assert (tmp_path / "out" / "tables" / "shift-2.csv").read_text("utf-8-sig").startswith("word,z")
    assert repeat(".")[0] == 0
