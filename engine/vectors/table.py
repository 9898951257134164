"""Words with their vectors, and the cosine between them.

`WordVectors` is public. The functions after it are what the rest of the engine builds on.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.ranking import highest, how_many
from engine.text.scripts import RUN
from engine.text.tokeniser import Tokeniser
from engine.vectors.lookup import Lexicon, normalise
from engine.vectors.repeated import Repeated

MATRICES = ("V", "U", "V + U")
RARE = 10  # a word seen fewer times than this has a vector that is mostly chance
_SHORTEST = 1e-30  # a vector shorter than this has no direction that float32 can hold


@dataclass(frozen=True, eq=False)
class Extras:
    """What some vectors have besides their matrix."""

    outside: np.ndarray | None = None  # U
    repeated: Repeated | None = None
    # An unseen word's vector in each of the runs, (runs, d), if it has known pieces.
    build: Callable[[str], np.ndarray | None] | None = None
    built: int = 0  # how many of the last rows were made so


class WordVectors:
    """An immutable table of words and vectors, a word per row.

    A word is found as typed or, failing that, in another case. An unknown word raises
    `UserError`. The matrix is not copied, so whoever supplies it must leave it unchanged.

    `dropped` is given a missing word and may say why, in a phrase that follows the word:
    "is not in the text". `outside` is U, where the source has it, and `tokeniser` is the one that
    read the text. Those three are not public.
    """

    def __init__(
        self,
        words: Sequence[str],
        matrix: np.ndarray,
        counts: np.ndarray | None = None,
        notices: Sequence[str] = (),
        *,
        dropped: Callable[[str], str | None] | None = None,
        outside: np.ndarray | None = None,
        tokeniser: Tokeniser | None = None,
    ) -> None:
        matrix = np.asarray(matrix)
        if matrix.dtype not in (np.float32, np.float64):
            matrix = matrix.astype(np.float64)
        if matrix.ndim != 2 or len(matrix) != len(words):
            raise ValueError(f"{len(words)} words need a row each, not shape {matrix.shape}")
        if counts is not None and len(counts) != len(words):
            raise ValueError(f"{len(words)} words need a count each, not {len(counts)}")
        self.lexicon = Lexicon(words, tokeniser)
        self._matrix = _read_only(matrix)
        self._counts = None if counts is None else _read_only(counts)
        self._notices = tuple(notices)
        self._dropped = dropped
        self.extras = Extras(None if outside is None else _read_only(outside))

    @property
    def words(self) -> tuple[str, ...]:
        return self.lexicon.words

    @property
    def matrix(self) -> np.ndarray:
        """The vectors, (words, dimensions), read-only."""
        return self._matrix

    @property
    def counts(self) -> np.ndarray | None:
        """How often each word occurs in the text, where that is known."""
        return self._counts

    @property
    def notices(self) -> tuple[str, ...]:
        """What was left out or repaired when the vectors were read."""
        return self._notices

    @property
    def outside(self) -> np.ndarray | None:
        return self.extras.outside

    def __len__(self) -> int:
        return len(self._matrix)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.lexicon.row(word) is not None

    def __getitem__(self, word: str) -> np.ndarray:
        vectors = with_unseen(self, [word])
        return vectors.matrix[find(vectors, word)]

    def __repr__(self) -> str:
        return f"<Vectors: {len(self)} × {self._matrix.shape[1]}>"

    def similar(
        self, *words: str | ArrayLike, minus: Sequence[str | ArrayLike] = (), top: int = 10
    ) -> list[tuple[str, float]]:
        """The words nearest to the sum of `words` less `minus`, each with its cosine.

        Any of them may be a vector. Unit vectors are added, and the words are not listed.
        """
        single = isinstance(minus, str) or (isinstance(minus, np.ndarray) and minus.ndim == 1)
        signed: list[Any] = [words, [minus] if single else minus]
        vectors = with_unseen(self, [w for terms in signed for w in terms if isinstance(w, str)])
        added, taken = (
            [row for w in terms if isinstance(w, str) for row in find_words(vectors, w)]
            for terms in signed
        )
        given = [
            sign * _unit_given(w, self._matrix.shape[1])
            for sign, terms in zip((1, -1), signed, strict=True)
            for w in terms
            if not isinstance(w, str)
        ]
        rows, cosines = nearest(
            vectors, direction(vectors, added, taken, given), top, added + taken
        )
        return [(self.words[row], float(c)) for row, c in zip(rows, cosines, strict=True)]

    def similarity(self, a: str, b: str) -> float:
        """The cosine between two words."""
        vectors = with_unseen(self, [a, b])
        first, second = (_unit_of(vectors, word) for word in (a, b))
        return float(np.clip(first @ second, -1, 1))

    def interval(self, a: str, b: str) -> tuple[float, float] | None:
        """Where that cosine lands nine times in ten with other seeds. None without repeats."""
        vectors = with_unseen(self, [a, b])
        cosine = self.similarity(a, b)
        if not (repeated := vectors.extras.repeated):
            return None
        rows = [find(vectors, a), find(vectors, b)]
        margin = float(repeated.margins(rows, lambda units: units[0] @ units[1]))
        return max(-1.0, cosine - margin), min(1.0, cosine + margin)

    def with_matrix(self, matrix: np.ndarray, extras: Extras | None = None) -> "WordVectors":
        """The same words with other vectors, sharing the word index. Not public."""
        twin = WordVectors(self.words, matrix, self._counts, self._notices, dropped=self._dropped)
        twin.lexicon = self.lexicon
        twin.extras = extras or Extras()
        return twin

    @cached_property
    def scales(self) -> np.ndarray:
        return inverse_lengths(self._matrix)

    @cached_property
    def _directionless(self) -> np.ndarray:
        return np.flatnonzero(self.scales == 0)


def _read_only(array: np.ndarray) -> np.ndarray:
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view


def inverse_lengths(matrix: np.ndarray) -> np.ndarray:
    """What makes each row a unit vector; 0 for a row that has no direction."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
    scales = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > _SHORTEST)
    return scales.astype(matrix.dtype)


