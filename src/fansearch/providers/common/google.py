"""What the providers that relay Google's results have in common."""

import re

from fansearch.providers.common.periods import named_period
from fansearch.providers.common.wording import URL_FILTERS, WORD_FILTERS
from fansearch.query.model import Filter, Query

FILTERS: frozenset[Filter] = URL_FILTERS | WORD_FILTERS | {"date", "country", "language"}

_YEAR_AT_END = re.compile(r"(?:^|, )(\d{4})$")


def parameters(query: Query) -> dict[str, str | None]:
    """`gl`, `hl` and `tbs`."""
    if not query.filters:
        return {}
    return {
        "gl": query.country and query.country.lower(),
        "hl": interface_language(query),
        "tbs": _time_filter(query),
    }


def interface_language(query: Query) -> str | None:
    """Google tells dialects apart only for Chinese and Portuguese."""
    if query.language == "zh":
        return "zh-tw" if query.dialect in ("TW", "HK", "MO") else "zh-cn"
    if query.language == "pt" and query.dialect in ("BR", "PT"):
        return f"pt-{query.dialect.lower()}"
    return query.language


def read_byline(byline: object) -> tuple[list[str], str, str | None]:
    """The authors, venue and year of "A Author, B Author - Journal, 2019 - host.org"."""
    text = byline[:2000].replace("\xa0", " ") if isinstance(byline, str) else ""
    names, _, rest = text.partition(" - ")
    source = rest.rpartition(" - ")[0] if " - " in rest and "." in rest.rsplit(" ")[-1] else rest
    year = _YEAR_AT_END.search(source)
    venue = source[: year.start()] if year else source
    authors = [name.strip("… ") for name in names.split(", ")] if rest else []
    return authors, "" if " " not in venue and "." in venue else venue, year[1] if year else None


def _time_filter(query: Query) -> str | None:
    if period := named_period(query):
        return f"qdr:{period[0]}"
    ends = (("cd_min", query.first_day), ("cd_max", query.before))
    given = [f"{name}:{day.month:02}/{day.day:02}/{day.year}" for name, day in ends if day]
    return ",".join(["cdr:1", *given]) if given else None
