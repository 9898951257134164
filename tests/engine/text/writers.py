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


def _tagged(paragraphs):
    """The first letter of each is in a tag of its own, as a dropped capital is."""
    return "\n".join(f"<p><span>{escape(p[0])}</span>{escape(p[1:])}</p>" for p in paragraphs)


def html(paragraphs):
    body = _tagged(paragraphs).replace("’", "&rsquo;")
    return (
        "<!DOCTYPE html><html><head><title>Alice</title><style>p {color: red}</style></head>"
        "<body><nav><a href='x'>Home</a></nav><script>var menu = 1</script><!-- draft -->"
        f"{body}<footer>Copyright</footer></body></html>"
    ).encode()


def tei(paragraphs):
    body = _tagged(paragraphs).replace("span", "hi").replace("</p>", "<fw>Running head</fw></p>", 3)
    return (
        '<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Alice'
        f"</title><p>Encoded by machine</p></teiHeader><text><body>{body}</body></text></TEI>"
    ).encode()


def json_lines(paragraphs):
    return "\n".join(json.dumps({"id": n, "text": p}) for n, p in enumerate(paragraphs)).encode()


def word(paragraphs):
    document = docx.Document()
    file = io.BytesIO()
    document.core_properties.title = "Alice"
    document.sections[0].header.paragraphs[0].text = "Running head"
    for text in paragraphs:
        paragraph = document.add_paragraph(
            style="Heading 1" if text.startswith("CHAPTER") else None
        )
        paragraph.add_run(text[:3]).bold = True
        paragraph.add_run(text[3:])
    document.save(file)
    return file.getvalue()


def epub(paragraphs, more=()):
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
    return zipped(members | dict(more))


def pdf(paragraphs):
    """With running heads, page numbers, and long words broken at the ends of lines."""
    lines = []
    for paragraph in paragraphs:
        wrapped = textwrap.wrap(paragraph, 70, break_on_hyphens=False)
        for index in range(len(wrapped) - 1):
            first = wrapped[index + 1].split()[0]
            if first.isalpha() and first.islower() and len(first) > 7:
                wrapped[index] += f" {first[:4]}-"
                wrapped[index + 1] = wrapped[index + 1][4:]
        lines += wrapped
    pages = [lines[at : at + 45] for at in range(0, len(lines), 45)]
    heads = "ADVENTURES IN WONDERLAND", "LEWIS CARROLL"
    return pdf_of([[heads[n % 2], *page, str(n + 7)] for n, page in enumerate(pages)])


def pdf_of(pages, trailer=b""):
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        shown = b" ".join(b"<%s> Tj T*" % line.encode("cp1252").hex().encode() for line in lines)
        stream = b"BT /F 10 Tf 14 TL 60 780 Td %s ET" % shown
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(page + b"/Contents %d 0 R>>" % (len(objects) + 2))
        objects.append(b"<</Length %d>>\nstream\n%s\nendstream" % (len(stream), stream))
    data = b"%PDF-1.4\n"
    table = b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = b"trailer<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (size, trailer, len(data))
    return data + b"xref\n0 %d\n%s%s" % (size, table, end)
