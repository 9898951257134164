"""Putting spaces between Chinese words."""

import re
from collections.abc import Mapping

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_PRONOUNS = "我你他她"
# jieba's dictionary lists some heroes together with a verb, as if each pair were a longer name.
_FORMS_OF_A_NAME = 3


def has_chinese(text: str) -> bool:
    return not text.isascii() and re.search(f"[{HAN}]", text) is not None


def is_spaced(text: str) -> bool:
    """Whether the writer has already split the Chinese into words."""
    if not has_chinese(text):
        return False
    runs = re.findall(f"[{HAN}]+", text)
    gaps = re.findall(f"[{HAN}][ \t\u3000\xa0]+(?=[{HAN}])", text)
    return len(gaps) >= len(runs) / 4 and sum(map(len, runs)) <= 4 * len(runs)


class Segmenter:
    """Splits Chinese with jieba, and remembers which words were its own doing."""

    def __init__(self) -> None:
        self.made: set[str] = set()

    def space(self, block: str, spaced: bool, wrapped: bool) -> str:
        if not has_chinese(block):
            return block
        if not spaced:
            if wrapped:
                block = re.sub(f"(?<=[{HAN}]) *\n ?(?=[{HAN}])", "", block)
            return self._cut_all(block)
        # A whole clause on a line of its own is one that the writer did not split.
        return re.sub(rf"(?<![^\n])\S*?[{HAN}]{{5}}\S*+(?![^\n])", self._cut_line, block)

    def glued(self, counts: Mapping[str, int]) -> dict[str, list[str]]:
        """Words that jieba should not have made, each with its proper parts.

        The text's own usage decides. docs/files.md has the rules, and their effect on news text.
        """
        import rjieba

        def is_name(word: str) -> bool:
            return [tag for _, tag in rjieba.tag(word)] == ["nr"]

        glued: dict[str, list[str]] = {}
        by_name: dict[str, list[str]] = {}
        for word in sorted(self.made):
            parts = word[:2], word[-2:], word[:-1], word[1:]
            part = max(parts, key=lambda part: counts.get(part, 0))
            commoner = len(word) > 2 and counts.get(part, 0) >= max(2, counts.get(word, 0))
            if rjieba.has_word(word):
                if (
                    commoner
                    and len(word) == 3
                    and part == word[:2]
                    and is_name(word)
                    and is_name(part)
                ):
                    by_name.setdefault(part, []).append(word)
            elif word[0] in _PRONOUNS and word[1:2] not in "們":
                glued[word] = [word[0], *rjieba.cut(word[1:])]
            elif commoner:
                before, _, after = word.partition(part)
                glued[word] = [*rjieba.cut(before), part, *rjieba.cut(after)]
        for name, words in by_name.items():
            if len(words) >= _FORMS_OF_A_NAME:
                glued |= {word: [name, word[2]] for word in words}
        return glued

    def _cut_line(self, line: re.Match[str]) -> str:
        return self._cut_all(line[0])

    def _cut_all(self, text: str) -> str:
        import rjieba

        def cut(run: re.Match[str]) -> str:
            words = rjieba.cut(run[0])
            self.made.update(words)
            return f" {' '.join(words)} "

        return re.sub(f"[{HAN}]{{1,10000}}", cut, text)
