"""Signs that a text was split badly, each with the option that would help."""

import re

from engine.base.i18n import tr
from engine.text.corpus import Corpus
from engine.text.scripts import UNSPACED
from engine.text.tokeniser import Tokeniser

LONG_WORD = 200  # letters
# The shares of a sample's pieces that must show a sign, before it gets a notice.
_UNSPLIT_SHARE = 0.05
_SYMBOLIC_SHARE = 0.01
_LANGUAGE_SHARE = 0.01
_LONGEST_EXAMPLE = 40  # letters of a word that a notice quotes
_SYMBOLIC = re.compile(r"(?<!\S)(?:\w+(?:\+\+|#)|_[A-Z]{2,}_|\S+[/|][A-Z][A-Z$]{1,5})(?!\S)")
_ELIDED = {
    "it": re.compile(r"\b(?:un|[ad]?all|[dn]ell|sull|quest|quell)['’]\w", re.IGNORECASE),
    "fr": re.compile(r"\b(?:[cdjlns]|qu)['’][aeiouhéèêàâîô]\w", re.IGNORECASE),
}
_TURKISH = re.compile("[ıİ]")
_UNSPLIT = re.compile(rf"[^\W\d][,.!?;]+[\"”’]?(?!\S)|[{UNSPACED}]{{12}}")


def on_split(corpus: Corpus, sample: str) -> list[str]:
    """Notices on how a corpus was split. `sample` is some of its text as written."""
    tokeniser = corpus.tokeniser
    pieces = max(1, len(sample.split()))
    notices = [
        _on_split_option(tokeniser, sample, pieces),
        _on_language(tokeniser, sample, pieces),
        _on_long_words(corpus),
        _on_absent_phrases(corpus),
    ]
    return [notice for notice in notices if notice is not None]


def _on_split_option(tokeniser: Tokeniser, sample: str, pieces: int) -> str | None:
    if tokeniser.split == "spaces":
        if len(_UNSPLIT.findall(sample)) / pieces <= _UNSPLIT_SHARE:
            return None
        return tr(
            "Much of this text is not split by spaces, so punctuation or whole clauses "
            "count as words. --split words would part them."
        )
    symbolic = _SYMBOLIC.findall(sample)
    if len(symbolic) / pieces <= _SYMBOLIC_SHARE:
        return None
    message = tr("Words such as “{word}” lost their symbols or tags. --split spaces keeps them.")
    return message.format(word=symbolic[0][:_LONGEST_EXAMPLE])


def _on_language(tokeniser: Tokeniser, sample: str, pieces: int) -> str | None:
    if tokeniser.split != "words" or tokeniser.language is not None:
        return None
    # Each sign is scaled, as they are not equally common in their own languages.
    shares = {
        "tr": len(_TURKISH.findall(sample)) / pieces / 10,
        "it": len(_ELIDED["it"].findall(sample)) / pieces * 3,
        "fr": len(_ELIDED["fr"].findall(sample)) / pieces,
    }
    for code, share in shares.items():
        if share > _LANGUAGE_SHARE:
            message = tr("This text seems to need --language {code}, for its case or its elisions.")
            return message.format(code=code)
    return None


def _on_long_words(corpus: Corpus) -> str | None:
    if max(map(len, corpus.words)) <= LONG_WORD:
        return None
    message = tr(
        "Words of over {letters} letters, which are probably not text: {count:,}. "
        "The very longest are cut into pieces."
    )
    count = sum(len(word) > LONG_WORD for word in corpus.words)
    return message.format(letters=LONG_WORD, count=count)


def _on_absent_phrases(corpus: Corpus) -> str | None:
    if not corpus.terms:
        return None
    vocabulary = set(corpus.words)
    absent = []
    for forms in corpus.tokeniser.forms:
        words = corpus.tokeniser.words(forms[0])
        if not any(word in vocabulary or word + "'s" in vocabulary for word in words):
            absent.append(forms[0])
    if not absent:
        return None
    message = tr("Phrases that are not in the text: {count:,}. The first is “{phrase}”.")
    return message.format(count=len(absent), phrase=absent[0])
