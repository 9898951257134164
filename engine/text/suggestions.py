"""Finding phrases from the counts: words that stand together far more often than by chance."""

import re
from dataclasses import dataclass

import numpy as np

from engine.base.progress import Progress, silent
from engine.text.concordance import Concordance, within_sentences
from engine.text.corpus import Corpus
from engine.text.stop_words import function_words
from engine.text.tokeniser import normalise

FEWEST = 5  # occurrences
WEAKEST = 0.5  # normalised PMI, which is 0 by chance and 1 for words that never stand apart
MOST = 2000
_EVERYWHERE = 0.003  # of the text; a word that is so common may serve as a function word
_LOOKED_AT = 3  # occurrences of each, to see how it is written
_PUNCTUATED = re.compile(r"[,;:()\[\]“”\"—，；：、（）《》「」]|--")


@dataclass(frozen=True)
class Suggestion:
    """A phrase of two or three words."""

    text: str  # as it is written
    count: int


def suggest(corpus: Corpus, progress: Progress = silent) -> list[Suggestion]:
    """The commonest first. None begins or ends with a function word, or has a comma inside."""
    tokens = corpus.tokens
    size = len(corpus.words)
    plain = function_words(corpus.tokeniser)
    usable = corpus.counts >= FEWEST
    usable[usable] = [
        normalise(w) not in plain and w[0].isalpha() for w in np.array(corpus.words, object)[usable]
    ]
    everywhere = corpus.counts > _EVERYWHERE * len(corpus)
    for row in np.flatnonzero(everywhere).tolist():
        usable[row] &= len(corpus.words[row]) > 1  # as 道, "said", which no list of them holds
    at = np.flatnonzero(usable[tokens[:-1]] & usable[tokens[1:]] & (tokens[:-1] != tokens[1:]))
    at = at[within_sentences(corpus, at, 2)]
    keys, pair_of, counts = np.unique(
        tokens[at].astype(np.int64) * size + tokens[at + 1], return_inverse=True, return_counts=True
    )
    together = counts / len(corpus)
    by_chance = corpus.counts[keys // size] * corpus.counts[keys % size] / len(corpus) ** 2
    strong = (counts >= FEWEST) & (np.log(together / by_chance) >= -WEAKEST * np.log(together))
    at = at[strong[pair_of]]
    found: dict[tuple[int, ...], list[int]] = {}
    for length, begins in ((2, at), (3, at[:-1][np.diff(at) == 1])):
        for begin in begins.tolist():
            found.setdefault(tuple(tokens[begin : begin + length].tolist()), []).append(begin)
    ranked = sorted(
        (rows for rows in found if len(found[rows]) >= FEWEST), key=lambda r: -len(found[r])
    )
    suggestions = []
    for index, rows in enumerate(ranked[:MOST]):
        progress(index / min(MOST, len(ranked)))
        words = tuple(corpus.words[row] for row in rows)
        places = found[rows]
        shown = Concordance(corpus, words, np.array(places[:: -(-len(places) // _LOOKED_AT)]))
        written = [shown.aligned(line).found for line in range(len(shown))]
        plainly = [text for text in written if text and not _PUNCTUATED.search(text)]
        if 2 * len(plainly) > len(written):
            text = max(plainly, key=lambda t: (plainly.count(t), t))
            if not (everywhere[rows[0]] and text[0].islower() and not text.islower()):  # said Alice
                suggestions.append(Suggestion(text, len(places)))
    return suggestions
