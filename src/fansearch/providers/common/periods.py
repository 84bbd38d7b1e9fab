"""A query's date bounds in the forms that providers take."""

from datetime import date

from fansearch.query.model import RECENCY, Query, Recency

EARLIEST = date(1900, 1, 1)


def named_period(query: Query) -> Recency | None:
    """The recency, where it is the only date bound."""
    return None if query.after or query.before else query.recency


def covering_period(query: Query) -> Recency | None:
    """The shortest of day, week, month and year that holds all the days asked for."""
    if not query.after:
        return "day" if query.recency == "hour" else query.recency
    first = query.first_day or query.after
    periods: tuple[Recency, ...] = ("day", "week", "month", "year")
    return next((name for name in periods if (query.now - RECENCY[name]).date() < first), None)


def day_range(query: Query) -> tuple[date, date]:
    """Both ends, included, for providers that take no open range."""
    first = query.first_day or min(EARLIEST, query.before or EARLIEST)
    return first, query.before or max(first, query.now.date())
