"""Phrases and other names: reading a list of them, and joining them in a text."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from engine.base.atomic import atomic_write
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.text.decoding import read_text
from engine.text.stream import Stream

MOST_TERMS = 50_000
_LONGEST_TERM = 1000


def read_terms(path: Path) -> tuple[str, ...]:
    if path.is_file() and path.stat().st_size > MOST_TERMS * 100:
        raise _too_many()
    return tidy_terms(re.split(r"\r\n?|\n", read_text(path)))


def write_terms(path: Path, terms: Iterable[str]) -> None:
    with atomic_write(path) as file:
        file.write("".join(f"{term}\n" for term in terms).encode())


def tidy_terms(lines: Iterable[str]) -> tuple[str, ...]:
    """Without comments and blank lines, or the quotation marks and commas of a spreadsheet."""
    terms = []
    for line in lines:
        forms = (form.strip().strip('",;').strip() for form in re.split("[=＝\t]", line))
        term = " = ".join(" ".join(form.split()) for form in forms if form)
        if len(term) > _LONGEST_TERM:
            raise _too_many()
        if term and not re.match(r"#(\s|$)", term):
            terms.append(term)
    if len(terms) > MOST_TERMS:
        raise _too_many()
    return tuple(dict.fromkeys(terms))


def join_phrases(
    stream: Stream, phrases: Mapping[tuple[str, ...], str], numbers: dict[str, int]
) -> None:
    """Within each sentence, the phrase that begins first wins, and of those the longest."""
    tokens = stream.tokens
    size = len(numbers)
    # A trie: the key of an edge is its state × the number of words + its word.
    edges: dict[int, int] = {}
    results = [0]  # by state: the word that a phrase ending there is counted as, or 0
    for words, result in phrases.items():
        if all(numbers.get(word, size) < size for word in words):
            state = 0
            for word in words:
                state = edges.setdefault(state * size + numbers[word], len(results))
                results += [0] * (state == len(results))
            results[state] = numbers.setdefault(result, len(numbers))
    keys = np.array([*sorted(edges), -1])
    targets = np.array([edges.get(key, 0) for key in keys.tolist()])
    outcomes = np.array(results)
    begins = np.flatnonzero(np.isin(tokens, keys[keys < size]))
    starts = stream.sentence_starts()
    room = starts[starts.searchsorted(begins.astype(np.int32), side="right")] - begins
    lengths, joined = np.zeros((2, len(begins)), np.intp)
    going = np.arange(len(begins))
    states = np.zeros(len(begins), np.int64)
    depth = 0
    while len(going):
        wanted = states * size + tokens[begins[going] + depth]
        edge = keys[:-1].searchsorted(wanted)
        depth = depth + 1
        going = going[keys[edge] == wanted]
        states = targets[edge[keys[edge] == wanted]]
        ended = outcomes[states] > 0
        lengths[going[ended]] = depth
        joined[going[ended]] = outcomes[states[ended]]
        going, states = going[room[going] > depth], states[room[going] > depth]
    chosen = []
    free = 0
    for index in np.flatnonzero(lengths).tolist():
        if begins[index] >= free:
            chosen.append(index)
            free = begins[index] + lengths[index]
    stream.join(begins[chosen], lengths[chosen], joined[chosen])


def _too_many() -> UserError:
    message = tr("A list of phrases has a short line for each term, and at most {most:,} of them.")
    return UserError(message.format(most=MOST_TERMS))
