"""Makes rows of what an engine shows beside its results: answer boxes, infoboxes and the like."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from fansearch.hit import Hit, Hits
from fansearch.providers.common.dates import shown_date
from fansearch.providers.common.rows import collect, dig, joined, listed, make_hit
from fansearch.providers.links import web_url
from fansearch.query.model import Query

MAX_BOXES = 10  # of one kind
PANEL_PLACE = 3  # a panel is about the query's subject, so the best results stay above it
FEW_ROWS = 5

# Each provider's name for these fields, best first.
_LINKS = ("descriptionLink", "link", "sourceLink", "url", "id", "website")
_TITLES = ("title", "infobox", "question")
_TEXTS = ("answer", "snippet", "long_desc", "description", "content")
_DATES = ("date", "page_age")


class _Box(NamedTuple):
    """A box's link, and the fields that may describe it."""

    link: str
    fields: dict[str, Any]


def collect_with_boxes(
    rows: object,
    read: Callable[[Any], Hit | None],
    query: Query,
    *,
    answers: object = None,
    panels: object = None,
    related: Iterable[object] = (),
    to_text: Callable[[str], str] = str,
) -> Hits:
    """As `collect()`, with the boxes that have a link. Each argument is a box or a list of them.

    Answers come first. Related sections, such as news or similar questions, only fill a short list.
    """
    first, beside = _boxes(answers), _boxes(panels)
    is_short = len(listed(rows)) < FEW_ROWS
    last = [box for section in related for box in _boxes(section)] if is_short else []
    if not (first or beside or last) or query.page > 1:
        return collect(rows, read)
    results = listed(rows)
    return collect(
        [*first, *results[:PANEL_PLACE], *beside, *results[PANEL_PLACE:], *last],
        lambda row: _hit(row, query, to_text) if isinstance(row, _Box) else read(row),
    )


def _boxes(section: object) -> list[_Box]:
    if not section:
        return []
    boxes = section[:MAX_BOXES] if isinstance(section, list) else [section]
    return [_Box(link, box) for box in boxes if isinstance(box, dict) and (link := _link(box))]


def _link(box: dict[str, Any]) -> str | None:
    links = [*map(box.get, _LINKS), dig(box, "urls", 0, "url")]
    return next(filter(None, map(web_url, links)), None)


def _hit(box: _Box, query: Query, to_text: Callable[[str], str]) -> Hit | None:
    def first(names: tuple[str, ...]) -> Any:
        return next(filter(None, map(box.fields.get, names)), None)

    texts = [*map(box.fields.get, _TEXTS), *listed(box.fields.get("list")), _facts(box.fields)]
    title, published = joined([first(_TITLES)]), shown_date(first(_DATES), query)
    return make_hit(box.link, to_text(title), to_text(joined(texts)), published)


def _facts(box: dict[str, Any]) -> str:
    """Its attributes come as a mapping, as pairs, or as labels with values."""
    facts = box.get("attributes")
    pairs = [
        (fact.get("label"), fact.get("value")) if isinstance(fact, dict) else fact
        for fact in (facts.items() if isinstance(facts, dict) else listed(facts))
    ]
    return joined(
        (f"{dig(pair, 0)}: {value}" for pair in pairs if isinstance(value := dig(pair, 1), str)),
        "; ",
    )