def with_chosen_matrix(vectors: WordVectors, matrix: str) -> WordVectors:
    """One of `MATRICES`."""
    if matrix == "V" or vectors.outside is None:
        return vectors
    return vectors.with_matrix(
        vectors.outside if matrix == "U" else vectors.matrix + vectors.outside
    )


def with_unseen(vectors: WordVectors, typed: Sequence[str]) -> WordVectors:
    """With a further row for each typed word that is unknown and can be built from its pieces."""
    own = vectors.extras
    known = vectors.lexicon
    if not (own.build and known.tokeniser):
        return vectors
    words = [
        word
        for text in map(str.strip, typed)
        if known.row(text) is None
        for word in ([text] if RUN.fullmatch(text) else known.split(text) or [text])
        if known.row(word) is None
    ]
    built = {word: each for word in words if (each := own.build(word)) is not None}
    if not built:
        return vectors
    stack = np.stack(list(built.values()), axis=1)
    counts = vectors.counts
    more = WordVectors(
        (*vectors.words, *built),
        np.vstack([vectors.matrix, stack.mean(axis=0).astype(vectors.matrix.dtype)]),
        None if counts is None else np.pad(counts, (0, len(built))),
        dropped=vectors._dropped,
        tokeniser=known.tokeniser,
    )
    repeated = own.repeated
    if repeated:
        matrices = np.concatenate([repeated.matrices, stack.astype(vectors.matrix.dtype)], axis=1)
        repeated = replace(repeated, matrices=matrices)
    more.extras = Extras(repeated=repeated, built=len(built))
    return more


def _unit_given(numbers: ArrayLike, dim: int) -> np.ndarray:
    vector = np.asarray(numbers, np.float64)
    if vector.shape != (dim,) or not inverse_lengths(vector[None]).all():
        message = tr("A vector here has {dim} finite numbers, and they are not all zero.")
        raise UserError(message.format(dim=dim))
    return vector / np.linalg.norm(vector)


