"""A command for each question: its flags make a request, and its answer is printed."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Container
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from engine.base.i18n import tr
from engine.cli.command import Command
from engine.cli.inputs import add_vectors_file, opened_with_notices, vector_inputs
from engine.cli.terminal import notify, print_table, progress_bar
from engine.flags import add_reading_flags, add_run_flags, wanted_reading, wanted_settings
from engine.formats.opening import Inputs, Opened
from engine.formats.word_lists import words_or_file
from engine.models.settings import flag
from engine.questions import ask_with_halves
from engine.questions.request import Kind, Needs, Request
from engine.study.study import Study

_AXIS = ("start", "end")  # the fields that --axis fills


def command_for(question: type[Request]) -> Command:
    return Command(
        question.key, question.summary, partial(_declare, question), partial(_run, question)
    )


def _takes_settings(question: type[Request]) -> bool:
    return any(each.kind is Kind.SETTINGS for each in question.arguments().values())


def _has_optional_axis(question: type[Request]) -> bool:
    declared = question.arguments().get(_AXIS[0])
    return declared is not None and not declared.positional


def _declare(question: type[Request], parser: ArgumentParser) -> None:
    if question.needs is Needs.VECTORS:
        add_vectors_file(parser)
    elif question.needs is Needs.RUN:
        parser.add_argument("files", type=Path, nargs=1, metavar="RUN", help=tr("a saved study"))
    else:
        count = "+" if question.several_files else 1
        help = tr("a text, or a saved study")
        parser.add_argument("files", type=Path, nargs=count, metavar="FILE", help=help)

    usual = question()
    for name, declared in question.arguments().items():
        if declared.kind is Kind.SETTINGS or (name in _AXIS and not declared.positional):
            continue
        options = {"help": tr(declared.help), **declared.options}
        if declared.positional:
            parser.add_argument(name, **options)
            continue
        if getattr(usual, name) is False:
            options["action"] = "store_true"
        parser.add_argument(declared.flag or flag(name), dest=name, default=None, **options)
    if _has_optional_axis(question):
        help = tr("words with commas, or a file of words")
        parser.add_argument(
            "--axis", nargs=2, default=(None, None), metavar=("FROM", "TO"), help=help
        )
    parser.add_argument("--json", action="store_true", help=tr("print the whole answer as JSON"))

    if _takes_settings(question):
        add_run_flags(parser)
    elif question.needs not in (Needs.VECTORS, Needs.RUN):
        add_reading_flags(parser)


def _run(question: type[Request], arguments: Namespace) -> int:
    settings = wanted_settings(arguments) if _takes_settings(question) else {}
    if _has_optional_axis(question):
        arguments.start, arguments.end = arguments.axis
    if "other" in question.arguments() and len(arguments.files) == 2 and not arguments.by:
        arguments.other = arguments.other or arguments.files.pop()  # `w2v shift TEXT TEXT`
    opened = _open(question.needs, arguments)
    request = _request(question, arguments, settings, opened.study)
    with progress_bar(tr(question.activity)) as progress:
        answer = ask_with_halves(opened.study, request, progress)
    notify(list(dict.fromkeys([*answer.notices, answer.verdict, answer.method])))
    if arguments.json:
        whole = replace(answer, notices=(*opened.notices, *answer.notices))
        print(json.dumps(whole.to_dict(), ensure_ascii=False))
    else:
        print_table(answer.table, question.header)
    return 0


def _open(needs: Needs, arguments: Namespace) -> Opened:
    if needs is Needs.VECTORS:
        return opened_with_notices(
            partial(vector_inputs(arguments).open_vectors, limit=arguments.limit)
        )
    if needs is Needs.RUN:
        return opened_with_notices(Inputs.of(arguments.files).open_run)
    inputs = Inputs.of(arguments.files, wanted_reading(arguments))
    if needs is Needs.ANYTHING and inputs.found:
        return opened_with_notices(inputs.open_vectors)
    return opened_with_notices(inputs.open_text)


def _request(
    question: type[Request], arguments: Namespace, settings: dict[str, Any], study: Study
) -> Request:
    values: dict[str, Any] = {}
    for name, declared in question.arguments().items():
        value: Any = settings if declared.kind is Kind.SETTINGS else getattr(arguments, name)
        if declared.kind is Kind.WORDS and isinstance(value, list):
            value = "\n".join(value)
        elif declared.kind is Kind.WORDS and value:
            value = words_or_file(value, _known_words(question, study))
        if value is not None:
            values[name] = value
    return question(**values)


def _known_words(question: type[Request], study: Study) -> Container[str]:
    return study.corpus.words if question.needs is Needs.TEXT_AND_VECTORS else study.vectors
