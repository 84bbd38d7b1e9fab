"""How a PDF's page numbers stand in its Markdown."""

import re

PAGE_MARK = re.compile(r"^\[Page (\d{1,4})\]$", re.MULTILINE)


def page_mark(number: int) -> str:
    return f"[Page {number}]"
