"""A page and a PDF to read, made up at any size. Each ends with `LAST_WORDS`."""

from itertools import islice

from benchmarks.queries import queries
from fansearch.testing.demo.pdf import write_pdf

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
    """About ten pages for each unit of size."""
    return write_pdf("A report", " ".join([*_sentences(0, 440 * size), LAST_WORDS]))
