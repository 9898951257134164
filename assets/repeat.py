"""Works this bundle's tables out again with w2v-gui, and says whether they agree.

    python repeat.py [FOLDER]

FOLDER holds the files that methods.txt names; by default it is this one. If the text was typed or
pasted, give the saved study in its place. The exit status is 0 if everything agrees, and 1 if not.
"""

import hashlib
import json
import math
import sys
import warnings
from pathlib import Path

import engine

HERE = Path(__file__).resolve().parent
TOLERANCE = 1e-4  # for rounding in the questions; training itself repeats to the bit


def trained_again(bundle, inputs):
    """The run, from its first step."""
    saved = inputs if inputs.is_file() else HERE / "study.w2v"
    if saved.is_file():
        run = engine.load_run(saved)
        steps = run.steps
        was_finished = run.finished
        run.seek(0)
        return run.train() if was_finished else run.seek(steps)
    if not bundle["files"]:
        sys.exit("This bundle's text was in no file. Give the saved study: python repeat.py STUDY")
    if missing := [name for name in bundle["files"] if not (inputs / name).exists()]:
        sys.exit(f"Give the folder that holds {missing[0]}: python repeat.py FOLDER")
    options = bundle["options"]
    if "fields" in options:
        options["fields"] = inputs / options["fields"]
    run = engine.train([inputs / name for name in bundle["files"]], steps=0, **options)
    for method, arguments, keywords in bundle["calls"]:
        run = getattr(run, method)(*arguments, **keywords)
    return run


def difference(old_rows, new_rows):
    """The first one, in words, or None."""
    if len(old_rows) != len(new_rows):
        return f"{len(new_rows)} rows in place of {len(old_rows)}"
    for number, (old_row, new_row) in enumerate(zip(old_rows, new_rows, strict=True), 1):
        for column, old in old_row.items():
            new = new_row.get(column)
            are_numbers = isinstance(old, float) and isinstance(new, float)
            if are_numbers and math.isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
                continue
            if old != new:
                return f"row {number} has {column} {new!r} in place of {old!r}"
    return None


def checks(bundle, inputs):
    """The name of each thing that is checked, and how it differs, if it does."""
    folder = inputs.parent if inputs.is_file() else inputs
    for line in (HERE / "SHA256SUMS").read_text("utf-8").splitlines():
        checksum, name = line.split("  ", 1)
        if hashlib.sha256((HERE / name).read_bytes()).hexdigest() != checksum:
            yield name, "it has been changed since the bundle was made"

    run = None
    if bundle["vectors_sha256"]:
        run = trained_again(bundle, inputs)
        is_same_text = all(checksum in run.methods() for checksum in bundle["texts_sha256"])
        yield "the text", None if is_same_text else "a file has another checksum"
        is_same = (
            hashlib.sha256(run.vectors.matrix.tobytes()).hexdigest() == bundle["vectors_sha256"]
        )
        yield "the vectors", None if is_same else "not the same to the bit"
    opened = None
    if link := bundle["opened"]:
        path, *words = (folder / name for name in link["files"])
        opened = engine.load_vectors(path, limit=link["limit"], words=next(iter(words), None))

    for question in bundle["questions"]:
        arguments = question["arguments"]
        for name in question["paths"]:
            arguments[name] = folder / arguments[name]
        if question["borrows"]:
            arguments["vectors"] = opened
        source = opened if question["of_opened"] else run
        answer = engine.ask(source, question["question"], **arguments)
        yield question["table"], difference(question["rows"], answer.rows)


def main():
    warnings.simplefilter("ignore", UserWarning)
    sys.stdout.reconfigure(errors="backslashreplace")
    inputs = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE
    bundle = json.loads((HERE / "bundle.json").read_text("utf-8"))
    agrees = True
    try:
        for name, problem in checks(bundle, inputs):
            print(f"{name}: differs: {problem}" if problem else f"{name}: agrees", flush=True)
            agrees = agrees and not problem
    except (engine.UserError, OSError) as error:
        sys.exit(f"It could not be repeated. {error}")
    print("Everything agrees." if agrees else "Not everything agrees.")
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
