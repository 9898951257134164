"""Lines of a word and its numbers: word2vec and fastText with a header, GloVe without."""

from engine.formats import source
from engine.formats.collector import SURPLUS, Collector
from engine.formats.format import Format, Layout, ReadRequest
from engine.formats.head import Head
from engine.formats.text_rows import batches, parse_rows
from engine.vectors.table import WordVectors


def _knows_with_header(head: Head) -> Layout | None:
    if not head.declared:
        return None
    count, dimensions = head.declared
    phrases = len(head.lines) == count and 0 < dimensions <= min(head.widths, default=0)
    width = head.text_width or dimensions * phrases
    return Layout(width, head.declared, head.start) if width else None


def _knows_without_header(head: Head) -> Layout | None:
    rows = None if head.declared else head.bare_rows
    return Layout(rows.dimensions) if rows and rows.named else None


def _read(request: ReadRequest) -> WordVectors:
    rows = Collector.for_order(request)
    layout = request.layout
    header = layout.declared is not None
    for lines in source.lines(request.path, request.progress):
        for batch in batches(lines, layout.dimensions):
            if header:
                batch = batch[1:]
                header = False
            if batch:
                words, block, long = parse_rows(batch, layout.dimensions)
                before = rows.rows
                rows.add(words, block)
                for row in (before + index + 1 for index in long if before + index < rows.rows):
                    rows.note(SURPLUS, row=row)
        if rows.stopped:
            break
    return rows.finish(layout.declared)


WORD2VEC_TEXT = Format("word2vec-text", _knows_with_header, _read)
GLOVE = Format("glove", _knows_without_header, _read)
