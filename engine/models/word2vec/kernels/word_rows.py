"""The rows that a word has in each input and output, compiled."""

from typing import Any

import numpy as np

from engine.models.word2vec.inputs import CentreRules, MeanRules, PieceRules
from engine.models.word2vec.kernels.parts import row_at, rows_of_word
from engine.models.word2vec.negatives import NegativeRules
from engine.models.word2vec.softmax import SoftmaxRules
from engine.models.word2vec.tree import TreeRules


@rows_of_word.of(CentreRules)
@rows_of_word.of(MeanRules)
@rows_of_word.of(NegativeRules)
@rows_of_word.of(SoftmaxRules)
def _own_row(half: Any, word: Any) -> Any:
    return np.int64(word), np.int64(word) + 1


@row_at.of(CentreRules)
@row_at.of(MeanRules)
@row_at.of(NegativeRules)
@row_at.of(SoftmaxRules)
def _same_row(half: Any, entry: Any) -> Any:
    return entry


@rows_of_word.of(PieceRules)
def _rows_of_pieces(half: Any, word: Any) -> Any:
    return np.int64(half.starts[word]), np.int64(half.starts[word + 1])


@row_at.of(PieceRules)
def _row_of_piece(half: Any, entry: Any) -> Any:
    return np.int64(half.rows[np.uint64(entry)])


@rows_of_word.of(TreeRules)
def _forks_of_path(half: Any, word: Any) -> Any:
    return np.int64(half.starts[word]), np.int64(half.starts[word + 1])


@row_at.of(TreeRules)
def _fork(half: Any, entry: Any) -> Any:
    return np.int64(half.turns[np.uint64(entry)] >> np.uint32(1))
