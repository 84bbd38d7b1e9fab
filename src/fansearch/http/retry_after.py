"""The `Retry-After` header, as servers really write it."""

from email.utils import mktime_tz, parsedate_tz

from fansearch import clock


def parse_retry_after(header: str | None) -> float | None:
    """Seconds, from seconds, a date, or a moment in seconds or milliseconds since the epoch."""
    text = (header or "").strip()[:40]
    if text.replace(".", "", 1).isdecimal():
        if (moment := float(text)) < 1e9:
            return moment
        return max(0.0, (moment if moment < 1e12 else moment / 1000) - clock.now())
    date = parsedate_tz(text)
    return max(0.0, mktime_tz(date) - clock.now()) if date and date[0] < 9999 else None
