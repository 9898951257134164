"""Finding steps in a run's schedule, across its stretches, without training."""

from collections.abc import Iterator

from engine.corpus import Corpus
from engine.history import Stretch, stretch_at
from engine.progress import Progress, silent
from engine.sampling import Rules, Span, Window, make_rules
from engine.settings import Settings

_FIRST_LOOK, _WIDEST_LOOK = 32, 65_536  # positions searched at a time


class Schedule:
    def __init__(self, corpus: Corpus, stretches: tuple[Stretch, ...]) -> None:
        self.corpus, self.stretches = corpus, stretches
        self.end = stretches[-1].end
        self._rules: tuple[Stretch, Rules] | None = None

    def settings(self, cursor: int) -> Settings:
        return stretch_at(self.stretches, cursor).settings

    def rules(self, cursor: int) -> Rules:
        stretch = stretch_at(self.stretches, cursor)
        if self._rules is None or self._rules[0] is not stretch:
            rules = make_rules(self.corpus, stretch.settings, stretch.ramp_begin, stretch.end)
            self._rules = stretch, rules
        return self._rules[1]

    def stretch_end(self, cursor: int) -> int:
        return next((s.begin for s in self.stretches if s.begin > cursor), self.end)

    def _spans(self, cursor: int, progress: Progress) -> Iterator[Span]:
        width = _FIRST_LOOK
        while cursor < self.end:
            stop = min(cursor + width, self.stretch_end(cursor))
            yield Span(self.rules(cursor), cursor, stop)
            cursor, width = stop, min(4 * width, _WIDEST_LOOK)
            progress(cursor / self.end)

    def next_window(self, cursor: int, progress: Progress = silent) -> Window | None:
        return next((span.window(0) for span in self._spans(cursor, progress) if len(span)), None)

    def previous_window(self, cursor: int) -> Window | None:
        width = _FIRST_LOOK
        while cursor > 0:
            begin = max(cursor - width, stretch_at(self.stretches, cursor - 1).begin)
            if span := Span(self.rules(begin), begin, cursor):
                return span.window(len(span) - 1)
            cursor, width = begin, min(4 * width, _WIDEST_LOOK)
        return None

    def after_steps(self, cursor: int, steps: int, progress: Progress = silent) -> int:
        """The cursor of the step that follows `steps` more steps, or the end."""
        for span in self._spans(cursor, progress):
            if steps < len(span):
                return int(span.cursors[steps])
            steps -= len(span)
        return self.end

    def next_with_centre(self, cursor: int, centre: int, progress: Progress = silent) -> int | None:
        for span in self._spans(cursor, progress):
            if len(found := span.cursors[span.centres == centre]):
                return int(found[0])
        return None
