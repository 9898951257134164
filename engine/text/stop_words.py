"""Words that say little about their neighbours."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.libraries import library
from engine.text.scripts import ScriptConventions
from engine.text.tokeniser import Tokeniser

_ITEMS = re.compile(r"[\s,;，、；]+")
_ENGLISH = """
    a an the this that these those some any each such
    i me my we us our you your he him his she her it its they them their who whom which what
    am is are was were be been being do does did have has had
    will would shall should can could may might must
    and or but nor so if as than then because while when where how
    of to in on at by for with from into about over up out not no there here very too
"""
_CHINESE = """
    的 地 得 了 着 过 之 所 吗 呢 吧 啊 呀 么
    我 你 您 他 她 它 我们 你们 他们 她们 它们 这 那 这个 那个 这些 那些 其 此
    是 在 有 和 与 及 或 而 但 但是 因为 所以 如果 就 都 也 又 还 很 不
    把 被 对 从 向 于 以 为 个 一个
    著 過 嗎 麼 我們 你們 他們 她們 它們 這 這個 那個 這些 與 因為 還 對 從 於 為 個 一個
"""
_OWN_LISTS = {"en": _ENGLISH, "english": _ENGLISH, "zh": _CHINESE, "chinese": _CHINESE}


def stop_set(entries: Iterable[str], tokeniser: Tokeniser) -> set[str]:
    """The lower-case words that `entries` stand for. One entry may list several, as typed."""
    tokeniser = replace(tokeniser, fold_case=True)
    typed = " ".join(entries)
    items = typed.split() if tokeniser.split == "spaces" else _ITEMS.split(typed)
    stops: set[str] = set()
    for item in filter(None, items):
        stops |= _words_of_item(item, tokeniser)
    return stops


def _words_of_item(item: str, tokeniser: Tokeniser) -> set[str]:
    """The stop words that one word, or the @name of a list, stands for."""
    if item.startswith("@"):
        listed = _named_list(item[1:].lower(), tokeniser.language)
        if listed is not None:
            words = {tokeniser.fold(word) for word in listed}
            elided = {word + "'" for word in words}  # a list has l where a text has l'
            return words | elided
        if tokeniser.split != "spaces":  # only that split lets a word begin with @
            message = tr("There is no list of stop words called {name}. The lists are: {names}.")
            raise UserError(message.format(name=item, names=", ".join(_list_names())))
    # A word of Chinese is taken as it is given, and not cut further.
    return {tokeniser.fold(item), *tokeniser.words(item, ScriptConventions(spaced=True))}


def function_words(tokeniser: Tokeniser) -> set[str]:
    """The stop words of English, Chinese and the text's language, dropped or not."""
    own = _named_list(tokeniser.language or "en", None) or []
    return stop_set(["@english", "@chinese"], tokeniser) | set(map(tokeniser.fold, own))


def everyday_words(tokeniser: Tokeniser) -> set[str]:
    """The function words, and a much longer list of English ones that any text may have."""
    return function_words(tokeniser) | set(_library().get_stop_words("en"))


def _named_list(name: str, language: str | None) -> list[str] | None:
    if name == "common":
        if language is None:
            raise UserError(tr("@common stands for the stop words of the language. Name that too."))
        name = language
    if name in _OWN_LISTS:
        return _OWN_LISTS[name].split()
    lists = _library()
    known = name in lists.LANGUAGE_MAPPING or name in lists.LANGUAGE_MAPPING.values()
    return lists.get_stop_words(name) if known else None


def _list_names() -> list[str]:
    return sorted(f"@{name}" for name in _library().LANGUAGE_MAPPING.values())


def _library() -> Any:
    return library("stop_words", "stop-words")
