"""Words that say little about their neighbours."""

from collections.abc import Iterable

import regex

from engine.text.words import normalise, words_in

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
STOP_LISTS = {"@english": tuple(_ENGLISH.split()), "@chinese": tuple(_CHINESE.split())}


def stop_set(entries: Iterable[str]) -> set[str]:
    """The lower-case words that `entries` stand for. One entry may list several, as typed."""
    items = regex.split(r"[\s,;，、；]+", normalise(" ".join(entries)))
    listed = (STOP_LISTS.get(item) or words_in(item) for item in items)
    return {word for words in listed for word in words if word}