def find_words(vectors: WordVectors, typed: str) -> list[int]:
    """The row of a typed word or, where the text's tokeniser parts it, those of its words."""
    if (row := vectors.lexicon.row(typed)) is not None:
        return [row]
    words = vectors.lexicon.split(typed)
    rows = [row for word in words if (row := vectors.lexicon.row(word)) is not None]
    # Any run of Chinese can be cut into known words, which would hide that it is unknown.
    if words and len(rows) == len(words) and (len(words) == 1 or not RUN.fullmatch(typed.strip())):
        return rows
    missing = next((word for word in words if word not in vectors), typed)
    raise _unknown(vectors, typed if RUN.search(typed) and len(words) > 1 else missing)


def find(vectors: WordVectors, word: str) -> int:
    """The row of one typed word, or a `UserError` that says why there is none."""
    rows = find_words(vectors, word)
    if len(rows) > 1:
        message = tr(
            "The text has “{typed}” as several words: {words}. Choose one, or list it among the "
            "phrases."
        )
        raise UserError(
            message.format(typed=word.strip(), words=", ".join(vectors.words[row] for row in rows))
        )
    return rows[0]


def _unit_of(vectors: WordVectors, typed: str) -> np.ndarray:
    rows = find_words(vectors, typed)
    return units(vectors, rows)[0] if len(rows) == 1 else direction(vectors, rows)


def _unknown(vectors: WordVectors, word: str) -> UserError:
    word = normalise(word.strip())
    if not word:
        return UserError(tr("Type a word."))
    reason = vectors._dropped(word) if vectors._dropped else None
    if reason:
        sentences = [tr("“{word}” {reason}.").format(word=word, reason=reason)]
    else:
        sentences = [tr("“{word}” is not among these words.").format(word=word)]
    if parts := vectors.lexicon.parts(word):
        sentences.append(tr("Its known parts: {words}.").format(words=", ".join(parts)))
    if holding := vectors.lexicon.holding(word):
        sentences.append(tr("Words that hold it: {words}.").format(words=", ".join(holding)))
    if near := [other for other in vectors.lexicon.near(word) if other not in parts + holding]:
        sentences.append(tr("Near spellings: {words}.").format(words=", ".join(near)))
    return UserError(" ".join(sentences))


def units(vectors: WordVectors, rows: Sequence[int] | np.ndarray) -> np.ndarray:
    """These rows as float64 unit vectors, or a `UserError` about one that has no direction."""
    chosen = vectors.matrix[np.asarray(rows, np.intp)].astype(np.float64)
    factors = inverse_lengths(chosen)
    if not factors.all():
        index = int(factors.argmin())
        if np.isfinite(chosen[index]).all():
            message = tr("The vector of “{word}” is all zeros: it has no direction, so no cosine.")
        else:
            message = tr("The vector of “{word}” is not finite, so it has no cosine.")
        raise UserError(message.format(word=vectors.words[rows[index]]))
    return chosen * factors[:, None]


def direction(
    vectors: WordVectors,
    plus: Sequence[int],
    minus: Sequence[int] = (),
    given: Sequence[np.ndarray] = (),
) -> np.ndarray:
    """The unit vector along a sum and difference of rows, each made a unit vector first."""
    if not len(plus) + len(minus) + len(given):
        raise UserError(tr("Type a word."))
    total = units(vectors, plus).sum(axis=0) - units(vectors, minus).sum(axis=0) + sum(given)
    length = np.linalg.norm(total)
    if length < 1e-9:
        raise UserError(tr("These words cancel out and leave no direction. Change one of them."))
    return total / length


def nearest(
    vectors: WordVectors, unit: np.ndarray, top: int, exclude: Sequence[int] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """The rows closest to a unit vector, and their cosines. Ties go to the earlier row."""
    top = how_many(top, len(vectors))
    with np.errstate(invalid="ignore", over="ignore"):
        cosines = vectors.matrix @ unit.astype(vectors.matrix.dtype)
        cosines *= vectors.scales
    cosines[vectors._directionless] = -2
    cosines[list(exclude)] = -2
    rows = highest(cosines, top)
    rows = rows[cosines[rows] > -2]
    return rows, np.clip(cosines[rows], -1, 1)
