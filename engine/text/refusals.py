"""Files that are opened by mistake, each named with what to do instead."""

import re

from engine.base.i18n import mark

NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SIGNATURES = (
    (
        rb"%PDF-\d",
        mark("{name} is a PDF. Save it as plain text, or copy its text and paste that here."),
    ),
    (
        rb"PK\x03\x04.{26}mimetype.{0,40}application/epub",
        mark("{name} is an EPUB book. Get its plain text edition, or convert it to .txt."),
    ),
    (
        rb"\xd0\xcf\x11\xe0|\{\\rtf|PK\x03\x04.{26}"
        rb"(\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/|mimetype)",
        mark(
            "{name} is a Word or other office document. "
            "Save it as plain text (.txt), or a spreadsheet as CSV, and open that."
        ),
    ),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|BM.{4}\x00{4}|RIFF.{4}WEBP"
        rb"|\x00.{3}ftyp(hei|avif|mif1)|(<\?xml[^>]*>\s*)?<svg\s",
        mark("{name} is a picture. Open a text file, or extract the picture's text with OCR."),
    ),
    (
        rb"PK\x03\x04|PK\x05\x06|BZh\d1AY&SY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd"
        rb"|\x1f\x8b|.{257}ustar(\x00|  \x00)",
        mark("{name} is an archive. Unpack it, and open the file inside."),
    ),
    (
        rb"\xba\x16\x4f\x2f",
        mark("{name} is a fastText model. Open the .vec file that fastText saves beside it."),
    ),
    (
        rb"\x80[\x02-\x05].{0,40}gensim",
        mark(
            "{name} is a gensim model: a pickle, which can run code and so is never opened. "
            "In gensim, export its vectors with save_word2vec_format, and open that file."
        ),
    ),
    (
        rb"\x80[\x02-\x05]",
        mark(
            "{name} is a Python pickle, which can run code and so is never opened. "
            "Export its vectors as word2vec text or, for CS224n, open saved_params_….npy."
        ),
    ),
    (
        rb"(?i)\s*(<\?xml[^>]*>\s*)?(<!--.{0,2000}?-->\s*)?<(!doctype\s+html|html[\s>]|head>)",
        mark(
            "{name} is an HTML web page, which is what a failed download often leaves. "
            "Download the file again or, to train on the page, save it as plain text."
        ),
    ),
    (
        rb"version https://git-lfs",
        mark("{name} is a Git LFS pointer, not the file itself. Fetch it with git lfs pull."),
    ),
)
_SPARSE = mark(
    "{name} holds sparse index:value rows. Open dense vectors, with a number for every dimension."
)
_BINARY = mark(
    "{name} is a binary file of an unknown kind. Open plain text, a .w2v run, "
    "or vectors in word2vec, GloVe or Embedding Projector format."
)
_SPARSE_ROW = re.compile(rb"\s*\S+(\s+\d+:[-+]?[\d.]+([eE][-+]?\d+)?){2,}")


def refusal(head: bytes) -> str | None:
    """Why a file that holds no vectors is not text either: a message for `tr`, with {name}."""
    for signature, message in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            return message
    lines = [line for line in head.splitlines()[:200] if line.strip()]
    sparse = [row[0] for line in lines if (row := _SPARSE_ROW.match(line))]
    # Times of day look alike, but have no decimals and come few to a line.
    if 2 * len(sparse) >= len(lines) and any(b"." in r or r.count(b":") > 6 for r in sparse):
        return _SPARSE
    start = head[:65_536]
    if len(NOT_IN_TEXT.findall(start)) > max(1, len(start) / 50):
        import chardet

        encoding = chardet.detect(start)["encoding"] or ""
        if not encoding.lower().startswith(("utf-16", "utf-32")):
            return _BINARY
    return None
