"""Chats saved as dated lines, by WhatsApp, IRC clients, QQ and the like: a document a message."""

import re
from typing import NamedTuple

from engine.base.i18n import mark
from engine.text.readers.reader import PROGRESS_EVERY, Contents, File, Reader

_DATE = r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?"
_CLOCK = r"(?:[上下]午 ?)?\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[APap]\.? ?[Mm]\.?)?"
_DATED = re.compile(
    rf"\u200e?\[?(?P<time>{_DATE}(?:,?\s|T){_CLOCK}|(?<=\[){_CLOCK}(?=\]))\]?"
    r"(?:\s[-–])?[^\S\t]+(?P<rest>.*)"
)
# "<nick> text" as in IRC, or "sender: text".
_SENDER_AND_TEXT = re.compile(r"<[@+]?([^<>]{1,40})> (.*)|([^:：\t]{1,60}?)(?::(?:\s|$)|：)(.*)")
_PLACEHOLDER = re.compile(r"\u200e.*|<[^<>]{1,60}>|\[[^\[\]]{1,6}\]")  # such as <Media omitted>
_SAMPLE_LINES = 200
_OPENING_LINES = 6  # among which the first date must come


class _Message(NamedTuple):
    time: str
    sender: str  # empty for what nobody wrote
    lines: list[str]


def _knows(file: File) -> bool:
    sample = file.head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = [line for line in sample if line.strip()]
    if not any(map(_DATED.match, lines[:_OPENING_LINES])):
        return False
    dated = _after_dates(lines)
    if len(dated) < len(lines) / 5:
        return False
    return _has_senders_inline(dated) or _has_senders_above(dated, len(lines))


def _after_dates(lines: list[str]) -> list[str]:
    """What follows the date, on each line that has one."""
    matches = map(_DATED.match, lines)
    return [found["rest"] for found in matches if found]


def _has_senders_inline(dated: list[str]) -> bool:
    """Whether the date, the sender and the message mostly share a line."""
    with_sender = sum(bool(_SENDER_AND_TEXT.match(rest)) for rest in dated)
    return with_sender >= len(dated) / 2


def _has_senders_above(dated: list[str], lines: int) -> bool:
    """Whether the date and the sender are on one line, and the message on the next."""
    return len(dated) <= lines / 2 and all(map(_could_be_name, dated))


def _could_be_name(text: str) -> bool:
    return len(text) <= 60 and len(text.split()) <= 4


def _read(file: File) -> Contents:
    contents = Contents()
    for time, sender, lines in _messages(file):
        if sender:
            written = [line for line in lines if not _PLACEHOLDER.fullmatch(line.strip(" "))]
            fields = [("time", time), ("sender", sender)]
            contents.add("\n".join(written), f"{sender}, {time}", fields)
    return contents


def _messages(file: File) -> list[_Message]:
    """The file's messages. A line with no date goes on with the message before it."""
    lines = file.text.split("\n")
    inline = _has_senders_inline(_after_dates(lines[:_SAMPLE_LINES]))
    messages = [_Message("", "", [])]  # for any lines before the first date
    for number, line in enumerate(lines):
        if number % PROGRESS_EVERY == 0:
            file.progress(number / len(lines))
        dated = _DATED.match(line)
        if not dated:
            messages[-1].lines.append(line)
        elif not inline:
            messages.append(_Message(dated["time"], dated["rest"], []))
        elif said := _SENDER_AND_TEXT.match(dated["rest"]):
            nick, irc_text, sender, text = said.groups("")
            messages.append(_Message(dated["time"], nick or sender, [irc_text or text]))
        else:  # the chat program's own notice
            messages.append(_Message(dated["time"], "", []))
    return messages


CHAT = Reader(mark("a chat"), _knows, _read)
