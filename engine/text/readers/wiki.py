"""WikiExtractor's output: articles in <doc> tags, which together are not valid XML."""

import html
import re

from engine.text.readers.reader import Contents, File, Reader

_ARTICLE = re.compile(r"<doc\b((?:[^>\"]|\"[^\"\n]*\")*)>(.*?)(?:</doc>|\Z)", re.DOTALL)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*>")


def _read(file: File) -> Contents:
    contents = Contents()
    text = file.text
    for article in _ARTICLE.finditer(text):
        file.progress(article.start() / len(text))
        attributes, tagged = article.groups()
        fields = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(attributes)}
        title = fields.pop("title", file.name)
        body = html.unescape(_TAG.sub("", tagged)).strip()
        contents.add(body.removeprefix(title + "\n"), title, fields.items())
    return contents


WIKI = Reader("WikiExtractor", lambda file: re.match(r"\s*<doc\s+\w+=", file.head), _read)
