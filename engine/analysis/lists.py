"""Lists of words, as axes and WEAT take them. Nothing is left out of one in silence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.vectors.expression import split_words
from engine.vectors.query import MOST_LISTED, find_all, rare_among
from engine.vectors.table import WordVectors, with_unseen

Listed = str | Sequence[str]  # as typed, or already split
_NAMED = re.compile(r"\s*([^\n,，:：]{1,40}?)\s*(?::\s|：)(.*)", re.DOTALL)


def name_and_words(typed: str) -> tuple[str, str]:
    """`female: she, her` is a list with a name."""
    named = _NAMED.fullmatch(typed)
    return (named[1], named[2].strip()) if named else ("", typed.strip())


@dataclass(frozen=True, eq=False)
class FoundLists:
    """Several lists, found in the same vectors."""

    vectors: WordVectors  # with rows for any words that were built from pieces
    names: list[str]  # each one's own, or else its first words
    rows: list[list[int]]
    notes: tuple[str, ...]  # on missing and rare words


def find_lists(vectors: WordVectors, *lists: Listed) -> FoundLists:
    parted = [name_and_words(each) if isinstance(each, str) else ("", each) for each in lists]
    split = [
        split_words(words, vectors.lexicon) if isinstance(words, str) else list(words)
        for _, words in parted
    ]
    vectors = with_unseen(vectors, [word for words in split for word in words[:MOST_LISTED]])
    names = []
    found = []
    notes = []
    for (name, _), words in zip(parted, split, strict=True):
        rows, remarks = find_all(vectors, words)
        if not rows:
            raise UserError(" ".join([*remarks, tr("Each list needs at least one known word.")]))
        names.append(
            name or ", ".join([*(vectors.words[r] for r in rows[:2]), *"…" * (len(rows) > 2)])
        )
        found.append(rows)
        notes += remarks
    notes += rare_among(vectors, [row for rows in found for row in rows])
    return FoundLists(vectors, names, found, tuple(dict.fromkeys(notes)))
