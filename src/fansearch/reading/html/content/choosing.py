"""Cut a page down to its main content."""

from collections import Counter, defaultdict
from typing import Literal

from fansearch.reading.html.content.boxes import HEADINGS, LARGE_SHARE, Box, Page
from fansearch.reading.html.content.leftovers import drop_leftovers
from fansearch.reading.html.content.names import Kind
from fansearch.reading.html.content.repeats import copies, quoted_posts
from fansearch.reading.html.content.shapes import (
    is_footer,
    is_in_content,
    is_misnamed,
    is_mostly_links,
    reads_as_content,
)
from fansearch.reading.html.dom import INLINE, Element, look_of
from fansearch.reading.html.sizes import ESSAY, SENTENCE, size_of

Genre = Literal["discussion", "work", "unknown"]
"""A "work" declares itself as one thing, such as an article or a product."""

_MAIN_SHARE = 0.2  # a main landmark with less of the text is misplaced
# Shares of the weight of the page.
_ARTICLE_SHARE = 0.5  # enough for what is marked as the article to be the content
_BULK_SHARE = 0.75  # enough for anything to be the content

_THREAD = 3  # replies
_NAMED = (Kind.CHROME, Kind.SUSPECT, Kind.REMARKS)
_RUNNING_TEXT = HEADINGS | INLINE | {"p", "pre", "table", "dl", "ul", "ol", "blockquote", "figure"}


def main_content(body: Element, headline: Element | None, genre: Genre, scripted: bool) -> Page:
    """Removes clutter from `body`, and returns the part of it that holds the content."""
    root = _main_landmark(body, genre) or body
    page = Page(root, headline)
    title = _title(page)
    _clear_names(page, genre)
    _drop_chrome(page, title, scripted)
    _drop_suspects(page, scripted)
    if genre != "discussion" and _settle_remarks(page, genre):
        genre = "discussion"
    article = None if genre == "discussion" else _article(page)
    _drop_surroundings(page, title, article, genre)
    if genre == "discussion":
        page.remove(quoted_posts(page))
    page.remove(copies(page))
    drop_leftovers(page, title)
    if is_footer(page):
        page.remove(page.children)
    return page


def _main_landmark(body: Element, genre: Genre) -> Element | None:
    found = body.select("main, [role=main]")[:5]
    sizes = {main: size_of(main.text) for main in found}
    best = max(found, key=sizes.__getitem__, default=None)
    if not best or not sizes[best]:
        return None
    # Menus can be far longer than the page, so only paragraphs count against a small landmark.
    outside = body.select("p:not(main *, [role=main] *, nav *, footer *, [role=dialog] *)")
    rivals = sum(size_of(paragraph.text) for paragraph in outside[:500])
    share = _BULK_SHARE if genre == "discussion" else _MAIN_SHARE  # replies may follow the landmark
    return best if sizes[best] >= share * (sizes[best] + rivals) else None


def _title(page: Page) -> Box | None:
    box: Box = page
    while inner := next((child for child in box.children if child.has_title), None):
        box = inner
    return box if box.has_title else None


def _clear_names(page: Page, genre: Genre) -> None:
    """A name or a tag only raises a suspicion, which the box's shape or place must bear out."""
    named = [box for box in page.named() if box.kind in _NAMED]
    looks = Counter(look_of(box.element) for box in named)
    for box in named:
        # What comes with each post of a thread is a signature or a profile; a form holds the post.
        recurs = looks[look_of(box.element)] > 1 and box.tag != "form"
        if box.kind is Kind.REMARKS:
            innocent = not recurs and _is_one_text(box)
        else:
            innocent = not (recurs and genre == "discussion")
        if innocent and is_misnamed(box):
            box.kind = None


def _is_one_text(box: Box) -> bool:
    return not box.element.select_one("time, li, article, div div, [class*=comment i]")


def _drop_chrome(page: Page, title: Box | None, scripted: bool) -> None:
    def is_chrome(box: Box) -> bool:
        if box.tag == "header" and is_mostly_links(box):
            return not box.element.closest("article, main, section")
        return box.kind is Kind.CHROME

    chrome = page.outermost(is_chrome, named=True)
    left = page.size - sum(box.size for box in chrome) - (title.size if title else 0)
    if left <= 0 and not scripted and title:  # a table of contents, say
        chrome = [box for box in chrome if box.tag == "footer" or not is_mostly_links(box)]
    if left < SENTENCE:  # perhaps an unclosed <nav>
        chrome = [box for box in chrome if box.tag in ("div", "footer") or box.prose < ESSAY]
    page.remove(chrome)


def _drop_suspects(page: Page, scripted: bool) -> None:
    """A suspect stays if it holds much of the page, alone or with its lookalikes."""
    for _ in range(10):  # those inside a spared one come up in the next round
        found = page.outermost(lambda box: box.kind in (Kind.SUSPECT, Kind.UNSEEN), named=True)
        weights: defaultdict[tuple[str, str], float] = defaultdict(float)
        for box in found:
            weights[look_of(box.element)] += box.weight
        spared = {
            box
            for box in found
            if weights[look_of(box.element)] >= LARGE_SHARE * page.weight
            if "hidden" not in box.element.attrs or (box.size >= ESSAY and scripted)
        }
        if not spared:
            page.remove(found)
            break
        for box in spared:
            box.kind = None
            box.element.attrs.pop("hidden", None)


def _settle_remarks(page: Page, genre: Genre) -> bool:
    """Drops those that are an appendix to a work. Returns whether the page is a discussion."""
    remarks = page.outermost(
        lambda box: box.kind is Kind.REMARKS and box.tag not in INLINE, named=True
    )
    said = sum(box.prose for box in remarks)
    is_thread = False
    if genre == "work":  # a product may be described without a line of prose
        stands_alone = page.size - sum(box.size for box in remarks) >= ESSAY
    else:
        looks = Counter(look_of(box.element) for box in page.named() if box.kind is Kind.REMARKS)
        is_thread = max(looks.values(), default=0) >= _THREAD and not _article(page)
        stands_alone = page.prose - said >= max(ESSAY, said) and not is_thread
    if stands_alone:
        page.remove(remarks)
    return (said > 0 or is_thread) and not stands_alone and genre != "work"


def _article(page: Page) -> Box | None:
    """What is marked as the article, unless it has rivals as the posts of a thread do."""
    found = page.outermost(lambda box: box.kind is Kind.CONTENT, named=True)
    if sum(box.prose > 0 for box in found) > 1:
        return None
    large = (box for box in found if box.weight >= _ARTICLE_SHARE * page.weight)
    return max(large, key=lambda box: box.weight, default=None)


def _drop_surroundings(page: Page, title: Box | None, article: Box | None, genre: Genre) -> None:
    """Follow the bulk of the text inwards, and drop what merely stands beside it."""
    to_article = set(article.lineage() if article else ())
    to_title = set(title.lineage() if title else ())

    def continues(box: Box, bulk: Box) -> bool:
        if box.has_data or (box.tag in _RUNNING_TEXT and not is_mostly_links(box)):
            return True
        if (genre == "discussion" or is_in_content(box)) and reads_as_content(box):
            return True
        alike = look_of(box.element) == look_of(bulk.element) and bulk not in to_article
        return box.prose > 0 and (alike or genre == "discussion")

    beside = []
    outer: Box = page
    after_title = False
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
            leads_in = after_title or not (title or is_mostly_links(box))
            if not leads_in and not continues(box, bulk):
                beside.append(box)
        following = outer.children[place + 1 :]
        beside += [box for box in following if box not in to_title and not continues(box, bulk)]
        outer = bulk
    page.remove(beside)
