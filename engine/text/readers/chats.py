"""Chats saved as dated lines, by WhatsApp, IRC clients, QQ and the like: a document a message."""

import re

from engine.base.i18n import mark
from engine.text.readers.reader import Contents, File, Reader

_DATE = r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?"
_CLOCK = r"(?:[上下]午 ?)?\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[APap]\.? ?[Mm]\.?)?"
_DATED = re.compile(
    rf"\u200e?\[?(?P<time>{_DATE}(?:,?\s|T){_CLOCK}|(?<=\[){_CLOCK}(?=\]))\]?"
    r"(?:\s[-–])?[^\S\t]+(?P<rest>.*)"
)
_SAID = re.compile(r"<[@+]?([^<>]{1,40})> (.*)|([^:：\t]{1,60}?)(?::(?:\s|$)|：)(.*)")
_NOT_SAID = re.compile(r"\u200e.*|<[^<>]{1,60}>|\[[^\[\]]{1,6}\]")  # such as <Media omitted>
_SAMPLE = 200  # lines


def _knows(file: File) -> bool:
    lines = [line for line in file.head.split("\n", _SAMPLE)[:_SAMPLE] if line.strip()]
    dated = [found["rest"] for line in lines if (found := _DATED.match(line))]
    begins = any(map(_DATED.match, lines[:6])) and 5 * len(dated) >= len(lines)
    return begins and (_has_senders_inline(dated) or _has_senders_above(dated, len(lines)))


def _has_senders_inline(dated: list[str]) -> bool:
    return 2 * sum(bool(_SAID.match(rest)) for rest in dated) >= len(dated)


def _has_senders_above(dated: list[str], lines: int) -> bool:
    """The date and the sender on one line, and the message on the next."""
    return 2 * len(dated) <= lines and all(
        len(rest) <= 60 and len(rest.split()) <= 4 for rest in dated
    )


def _read(file: File) -> Contents:
    lines = file.text.split("\n")
    inline = _has_senders_inline(
        [m["rest"] for line in lines[:_SAMPLE] if (m := _DATED.match(line))]
    )
    messages: list[tuple[str, str, list[str]]] = [("", "", [])]
    for number, line in enumerate(lines):
        if number % 4096 == 0:
            file.progress(number / len(lines))
        if not (dated := _DATED.match(line)):
            messages[-1][2].append(line)
        elif not inline:
            messages.append((dated["time"], dated["rest"], []))
        elif said := _SAID.match(dated["rest"]):
            messages.append((dated["time"], said[1] or said[3], [said[2] or said[4] or ""]))
        else:  # the program's own notice
            messages.append((dated["time"], "", []))
    contents = Contents()
    for time, sender, said_lines in messages:
        text = "\n".join(line for line in said_lines if not _NOT_SAID.fullmatch(line.strip(" ")))
        if sender:
            contents.add(text, f"{sender}, {time}", [("time", time), ("sender", sender)])
    return contents


CHAT = Reader(mark("a chat"), _knows, _read)
