"""Every setting of a run, declared once. The form, the flags and the saved file read this."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from engine.base import limits
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.models.traits import Trait


@dataclass(frozen=True)
class Declaration:
    """All that the form, the flags, the API, lessons and run files know of a setting."""

    label: str
    help: str
    low: float = 0
    high: float = 0
    choices: Mapping[str, str] = field(default_factory=dict)  # value → label
    basic: bool = False  # shown to a newcomer
    in_form: bool = True  # or else a card of its own offers it
    needs: str = ""  # the trait without which it is ignored
    before: Any = None  # for files older than the setting: the value that means "as before"
    fixed: bool = False  # shapes θ or how it is stored, so a fork cannot change it


def _setting(default: Any, label: str, help: str, *limits: float, **more: Any) -> Any:
    low, high = limits or (0, 0)
    return field(default=default, metadata={"is": Declaration(label, help, low, high, **more)})


MODEL_TITLES: dict[str, str] = {}  # filled in as models are registered
_STARTS = {"random": mark("Small random numbers"), "zero": mark("Zeros")}


@dataclass(frozen=True)
class Settings:
    """The defaults here suit a book; `defaults.choose` fits them to the text at hand."""

    model: str = _setting(
        "skipgram",
        mark("Model"),
        mark("The way in which vectors are made from the text."),
        choices=MODEL_TITLES,
        basic=True,
        fixed=True,
        before="skipgram",
    )
    objective: str = _setting(
        "negative",
        mark("Objective"),
        mark(
            "Softmax scores every word at each step. Negative sampling scores only a few, and the "
            "tree only the forks on a word’s path."
        ),
        choices={
            "softmax": mark("Softmax"),
            "negative": mark("Negative sampling"),
            "tree": mark("Tree"),
        },
        basic=True,
        needs=Trait.PREDICTION,
    )
    radius: int = _setting(
        5,
        mark("Words on each side"),
        mark("How far the window reaches from the centre word. Libraries call this the window."),
        *(1, 50),
        needs=Trait.NEIGHBOURS,
        basic=True,
    )
    dim: int = _setting(
        50,
        mark("Dimensions d"),
        mark("How many numbers each word vector has."),
        *(1, limits.DIMENSIONS),
        basic=True,
        fixed=True,
    )
    epochs: int = _setting(
        5,
        mark("Epochs"),
        mark("How many times the window passes over the whole text."),
        *(1, 100_000),
        needs=Trait.DESCENT,
        basic=True,
    )
    rate: float = _setting(
        0.05,
        mark("Learning rate α"),
        mark("How far each step moves θ against the gradient. Too high a rate diverges."),
        *(1e-6, 10),
        needs=Trait.DESCENT,
        basic=True,
    )
    subwords: bool = _setting(
        False,
        mark("Subwords"),
        mark("Make each word’s vector from its pieces too, so that an unseen word has one."),
        needs=Trait.PREDICTION,
        fixed=True,
        before=False,
    )
    negatives: int = _setting(
        5,
        mark("Negatives K"),
        mark("How many noise words are drawn for each outside word."),
        *(1, 100),
        needs=Trait.NEGATIVES,
    )
    shared_negatives: bool = _setting(
        False,
        mark("Share negatives"),
        mark(
            "Draw K negatives for the whole window and count each once per outside word. "
            "Several times faster, with noisier steps."
        ),
        needs=Trait.NEGATIVES,
    )
    negatives_outside: bool = _setting(
        False,
        mark("Keep negatives outside the window"),
        mark("Never draw the centre word, or any word in its window, as a negative."),
        needs=Trait.NEGATIVES,
    )
    min_count: int = _setting(
        5,
        mark("Minimum count"),
        mark("Words that occur fewer times than this are dropped."),
        *(1, 1_000_000),
        fixed=True,
    )
    subsample: float = _setting(
        1e-3,
        mark("Subsampling t"),
        mark("A word of frequency f is kept with probability √(t/f) + t/f. 0 keeps every word."),
        *(0, 1),
        needs=Trait.SAMPLING,
    )
    vary_radius: bool = _setting(
        True,
        mark("Vary the window"),
        mark("Each step draws its reach between 1 and the full size, so near words count more."),
        needs=Trait.SAMPLING,
    )
    decay: bool = _setting(
        True,
        mark("Let α fall"),
        mark("α falls in a straight line to nearly zero at the end."),
        needs=Trait.PREDICTION,
    )
    start_v: str = _setting(
        "random",
        mark("V starts as"),
        mark("The centre vectors before training. Random means uniform in ±0.5/d."),
        choices=_STARTS,
        needs=Trait.PREDICTION,
        fixed=True,
    )
    start_u: str = _setting(
        "zero",
        mark("U starts as"),
        mark("The outside vectors before training. With V and U both zero, nothing learns."),
        choices=_STARTS,
        needs=Trait.PREDICTION,
        fixed=True,
    )
    seed: int = _setting(
        1,
        mark("Seed"),
        mark("Decides the starting vectors and every random draw."),
        *(0, 2**31 - 1),
    )
    repeats: int = _setting(
        1,
        mark("Repeats"),
        mark(
            "Train with this many seeds, and use their aligned mean. Figures then have intervals."
        ),
        *(1, 50),
        before=1,
        in_form=False,
    )
    resample: bool = _setting(
        False,
        mark("Resample the text"),
        mark("Each further repeat draws the text anew, so that intervals cover its luck too."),
        before=False,
        in_form=False,
    )
    threads: int = _setting(
        1,
        mark("Threads"),
        mark(
            "One thread gives the same run every time. More are faster on the compiled back end, "
            "but no two runs are alike, and going back stops only at checkpoints."
        ),
        *(1, 64),
        fixed=True,
    )
    backend: str = _setting(
        "auto",
        mark("Back end"),
        mark("Both take the same steps. NumPy needs no compiling; compiled is far faster."),
        choices={"auto": mark("Automatic"), "numpy": "NumPy", "compiled": mark("Compiled")},
        fixed=True,
    )

    def __post_init__(self) -> None:
        for name in DECLARATIONS:
            object.__setattr__(self, name, checked(name, getattr(self, name)))

    def differences(self, other: "Settings") -> list[str]:
        return [name for name in DECLARATIONS if getattr(self, name) != getattr(other, name)]

    def shown(self, name: str) -> str:
        """A setting's value as a user reads it."""
        value = getattr(self, name)
        if isinstance(value, bool):
            return tr("yes") if value else tr("no")
        if isinstance(value, str):
            return tr(DECLARATIONS[name].choices[value])
        return f"{value:g}" if isinstance(value, float) else str(value)


