"""What to tell the user of a run: how it was set up, and where it may disappoint."""

from engine.corpus import Corpus
from engine.i18n import tr
from engine.losses import smoothing_span, starting_loss
from engine.query import median_cosine
from engine.sampling import keep_probability
from engine.settings import Settings
from engine.text import ReadResult
from engine.trainer import Trainer

# Seconds that a softmax step takes per number in U, roughly, once U has outgrown the cache.
_SOFTMAX_COST = {"compiled": 0.6e-9, "numpy": 6e-9}
_LONG = 1800  # seconds
_COLLAPSED = 0.9  # median cosine


def on(trainer: Trainer) -> list[str]:
    if trainer.finished:
        return _after_training(trainer)
    return _before_training(trainer.corpus, trainer.settings)


def _before_training(corpus: Corpus, settings: Settings) -> list[str]:
    advice = []
    if settings.start_v == settings.start_u == "zero":
        advice.append(
            tr("V and U both start at zero, so every gradient is zero and nothing will learn.")
        )
    if settings.softmax:
        counts = corpus.counts[: corpus.vocabulary_size(settings.min_count)]
        steps = settings.epochs * float(counts @ keep_probability(counts, settings.subsample))
        seconds = steps * len(counts) * settings.dim * _SOFTMAX_COST[settings.backend]
        if seconds > _LONG:
            message = tr(
                "Softmax scores all {words:,} words at every step, and would take roughly "
                "{hours:,.1f} hours here. Negative sampling is far quicker."
            )
            advice.append(message.format(words=len(counts), hours=seconds / 3600))
    return advice


def _after_training(trainer: Trainer) -> list[str]:
    advice = []
    loss = trainer.log.recent(trainer.cursor, len(trainer.corpus))
    if loss is not None and loss > 1.05 * starting_loss(trainer.settings, trainer.size):
        advice.append(tr("The loss ended higher than it began. Lower the learning rate."))
    if trainer.size >= 50 and trainer.settings.dim > 2:
        cosine = median_cosine(trainer.V)
        if cosine > _COLLAPSED:
            message = tr(
                "The vectors have collapsed: they nearly all point one way (median cosine "
                "{cosine:.2f}), so their neighbours mean little. Train for more epochs."
            )
            advice.append(message.format(cosine=cosine))
    return advice


def understood(result: ReadResult) -> str:
    """How a text was read, so that a wrong guess can be seen."""
    text = tr("Read as {encodings}: {sentences:,} sentences.")
    parts = [
        text.format(encodings=", ".join(result.encodings), sentences=len(result.corpus.starts) - 1)
    ]
    if len(result.files) > 1:
        parts.append(tr("Files: {count:,}.").format(count=len(result.files)))
    if result.column is not None:
        parts.append(tr("The text is the column “{column}”.").format(column=result.column))
    if result.lines_end_sentences is not None:
        ends = result.lines_end_sentences
        parts.append(
            tr("Each line ends a sentence.") if ends else tr("Sentences run over line ends.")
        )
    return " ".join([*parts, *result.notices])


def summary(corpus: Corpus, settings: Settings) -> str:
    """What was chosen, in a line."""
    message = tr(
        "{tokens:,} words, {size:,} in the vocabulary (minimum count {min_count}). "
        "{objective}, d = {dim}, epochs: {epochs}, α = {rate:g}, threads: {threads}."
    )
    values = vars(settings) | {"objective": settings.shown("objective")}
    size = corpus.vocabulary_size(settings.min_count)
    return message.format(tokens=len(corpus), size=size, **values)


def outcome(trainer: Trainer) -> str:
    """What training has cost and reached so far, in a line."""
    message = tr("{steps:,} steps in {seconds:,.1f} s, {speed:,.0f} words a second.")
    speed = trainer.cursor / trainer.seconds if trainer.seconds else 0
    text = message.format(steps=trainer.steps, seconds=trainer.seconds, speed=speed)
    loss = trainer.log.recent(trainer.cursor, smoothing_span(len(trainer.corpus), trainer.end))
    return text if loss is None else f"{text} " + tr("Loss per pair: {loss:.4f}.").format(loss=loss)
