"""Pages to print or to hand in. Whatever is put into one stays text."""

from collections.abc import Iterable
from html import escape

from engine.base.i18n import language

_STYLE = """
body { font-family: sans-serif; font-size: 10pt; max-width: 52em; margin: 1em auto; }
h1 { font-size: 15pt; } h2, h3 { font-size: 11pt; margin: 0.7em 0 0.1em; }
td, th { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
p { margin: 0.3em 0; }
"""


def tag(name: str, text: object) -> str:
    return f"<{name}>{escape(str(text))}</{name}>"


def table(rows: Iterable[Iterable[object]], headings: Iterable[str] = ()) -> str:
    lines = ["".join(tag("th", heading) for heading in headings)]
    lines += ("".join(tag("td", cell) for cell in row) for row in rows)
    return "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines if line) + "</table>"


def document(title: str, pages: Iterable[Iterable[str]]) -> str:
    """An HTML document. Each page is a list of what `tag` and `table` give, on a new sheet."""
    first, *rest = ("\n".join(page) for page in pages)
    later = [f'<div style="page-break-before: always">{page}</div>' for page in rest]
    body = "\n".join([first, *later])
    head = f'<meta charset="utf-8">{tag("title", title)}<style>{_STYLE}</style>'
    start = f'<!DOCTYPE html>\n<html lang="{language()}"><head>{head}</head>'
    return f"{start}\n<body>\n{body}\n</body></html>\n"
