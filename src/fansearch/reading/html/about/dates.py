"""When a page was published, as opposed to when someone commented on it."""

import re
from datetime import date

from fansearch.reading.html.content.boxes import HEADINGS, Box, Page
from fansearch.reading.html.content.names import Kind, kind_of
from fansearch.reading.html.dom import Text
from fansearch.reading.html.sizes import ESSAY, SENTENCE

_PUBLISHED = "[itemprop=datePublished], time[pubdate], time[class*=publish]"
_UPDATED = "[itemprop=dateModified], [class*=updat], [class*=modif]"
_UPDATE_LABEL = re.compile(
    r"(?:updated|modified|edited|revised|aktualisiert|mis à jour|actualizado|更新)\D{0,6}$", re.I
)
_BYLINE_LABEL = re.compile(r"post|publi|written|\bby\b|veröffentl", re.IGNORECASE)
_LABEL = 60  # characters before a date
_MOST_TRIED = 20
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE_SPELLINGS = (
    re.compile(r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)"),
    re.compile(r"^(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)"),
    re.compile(r"(?P<d>\d\d?)(?:st|nd|rd|th)? (?P<m>[a-z]{3})[a-z]*[.,]? (?P<y>\d{4})"),
    re.compile(r"\b(?P<m>[a-z]{3})[a-z]*\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})"),
)


def shown_date(page: Page, is_discussion: bool) -> str | None:
    """A date that is marked as that of publication, or that stands at the head of the text."""
    prose, is_head = 0, True
    stamps: list[tuple[bool, Box]] = []
    for box in page.boxes():
        is_head &= prose < ESSAY and not (prose and box.tag in HEADINGS and not box.has_title)
        if box.tag == "time" or box.element.attr("itemprop") == "datePublished":
            stamps.append((is_head, box))
        elif box.is_link and not box.children and (stamp := box.element.find("time")):
            stamps.append((is_head, Box(stamp, box)))  # a short link has no boxes inside
        elif box.own >= SENTENCE:
            prose += box.own
    marked = [box for _, box in stamps if box.element.matches(_PUBLISHED)]
    placed = [box for at_head, box in stamps[:_MOST_TRIED] if at_head or _signs_off(box)]
    placed += [box for _, box in stamps[:1] if is_discussion]
    for box in marked[:_MOST_TRIED] + list(filter(_stands_alone, placed)):
        if (is_discussion and box is stamps[0][1]) or not _is_another_works(box, page):
            stated = box.element.attr("datetime") or box.element.attr("content")
            if day := iso_date((stated or box.element.text).strip()[:100]):
                return day
    return None


def _signs_off(stamp: Box) -> bool:
    return stamp.element.matches("article > footer *")


def _stands_alone(stamp: Box) -> bool:
    """A date in a sentence is that of an event, unless the words before it say otherwise."""
    before, after = stamp.element.previous_sibling, stamp.element.next_sibling
    label = before.data[-_LABEL:] if type(before) is Text else ""
    if _UPDATE_LABEL.search(label) or stamp.element.matches(_UPDATED):
        return False
    ends_sentence = label.strip() and type(after) is Text and after.data.rstrip().endswith(".")
    if ends_sentence and not _BYLINE_LABEL.search(label):
        return False
    return stamp.parent is None or stamp.parent.own < SENTENCE


def _is_another_works(stamp: Box, page: Page) -> bool:
    """It lies in a comment, a review or an article that does not hold the headline."""
    around = [box for box in stamp.lineage() if not box.has_title and box is not page]
    articles = sum(box.tag == "article" and box.size < page.size / 2 for box in around)
    return articles > 0 or any(kind_of(box.element, box.tag) is Kind.REMARKS for box in around)


def iso_date(text: str) -> str | None:
    """Spellings that can be read in one way only; 03/04/2024 is not among them."""
    for spelling in _DATE_SPELLINGS:
        if found := spelling.search(text.lower()):
            try:
                month = int(found["m"]) if found["m"].isdigit() else _MONTHS.index(found["m"]) + 1
                day = date(int(found["y"]), month, int(found["d"]))
            except ValueError:
                continue
            return day.isoformat() if day.year > 1000 else None
    return None