DECLARATIONS: dict[str, Declaration] = {f.name: f.metadata["is"] for f in fields(Settings)}
TYPES: dict[str, type] = {f.name: type(f.default) for f in fields(Settings)}


def checked(name: str, value: Any) -> Any:
    """The value as its declared type, if the setting can take it."""
    if name not in DECLARATIONS:
        message = tr("There is no setting “{name}”. The settings are: {names}.")
        raise UserError(message.format(name=name, names=", ".join(DECLARATIONS)))
    declared = DECLARATIONS[name]
    kind = TYPES[name]
    label = tr(declared.label)
    if kind in (str, bool):
        allowed: list[Any] = [*declared.choices] or [True, False]
        if value not in allowed:
            message = tr("{label} cannot be “{value}”. Choose one of: {choices}.")
            choices = ", ".join(map(str, allowed))
            raise UserError(message.format(label=label, value=value, choices=choices))
    else:
        numeric = isinstance(value, numbers.Integral if kind is int else numbers.Real)
        if not (numeric and declared.low <= value <= declared.high):
            message = (
                tr("{label} cannot be “{value}”. Use a whole number from {low} to {high}.")
                if kind is int
                else tr("{label} cannot be “{value}”. Use a number from {low} to {high}.")
            )
            low, high = (
                f"{bound:f}".rstrip("0").rstrip(".") for bound in (declared.low, declared.high)
            )
            value = f"{value:g}" if isinstance(value, float) else value
            raise UserError(message.format(label=label, value=value, low=low, high=high))
    return kind(value)


def flag(name: str) -> str:
    """A setting or a reading option as the commands spell it."""
    return "--" + name.replace("_", "-")
