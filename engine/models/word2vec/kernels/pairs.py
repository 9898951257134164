"""The expected pairs of `pairs.py`, compiled."""

import numpy as np

from engine.base.progress import Progress, silent
from engine.models.compiled.compiling import kernel
from engine.models.compiled.draws import sentence_at
from engine.models.compiled.ordering import positions_by_word
from engine.models.word2vec.pairs import NEGLIGIBLE, PairBlock, PairCounter


class CompiledPairCounter(PairCounter):
    """Gives the same pairs, with each centre's outside words in order of first appearance."""

    def positions_by_word(self) -> np.ndarray:
        return positions_by_word(self.corpus.tokens, self.corpus.counts)

    def count(self, positions: np.ndarray, progress: Progress = silent) -> PairBlock:
        text = self.corpus.tokens, self.corpus.starts
        room = self.size + 16 * min(len(positions), self.size)
        while True:
            centres, rows = np.empty((2, room), np.int32)
            scratch = np.empty(len(self.reach)), np.full(self.size, -1, np.int32)
            found = centres, rows, np.empty(room)
            if (used := _count(*text, self.keep, self.reach, positions, *scratch, *found)) >= 0:
                return PairBlock(
                    centres[:used].copy(), rows[:used].copy(), found[2][:used].copy(), self.windows
                )
            room *= 4


@kernel
def _count(
    tokens: np.ndarray,
    starts: np.ndarray,
    keep: np.ndarray,
    reach: np.ndarray,
    positions: np.ndarray,
    passed: np.ndarray,
    entry_of: np.ndarray,
    centres: np.ndarray,
    rows: np.ndarray,
    pairs: np.ndarray,
) -> int:
    """Returns how many entries it made, or −1 if there is no room for them."""
    used = first_entry = 0
    centre = -1
    for position in positions:
        if tokens[position] != centre:
            centre = tokens[position]
            first_entry = used
        sentence = sentence_at(starts, position)
        for direction in (-1, 1):
            edge = starts[sentence + 1] - 1 if direction > 0 else starts[sentence]
            for between in range(len(passed)):
                passed[between] = 0
            passed[0] = reached = keep[centre]
            at = position
            while at != edge and reached > NEGLIGIBLE * keep[centre]:
                at += direction
                word = tokens[at]
                kept = keep[word]
                if kept == 0:
                    continue
                if entry_of[word] < first_entry:
                    if used == len(rows):
                        return -1
                    centres[used] = centre
                    rows[used] = word
                    pairs[used] = 0
                    entry_of[word] = used
                    used += 1
                pairs[entry_of[word]] += kept * reached
                reached = arriving = 0.0
                for between in range(len(passed)):
                    leaving = passed[between] * kept
                    passed[between] += arriving - leaving
                    reached = reached + passed[between] * reach[between]
                    arriving = leaving
    return used
