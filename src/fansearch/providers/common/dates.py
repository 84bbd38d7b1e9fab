"""The dates that search engines show beside a result, in the language of the search."""

import re
from datetime import timedelta

from fansearch.providers.common.rows import iso_date
from fansearch.query.local_dates import local_to_iso
from fansearch.query.locale import MAIN_LANGUAGE
from fansearch.query.model import Query

FIRST_YEAR = "1990"  # an earlier date in a snippet is its subject's, not the page's

_LEAD = re.compile(
    r"(\d{4} ?年 ?\d\d? ?月 ?\d\d? ?日)(?:\s|[-—–·]|$)"
    r"|([^—–·]{3,40}?)\s(?:[-—–·]|\.\.\.|…)(?!\s?\d\d?\W{1,2}\w+\W{1,2}\d{4})(?:\s|$)"  # no range
)
_WORD = r"[^\s\d]+"
_PARTICLE = r"(?: [^\s\d]{1,5})?"
_DAY = re.compile(
    rf"\d\d?(?:\.|er|º)?(?: [^\s\d]{{1,3}})? {_WORD}{_PARTICLE},? \d{{4}}\.?{_PARTICLE}"
    rf"|\d\d? {_WORD} \d\d?,?{_PARTICLE} \d{{4}}"  # 14 thg 3, 2019
    rf"|{_WORD} \d\d?, \d{{4}}"  # March 14, 2019
    rf"|\d{{4}}\D{{1,16}}\d\d?(?:\D{{1,3}}\d\d?)?(?:\.|\. {_WORD}| d\.|일)?"  # 2019. márc. 14.
    rf"|\d\d?\D{{1,2}}\d\d?\D{{1,2}}\d{{4}}\.?{_PARTICLE}"  # 14.03.2019
)
_ENGLISH_AGE = re.compile(r"\d\d? [a-z]{3,7} ago")
_AGE = re.compile(rf"(?:{_WORD} ){{0,3}}\d\d? ?{_WORD}(?: {_WORD}){{0,2}}")
_AGE_IN_WORDS = re.compile(rf"{_WORD}(?: {_WORD}){{1,4}}")  # vor einem Tag


def shown_date(value: object, query: Query) -> str | None:
    """A field that holds a date, such as "14 mars 2019" or "vor 3 Tagen"."""
    if not (value and isinstance(value, str)):
        return iso_date(value, query.now)
    may_be_local = _language(query) or not value.isascii() or re.search(r"\d", value)
    return iso_date(value, query.now) or (_local(value, query) if may_be_local else None)


def leading_date(snippet: object, query: Query) -> str | None:
    """The date that an engine put before a snippet, as in "May 22, 2024 — ..."."""
    if not (found := _LEAD.match(snippet) if isinstance(snippet, str) else None):
        return None
    text = " ".join((found[1] or found[2]).split())
    is_day = found[1] or _DAY.fullmatch(text)
    published = _local(text, query) if is_day or _may_be_an_age(text, query) else None
    if not published or (is_day and len(published) != len("2019-03-14")):
        return None
    latest = (query.now + timedelta(days=1)).isoformat()
    return published if FIRST_YEAR <= published <= latest else None


def _may_be_an_age(text: str, query: Query) -> object:
    """Much else has that shape ("Top 10 tips"), and a plain search must not load a library."""
    if _language(query):
        return _AGE.fullmatch(text) or _AGE_IN_WORDS.fullmatch(text)
    return (_AGE if "date" in query.filters or not text.isascii() else _ENGLISH_AGE).fullmatch(text)


def _language(query: Query) -> str | None:
    """None for English."""
    language = query.language or MAIN_LANGUAGE.get(query.country or "")
    return None if language == "en" else language


def _local(text: str, query: Query) -> str | None:
    try:
        return local_to_iso(text, query.now, _language(query))
    except ValueError:
        return None
