"""Paragraphs written as each kind of document, with the trimmings that real files have."""

import io
import json
import textwrap
import zipfile
from html import escape

import docx


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def zipped_without_flag(members, encoding):
    """A zip whose names are in an encoding that it does not record."""
    names = [name.encode(encoding) for name in members]
    stand_ins = [str(number).rjust(len(name), "@") for number, name in enumerate(names)]
    data = zipped(dict(zip(stand_ins, members.values(), strict=True)))
    for stand_in, name in sorted(zip(stand_ins, names, strict=True), key=lambda x: -len(x[0])):
        data = data.replace(stand_in.encode(), name)
    return data


def _tagged(paragraphs):
    """The first letter of each is in a tag of its own, as a dropped capital is."""
    lines = [f"<p><span>{escape(text[0])}</span>{escape(text[1:])}</p>" for text in paragraphs]
    return "\n".join(lines)


def html(paragraphs):
    body = _tagged(paragraphs).replace("’", "&rsquo;")
    return (
        "<!DOCTYPE html><html><head><title>Alice</title><style>p {color: red}</style></head>"
        "<body><nav><a href='x'>Home</a></nav><script>var menu = 1</script><!-- draft -->"
        f"{body}<footer>Copyright</footer></body></html>"
    ).encode()


def tei(paragraphs):
    body = _tagged(paragraphs).replace("span", "hi")
    body = body.replace("</p>", "<fw>Running head</fw></p>", 3)
    return (
        '<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Alice'
        f"</title><p>Encoded by machine</p></teiHeader><text><body>{body}</body></text></TEI>"
    ).encode()


def json_lines(paragraphs):
    lines = [json.dumps({"id": number, "text": text}) for number, text in enumerate(paragraphs)]
    return "\n".join(lines).encode()


def word(paragraphs):
    document = docx.Document()
    document.core_properties.title = "Alice"
    document.sections[0].header.paragraphs[0].text = "Running head"
    for text in paragraphs:
        style = "Heading 1" if text.startswith("CHAPTER") else None
        paragraph = document.add_paragraph(style=style)
        paragraph.add_run(text[:3]).bold = True
        paragraph.add_run(text[3:])
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word_of(
    body, namespace="http://schemas.openxmlformats.org/wordprocessingml/2006/main", **parts
):
    """A Word file with this XML in its body, and in its other parts, such as `footnotes`."""
    parts["document"] = f"<body>{body}</body>"
    members = {}
    for name, xml in parts.items():
        path = "docProps/core.xml" if name == "core" else f"word/{name}.xml"
        members[path] = f'<{name} xmlns="{namespace}" xmlns:w="{namespace}">{xml}</{name}>'
    return zipped(members)


def xhtml(body, head=""):
    namespaces = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"'
    return f"<html {namespaces}><head>{head}</head><body>{body}</body></html>"


def epub_members(spine, others=None, metadata=""):
    """The files of a book, from the content of each page by its name. None is a missing page."""
    pages = spine | (others or {})
    items = ""
    for name in pages:
        properties = "nav" if name == "nav.xhtml" else ""
        items += f'<item id="{name}" href="{name}" properties="{properties}"/>'
    order = "".join(f'<itemref idref="{name}"/>' for name in spine)
    return {
        "META-INF/container.xml": '<container><rootfile full-path="all.opf"/></container>',
        "all.opf": f"<package><metadata>{metadata}</metadata>{items}{order}</package>",
        **{name: page for name, page in pages.items() if page is not None},
    }


def epub(paragraphs, more_members=()):
    """The spine's order is not that of the names."""
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    half = len(paragraphs) // 2
    package = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <metadata><dc:title>Alice</dc:title><dc:creator>Lewis Carroll</dc:creator></metadata>
        <manifest><item id="n" href="nav.xhtml" properties="nav"/><item id="2" href="a.xhtml"/>
        <item id="1" href="z%20z.xhtml"/></manifest>
        <spine><itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></spine></package>"""
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
        "book/all.opf": package,
        "book/nav.xhtml": page.format("<p>Contents</p>"),
        "book/a.xhtml": page.format(_tagged(paragraphs[half:]).replace("’", "&rsquo;")),
        "book/z z.xhtml": page.format(_tagged(paragraphs[:half])),
    }
    return zipped(members | dict(more_members))


def _hyphenated_lines(paragraph):
    """Where a line would start with a long word, its first letters end the line before."""
    lines = textwrap.wrap(paragraph, 70, break_on_hyphens=False)
    for index in range(len(lines) - 1):
        next_word = lines[index + 1].split()[0]
        if next_word.isalpha() and next_word.islower() and len(next_word) > 7:
            lines[index] += f" {next_word[:4]}-"
            lines[index + 1] = lines[index + 1][4:]
    return lines


def pdf(paragraphs):
    """With running heads, page numbers, and long words broken at the ends of lines."""
    lines = []
    for paragraph in paragraphs:
        lines += _hyphenated_lines(paragraph)
    pages = []
    for index, start in enumerate(range(0, len(lines), 45)):
        head = "LEWIS CARROLL" if index % 2 else "ADVENTURES IN WONDERLAND"
        page_number = str(index + 7)
        pages.append([head, *lines[start : start + 45], page_number])
    return pdf_of(pages)


def pdf_of(pages, trailer=b""):
    """The simplest PDF that shows these pages, each of which is a list of lines."""
    drawings = []
    for lines in pages:
        in_hex = [line.encode("cp1252").hex().encode() for line in lines]
        drawings.append(b" ".join(b"<%s> Tj T*" % line for line in in_hex))
    return drawn_pdf(drawings, trailer)


def drawn_pdf(pages, trailer=b"", in_page=b"", in_font=b"/Encoding/WinAnsiEncoding", in_root=b""):
    """A PDF whose pages are given as text operators. The rest are entries for its dictionaries."""
    # Objects 1 to 3 are the catalogue, the list of pages and the font.
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % in_root,
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica%s>>" % in_font,
    ]

    # Each page is two more: the page itself, and the stream that draws its text.
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
    for shown in pages:
        stream = b"BT /F 10 Tf 14 TL 60 780 Td %s ET" % shown
        stream_number = len(objects) + 2
        objects.append(page + in_page + b"/Contents %d 0 R>>" % stream_number)
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(stream), stream))

    # The file ends with a table of where each object starts.
    data = b"%PDF-1.4\n"
    offsets = b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        offsets += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    table = b"xref\n0 %d\n%s" % (size, offsets)
    end = b"trailer<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (size, trailer, len(data))
    return data + table + end
