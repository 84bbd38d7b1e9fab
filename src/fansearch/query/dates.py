"""Dates as people, models and providers write them, turned into ISO 8601 of the same precision."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4, None)
}
_SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_AGO = re.compile(
    r"(\d{1,4}|an?|one) ?(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week|mo|month|y|yr|year)s?"
    r" ago"
)
_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d年月日년월일]+)")
_FILLER = re.compile(r"of|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?")


class AmbiguousDate(ValueError):
    """Day and month could be either way round."""


def to_iso(text: str, now: datetime) -> str:
    """A year, a month, a day or a moment in UTC. Raises ValueError for anything else."""
    if len(text) > 64:
        raise ValueError(text)
    try:
        if text[4:5] == text[7:8] == "-" and len(text) == 10:
            return date.fromisoformat(text).isoformat()
        if ":" in text:
            return _moment(_with_time(text))
        return _relative(text.lower(), now) or _calendar(text.lower())
    except OverflowError:
        raise ValueError(text) from None


def span(iso: str) -> tuple[date, date]:
    """The first and last day that an ISO year, month, day or moment covers."""
    if len(iso) == 4:
        return date(int(iso), 1, 1), date(int(iso), 12, 31)
    if len(iso) == 7:
        first = date.fromisoformat(f"{iso}-01")
        return first, first.replace(day=monthrange(first.year, first.month)[1])
    day = date.fromisoformat(iso[:10])
    return day, day


def parse_period(value: object, name: str, now: datetime) -> tuple[date, date]:
    """The days that a caller's `after` or `before` names."""
    if isinstance(value, date):
        return span(value.isoformat())
    text = " ".join(str(value).split()).strip("\"'“”\ufeff")
    try:
        # A caller's moment counts for the day on which they wrote it, whatever its zone.
        return span(_with_time(text).isoformat() if ":" in text else to_iso(text, now))
    except AmbiguousDate:
        problem = "is ambiguous, as day and month could be either way round"
    except (ValueError, OverflowError):
        problem = "is not a date"
    raise ValueError(
        f"{name}: {text[:80]!r} {problem}; write it as in 2025-03-04, 4 March 2025, March 2025 "
        "or 2025."
    )


def _with_time(text: str) -> datetime:
    if text[4:5] == "-":
        return datetime.fromisoformat(text.removesuffix(" UTC"))
    from email.utils import parsedate_to_datetime

    return parsedate_to_datetime(text)


def _moment(moment: datetime) -> str:
    in_utc = moment.astimezone(UTC) if moment.tzinfo else moment
    return in_utc.isoformat()[:19] + "+00:00"


def _relative(text: str, now: datetime) -> str | None:
    found = _AGO.fullmatch({"today": "0 days ago", "yesterday": "1 day ago"}.get(text, text))
    if not found:
        return None
    count, unit = int(found[1]) if found[1].isdigit() else 1, found[2]
    if unit[0] == "y":
        return date(now.year - count, 1, 1).isoformat()[:4]
    if unit[:2] == "mo":
        year, month = divmod(now.year * 12 + now.month - 1 - count, 12)
        return date(year, month + 1, 1).isoformat()[:7]
    then = now - timedelta(seconds=count * _SECONDS_IN[unit[0]])
    return then.date().isoformat() if unit[0] in "dw" else _moment(then)


def _calendar(text: str) -> str:
    parts = _PART.findall(text)
    digits = [number for number, _ in parts if number]
    words = [word for _, word in parts if word and not _FILLER.fullmatch(word)]
    if len(digits) == 1 and len(digits[0]) == 8:
        digits = [digits[0][:4], digits[0][4:6], digits[0][6:]]
    years = [number for number in digits if len(number) == 4]
    rest = [int(number) for number in digits if len(number) != 4]
    if len(years) != 1 or len(words) > 1 or len(words) + len(rest) > 2:
        raise ValueError(text)
    if words:
        rest.insert(0, _MONTHS.get(words[0], 0))
    elif len(rest) == 2 and digits[0] != years[0]:
        if rest[0] != rest[1] and min(rest) >= 1 and max(rest) <= 12:
            raise AmbiguousDate(text)
        rest.sort()
    month, day = (*rest, 1, 1)[:2]
    return date(int(years[0]), month, day).isoformat()[: 4 + 3 * len(rest)]
