"""Signs that a text was split badly, each with the option that would help."""

import re

from engine.base.i18n import tr
from engine.text.corpus import Corpus
from engine.text.scripts import UNSPACED

LONG_WORD = 200  # letters
_SYMBOLIC = re.compile(r"(?<!\S)(?:\w+(?:\+\+|#)|_[A-Z]{2,}_|\S+[/|][A-Z][A-Z$]{1,5})(?!\S)")
_ELIDED = {
    "it": re.compile(r"\b(?:un|[ad]?all|[dn]ell|sull|quest|quell)['’]\w", re.IGNORECASE),
    "fr": re.compile(r"\b(?:[cdjlns]|qu)['’][aeiouhéèêàâîô]\w", re.IGNORECASE),
}
_TURKISH = re.compile("[ıİ]")
_UNSPLIT = re.compile(rf"[^\W\d][,.!?;]+[\"”’]?(?!\S)|[{UNSPACED}]{{12}}")


def on_split(corpus: Corpus, sample: str) -> list[str]:
    tokeniser = corpus.tokeniser
    notices = []
    pieces = max(1, len(sample.split()))

    def share(pattern: re.Pattern[str]) -> float:
        return len(pattern.findall(sample)) / pieces

    if tokeniser.split == "spaces":
        if share(_UNSPLIT) > 0.05:
            notices.append(
                tr(
                    "Much of this text is not split by spaces, so punctuation or whole clauses "
                    "count as words. --split words would part them."
                )
            )
    elif share(_SYMBOLIC) > 0.01:
        message = tr(
            "Words such as “{word}” lost their symbols or tags. --split spaces keeps them."
        )
        notices.append(message.format(word=_SYMBOLIC.findall(sample)[0][:40]))
    if tokeniser.split == "words" and tokeniser.language is None:
        shares = {"tr": share(_TURKISH) / 10} | {
            "it": share(_ELIDED["it"]) * 3,
            "fr": share(_ELIDED["fr"]),
        }
        if code := next((code for code, found in shares.items() if found > 0.01), None):
            message = tr("This text seems to need --language {code}, for its case or its elisions.")
            notices.append(message.format(code=code))
    if max(map(len, corpus.words)) > LONG_WORD:
        message = tr(
            "Words of over {letters} letters, which are probably not text: {count:,}. "
            "The very longest are cut into pieces."
        )
        count = sum(len(word) > LONG_WORD for word in corpus.words)
        notices.append(message.format(letters=LONG_WORD, count=count))
    phrases = set(corpus.words) if corpus.terms else set()
    if absent := [
        f[0]
        for f in tokeniser.forms
        if not {w + s for w in tokeniser.words(f[0]) for s in ("", "'s")} & phrases
    ]:
        message = tr("Phrases that are not in the text: {count:,}. The first is “{phrase}”.")
        notices.append(message.format(count=len(absent), phrase=absent[0]))
    return notices
