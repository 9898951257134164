"""From a word as it was typed to its row."""

import difflib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from engine.text import tokeniser as text
from engine.text.scripts import RUN
from engine.text.tokeniser import Tokeniser

_BLOCK = 20_000  # words per call into C, which holds the GIL throughout
_LONGEST_PART = 8


def normalise(word: str) -> str:
    return text.normalise(word, fold_case=False)


def fold(word: str) -> str:
    """The form in which spellings that differ only by case, encoding or apostrophe are equal."""
    return word.lower() if word.isascii() else normalise(text.normalise(word).casefold())


class Lexicon:
    """The indexes over a list of words, each built when it is first needed."""

    def __init__(self, words: Sequence[str], tokeniser: Tokeniser | None = None) -> None:
        """`tokeniser` is the one that read the text, if the words come from one."""
        self.words = tuple(words)
        self.tokeniser = tokeniser

    @cached_property
    def _rows(self) -> dict[str, int]:
        rows: dict[str, int] = {}
        # Backwards, so that the first of a repeated word wins.
        for start in reversed(range(0, len(self.words), _BLOCK)):
            block = self.words[start : start + _BLOCK]
            rows.update(zip(block[::-1], reversed(range(start, start + len(block))), strict=True))
        return rows

    @cached_property
    def _unfolded_rows(self) -> dict[str, tuple[int, ...]]:
        """By folded form, the rows of the words that folding changes."""
        rows: dict[str, tuple[int, ...]] = {}
        for row, word in enumerate(self.words):
            if (folded := fold(word)) != word:
                rows[folded] = (*rows.get(folded, ()), row)
        return rows

    @cached_property
    def _pages(self) -> list[str]:
        """Blocks of folded words, each word after a newline, for `str.find` to search."""
        starts = range(0, len(self.words), _BLOCK)
        return [
            "".join(["\n" + fold(w).replace("\n", " ") for w in self.words[at : at + _BLOCK]])
            for at in starts
        ]

    def spellings(self, typed: str) -> list[int]:
        """The rows of a word in every case, in row order."""
        folded = fold(typed)
        plain = [self._rows[folded]] if folded in self._rows else []
        return sorted([*plain, *self._unfolded_rows.get(folded, ())])

    def row(self, typed: str) -> int | None:
        """An exact match, else as the text was read, else another case, else with underscores."""
        if typed in self._rows:
            return self._rows[typed]
        if self.tokeniser and (read := self.tokeniser.fold(typed.strip())) in self._rows:
            return self._rows[read]
        for word in dict.fromkeys((typed, typed.strip(), "_".join(typed.split()))):
            if rows := self.spellings(word):
                # Maße is maße in another case, and masse only in a looser sense.
                for form in (normalise, text.normalise):
                    if alike := [row for row in rows if form(self.words[row]) == form(word)]:
                        return alike[0]
                return rows[0]
        return None

    def split(self, typed: str) -> list[str]:
        """The words that the text's tokeniser makes of it, if that gives anything new."""
        words = self.tokeniser.words(typed) if self.tokeniser and len(typed) < 1000 else []
        return [] if words == [typed] else words

    def knows(self, typed: str) -> bool:
        """Whether it is a word, or the tokeniser makes one known word of it."""
        if self.row(typed) is not None:
            return True
        words = self.split(typed)
        return len(words) == 1 and self.row(words[0]) is not None

    def holding(self, typed: str, top: int = 5) -> list[str]:
        """Words that have this one inside, set off by a tag or a prefix: dog_NOUN, /c/en/dog."""
        pattern = re.compile(rf"{re.escape(fold(typed))}(?![^\W_])")
        found = (
            self.words[number * _BLOCK + page.count("\n", 0, at.start()) - 1]
            for number, page in enumerate(self._pages)
            for at in pattern.finditer(page)
            if not page[at.start() - 1].isalnum()
        )
        return list(dict.fromkeys(islice(found, top)))

    def complete(self, prefix: str, top: int = 10) -> list[str]:
        """The first words, which are usually the commonest, that begin so in any case."""
        return [self.words[row] for row in islice(self._beginning(prefix), top)]

    def _beginning(self, prefix: str) -> Iterator[int]:
        needle = "\n" + fold(prefix).replace("\n", " ")
        for number, page in enumerate(self._pages):
            at = -1
            while (at := page.find(needle, at + 1)) >= 0:
                yield number * _BLOCK + page.count("\n", 0, at)

    def near(self, typed: str, top: int = 5) -> list[str]:
        """Words spelt nearly so: the closest first, then the commonest."""
        wanted = fold(typed)
        matcher = difflib.SequenceMatcher(b=wanted)
        first = wanted[:1]
        last = wanted[-2:]
        size = len(wanted)
        found = []
        for number, page in enumerate(self._pages):
            for row, word in enumerate(page.split("\n")[1:], number * _BLOCK):
                # A slip rarely spoils both ends, and comparing every word would take seconds.
                if (word[:1] == first or word[-2:] == last) and abs(len(word) - size) <= 2:
                    matcher.set_seq1(word)
                    if matcher.quick_ratio() >= 0.65 and (ratio := matcher.ratio()) >= 0.65:
                        found.append((-ratio, row))
        return [self.words[row] for _, row in sorted(found)[:top]]

    def parts(self, typed: str) -> list[str]:
        """The known words inside a Chinese one, longest first from the left."""
        parts = []
        start = 0
        while start < len(typed) and RUN.search(typed):
            ends = range(min(len(typed), start + _LONGEST_PART), start, -1)
            end = next((end for end in ends if typed[start:end] in self._rows), None)
            if end:
                parts.append(typed[start:end])
            start = end or start + 1
        return list(dict.fromkeys(parts))
