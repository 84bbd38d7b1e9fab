"""The pages behind the demo's rows, served under their own hosts' names."""

from collections.abc import Sequence
from functools import cache
from html import escape

from fansearch.testing.connection import Connection
from fansearch.testing.demo import python_docs, samples
from fansearch.testing.demo.pdf import write_pdf
from fansearch.testing.demo.section import Section
from fansearch.testing.messages import NOT_FOUND, Received, Reply


async def handle(request: Received, connection: Connection) -> None:
    """Any address that the demo does not hold is not found."""
    connection.send(_reply(f"https://{request.headers.get('host')}{request.path}"))


def _reply(url: str) -> Reply:
    if url == samples.BLOCKED:
        return Reply.html("Forbidden", status=403)
    if not (sections := _pages().get(url)):
        return NOT_FOUND
    if url.endswith(".pdf"):
        pdf = write_pdf(sections[0].title, sections[0].text)
        return Reply(200, pdf, {"Content-Type": "application/pdf"})
    title = escape(_title(sections))
    parts = [f"<h1>{title}</h1>"]
    for section in sections:
        if section.anchor:
            parts.append(f'<h2 id="{escape(section.anchor)}">{escape(section.title)}</h2>')
        parts += map(_paragraph, section.text.split("\n\n"))
    return Reply.html(title, f"<main><article>{''.join(parts)}</article></main>")


def _title(sections: Sequence[Section]) -> str:
    first = sections[0]
    return python_docs.page_title(first.page) if first.anchor else first.title


def _paragraph(text: str) -> str:
    if text.startswith("## "):
        return f"<h2>{escape(text[3:])}</h2>"
    tag = "pre" if ">>> " in text or text.startswith("|") else "p"
    return f"<{tag}>{escape(text)}</{tag}>"


@cache
def _pages() -> dict[str, list[Section]]:
    pages: dict[str, list[Section]] = {}
    made_up = list(samples.on_honey_bees())
    for entry in python_docs.sections():
        pages.setdefault(entry.page, []).append(entry)
        made_up += samples.retold(entry, "news"), samples.retold(entry, "papers")
    for sample in made_up:
        pages[sample.page] = pages[sample.facts.get("pdf_url", sample.page)] = [sample]
    return pages
