"""The scripts that are written without spaces, and how a text uses them."""

import re
from dataclasses import dataclass

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3005\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
# Thai, Lao, Burmese and Khmer.
SOUTHEAST = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0edf\u1000-\u103f\u1050-\u109d\u1780-\u17d3\u17d7"
UNSPACED = HAN + KANA + SOUTHEAST
RUN = re.compile(f"[{UNSPACED}]+")
# A line end between two such letters may fall inside a word.
WRAP = re.compile(f"(?<=[{UNSPACED}]) *\n ?(?=[{UNSPACED}])")


@dataclass(frozen=True)
class ScriptConventions:
    """How the writer of one text uses those scripts."""

    spaced: bool = False  # the words are already split
    japanese: bool = False

    @classmethod
    def of(cls, text: str) -> "ScriptConventions":
        runs = [] if text.isascii() else RUN.findall(text)
        if not runs:
            return cls()
        letters = "".join(runs)
        kana, southeast = (len(re.findall(f"[{each}]", letters)) for each in (KANA, SOUTHEAST))
        japanese = kana > len(letters) / 20
        gaps = re.findall(f"[{UNSPACED}][ \t\u3000\xa0]+(?=[{UNSPACED}])", text)
        longest_mean = 9 if southeast > len(letters) / 2 else 4  # of words, and not of clauses
        return cls(
            len(gaps) >= len(runs) / 4 and len(letters) <= longest_mean * len(runs), japanese
        )


def one_line(text: str) -> str:
    """With each run of white space as one space, and a word that a line end broke made whole."""
    return " ".join((text if text.isascii() else WRAP.sub("", text)).split())
