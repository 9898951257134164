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
    if head.text_width:
        return Layout(head.text_width, head.declared, head.start)
    # Rows that begin with phrases look like text, unless they agree with the header throughout.
    if len(head.lines) == count and 0 < dimensions <= min(head.widths, default=0):
        return Layout(dimensions, head.declared, head.start)
    return None


def _knows_without_header(head: Head) -> Layout | None:
    rows = None if head.declared else head.bare_rows
    return Layout(rows.dimensions) if rows and rows.named else None


def _read(request: ReadRequest) -> WordVectors:
    collector = Collector.for_request(request)
    layout = request.layout
    skip_header = layout.declared is not None
    for lines in source.lines(request.path, request.progress):
        for batch in batches(lines, layout.dimensions):
            if skip_header:
                batch = batch[1:]
                skip_header = False
            if batch:
                _add_batch(collector, batch)
        if collector.stopped:
            break
    return collector.finish(layout.declared)


def _add_batch(collector: Collector, batch: list[bytes]) -> None:
    words, block, too_long = parse_rows(batch, collector.dimensions)
    first_row = collector.rows + 1
    collector.add(words, block)
    for index in too_long:
        row = first_row + index
        if row <= collector.rows:  # the limit may have stopped it sooner
            collector.note(SURPLUS, row=row)


WORD2VEC_TEXT = Format("word2vec-text", _knows_with_header, _read)
GLOVE = Format("glove", _knows_without_header, _read)
