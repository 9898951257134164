"""Mending the words that jieba glues together."""

from collections.abc import Iterable, Mapping

from engine.base.libraries import library

_PRONOUNS = "我你他她"
# jieba's dictionary lists some heroes together with a verb, as if each pair were a longer name.
_FORMS_OF_A_NAME = 3


def glued(made: Iterable[str], counts: Mapping[str, int]) -> dict[str, list[str]]:
    """Words that jieba should not have made, each with its proper parts.

    The text's own usage decides. docs/files.md has the rules, and their effect on news text.
    """
    rjieba = library("rjieba")

    def is_name(word: str) -> bool:
        return [tag for _, tag in rjieba.tag(word)] == ["nr"]

    glued: dict[str, list[str]] = {}
    by_name: dict[str, list[str]] = {}
    for word in sorted(made):
        parts = word[:2], word[-2:], word[:-1], word[1:]
        part = max(parts, key=lambda part: counts.get(part, 0))
        commoner = len(word) > 2 and counts.get(part, 0) >= max(2, counts.get(word, 0))
        if rjieba.has_word(word):
            if commoner and len(word) == 3 and part == word[:2] and is_name(word) and is_name(part):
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
