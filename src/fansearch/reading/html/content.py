"""Cut a page down to its main content."""

from collections import defaultdict

from fansearch.reading.html.boxes import (
    ESSAY,
    HEADINGS,
    INLINE,
    LARGE_SHARE,
    SENTENCE,
    Box,
    measure,
    size_of,
)
from fansearch.reading.html.clutter import Kind, kind_of
from fansearch.reading.html.dom import Element
from fansearch.reading.html.leftovers import drop_leftovers
from fansearch.reading.html.metadata import Genre
from fansearch.reading.html.repeats import copies, quoted_posts

_MAIN_SHARE = 0.2  # a main landmark with less of the text is misplaced
# Shares of the weight of the page.
_ARTICLE_SHARE = 0.5  # enough for what is marked as the article to be the content
_BULK_SHARE = 0.75  # enough for anything to be the content
_PHRASE = 15  # bytes of text around a word that make it part of a sentence

_RUNNING_TEXT = HEADINGS | INLINE | {"p", "pre", "table", "dl", "ul", "ol", "blockquote", "figure"}


def main_content(body: Element, headline: Element | None, genre: Genre, scripted: bool) -> Box:
    """Removes clutter from `body`, and returns the part of it that holds the content."""
    root = _main_landmark(body) or body
    page = measure(root, headline)
    title = _title(page)
    _drop_chrome(page, title, scripted)
    _drop_suspects(page)
    article = None
    if genre != "discussion":
        _drop_remarks(page, genre)
        article = _article(page, title)
    _drop_surroundings(page, title, article, genre)
    if genre == "discussion":
        page.remove(quoted_posts(page))
    page.remove(copies(page))
    drop_leftovers(page, title)
    return page


def set_aside(body: Element, content: Box) -> Element:
    """The page without its content, once that has been written."""
    removed = sorted(content.removed, key=lambda box: box.place)
    content.element.clear()
    for box in removed:
        content.element.append(Element("div", children=[box.element]))
    for element in body.select("[hidden], [style]"):
        if kind_of(element, element.tag) is Kind.UNSEEN:
            element.decompose()
    for link in body.select("a"):
        link.tag = "span"
    return body


def _main_landmark(body: Element) -> Element | None:
    found = body.select("main, [role=main]")[:5]
    sizes = {main: size_of(main.text) for main in found}
    best = max(found, key=sizes.__getitem__, default=None)
    if not best or not sizes[best]:
        return None
    # Menus can be far longer than the page, so only paragraphs count against a small landmark.
    outside = body.select("p:not(main *, [role=main] *, nav *, footer *, [role=dialog] *)")
    rivals = sum(size_of(paragraph.text) for paragraph in outside[:500])
    return best if sizes[best] >= _MAIN_SHARE * (sizes[best] + rivals) else None


def _title(page: Box) -> Box | None:
    box = page
    while inner := next((child for child in box.children if child.has_title), None):
        box = inner
    return box if box.has_title else None


def _drop_chrome(page: Box, title: Box | None, scripted: bool) -> None:
    def is_chrome(box: Box) -> bool:
        if box.tag == "header" and _is_mostly_links(box):
            return not box.element.closest("article, main, section")
        return box.kind is Kind.CHROME

    chrome = page.outermost(is_chrome)
    left = page.size - sum(box.size for box in chrome) - (title.size if title else 0)
    if left <= 0 and not scripted:  # a table of contents, say: nothing else is coming
        return
    if left < SENTENCE:  # perhaps an unclosed <nav>
        chrome = [box for box in chrome if box.tag == "div" or box.prose < ESSAY]
    page.remove(chrome)


