"""The text, with the window gliding over it."""

from collections import Counter

import numpy as np
from PySide6.QtCore import QEasingCurve, QRectF, QVariantAnimation
from PySide6.QtGui import QPainterPath, Qt

from engine.base.i18n import mark, tr
from engine.models.traits import Trait
from engine.models.word2vec.outputs import WorkedStep
from engine.watch.frame import Frame
from engine.watch.numbers import number
from engine.watch.sheets.base import Worksheet
from engine.watch.stages import Stage
from engine.watch.step import STEP, WINDOW
from engine.watch.strip import STRIP
from w2v_gui.drawing.brush import MIDDLE, Brush, shortened
from w2v_gui.drawing.theme import blend
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, Shown, reached

_GLIDE_MILLISECONDS = 160
_LONGEST_GLIDE = 12  # words
_FOLLOWABLE = 10  # steps a second that an eye can follow


class SentenceCard(FrameCard):
    """The window on the text, with its pairs and its negatives."""

    key = "window"
    heading = mark("The window")
    place = (0, 0)
    breadth = 64
    shown = Shown.ALWAYS
    applies_to = Trait.WINDOWS
    needs = WINDOW, STRIP, STEP

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = Sentence(self)
        self.add(self.canvas, 1)
        self.body.removeWidget(self.caption)  # there is room beside the title
        self.header.insertWidget(1, self.caption, 1)
        self.title.take_only_its_width()

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        if Trait.MEAN in frame.traits:
            caption = tr("The words around the centre predict it.")
        elif Trait.COUNTING in frame.traits:
            caption = tr("Each pair of the centre and a word around it is counted.")
        else:
            caption = tr("The centre word predicts the words around it.")
        if Trait.PIECES in frame.traits:
            pass  # the card is narrower
        elif any(frame[STRIP].dropped):
            caption += " " + tr("Struck-out words are dropped.")
        elif Trait.PREDICTION in frame.traits:
            caption += " " + tr("Click a word to pin it.")
        if (
            stage is None
            and frame.settings.radius > 1
            and not {Trait.MEAN, Trait.PIECES} & frame.traits
        ):
            caption += (" " + tr("Each number is a pair’s σ.")) * (Trait.NEGATIVES in frame.traits)
        if self.session.view.lesson_bars and frame[STRIP].pairs:
            caption = tr("Pairs so far: {count:,}.").format(count=frame[STRIP].pairs)
        self.caption.set_text(caption)
        self.canvas.glide_to(frame)


