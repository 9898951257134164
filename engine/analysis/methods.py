"""A paragraph that lets a reader repeat a run."""

import shlex
from dataclasses import asdict, fields, replace
from itertools import pairwise
from typing import Any

from engine.base.i18n import Count, tr
from engine.base.release import VERSION
from engine.models.registry import applicable
from engine.models.settings import DECLARATIONS, Settings, flag
from engine.text.dealing import by_documents
from engine.text.options import Reading
from engine.training.history import Snapshot
from engine.training.repeats import SEED_STRIDE


def methods(run: Snapshot) -> str:
    sentences = [_text(run), _reading(run), *_training(run), _repeats(run), _recipe(run)]
    return " ".join(filter(None, sentences))


def _text(run: Snapshot) -> str:
    corpus = run.corpus
    texts = "; ".join(f"{origin.name}, SHA-256 {origin.sha256}" for origin in corpus.origins)
    text = tr(
        "Word vectors were trained with w2v-gui {version} on {words:word|words} in "
        "{documents:document|documents} ({texts}), with a vocabulary of {size:,}."
    )
    return text.format(
        version=VERSION,
        words=Count(len(corpus)),
        documents=Count(len(corpus.passages.firsts) - 1),
        texts=texts or tr("{name}, whose checksum was not kept").format(name=corpus.name),
        size=run.model.size,
    )


def _reading(run: Snapshot) -> str:
    if not (reading := run.corpus.reading):
        return tr("How the text was read was not kept.")
    said = []
    for option in fields(Reading):
        value = run.corpus.terms if option.name == "phrases" else getattr(reading, option.name)
        if value not in (None, ()):
            value = "; ".join(value) if isinstance(value, tuple) else value
            value = (tr("yes") if value else tr("no")) if isinstance(value, bool) else value
            said.append(f"{tr(option.metadata['label'])}: {value}")
    return tr("It was read with these options: {options}.").format(options=", ".join(said))


def _named(settings: Settings, names: list[str]) -> str:
    return ", ".join(f"{tr(DECLARATIONS[name].label)}: {settings.shown(name)}" for name in names)


def _training(run: Snapshot) -> list[str]:
    stretches = run.schedule.before(run.now.cursor)
    first = stretches[0].settings
    names = [name for name in applicable(first) if DECLARATIONS[name].in_form]
    said = [tr("The settings were: {settings}.").format(settings=_named(first, names))]
    for before, stretch in pairwise(stretches):
        changed = stretch.settings.differences(before.settings)
        if stretch.ramp_begin == stretch.begin:
            changed = list(dict.fromkeys(["epochs", "rate", *changed]))
        text = tr("After epoch {epoch:.6g} it went on with: {settings}.")
        epoch = stretch.begin / run.schedule.epoch_length
        said.append(text.format(epoch=epoch, settings=_named(stretch.settings, changed)))
    if not run.finished:
        said.append(
            tr("It was stopped after {steps:step|steps}.").format(steps=Count(run.now.steps))
        )
    if first.threads > 1:
        said.append(tr("It ran on several threads, so another run will differ slightly."))
    return said


def _repeats(run: Snapshot) -> str:
    if not run.repeats:
        return ""
    seed = run.schedule.settings(0).seed
    count = run.repeats_in_all[0]
    seeds = ", ".join(str((seed + number * SEED_STRIDE) % 2**31) for number in range(count))
    text = tr(
        "The vectors are the mean of {count} runs (seeds {seeds}), each rotated onto the first. "
        "Intervals are 90% jackknife intervals for another such mean."
    )
    if not run.repeats.resample:
        drawn = tr("They cover the seed alone.")
    elif by_documents(run.corpus):
        drawn = tr("Each run after the first drew the documents anew, with replacement.")
    else:
        drawn = tr("Each run after the first drew the passages anew, with replacement.")
    return f"{text.format(count=count, seeds=seeds)} {drawn}"


def _recipe(run: Snapshot) -> str:
    """A command or, where the run did what no command can, a line of Python."""
    corpus = run.corpus
    stretches = run.schedule.before(run.now.cursor)
    count, resample = run.repeats_in_all
    first = replace(stretches[0].settings, repeats=count, resample=resample)
    options = {name: getattr(first, name) for name in applicable(first)}
    read = asdict(corpus.reading or Reading())
    options |= {name: value for name, value in read.items() if value not in (None, ())}
    files = [origin.name for origin in corpus.origins] or [corpus.name]
    if len(stretches) == 1 and run.finished:
        listed = isinstance(options.get("phrases"), tuple)
        words = ["w2v", "train", *files, "-o", "run.w2v"]
        for name, value in (options | {"phrases": "phrases.txt"} if listed else options).items():
            words += _flags(name, value)
        text = (
            tr("With those phrases on the lines of phrases.txt, this repeats it: {recipe}")
            if listed
            else tr("This repeats it: {recipe}")
        )
        return text.format(recipe=shlex.join(words))
    calls = [f"engine.train({files!r}, steps=0, {_keywords(options)})"]
    for before, stretch in pairwise(stretches):
        if stretch.ramp_begin == stretch.begin:
            calls.append(f"train_on({stretch.settings.epochs}, {stretch.settings.rate})")
            changed = [
                n
                for n in stretch.settings.differences(before.settings)
                if n not in ("epochs", "rate")
            ]
        else:
            changed = stretch.settings.differences(before.settings)
        if changed:
            changes = _keywords({name: getattr(stretch.settings, name) for name in changed})
            calls += [f"seek({run.schedule.steps_before(stretch.begin)})", f"fork({changes})"]
    calls.append("train()" if run.finished else f"seek({run.now.steps})")
    return tr("This repeats it, in Python: {recipe}").format(recipe=".".join(calls))


def _keywords(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def _flags(name: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    values = (
        value if name == "where" else [" ".join(value) if isinstance(value, tuple) else str(value)]
    )
    return [
        word
        for each in values
        for word in ([f"{flag(name)}={each}"] if each[:1] == "-" else [flag(name), each])
    ]
