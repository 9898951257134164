"""Reading a text for a run that has not been started. This is slow, so it is for a job."""

from dataclasses import replace

from engine.base.errors import UserError
from engine.base.progress import Progress, part
from engine.formats.opening import is_not_text
from engine.models import defaults
from engine.text import ColumnNeeded, ReadResult
from engine.text.gathering import gather
from engine.text.sources import build_corpus
from w2v_gui.state.items import OpenText, Source, speed_for


def read_draft(source: Source, progress: Progress) -> OpenText:
    """A refusal is kept with the draft, since another option may mend it."""
    gathered = source.gathered
    read: ReadResult | None = None
    problem = ""
    columns: tuple[str, ...] = ()
    try:
        if gathered is None:
            gathered = gather(source.files, source.reading, part(progress, 0, 2), is_not_text)
        read = build_corpus(gathered, source.reading, part(progress, 1, 2))
        defaults.check_trainable(read.corpus, defaults.choose(read.corpus, **source.wanted))
    except UserError as error:
        problem = str(error)
        columns = error.columns if isinstance(error, ColumnNeeded) else ()
    source = replace(source, gathered=gathered, read=read)
    if read and not source.example:
        source = replace(source, speed=speed_for(read.corpus))
    if gathered and source.files:
        source = replace(source, name=gathered.name)
    return OpenText(source, problem, columns)
