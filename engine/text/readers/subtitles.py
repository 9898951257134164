"""SRT and WebVTT subtitles: what is said, with cues joined until their sentence ends."""

import html
import re
from typing import NamedTuple

from engine.base.i18n import mark
from engine.base.libraries import library
from engine.text.readers.reader import Contents, File, Reader

_START = re.compile(r"\s*(?:WEBVTT\b|(?:\d+\s*\n)?\s*\d+:\d\d:\d\d[,.]\d+ *--> *\d)")
_VOICE = re.compile(r"<v(?:\.\S+)? ([^>]+)>")
_TAG = re.compile(r"</?[\w:.]+(?: [^<>]*)?>")
_SPEAKER = re.compile(r"([^\W\d][^:：\n,!?]{0,30})[:：]\s")
_FINISHED = re.compile(r"[.!?。！？…]\W*$")
_MOST_CUES = 8  # in one sentence
_UNSEEN_MILLISECONDS = 50  # a shorter cue is only the change from one caption to the next


class _Cue(NamedTuple):
    start: int  # milliseconds
    speaker: str
    text: str


def _read(file: File) -> Contents:
    contents = Contents(lines_end=False)
    for sentence in _sentences(_with_speakers_from_text(_cues(file))):
        first = sentence[0]
        time = _clock_time(first.start)
        text = "\n".join([cue.text for cue in sentence])
        contents.add(text, f"{file.name} {time}", [("time", time), ("sender", first.speaker)])
    return contents


def _cues(file: File) -> list[_Cue]:
    """The cues that say something new, without their tags."""
    format = "vtt" if file.head.lstrip().startswith("WEBVTT") else "srt"
    events = library("pysubs2").SSAFile.from_string(file.text, format_=format, keep_html_tags=True)
    cues = []
    last_line = ""
    for event in events:
        # What follows a blank line is a note, or the next cue's name.
        tagged = event.plaintext.partition("\n\n")[0]
        voice = _VOICE.search(tagged)
        speaker = voice[1] if voice else ""
        lines = html.unescape(_TAG.sub("", tagged)).strip().split("\n")

        # Rolling captions show each line twice.
        may_roll = len(lines) > 1 or event.duration < _UNSEEN_MILLISECONDS
        new_lines = lines[1:] if may_roll and lines[0] == last_line else lines
        last_line = lines[-1]
        text = "\n".join(new_lines).strip()
        if text:
            cues.append(_Cue(event.start, speaker, text))
    return cues


def _with_speakers_from_text(cues: list[_Cue]) -> list[_Cue]:
    """The cues, with a leading "Name:" taken as the speaker if most of them have one."""
    names = [_SPEAKER.match(cue.text) for cue in cues]
    if sum(map(bool, names)) <= len(cues) / 2:
        return cues
    return [
        _Cue(cue.start, name[1], cue.text[name.end() :]) if name else cue
        for cue, name in zip(cues, names, strict=True)
    ]


def _sentences(cues: list[_Cue]) -> list[list[_Cue]]:
    """The cues grouped into sentences. Without punctuation to go by, each stands alone."""
    finished = sum(bool(_FINISHED.search(cue.text)) for cue in cues)
    punctuated = finished > len(cues) / 10
    sentences: list[list[_Cue]] = []
    for cue in cues:
        if punctuated and sentences and _continues(sentences[-1], cue):
            sentences[-1].append(cue)
        else:
            sentences.append([cue])
    return sentences


def _continues(sentence: list[_Cue], cue: _Cue) -> bool:
    same_speaker = cue.speaker in (sentence[0].speaker, "")
    return same_speaker and len(sentence) < _MOST_CUES and not _FINISHED.search(sentence[-1].text)


def _clock_time(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}"


SUBTITLES = Reader(mark("subtitles"), lambda file: _START.match(file.head), _read)
