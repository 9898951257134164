"""From documents to a corpus: splitting, counting, and putting the words in order."""

from dataclasses import dataclass

import numpy as np

from engine.base import limits
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress
from engine.text import chinese, hints, layout
from engine.text.corpus import Corpus, Passages
from engine.text.documents import Documents
from engine.text.options import Reading
from engine.text.phrases import join_phrases
from engine.text.pieces import Numbering
from engine.text.scripts import ScriptConventions
from engine.text.stop_words import stop_set
from engine.text.stream import Stream
from engine.text.tokeniser import Tokeniser, normalise


@dataclass(frozen=True)
class Counted:
    """A corpus, and what was noticed on the way to it."""

    corpus: Corpus
    lines_end_sentences: bool | None  # None if the files differed
    notices: list[str]


def count(
    documents: Documents, name: str, reading: Reading, terms: tuple[str, ...], progress: Progress
) -> Counted:
    tokeniser = Tokeniser.of(reading, terms)
    stops = stop_set(reading.stop_words, tokeniser)
    numbering = Numbering(tokeniser)
    stream = Stream()
    rules = set()
    text = documents.text
    for file_span, numbers in zip(documents.files, documents.file_bounds(), strict=True):
        begin, end = documents.offsets[list(numbers)].tolist()
        sample = layout.sample(text, begin, end)
        known = (reading.lines_end_sentences, file_span.lines_end)
        lines_end = next((rule for rule in known if rule is not None), None)
        lines_end = not layout.is_wrapped(sample) if lines_end is None else lines_end
        rules.add(lines_end)
        if not sample.isascii():
            numbering.adopt(ScriptConventions.of(sample))
        for offset, block in layout.blocks(text, begin, end):
            words, offsets = numbering.number(block, layout.breaks(block, lines_end), not lines_end)
            stream.add(words, offsets + offset)
            _refuse_past_limits(name, len(stream), len(numbering.numbers) - 1)
            progress((offset + len(block)) / len(text))
        stream.end_sentence(end)
    if not len(stream):
        message = tr("There are no words in {name}. Type or open a text that has some.")
        raise UserError(message.format(name=name))

    numbers_of = numbering.numbers
    if numbering.made:
        _unglue(stream, numbers_of, numbering.made - set(tokeniser.phrases.values()))
    if terms:
        join_phrases(stream, tokeniser.phrases, numbers_of)
    spellings = list(numbers_of)
    counts = _counts(stream, len(numbers_of))
    stopped = np.zeros(len(spellings), bool)
    if stops:
        stopped[:] = [normalise(word) in stops for word in spellings]
    rewritten = bool(numbering.made or terms)
    first_seen = _first_places(stream, len(counts)) if rewritten else np.arange(len(counts))
    order = np.lexsort((first_seen, -counts, stopped))
    order = order[counts[order] > 0]
    rank = np.zeros(len(counts), np.int32)
    rank[order] = np.arange(len(order))
    for chunk in stream.chunks():
        chunk[:] = rank[chunk]
    starts, spans = stream.passages()
    firsts = spans[:, 1].searchsorted(documents.offsets.astype(np.uint32), side="right")
    corpus = Corpus(
        name,
        tuple(np.array(spellings, object)[order]),
        counts[order],
        stream.tokens,
        stream.sentence_starts(),
        int(stopped[order].sum()),
        reading,
        Passages(starts, firsts.astype(np.int32), documents, spans),
        terms,
    )
    notices = hints.on_split(corpus, layout.sample(text, 0, len(text)))
    return Counted(corpus, rules.pop() if len(rules) == 1 else None, notices)


def _refuse_past_limits(name: str, tokens: int, words: int) -> None:
    if tokens > limits.TOKENS:
        message = tr("{name} has more than {limit:,} words. Open a part of it.")
        raise UserError(message.format(name=name, limit=limits.TOKENS))
    if words > limits.VOCABULARY:
        message = tr("{name} has more than {limit:,} different words. Open a part of it.")
        raise UserError(message.format(name=name, limit=limits.VOCABULARY))


def _counts(stream: Stream, words: int) -> np.ndarray:
    counts = np.zeros(words, np.int64)
    for chunk in stream.chunks():
        np.add.at(counts, chunk, 1)
    return counts


def _first_places(stream: Stream, words: int) -> np.ndarray:
    first = np.full(words, len(stream))
    done = 0
    for chunk in stream.chunks():
        np.minimum.at(first, chunk, np.arange(done, done := done + len(chunk)))
    return first


def _unglue(stream: Stream, numbers: dict[str, int], made: set[str]) -> None:
    counts = dict(zip(numbers, _counts(stream, len(numbers)).tolist(), strict=True))
    glued = chinese.glued(made & set(counts), counts)
    stream.split(
        {
            numbers[word]: [numbers.setdefault(part, len(numbers)) for part in parts]
            for word, parts in glued.items()
        }
    )
