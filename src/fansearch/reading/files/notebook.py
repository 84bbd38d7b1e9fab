"""A Jupyter notebook: its prose, its code, and the text that the code printed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fansearch.reading import markup
from fansearch.reading.document import Document
from fansearch.reading.files.archive import broken
from fansearch.reading.html import read_fragment

_EMBEDDED = re.compile(r"data:[\w/+.-]+;base64,[\w+/=]+")
_OBJECT = re.compile(r"<[\w.]+ (?:object|at 0x)[^<>]*>")  # says nothing of what is shown
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def read_notebook(text: str) -> Document:
    """The notebook's cells, in order."""
    try:
        notebook = json.loads(text)
        about = notebook.get("metadata", {})
        language = (about.get("language_info") or {}).get("name") or ""
        sheets = notebook.get("worksheets") or [notebook]  # the format before version 4 had them
        cells = (cell for sheet in sheets for cell in sheet["cells"])
        blocks = [block for cell in cells for block in _blocks(cell, language)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise broken() from None
    return Document(markup.joined(*blocks))


def _blocks(cell: dict[str, Any], language: str) -> Iterator[str]:
    source = "".join(cell.get("source") or cell.get("input") or "")
    if cell["cell_type"] != "code":
        yield _EMBEDDED.sub("", source).strip()
        return
    yield markup.fenced(source, language)
    for output in cell.get("outputs", ()):
        forms = output.get("data", output)
        text = "".join(forms.get("text/markdown") or forms.get("text/plain") or "")
        if "text/html" in forms and (not text or _OBJECT.fullmatch(text)):
            shown = read_fragment("".join(forms["text/html"]))
            yield shown or "(The output has no text form.)"
            continue
        text = text or "".join(output.get("text", ""))
        if "ename" in output:
            text = f"{output['ename']}: {output.get('evalue', '')}"
        if any(form.startswith(("image/", "png", "jpeg")) for form in forms):
            yield "(The output is an image.)"
        elif text:
            yield markup.fenced(_COLOURS.sub("", text), "output")
        elif "data" in output:
            yield "(The output has no text form.)"
