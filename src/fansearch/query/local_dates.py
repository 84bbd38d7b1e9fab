"""Dates in other languages: dateparser translates them, and they are then read as English ones.

Its own parser is not used. That finds a date in almost any text, and takes a second to try every
language on a text that holds none.
"""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from importlib import import_module

from fansearch.query.dates import to_iso
from fansearch.query.locale import COMMON_LANGUAGES

MAX_LENGTH = 50
MAX_LANGUAGES = 6  # each takes some milliseconds to load

_WORD = re.compile(r"[^\s\d.,،/'’-]+")
_NUMBERS = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4})\.?")
# Direction marks, an abbreviation's full stops, and Hebrew's "in" before a month.
_UNREAD = re.compile(r"[\u200e\u200f\u061c]|(?<=\D)\.(?=\s|$)|(?<=[ก-๎])\.|(?<=\d )ב")
# The Romanian for "ago" also means "now".
_AGE = re.compile(r"0 second ago (\d+ [a-z]+)$|(\d+ [a-z]+) ago$")
_PART = re.compile(r"\d+|\b(?!(?:year|gada|[a-z]*day)\b)[a-z]{2,}\b")  # "gada" is Latvian
_BUDDHIST_ERA = 543  # years ahead, in Thai dates


def local_to_iso(text: str, now: datetime, language: str | None) -> str:
    """As `to_iso()`, for a day or an age in any language. `language` is the one tried first."""
    with suppress(ValueError):
        return to_iso(text, now)
    text = " ".join(_UNREAD.sub("", text[: MAX_LENGTH * 2]).lower().split())
    if len(text) > MAX_LENGTH:
        raise ValueError(text)
    try:
        return _in_english(text, now, language)
    except ValueError:
        if not (words := tuple(_WORD.findall(text))):
            raise
    readings = _readings(text, now, _speakers(words, frozenset({language} if language else ())))
    if not readings and (language is None or language in COMMON_LANGUAGES):
        readings = _readings(text, now, _speakers(words, COMMON_LANGUAGES))
    if len(readings) != 1:  # "listopada" is November in Polish, and October in Croatian
        raise ValueError(text)
    return readings.pop()


def _in_english(text: str, now: datetime, language: str | None) -> str:
    """Of three numbers the day is first, unless they may be American."""
    found = _NUMBERS.fullmatch(text)
    if found and (found[2] == "." or language not in (None, "en")):
        with suppress(ValueError):
            return to_iso(f"{found[4]}/{found[3]}/{found[1]}", now)
    return to_iso(text, now)


def _readings(text: str, now: datetime, languages: tuple[str, ...]) -> set[str]:
    readings = set()
    for language in languages:
        with suppress(ValueError):
            iso = _read(_translated(text, language), now)
            is_buddhist = language == "th" and int(iso[:4]) > now.year + 1
            readings.add(f"{int(iso[:4]) - _BUDDHIST_ERA}{iso[4:]}" if is_buddhist else iso)
    return readings


def _read(english: str, now: datetime) -> str:
    """A translation keeps the words round a date: "14 march 2019 year"."""
    if age := _AGE.search(english):
        return to_iso(f"{age[1] or age[2]} ago", now)
    parts = _PART.findall(english)
    if len(parts) != 3:
        raise ValueError(english)
    return _in_english(".".join(parts), now, None)


@lru_cache(maxsize=512)
def _speakers(words: tuple[str, ...], among: frozenset[str]) -> tuple[str, ...]:
    """The most widely spoken of the languages whose dates can hold the longest of these words."""
    from dateparser.data import language_order  # type: ignore[import-untyped]

    longest = max(words, key=len)
    known = [code for code in language_order if {"nb": "no"}.get(code, code) in among]
    return tuple(code for code in known if longest in _vocabulary(code))[:MAX_LANGUAGES]


@cache
def _vocabulary(language: str) -> str:
    return str(import_module(f"dateparser.data.date_translation_data.{language}").info).lower()


@lru_cache(maxsize=2048)
def _translated(text: str, language: str) -> str:
    from dateparser.conf import settings  # type: ignore[import-untyped]
    from dateparser.languages.loader import default_loader  # type: ignore[import-untyped]

    exact = settings.replace(NORMALIZE=False)  # without their marks, Thai months look alike
    english: str = default_loader.get_locale(language).translate(text, settings=exact)
    return " ".join(english.split())
