"""Hiding a lesson's answers on the cards until they are revealed."""

import re
from collections.abc import Collection, Sequence

_NUMBER = re.compile(r"(?<![\w.])[-−]?\d+(?:\.\d+)?(?![\w.%])")


class AnswerMask:
    """What is hidden: whole parts of drawings, such as "marks", and single values."""

    def __init__(self) -> None:
        self._parts: Collection[str] = ()
        self.thick = False  # whether every number is hidden, as the answers are not known yet
        self.values: Sequence[int | float | str] = ()

    def draw(
        self,
        parts: Collection[str] = (),
        values: Sequence[int | float | str] = (),
        thick: bool = False,
    ) -> None:
        """Hide these from now on. With no arguments, nothing is hidden."""
        self._parts = parts
        self.values = values
        self.thick = thick

    def hides(self, part: str) -> bool:
        return part in self._parts

    def over(self, text: str) -> str:
        """The text with a question mark for each hidden value, however it has been rounded."""
        if text in self.values:
            return "?"
        return _NUMBER.sub(lambda found: "?" if self._is_hidden(found[0]) else found[0], text)

    def _is_hidden(self, written: str) -> bool:
        if self.thick:
            return True
        places = len(written.partition(".")[2])
        number = float(written.replace("−", "-"))
        rounding_error = 0.5001 * 10**-places
        for value in self.values:
            if isinstance(value, str):
                continue
            # A float is recognised from two places or more, and an integer only as an integer.
            comparable = places > 1 if isinstance(value, float) else places == 0
            if comparable and abs(value - number) <= rounding_error:
                return True
        return False


answer_mask = AnswerMask()
