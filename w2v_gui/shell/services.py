"""What the window hands to its widgets each time that it builds them."""

from dataclasses import dataclass

from w2v_gui.dialogs.unsaved import UnsavedWorkPrompt
from w2v_gui.lessons.player import LessonPlayer
from w2v_gui.shell.appearance import Appearance
from w2v_gui.shell.opening import Opener
from w2v_gui.shell.recovery import Recovery
from w2v_gui.shell.saving import Saver
from w2v_gui.text.model import TextTabModel
from w2v_gui.threads.session import Session


@dataclass(frozen=True)
class Services:
    """The parts of the window that outlast its widgets."""

    session: Session
    opener: Opener
    saver: Saver
    prompt: UnsavedWorkPrompt
    text_model: TextTabModel
    player: LessonPlayer
    appearance: Appearance
    recovery: Recovery
