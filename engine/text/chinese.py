"""Putting spaces between Chinese words."""

import re
from collections.abc import Mapping

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
FAMILIAR_NAME = 10  # occurrences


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

        It often takes a name and the character beside it for a longer name (沙僧笑, 玄德曰). A
        short name that this text uses more often on its own gives that away. It also invents
        words that begin with a pronoun (我用).
        """
        import rjieba

        def is_name(word: str) -> bool:
            return [tag for _, tag in rjieba.tag(word)] == ["nr"]

        glued = {}
        for word in (word for word in self.made if 3 <= len(word) <= 4):
            name = max(word[:2], word[-2:], key=lambda part: counts.get(part, 0))
            familiar = counts.get(name, 0) >= max(FAMILIAR_NAME, counts.get(word, 0))
            if familiar and is_name(name) and (is_name(word) or not rjieba.has_word(word)):
                before, _, after = word.partition(name)
                glued[word] = [*rjieba.cut(before), name, *rjieba.cut(after)]
        for word in self.made:
            if word[0] in "我你他她" and word[1:2] not in "們" and not rjieba.has_word(word):
                glued[word] = [word[0], *rjieba.cut(word[1:])]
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
