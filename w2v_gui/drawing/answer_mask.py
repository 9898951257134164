"""What a lesson keeps off the cards until its reveal."""

import re
from collections.abc import Collection, Sequence

_NUMBER = re.compile(r"(?<![\w.])[-−]?\d+(?:\.\d+)?(?![\w.%])")


class AnswerMask:
    """It holds the names of whole parts, such as "marks", and single values."""

    def __init__(self) -> None:
        self._parts: Collection[str] = ()
        self.thick = False  # it hides every number, until the values to hide are known
        self.values: Sequence[int | float | str] = ()

    def draw(
        self,
        parts: Collection[str] = (),
        values: Sequence[int | float | str] = (),
        thick: bool = False,
    ) -> None:
        self._parts = parts
        self.values = values
        self.thick = thick

    def hides(self, part: str) -> bool:
        return part in self._parts

    def over(self, text: str) -> str:
        """With a question mark for each hidden value, to however many places it is written."""
        if text in self.values:
            return "?"
        return _NUMBER.sub(lambda found: "?" if self._is_hidden(found[0]) else found[0], text)

    def _is_hidden(self, written: str) -> bool:
        places = len(written.partition(".")[2])
        read = float(written.replace("−", "-"))
        return self.thick or any(
            (places > 1 if isinstance(value, float) else not places)
            and abs(value - read) <= 0.5001 * 10**-places
            for value in self.values
            if not isinstance(value, str)
        )


answer_mask = AnswerMask()
