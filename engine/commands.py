"""What each `w2v` command does. Each returns its exit status."""

from argparse import Namespace

from threadpoolctl import threadpool_limits

from engine import advice, defaults, query
from engine.check import RUNS_YOUR_CODE, check_file
from engine.errors import UserError
from engine.evaluation import evaluate as score
from engine.expression import Term
from engine.flags import flag, wanted_reading, wanted_settings
from engine.formats.atomic import check_output
from engine.formats.reading import input_paths
from engine.formats.run_file import is_run_name, write_run
from engine.formats.writing import SpacesInWords, format_for, output_paths, write_vectors
from engine.history import Snapshot
from engine.i18n import tr
from engine.opening import Opened, kind_of, open_files, open_vectors
from engine.terminal import deferred_interrupt, notify, progress_bar, train_until
from engine.text import ReadResult
from engine.trainer import Trainer
from engine.vectors import Vectors

INTERRUPTED = 130


def train(arguments: Namespace) -> int:
    output, wanted = arguments.output, wanted_settings(arguments)
    format = None if is_run_name(output) else format_for(output, also=".w2v")
    for path in [output, *(output_paths(output, format)[1:] if format else [])]:
        check_output(path, arguments.files)
    if kind_of(arguments.files, wanted_reading(arguments)).is_vectors:
        message = tr("{name} holds vectors, not text. Training needs a text or a saved run.")
        raise UserError(message.format(name=arguments.files[0].name))
    opened = _open(arguments)
    if isinstance(opened, ReadResult):
        trainer = Trainer(opened.corpus, defaults.choose(opened.corpus, **wanted), budget=0)
        notify([advice.understood(opened)])
    else:
        assert isinstance(opened, Snapshot)
        trainer = _resume(opened, wanted)
    notify([advice.summary(trainer.corpus, trainer.settings)])
    if not trainer.finished:
        notify(advice.on(trainer))
    # BLAS threads only get in the way of steps this small.
    with deferred_interrupt() as interrupted, threadpool_limits(1):
        train_until(trainer, interrupted)
        if format:
            write_vectors(trainer.vectors(trainer.theta), output, format)
        else:
            write_run(trainer.snapshot(), output)
    notify([advice.outcome(trainer), *(advice.on(trainer) if trainer.finished else [])])
    if trainer.finished:
        return 0
    message = tr("Stopped at {share:.0%} of the run. {path} holds what there is.")
    notify([message.format(share=trainer.cursor / trainer.end, path=output)])
    return INTERRUPTED


def _resume(run: Snapshot, wanted: dict) -> Trainer:
    trainer = Trainer.resume(run, budget=0)
    if refused := [name for name in wanted if name not in ("epochs", "rate") or not run.finished]:
        message = tr(
            "A saved run keeps its settings, so {flag} cannot be used. Leave it out. "
            "A finished run takes --epochs and --rate, to train on."
        )
        raise UserError(message.format(flag=flag(refused[0])))
    if wanted:
        last = run.settings
        trainer.extend(wanted.get("epochs", last.epochs), wanted.get("rate", last.rate))
    return trainer


def vocab(arguments: Namespace) -> int:
    wanted, opened = wanted_settings(arguments), _open(arguments)
    if isinstance(opened, ReadResult):
        corpus = opened.corpus
        settings = defaults.choose(corpus, **wanted)
        defaults.check_vocabulary(corpus, settings.min_count, fewest=1)
        notify([advice.understood(opened)])
        size = corpus.vocabulary_size(settings.min_count)
        words, counts = corpus.words[:size], corpus.counts[:size].tolist()
    else:
        vectors = opened if isinstance(opened, Vectors) else opened.vectors
        words, counts = vectors.words, None if vectors.counts is None else vectors.counts.tolist()
    lines = words if counts is None else map("{}\t{}".format, words, counts)
    print("\n".join(lines))
    return 0


def similar(arguments: Namespace) -> int:
    vectors, words = _vectors(arguments), arguments.words
    typed = " ".join(words)
    if (" + " in typed or " - " in typed) and not arguments.minus:
        answer = query.ask(vectors, typed, top=arguments.top)
    else:
        terms = [Term(1, word) for word in words] + [Term(-1, word) for word in arguments.minus]
        answer = query.answer(vectors, terms, top=arguments.top)
    notify(answer.notes)
    for word, cosine in zip(answer.words, answer.cosines, strict=True):
        print(f"{word}\t{cosine:.6f}")
    return 0


def evaluate(arguments: Namespace) -> int:
    vectors = _vectors(arguments)
    with progress_bar(tr("Scoring")) as progress:
        result = score(vectors, arguments.set, progress)
    notify(result.notices)
    print(f"section\t{'spearman' if result.kind == 'pairs' else 'accuracy'}\tcovered\titems")
    for part in (*result.sections, result.total):
        name = "total" if part is result.total else part.name
        value = "" if part.value is None else f"{part.value:.4f}"
        print(f"{name}\t{value}\t{part.covered}\t{part.items}")
    return 0


def convert(arguments: Namespace) -> int:
    source, output = arguments.file, arguments.output
    format = arguments.to or format_for(output)
    for path in [output, *output_paths(output, format)[1:]]:
        check_output(path, input_paths(source, arguments.words_file))
    vectors = _vectors(arguments)
    try:
        with progress_bar(tr("Saving")) as progress:
            underscores = arguments.underscores
            paths = write_vectors(
                vectors, output, format, underscores=underscores, progress=progress
            )
    except SpacesInWords as error:
        raise UserError(f"{error} " + tr("To do that, add --underscores.")) from error
    message = tr("Wrote {count:,} vectors to {names}.")
    notify([message.format(count=len(vectors), names=", ".join(map(str, paths)))])
    return 0


def check(arguments: Namespace) -> int:
    notify([tr(RUNS_YOUR_CODE)])
    report = check_file(arguments.file)
    print(report.text())
    return 0 if report.ok else 1


def _open(arguments: Namespace) -> Opened:
    with progress_bar(tr("Reading")) as progress:
        opened = open_files(arguments.files, wanted_reading(arguments), progress)
    if isinstance(opened, Vectors):
        notify(opened.notices)
    return opened


def _vectors(arguments: Namespace) -> Vectors:
    with progress_bar(tr("Reading")) as progress:
        vectors = open_vectors(arguments.file, progress, arguments.limit, arguments.words_file)
    notify(vectors.notices)
    return vectors
