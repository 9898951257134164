"""What the user has chosen in the window, apart from any one run."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.analysis.evidence import PassageShares
from engine.analysis.model_comparison import TrainedModel
from engine.analysis.shift import Shifts
from engine.watch.loss import ComparedCurve
from engine.watch.prediction import View

TABS = ("text", "train", "explore", "compare", "lessons")


@dataclass
class ViewState:
    """It outlives the widgets, which are built anew for another language."""

    tab: str = "train"
    edits: dict[str, Any] = field(default_factory=dict)  # settings as typed, not yet applied
    more_settings: bool = False
    gradient: bool = False  # whether ∇J is shown in place of θ
    own_bars: View = View.IMPLIED
    lesson_bars: View | None = None  # what a lesson's page asks for
    lesson_rivals: tuple[ComparedCurve, ...] = ()  # other runs that it draws
    lesson_own: str = ""  # and how it names its own run among them
    lesson_account: PassageShares | None = None
    compared_word: str = ""
    compare_page: str = "runs"
    shifts: Shifts | None = None
    left_out_models: set[str] = field(default_factory=set)
    contest_sets: list[Path] = field(default_factory=list)
    contest: list[TrainedModel] = field(default_factory=list)
    sought: str = ""  # in the Text tab
    passage: int | None = None  # the one that is open there
    text_page: str = "words"

    @property
    def bars(self) -> View:
        return self.lesson_bars or self.own_bars
