"""The dates that search engines show beside a result, in the language of the search."""

import re
from datetime import timedelta

from fansearch.providers.common.rows import iso_date
from fansearch.query.local_dates import local_to_iso
from fansearch.query.locale import MAIN_LANGUAGE
from fansearch.query.model import Query

FIRST_YEAR = "1990"  # an earlier date in a snippet is its subject's, not the page's
MAX_LENGTH = 45

# What ends a leading date: a dash, or in Chinese and Japanese the sign for "day".
_END = re.compile(r"[-—–·…日.](?:(?<=\s[^.日])|(?<=\s\.)\.\.|(?<=日)[—–]?)(?!\S)")

# Most searches never need these, so `re` compiles them when first used.
_WORD = r"[^\s\d]+"
_PARTICLE = r"(?: [^\s\d]{1,5})?"
_DAY = (
    rf"\d\d?(?:\.|er|º)?(?: [^\s\d]{{1,3}})? {_WORD}{_PARTICLE},? \d{{4}}\.?{_PARTICLE}"
    rf"|\d\d? {_WORD} \d\d?,?{_PARTICLE} \d{{4}}"  # 14 thg 3, 2019
    rf"|{_WORD} \d\d?, \d{{4}}"  # March 14, 2019
    rf"|\d{{4}}\D{{1,16}}\d\d?(?:\D{{1,3}}\d\d?)?(?:\.|\. {_WORD}| d\.| ?[日일])?"  # the year first
    rf"|\d\d?\D{{1,2}}\d\d?\D{{1,2}}\d{{4}}\.?{_PARTICLE}"  # 14.03.2019
)
_RANGE_END = r"\s?\d\d?\W{1,2}\w+\W{1,2}\d{4}"
_ENGLISH_AGE = r"\d\d? [a-z]{3,7} ago"
_AGE = rf"(?:{_WORD} ){{0,3}}\d\d? ?{_WORD}(?: {_WORD}){{0,2}}"
_AGE_IN_WORDS = rf"{_WORD}(?: {_WORD}){{1,4}}"  # vor einem Tag


def shown_date(value: object, query: Query) -> str | None:
    """A field that holds a date, such as "14 mars 2019" or "vor 3 Tagen"."""
    if not value:
        return None
    published = iso_date(value, query.now)
    if published or not isinstance(value, str):
        return published
    may_be_local = _language(query) or not value.isascii() or re.search(r"\d", value)
    return _local(value, query) if may_be_local else None


def leading_date(snippet: object, query: Query) -> str | None:
    """The date that an engine put before a snippet, as in "May 22, 2024 — ..."."""
    if not (isinstance(snippet, str) and (end := _END.search(snippet, 0, MAX_LENGTH))):
        return None
    text = " ".join(snippet[: end.start() + (end[0][0] == "日")].split())
    is_day = re.fullmatch(_DAY, text) and not re.match(_RANGE_END, snippet[end.end() :])
    published = _local(text, query) if is_day or _may_be_an_age(text, query) else None
    if not published or (is_day and len(published) != len("2019-03-14")):
        return None
    latest = (query.now + timedelta(days=1)).isoformat()
    return published if FIRST_YEAR <= published <= latest else None


def _may_be_an_age(text: str, query: Query) -> object:
    """Much else has that shape ("Top 10 tips"), and a plain search must not load a library."""
    if _language(query):
        return re.fullmatch(_AGE, text) or re.fullmatch(_AGE_IN_WORDS, text)
    may_be_local = "date" in query.filters or not text.isascii()
    return re.fullmatch(_AGE if may_be_local else _ENGLISH_AGE, text)


def _language(query: Query) -> str | None:
    """None for English."""
    language = query.language or MAIN_LANGUAGE.get(query.country or "")
    return None if language == "en" else language


def _local(text: str, query: Query) -> str | None:
    try:
        return local_to_iso(text, query.now, _language(query))
    except ValueError:
        return None
