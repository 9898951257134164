"""A study at one moment. It never changes, so a job can ask questions of it or save it."""

from dataclasses import dataclass, field

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.study.notebook import Notebook
from engine.text.corpus import Corpus
from engine.training import advice
from engine.training.history import Snapshot
from engine.vectors.table import WordVectors


@dataclass(frozen=True, eq=False)
class Study:
    """All that a user has made: the runs with their texts, opened vectors, and the notebook."""

    run: Snapshot | None = None
    kept: Snapshot | None = None  # a run that is set aside for comparison
    opened: WordVectors | None = None  # vectors from a file; questions go to these before the run's
    text: Corpus | None = None  # a text that has no run
    notebook: Notebook = field(default_factory=Notebook)

    @property
    def corpus(self) -> Corpus:
        return self.the_run().corpus if self.text is None else self.text

    @property
    def vectors(self) -> WordVectors:
        return self.the_run().vectors if self.opened is None else self.opened

    def the_run(self) -> Snapshot:
        """The run, or a `UserError` that says why there is none."""
        if self.run:
            return self.run
        if self.text is None:
            raise UserError(needs_a_run())
        message = tr("{name} is text, not a saved run. Train on it first.")
        raise UserError(message.format(name=self.text.name))

    def notices_on_vectors(self) -> list[str]:
        """Reasons not to take the vectors for those of a finished run."""
        return advice.on_moment(self.the_run()) if self.opened is None else []


def needs_a_run() -> str:
    return tr("This needs a run, with its text. The open file holds vectors only.")
