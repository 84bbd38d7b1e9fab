"""Text that a page holds as data for its scripts or for search engines, and does not show."""

import html
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from fansearch.reading.html.content.boxes import Page
from fansearch.reading.html.dom import Element, Tree, parse, text_of
from fansearch.reading.html.sizes import SENTENCE, size_of
from fansearch.reading.html.visible.text import keep_visible_text

_LITTLE = 1500  # a page that shows more has its text in the markup
# schema.org's names for a work's own text, and for the parts of it that have more.
_TEXTS = ("articleBody", "reviewBody", "text", "recipeIngredient", "recipeInstructions")
_PARTS = ("@graph", "mainEntity", "acceptedAnswer", "suggestedAnswer", "comment", "step")
_DESCRIBED = ("Product", "JobPosting", "Event", "Course", "Dataset", "Recipe")
_BODIES = ("articleBody", "body", "bodyHtml", "content", "contentHtml", "html", "text")
_END_TAG = re.compile(r"</(?:p|div|li|h\d|a|b|em|strong|sup)>|<br ?/?>")


def add_held_text(content: Page, title: str, original: Callable[[], Tree]) -> int:
    """Adds it where the page shows less than half as much prose. Returns its size.

    `original` gives the tree as it was before pruning.
    """
    if content.size > _LITTLE:
        return 0
    described = _loaded(original(), "application/ld+json")
    if any(map(_is_for_subscribers, _objects(described))):
        return 0
    texts = list(_work_texts(described))
    texts = texts or _titled_body(_loaded(original(), "application/json"), title)
    held = _as_element(list(dict.fromkeys(texts)))
    size, whole = size_of(held.text), text_of(held)
    if size < max(SENTENCE, 2 * content.prose) or whole in text_of(content.element):
        return 0
    for shown in content.element.select("p"):  # a teaser would be said twice
        if (words := text_of(shown).rstrip(" .…")) and words in whole:
            shown.clear()
    content.element.append(held)
    return size


def _loaded(tree: Tree, media_type: str) -> list[Any]:
    values = []
    for script in tree.select(f"script[type='{media_type}' i]"):
        with suppress(ValueError, RecursionError):
            values.append(json.loads(script.text, strict=False))
    return values


def _objects(values: list[Any]) -> Iterator[dict[str, Any]]:
    waiting = values[::-1]
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            yield value
            waiting += reversed(value.values())
        elif isinstance(value, list):
            waiting += reversed(value)


def _is_for_subscribers(thing: dict[str, Any]) -> bool:
    return str(thing.get("isAccessibleForFree")).lower() == "false"


def _work_texts(described: list[Any]) -> Iterator[str]:
    waiting = described[::-1]
    while waiting:
        if isinstance(value := waiting.pop(), list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            kind = value.get("@type")
            own = ("name",) if kind == "Question" else ("description",) * (kind in _DESCRIBED)
            waiting += [value[key] for key in reversed((*own, *_TEXTS, *_PARTS)) if key in value]
        elif isinstance(value, str) and not value.startswith("http"):
            yield value


def _titled_body(state: list[Any], title: str) -> list[str]:
    """In an app's own data, the record that bears the page's title is the page."""
    records = (one for one in _objects(state) if title in (one.get("title"), one.get("headline")))
    bodies = (record.get(key) for record in records for key in _BODIES)
    return sorted((body for body in bodies if title and isinstance(body, str)), key=len)[-1:]


def _as_element(texts: list[str]) -> Element:
    body = parse("".join(map(_as_html, texts))).select_one("body") or Element("body")
    keep_visible_text(body)
    body.tag = "div"
    return body.remove("[hidden]")


def _as_html(text: str) -> str:
    """Sites put HTML there, or escaped HTML, or plain text."""
    for markup in (text, plain := html.unescape(text)):
        if _END_TAG.search(markup):
            return f"<div>{markup}</div>"
    return "".join(f"<p>{html.escape(line)}</p>" for line in plain.splitlines())
