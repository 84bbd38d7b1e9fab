"""A page and a PDF to read, made up at any size. Each ends with `LAST_WORDS`."""

from itertools import islice

from benchmarks.queries import queries

LAST_WORDS = "Here the report ends."


def _sentences(start: int, count: int) -> list[str]:
    topics = islice(queries(start * count), count)
    return [f"The survey of {topic} found more change than was expected." for topic in topics]


def page(size: int) -> bytes:
    """About 100 kB for each unit of size, with a site's usual clutter around the article."""
    menu = "".join(f'<li><a href="/topic/{n}">Topic {n}</a></li>' for n in range(100 * size))
    sections = []
    for number in range(75 * size):
        text = _sentences(number, 12)
        cells = "".join(f"<tr><td>Year {n}</td><td>{n * number}</td></tr>" for n in range(4))
        sections.append(
            f"<section><h2>Part {number}</h2><p>{' '.join(text[:5])}</p>"
            f'<p>{" ".join(text[5:10])} <a href="/note/{number}">A <em>note</em></a></p>'
            f"<ul><li>{text[10]}</li><li>{text[11]}</li></ul><table>{cells}</table></section>"
        )
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>A report</title></head>'
        f"<body><nav><ul>{menu}</ul></nav><main><article><h1>A report</h1>{''.join(sections)}"
        f"<p>{LAST_WORDS}</p></article></main><footer>All rights reserved</footer></body></html>"
    ).encode()


def pdf(size: int) -> bytes:
    """Ten pages of 50 lines for each unit of size."""
    pages = [_sentences(number, 50) for number in range(10 * size)]
    pages[-1][-1] = LAST_WORDS
    objects = ["<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", "<</Type/Catalog/Pages 3 0 R>>"]
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects.append(
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 595 842]"
        "/Resources<</Font<</F1 1 0 R>>>>>>"
    )
    for lines in pages:
        shown = " ".join(f"({line})'" for line in lines)
        stream = f"BT /F1 10 Tf 14 TL 60 790 Td {shown} ET"
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        objects.append(f"<</Type/Page/Parent 3 0 R/Contents {len(objects)} 0 R>>")
    text, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 2 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + index + trailer).encode()