def _drop_suspects(page: Box) -> None:
    """A suspect stays if it holds much of the page, alone or with its lookalikes."""
    for _ in range(10):  # those inside a spared one come up in the next round
        found = page.outermost(lambda box: box.kind in (Kind.SUSPECT, Kind.UNSEEN))
        weights: defaultdict[tuple[str, str], float] = defaultdict(float)
        for box in found:
            weights[_look(box)] += box.weight
        hold_the_prose = sum(box.prose for box in found) > _BULK_SHARE * page.prose
        spared = {
            box
            for box in found
            if weights[_look(box)] >= LARGE_SHARE * page.weight
            or (hold_the_prose and box.prose >= ESSAY)
            or (box.kind is Kind.SUSPECT and _is_misnamed(box, page))
        }
        if not spared:
            page.remove(found)
            break
        for box in spared:
            box.kind = None


def _is_misnamed(box: Box, page: Box) -> bool:
    """Code in a "code-toolbar", a table's "share" column, a "tooltip" term in a sentence."""
    if box.tag in INLINE:
        return box.size < SENTENCE and box.parent is not None and box.parent.own >= _PHRASE
    if box.tag in ("td", "th", "tr"):
        while box.parent and box.tag in ("td", "th", "tr", "thead", "tbody", "tfoot"):
            box = box.parent
        return box.has_data
    if not box.has_data or _is_mostly_links(box):
        return False
    return page.tag != "body" or box.element.select_one("pre") is not None or box.tag == "table"


def _drop_remarks(page: Box, genre: Genre) -> None:
    """Where they outweigh the rest of a page that is not declared a work, they may be its point."""
    remarks = page.outermost(lambda box: box.kind is Kind.REMARKS and box.tag not in INLINE)
    said = sum(box.prose for box in remarks)
    if genre == "work":  # a product may be described without a line of prose
        stands_alone = page.size - sum(box.size for box in remarks) >= ESSAY
    else:
        stands_alone = page.prose - said >= max(ESSAY, said)
    if stands_alone:
        page.remove(remarks)


def _article(page: Box, title: Box | None) -> Box | None:
    """What is marked as the article, unless it has rivals as the posts of a thread do."""
    found = page.outermost(lambda box: box.kind is Kind.CONTENT)
    if sum(box.prose > 0 for box in found) > 1:
        return None
    if title:
        found += [
            box for box in title.lineage() if box.tag == "article" or box.kind is Kind.CONTENT
        ]
    large = (box for box in found if box.weight >= _ARTICLE_SHARE * page.weight)
    return max(large, key=lambda box: box.weight, default=None)


def _drop_surroundings(page: Box, title: Box | None, article: Box | None, genre: Genre) -> None:
    """Follow the bulk of the text inwards, and drop what merely stands beside it."""
    to_article = set(article.lineage() if article else ())
    to_title = set(title.lineage() if title else ())

    def continues(box: Box, bulk: Box) -> bool:
        if box.has_data or (box.tag in _RUNNING_TEXT and not _is_mostly_links(box)):
            return True
        alike = _look(box) == _look(bulk) and bulk not in to_article
        return box.prose > 0 and (alike or genre == "discussion")

    beside = []
    outer, after_title = page, False
    while outer.children and outer.loose < SENTENCE:
        bulk = max(outer.children, key=lambda box: box.weight)
        is_bulk = bulk in to_article or bulk.weight >= _BULK_SHARE * page.weight
        if not is_bulk or bulk.tag in _RUNNING_TEXT:
            break
        if any(box.tag in HEADINGS for box in outer.children) and outer.tag == "section":
            break  # all of a headed section belongs together
        place = outer.children.index(bulk)
        for box in outer.children[:place]:
            after_title |= box in to_title
            leads_in = after_title or not (title or _is_mostly_links(box))
            if not leads_in and not continues(box, bulk):
                beside.append(box)
        following = outer.children[place + 1 :]
        beside += [box for box in following if box not in to_title and not continues(box, bulk)]
        outer = bulk
    page.remove(beside)


def _is_mostly_links(box: Box) -> bool:
    return box.linked > box.size / 2


def _look(box: Box) -> tuple[str, str]:
    """Equal for the posts of a thread or the cards of a listing."""
    names = (box.element.attr("class") or "").split(None, 1)
    return box.tag, names[0] if names else ""
