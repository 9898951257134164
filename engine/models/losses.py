"""The loss of a run, summed in float64 into a bounded number of bins."""

from dataclasses import dataclass

import numpy as np

MOST_BINS = 2048


def smoothing_span(text_size: int, end: int) -> int:
    """How many positions the smoothed loss averages: an epoch, unless the run has few of them."""
    return max(1, text_size if text_size <= 200 else min(text_size, end // 40))


@dataclass(eq=False)
class LossLog:
    """The loss and the number of pairs, summed over equal runs of positions."""

    width: int  # cursor positions per bin; 1 in a short run, which gives every step its own
    bins: np.ndarray  # (bins, 2): summed loss, and pairs

    @classmethod
    def empty(cls, end: int) -> "LossLog":
        width = -(-end // MOST_BINS)
        return cls(width, np.zeros((-(-end // width), 2)))

    def add(self, cursor: int, loss: float, pairs: int) -> None:
        totals = self.bins[cursor // self.width]
        totals[0] += loss
        totals[1] += pairs

    def copy(self, end: int = 0) -> "LossLog":
        """A copy with room for cursors up to `end`, merging bins where there are too many."""
        merged = 1
        while end > MOST_BINS * self.width * merged:
            merged *= 2
        size = -(-max(end, len(self.bins) * self.width) // (self.width * merged))
        bins = np.zeros((size * merged, 2))
        bins[: len(self.bins)] = self.bins
        return LossLog(self.width * merged, bins.reshape(size, merged, 2).sum(axis=1))

    def recent(self, cursor: int, span: int) -> float | None:
        """The mean loss per pair over about `span` positions before `cursor`."""
        first = max(0, cursor - span) // self.width
        loss, pairs = self.bins[first : -(-cursor // self.width)].sum(axis=0)
        return float(loss / pairs) if pairs else None

    def curve(self, cursor: int, span: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each bin with steps: its last cursor, its loss per pair, and the mean over `span`."""
        filled = np.flatnonzero(self.bins[:, 1])
        totals = np.zeros((len(self.bins) + 1, 2))
        np.cumsum(self.bins, axis=0, out=totals[1:])
        first = np.maximum(0, filled + 1 - max(1, round(span / self.width)))
        trailing = totals[filled + 1] - totals[first]
        ends = np.minimum((filled + 1) * self.width, cursor)
        return ends, self.bins[filled, 0] / self.bins[filled, 1], trailing[:, 0] / trailing[:, 1]
