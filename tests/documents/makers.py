"""Small PDFs and word processors' documents, written byte by byte."""

import json
import os
import re
import time
import zipfile
from xml.sax.saxutils import escape, quoteattr

TITLE = "Night flights of the marsh moth"
MOTH = {
    "id": 7,
    "type": "article-journal",
    "title": TITLE,
    "author": [{"family": "Orlow", "given": "Petra"}],
    "issued": {"date-parts": [[2021]]},
    "container-title": "Journal of Fen Studies",
    "DOI": "10.5555/moth",
}
APA = [
    "Orlow, P., Tessaly, M. K., & Brindle, J. (2021). Night flights of the marsh moth. Journal of Fen Studies, 8, 1-9.",
    "Kovarik, D., & Umbel, S. (2019). Salt crusts on abandoned tide mills. Estuary Letters, 2, 5-9.",
]
PROSE = "moths were counted on every third night, along the dyke and in the reeds behind it, and"


def front(*more, title=TITLE):
    """A first page, as (height, size, text) for each line."""
    body = [(560 - 12 * line, 10, PROSE) for line in range(8)]
    return [(680, 18, title), (650, 11, "Petra Orlow and Milo K. Tessaly"), *body, *more]


def _drawn(height, size, text, left=60):
    """What stands between two ^ is raised, and ~5~ moves what follows five points to the right."""
    parts = re.sub(r"[()]", r"\\\g<0>", text).split("^")
    styles = (f"/F {size} Tf 0 Ts", f"/F {0.7 * size} Tf {0.35 * size} Ts")
    shown = "".join(f"{styles[place % 2]}({part})Tj" for place, part in enumerate(parts))
    shown = re.sub(r"~(.+?)~", lambda move: f")Tj[{-1000 * float(move[1]) / size:.0f}]TJ(", shown)
    return f"BT {left} {height} Td{shown} ET"


def write_pdf(path, *pages, stated_title=""):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", f"<</Title({stated_title})>>"]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    for page in pages:
        stream = "\n".join(_drawn(*line) for line in page)
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 3 0 R>>\n%%EOF".encode("cp1252"))
    return path


def write_zip(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def write_word(path, body, **more):
    document = f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'
    return write_zip(path, {"word/document.xml": document, **more})


def paragraphs(*texts):
    return "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in texts)


def citation(*items):
    return json.dumps({"citationItems": [{"itemData": item} for item in items]})


def field(code, data=""):
    """Word splits a code over runs."""
    runs = "".join(f"<w:r><w:instrText>{escape(part)}</w:instrText></w:r>" for part in (code[:20], code[20:]))
    begin = f'<w:fldChar w:fldCharType="begin">{data and f"<w:fldData>{data}</w:fldData>"}</w:fldChar>'
    return f'<w:p><w:r>{begin}</w:r>{runs}<w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>'


def write_libreoffice(path, code):
    mark = f"<text:p><text:reference-mark-start text:name={quoteattr(code)}/>(Orlow)</text:p>"
    content = f'<content xmlns:text="t">{mark}</content>'
    return write_zip(path, {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def troubled(path):
    """Stands in for a parser, in a worker process."""
    if path.name == "crash":
        os.abort()
    if path.name == "hang":
        time.sleep(600)
    return len(bytearray(2**30)) if path.name == "swell" else path.name
