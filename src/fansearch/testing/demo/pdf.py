"""A small PDF of plain text, in which each heading starts a page."""

import re
from collections.abc import Iterator
from textwrap import wrap

_LINES_A_PAGE = 44
_FONTS = "/Text <<{0}>> /Bold <<{0}-Bold>>".format(
    "/Type /Font /Subtype /Type1 /BaseFont /Helvetica"
)


def write_pdf(title: str, text: str) -> bytes:
    """Characters outside ASCII come out as question marks."""
    pages = list(_pages(f"## {title}\n\n{text}"))
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842]>>",
        f"<</Title {_string(title)}>>",
    ]
    for lines in pages:
        drawing = f"BT 72 770 Td 15 TL {' '.join(lines)} ET"
        contents = f"/Contents {len(objects) + 2} 0 R /Resources <</Font <<{_FONTS}>>>>"
        objects.append(f"<</Type /Page /Parent 2 0 R {contents}>>")
        objects.append(f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream")

    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R>>\n"
    return f"{body}{table}{trailer}startxref\n{len(body)}\n%%EOF\n".encode("ascii", "replace")


def _pages(text: str) -> Iterator[list[str]]:
    """Each page's drawing commands, one for each line."""
    for part in f"\n\n{text}".split("\n\n## ")[1:]:
        heading, *paragraphs = part.split("\n\n")
        lines = [f"/Bold 16 Tf {_string(heading)} '"]
        for paragraph in paragraphs:
            lines += [f"/Text 11 Tf {_string(line)} '" for line in ("", *wrap(paragraph, 84))]
        for start in range(0, len(lines), _LINES_A_PAGE):
            yield lines[start : start + _LINES_A_PAGE]


def _string(text: str) -> str:
    return "({})".format(re.sub(r"[()\\]", r"\\\g<0>", text))
