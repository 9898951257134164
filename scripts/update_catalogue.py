"""Brings assets/translations/zh.po into line with the source. New entries are left empty."""

import ast
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parents[1]
CATALOGUE = ROOT / "assets" / "translations" / "zh.po"


def messages() -> dict[str, str]:
    """Every string that is passed to `tr` or `mark`, with the first file that has it."""
    found: dict[str, str] = {}
    sources = [*(ROOT / "engine").rglob("*.py"), *(ROOT / "w2v_gui").rglob("*.py")]
    for path in sorted(sources):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("tr" | "mark"), [ast.Constant(str(message))]):
                    found.setdefault(message, path.relative_to(ROOT).as_posix())
    return found


def main() -> None:
    old = polib.pofile(str(CATALOGUE))
    new = polib.POFile(wrapwidth=0)
    new.metadata = old.metadata
    known = {entry.msgid: entry.msgstr for entry in old}
    for message, path in messages().items():
        entry = polib.POEntry(msgid=message, msgstr=known.get(message, ""))
        entry.occurrences = [(path, "")]
        new.append(entry)
    new.save(str(CATALOGUE))
    for entry in new.untranslated_entries():
        print(entry.msgid)


if __name__ == "__main__":
    main()
