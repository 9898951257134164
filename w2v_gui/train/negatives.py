"""This step's negatives, against the distribution that they are drawn from."""

from engine.base.i18n import mark, tr
from engine.models.settings import DECLARATIONS
from engine.models.traits import Trait
from engine.watch.frame import Frame
from engine.watch.noise import NOISE
from engine.watch.stages import Stage
from engine.watch.step import WINDOW
from w2v_gui.drawing.brush import RIGHT, Brush
from w2v_gui.threads.session import Session
from w2v_gui.train.frame_card import FrameCanvas, FrameCard, role_colours
from w2v_gui.widgets import controls


class NegativesCard(FrameCard):
    """What was drawn, and how likely that was."""

    key = "negatives"
    heading = mark("Negatives")
    place = (1, 1)
    breadth = 26
    applies_to = Trait.NEGATIVES
    needs = NOISE, WINDOW
    otherwise = mark("Choose negative sampling as the objective to see them.")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas = NoiseChart(self)
        help = tr(DECLARATIONS["negatives_outside"].help)
        self.outside = controls.switch(tr("Keep outside the window"), help)
        self.outside.clicked.connect(lambda on: session.edit_settings(negatives_outside=on))
        self.add(self.canvas, 1)
        self.add(self.outside)

    def show_frame(self, frame: Frame, stage: Stage | None) -> None:
        noise = frame[NOISE]
        caption = tr("{draws} draws, {repeats} repeats, {inside} in window")
        self.caption.set_text(
            caption.format(draws=noise.draws, repeats=noise.repeats, inside=noise.draws_in_window)
        )
        self.outside.setChecked(frame.settings.negatives_outside)
        self.canvas.update()


class NoiseChart(FrameCanvas):
    """Two bars for each word: its frequency, and its chance as noise."""

    def draw_frame(self, brush: Brush, frame: Frame, stage: Stage | None) -> None:
        noise = frame[NOISE]
        em = brush.em
        c = brush.colours
        width = self.width()
        x = 0.0
        for colour, text in ((c.faint, tr("frequency")), (c.negative, tr("noise: count^0.75"))):
            brush.fill(x, 0.35 * em, 0.8 * em, 0.45 * em, colour)
            x += brush.text(x + em, 0.55 * em, text, c.muted, 0.82, room=width - x - em) + 1.6 * em
        top = 1.3 * em
        count = max(1, min(len(noise.rows), int((self.height() - top) / (1.12 * em))))
        pitch = min(2.2 * em, (self.height() - top) / count)
        left = min(0.3 * width, 8 * em)
        roles = role_colours(frame)
        roomy = width > 30 * em
        right = (13 if roomy else 4.6) * em
        longest = max(noise.frequency[:count].max(), noise.probability[:count].max())
        scale = (width - left - right - 0.4 * em) / longest
        for line, row in enumerate(noise.rows[:count].tolist()):
            y = top + (line + 0.5) * pitch
            times = int(noise.times_drawn[line])
            if row == self.controller.hovered or (times and stage is Stage.SCORES):
                lit = c.hover if row == self.controller.hovered else c.lit
                brush.fill(0, y - pitch / 2, width, pitch, lit)
            brush.text(
                left, y, frame.corpus.words[row], roles.get(row, c.muted), 0.88, RIGHT, room=left
            )
            shares = float(noise.frequency[line]), float(noise.probability[line])
            for share, at, colour in zip(shares, (-0.32, 0), (c.faint, c.negative), strict=True):
                brush.fill(
                    left + 0.4 * em, y + at * pitch, max(1, share * scale), 0.32 * pitch, colour
                )
            if roomy:
                text = f"{100 * shares[0]:.2g}% → {100 * shares[1]:.2g}%"
                brush.text(width - right + em / 2, y, text, c.muted, 0.82, room=8 * em)
            if times:
                text = f"×{times}" + (" " + tr("inside") if noise.in_window[line] else "")
                brush.text(width, y, text, c.text, 0.82, RIGHT, room=4.4 * em)
            brush.region(0, y - pitch / 2, width, pitch, row)
