"""Cut a page down to its main content."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection

from fansearch.reading.html.boxes import HEADINGS, INLINE, SENTENCE, Box, measure
from fansearch.reading.html.clutter import Kind, kind_of
from fansearch.reading.html.dom import Element, text_of
from fansearch.reading.html.metadata import Genre

# Shares of the weight of the page.
_MAIN_SHARE = 0.2  # a main landmark with less is misplaced
_LARGE_SHARE = 0.4  # too much to be clutter, whatever its name
_ARTICLE_SHARE = 0.5  # enough for what is marked as the article to be the content
_BULK_SHARE = 0.75  # enough for anything to be the content
_ESSAY = 500
"""This much prose can stand alone as the content of a page."""

_RUNNING_TEXT = HEADINGS | INLINE | {"p", "pre", "table", "dl", "ul", "ol", "blockquote", "figure"}
_HOLDS_TEXT = HEADINGS | {"p", "td", "th", "dt"}
_GROUPS = frozenset({"div", "section", "ul", "ol", "li", "article", "header"})
_PROMOTION = re.compile(
    r"(related (posts|articles|products|stories|content|news|threads|topics)"
    r"|similar (posts|articles|products|items|threads|topics)|recommended for you"
    r"|you (may|might) (also|like|be interested)|more (from|stories|articles|like this)|read next"
    r"|recently viewed|(customers|people) (also|who)|(recent|popular) (posts|articles)"
    r"|leave a (reply|comment)|share this|about the author|(subscribe to|sign up for) our)\b",
    re.IGNORECASE,
)


def main_content(body: Element, headline: Element | None, genre: Genre) -> Box:
    """Removes all else from `body`, and returns what is left."""
    boxes = measure(body)
    page = boxes[body]
    title = boxes.get(headline) if headline else None
    mains = [boxes[found] for found in body.select("main, [role=main]") if found in boxes]
    main = max(mains, key=lambda box: box.weight, default=None)
    for core in filter(None, (title, main)):
        for box in core.lineage():
            box.is_core = True
    kinds = {box: kind for box in boxes.values() if (kind := kind_of(box.element, box.tag))}

    _drop_chrome(page, kinds)
    if main and main.weight >= _MAIN_SHARE * page.weight:
        page = main
    _drop_suspects(page, kinds)
    if genre != "discussion":
        _drop_remarks(page, kinds, genre)
    _drop_surroundings(page, title, kinds, genre == "discussion")
    _drop_leftovers(page, title)
    return page


def _outermost(page: Box, test: Callable[[Box], bool]) -> list[Box]:
    found = []
    waiting = page.children[:]
    while waiting:
        box = waiting.pop()
        if not box.is_core and test(box):
            found.append(box)
        else:
            waiting += box.children
    return found


def _drop_all(page: Box, boxes: Collection[Box]) -> None:
    if boxes:
        page.sweep(set(boxes).__contains__)


def _drop_chrome(page: Box, kinds: dict[Box, Kind]) -> None:
    def is_chrome(box: Box) -> bool:
        if box.tag == "header":
            return box.linked > box.size / 2 and not box.element.closest("article, main, section")
        return kinds.get(box) is Kind.CHROME

    chrome = _outermost(page, is_chrome)
    if page.size - sum(box.size for box in chrome) < SENTENCE:  # perhaps an unclosed <nav>
        chrome = [box for box in chrome if box.tag == "div" or box.prose < _ESSAY]
    _drop_all(page, chrome)


def _look(box: Box) -> tuple[str, str]:
    """Equal for the posts of a thread or the cards of a listing."""
    names = (box.element.attr("class") or "").split(None, 1)
    return box.tag, names[0] if names else ""


def _drop_suspects(page: Box, kinds: dict[Box, Kind]) -> None:
    """A suspect stays if it holds much of the page, alone or with its lookalikes."""
    suspects = {box for box, kind in kinds.items() if kind is Kind.SUSPECT}
    for _ in range(10):  # those inside a spared one come up in the next round
        found = _outermost(page, suspects.__contains__)
        weights: defaultdict[tuple[str, str], float] = defaultdict(float)
        for box in found:
            weights[_look(box)] += box.weight
        hold_the_prose = sum(box.prose for box in found) > _BULK_SHARE * page.prose
        spared = {
            box
            for box in found
            if weights[_look(box)] >= _LARGE_SHARE * page.weight
            or (hold_the_prose and box.prose >= _ESSAY)
        }
        if not spared:
            return _drop_all(page, found)
        suspects -= spared


def _drop_remarks(page: Box, kinds: dict[Box, Kind], genre: Genre) -> None:
    """Where they outweigh the rest of a page that is not declared a work, they may be its point."""
    remarks = _outermost(page, lambda box: kinds.get(box) is Kind.REMARKS and box.tag not in INLINE)
    said = sum(box.prose for box in remarks)
    if page.prose - said >= max(_ESSAY, 0 if genre == "work" else said):
        _drop_all(page, remarks)


def _drop_surroundings(
    page: Box, title: Box | None, kinds: dict[Box, Kind], discussion: bool
) -> None:
    """Follow the bulk of the text inwards, and drop what merely stands beside it."""
    articles = set()
    if not discussion:
        found = [box for box, kind in kinds.items() if kind is Kind.CONTENT]
        found += [box for box in (title.lineage() if title else ()) if box.tag == "article"]
        best = max(found, key=lambda box: box.weight if box.size else 0, default=None)
        if best and best.size and best.weight >= _ARTICLE_SHARE * page.weight:
            articles = set(best.lineage())
    titled = set(title.lineage()) if title else set()
    beside = set()
    box, after_title = page, False
    while box.children and box.loose < SENTENCE:
        bulk = max(box.children, key=lambda child: child.weight)
        if bulk.tag in _RUNNING_TEXT or not (
            bulk in articles or bulk.weight >= _BULK_SHARE * page.weight
        ):
            break
        after_bulk = False
        for child in box.children:
            after_title |= child in titled and child is not bulk
            after_bulk |= child is bulk
            if child is bulk or child in titled or child.has_data:
                continue
            if child.tag in _RUNNING_TEXT and child.linked < child.size / 2:
                continue
            if child.prose and (
                discussion or (_look(child) == _look(bulk) and bulk not in articles)
            ):
                continue
            if after_bulk or not (after_title or (not title and child.linked < child.size / 2)):
                beside.add(child)
        box = bulk
    _drop_all(page, beside)


def _drop_leftovers(page: Box, title: Box | None) -> None:
    """Controls, promotions, twins for other screen sizes, and menus around the prose."""
    seen_prose = 0
    twins = set()
    is_prose = page.prose > 0.4 * page.size
    before_title = bool(title and page in title.lineage())

    def is_leftover(box: Box) -> bool:
        nonlocal seen_prose, before_title
        before_title &= box is not title
        if box in twins or _is_control(box):
            return True
        if box.tag in _GROUPS and not box.is_core and not box.has_data:
            small = box.weight < _LARGE_SHARE * page.weight
            if small and _is_promotion(box):
                return True
            outside = (before_title and small) or (is_prose and not 0 < seen_prose < page.prose)
            if outside and _is_menu(box):
                return True
        if len(box.children) > 1:
            twins.update(_twins(box))
        if box.tag not in INLINE and (box.loose >= SENTENCE or box.tag == "pre"):
            seen_prose += box.loose
        return False

    page.sweep(is_leftover)


def _is_control(box: Box) -> bool:
    """A short button or label, unless it is part of a sentence or a heading."""
    if box.tag not in ("button", "label") or box.size >= 25 or not box.parent:
        return False
    in_text = box.parent.own or box.parent.tag in _HOLDS_TEXT
    return not in_text and box.element.attr("role") != "tab"


def _is_menu(box: Box) -> bool:
    """Links with nothing to introduce them, unlike those under "References"."""
    if box.tag == "li" or box.linked <= 0.7 * box.size:
        return False
    if box.tag not in ("ul", "ol"):
        return not (box.children and box.children[0].tag in HEADINGS and box.tag == "section")
    before = next((node for node in box.element.previous_siblings if type(node) is Element), None)
    return not (before and before.tag in _HOLDS_TEXT) and not (
        box.parent and box.parent.tag == "li"
    )


def _twins(parent: Box) -> list[Box]:
    groups = [box for box in parent.children if box.tag in _GROUPS and box.size >= SENTENCE]
    sizes = Counter(box.size for box in groups) if len(groups) > 1 else Counter()
    first: dict[str, Box] = {}
    return [
        box
        for box in groups
        if sizes[box.size] > 1 and first.setdefault(text_of(box.element), box) is not box
    ]


def _is_promotion(box: Box) -> bool:
    opening = box
    for _ in range(4):
        if not opening.children or opening.own:
            break
        opening = opening.children[0]
        if opening.tag in HEADINGS:
            return opening.size < SENTENCE and bool(_PROMOTION.match(text_of(opening.element)))
    return False
