"""What counts as a word, and as the end of a sentence. Texts, queries and lists all use this."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, product

import regex

from engine.base.libraries import library
from engine.text.options import Reading
from engine.text.scripts import HAN, RUN, UNSPACED, ScriptConventions

END = ""  # in place of a word, where a sentence ends
Span = tuple[str, int, int]  # a word as it is counted, and where it begins and ends

_APOSTROPHES = "’‘ʼ＇"
_INVISIBLE = "\u00ad\u2060\ufeff\u200e\u200f\ufe0e\ufe0f"
_JOINER = "\u034f"  # a combining mark that stands in for invisible characters, and keeps the places
_SAME_PLACES = str.maketrans(_APOSTROPHES + _INVISIBLE, "'" * 4 + _JOINER * len(_INVISIBLE))
_SPELLING = str.maketrans(_APOSTROPHES, "'" * 4, _INVISIBLE + _JOINER)
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
_TITLES = "mr|mrs|ms|messrs|mme|mlle|dr|prof|rev|st|mt|capt|col|gen|lt|sgt|jr|sr|vs|cf"
_TOKEN = regex.compile(
    rf"""
      -[lr][rsc]b-                                   # a bracket, as treebanks write it
    | (?P<word>
          </?\w+> | &[a-z]+;                         # <unk>, </s>, &amp;
        | (?:[\p{{Lu}}\p{{Ll}}]\.){{2,}}             # U.S., e.g.
      )
    | (?P<word>{_TITLES}) \.                         # this full stop ends nothing
    | (?<![\w']) (?P<word>(?-i:[^\P{{Lu}}I])\p{{M}}*) \.   # nor does an initial's
    | (?P<word>
          {_LETTERS}
          (?: (?: _*['\u200c\u200d_] | (?<=\d)[.,](?=\d) ) {_LETTERS} )*  # don't, new_york, 3.14
      )
    | (?P<end> [.!?…]+ (?![\p{{L}}\p{{N}},;]) | [!?。！？｡．।॥؟۔។။] ) ['"”_)\]»」』）》]*
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_WRAPPED_RUN = re.compile(f"[{UNSPACED}]{{1,10000}}(?: *\n ?[{UNSPACED}]{{1,10000}})*")
_ONLY_HAN = re.compile(f"[{HAN}]+")
_LONGEST_SPLIT_TERM = 6  # letters
_DOTLESS_I = ("tr", "az")
_ELISIONS = {
    "fr": re.compile("([cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu)'(?=.)", re.IGNORECASE),
    "it": re.compile(
        "([cdlmnstv]|un|[ad]?all|[dn]ell|sull|coll|quest|quell|quant|nessun|senz|com|anch|dov|cos"
        "|tutt|sant|mezz|bell)'(?=.)",
        re.IGNORECASE,
    ),
    "ca": re.compile("[dlmnst]'(?=.)", re.IGNORECASE),
}


def normalise(text: str, fold_case: bool = True) -> str:
    """The one spelling under which a word is counted."""
    if text.isascii():
        return text.lower() if fold_case else text
    text = text.translate(_SPELLING)
    if fold_case:
        text = text.lower().replace("i\u0307", "i")  # Python lowers İ to i and a combining dot
    return unicodedata.normalize("NFC", text)


@dataclass(frozen=True)
class Tokeniser:
    """Splits and folds text as some reading options say."""

    fold_case: bool = True
    split: str = "words"
    language: str | None = None
    terms: tuple[str, ...] = ()  # the lines of a file of phrases

    @classmethod
    def of(cls, reading: Reading | None, terms: tuple[str, ...] = ()) -> "Tokeniser":
        return cls(reading.fold_case, reading.split, reading.language, terms) if reading else cls()

    def fold(self, word: str) -> str:
        if self.fold_case and self.language in _DOTLESS_I:
            word = normalise(word, fold_case=False).replace("I", "ı")
        return normalise(word, self.fold_case)

    def words(self, text: str, conventions: ScriptConventions | None = None) -> list[str]:
        return [word for word, _, _ in self.spans(text, conventions)]

    def spans(self, text: str, conventions: ScriptConventions | None = None) -> list[Span]:
        """The words of a short text, with phrases joined and other names replaced."""
        found = self.scan(text, conventions or ScriptConventions.of(text))
        joined = []
        at = 0
        while at < len(found):
            word = found[at][0]
            length = 1
            for size in range(min(self._longest_phrase, len(found) - at), 0, -1):
                if phrase := self.phrases.get(tuple(w for w, _, _ in found[at : at + size])):
                    word = phrase
                    length = size
                    break
            if word != END:
                joined.append((word, found[at][1], found[at + length - 1][2]))
            at += length
        return joined

    def scan(
        self, text: str, conventions: ScriptConventions, made: set[str] | None = None
    ) -> list[Span]:
        """Words and sentence ends, before phrases are joined. `made` gathers jieba's words."""
        if self.split == "spaces":
            spans = ((self.fold(piece[0]), *piece.span()) for piece in re.finditer(r"\S+", text))
            return [span for span in spans if span[0]]
        if text.isascii() or conventions.spaced:
            return self._scan_spaced(text, 0)
        found = []
        done = 0
        for run in _WRAPPED_RUN.finditer(text):
            found += self._scan_spaced(text[done : run.start()], done)
            found += self._cut(run[0], run.start(), conventions, made)
            done = run.end()
        return found + self._scan_spaced(text[done:], done)

    def _scan_spaced(self, text: str, origin: int) -> list[Span]:
        found = []
        elision = _ELISIONS.get(self.language or "")
        for token in _TOKEN.finditer(text if text.isascii() else text.translate(_SAME_PLACES)):
            if word := token["word"]:
                start, end = (origin + at for at in token.span("word"))
                while elision and (short := elision.match(word)):
                    found.append((self.fold(short[0]), start, start + short.end()))
                    word = word[short.end() :]
                    start = start + short.end()
                found.append((self.fold(word.replace("_'", "'")), start, end))
            elif token["end"]:
                found.append((END, origin + token.end(), origin + token.end()))
        return found

    def _cut(
        self, run: str, origin: int, conventions: ScriptConventions, made: set[str] | None
    ) -> Iterator[Span]:
        """The words of a run of letters that has no spaces, though it may have line ends."""
        places: range | list[int] = range(origin, origin + len(run))
        if "\n" in run:
            places = [at for at, letter in zip(places, run, strict=True) if letter not in " \n"]
            run = "".join(run.split())
        words: list[str] = []
        for index, part in enumerate(self._kept_whole.split(run) if self.terms else [run]):
            words += [part] if index % 2 else self._segment(part, conventions, made)
        edges = pairwise(accumulate(map(len, words), initial=0))
        if not unicodedata.is_normalized("NFC", run):
            words = [unicodedata.normalize("NFC", word) for word in words]
        return ((w, places[a], places[b - 1] + 1) for w, (a, b) in zip(words, edges, strict=True))

    def _segment(
        self, run: str, conventions: ScriptConventions, made: set[str] | None
    ) -> list[str]:
        if not run:
            return []
        if conventions.japanese or self.language == "ja" or not _ONLY_HAN.fullmatch(run):
            return list(library("icu4py.breakers").WordBreaker(run, self.language or "und"))
        words: list[str] = library("rjieba").cut(run)
        if made is not None:
            made.update(words)
        return words

    @cached_property
    def forms(self) -> list[list[str]]:
        """For each term, its spellings. The first gives the word."""
        return [[form.strip() for form in re.split("[=＝]", term)] for term in self.terms]

    @cached_property
    def phrases(self) -> dict[tuple[str, ...], str]:
        """The word that each sequence of words is counted as."""
        phrases: dict[tuple[str, ...], str] = {}
        for forms in self.forms:
            split = [[w for w, _, _ in self.scan(form, ScriptConventions()) if w] for form in forms]
            if not split[0]:
                continue
            word = join_words(split[0], "_")
            for *first, last in filter(
                None, [*split, *(way for form in forms for way in _ways_to_split(form))]
            ):
                phrases.setdefault((*first, last), word)
                if not RUN.match(last):
                    phrases.setdefault((*first, last + "'s"), word + "'s")
        return phrases

    @cached_property
    def _longest_phrase(self) -> int:
        return max(map(len, self.phrases), default=0)

    @cached_property
    def _kept_whole(self) -> re.Pattern[str]:
        """A segmenter could cut through these terms, so they are taken out before it runs."""
        whole = {form for forms in self.forms for form in forms if RUN.fullmatch(form)}
        return re.compile(f"({'|'.join(sorted(whole, key=len, reverse=True)) or '(?!)'})")


def _ways_to_split(form: str) -> list[list[str]]:
    """A writer who puts spaces into Chinese may have put them inside a short term."""
    if not RUN.fullmatch(form) or len(form) > _LONGEST_SPLIT_TERM:
        return []
    spaced = product(*([letter, letter + " "] for letter in form[:-1]), form[-1])
    return ["".join(way).split() for way in spaced]


def join_words(words: list[str], between: str) -> str:
    """Nothing goes between two words of a script that has no spaces."""
    gaps = ["" if RUN.match(a[-1]) and RUN.match(b[0]) else between for a, b in pairwise(words)]
    return "".join(word + gap for word, gap in zip(words, [*gaps, ""], strict=True))
