"""Reading what is typed into a query box: `king - man + woman`, or a list of words."""

import re
from dataclasses import dataclass

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.vectors.lookup import Lexicon

_PLUS = "+＋﹢"
_MINUS = "-−－–—﹣"
_SIGNS = frozenset(_PLUS + _MINUS)
_ESCAPED = re.escape(_PLUS + _MINUS)
_ATOM = re.compile(rf"[{_ESCAPED}]|[^\s{_ESCAPED}]+")
_ARITHMETIC = re.compile(rf"[{re.escape(_PLUS + _MINUS[1:])}=＝]|(?<!\w)-|-(?!\w)")
_MOST_ATOMS = 200
_ATOMS_IN_A_WORD = 15


@dataclass(frozen=True)
class Term:
    """A word of a query, added or taken away."""

    sign: int  # 1 or -1
    word: str


def parse(text: str, lexicon: Lexicon) -> tuple[list[Term], list[str]]:
    """The terms of a query as typed, and notes on how it was read.

    The longest known word wins, so `e-mail` and `new york` stay whole where they are words.
    """
    if lexicon.row(text) is not None:
        return [Term(1, text)], []
    if (
        lexicon.tokeniser
        and not _ARITHMETIC.search(text)
        and len(text) < 200
        and lexicon.split(text)
    ):
        return [Term(1, text)], []  # the text's own tokeniser will part it
    text = re.sub(r"[=＝][\s?？]*$", "", text).strip()
    atoms = list(_ATOM.finditer(text))
    if not atoms:
        raise UserError(tr("Type a word."))
    if len(atoms) > _MOST_ATOMS:
        raise UserError(tr("This query is too long. Type a word, or a few joined by + and -."))
    terms: list[Term] = []
    notes = []
    at = 0
    sign = 1
    wants_word = True
    while at < len(atoms):
        is_sign = atoms[at][0] in _SIGNS
        last = None if is_sign and not wants_word else _longest_word(text, atoms, at, lexicon)
        if is_sign and last is None:
            sign *= 1 if atoms[at][0] in _PLUS else -1
            wants_word = True
            at = at + 1
            continue
        if not wants_word:
            notes.append(tr("Words with no sign between them were added."))
        last = at if last is None else last
        terms.append(Term(sign, text[atoms[at].start() : atoms[last].end()]))
        at = last + 1
        sign = 1
        wants_word = False
    if wants_word:
        raise UserError(tr("A word is missing after the last sign."))
    if len(terms) > 1 and re.fullmatch(r"\w+(-\w+)+", text):
        message = tr("“{word}” is not among these words, so each hyphen was read as a minus.")
        notes.append(message.format(word=text))
    return terms, list(dict.fromkeys(notes))


def _longest_word(text: str, atoms: list[re.Match[str]], at: int, lexicon: Lexicon) -> int | None:
    """The last atom of the longest known word that starts at atom `at`."""
    for last in reversed(range(at, min(len(atoms), at + _ATOMS_IN_A_WORD))):
        word = text[atoms[at].start() : atoms[last].end()]
        if last + 1 < len(atoms) and atoms[last + 1][0] not in _SIGNS:
            touches = atoms[last].end() == atoms[last + 1].start()
            if touches or word in _SIGNS:  # this sign belongs to the word after it
                continue
        # The tokeniser drops signs, so it is asked only about words that have none at their ends.
        bare = word[0] not in _SIGNS and word[-1] not in _SIGNS and not _ARITHMETIC.search(word)
        if lexicon.knows(word) if bare else lexicon.row(word) is not None:
            return last
    return None


def split_words(text: str, lexicon: Lexicon) -> list[str]:
    """The words of a list, parted by commas, new lines or spaces. Known phrases stay whole."""
    words = []
    for line in re.split(r"[\r\n\t]", text):
        items = [line] if lexicon.row(line) is not None else re.split("[,，、;；]", line)
        for item in filter(None, map(str.strip, items)):
            words += [item] if lexicon.knows(item) else item.split()
    return words
