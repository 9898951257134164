"""SRT and WebVTT subtitles: what is said, with cues joined until their sentence ends."""

import html
import re

from engine.base.i18n import mark
from engine.base.libraries import library
from engine.text.readers.reader import Contents, File, Reader

_START = re.compile(r"\s*(?:WEBVTT\b|(?:\d+\s*\n)?\s*\d+:\d\d:\d\d[,.]\d+ *--> *\d)")
_VOICE = re.compile(r"<v(?:\.\S+)? ([^>]+)>")
_NAMED = re.compile(r"([^\W\d][^:：\n,!?]{0,30})[:：]\s")
_FINISHED = re.compile(r"[.!?。！？…]\W*$")
_MOST_CUES = 8  # in one sentence


def _read(file: File) -> Contents:
    form = "vtt" if file.head.lstrip().startswith("WEBVTT") else "srt"
    parsed = library("pysubs2").SSAFile.from_string(file.text, format_=form, keep_html_tags=True)
    cues = []
    shown = ""
    for cue in parsed:
        text = cue.plaintext.partition("\n\n")[0]  # what follows is a note, or the next cue's name
        voice = _VOICE.search(text)
        lines = html.unescape(re.sub(r"</?[\w:.]+(?: [^<>]*)?>", "", text)).strip().split("\n")
        # Rolling captions show each line twice.
        fresh = lines[1:] if lines[0] == shown and (len(lines) > 1 or cue.duration < 50) else lines
        shown = lines[-1]
        if said := "\n".join(fresh).strip():
            cues.append((cue.start, voice[1] if voice else "", said))
    if 2 * sum(bool(_NAMED.match(said)) for _, _, said in cues) > len(cues):
        cues = [
            (start, m[1], said[m.end() :]) if (m := _NAMED.match(said)) else (start, who, said)
            for start, who, said in cues
        ]
    punctuated = 10 * sum(bool(_FINISHED.search(said)) for _, _, said in cues) > len(cues)
    sentences: list[tuple[int, str, list[str]]] = []
    for start, who, said in cues:
        _, speaker, open_one = sentences[-1] if sentences else (0, "", ["."])
        if (
            punctuated
            and who in (speaker, "")
            and len(open_one) < _MOST_CUES
            and not _FINISHED.search(open_one[-1])
        ):
            open_one.append(said)
        else:
            sentences.append((start, who, [said]))
    contents = Contents(lines_end=False)
    for start, who, parts in sentences:
        time = f"{start // 3_600_000}:{start // 60_000 % 60:02}:{start // 1000 % 60:02}"
        contents.add("\n".join(parts), f"{file.name} {time}", [("time", time), ("sender", who)])
    return contents


SUBTITLES = Reader(mark("subtitles"), lambda file: _START.match(file.head), _read)