class Sentence(FrameCanvas):
    """The words, the box round the window, and an arc for each pair."""

    def __init__(self, card: FrameCard) -> None:
        super().__init__(card)
        # Positions in the text of the window's first word, its centre and its last word.
        self._from = self._to = np.zeros(3)
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(_GLIDE_MILLISECONDS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(lambda _: self.update())

    @property
    def gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    @property
    def _followable(self) -> bool:
        speed = self.controller.speed
        return not self.controller.playing or (speed is not None and speed <= _FOLLOWABLE)

    def glide_to(self, frame: Frame) -> None:
        centre = frame[STRIP].centre
        positions = frame[WINDOW].positions
        target = np.array([min(centre, positions[0]), centre, max(centre, positions[-1])], float)
        if (target != self._to).any():
            self._from = self._place()
            self._to = target
            self._glide.stop()
            if self._followable and abs(centre - self._from[1]) <= _LONGEST_GLIDE:
                self._glide.start()
        self.update()

    def _place(self) -> np.ndarray:
        if not self.gliding:
            return self._to
        return self._from + (self._to - self._from) * self._glide.currentValue()

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        strip = frame[STRIP]
        em = brush.em
        c = brush.colours
        words = [shortened(frame.corpus.words[row]) for row in strip.rows]
        size, lefts, rights = self._lay_out(brush, frame, words)
        indices = np.arange(len(words))
        first, centre, last = self._place() - strip.first
        margin = 0.4 * em
        if strip.whole_text and rights[-1] < self.width() - 2 * margin:
            shift = (self.width() - rights[-1]) / 2
        else:
            shift = self.width() / 2 - np.interp(centre, indices, (lefts + rights) / 2)
            shift = min(shift, self.width() - margin - np.interp(last, indices, rights))
            shift = max(shift, margin - np.interp(first, indices, lefts))
        lefts = lefts + shift
        rights = rights + shift

        below = 0 if frame[WINDOW].negatives is None else 1.5 * em
        high = 1.55 * size * em
        y = min(self.height() - below - high / 2 - 0.35 * em, (self.height() + 2.4 * em) / 2)

        def area(begin: float, end: float) -> QRectF:
            left = np.interp(begin, indices, lefts)
            right = np.interp(end, indices, rights)
            return QRectF(left, y - high / 2, right - left, high)

        pad = 0.22 * em
        window = area(first, last).adjusted(-pad, -pad, pad, pad)
        brush.box(window, blend(c.outside, 0.1), c.outside)
        brush.box(area(centre, centre), c.centre, c.text if stage is Stage.LOOK_UP else None, 2)
        outside = set(frame[WINDOW].positions.tolist())
        middles = (lefts + rights) / 2
        shown = np.flatnonzero((lefts >= 0) & (rights <= self.width()))
        under_box = round(centre)
        for index, left, right in zip(
            *(x.tolist() for x in (shown, lefts[shown], rights[shown])), strict=True
        ):
            position = strip.first + index
            row = strip.rows[index]
            colour = c.outside if position in outside else c.muted
            if index == under_box:
                colour = c.card
            elif position == strip.centre:
                colour = c.centre
            elif strip.dropped[index]:
                colour = c.faint
            if row == self.controller.hovered:
                brush.box(area(index, index), None, c.text)
            width = brush.text((left + right) / 2, y, words[index], colour, size, MIDDLE)
            if strip.dropped[index]:
                brush.rule((left + right - width) / 2, y + 0.08 * em, width, c.faint)
            else:
                brush.region(left, y - high / 2, right - left, high, row)
            if position in strip.sentence_starts:
                brush.fill(left - 0.55 * em, y - high / 2, 1, high, c.faint)
        self._draw_pairs(brush, frame, stage, middles, rights - lefts, window.top())
        if frame[WINDOW].negatives is not None:
            self._draw_negatives(brush, frame, min(self.height() - 0.65 * em, y + high + em))

    def _lay_out(
        self, brush: Brush, frame: Frame, words: list[str]
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """The type size at which the whole window fits, and where each word begins and ends."""
        strip = frame[STRIP]
        em = brush.em
        first, _, last = (self._to - strip.first).astype(int).clip(0, len(words) - 1)
        size = 1.7 if frame.settings.radius <= 3 else 1.2
        size *= min(2.2, max(1, self.height() / (9 * em)))

        def widths(words: list[str]) -> list[float]:
            return [max(2.7 * em, brush.width(word, size) + 0.8 * size * em) for word in words]

        must_fit = words if len(words) <= 8 else words[first : last + 1]
        while size > 0.75 and sum(widths(must_fit)) > self.width() - em:
            size *= 0.88
        each = np.array(widths(words))
        gaps = [em * (strip.first + i in strip.sentence_starts) for i in range(len(words))]
        rights = np.cumsum(each + gaps)
        return size, rights - each, rights

    def _draw_pairs(
        self,
        brush: Brush,
        frame: Frame,
        stage: Stage | None,
        middles: np.ndarray,
        widths: np.ndarray,
        top: float,
    ) -> None:
        """An arc to each outside word, and the number that the stage is about."""
        step = frame.get(STEP)
        strip = frame[STRIP]
        em = brush.em
        c = brush.colours
        labels = None
        inwards = Trait.MEAN in frame.traits
        if isinstance(step, WorkedStep) and reached(stage, Stage.SCORES):
            labels = Worksheet.of(step).by_pair(stage, step.targets)
        origin = middles[strip.centre - strip.first]
        end = top - 1.25 * em
        if labels and inwards:
            name = labels[0]
            value = labels[1][0]
            brush.text(
                origin,
                top - 0.65 * em,
                f"{name} = {number(value, 2 + (abs(value) < 0.1))}",
                c.centre,
                0.88,
                MIDDLE,
            )
        for pair, position in enumerate(frame[WINDOW].positions.tolist()):
            index = position - strip.first
            if not (0 <= index < len(middles) and em < middles[index] < self.width() - em):
                continue
            chosen = self.controller.focus.pair in (None, pair)
            x = float(middles[index])
            colour = c.outside if chosen else c.faint
            if self._followable and end > 0.4 * em:
                peak = end - min(1.3 * end - 2, 0.9 * em + 0.08 * abs(x - origin))
                arc = QPainterPath()
                start, finish = (x, origin) if inwards else (origin, x)
                arc.moveTo(start, top)
                arc.lineTo(start, end)
                arc.cubicTo(start, peak, finish, peak, finish, end)
                brush.stroke(colour, 1.2)
                brush.painter.setBrush(Qt.BrushStyle.NoBrush)
                brush.painter.drawPath(arc)
                if inwards:
                    brush.arrow(origin, end - 0.6 * em, origin, end + 0.15 * em, colour, 1.2)
            if labels and not inwards:
                name = labels[0]
                value = labels[1][pair]
                text = number(value, 3 if abs(value) < 0.1 and name == "ŷ" else 2)
                if self._roomy(frame):
                    text = f"{name} = {text}" if len(name) == 1 else f"{name}: {text}"
                brush.text(
                    x,
                    top - 0.65 * em,
                    text,
                    colour,
                    0.88,
                    MIDDLE,
                    room=widths[index] + 4 * em * self._roomy(frame),
                )

    def _roomy(self, frame: Frame) -> bool:
        """Whether the outside words stand far enough apart for their numbers to be named."""
        return frame.settings.radius == 1

    def _draw_negatives(self, brush: Brush, frame: Frame, y: float) -> None:
        lists = frame[WINDOW].negatives
        c = brush.colours
        em = brush.em
        assert lists is not None
        pair = self.controller.focus.pair
        if frame.settings.shared_negatives:
            lists = lists[0]
            heading = tr("Negatives, shared by the whole window:")
        else:
            lists = lists[pair] if pair in range(len(lists)) else lists
            heading = tr("Negatives drawn:")
        drawn = Counter(lists.ravel().tolist())
        if not drawn:
            heading = tr("No negatives: every word of the vocabulary is in this window.")
        texts = {
            row: shortened(frame.corpus.words[row]) + (f" ×{times}" if times > 1 else "")
            for row, times in drawn.items()
        }
        whole = brush.width(heading, 0.92)
        for text in texts.values():
            if (whole := whole + brush.width(text) + em) > self.width():
                break
        x = max(0.0, (self.width() - whole) / 2)
        x += brush.text(x, y, heading, c.muted, 0.92) + em
        for shown, (row, text) in enumerate(texts.items()):
            width = brush.width(text)
            if whole > self.width() and x + width > self.width() - 6 * em:
                more = tr("+{count} more").format(count=len(texts) - shown)
                brush.text(x, y, more, c.muted, 0.92)
                break
            if row == self.controller.hovered:
                brush.fill(x - 0.3 * em, y - 0.7 * em, width + 0.6 * em, 1.4 * em, c.hover)
            brush.text(x, y, text, c.negative)
            brush.region(x, y - 0.7 * em, width, 1.4 * em, row)
            x += width + em
